//! Rules that designers write.

mod mistakes;
mod reloading;
mod running;
mod spellings;
mod stray_keys;

use fsm::{Condition, Meaning, RuleError, Rules, fsm};
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize, PartialEq)]
enum Check {
    Near(f32),
    Far(f32),
    HealthBelow(u8),
    After(u32),
    Alarm,
    Coin,
    Holds { item: Item, count: u8 },
    Hears(String),
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
enum Item {
    Torch,
    Sword,
}

impl Condition for Check {
    fn meaning(&self) -> Meaning {
        match *self {
            Self::Near(metres) => Meaning::Below("distance", metres.into()),
            Self::Far(metres) => Meaning::AtLeast("distance", metres.into()),
            Self::HealthBelow(health) => Meaning::Below("health", health.into()),
            Self::Coin => Meaning::Chance,
            _ => Meaning::Fact,
        }
    }
}

struct Body {
    distance: f32,
    health: u8,
    alarm: bool,
}

impl Body {
    const CALM: Self = Self { distance: 20.0, health: 100, alarm: false };

    fn passes(&self, check: &Check, ticks_in_state: u32) -> bool {
        match *check {
            Check::Near(metres) => self.distance < metres,
            Check::Far(metres) => self.distance >= metres,
            Check::HealthBelow(health) => self.health < health,
            Check::After(ticks) => ticks_in_state >= ticks,
            Check::Alarm => self.alarm,
            Check::Coin | Check::Holds { .. } | Check::Hears(_) => false,
        }
    }
}

type GuardRules = Rules<GuardStateId, Check>;

fsm! {
    machine Guard {
        context body: &Body, rules: &GuardRules;
        clock dt: u32;
        events { Shove(u8) }

        initial => goto(rules.first(|check| body.passes(check, 0)));
        when let Some(next) = rules.next(child!(), |check| body.passes(check, elapsed!(child)))
            => goto(next);
        on Shove(force) => Stagger(force);

        state Patrol {
            state Out { after 2 => Back; }
            state Back { after 2 => Out; }
        }
        state Chase;
        state Flee;
        state Stagger(force: u8);
        final Dead;
    }
}

const GOOD: &str = include_str!("../fixtures/guard-v1.toml");

fn parse(contents: impl AsRef<[u8]>) -> Result<GuardRules, RuleError> {
    Rules::parse("guard.toml", contents)
}

/// The good file, with the first `old` changed to `new`.
fn edited(old: &str, new: &str) -> String {
    assert!(GOOD.contains(old), "`{old}` is not in the file");
    GOOD.replacen(old, new, 1)
}

/// The good file with a `[[…]]` section for each rule, as a program would write it.
fn in_sections() -> String {
    let sections = toml::to_string(&GOOD.parse::<toml::Table>().unwrap()).unwrap();
    assert!(sections.contains("[[states.Patrol]]"));
    sections + "\n[end]\n"
}
