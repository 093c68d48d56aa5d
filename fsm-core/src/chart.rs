//! A chart's states, described for generic code.

use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::str::FromStr;

/// The shape of a machine, as a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chart {
    /// The machine's name.
    pub name: &'static str,
    /// Its states in written order, indexed by [`StateId::index`].
    pub states: &'static [StateInfo],
    /// The names of its events, if the chart declares them.
    pub events: &'static [&'static str],
}

/// One state of a [`Chart`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateInfo {
    /// The name of its [`StateId`].
    pub name: &'static str,
    /// The keyword that declares it.
    pub kind: StateKind,
    /// The index of its parent, unless that is the machine.
    pub parent: Option<usize>,
    /// How many states are nested in it, at any depth. They follow it directly.
    pub descendants: usize,
    /// Whether it takes arguments.
    pub takes_arguments: bool,
}

impl StateInfo {
    /// `up` is the distance back to the parent, or zero for the machine.
    #[doc(hidden)]
    #[must_use]
    pub const fn table<const N: usize>(
        rows: [(&'static str, StateKind, usize, bool); N],
    ) -> [Self; N] {
        let blank = Self {
            name: "",
            kind: StateKind::State,
            parent: None,
            descendants: 0,
            takes_arguments: false,
        };
        let mut table = [blank; N];
        let mut index = N;
        while index > 0 {
            index -= 1;
            let (name, kind, up, takes_arguments) = rows[index];
            let descendants = table[index].descendants;
            let parent = if up == 0 { None } else { Some(index - up) };
            table[index] = Self { name, kind, parent, descendants, takes_arguments };
            if let Some(parent) = parent {
                table[parent].descendants += descendants + 1;
            }
        }
        table
    }
}

/// The keyword that declares a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StateKind {
    /// `state`
    State,
    /// `region`
    Region,
    /// `final`
    Final,
}

/// The flat enum of a machine's states, such as `SheepStateId`.
pub trait StateId:
    Copy + Debug + Display + Eq + Hash + FromStr<Err = UnknownState> + Send + Sync + 'static
{
    /// The chart that these states belong to.
    const CHART: &'static Chart;
    /// Every state, in written order.
    const ALL: &'static [Self];

    /// The position in [`ALL`](Self::ALL) and in [`Chart::states`].
    fn index(self) -> usize;

    /// What the chart says about this state.
    #[inline]
    fn info(self) -> &'static StateInfo {
        &Self::CHART.states[self.index()]
    }

    /// The name of the variant.
    #[inline]
    fn name(self) -> &'static str {
        self.info().name
    }

    /// The enclosing state, unless that is the machine.
    #[inline]
    fn parent(self) -> Option<Self> {
        self.info().parent.map(|index| Self::ALL[index])
    }

    /// Whether `other` is this state or is nested in it.
    #[inline]
    fn contains(self, other: Self) -> bool {
        other.index().wrapping_sub(self.index()) <= self.info().descendants
    }

    /// The state with exactly this name.
    ///
    /// # Errors
    /// If there is none.
    fn from_name(name: &str) -> Result<Self, UnknownState> {
        let index = Self::CHART.states.iter().position(|state| state.name == name);
        index.map(|index| Self::ALL[index]).ok_or(UnknownState { machine: Self::CHART.name })
    }
}

/// A string names no state of the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{machine}` has no state of that name")]
pub struct UnknownState {
    machine: &'static str,
}
