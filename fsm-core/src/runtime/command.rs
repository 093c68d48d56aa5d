//! The one entry point through which traits and hosts drive a machine.

use core::convert::Infallible;

use super::Span;
use super::limits::exceeded;
use crate::{Machine, Outcome, Refusal, Refused};

/// A whole operation, or one phase of a frame for a host to interleave with its own.
pub enum Command<Event, Clock> {
    Handle(Event),
    Update(Clock),
    Advance(Clock),
    Stop,
    CatchUp,
    Poll(Clock),
    Act(Clock, Span),
    Then(Clock),
    Tick(Span),
    FireTimer,
}

pub struct Reply<Event, Failure> {
    pub handling: Handling<Event>,
    pub failure: Failure,
    /// Whether a timer may have come due.
    pub due: bool,
}

/// An [`Outcome`] that gives back an event that was not taken.
pub enum Handling<Event, Name = &'static str> {
    Taken(Outcome),
    Unhandled(Event),
    /// A `defer` matched, and the event is yet to be stored.
    Keep(Event),
    /// The named machine has no room to keep it.
    Full(Event, Name),
}

/// In the place of a name, where no store can be full. The handling then fits in registers.
pub enum NeverFull {}

impl From<NeverFull> for &'static str {
    fn from(never: NeverFull) -> Self {
        match never {}
    }
}

impl<Event, Name: Into<&'static str>> Handling<Event, Name> {
    #[inline]
    pub fn named(self) -> Handling<Event> {
        self.map(|event| event)
    }

    #[inline]
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Taken(outcome) => outcome,
            Self::Unhandled(_) | Self::Keep(_) => Outcome::Unhandled,
            Self::Full(_, machine) => {
                exceeded(machine.into(), "deferred too many events", "deferred")
            }
        }
    }

    /// # Errors
    /// If the event was not taken.
    #[inline]
    pub fn or_refused<M: Machine>(self, machine: &M) -> Result<Outcome, Refused<Event, M::State>> {
        let (event, reason) = match self {
            Self::Taken(outcome) => return Ok(outcome),
            Self::Unhandled(event) | Self::Keep(event) => (event, Refusal::Unhandled),
            Self::Full(event, _) => (event, Refusal::DeferredFull),
        };
        Err(Refused { event, state: machine.state(), reason, machine: M::CHART.name })
    }

    #[inline]
    pub fn map<Other>(self, convert: impl FnOnce(Event) -> Other) -> Handling<Other> {
        match self {
            Self::Taken(outcome) => Handling::Taken(outcome),
            Self::Unhandled(event) => Handling::Unhandled(convert(event)),
            Self::Keep(event) => Handling::Keep(convert(event)),
            Self::Full(event, machine) => Handling::Full(convert(event), machine.into()),
        }
    }

    /// The reply to a command that carries no event.
    #[inline]
    #[must_use]
    pub fn ran(any_rule: bool) -> Self {
        Self::Taken(if any_rule { Outcome::Handled } else { Outcome::Unhandled })
    }
}

impl Outcome {
    /// The outcome of a step in which both happened.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        if (self as u8) < (other as u8) { self } else { other }
    }
}

/// The first uncaught error of a call: `Option<E>`, or `()` where there can be none.
pub trait Failure {
    type Error;

    /// # Errors
    /// If there was one.
    fn or<T>(self, value: T) -> Result<T, Self::Error>;
}

impl Failure for () {
    type Error = Infallible;

    #[inline]
    fn or<T>(self, value: T) -> Result<T, Infallible> {
        Ok(value)
    }
}

impl<E> Failure for Option<E> {
    type Error = E;

    #[inline]
    fn or<T>(self, value: T) -> Result<T, E> {
        self.map_or(Ok(value), Err)
    }
}
