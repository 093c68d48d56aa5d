//! Joins a machine to its context, so that the systems need a single bound.

use alloc::boxed::Box;
use core::any::Any;

use bevy_ecs::error::BevyError;
use bevy_ecs::query::QueryItem;
use fsm_core::{Create, Machine, Run};

use crate::component::{Fsm, Storable};
use crate::context::{Context, Lend};
use crate::time::FrameClock;

/// A [`Context`] with which a [`MachinePlugin`](crate::MachinePlugin) can run the machine `M`, whose
/// tuple of arguments is `Arguments`.
///
/// It is implemented wherever the sources fit the chart's `context`, the machine is not async, its
/// events are `Send`, `Sync` and `'static`, and its error converts to [`BevyError`]. The
/// [crate's documentation](crate#generic-code) has an example.
pub trait ContextFor<M, Arguments = ()>: Context {
    #[doc(hidden)]
    type Wiring: Wiring<Machine = M>;
}

impl<M, C: Context, Arguments> ContextFor<M, Arguments> for C
where
    (M, C::Tuple, Arguments): Wiring<Machine = M>,
{
    type Wiring = (M, C::Tuple, Arguments);
}

/// The context as Bevy has fetched it for one entity.
pub struct Fetched<'a, 'e: 'a, 'h: 'a, 'w: 'h, 's: 'h, C: Context> {
    pub own: &'a mut QueryItem<'e, 's, C::Own>,
    pub held: &'a mut C::Held<'h, 'w, 's>,
}

pub(crate) type FsmOf<W> = Fsm<<W as Wiring>::Machine>;
pub(crate) type Failure<W> = <<W as Wiring>::Machine as Machine>::Error;

/// A machine, a [`Context`] that fits it, and the type of its arguments.
pub trait Wiring: 'static {
    type Machine: Storable
        + Machine<
            Event: Send + Sync + 'static,
            State: Send + Sync + 'static,
            Clock: FrameClock,
            Error: Into<BevyError>,
        >;
    type Context: Context;

    /// `None` if the arguments are not the machine's.
    fn create(
        arguments: Box<dyn Any>,
        context: Fetched<Self::Context>,
    ) -> Option<Result<Self::Machine, Failure<Self>>>;

    /// Lends the context at once, which marks what is lent as changed, and updates a machine later.
    fn updater(
        step: <Self::Machine as Machine>::Clock,
        context: Fetched<Self::Context>,
    ) -> impl FnOnce(&mut Self::Machine) -> Result<(), Failure<Self>>;

    fn handle(
        machine: &mut Self::Machine,
        event: <Self::Machine as Machine>::Event,
        context: Fetched<Self::Context>,
    ) -> Result<(), Failure<Self>>;

    fn stop(machine: Self::Machine, context: Fetched<Self::Context>) -> Result<(), Failure<Self>>;
}

impl<M, C, A: 'static> Wiring for (M, C, A)
where
    C: for<'a, 'e, 'w, 's> Lend<'a, 'e, 'w, 's>,
    M: Storable
        + Machine<
            Event: Send + Sync + 'static,
            State: Send + Sync + 'static,
            Clock: FrameClock,
            Error: Into<BevyError>,
        > + for<'a, 'e, 'w, 's> Run<<C as Lend<'a, 'e, 'w, 's>>::Lent>
        + for<'a, 'e, 'w, 's> Create<A, <C as Lend<'a, 'e, 'w, 's>>::Lent>,
{
    type Machine = M;
    type Context = C;

    fn create(arguments: Box<dyn Any>, context: Fetched<C>) -> Option<Result<M, M::Error>> {
        Some(M::create(*arguments.downcast().ok()?, context.lend()))
    }

    #[inline(always)]
    fn updater(step: M::Clock, context: Fetched<C>) -> impl FnOnce(&mut M) -> Result<(), M::Error> {
        let context = context.lend();
        #[inline(always)]
        move |machine| machine.update(step, context)
    }

    #[inline]
    fn handle(machine: &mut M, event: M::Event, context: Fetched<C>) -> Result<(), M::Error> {
        machine.handle(event, context.lend()).map(drop)
    }

    fn stop(machine: M, context: Fetched<C>) -> Result<(), M::Error> {
        machine.stop(context.lend())
    }
}

impl<'e, 'h, 'w, 's, C: Context> Fetched<'_, 'e, 'h, 'w, 's, C> {
    pub fn reborrow(&mut self) -> Fetched<'_, 'e, 'h, 'w, 's, C> {
        Fetched { own: self.own, held: self.held }
    }
}

impl<'a, 'e, 'w, 's, C: Lend<'a, 'e, 'w, 's>> Fetched<'a, 'e, '_, 'w, 's, C> {
    #[inline]
    fn lend(self) -> C::Lent {
        C::lend(self.own, self.held)
    }
}
