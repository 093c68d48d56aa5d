//! Makes one call in every way that it can go.
//!
//! A run is plain interpretation, in which each unknown is a guess. Every guess that could have gone
//! otherwise starts another run, and a run that reaches a moment that another has reached is dropped.

mod guesses;
mod ops;

use std::collections::{HashSet, VecDeque};

use super::model::{Model, Pattern};
use super::snapshot::{Fact, Snapshot};
use super::story::Remark;
use crate::lower::{Flag, Label, ProcId, ZoneId};
use crate::model::{ChoiceId, Message, StateId};

/// What the owner of a machine can do.
#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    New,
    Handle(Message),
    Advance,
    Update,
    /// Drives embedded machines through `as_…_mut()`, and lets the host notice.
    CatchUp,
}

/// What a procedure returned.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reply {
    Missed,
    Picked,
    Keep,
}

/// One way for a call to end.
pub struct Ending {
    pub snapshot: Snapshot,
    pub reply: Reply,
    /// What was guessed on the way.
    pub guesses: Vec<usize>,
}

/// Why a list of operations stopped early.
enum Exit {
    Break(Label),
    Continue,
    Return(Reply),
    /// The call panics here, or another run has been here.
    Abandon,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Message(Message),
    Error,
    Done(StateId),
}

/// One entry on the stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Local {
    /// Starts the locals of a procedure, and holds the address of its call.
    CalledFrom(usize),
    Subject(Item),
    Matches(Pattern, bool),
    /// In the place of a `Matches` that no longer holds.
    Forgotten,
    Named(ChoiceId, StateId),
    Picked(ChoiceId),
    Claimed(ZoneId),
    Flag(Flag),
    Noted,
    Dispatched(Reply),
}

/// All that decides how a call goes on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Moment {
    /// The addresses of the operation, and of what is being guessed about.
    place: [usize; 2],
    machine: Snapshot,
    stack: Vec<Local>,
    queue: Vec<Item>,
    polled: Vec<usize>,
    /// The kept events that are yet to be offered again.
    due: std::ops::Range<usize>,
    has_moved: bool,
    has_fired: bool,
}

pub struct Runner<'a> {
    model: &'a Model<'a>,
    /// Whether a frame's poll ends at its first change.
    polls_once: bool,
    /// The operations run so far, and the like.
    pub steps: usize,
    /// The states whose `update` bodies have run, by id.
    pub updated: Vec<bool>,
    /// Collected only for a run that is to be told.
    remarks: Option<Vec<Remark>>,
    start: Snapshot,
    now: Moment,
    /// The guesses of this run: first those that it was given, then those that it has made.
    guesses: Vec<usize>,
    used: usize,
    waiting: VecDeque<Vec<usize>>,
    seen: HashSet<Moment>,
    timers: Vec<usize>,
}

/// What storing a moment or a snapshot costs besides its size, in steps.
pub const STORING: usize = 16;

impl Moment {
    fn at(machine: Snapshot) -> Self {
        Self {
            place: [0; 2],
            machine,
            stack: Vec::new(),
            queue: Vec::new(),
            polled: Vec::new(),
            due: 0..0,
            has_moved: false,
            has_fired: false,
        }
    }
}

impl<'a> Runner<'a> {
    pub fn new(model: &'a Model<'a>, polls_once: bool) -> Self {
        Self {
            model,
            polls_once,
            steps: 0,
            updated: vec![false; model.chart.states.len()],
            remarks: None,
            start: model.empty(),
            now: Moment::at(model.empty()),
            guesses: Vec::new(),
            used: 0,
            waiting: VecDeque::new(),
            seen: HashSet::new(),
            timers: Vec::new(),
        }
    }

    /// Those with the fewest assumptions come first. `None` if it would take more than `most_steps` in all.
    pub fn endings(
        &mut self,
        start: &Snapshot,
        call: Call,
        most_steps: usize,
    ) -> Option<Vec<Ending>> {
        self.start.clone_from(start);
        if !self.seen.is_empty() {
            self.seen = HashSet::new();
        }
        self.waiting.push_back(Vec::new());
        let mut endings = Vec::new();
        while let Some(guesses) = self.waiting.pop_front() {
            if self.steps > most_steps {
                return None;
            }
            endings.extend(self.run(call, guesses));
        }
        Some(endings)
    }

