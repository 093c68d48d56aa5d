//! What saving knows about a chart. States go by number: the machine is 0, the rest follow as written.

use core::cmp::Ordering;
use core::fmt::{self, Display};

use serde_core::de;

use crate::Machine;

pub trait Planned: Machine {
    const PLAN: &'static Plan;
}

pub struct Plan {
    pub machine: &'static str,
    /// What its clock counts.
    pub unit: &'static str,
    pub keeps_time: bool,
    pub places: &'static [Place],
    /// The states, sorted by the bytes of their paths.
    pub by_path: &'static [usize],
    /// The states of which something can be remembered, in order.
    pub memorable: &'static [usize],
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
    /// Whether the machine remembers them.
    pub keeps_arguments: bool,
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
        keeps_arguments: false,
        has_history: false,
        has_deep_history: false,
        has_way_back: false,
        is_returned_to: false,
    };

    pub(super) fn name(&self) -> &'static str {
        self.path.rsplit(':').next().unwrap_or(self.path)
    }

    /// How many entries its record has.
    #[inline]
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
    pub(super) fn children(&self, state: usize) -> impl Iterator<Item = usize> {
        let end = self.places[state].end;
        let inside = move |child: usize| (child < end).then_some(child);
        core::iter::successors(inside(state + 1), move |child| inside(self.places[*child].end))
    }

    #[inline]
    pub(super) fn is_leaf(&self, state: usize) -> bool {
        self.places[state].end == state + 1
    }

    /// The child of a state that has no regions and no other child.
    pub(super) fn only_child(&self, state: usize) -> Option<usize> {
        let place = &self.places[state];
        self.children(state)
            .next()
            .filter(|child| !place.has_regions && self.places[*child].end == place.end)
    }

    /// The outermost of a state and its ancestors that comes after `earlier`.
    #[inline]
    pub(super) fn outermost_after(&self, earlier: usize, mut state: usize) -> usize {
        while self.places[state].parent > earlier {
            state = self.places[state].parent;
        }
        state
    }

    /// `order` compares a path with the one that is sought.
    #[inline]
    fn search(&self, order: impl Fn(&[u8]) -> Ordering) -> Option<usize> {
        let found =
            self.by_path.binary_search_by(|state| order(self.places[*state].path.as_bytes()));
        found.ok().map(|index| self.by_path[index])
    }

    #[inline]
    pub(super) fn find(&self, path: &str) -> Option<usize> {
        self.search(|other| other.cmp(path.as_bytes()))
    }

    pub(super) fn child_named(&self, state: usize, name: &str) -> Option<usize> {
        let [parent, colons] = if state == 0 { ["", ""] } else { [self.places[state].path, "::"] };
        self.search(|other| {
            let (head, rest) = other.split_at(parent.len().min(other.len()));
            let (middle, tail) = rest.split_at(colons.len().min(rest.len()));
            [head, middle, tail].cmp(&[parent, colons, name].map(str::as_bytes))
        })
        .filter(|child| self.places[*child].parent == state)
    }

    /// Where a state is among the memorable ones.
    #[inline]
    pub(super) fn memory_index(&self, state: usize) -> Option<usize> {
        self.memorable.binary_search(&state).ok()
    }

    #[cold]
    pub(super) fn refuse<E: de::Error>(&self, why: impl Display) -> E {
        E::custom(format_args!("cannot load `{}`: {why}", self.machine))
    }
}

pub(super) fn count<const N: usize>(present: [bool; N]) -> usize {
    present.into_iter().filter(|is_present| *is_present).count()
}
