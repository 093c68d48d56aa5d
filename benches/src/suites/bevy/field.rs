//! What all contenders share: the sheep's arithmetic, and the script of the player.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

use crate::harness::mix;

pub const SHEEP: usize = 100_000;
/// Exact in `f32`.
pub const STEP: Duration = Duration::from_micros(15_625);
const HITS_PER_FRAME: usize = 100;

#[derive(Resource, Clone, Copy, Default)]
pub struct Player {
    x: f32,
    y: f32,
    pub holds_wheat: bool,
}

#[derive(Component, Clone, Copy)]
pub struct Body {
    x: f32,
    y: f32,
}

impl Body {
    #[inline]
    pub fn is_within(&self, distance: f32, player: &Player) -> bool {
        let (x, y) = (player.x - self.x, player.y - self.y);
        x * x + y * y <= distance * distance
    }

    #[inline]
    pub fn follow(&mut self, player: &Player, dt: f32) {
        self.approach(player, 2.0 * dt);
    }

    #[inline]
    pub fn run_from(&mut self, player: &Player, dt: f32) {
        self.approach(player, -5.0 * dt);
    }

    #[inline]
    fn approach(&mut self, player: &Player, stride: f32) {
        let (x, y) = (player.x - self.x, player.y - self.y);
        let share = stride / (x * x + y * y).sqrt().max(1.0);
        self.x += x * share;
        self.y += y * share;
    }
}

/// A checksum of sheep in any order, each with the number of its leaf state in the chart's order.
pub fn total<'a>(sheep: impl Iterator<Item = (&'a Body, u64)>) -> u64 {
    sheep
        .map(|(body, state)| mix(mix(state, body.x.to_bits().into()), body.y.to_bits().into()))
        .fold(0, u64::wrapping_add)
}

/// One contender's app.
pub trait Flock {
    /// Hits the sheep with these indices, and runs one frame.
    fn frame(&mut self, player: Player, hits: &[usize]);
    fn checksum(&mut self) -> u64;
}

#[derive(Clone, Copy)]
pub struct Field {
    pub side: f32,
    /// In each round.
    pub frames: usize,
}

impl Field {
    pub fn bodies(self) -> impl Iterator<Item = Body> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut place = move || (random.f32() - 0.5) * self.side;
        (0..SHEEP).map(move |_| Body { x: place(), y: place() })
    }

    /// The player circles at 6 m/s, and holds wheat in two frames of eight.
    pub fn rounds(self, mut flock: impl Flock) -> impl FnMut() -> u64 {
        let (mut random, mut frame) = (fastrand::Rng::with_seed(2), 0);
        move || {
            for _ in 0..self.frames {
                frame += 1;
                let radius = self.side / 4.0;
                let (y, x) = ((STEP * frame).as_secs_f32() * 6.0 / radius).sin_cos();
                let player = Player { x: x * radius, y: y * radius, holds_wheat: frame % 8 >= 6 };
                flock.frame(player, &[(); HITS_PER_FRAME].map(|()| random.usize(..SHEEP)));
            }
            flock.checksum()
        }
    }
}

/// An app whose every further frame takes [`STEP`].
pub fn timed_app() -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin)
        .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
        .init_resource::<Player>()
        .update();
    app
}