    /// Runs a call again as it once went, and tells what happened.
    pub fn retell(&mut self, start: &Snapshot, call: Call, guesses: Vec<usize>) -> Vec<Remark> {
        self.start.clone_from(start);
        (self.remarks, self.seen) = (Some(Vec::new()), HashSet::new());
        self.run(call, guesses);
        self.remarks.take().unwrap_or_default()
    }

    fn run(&mut self, call: Call, guesses: Vec<usize>) -> Option<Ending> {
        let (model, entry) = (self.model, &self.model.program.entry);
        self.steps += STORING + self.start.weight();
        (self.now, self.guesses, self.used) = (Moment::at(self.start.clone()), guesses, 0);
        let proc = match call {
            Call::New => {
                self.call(entry.create).ok()?;
                entry.start
            }
            Call::Handle(event) => {
                self.now.stack.push(Local::Subject(Item::Message(event)));
                entry.handle
            }
            Call::Advance => entry.advance,
            Call::Update => entry.update,
            Call::CatchUp => entry.catch_up,
        };
        let reply = proc.map_or(Ok(Reply::Missed), |proc| self.call(proc)).ok()?;
        let mut snapshot = self.now.machine.clone();
        snapshot.facts.retain(|(fact, _)| match *fact {
            Fact::Holds(_) => true,
            Fact::Spent(rule) => model.is_active(&self.now.machine, model.chart[rule].state),
            Fact::Finished(state) => model.is_active(&self.now.machine, state),
        });
        Some(Ending { snapshot, reply, guesses: std::mem::take(&mut self.guesses) })
    }

    fn call(&mut self, proc: ProcId) -> Result<Reply, Exit> {
        let (program, place, depth) = (self.model.program, self.now.place[0], self.now.stack.len());
        self.now.stack.push(Local::CalledFrom(place));
        let result = self.ops(&program[proc].ops);
        self.now.stack.truncate(depth);
        self.now.place[0] = place;
        if !self.now.polled.is_empty() && program.entry.poll == Some(proc) {
            self.now.polled.clear();
        }
        match result {
            Ok(()) => Ok(Reply::Missed),
            Err(Exit::Return(reply)) => Ok(reply),
            Err(_) => Err(Exit::Abandon),
        }
    }

    /// The locals of the running procedure, newest first.
    fn locals(&self) -> impl Iterator<Item = &Local> {
        self.now.stack.iter().rev().take_while(|local| !matches!(local, Local::CalledFrom(_)))
    }

    fn has(&self, local: Local) -> bool {
        self.locals().any(|other| *other == local)
    }

    fn add(&mut self, local: Local) {
        if !self.has(local) {
            self.now.stack.push(local);
        }
    }

    /// A number below `count`. `about` tells apart the guesses of one operation.
    fn guess<T>(&mut self, about: &T, count: usize) -> Result<usize, Exit> {
        if count <= 1 {
            return if count == 0 { Err(Exit::Abandon) } else { Ok(0) };
        }
        if self.used == self.guesses.len() {
            self.stop_if_seen(about)?;
            for other in 1..count {
                self.steps += 4 + self.guesses.len() / 2;
                self.waiting.push_back([&self.guesses[..], &[other]].concat());
            }
            self.guesses.push(0);
        }
        self.used += 1;
        Ok(self.guesses[self.used - 1])
    }

    fn either<T>(&mut self, about: &T) -> Result<bool, Exit> {
        Ok(self.guess(about, 2)? == 1)
    }

    fn stop_if_seen<T>(&mut self, about: &T) -> Result<(), Exit> {
        // Until its given guesses are used up, a run is only retracing an earlier one.
        if self.used < self.guesses.len() {
            return Ok(());
        }
        let now = &mut self.now;
        now.place[1] = address(about);
        self.steps += STORING
            + now.machine.weight()
            + 2 * (now.stack.len() + now.queue.len())
            + now.polled.len() / 2;
        if self.seen.insert(now.clone()) { Ok(()) } else { Err(Exit::Abandon) }
    }

    fn remark(&mut self, remark: Remark) {
        if let Some(remarks) = &mut self.remarks {
            remarks.push(remark);
        }
    }
}

/// Addresses are only compared for equality, so nothing depends on their values.
fn address<T>(part: &T) -> usize {
    std::ptr::from_ref(part).addr()
}
