//! seldom_state as its examples use it: sparse components for states, and systems for triggers.

use older_bevy_app::{App, Update};
// Bevy's derives look for this name.
use older_bevy_ecs as bevy_ecs;
use older_bevy_ecs::prelude::*;
use seldom_state::prelude::*;
use seldom_state::set::StateSet;

use super::field::{self, Field, Flock, STEP, total};

#[derive(Component)]
struct Body(field::Body);

#[derive(Resource)]
struct Player(field::Player);

#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Stranger;

#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Friendly;

#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Fleeing;

fn machine() -> StateMachine {
    StateMachine::default()
        .trans::<Stranger, _>(when(|body, it| it.holds_wheat && body.is_within(8.2, it)), Friendly)
        .trans::<Stranger, _>(when(|body, player| body.is_within(8.0, player)), Fleeing)
        .trans::<Fleeing, _>(when(|body, player| !body.is_within(20.0, player)), Stranger)
}

fn when(
    test: impl Fn(&field::Body, &field::Player) -> bool + Send + Sync + 'static,
) -> impl EntityTrigger<Out = bool> {
    let trigger = move |In(sheep): In<Entity>, bodies: Query<&Body>, player: Res<Player>| {
        test(&bodies.get(sheep).unwrap().0, &player.0)
    };
    trigger.into_trigger()
}

fn follow(mut sheep: Query<&mut Body, With<Friendly>>, player: Res<Player>) {
    sheep.iter_mut().for_each(|mut body| body.0.follow(&player.0, STEP.as_secs_f32()));
}

fn flee(mut sheep: Query<&mut Body, With<Fleeing>>, player: Res<Player>) {
    sheep.iter_mut().for_each(|mut body| body.0.run_from(&player.0, STEP.as_secs_f32()));
}

struct Seldom(App, Vec<Entity>);

pub fn flock(field: Field) -> impl Flock {
    let mut app = App::new();
    app.add_plugins(StateMachinePlugin::default().schedule(Update))
        .add_systems(Update, (follow, flee).after(StateSet::Transition));
    let world = app.world_mut();
    let sheep = field.bodies().map(|body| world.spawn((machine(), Stranger, Body(body))).id());
    let sheep = sheep.collect();
    Seldom(app, sheep)
}

impl Flock for Seldom {
    /// A hit swaps the components itself, which spares every sheep a trigger that looks for hits.
    fn frame(&mut self, player: field::Player, hits: &[usize]) {
        let Self(app, sheep) = self;
        let world = app.insert_resource(Player(player)).world_mut();
        for hit in hits {
            world.entity_mut(sheep[*hit]).remove::<(Stranger, Friendly)>().insert(Fleeing);
        }
        app.update();
    }

    fn checksum(&mut self) -> u64 {
        let world = self.0.world_mut();
        let mut sheep = world.query::<(&Body, Has<Friendly>, Has<Fleeing>)>();
        total(sheep.iter(world).map(|(body, friendly, fleeing)| {
            (&body.0, u64::from(friendly) + 2 * u64::from(fleeing))
        }))
    }
}
