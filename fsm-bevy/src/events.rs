//! Events on their way to a machine, and news of what it did.

use core::fmt::{self, Debug};

use bevy_ecs::prelude::*;
use fsm_core::Machine;

use crate::Warning;
use crate::component::Storable;

/// Sends events to the machine on an entity.
pub trait SendEvent {
    /// Has the entity's `M` handle an event: when commands are applied, or at once on a `World`.
    ///
    /// If the entity is gone, or its machine cannot run, a [`Warning`] says so.
    fn send<M: Storable<Event: Send + Sync + 'static>>(&mut self, event: M::Event) -> &mut Self;
}

impl SendEvent for EntityCommands<'_> {
    fn send<M: Storable<Event: Send + Sync + 'static>>(&mut self, event: M::Event) -> &mut Self {
        let command = deliver::<M>(self.id(), event);
        self.commands_mut().queue(command);
        self
    }
}

impl SendEvent for EntityWorldMut<'_> {
    fn send<M: Storable<Event: Send + Sync + 'static>>(&mut self, event: M::Event) -> &mut Self {
        let command = deliver::<M>(self.id(), event);
        self.world_scope(|world| {
            world.commands().queue(command);
            world.flush();
        });
        self
    }
}

/// The plugin's observer takes the event out, so it need not be `Clone`.
#[derive(EntityEvent)]
pub(crate) struct Delivery<M: Storable<Event: Send + Sync + 'static>> {
    pub entity: Entity,
    pub event: Option<M::Event>,
}

fn deliver<M: Storable<Event: Send + Sync + 'static>>(
    entity: Entity,
    event: M::Event,
) -> impl FnOnce(&mut World) -> Result + Send + 'static {
    move |world| {
        let mut delivery = Delivery::<M> { entity, event: Some(event) };
        world.trigger_ref(&mut delivery);
        match delivery.event {
            None => Ok(()),
            Some(_) => Warning::NoPlugin { machine: M::CHART.name }.raise(),
        }
    }
}

/// A message that a frame or an event has left a machine in other states than before.
#[derive(Message)]
#[non_exhaustive]
pub struct StateChanged<M: Storable<State: Send + Sync + 'static>> {
    /// The machine's entity.
    pub entity: Entity,
    /// The states before.
    pub from: M::State,
    /// The states after.
    pub to: M::State,
}

// Derives would ask the same traits of `M`.
impl<M: Storable<State: Send + Sync + 'static>> Copy for StateChanged<M> {}

impl<M: Storable<State: Send + Sync + 'static>> Clone for StateChanged<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Storable<State: Send + Sync + 'static>> Debug for StateChanged<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { entity, from, to } = self;
        write!(f, "{} on {entity}: {from:?} => {to:?}", <M as Machine>::CHART.name)
    }
}
