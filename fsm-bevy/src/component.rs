//! The component that holds a machine.

use alloc::boxed::Box;
use core::any::Any;
use core::marker::PhantomData;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use fsm_core::{Machine, TakesArguments};

use crate::Warning;

/// A machine that a component can hold: any that is `Send`, `Sync` and `'static`.
pub trait Storable: Machine + Send + Sync + 'static {}
impl<M: Machine + Send + Sync + 'static> Storable for M {}

/// The component that holds a machine `M`, which a [`MachinePlugin`](crate::MachinePlugin) runs.
///
/// The machine starts as soon as its context is there, and runs its `exit` bodies when this
/// component is removed, replaced or despawned. `Changed<Fsm<M>>` finds the entities whose active
/// states have changed.
#[derive(Component, Clone, Debug)]
#[component(on_add = warn_without_plugin::<M>)]
#[require(Owner::<M>(Entity::PLACEHOLDER, PhantomData))]
pub struct Fsm<M: Storable>(pub(crate) Stage<M>);

#[derive(Clone, Debug)]
pub(crate) enum Stage<M> {
    Waiting,
    Running(M),
    Stopped,
}

impl<M: Storable> Fsm<M> {
    /// A machine that takes no arguments, yet to be started.
    #[must_use]
    pub const fn new() -> Self
    where
        M: TakesArguments<()>,
    {
        Self(Stage::Waiting)
    }

    /// A machine yet to be started, with a tuple of its arguments.
    #[must_use]
    pub fn with<A: Send + Sync + 'static>(arguments: A) -> impl Bundle
    where
        M: TakesArguments<A>,
    {
        (Self(Stage::Waiting), Arguments::<M>(Some(Box::new(arguments)), PhantomData))
    }

    /// A machine that has already started, such as one from a saved game. No `enter` body runs.
    #[must_use]
    pub const fn resume(machine: M) -> Self {
        Self(Stage::Running(machine))
    }

    /// The machine, if it has started.
    #[inline]
    #[must_use]
    pub const fn get(&self) -> Option<&M> {
        match &self.0 {
            Stage::Running(machine) => Some(machine),
            Stage::Waiting | Stage::Stopped => None,
        }
    }

    /// The machine, if it has started, for changing its data.
    #[inline]
    #[must_use]
    pub const fn get_mut(&mut self) -> Option<&mut M> {
        match &mut self.0 {
            Stage::Running(machine) => Some(machine),
            Stage::Waiting | Stage::Stopped => None,
        }
    }

    /// A view of the active states to `match` on, if the machine has started.
    #[inline]
    #[must_use]
    pub fn state(&self) -> Option<M::State> {
        self.get().map(M::state)
    }

    /// Whether a state is active.
    #[inline]
    #[must_use]
    pub fn is_in(&self, state: M::StateId) -> bool {
        self.get().is_some_and(|machine| machine.is_in(state))
    }

    /// Whether the machine has reached its end.
    #[inline]
    #[must_use]
    pub fn is_finished(&self) -> bool {
        self.get().is_some_and(M::is_finished)
    }

    #[inline]
    pub(crate) const fn is_waiting(&self) -> bool {
        matches!(self.0, Stage::Waiting)
    }
}

impl<M: Storable + TakesArguments<()>> Default for Fsm<M> {
    fn default() -> Self {
        Self::new()
    }
}

/// What a waiting machine will start with. It stands apart, with its type erased, so that `Fsm<M>`
/// needs no second parameter and no more room than `M`.
#[derive(Component)]
pub(crate) struct Arguments<M: Storable>(pub Option<Box<dyn Any + Send + Sync>>, PhantomData<M>);

/// The entity that this is on.
///
/// A query for `Entity` loads the id in every row, which can double the memory that a frame reads.
/// A reference to this is followed only for the few machines that have news. Each type of machine
/// has its own, because `remove_with_requires` would take a shared one from the others.
#[derive(Component)]
#[component(on_insert = learn_entity::<M>)]
pub(crate) struct Owner<M: Storable>(pub Entity, PhantomData<M>);

fn learn_entity<M: Storable>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut owner) = world.get_mut::<Owner<M>>(entity) {
        owner.0 = entity;
    }
}

/// Says that a plugin runs `M`.
#[derive(Resource)]
pub(crate) struct Installed<M: Storable>(pub PhantomData<M>);

fn warn_without_plugin<M: Storable>(mut world: DeferredWorld, _: HookContext) {
    if !world.contains_resource::<Installed<M>>() {
        world
            .commands()
            .queue(|_: &mut World| Warning::NoPlugin { machine: M::CHART.name }.raise());
    }
}
