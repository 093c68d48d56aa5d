//! Runs a chart as the language reference words it, with no thought for speed.

mod blocks;
mod code;
mod entering;
mod events;
mod frames;
mod picking;
mod seen;
mod transitions;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::model::{Kind, Machine, Message, Name, ROOT};
use crate::world::{Fault, World};
pub use seen::Seen;

/// What became of an event. Where parts of a machine differ, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// No rule matched.
    Unhandled,
    /// A `defer` matched, and there was no room.
    DeferredFull,
    /// The event is kept.
    Deferred,
    /// Rules ran, and none had a target.
    Handled,
    /// A rule with a target ran.
    Transitioned,
}

/// A running chart. Each call takes the world that it runs in.
#[derive(Clone)]
pub struct Interpreter<'c> {
    machine: Instance<'c>,
    shared: Shared,
    was_full: bool,
}

impl<'c> Interpreter<'c> {
    /// As `new`. The machine exists even if that fails.
    pub fn start(chart: &'c Machine, arguments: &[u32], world: World) -> (Self, Result<(), Fault>) {
        let mut shared = Shared { world, ..Shared::default() };
        let machine = Instance::start(chart, arguments.to_vec(), &mut shared);
        let mut interpreter = Self { machine, shared, was_full: false };
        let result = interpreter.result(());
        (interpreter, result)
    }

    /// As `try_handle`.
    pub fn handle(&mut self, event: usize, payload: u32, world: World) -> Result<Outcome, Fault> {
        self.shared.world = world;
        let outcome = self.machine.handle(Message(Name::Event(event), payload), &mut self.shared);
        self.was_full = outcome == Outcome::DeferredFull;
        self.result(outcome)
    }

    /// As `update`.
    pub fn update(&mut self, ticks: u32, world: World) -> Result<(), Fault> {
        self.shared.world = world;
        self.shared.step = ticks;
        self.machine.poll(&mut self.shared);
        self.machine.act(&mut self.shared);
        self.shared.now += ticks;
        self.machine.then(&mut self.shared);
        self.machine.fire_due_timers(&mut self.shared);
        self.result(())
    }

    /// As `advance`.
    pub fn advance(&mut self, ticks: u32, world: World) -> Result<(), Fault> {
        self.shared.world = world;
        self.shared.now += ticks;
        self.machine.fire_due_timers(&mut self.shared);
        self.result(())
    }

    /// As `stop`.
    pub fn stop(&mut self, world: World) -> Result<(), Fault> {
        self.shared.world = world;
        self.machine.stop(&mut self.shared);
        self.result(())
    }

    fn result<T>(&mut self, value: T) -> Result<T, Fault> {
        self.shared.note(Seen::ERROR_RETURNED, self.machine.uncaught.is_some());
        self.shared.note(Seen::FINISHED, self.is_finished());
        self.machine.uncaught.take().map_or(Ok(value), Err)
    }

    /// The world as the last call left it.
    pub fn world(&self) -> &World {
        &self.shared.world
    }

    /// The active states in written order, without the machine.
    pub fn active(&self) -> Vec<usize> {
        self.machine.active.iter().copied().filter(|&state| state != ROOT).collect()
    }

    /// The active leaves in written order.
    pub fn leaves(&self) -> Vec<usize> {
        self.machine.leaves()
    }

    /// The value of an active state's argument or local.
    pub fn read(&self, variable: usize) -> u32 {
        self.machine.values[variable]
    }

    /// The ticks until the next timer is due.
    pub fn next_deadline(&self) -> Option<u32> {
        self.machine.next_timer().map(|(deadline, _)| deadline - self.shared.now)
    }

    /// Whether the machine has reached its end.
    pub fn is_finished(&self) -> bool {
        self.machine.is_finished()
    }

    /// Whether so much has been raised or kept that a compiled machine may have panicked.
    pub fn has_overflowed(&self) -> bool {
        self.shared.has_overflowed
    }

    /// Whether the last event could not be kept, so that `handle` would have panicked.
    pub fn was_full(&self) -> bool {
        self.was_full
    }

    /// What has happened so far.
    pub fn seen(&self) -> Seen {
        self.shared.seen
    }
}

