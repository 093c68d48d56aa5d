//! Components that an entity has only while a state is active.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::marker::PhantomData;

use bevy_ecs::prelude::*;

use crate::Fsm;
use crate::component::Storable;

/// Ties one value of a component to one state.
pub(crate) struct Marker<M: Storable> {
    state: M::StateId,
    component: TypeId,
    insert: Arc<dyn Fn(&mut EntityWorldMut) + Send + Sync>,
    remove: fn(&mut EntityWorldMut),
}

impl<M: Storable> Marker<M> {
    pub fn new<T: Component + Clone>(state: M::StateId, value: T) -> Self {
        Self {
            state,
            component: TypeId::of::<T>(),
            insert: Arc::new(move |entity| _ = entity.insert(value.clone())),
            remove: |entity| _ = entity.remove::<T>(),
        }
    }
}

impl<M: Storable> Clone for Marker<M> {
    fn clone(&self) -> Self {
        Self { insert: self.insert.clone(), ..*self }
    }
}

/// In the order in which they were given to the plugin.
#[derive(Resource)]
pub(crate) struct Markers<M: Storable>(pub Arc<[Marker<M>]>);

/// The indices of the markers that are on this entity.
#[derive(Component)]
struct Worn<M: Storable>(Vec<usize>, PhantomData<M>);

pub(crate) fn follow_frame<M: Storable>(
    changed: Query<Entity, Changed<Fsm<M>>>,
    mut commands: Commands,
) {
    for entity in &changed {
        commands.queue(move |world: &mut World| refresh::<M>(world, entity));
    }
}

pub(crate) fn follow_event<M: Storable, E: EventPattern<Event: EntityEvent>>(
    event: On<E>,
    mut commands: Commands,
) {
    let entity = event.event().event_target();
    commands.queue(move |world: &mut World| refresh::<M>(world, entity));
}

/// Looks again after each change, whose observers may send an event or despawn the entity.
fn refresh<M: Storable>(world: &mut World, entity: Entity) {
    let markers = world.resource::<Markers<M>>().0.clone();
    while let Ok(mut entity) = world.get_entity_mut(entity)
        && change_one(&markers, &mut entity)
    {}
}

/// Whether a marker was out of date. Old ones go before new ones come, as with states.
fn change_one<M: Storable>(markers: &[Marker<M>], entity: &mut EntityWorldMut) -> bool {
    let fsm = entity.get::<Fsm<M>>();
    let worn = entity.get::<Worn<M>>().map_or(&[][..], |worn| &worn.0);
    let wanted_for = |index: usize| {
        markers.iter().rposition(|marker| {
            marker.component == markers[index].component
                && fsm.is_some_and(|fsm| fsm.is_in(marker.state))
        })
    };
    let stale = worn.iter().copied().find(|index| wanted_for(*index).is_none());
    let due = (0..markers.len())
        .find(|index| !worn.contains(index) && wanted_for(*index) == Some(*index));
    let Some(index) = stale.or(due) else { return false };

    let marker = &markers[index];
    let mut worn = entity.entry::<Worn<M>>().or_insert(Worn(Vec::new(), PhantomData));
    let worn = &mut worn.get_mut().into_inner().0;
    worn.retain(|other| markers[*other].component != marker.component);
    if stale.is_some() {
        (marker.remove)(entity);
    } else {
        worn.push(index);
        (marker.insert)(entity);
    }
    true
}
