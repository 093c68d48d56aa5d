//! An enum for a component, one system and one observer.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_time::Time;

use super::field::{Body, Field, Flock, Player, timed_app, total};

#[derive(Component, Clone, Copy, PartialEq)]
enum Mood {
    Stranger,
    Friendly,
    Fleeing,
}

#[derive(EntityEvent)]
struct Hit(Entity);

/// As an inlined function this costs the `for` loop four more instructions a sheep.
macro_rules! think {
    ($mood:ident, $body:ident, $player:ident, $dt:ident) => {{
        match *$mood {
            Mood::Stranger if $player.holds_wheat && $body.is_within(8.2, &$player) => {
                *$mood = Mood::Friendly;
            }
            Mood::Stranger if $body.is_within(8.0, &$player) => *$mood = Mood::Fleeing,
            Mood::Fleeing if !$body.is_within(20.0, &$player) => *$mood = Mood::Stranger,
            _ => {}
        }
        match *$mood {
            Mood::Stranger => {}
            Mood::Friendly => $body.follow(&$player, $dt),
            Mood::Fleeing => $body.run_from(&$player, $dt),
        }
    }};
}

fn in_a_loop(mut sheep: Query<(&mut Mood, &mut Body)>, player: Res<Player>, time: Res<Time>) {
    let dt = time.delta_secs();
    // Faster than `for_each`, whose closure rustc does not inline.
    for (mut mood, mut body) in &mut sheep {
        think!(mood, body, player, dt);
    }
}

fn in_a_fold(mut sheep: Query<(&mut Mood, &mut Body)>, player: Res<Player>, time: Res<Time>) {
    let dt = time.delta_secs();
    sheep.iter_mut().fold(
        (),
        #[inline(always)]
        |(), (mut mood, mut body)| think!(mood, body, player, dt),
    );
}

fn flinch(hit: On<Hit>, mut moods: Query<&mut Mood>) -> Result {
    moods.get_mut(hit.0)?.set_if_neq(Mood::Fleeing);
    Ok(())
}

struct ByHand(App, Vec<Entity>);

pub fn flock(field: Field) -> impl Flock {
    flock_with(field, in_a_loop)
}

/// Walks the tables as `fsm-bevy` does, which is faster than the usual `for`.
pub fn tuned_flock(field: Field) -> impl Flock {
    flock_with(field, in_a_fold)
}

fn flock_with<Marker>(field: Field, system: impl IntoSystem<(), (), Marker>) -> ByHand {
    let mut app = timed_app();
    app.add_systems(Update, system).add_observer(flinch);
    let sheep = field.bodies().map(|body| app.world_mut().spawn((Mood::Stranger, body)).id());
    let sheep = sheep.collect();
    ByHand(app, sheep)
}

impl Flock for ByHand {
    fn frame(&mut self, player: Player, hits: &[usize]) {
        let Self(app, sheep) = self;
        let mut commands = app.insert_resource(player).world_mut().commands();
        for hit in hits {
            commands.trigger(Hit(sheep[*hit]));
        }
        app.world_mut().flush();
        app.update();
    }

    fn checksum(&mut self) -> u64 {
        let world = self.0.world_mut();
        let mut sheep = world.query::<(&Mood, &Body)>();
        total(sheep.iter(world).map(|(mood, body)| (body, *mood as u64)))
    }
}
