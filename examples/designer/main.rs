//! A guard whose states are Rust and whose transitions are a TOML file.
//!
//! With no argument, it tells a story in which a designer edits a copy of `guard.toml`. Given a
//! file, it runs until it is stopped, and follows whatever you save:
//!
//! `cargo run --example designer -- examples/designer/guard.toml`

use std::error::Error;
use std::path::Path;
use std::time::Duration;
use std::{env, fs, thread};

use fsm::{Condition, Meaning, RuleError, RuleFile, Rules, fsm};
use serde::Deserialize;

/// The questions that a designer may ask.
#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Check {
    DistanceBelow(f32),
    DistanceAbove(f32),
    HealthBelow(u32),
    HealthAbove(u32),
    TimeInState(f32),
    DestinationReached,
    StateFinished,
}

impl Condition for Check {
    fn meaning(&self) -> Meaning {
        match *self {
            Self::DistanceBelow(metres) => Meaning::Below("distance", metres.into()),
            Self::DistanceAbove(metres) => Meaning::Above("distance", metres.into()),
            Self::HealthBelow(health) => Meaning::Below("health", health.into()),
            Self::HealthAbove(health) => Meaning::Above("health", health.into()),
            Self::TimeInState(seconds) => Meaning::AtLeast("time", seconds.into()),
            Self::DestinationReached | Self::StateFinished => Meaning::Fact,
        }
    }
}

fsm! {
    machine Guard {
        context body: &mut Body, rules: &Rules<GuardStateId, Check>;
        clock dt: f32;

        initial => goto(rules.first(|check| body.passes(check, 0.0)));
        when let Some(next) = rules.next(child!(), |check| body.passes(check, elapsed!(child)))
            => goto(next)
        do { body.finished = false }

        state Patrol {
            enter { body.post = if body.at < BEAT / 2.0 { BEAT } else { 0.0 } }
            update { body.walk_to(body.post, dt) }
        }
        state Watch;
        state Chase { update { body.walk_to(body.player, 2.0 * dt) } }
        state Strike {
            // The player hits back.
            after 1s do { body.health = body.health.saturating_sub(35); body.finished = true }
        }
        state Retreat { update { body.walk_to(0.0, dt); body.health += 2 } }
        state Dead;
    }
}

/// The length of the corridor that the guard walks.
const BEAT: f32 = 4.0;
const FRAME: f32 = 0.5;

struct Body {
    at: f32,
    post: f32,
    player: f32,
    health: u32,
    /// Whether the current state has done its work.
    finished: bool,
}

impl Body {
    fn walk_to(&mut self, place: f32, stride: f32) {
        self.at += (place - self.at).clamp(-stride, stride);
    }

    fn passes(&self, check: &Check, time_in_state: f32) -> bool {
        match *check {
            Check::DistanceBelow(metres) => (self.player - self.at).abs() < metres,
            Check::DistanceAbove(metres) => (self.player - self.at).abs() > metres,
            Check::HealthBelow(health) => self.health < health,
            Check::HealthAbove(health) => self.health > health,
            Check::TimeInState(seconds) => time_in_state >= seconds,
            Check::DestinationReached => self.at == self.post,
            Check::StateFinished => self.finished,
        }
    }
}

struct Game {
    rules: RuleFile<GuardStateId, Check>,
    guard: Guard,
    body: Body,
    time: f32,
}

impl Game {
    fn start(file: &Path) -> Result<Self, RuleError> {
        let rules = RuleFile::open(file)?;
        let mut body = Body { at: 0.0, post: 0.0, player: 12.0, health: 100, finished: false };
        Ok(Self { guard: Guard::new(&mut body, &rules), rules, body, time: 0.0 })
    }

    /// Runs a frame, and returns what there is to tell of it.
    fn frame(&mut self) -> String {
        let mut news = match self.rules.reload() {
            Ok(true) => "      The new rules are in force.\n".to_owned(),
            Ok(false) => String::new(),
            Err(error) => format!("      The old rules stay. {error}\n"),
        };
        let before = self.guard.state();
        self.guard.update(FRAME, &mut self.body, &self.rules);
        if self.time == 0.0 || self.guard.state() != before {
            let (state, Body { at, health, .. }) = (self.guard.state(), &self.body);
            news += &format!("{:4.1}  {state:?}, at {at} m with {health} health\n", self.time);
        }
        self.time += FRAME;
        news
    }
}

fn story() -> Result<String, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("guard.toml");
    let original = include_str!("guard.toml");
    fs::write(&file, original)?;
    let mut game = Game::start(&file)?;

    let keener = original.replace("distance_below = 6", "distance_below = 9");
    let misspelt = keener.replace("\"Strike\"", "\"Strke\"");
    let mut story = String::new();
    for (remark, text, frames) in [
        ("The guard's sight ends at 6 m, and the player stands at 12 m.", original, 22),
        ("The designer gives him 9 m, and slips on a key.", &misspelt, 2),
        ("The designer mends it.", &keener, 34),
    ] {
        fs::write(&file, text)?;
        story += &format!("{remark}\n");
        story.extend((0..frames).map(|_| game.frame()));
    }
    Ok(story.replace(&file.display().to_string(), "guard.toml"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let Some(file) = env::args_os().nth(1) else {
        print!("{}", story()?);
        return Ok(());
    };
    let mut game = Game::start(file.as_ref())?;
    loop {
        print!("{}", game.frame());
        thread::sleep(Duration::from_secs_f32(FRAME));
    }
}

#[test]
fn the_story() {
    let expected = "\
The guard's sight ends at 6 m, and the player stands at 12 m.
 0.0  Patrol, at 0.5 m with 100 health
 4.0  Watch, at 4 m with 100 health
 6.0  Patrol, at 3.5 m with 100 health
10.0  Watch, at 0 m with 100 health
The designer gives him 9 m, and slips on a key.
      The old rules stay. guard.toml:25:49: unknown state `Strke`; did you mean `Strike`?
The designer mends it.
      The new rules are in force.
12.0  Patrol, at 0.5 m with 100 health
15.5  Chase, at 4.5 m with 100 health
19.5  Strike, at 11.5 m with 100 health
20.5  Chase, at 12 m with 65 health
21.0  Strike, at 12 m with 65 health
22.0  Retreat, at 11.5 m with 32 health
24.5  Chase, at 10.5 m with 40 health
25.5  Strike, at 11.5 m with 40 health
26.5  Retreat, at 11 m with 7 health
";
    assert_eq!(story().unwrap(), expected);
}
