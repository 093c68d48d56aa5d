//! Guards that are counted while they live, so that a log can show one that lives too long.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::World;

/// How long a guard may live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// Only in the head or the arguments that took it, since no other code names it.
    Brief,
    /// Until states are entered, since the rule's `do` block or target may name it.
    Kept,
}

/// The number of live guards for each [`Hold`].
pub(super) type Counts = Arc<[AtomicU32; 2]>;

/// Stands for a lock on the world. It borrows nothing, so only a log can catch it out.
pub struct Guard {
    /// Something to read from a guard that a pattern has bound.
    pub number: u32,
    world: World,
    hold: Hold,
}

impl World {
    /// A guard to use as a temporary.
    pub fn lock(&self) -> Guard {
        self.guard(0, Hold::Brief)
    }

    /// A guard for a `let` condition to bind, whenever [`World::offer`] has a number.
    pub fn try_lock(&self, site: u32, hold: Hold) -> Option<Guard> {
        self.offer(site).map(|number| self.guard(number, hold))
    }

    /// How many such guards are alive.
    pub fn guards(&self, hold: Hold) -> u32 {
        self.guards[hold as usize].load(Ordering::Relaxed)
    }

    fn guard(&self, number: u32, hold: Hold) -> Guard {
        self.guards[hold as usize].fetch_add(1, Ordering::Relaxed);
        Guard { number, world: self.clone(), hold }
    }
}

impl Deref for Guard {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.world.guards[self.hold as usize].fetch_sub(1, Ordering::Relaxed);
    }
}
