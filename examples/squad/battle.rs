//! What both ways of running a squad have in common.

use std::ops::Range;
use std::time::Duration;

pub const SQUAD_SIZE: usize = 3;

/// A place in the army. A recruit takes over the seat of the soldier that he replaces.
pub type Seat = usize;

pub fn squad_of(seat: Seat) -> Range<Seat> {
    let first = seat - seat % SQUAD_SIZE;
    first..first + SQUAD_SIZE
}

pub fn next_in_squad(seat: Seat) -> Seat {
    squad_of(seat).start + (seat + 1) % SQUAD_SIZE
}

/// What the rest of the game tells a soldier.
#[derive(Clone, Copy, Debug)]
pub enum Incident {
    SeesPlayer,
    Killed,
    Arrived,
}

/// What a soldier does to the rest of the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    Shot,
    Burst,
    Grenade,
}

pub type Acts = Vec<(Seat, Act)>;

/// Any number of squads.
pub trait Army {
    fn muster(squads: usize) -> Self;

    /// A soldier who dies of it is replaced by a recruit.
    fn tell(&mut self, seat: Seat, incident: Incident);

    fn frame(&mut self, dt: Duration) -> &[(Seat, Act)];

    /// The name of a soldier's state.
    fn doing(&self, seat: Seat) -> &'static str;
}
