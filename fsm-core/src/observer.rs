//! Watching a machine work.

use core::fmt::{self, Debug, Display};

use crate::Machine;

/// One thing that a machine did.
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
