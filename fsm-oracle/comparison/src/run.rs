//! One run, from `new` to `stop`.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use fsm_oracle::model::{Kind, Machine, ROOT};
use fsm_oracle::world::World;
use fsm_oracle::{Interpreter, Seen};

use crate::{Call, Format, Sight, Start};

const MOST_CALLS: usize = 80;
pub(crate) const MOST_FUEL: u32 = 4;

/// Tells what the run exercised, or else its calls up to the first that differed.
///
/// With a `format`, the compiled machine is saved and loaded before every call.
pub fn compare(
    chart: &Machine,
    start: Start,
    seed: u64,
    format: Option<Format>,
) -> Result<Seen, String> {
    let mut run = Run { chart, rng: Rng::with_seed(seed), story: String::new() };
    let result = catch_unwind(AssertUnwindSafe(|| run.play(start, format)));
    result
        .unwrap_or_else(|_| Err("a panic, printed above".to_owned()))
        .map_err(|end| run.story + &end)
}

pub(crate) fn random_call(chart: &Machine, rng: &mut Rng) -> Call {
    let (event, payload) = (rng.usize(..chart.events.len()), rng.u32(..3));
    let ticks = chart.clock.map(|_| [0, 1, 1, 1, 2, 3, 7][rng.usize(..7)]);
    match (rng.u32(..10), ticks) {
        (0, Some(ticks)) => Call::Advance(ticks),
        (1..4, _) => Call::Update(ticks.unwrap_or(0)),
        (4..6, _) => Call::TryHandle(event, payload),
        _ => Call::Handle(event, payload),
    }
}

struct Run<'c> {
    chart: &'c Machine,
    rng: Rng,
    story: String,
}

impl Run<'_> {
    fn play(&mut self, start: Start, format: Option<Format>) -> Result<Seen, String> {
        let arguments = self.chart.states[ROOT].arguments.iter().map(|_| self.rng.u32(..100));
        let arguments: Vec<_> = arguments.collect();
        let mut world = self.begin(&format_args!("New({arguments:?})"));
        let (mut oracle, expected) = Interpreter::start(self.chart, &arguments, world.clone());
        if oracle.has_overflowed() {
            return Ok(Seen::empty());
        }
        let started = start(&arguments, &mut world);
        self.check(&oracle, &world, expected, started.as_ref().map(drop).map_err(|&fault| fault))?;
        let Ok(mut subject) = started else { return Ok(oracle.seen()) };

        let mut calls_left = self.rng.usize(..MOST_CALLS);
        loop {
            if let Some(format) = format {
                subject.reload(format);
            }
            self.check_sight(&oracle, &subject.look())?;
            if calls_left == 0 {
                break;
            }
            calls_left = if oracle.is_finished() { calls_left / 8 } else { calls_left - 1 };
            let (call, before) = (random_call(self.chart, &mut self.rng), oracle.clone());
            let mut world = self.begin(&call);
            let expected = match call {
                Call::Handle(event, payload) | Call::TryHandle(event, payload) => {
                    oracle.handle(event, payload, world.clone()).map(Some)
                }
                Call::Update(ticks) => oracle.update(ticks, world.clone()).map(|()| None),
                Call::Advance(ticks) => oracle.advance(ticks, world.clone()).map(|()| None),
            };
            let is_full = matches!(call, Call::Handle(..)) && oracle.was_full();
            if oracle.has_overflowed() || is_full {
                self.story += " is skipped, for it would pass a limit\n";
                oracle = before;
                continue;
            }
            let actual = subject.call(call, &mut world);
            self.check(&oracle, &world, expected, actual)?;
        }

        let mut world = self.begin(&format_args!("Stop"));
        let expected = oracle.stop(world.clone());
        let actual = subject.stop(&mut world);
        self.check(&oracle, &world, expected, actual)?;
        Ok(oracle.seen())
    }

    fn begin(&mut self, call: &dyn Debug) -> World {
        self.story += &format!("{call:?}");
        World::new(self.rng.u64(..), self.rng.u32(..=MOST_FUEL))
    }

    fn check<T: Debug + PartialEq>(
        &mut self,
        oracle: &Interpreter,
        world: &World,
        expected: T,
        actual: T,
    ) -> Result<(), String> {
        let (wanted, logged) = (oracle.world().entries(), world.entries());
        self.story +=
            &format!(" ends in {:?}, gives {expected:?}, logs {wanted:?}\n", oracle.leaves());
        let agreed = wanted.iter().zip(logged).take_while(|(one, other)| one == other).count();
        same(&&wanted[agreed..], &&logged[agreed..])
            .map_err(|rests| format!("after {agreed} entries, the logs go on:\n{rests}"))?;
        same(&expected, &actual)
    }

    fn check_sight(&self, oracle: &Interpreter, actual: &Sight) -> Result<(), String> {
        let (chart, active) = (self.chart, oracle.active());
        let shown =
            active.iter().map(|&state| &chart.states[state]).filter(|s| s.embedded.is_none());
        let is_variant = |&state: &usize| {
            chart.states[state].kind != Kind::Region && !chart.has_substates(state)
        };
        let expected = Sight {
            leaves: oracle.leaves(),
            view: active.iter().copied().filter(is_variant).collect(),
            data: shown.flat_map(|state| state.data()).map(|data| oracle.read(data)).collect(),
            next_deadline: oracle.next_deadline(),
            is_finished: oracle.is_finished(),
            active,
        };
        same(&expected, actual)
    }
}

fn same<T: Debug + PartialEq>(expected: &T, actual: &T) -> Result<(), String> {
    if expected == actual {
        return Ok(());
    }
    Err(format!("interpreted: {expected:?}\n   compiled: {actual:?}"))
}
