//! Runs a program at compile time, on the control state alone.
//!
//! Users' code cannot be run. Wherever it decides something, the evaluator asks its [`Driver`].
//! Proofs try every answer. Tables, the constant start and the check for endless loops give up at
//! the first question, so what they find is certain.

mod abstraction;
mod children;
mod conditions;
mod configuration;
mod driver;
mod moment;
mod ops;
mod queues;
mod raises;
mod remark;
mod slice;

pub use abstraction::Abstraction;
pub use configuration::Configuration;
pub use driver::{Abandoned, BranchPoint, Driver};
pub use moment::{Moment, Reply};
pub use remark::{Remark, Source};
pub use slice::{Cue, Slice};

use crate::model::{Message, StateId};
use crate::program::{Label, Op, PointId, ProcId, TimerId};
use driver::Question;
use moment::{Item, Local};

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

/// Why a list of operations stopped before its end.
enum Stop {
    Break(Label),
    Continue,
    Return(Reply),
    Abandoned,
}

impl From<Abandoned> for Stop {
    fn from(_: Abandoned) -> Self {
        Self::Abandoned
    }
}

type Flow = Result<(), Stop>;

pub struct Evaluator<'a, D> {
    abstraction: &'a Abstraction<'a>,
    pub driver: D,
    /// The work done so far, in roughly equal units. Limits count this instead of time.
    pub steps: usize,
    now: Moment,
    /// The operation that is running.
    at: PointId,
    /// The timers that could be the earliest, while one is looked for.
    offered_timers: Vec<TimerId>,
}

impl<'a, D: Driver> Evaluator<'a, D> {
    /// Begins with a machine that has not started.
    pub fn new(abstraction: &'a Abstraction<'a>, driver: D) -> Self {
        let now = Moment::between_calls(abstraction.unstarted());
        Self {
            abstraction,
            driver,
            steps: 0,
            now,
            at: PointId::default(),
            offered_timers: Vec::new(),
        }
    }

    /// Begins again, between calls.
    pub fn reset(&mut self, machine: Configuration) {
        self.now = Moment::between_calls(machine);
    }

    /// Puts a zone at a position, and leaves everything else as it is.
    pub fn place(&mut self, position: StateId) {
        self.abstraction.set_position(&mut self.now.machine, position);
    }

    /// The machine as the last call left it.
    pub fn configuration(&self) -> Configuration {
        self.abstraction.without_stale_facts(&self.now.machine)
    }

    pub fn make_call(&mut self, call: Call) -> Result<Reply, Abandoned> {
        let entry = &self.abstraction.program.entry;
        match call {
            Call::New => {
                self.call_entry(entry.create)?;
                self.call_entry(entry.start)
            }
            Call::Handle(event) => {
                self.with_subject(Item::Message(event), |this| this.call_entry(entry.handle))
            }
            Call::Advance => self.call_entry(entry.advance),
            Call::Update => self.call_entry(entry.update),
            Call::CatchUp => self.call_entry(entry.catch_up),
        }
    }

    /// Runs a procedure that takes no subject, with some messages in the queue.
    pub fn call_with_queue(&mut self, proc: ProcId, queue: &[Message]) -> Result<Reply, Abandoned> {
        self.now.queue = queue.iter().copied().map(Item::Message).collect();
        self.call_entry(Some(proc))
    }

    /// Runs a part of the procedure for events, until it ends or is left. It starts at `first`.
    pub fn offer_to_ops(
        &mut self,
        event: Message,
        ops: &[Op],
        first: PointId,
    ) -> Result<(), Abandoned> {
        match self.with_subject(Item::Message(event), |this| this.ops(ops, first)) {
            Ok(()) | Err(Stop::Break(_) | Stop::Continue | Stop::Return(_)) => Ok(()),
            Err(Stop::Abandoned) => Err(Abandoned),
        }
    }

    fn call_entry(&mut self, proc: Option<ProcId>) -> Result<Reply, Abandoned> {
        // An entry point has no caller, so any fixed place will do for that.
        self.at = PointId::default();
        proc.map_or(Ok(Reply::Missed), |proc| self.call(proc))
    }

    fn call(&mut self, proc: ProcId) -> Result<Reply, Abandoned> {
        self.call_with(proc, None)
    }

    fn call_with(&mut self, proc: ProcId, argument: Option<Local>) -> Result<Reply, Abandoned> {
        let Abstraction { program, points, .. } = self.abstraction;
        let depth = self.now.stack.len();
        self.now.stack.push(Local::CalledFrom(self.at));
        self.now.stack.extend(argument);
        let flow = self.ops(&program[proc].ops, points.first_in_proc(proc));
        self.now.stack.truncate(depth);
        // What has been polled no longer matters, and would only keep equal moments apart.
        if program.entry.poll == Some(proc) {
            self.now.polled.clear();
        }
        match flow {
            Ok(()) => Ok(Reply::Missed),
            Err(Stop::Return(reply)) => Ok(reply),
            Err(Stop::Abandoned) => Err(Abandoned),
            Err(Stop::Break(_) | Stop::Continue) => unreachable!("a jump leaves its procedure"),
        }
    }

    fn ops(&mut self, ops: &[Op], first: PointId) -> Flow {
        let outer = self.at;
        let flow = ops.iter().enumerate().try_for_each(|(offset, op)| {
            self.steps += 1;
            self.at = first.later(offset);
            self.driver.before(op)?;
            self.op(op)
        });
        self.at = outer;
        flow
    }

    /// Runs one of the [branches](Op::branches) of the operation that is running.
    fn branch(&mut self, index: usize, ops: &[Op]) -> Flow {
        self.ops(ops, self.abstraction.points.first_in_branch(self.at, index))
    }

    /// Makes an item the one that patterns are matched against. Afterwards, forgets what was
    /// guessed about it.
    fn with_subject<T>(&mut self, item: Item, run: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.now.stack.len();
        self.now.stack.push(Local::Subject(item));
        let result = run(self);
        self.now.stack.truncate(depth);
        result
    }

    /// A number below `count`. The driver is asked only if there is a choice.
    fn guess(&mut self, question: Question, count: usize) -> Result<usize, Abandoned> {
        match count {
            0 => Err(Abandoned),
            1 => Ok(0),
            _ => self.driver.guess(BranchPoint { op: self.at, question }, count, &self.now),
        }
    }

    /// Either answer. Proofs try `false` first.
    fn guess_whether(&mut self, question: Question) -> Result<bool, Abandoned> {
        Ok(self.guess(question, 2)? == 1)
    }

    /// Nothing, or a number below `count`. Proofs try nothing first.
    fn guess_optional(
        &mut self,
        question: Question,
        count: usize,
    ) -> Result<Option<usize>, Abandoned> {
        Ok(self.guess(question, count + 1)?.checked_sub(1))
    }
}
