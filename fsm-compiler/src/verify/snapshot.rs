//! What a machine is between calls, without its data.

use crate::lower::Slot;
use crate::model::{Message, RuleId, StateId};

/// The position of a zone that is off.
pub const OFF: usize = usize::MAX;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Snapshot {
    /// For each zone of the slice, a state's number or [`OFF`].
    pub positions: Vec<usize>,
    /// Sorted, so that equal machines are equal values.
    pub facts: Vec<(Fact, usize)>,
    /// The deferred events, oldest first.
    pub kept: Vec<Message>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fact {
    /// The slot holds the state with this number.
    Holds(Slot),
    /// This `after` will not fire again.
    Spent(RuleId),
    /// This state's embedded machine has finished, in the ending with this number.
    Finished(StateId),
}

impl Snapshot {
    pub fn fact(&self, fact: Fact) -> Option<usize> {
        self.facts.iter().find(|(known, _)| *known == fact).map(|(_, value)| *value)
    }

    pub fn set(&mut self, fact: Fact, value: Option<usize>) {
        match (self.facts.binary_search_by_key(&fact, |(known, _)| *known), value) {
            (Ok(at), Some(value)) => self.facts[at].1 = value,
            (Ok(at), None) => drop(self.facts.remove(at)),
            (Err(at), Some(value)) => self.facts.insert(at, (fact, value)),
            (Err(_), None) => {}
        }
    }

    pub fn slot(&self, slot: Slot) -> Option<StateId> {
        self.fact(Fact::Holds(slot)).map(StateId)
    }

    /// What copying or hashing it costs, in the search's steps.
    pub fn weight(&self) -> usize {
        self.positions.len() / 2 + 2 * self.facts.len() + self.kept.len()
    }
}