/// What a machine shares with those that it embeds.
#[derive(Clone, Default)]
struct Shared {
    world: World,
    /// Ticks since the start. While a timer's step runs, this is the time at which it was due.
    now: u32,
    step: u32,
    seen: Seen,
    has_overflowed: bool,
}

impl Shared {
    fn note(&mut self, seen: Seen, happened: bool) {
        if happened {
            self.seen |= seen;
        }
    }
}

/// What waits for the machine to settle.
#[derive(Clone, Copy)]
enum Queued {
    Message(Message),
    Done(usize),
    Error(Fault),
}

/// A deferred event.
#[derive(Clone, Copy)]
struct Kept {
    event: Message,
    /// Whether a transition has run since it was last offered.
    is_due: bool,
}

/// States, each with its arguments.
type Configuration = BTreeMap<usize, Vec<u32>>;

/// One machine, which may be embedded in another.
#[derive(Clone)]
struct Instance<'c> {
    chart: &'c Machine,
    active: BTreeSet<usize>,
    values: Vec<u32>,
    entered_at: Vec<u32>,
    /// By state and rule.
    deadlines: BTreeMap<(usize, usize), u32>,
    /// What was active in each state, itself included, when it was last left.
    last_left: BTreeMap<usize, Configuration>,
    ways_back: BTreeMap<usize, usize>,
    children: BTreeMap<usize, Instance<'c>>,
    queue: VecDeque<Queued>,
    kept: Vec<Kept>,
    uncaught: Option<Fault>,
}

impl<'c> Instance<'c> {
    fn start(chart: &'c Machine, arguments: Vec<u32>, shared: &mut Shared) -> Self {
        let mut machine = Self {
            chart,
            active: BTreeSet::new(),
            values: vec![0; chart.variables.len()],
            entered_at: vec![0; chart.states.len()],
            deadlines: BTreeMap::new(),
            last_left: BTreeMap::new(),
            ways_back: BTreeMap::new(),
            children: BTreeMap::new(),
            queue: VecDeque::new(),
            kept: Vec::new(),
            uncaught: None,
        };
        let mut route = entering::Route::default();
        route.states.insert(ROOT, arguments);
        machine.enter(ROOT, &mut route, shared);
        machine.settle(shared);
        machine
    }

    fn stop(&mut self, shared: &mut Shared) {
        for state in self.active.clone().into_iter().rev() {
            self.exit(state, shared);
        }
        self.abandon_queue();
    }

    fn leaves(&self) -> Vec<usize> {
        let active = self.active.iter().copied();
        active.filter(|&state| self.chart.states[state].children.is_empty()).collect()
    }

    fn active_child(&self, state: usize) -> Option<usize> {
        self.chart.states[state].children.iter().copied().find(|child| self.active.contains(child))
    }

    fn is_done(&self, state: usize) -> bool {
        if let Some(child) = self.children.get(&state) {
            child.is_finished()
        } else if self.chart.has_regions(state) {
            self.chart.states[state].children.iter().all(|&region| self.is_done(region))
        } else {
            self.active_child(state)
                .is_some_and(|child| self.chart.states[child].kind == Kind::Final)
        }
    }

    fn is_finished(&self) -> bool {
        self.is_done(ROOT)
    }

    /// Lets an embedded machine do something, and hears if it fails or finishes.
    fn with_child<T>(
        &mut self,
        state: usize,
        shared: &mut Shared,
        operation: impl FnOnce(&mut Self, &mut Shared) -> T,
    ) -> Option<T> {
        let child = self.children.get_mut(&state).filter(|child| !child.is_finished())?;
        let result = operation(child, shared);
        self.hear_child(state, shared);
        Some(result)
    }

    fn hear_child(&mut self, state: usize, shared: &mut Shared) {
        if let Some(fault) = self.children.get_mut(&state).and_then(|child| child.uncaught.take()) {
            shared.seen |= Seen::CHILD_FAILED;
            self.fail(fault, shared);
        }
        if self.is_done(state) {
            shared.seen |= Seen::CHILD_FINISHED;
            self.enqueue(Queued::Done(state), shared);
        }
    }
}
