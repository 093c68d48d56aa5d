//! Fits an embedded machine's events, clock and errors to its host's.
//!
//! The host's macro cannot see the child's chart, so the type checker makes these choices.

use core::marker::PhantomData;
use core::time::Duration;

use crate::{Clock, Machine, NoEvent};

/// `Child`, if [`fits`] compiles for it.
///
/// Otherwise the constant has an error, so this type has one too, and rustc says nothing about the
/// many places where the host uses it.
pub type Checked<Child, const FITS: bool> = <Child as Unchanged<FITS>>::Type;

pub trait Unchanged<const FITS: bool> {
    type Type;
}

impl<Child, const FITS: bool> Unchanged<FITS> for Child {
    type Type = Child;
}

/// Compiles only for a machine of the mode that the host has written.
#[must_use]
pub const fn fits<Child: Machine<Mode: Written<Mode, Child>>, Mode>() -> bool {
    true
}

pub enum NotAsync {}
pub enum Async {}

#[diagnostic::on_unimplemented(
    message = "`{Child}` must be embedded as it is declared: both with `async`, or both without",
    label = "only an `async machine` is written `= async {Child}`, and its host is async too"
)]
pub trait Written<Mode, Child> {}

#[diagnostic::do_not_recommend]
impl<Mode, Child> Written<Mode, Child> for Mode {}

/// `(&&&Routes::<Host, Child>::ANY).route()` picks the first of the three routes that applies,
/// because method lookup removes one reference at a time.
pub struct Routes<Host, Child>(PhantomData<fn(Host) -> Child>);

impl<Host, Child> Routes<Host, Child> {
    pub const ANY: Self = Self(PhantomData);
}

macro_rules! route {
    ($by:ident, $route:ident, impl<$($param:ident),*> for $routes:ty) => {
        #[derive(Clone, Copy)]
        pub struct $route;

        pub trait $by {
            #[inline]
            fn route(&self) -> $route {
                $route
            }
        }

        impl<$($param),*> $by for $routes {}
    };
}
route!(ByIgnoring, Ignore, impl<Host> for &&Routes<Host, NoEvent>);
route!(ByIdentity, Same, impl<Event> for &Routes<Event, Event>);
route!(ByConversion, Convert, impl<Host, Child> for Routes<Host, Child>);

/// Hands an event over, so that it can be put together again if the child leaves it unhandled.
pub trait Route<Host, Child> {
    type Rest;

    /// # Errors
    /// Gives the event back if it means nothing to the child.
    fn split(self, event: Host) -> Result<(Child, Self::Rest), Host>;
    fn join(self, event: Child, rest: Self::Rest) -> Host;
}

/// Gives the child a copy, because other regions need the event too.
pub trait Share<Host, Child> {
    fn share(self, event: &Host) -> Option<Child>;
}

#[diagnostic::on_unimplemented(
    message = "the embedded machine takes `{Self}`, which cannot be made from its host's `{Host}`",
    label = "give both the same `events` type, or implement `TryFrom<&{Host}>` for `{Self}`"
)]
pub trait FromHost<Host>: Sized {
    fn from_host(event: &Host) -> Option<Self>;
}

#[diagnostic::do_not_recommend]
impl<Host, Child: for<'a> TryFrom<&'a Host>> FromHost<Host> for Child {
    #[inline]
    fn from_host(event: &Host) -> Option<Self> {
        Self::try_from(event).ok()
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` must be `Clone`, because an embedded machine and another region both get it",
    label = "add `#[derive(Clone)]` to the events"
)]
pub trait SharedEvent: Clone {}

#[diagnostic::do_not_recommend]
impl<Event: Clone> SharedEvent for Event {}

impl<Host> Share<Host, NoEvent> for Ignore {
    #[inline]
    fn share(self, _: &Host) -> Option<NoEvent> {
        None
    }
}

impl<Event: SharedEvent> Share<Event, Event> for Same {
    #[inline]
    fn share(self, event: &Event) -> Option<Event> {
        Some(event.clone())
    }
}

impl<Host, Child: FromHost<Host>> Share<Host, Child> for Convert {
    #[inline]
    fn share(self, event: &Host) -> Option<Child> {
        Child::from_host(event)
    }
}

impl<Host> Route<Host, NoEvent> for Ignore {
    type Rest = ();

    #[inline]
    fn split(self, event: Host) -> Result<(NoEvent, ()), Host> {
        Err(event)
    }
    fn join(self, event: NoEvent, (): ()) -> Host {
        match event {}
    }
}

impl<Event> Route<Event, Event> for Same {
    type Rest = ();

    #[inline]
    fn split(self, event: Event) -> Result<(Event, ()), Event> {
        Ok((event, ()))
    }
    #[inline]
    fn join(self, event: Event, (): ()) -> Event {
        event
    }
}

impl<Host, Child: FromHost<Host>> Route<Host, Child> for Convert {
    type Rest = Host;

    #[inline]
    fn split(self, event: Host) -> Result<(Child, Host), Host> {
        match Child::from_host(&event) {
            Some(converted) => Ok((converted, event)),
            None => Err(event),
        }
    }
    #[inline]
    fn join(self, _: Child, rest: Host) -> Host {
        rest
    }
}

/// Wraps a child's final in a `match`, so that rustc's "not covered" says what is missing.
pub struct NoDoneRuleFor<Final>(pub Final);

/// The clock of a child that a host with the clock `Host` can drive.
#[diagnostic::on_unimplemented(
    message = "the embedded machine's clock is `{Self}`, but its host's is `{Host}`",
    label = "give the host `clock dt: {Self};`"
)]
pub trait Follows<Host> {
    fn follow(step: Host) -> Self;
}

#[diagnostic::do_not_recommend]
impl<C: Clock> Follows<C> for C {
    #[inline]
    fn follow(step: C) -> C {
        step
    }
}

macro_rules! clockless_follows {
    ($($host:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Follows<$host> for () {
            #[inline]
            fn follow(_: $host) {}
        }
    )*};
}
clockless_follows!(Duration, f32, f64, u32, u64);

/// A child's failure as its host's error, converted as `?` would.
pub trait Escalate<HostError> {
    fn escalate(self) -> Option<HostError>;
}

impl<HostError> Escalate<HostError> for () {
    #[inline]
    fn escalate(self) -> Option<HostError> {
        None
    }
}

#[diagnostic::on_unimplemented(
    message = "the embedded machine fails with `{ChildError}`, which does not convert to its host's `{Self}`",
    label = "give both the same `error` type, or implement `From<{ChildError}>` for `{Self}`"
)]
pub trait FromChild<ChildError>: From<ChildError> {}

#[diagnostic::do_not_recommend]
impl<ChildError, HostError: From<ChildError>> FromChild<ChildError> for HostError {}

impl<ChildError, HostError: FromChild<ChildError>> Escalate<HostError> for Option<ChildError> {
    #[inline]
    fn escalate(self) -> Option<HostError> {
        self.map(HostError::from)
    }
}

#[diagnostic::on_unimplemented(
    message = "the embedded machine can fail, but its host has no `error` type",
    label = "add `error: E;` to the host, with `E: From` the embedded machine's error"
)]
pub trait CannotFail: Sized {
    #[inline]
    fn cannot_fail(self) {}
}

#[diagnostic::do_not_recommend]
impl CannotFail for () {}
