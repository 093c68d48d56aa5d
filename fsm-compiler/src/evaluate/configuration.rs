//! What a machine is between calls, without its data.

use crate::model::{Message, StateId};
use crate::program::{Slot, TimerId};

/// The position of a zone that is inactive. No state contains it.
pub const INACTIVE: StateId = StateId(usize::MAX);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Configuration {
    /// For each zone of the slice, a state or [`INACTIVE`].
    pub positions: Vec<StateId>,
    /// Sorted, so that equal machines are equal values.
    pub(super) facts: Vec<(Fact, usize)>,
    /// Oldest first.
    pub(super) deferred: Vec<Message>,
}

/// Something that a machine may know, which comes with a number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Fact {
    /// The slot holds the state with this number.
    Holds(Slot),
    /// This `after` will not fire again. The number is zero.
    Spent(TimerId),
    /// This state's embedded machine has finished, in the ending with this number.
    Finished(StateId),
}

impl Configuration {
    fn find(&self, fact: Fact) -> Result<usize, usize> {
        self.facts.binary_search_by_key(&fact, |(known, _)| *known)
    }

    pub(super) fn fact(&self, fact: Fact) -> Option<usize> {
        self.find(fact).ok().map(|index| self.facts[index].1)
    }

    pub(super) fn set(&mut self, fact: Fact, value: Option<usize>) {
        match (self.find(fact), value) {
            (Ok(index), Some(value)) => self.facts[index].1 = value,
            (Ok(index), None) => drop(self.facts.remove(index)),
            (Err(index), Some(value)) => self.facts.insert(index, (fact, value)),
            (Err(_), None) => {}
        }
    }

    pub(super) fn slot(&self, slot: Slot) -> Option<StateId> {
        self.fact(Fact::Holds(slot)).map(StateId)
    }

    /// What copying or hashing it costs, in the evaluator's steps.
    pub fn weight(&self) -> usize {
        self.positions.len() / 2 + 2 * self.facts.len() + self.deferred.len()
    }
}
