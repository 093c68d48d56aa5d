//! A small flock on a headless Bevy `App`: `cargo run --example sheep`.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use fsm::fsm;
use fsm_bevy::{Fsm, MachinePlugin, MachineSystems, SendEvent, StateChanged};

fsm! {
    /// Runs from strangers, trusts whoever brings wheat.
    machine Sheep {
        context body: &mut Body, player: &Player;
        clock dt: f32;
        events { Hit }

        state Calm {
            on Hit => Fleeing;

            state Stranger {
                when body.distance_to(player) <= 8.2 && player.holds_wheat => Friendly;
                when body.distance_to(player) <= 8.0 => Fleeing;
            }
            state Friendly {
                update { body.follow(player, dt) }
            }
        }
        state Fleeing {
            update { body.run_from(player, dt) }
            when body.distance_to(player) >= 20.0 => Calm;
        }
    }
}

/// A place along the lane, in metres.
#[derive(Component)]
struct Body(f32);

impl Body {
    fn distance_to(&self, player: &Player) -> f32 {
        (self.0 - player.position).abs()
    }

    fn follow(&mut self, player: &Player, dt: f32) {
        if self.distance_to(player) > 1.0 {
            self.0 += (player.position - self.0).signum() * 2.0 * dt;
        }
    }

    fn run_from(&mut self, player: &Player, dt: f32) {
        self.0 += (self.0 - player.position).signum() * 5.0 * dt;
    }
}

#[derive(Resource, Default)]
struct Player {
    position: f32,
    holds_wheat: bool,
}

/// On a sheep while it is `Friendly`.
#[derive(Component, Clone)]
struct Following;

#[derive(Resource, Default)]
struct Story(Vec<String>);

impl Story {
    fn tell(&mut self, time: &Time, line: &str) {
        self.0.push(format!("{:4.1}s  {line}", time.elapsed_secs()));
    }
}

fn spawn_flock(mut commands: Commands) {
    for (name, position) in [("Clover", 10.0), ("Thistle", 15.0)] {
        commands.spawn((Fsm::<Sheep>::new(), Name::new(name), Body(position)));
    }
}

/// Walks down the lane, takes out some wheat, and later loses patience with whoever follows.
fn play(
    mut player: ResMut<Player>,
    followers: Query<(Entity, &Name), With<Following>>,
    time: Res<Time>,
    mut story: ResMut<Story>,
    mut commands: Commands,
) {
    player.position = time.elapsed_secs().min(8.0);
    match time.elapsed().as_millis() {
        4000 => {
            story.tell(&time, "The player takes out some wheat.");
            player.holds_wheat = true;
        }
        10_000 => {
            for (sheep, name) in &followers {
                story.tell(&time, &format!("The player hits {name}."));
                commands.entity(sheep).send::<Sheep>(SheepEvent::Hit);
            }
        }
        _ => {}
    }
}

fn narrate(
    mut changes: MessageReader<StateChanged<Sheep>>,
    names: Query<&Name>,
    time: Res<Time>,
    mut story: ResMut<Story>,
) -> Result {
    for change in changes.read() {
        let deed = match change.to {
            SheepState::Stranger => "stops and grazes",
            SheepState::Friendly => "trots after the wheat",
            SheepState::Fleeing => "bolts",
        };
        story.tell(&time, &format!("{} {deed}.", names.get(change.entity)?));
    }
    Ok(())
}

fn story() -> Vec<String> {
    let sheep = MachinePlugin::<Sheep, (&mut Body, Res<Player>)>::new(Update)
        .marker(SheepStateId::Friendly, Following);
    let flock = MachineSystems::of::<Sheep>();

    let mut app = App::new();
    app.add_plugins((TimePlugin, sheep))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_resource::<Player>()
        .init_resource::<Story>()
        .add_systems(Startup, spawn_flock)
        .add_systems(Update, (play.before(flock), narrate.after(flock)));
    for _ in 0..150 {
        app.update();
    }
    std::mem::take(&mut app.world_mut().resource_mut::<Story>().0)
}

fn main() {
    println!("{}", story().join("\n"));
}

#[test]
fn wheat_wins_a_sheep_and_a_blow_loses_it() {
    assert_eq!(
        story(),
        [
            " 2.0s  Clover bolts.",
            " 4.0s  The player takes out some wheat.",
            " 5.0s  Clover stops and grazes.",
            " 6.8s  Thistle trots after the wheat.",
            "10.0s  The player hits Thistle.",
            "10.0s  Thistle bolts.",
            "13.9s  Thistle stops and grazes.",
        ]
    );
}
