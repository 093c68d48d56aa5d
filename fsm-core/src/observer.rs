//! Watching a machine work.

use core::fmt::{self, Debug, Display};

use crate::Machine;

/// One thing that a machine did.
///
/// It is always `Copy`. It is `Debug` and `Display` when the machine's events are `Debug`.
///
/// ```
/// # use fsm_core::{Machine, Step};
/// fn twice<M: Machine>(step: Step<'_, M>) -> [Step<'_, M>; 2] {
///     [step, step]
/// }
///
/// fn describe<M: Machine<Event: std::fmt::Debug>>(step: Step<'_, M>) -> String {
///     format!("{step:?}")
/// }
/// ```
#[non_exhaustive]
pub enum Step<'a, M: Machine> {
    /// An event is offered to the rules: from outside, raised, or again after `defer`.
    Event(&'a M::Event),
    /// A signal is offered to the rules.
    Signal(&'static str),
    /// A rule is about to run.
    Rule {
        /// The state that holds it, unless that is the machine.
        state: Option<M::StateId>,
        /// The rule as written, without its `do` block.
        text: &'static str,
        /// The source file of the chart.
        file: &'static str,
        /// The line on which the rule starts.
        line: u32,
    },
    /// A state is about to be left.
    Exit(M::StateId),
    /// A state is about to be entered.
    Enter(M::StateId),
    /// A `defer` matched the event.
    Deferred(&'a M::Event),
    /// No rule matched the event.
    Unhandled(&'a M::Event),
}

// Derives would ask the same traits of `M`.
impl<M: Machine> Copy for Step<'_, M> {}

impl<M: Machine> Clone for Step<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Machine<Event: Debug>> Debug for Step<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Event(event) => f.debug_tuple("Event").field(event).finish(),
            Self::Signal(name) => f.debug_tuple("Signal").field(name).finish(),
            Self::Rule { state, text, file, line } => f
                .debug_struct("Rule")
                .field("state", state)
                .field("text", text)
                .field("file", file)
                .field("line", line)
                .finish(),
            Self::Exit(state) => f.debug_tuple("Exit").field(state).finish(),
            Self::Enter(state) => f.debug_tuple("Enter").field(state).finish(),
            Self::Deferred(event) => f.debug_tuple("Deferred").field(event).finish(),
            Self::Unhandled(event) => f.debug_tuple("Unhandled").field(event).finish(),
        }
    }
}

impl<M: Machine<Event: Debug>> Display for Step<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Event(event) => write!(f, "event {event:?}"),
            Self::Signal(name) => write!(f, "signal {name}"),
            Self::Rule { text, file, line, .. } => write!(f, "rule `{text}` at {file}:{line}"),
            Self::Exit(state) => write!(f, "exit {state}"),
            Self::Enter(state) => write!(f, "enter {state}"),
            Self::Deferred(event) => write!(f, "deferred {event:?}"),
            Self::Unhandled(event) => write!(f, "unhandled {event:?}"),
        }
    }
}

/// Sees each [`Step`] of a machine that names it in `#[fsm(observer = …)]`.
#[diagnostic::on_unimplemented(message = "`{Self}` does not implement `fsm::Observer<{M}>`")]
pub trait Observer<M: Machine> {
    /// Called just before the step takes effect.
    fn observe(&mut self, step: Step<'_, M>);
}

impl<M: Machine, F: FnMut(Step<'_, M>)> Observer<M> for F {
    fn observe(&mut self, step: Step<'_, M>) {
        self(step);
    }
}

/// The observer behind `#[fsm(trace)]`: logs each step at `DEBUG` with the target `fsm`.
#[cfg(feature = "tracing")]
#[derive(Clone, Copy, Debug, Default)]
pub struct Tracing;

#[cfg(feature = "tracing")]
impl<M: Machine<Event: Debug>> Observer<M> for Tracing {
    fn observe(&mut self, step: Step<'_, M>) {
        tracing::debug!(target: "fsm", machine = M::CHART.name, "{step}");
    }
}

#[cfg(feature = "tracing")]
#[doc(hidden)]
#[macro_export]
macro_rules! __trace {
    ($step:expr) => {
        $crate::Observer::<Self>::observe(&mut $crate::Tracing, $step)
    };
}

#[cfg(not(feature = "tracing"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __trace {
    ($step:expr) => {
        ::core::compile_error!("`#[fsm(trace)]` needs the `tracing` feature of `fsm-dsl`")
    };
}
