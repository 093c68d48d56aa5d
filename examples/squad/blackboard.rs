//! Soldiers who look at a shared board every frame.

use std::time::Duration;

use fsm::{StateId, fsm};

use super::battle::{Act, Acts, Army, Incident, SQUAD_SIZE, Seat, next_in_squad};

/// What one squad knows.
#[derive(Clone, Default)]
struct Board {
    /// Point, cover and grenadier, once the player has been seen.
    line: Option<[Seat; SQUAD_SIZE]>,
    /// Whether each seat is waiting for a recruit.
    absent: [bool; SQUAD_SIZE],
}

impl Board {
    fn place(&self, seat: Seat) -> Option<usize> {
        self.line?.iter().position(|&other| other == seat)
    }

    fn is_covered(&self) -> bool {
        self.line.is_some_and(|[_, cover, _]| !self.absent[cover % SQUAD_SIZE])
    }

    fn form_behind(&mut self, spotter: Seat) {
        let cover = next_in_squad(spotter);
        self.line.get_or_insert([spotter, cover, next_in_squad(cover)]);
    }

    /// The others move up, and his seat goes to the end of the line.
    fn strike_off(&mut self, seat: Seat) {
        if let (Some(place), Some(line)) = (self.place(seat), &mut self.line) {
            line[place..].rotate_left(1);
        }
    }
}

fsm! {
    machine Soldier(is_recruit: bool) {
        context me: Seat, board: &mut Board, acts: &mut Acts;
        clock dt: Duration;
        events: Incident;

        initial if *is_recruit => Arriving;

        state Patrol {
            on SeesPlayer do { board.form_behind(me) }
            when board.line.is_some() => Fighting;
        }
        state Arriving {
            enter { board.absent[me % SQUAD_SIZE] = true }
            exit { board.absent[me % SQUAD_SIZE] = false }
            on Arrived => Fighting;
        }
        state Fighting {
            on Killed => Dead do { board.strike_off(me) }
            when board.place(me) == Some(0) => Point;
            when board.place(me) == Some(1) => Cover;

            state Grenadier {
                state Hide { after 1500ms => Throw; }
                state Throw { after 500ms => Hide do { acts.push((me, Act::Grenade)) } }
            }
            state Cover { every 1s do { acts.push((me, Act::Burst)) } }
            state Point {
                state Wait { when board.is_covered() => Attack; }
                state Attack { every 1500ms do { acts.push((me, Act::Shot)) } }
            }
        }
        final Dead;
    }
}

pub struct ByBlackboard {
    soldiers: Vec<Soldier>,
    boards: Vec<Board>,
    acts: Acts,
}

impl Army for ByBlackboard {
    fn muster(squads: usize) -> Self {
        let (mut boards, mut acts) = (vec![Board::default(); squads], Acts::new());
        let veteran = |seat| Soldier::new(false, seat, &mut boards[seat / SQUAD_SIZE], &mut acts);
        Self { soldiers: (0..squads * SQUAD_SIZE).map(veteran).collect(), boards, acts }
    }

    fn tell(&mut self, seat: Seat, incident: Incident) {
        let (soldier, board) = (&mut self.soldiers[seat], &mut self.boards[seat / SQUAD_SIZE]);
        soldier.handle(incident, seat, board, &mut self.acts);
        if soldier.is_finished() {
            *soldier = Soldier::new(true, seat, board, &mut self.acts);
        }
    }

    fn frame(&mut self, dt: Duration) -> &[(Seat, Act)] {
        self.acts.clear();
        for (seat, soldier) in self.soldiers.iter_mut().enumerate() {
            soldier.update(dt, seat, &mut self.boards[seat / SQUAD_SIZE], &mut self.acts);
        }
        &self.acts
    }

    fn doing(&self, seat: Seat) -> &'static str {
        self.soldiers[seat].leaves().next().map_or("", StateId::name)
    }
}
