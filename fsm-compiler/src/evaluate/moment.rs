//! The state of the evaluator in the middle of a call.

use std::ops::Range;

use super::Configuration;
use super::abstraction::PayloadPattern;
use crate::model::{ChoiceId, Message, StateId};
use crate::program::{Flag, PointId, PollId, ZoneId};

/// What a procedure returned.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reply {
    Missed,
    Picked,
    Deferred,
    WayBack(Option<StateId>),
}

/// Something that waits in the queue.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Item {
    Message(Message),
    Error,
    Done(StateId),
}

/// One entry on the stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Local {
    /// Starts the locals of a procedure.
    CalledFrom(PointId),
    /// What patterns are matched against, from here on.
    Subject(Item),
    /// Whether a pattern was guessed to match the subject's payload.
    Matches(PayloadPattern, bool),
    /// In the place of a `Matches` that no longer holds. Removing it would move the entries above.
    Forgotten,
    /// The child that a `goto` has named.
    Named(ChoiceId, StateId),
    Staged(ChoiceId),
    Reserved(ZoneId),
    Flag(Flag),
    /// An outcome has been noted.
    Noted,
    Dispatched(Reply),
    /// The way back that the procedure was called with.
    WayBack(StateId),
}

/// All that decides how a call goes on from a given operation.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Moment {
    pub machine: Configuration,
    pub(super) stack: Vec<Local>,
    pub(super) queue: Vec<Item>,
    /// Sorted.
    pub(super) polled: Vec<PollId>,
    /// The deferred events that are yet to be offered again.
    pub(super) to_offer: Range<usize>,
    /// [`Flag::Moved`]
    pub(super) has_moved: bool,
    /// Whether a timer has fired in this call.
    pub(super) has_fired: bool,
}

impl Moment {
    pub(super) fn between_calls(machine: Configuration) -> Self {
        Self {
            machine,
            stack: Vec::new(),
            queue: Vec::new(),
            polled: Vec::new(),
            to_offer: 0..0,
            has_moved: false,
            has_fired: false,
        }
    }

    /// What copying or hashing it costs, in the evaluator's steps.
    pub fn weight(&self) -> usize {
        self.machine.weight() + 2 * (self.stack.len() + self.queue.len()) + self.polled.len() / 2
    }

    /// The locals of the running procedure, newest first.
    pub(super) fn locals(&self) -> impl Iterator<Item = Local> {
        self.stack.iter().rev().copied().take_while(|local| !matches!(local, Local::CalledFrom(_)))
    }

    pub(super) fn has(&self, local: Local) -> bool {
        self.locals().any(|other| other == local)
    }

    pub(super) fn add(&mut self, local: Local) {
        if !self.has(local) {
            self.stack.push(local);
        }
    }

    pub(super) fn remove(&mut self, local: Local) {
        let frame = self.stack.len() - self.locals().count();
        self.stack.extract_if(frame.., |other| *other == local).for_each(drop);
    }

    pub(super) fn subject(&self) -> Option<Item> {
        let mut stack = self.stack.iter().rev();
        stack.find_map(|local| if let Local::Subject(item) = local { Some(*item) } else { None })
    }

    /// The entries that were made since the subject was, newest first.
    pub(super) fn since_subject(&mut self) -> impl Iterator<Item = &mut Local> {
        self.stack.iter_mut().rev().take_while(|local| !matches!(local, Local::Subject(_)))
    }
}
