//! What histories and `previous` remember, and whether that is enough to go back.

use super::plan::{Place, Plan};
use crate::StateId;

/// What is remembered of one state.
#[derive(Clone, Copy, PartialEq)]
pub struct Memory {
    /// The child that it was last in; itself, if it has regions and has been left.
    pub last: Option<usize>,
    /// Its way back.
    pub previous: Option<usize>,
    pub has_arguments: bool,
}

impl Memory {
    pub const NONE: Self = Self { last: None, previous: None, has_arguments: false };

    #[must_use]
    pub fn last<Id: StateId>(&self) -> Option<Id> {
        self.last.map(|state| Id::ALL[state - 1])
    }

    #[must_use]
    pub fn previous<Id: StateId>(&self) -> Option<Id> {
        self.previous.map(|state| Id::ALL[state - 1])
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Gap {
    #[error("{0} is remembered without its arguments")]
    Arguments(&'static Place),
    #[error("{0} is remembered without the child that it was last in")]
    Child(&'static Place),
    #[error("the way back from {0} cannot lead to {1}")]
    WayBack(&'static Place, &'static Place),
}

/// The memory of a whole machine.
pub(super) struct Recall<'a> {
    pub plan: &'static Plan,
    pub of: &'a dyn Fn(usize) -> Memory,
}

impl Recall<'_> {
    /// Follows every history and every way back as the machine would.
    #[inline]
    pub fn check(&self) -> Result<(), Gap> {
        let places = self.plan.places;
        for &state in self.plan.memorable {
            let (place, memory) = (&places[state], (self.of)(state));
            if place.has_history && memory.last.is_some() {
                self.restore_inside(state, place.has_deep_history)?;
            }
            if let Some(sibling) = memory.previous.filter(|_| place.has_way_back) {
                if sibling == state || !places[sibling].is_returned_to {
                    return Err(Gap::WayBack(place, &places[sibling]));
                }
                self.restore(sibling, true)?;
            }
        }
        Ok(())
    }

    fn restore(&self, state: usize, deep: bool) -> Result<(), Gap> {
        let place = &self.plan.places[state];
        if place.takes_arguments && !(self.of)(state).has_arguments {
            return Err(Gap::Arguments(place));
        }
        if deep && !self.plan.is_leaf(state) { self.restore_inside(state, true) } else { Ok(()) }
    }

    fn restore_inside(&self, state: usize, deep: bool) -> Result<(), Gap> {
        let place = &self.plan.places[state];
        if place.has_regions {
            return self.plan.children(state).try_for_each(|region| self.restore(region, deep));
        }
        self.restore(self.last_child(state).ok_or(Gap::Child(place))?, deep)
    }

    fn last_child(&self, state: usize) -> Option<usize> {
        (self.of)(state).last.or(self.plan.only_child(state))
    }

    /// What to save. A machine need not record an only child, but a later chart may add another.
    pub fn in_full(&self, state: usize) -> Memory {
        let memory = (self.of)(state);
        let implied = || self.plan.only_child(state).filter(|_| self.is_restored_inside(state));
        Memory { last: memory.last.or_else(implied), ..memory }
    }

    /// Whether a deep history or a way back leads into a state at present.
    fn is_restored_inside(&self, state: usize) -> bool {
        let (place, plan) = (&self.plan.places[state], self.plan);
        let is_last = || {
            plan.places[place.parent].has_regions || self.last_child(place.parent) == Some(state)
        };
        state != 0
            && ((place.has_deep_history && (self.of)(state).last.is_some())
                || plan.memorable.iter().any(|other| (self.of)(*other).previous == Some(state))
                || (is_last() && self.is_restored_inside(place.parent)))
    }
}
