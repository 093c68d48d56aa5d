//! Makes one call in every way that it can go.
//!
//! Each run of the evaluator follows a list of guesses, and answers 0 to any further question.
//! Every other answer starts a run of its own. A run that reaches a branch point in the same state
//! as an earlier run is dropped, since it could find nothing new.

use std::collections::{HashSet, VecDeque};

use crate::evaluate::{
    Abandoned, Abstraction, BranchPoint, Call, Configuration, Driver, Evaluator, Moment, Remark,
    Reply,
};
use crate::program::{BodyKind, Op};

/// What storing a moment or a configuration costs besides its size, in steps.
pub const STORING: usize = 16;
/// Most loops end sooner than this, so only later rounds are checked for repeating themselves.
const FEW_ROUNDS: usize = 8;

/// How much of a frame's poll is explored.
#[derive(Clone, Copy, PartialEq)]
pub enum Polling {
    Whole,
    /// Only up to its first change, which leaves far fewer ways for a frame to go.
    UntilFirstChange,
}

/// One way for a call to end.
pub struct CallResult {
    pub machine: Configuration,
    pub reply: Reply,
    /// What was guessed on the way.
    pub guesses: Vec<usize>,
}

pub struct Explorer<'a> {
    evaluator: Evaluator<'a, Guesser>,
}

struct Guesser {
    polling: Polling,
    /// The machine before the call.
    start: Configuration,
    /// The guesses of this run: first those that it was given, then those that it has made.
    guesses: Vec<usize>,
    used: usize,
    /// The guesses of the runs that are still to be made.
    waiting: VecDeque<Vec<usize>>,
    seen: HashSet<(BranchPoint, Moment)>,
    /// The cost of this bookkeeping, in the evaluator's steps.
    steps: usize,
    /// For each state, whether its `update` body has run in any call.
    updated: Vec<bool>,
    /// Collected only for a run that is to be told.
    remarks: Option<Vec<Remark>>,
}

impl<'a> Explorer<'a> {
    pub fn new(abstraction: &'a Abstraction<'a>, polling: Polling) -> Self {
        let guesser = Guesser {
            polling,
            start: abstraction.unstarted(),
            guesses: Vec::new(),
            used: 0,
            waiting: VecDeque::new(),
            seen: HashSet::new(),
            steps: 0,
            updated: vec![false; abstraction.chart.states.len()],
            remarks: None,
        };
        Self { evaluator: Evaluator::new(abstraction, guesser) }
    }

    /// Counts the caller's own work toward the limit.
    pub fn spend(&mut self, steps: usize) {
        self.evaluator.steps += steps;
    }

    /// For each state, whether its `update` body has run so far.
    pub fn updated(&self) -> &[bool] {
        &self.evaluator.driver.updated
    }

    /// Those with the fewest assumptions come first. `None` once all calls together have taken
    /// more than `most_steps`.
    pub fn results(
        &mut self,
        start: &Configuration,
        call: Call,
        most_steps: usize,
    ) -> Option<Vec<CallResult>> {
        self.begin(start);
        self.evaluator.driver.waiting.push_back(Vec::new());
        let mut results = Vec::new();
        while let Some(guesses) = self.evaluator.driver.waiting.pop_front() {
            if self.evaluator.steps + self.evaluator.driver.steps > most_steps {
                return None;
            }
            results.extend(self.run(call, guesses));
        }
        Some(results)
    }

    /// Runs a call again as it once went, and tells what happened.
    pub fn retell(
        &mut self,
        start: &Configuration,
        call: Call,
        guesses: Vec<usize>,
    ) -> Vec<Remark> {
        self.begin(start);
        self.evaluator.driver.remarks = Some(Vec::new());
        self.run(call, guesses);
        self.evaluator.driver.remarks.take().unwrap_or_default()
    }

    fn begin(&mut self, start: &Configuration) {
        let guesser = &mut self.evaluator.driver;
        guesser.start.clone_from(start);
        // Clearing a set takes time for its capacity, which one large call would leave to all.
        if !guesser.seen.is_empty() {
            guesser.seen = HashSet::new();
        }
    }

    fn run(&mut self, call: Call, guesses: Vec<usize>) -> Option<CallResult> {
        let guesser = &mut self.evaluator.driver;
        guesser.steps += STORING + guesser.start.weight();
        guesser.guesses = guesses;
        guesser.used = 0;
        let start = guesser.start.clone();
        self.evaluator.reset(start);
        let reply = self.evaluator.make_call(call).ok()?;
        let guesses = std::mem::take(&mut self.evaluator.driver.guesses);
        Some(CallResult { machine: self.evaluator.configuration(), reply, guesses })
    }
}

impl Guesser {
    /// Until its given guesses are used up, a run is only retracing an earlier one.
    fn is_retracing(&self) -> bool {
        self.used < self.guesses.len()
    }

    fn abandon_if_seen(&mut self, at: BranchPoint, now: &Moment) -> Result<(), Abandoned> {
        self.steps += STORING + now.weight();
        if self.seen.insert((at, now.clone())) { Ok(()) } else { Err(Abandoned) }
    }
}

impl Driver for Guesser {
    fn guess(&mut self, at: BranchPoint, count: usize, now: &Moment) -> Result<usize, Abandoned> {
        if !self.is_retracing() {
            self.abandon_if_seen(at, now)?;
            for other in 1..count {
                self.steps += 4 + self.guesses.len() / 2;
                self.waiting.push_back([&self.guesses[..], &[other]].concat());
            }
            self.guesses.push(0);
        }
        self.used += 1;
        Ok(self.guesses[self.used - 1])
    }

    fn before(&mut self, op: &Op) -> Result<(), Abandoned> {
        if let Op::Body(state, BodyKind::Update) = op {
            self.updated[state.0] = true;
        }
        Ok(())
    }

    fn round(&mut self, at: BranchPoint, round: usize, now: &Moment) -> Result<(), Abandoned> {
        if round <= FEW_ROUNDS || self.is_retracing() {
            return Ok(());
        }
        self.abandon_if_seen(at, now)
    }

    fn keeps_polling(&self, now: &Moment) -> bool {
        self.polling == Polling::Whole || now.machine == self.start
    }

    fn remark(&mut self, remark: Remark) {
        if let Some(remarks) = &mut self.remarks {
            remarks.push(remark);
        }
    }
}
