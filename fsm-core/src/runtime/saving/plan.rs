//! What saving knows about a chart. States go by number: the machine is 0, the rest follow as written.

use core::fmt::{self, Display};

use serde_core::de;

use crate::Machine;

pub trait Planned: Machine {
    const PLAN: Plan;
}

#[derive(Clone, Copy)]
pub struct Plan {
    pub machine: &'static str,
    /// What its clock counts.
    pub unit: &'static str,
    pub places: &'static [Place],
}

/// A state or the machine.
#[derive(Debug)]
pub struct Place {
    /// `Alive::Gun::Ready`, or the machine's name.
    pub path: &'static str,
    pub parent: usize,
    /// The first number after its descendants.
    pub end: usize,
    pub has_regions: bool,
    pub has_data: bool,
    pub timers: &'static [&'static str],
    pub has_stopwatch: bool,
    pub embeds: bool,
    pub takes_arguments: bool,
    pub has_history: bool,
    pub has_deep_history: bool,
    pub has_way_back: bool,
    pub is_returned_to: bool,
}

impl Place {
    pub const PLAIN: Self = Self {
        path: "",
        parent: 0,
        end: 0,
        has_regions: false,
        has_data: false,
        timers: &[],
        has_stopwatch: false,
        embeds: false,
        takes_arguments: false,
        has_history: false,
        has_deep_history: false,
        has_way_back: false,
        is_returned_to: false,
    };

    pub(super) fn name(&self) -> &'static str {
        self.path.rsplit(':').next().unwrap_or(self.path)
    }

    /// How many entries its record has.
    pub(super) fn parts(&self) -> usize {
        count([self.has_data, !self.timers.is_empty(), self.has_stopwatch, self.embeds])
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.path)
    }
}

impl Plan {
    /// All but the machine.
    pub(super) fn states(self) -> core::ops::Range<usize> {
        1..self.places.len()
    }

    pub(super) fn children(self, state: usize) -> impl Iterator<Item = usize> {
        let end = self.places[state].end;
        let inside = move |child: usize| (child < end).then_some(child);
        core::iter::successors(inside(state + 1), move |child| inside(self.places[*child].end))
    }

    pub(super) fn is_leaf(self, state: usize) -> bool {
        self.places[state].end == state + 1
    }

    /// The child of a state that has no regions and no other child.
    pub(super) fn only_child(self, state: usize) -> Option<usize> {
        let place = &self.places[state];
        self.children(state)
            .next()
            .filter(|child| !place.has_regions && self.places[*child].end == place.end)
    }

    pub(super) fn find(self, path: &str) -> Option<usize> {
        self.states().find(|state| self.places[*state].path == path)
    }

    pub(super) fn child_named(self, state: usize, name: &str) -> Option<usize> {
        self.children(state).find(|child| self.places[*child].name() == name)
    }

    pub(super) fn refuse<E: de::Error>(self, why: impl Display) -> E {
        E::custom(format_args!("cannot load `{}`: {why}", self.machine))
    }
}

pub(super) fn count<const N: usize>(present: [bool; N]) -> usize {
    present.into_iter().filter(|is_present| *is_present).count()
}
