//! Code that is generic over machines, written with only the public bounds.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use fsm::{TakesArguments, fsm};
use fsm_bevy::{ContextFor, Fsm, MachinePlugin, MachineSystems, SendEvent, StateChanged, Storable};

use crate::house::{Bulb, House, Lamp, LampEvent, LampState, Log, app_with};

fsm! {
    machine Dimmer(frames: u32) {
        context bulb: &mut Bulb;
        events { Turn }

        state Idle { on Turn => Turned do { bulb.frames_lit = *frames } }
        final Turned;
    }
}

#[derive(Resource, Default)]
struct Changes(usize);

fn count_changes<M: Storable<State: Send + Sync + 'static>>(
    mut messages: MessageReader<StateChanged<M>>,
    mut changes: ResMut<Changes>,
) {
    changes.0 += messages.read().count();
}

fn counting_plugin<M, C, A>(app: &mut App)
where
    M: Storable<State: Send + Sync + 'static> + TakesArguments<A>,
    C: ContextFor<M, A>,
{
    app.init_resource::<Changes>()
        .add_plugins(MachinePlugin::<M, C>::new(Update))
        .add_systems(Update, count_changes::<M>.after(MachineSystems::of::<M>()));
}

fn spawn_and_send<M, A>(app: &mut App, arguments: A, event: M::Event) -> Entity
where
    M: Storable<Event: Send + Sync + 'static> + TakesArguments<A>,
    A: Send + Sync + 'static,
{
    app.world_mut().spawn((Fsm::<M>::with(arguments), Bulb::default())).send::<M>(event).id()
}

#[test]
fn one_generic_plugin_runs_machines_with_different_context_and_arguments() {
    let mut app = app_with((
        counting_plugin::<Lamp, (&mut Bulb, ResMut<Log>), ()>,
        counting_plugin::<Dimmer, &mut Bulb, (u32,)>,
    ));
    let lamp = spawn_and_send::<Lamp, _>(&mut app, (), LampEvent::Toggle);
    let dimmer = spawn_and_send::<Dimmer, _>(&mut app, (7,), DimmerEvent::Turn);
    app.update();

    assert_eq!(app.state::<Lamp>(lamp), Some(LampState::Bright));
    assert_eq!(app.get::<Bulb>(dimmer).frames_lit, 7);
    assert_eq!(app.world().resource::<Changes>().0, 2);
}
