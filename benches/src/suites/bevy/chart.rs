//! The sheep's chart, run by `fsm-bevy`.

use std::marker::PhantomData;

use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;
use fsm::{Machine, StateId, fsm};
use fsm_bevy::{Fsm, MachinePlugin, SendEvent};

use super::field::{Body, Field, Flock, Player, timed_app, total};

enum Blow {
    Hit,
}

macro_rules! sheep {
    ($name:ident, $body:ty) => {
        fsm! {
            machine $name {
                context body: &mut $body, player: &Player;
                clock dt: f32;
                events: Blow;

                state Calm {
                    on Hit => Fleeing;

                    state Stranger {
                        when player.holds_wheat && body.is_within(8.2, player) => Friendly;
                        when body.is_within(8.0, player) => Fleeing;
                    }
                    state Friendly {
                        update { body.follow(player, dt) }
                    }
                }
                state Fleeing {
                    update { body.run_from(player, dt) }
                    when !body.is_within(20.0, player) => Calm;
                }
            }
        }
    };
}
sheep!(Sheep, Body);
sheep!(ExactSheep, Mut<'_, Body>);

#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Marker<const STATE: u8>;

fn plugin() -> MachinePlugin<Sheep, (&'static mut Body, Res<'static, Player>)> {
    MachinePlugin::new(Update)
}

pub fn flock(field: Field) -> impl Flock {
    Charted::<Sheep>::new(field, plugin())
}

/// Marks a body as changed only when it moves, as the hand-written system does.
pub fn exact_flock(field: Field) -> impl Flock {
    let plugin = MachinePlugin::<ExactSheep, (Mut<Body>, Res<Player>)>::new(Update);
    Charted::<ExactSheep>::new(field, plugin)
}

/// Keeps a component for each state on the sheep, as seldom_state does.
pub fn marked_flock(field: Field) -> impl Flock {
    let plugin = plugin()
        .marker(SheepStateId::Stranger, Marker::<0>)
        .marker(SheepStateId::Friendly, Marker::<1>)
        .marker(SheepStateId::Fleeing, Marker::<2>);
    Charted::<Sheep>::new(field, plugin)
}

struct Charted<M>(App, Vec<Entity>, PhantomData<M>);

impl<M: Machine + Send + Sync + 'static> Charted<M>
where
    Fsm<M>: Default,
{
    fn new(field: Field, plugin: impl Plugin) -> Self {
        let mut app = timed_app();
        let world = app.add_plugins(plugin).world_mut();
        let sheep = field.bodies().map(|body| world.spawn((Fsm::<M>::default(), body)).id());
        let sheep = sheep.collect();
        Self(app, sheep, PhantomData)
    }
}

impl<M: Machine<Event = Blow> + Send + Sync + 'static> Flock for Charted<M> {
    fn frame(&mut self, player: Player, hits: &[usize]) {
        let Self(app, sheep, _) = self;
        let mut commands = app.insert_resource(player).world_mut().commands();
        for hit in hits {
            commands.entity(sheep[*hit]).send::<M>(Blow::Hit);
        }
        app.world_mut().flush();
        app.update();
    }

    fn checksum(&mut self) -> u64 {
        let world = self.0.world_mut();
        let mut sheep = world.query::<(&Fsm<M>, &Body)>();
        // `Calm` has the index 0.
        let leaf = |fsm: &Fsm<M>| fsm.get().unwrap().leaves().next().unwrap().index() - 1;
        total(sheep.iter(world).map(|(fsm, body)| (body, leaf(fsm) as u64)))
    }
}
