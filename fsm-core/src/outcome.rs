//! What became of an event.

use core::fmt::{self, Debug, Display};

/// What the rules picked for an event did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// At least one rule had a target.
    Transitioned,
    /// Rules ran, and none had a target.
    Handled,
    /// The machine kept the event for later.
    Deferred,
    /// No rule matched.
    Unhandled,
}

/// An event that `try_handle` gives back.
#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("`{machine}` in state {state:?} {reason}")]
#[non_exhaustive]
pub struct Refused<Event, State> {
    /// The event, untouched.
    pub event: Event,
    /// The state that the machine was in.
    pub state: State,
    /// Why it was not taken.
    pub reason: Refusal,
    /// The machine's name.
    pub machine: &'static str,
}

// Leaves the event out, so that `?` and `unwrap` work for events that are not `Debug`.
impl<Event, State: Debug> Debug for Refused<Event, State> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Refused")
            .field("machine", &self.machine)
            .field("state", &self.state)
            .field("reason", &self.reason)
            .finish_non_exhaustive()
    }
}

/// An error from a method of a typestate view. The transition still completed.
#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{error}")]
pub struct Failed<Error, Next> {
    /// The first error that no `catch` rule took.
    pub error: Error,
    /// What the method would have returned.
    pub next: Next,
}

// Leaves the machine out, so that `?` and `unwrap` work for machines that are not `Debug`.
impl<Error: Debug, Next> Debug for Failed<Error, Next> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Failed").field("error", &self.error).finish_non_exhaustive()
    }
}

/// Why an event was [`Refused`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// No rule matched.
    Unhandled,
    /// A `defer` matched, and the store of kept events is full.
    DeferredFull,
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unhandled => "has no rule for the event",
            Self::DeferredFull => "has no room to defer the event",
        })
    }
}
