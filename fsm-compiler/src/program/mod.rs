//! The lowered program: procedures of a few simple operations, in which users' code is opaque.
//!
//! `lower` writes it, `passes` rewrite it, `evaluate` runs it and `emit` prints it as Rust.

mod effects;
mod layout;
mod op;
mod points;
mod print;
mod proc;
mod test;
mod timer;
mod traversal;

use std::ops::Index;

pub use effects::Effects;
pub use layout::{Cell, Layout, Zone, ZoneId};
pub use op::*;
pub use points::{PointId, Points};
pub use proc::{Inlining, Proc, ProcId, Purpose, Signature};
pub use test::{Test, is_done};
pub use timer::{Timer, TimerId, TimerKind};
pub use traversal::{any, merge_arms, rewrite_lists, size, visit};

use crate::model::StateId;

/// A lowered chart.
pub struct Program {
    /// Its storage.
    pub layout: Layout,
    /// Indexed by [`ProcId`]. No procedure calls itself, directly or not.
    pub procs: Vec<Proc>,
    /// What each public operation runs.
    pub entry: EntryPoints,
    /// What is polled at most once in a frame, indexed by [`PollId`].
    pub polls: Vec<Poll>,
    /// The positions of a new machine, if reaching them runs no code.
    pub constant_start: Option<Vec<StateId>>,
}

/// Something that a frame polls at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Poll {
    /// The `when` and `while` rules of a state.
    Rules(StateId),
    /// The machine embedded in a state.
    Child(StateId),
}

/// An index into [`Program::polls`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PollId(pub usize);

/// The procedure of each operation. `None` stands for one that has nothing to do.
pub struct EntryPoints {
    /// Builds the machine's own data and runs its `enter`.
    pub create: Option<ProcId>,
    /// Enters the initial states and settles.
    pub start: Option<ProcId>,
    /// `handle` and `try_handle`
    pub handle: Option<ProcId>,
    /// `update`
    pub update: Option<ProcId>,
    /// `advance`
    pub advance: Option<ProcId>,
    /// `stop`
    pub stop: Option<ProcId>,
    /// Acts on embedded machines that were finished through `as_…_mut()`. Each call starts with it.
    pub catch_up: Option<ProcId>,
    /// The first phase of a frame. A host calls the phases of its embedded machines one by one.
    pub poll: Option<ProcId>,
    /// The second phase: `update` bodies, and the clocks.
    pub act: Option<ProcId>,
    /// The third phase: `then` rules and settling. Tells whether a rule was picked.
    pub then: Option<ProcId>,
    /// Advances the clocks alone.
    pub tick: Option<ProcId>,
    /// Finds the timer that is due first.
    pub earliest: Option<ProcId>,
    /// Fires that timer if it is due, and tells whether it was.
    pub fire: Option<ProcId>,
}

impl EntryPoints {
    /// Those that have something to do.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut ProcId> {
        #[rustfmt::skip]
        let Self {
            create, start, handle, update, advance, stop, catch_up, poll, act, then, tick, earliest, fire,
        } = self;
        [
            create, start, handle, update, advance, stop, catch_up, poll, act, then, tick,
            earliest, fire,
        ]
        .into_iter()
        .flatten()
    }
}

impl Program {
    /// All procedures.
    pub fn proc_ids(&self) -> impl DoubleEndedIterator<Item = ProcId> + use<> {
        (0..self.procs.len()).map(ProcId)
    }

    /// The first procedure with this purpose.
    pub fn find(&self, purpose: Purpose) -> Option<ProcId> {
        self.proc_ids().find(|proc| self[*proc].purpose == purpose)
    }
}

impl Index<ProcId> for Program {
    type Output = Proc;

    fn index(&self, id: ProcId) -> &Proc {
        &self.procs[id.0]
    }
}
