//! The soldier's world: a flat yard with two waypoints and a player.

use std::f32::consts::{PI, TAU};

pub type Point = (f32, f32);

const WAYPOINTS: [Point; 2] = [(4.0, 0.0), (0.0, 0.0)];
const SIGHT: f32 = 10.0;
/// Half the width of the view cone, in radians.
const CONE: f32 = 1.0;
const STRAIGHT: f32 = 0.05;
const SWORD: f32 = 1.5;
/// Any nearer, and the gun is no use.
const POINT_BLANK: f32 = 4.0;

pub struct Player {
    pub position: Point,
    pub health: u32,
}

impl Player {
    pub fn hurt(&mut self, damage: u32) {
        self.health = self.health.saturating_sub(damage);
    }
}

pub struct Body {
    pub position: Point,
    pub health: u32,
    heading: f32,
    waypoint: usize,
}

impl Body {
    pub fn new(health: u32) -> Self {
        Self { position: (0.0, 0.0), health, heading: 0.0, waypoint: 0 }
    }

    pub fn hurt(&mut self, damage: u32) {
        self.health = self.health.saturating_sub(damage);
    }

    pub fn sees(&self, player: &Player) -> bool {
        let at = player.position;
        player.health > 0 && self.distance(at) < SIGHT && self.bearing(at).abs() < CONE
    }

    pub fn has_shot_at(&self, player: &Player) -> bool {
        let at = player.position;
        self.sees(player) && self.bearing(at).abs() < STRAIGHT && self.distance(at) > POINT_BLANK
    }

    pub fn can_reach(&self, player: &Player) -> bool {
        self.distance(player.position) <= SWORD
    }

    pub fn at_waypoint(&self) -> bool {
        self.distance(WAYPOINTS[self.waypoint]) < 0.25
    }

    pub fn next_waypoint(&mut self) {
        self.waypoint = (self.waypoint + 1) % WAYPOINTS.len();
    }

    pub fn aligned(&self) -> bool {
        self.bearing(WAYPOINTS[self.waypoint]).abs() < STRAIGHT
    }

    pub fn turn(&mut self, dt: f32) {
        self.steer(WAYPOINTS[self.waypoint], 0.0, dt);
    }

    pub fn walk(&mut self, dt: f32) {
        self.steer(WAYPOINTS[self.waypoint], 2.0, dt);
    }

    pub fn run_at(&mut self, player: &Player, dt: f32) {
        self.steer(player.position, 4.0, dt);
    }

    /// The point `distance` away, `angle` to the left of straight ahead.
    pub fn ahead(&self, distance: f32, angle: f32) -> Point {
        let (sin, cos) = (self.heading + angle).sin_cos();
        (self.position.0 + distance * cos, self.position.1 + distance * sin)
    }

    fn steer(&mut self, to: Point, speed: f32, dt: f32) {
        self.heading += self.bearing(to).clamp(-3.0 * dt, 3.0 * dt);
        self.position = self.ahead(speed * dt, 0.0);
    }

    fn distance(&self, to: Point) -> f32 {
        (to.0 - self.position.0).hypot(to.1 - self.position.1)
    }

    fn bearing(&self, to: Point) -> f32 {
        let direction = (to.1 - self.position.1).atan2(to.0 - self.position.0);
        (direction - self.heading + PI).rem_euclid(TAU) - PI
    }
}
