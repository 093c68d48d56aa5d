//! The operations of every machine, for generic code.
//!
//! Context and arguments travel as tuples, and every operation returns a `Result`, whose error is
//! [`Infallible`](core::convert::Infallible) for a machine without `error`.

use core::fmt::Debug;

use crate::clock::{NEVER, Span};
use crate::runtime::{Command, Failure, Reply, check_usable};
use crate::{Chart, Clock, Outcome, Refused, StateId};

/// The event type of a machine that declares none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoEvent {}

/// What any `fsm!` machine can tell about itself.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an `fsm!` machine",
    label = "name a type that `machine` declares"
)]
pub trait Machine: Sized {
    /// What `handle` takes.
    type Event;
    /// The view that [`state`](Self::state) returns.
    type State: Copy + Debug + Eq;
    /// The flat enum of its states.
    type StateId: StateId;
    /// The type of its time step, or `()`.
    type Clock: Clock;
    /// Its `error` type, or `Infallible`.
    type Error;

    /// What lives on the stack during one call.
    #[doc(hidden)]
    type Work: Default;
    /// The ways in which it can finish.
    #[doc(hidden)]
    type Final;
    #[doc(hidden)]
    type Failure: Failure<Error = Self::Error>;
    /// Whether it is sync or async.
    #[doc(hidden)]
    type Mode;

    /// The shape of the machine.
    const CHART: &'static Chart = <Self::StateId as StateId>::CHART;

    /// A view of the active states to `match` on.
    fn state(&self) -> Self::State;

    /// Whether a state is active.
    fn is_in(&self, id: Self::StateId) -> bool;

    /// The active leaves, in written order.
    fn leaves(&self) -> impl Iterator<Item = Self::StateId>;

    /// Whether the machine has reached its end.
    #[inline]
    fn is_finished(&self) -> bool {
        check_usable(self);
        self.ending().is_some()
    }

    /// The time until the next timer is due.
    #[inline]
    fn next_deadline(&self) -> Option<Self::Clock> {
        check_usable(self);
        let left = if self.has_unheard_end() { 0 } else { self.time_left() };
        (left != NEVER).then(|| Self::Clock::covering(left.max(0)))
    }

    /// Whether a panic or a dropped future has interrupted a call. Every other method then panics.
    #[inline]
    fn is_interrupted(&self) -> bool {
        false
    }

    #[doc(hidden)]
    #[inline]
    fn poison(&mut self) {}

    /// Whether a machine inside it, at any depth, was finished from outside since the last call.
    #[doc(hidden)]
    #[inline]
    fn has_unheard_end(&self) -> bool {
        false
    }

    #[doc(hidden)]
    #[inline]
    fn ending(&self) -> Option<Self::Final> {
        None
    }

    /// Negative when a timer is overdue.
    #[doc(hidden)]
    #[inline]
    fn time_left(&self) -> Span {
        NEVER
    }
}

/// Names the tuple of a machine's arguments, for hosts that get them before any context.
///
/// An associated type would forbid a public machine to take a private type.
#[diagnostic::on_unimplemented(message = "`{Self}` does not take the arguments `{Arguments}`")]
pub trait TakesArguments<Arguments>: Machine {
    #[doc(hidden)]
    #[inline(always)]
    fn arguments(arguments: Arguments) -> Arguments {
        arguments
    }
}

/// The result of `try_handle`.
type Tried<M> = Result<Outcome, Refused<<M as Machine>::Event, <M as Machine>::State>>;

/// Declares the sync or the async form of the two traits, so that they cannot drift apart.
macro_rules! operations {
    ($create:ident, $run:ident, $mismatch:literal, $hint:literal $(, $async:ident, $await:ident)?) => {
        /// Starts a machine from a tuple of arguments and a tuple of context.
        #[diagnostic::on_unimplemented(
            message = $mismatch,
            label = $hint
        )]
        #[allow(async_fn_in_trait, reason = "the futures are `Send` whenever their contents are")]
        pub trait $create<Arguments, Context>: $run<Context> {
            #[doc(hidden)]
            #[inline(always)]
            fn lend(context: Context) -> Context {
                context
            }

            #[doc(hidden)]
            $($async)? fn start(arguments: Arguments, context: Context) -> (Self, Self::Failure);

            /// Enters the initial states, as `new` does.
            ///
            /// # Errors
            /// The first error that no `catch` rule takes.
            #[inline]
            $($async)? fn create(arguments: Arguments, context: Context) -> Result<Self, Self::Error> {
                let (machine, failure) = Self::start(arguments, context)$(.$await)?;
                failure.or(machine)
            }
        }

        /// Drives a machine with a tuple of context.
        ///
        /// Each method fails with the first error that no `catch` rule takes.
        #[diagnostic::on_unimplemented(
            message = $mismatch,
            label = $hint
        )]
        #[allow(async_fn_in_trait, reason = "the futures are `Send` whenever their contents are")]
        pub trait $run<Context>: Machine {
            /// `late` is how long ago the timer that caused this was due.
            #[doc(hidden)]
            $($async)? fn perform(
                &mut self,
                command: Command<Self::Event, Self::Clock>,
                late: Span,
                work: &mut Self::Work,
                context: Context,
            ) -> Reply<Self::Event, Self::Failure>;

            /// Always inlined, so that each caller keeps only the code of its own command.
            #[doc(hidden)]
            #[inline(always)]
            $($async)? fn perform_alone(
                &mut self,
                command: Command<Self::Event, Self::Clock>,
                context: Context,
            ) -> Result<crate::runtime::Handling<Self::Event>, Self::Error> {
                let reply = self.perform(command, 0, &mut Self::Work::default(), context)$(.$await)?;
                reply.failure.or(reply.handling)
            }

            /// Offers an event to the machine.
            #[inline]
            $($async)? fn handle(&mut self, event: Self::Event, context: Context) -> Result<Outcome, Self::Error> {
                Ok(self.perform_alone(Command::Handle(event), context)$(.$await)??.outcome())
            }

            /// Offers an event, and gives it back if it is neither handled nor kept.
            #[inline]
            $($async)? fn try_handle(&mut self, event: Self::Event, context: Context) -> Result<Tried<Self>, Self::Error> {
                Ok(self.perform_alone(Command::Handle(event), context)$(.$await)??.or_refused(self))
            }

            /// Runs one frame.
            #[inline(always)]
            $($async)? fn update(&mut self, step: Self::Clock, context: Context) -> Result<(), Self::Error> {
                self.perform_alone(Command::Update(step), context)$(.$await)?.map(drop)
            }

            /// Moves clocks and fires timers, and nothing else.
            #[inline]
            $($async)? fn advance(&mut self, step: Self::Clock, context: Context) -> Result<(), Self::Error> {
                self.perform_alone(Command::Advance(step), context)$(.$await)?.map(drop)
            }

            /// Runs the `exit` bodies of the active states.
            #[inline]
            $($async)? fn stop(mut self, context: Context) -> Result<(), Self::Error> {
                self.perform_alone(Command::Stop, context)$(.$await)?.map(drop)
            }
        }
    };
}

operations!(
    Create,
    Run,
    "`{Self}` is not a sync machine that takes this context and these arguments",
    "an `async machine` is embedded as `= async Name`"
);
operations!(
    CreateAsync,
    RunAsync,
    "`{Self}` is not an async machine that takes this context and these arguments",
    "only an `async machine` is embedded with `= async`",
    async,
    await
);
