//! One run, from `new` to `stop`.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fastrand::Rng;
use fsm_oracle::model::{Kind, Machine, ROOT};
use fsm_oracle::world::{Fuse, Hold, Interruption, World};
use fsm_oracle::{Interpreter, Seen};

use crate::interrupted::check_refusals;
use crate::{Call, Format, Start, Subject};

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
    Run::new(chart, seed, format.map_or(Hazard::None, Hazard::Reload)).narrate(start)
}

/// As [`compare`], but cuts one call short at a random point, and tells how if it found one.
pub fn interrupt(chart: &Machine, start: Start, seed: u64) -> Result<Option<Interruption>, String> {
    let mut run = Run::new(chart, seed, Hazard::Interrupt);
    run.narrate(start)?;
    Ok(run.interruption)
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

/// What a run does to the compiled machine, apart from calling it.
#[derive(Clone, Copy)]
enum Hazard {
    None,
    Reload(Format),
    Interrupt,
}

struct Run<'c> {
    chart: &'c Machine,
    hazard: Hazard,
    rng: Rng,
    story: String,
    interruption: Option<Interruption>,
}

impl<'c> Run<'c> {
    fn new(chart: &'c Machine, seed: u64, hazard: Hazard) -> Self {
        Self { chart, hazard, rng: Rng::with_seed(seed), story: String::new(), interruption: None }
    }

    /// Plays, and puts the story so far before any complaint.
    fn narrate(&mut self, start: Start) -> Result<Seen, String> {
        catch_unwind(AssertUnwindSafe(|| self.play(start)))
            .unwrap_or_else(|_| Err("a panic, printed above".to_owned()))
            .map_err(|end| self.story.clone() + &end)
    }

    fn play(&mut self, start: Start) -> Result<Seen, String> {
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
            if let Hazard::Reload(format) = self.hazard {
                subject.reload(format);
            }
            self.check_sight(&oracle, &*subject)?;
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
            world.fuse = self.fuse();
            match catch_unwind(AssertUnwindSafe(|| subject.call(call, &mut world))) {
                Ok(actual) => self.check(&oracle, &world, expected, actual)?,
                Err(payload) => {
                    let how = payload.downcast().unwrap_or_else(|other| resume_unwind(other));
                    self.check_interrupted(*how, &oracle, &world)?;
                    check_refusals(self.chart, subject)?;
                    return Ok(oracle.seen());
                }
            }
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

    /// Most calls are spared, so that the machine gets somewhere first.
    fn fuse(&mut self) -> Fuse {
        if !matches!(self.hazard, Hazard::Interrupt) || self.rng.u32(..5) > 0 {
            return Fuse::default();
        }
        let most = self.rng.u32(1..16);
        Fuse::after(self.rng.u32(..most))
    }

    /// Up to the interruption the call did as the interpreter does, and it has left no guard alive.
    fn check_interrupted(
        &mut self,
        how: Interruption,
        oracle: &Interpreter,
        world: &World,
    ) -> Result<(), String> {
        self.interruption = Some(how);
        let logged = world.entries();
        self.story += &format!(" is cut short by {how:?}, having logged {logged:?}\n");
        let wanted = oracle.world().entries();
        same(&&wanted[..logged.len().min(wanted.len())], &logged)?;
        same(&[0, 0], &[Hold::Brief, Hold::Kept].map(|hold| world.guards(hold)))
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

    fn check_sight(&self, oracle: &Interpreter, subject: &dyn Subject) -> Result<(), String> {
        let chart = self.chart;
        let active = oracle.active();
        let is_variant = |&state: &usize| {
            chart.states[state].kind != Kind::Region && !chart.has_substates(state)
        };
        let shown = active.iter().flat_map(|&state| chart.states[state].shown_data());
        let expected = Sight {
            leaves: oracle.leaves(),
            view: active.iter().copied().filter(is_variant).collect(),
            data: shown.map(|variable| oracle.read(variable)).collect(),
            next_deadline: oracle.next_deadline(),
            is_finished: oracle.is_finished(),
            is_interrupted: false,
            active,
        };
        let actual = Sight {
            active: subject.active(),
            leaves: subject.leaves(),
            view: subject.view(),
            data: (0..chart.variables.len())
                .filter_map(|variable| subject.read(variable))
                .collect(),
            next_deadline: subject.next_deadline(),
            is_finished: subject.is_finished(),
            is_interrupted: subject.is_interrupted(),
        };
        same(&expected, &actual)
    }
}

/// What a machine shows between calls.
#[derive(Debug, PartialEq)]
struct Sight {
    active: Vec<usize>,
    leaves: Vec<usize>,
    view: Vec<usize>,
    data: Vec<u32>,
    next_deadline: Option<u32>,
    is_finished: bool,
    is_interrupted: bool,
}

fn same<T: Debug + PartialEq>(expected: &T, actual: &T) -> Result<(), String> {
    if expected == actual {
        return Ok(());
    }
    Err(format!("interpreted: {expected:?}\n   compiled: {actual:?}"))
}
