//! The lowered program: procedures of a few simple operations, with users' code left opaque.

use std::ops::Index;

use super::{Cell, Effects, Layout, Table, ZoneId};
use crate::model::{ChoiceId, RuleId, StateId};
pub use crate::syntax::BodyKind;

/// A lowered chart.
pub struct Program {
    /// Its storage.
    pub layout: Layout,
    /// Indexed by [`ProcId`]. A procedure calls only those before it.
    pub procs: Vec<Proc>,
    /// What each public operation runs.
    pub entry: EntryPoints,
    /// How many numbers [`Test::FirstPoll`] uses.
    pub polled: usize,
    /// The positions of a new machine, if reaching them runs no code.
    pub initial: Option<Vec<StateId>>,
}

/// `None` stands for an operation that has nothing to do.
pub struct EntryPoints {
    /// Builds the machine's own data and runs its `enter`.
    pub create: ProcId,
    /// Enters the initial states and settles.
    pub start: Option<ProcId>,
    /// `handle` and `try_handle`.
    pub handle: Option<ProcId>,
    /// `update`
    pub update: Option<ProcId>,
    /// `advance`
    pub advance: Option<ProcId>,
    /// `stop`
    pub stop: Option<ProcId>,
    /// Acts on embedded machines that were finished through `as_…_mut()`. Each call starts with it.
    pub catch_up: Option<ProcId>,
    /// The first phase of a frame. A host calls the phases one by one.
    pub poll: Option<ProcId>,
    /// `update` bodies, and the clocks.
    pub act: Option<ProcId>,
    /// `then` rules and settling; tells whether a rule was picked.
    pub then: Option<ProcId>,
    /// The clocks alone.
    pub tick: Option<ProcId>,
    /// Finds the timer that is due first.
    pub earliest: Option<ProcId>,
    /// Fires that timer if it is due, and tells whether it was.
    pub fire: Option<ProcId>,
}

/// An index into [`Program::procs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProcId(pub usize);

impl Index<ProcId> for Program {
    type Output = Proc;

    fn index(&self, id: ProcId) -> &Proc {
        &self.procs[id.0]
    }
}

/// A procedure. Running off its end is `Return(Value::Missed)`.
pub struct Proc {
    /// What it does and to which state, as in `enter_calm`.
    pub name: String,
    /// What it takes and returns.
    pub signature: Signature,
    /// Its body.
    pub ops: Ops,
    /// Whether it is one arm of a `match` that was too long.
    pub is_split_off: bool,
    /// What it and its callees need and do.
    pub effects: Effects,
}

/// What a procedure takes and returns, besides what its [`Effects`] call for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    /// Nothing.
    Plain,
    /// Returns whether it picked a rule.
    Picks,
    /// Takes an event, a signal or an error, and returns it unless a rule was picked.
    Offers(Subject),
    /// Takes a state's arguments. Until [`Op::Store`], what the state stores is in locals.
    Enters(StateId),
    /// Reads the machine, and returns the first of the timers given to [`Op::OfferTimer`].
    FindsTimer,
}

/// What rules' patterns are matched against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Subject {
    Event,
    Signal,
    Error,
}

/// A sequence of operations.
pub type Ops = Vec<Op>;

/// One operation.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// Calls a procedure, and ignores its result.
    Call(ProcId),
    /// Calls a procedure with this one's signature, and returns unless it missed.
    Delegate(ProcId),
    /// Calls an [`Offers`](Signature::Offers) procedure. A deferred event is stored, an uncaught error kept for the caller.
    Dispatch(ProcId),
    /// Runs the arm whose state is active. The zone is active.
    Switch(ZoneId, Vec<(StateId, Ops)>),
    /// Runs if the test holds.
    If(Test, Ops),
    /// What [`Op::Break`] leaves.
    Block(Label, Ops),
    /// Repeats until `Break(Label::Loop)`.
    Loop(Ops),
    /// Leaves a block or the loop.
    Break(Label),
    /// Starts the loop over.
    Continue,
    /// Leaves the procedure.
    Return(Value),

    /// Runs the operations of the first rule whose pattern matches the procedure's subject and
    /// whose condition holds. If those run to their end, so does this.
    Try(Vec<(RuleId, Ops)>),
    /// Does what the list does, and [notes](Op::Note) the outcome where the list would return it.
    Lookup(Box<Table>, Ops),
    /// Evaluates a rule's `=> match`; one list for each of its choices.
    Choose(RuleId, Vec<Ops>),
    /// Runs the arm of the state that [`Test::Names`] found.
    Goto(ChoiceId, Vec<(StateId, Ops)>),
    /// Runs the arm of the state that a slot holds, or else the last list.
    Recall(Slot, Vec<(StateId, Ops)>, Ops),
    /// Notes a choice for later in the step, in the place of its rule's zone.
    Pick(ChoiceId),
    /// Runs the arm of the choice that was picked in a zone.
    Picked(ZoneId, Vec<(ChoiceId, Ops)>),
    /// Adds to the procedure's outcome, which starts as unhandled.
    Note(Outcome),
    /// Sets or clears a flag.
    Set(Flag, bool),

    /// Calls the [`Enters`](Signature::Enters) procedure of a state.
    Enter(ProcId, Arguments),
    /// Evaluates a state's locals, and starts its stopwatch.
    Init(StateId),
    /// Moves what a state stores into the machine. For a position, this is also [`Op::SetPosition`].
    Store(StateId),
    /// Puts a zone at a position that stores nothing.
    SetPosition(StateId),
    /// Drops what a cell holds. A zone goes off, or to its first position if it cannot.
    Clear(Cell),
    /// Runs a body.
    Body(StateId, BodyKind),
    /// Takes what a rule moves, runs its `do` blocks and evaluates its target's arguments.
    Act(ChoiceId),

    /// Sets or empties a slot.
    Record(Slot, Option<StateId>),
    /// Clones a state's arguments, to enter it with them again.
    SaveArguments(StateId),
    /// Sets the way back of `state` to `from` or, if `from` is held by a `while`, to its way back.
    /// Does nothing if `state` is on the chain of ways back that starts there.
    Link {
        /// The state about to be entered.
        state: StateId,
        /// Its sibling that is being left.
        from: StateId,
    },

    /// Queues a state's `done`.
    QueueDone(StateId),
    /// Takes the oldest queued item, if there is one, and runs its arm.
    NextRaised(Vec<(Raised, Ops)>),
    /// If a kept event is yet to be offered again: offers it to the procedure and runs the list.
    /// [`Flag::Moved`] is cleared here, and starts the offering over.
    NextKept(ProcId, Ops),
    /// Drops what is queued or kept, except for the first error.
    Discard,
    /// Counts a step against the `steps` limit.
    CountStep,

    /// Evaluates a timer's delay, and starts it.
    Arm(RuleId),
    /// Starts an `every` that was not enabled again, or spends it if its period is not positive.
    ArmAfterMiss(RuleId),
    /// Stops a timer for good.
    Spend(RuleId),
    /// Advances a state's timers and stopwatch. Sets [`Flag::Due`] if a timer is due.
    Tick(StateId),
    /// Puts a timer forward as a candidate. Of equals, the lowest number wins.
    OfferTimer(usize, Timer),
    /// Calls a [`FindsTimer`](Signature::FindsTimer) procedure and, if that timer is due, runs its arm as of when it was due.
    NextTimer(ProcId, Vec<(usize, Timer, Ops)>),
    /// Counts a timer against the `steps` limit, unless time has passed since the last.
    CountTimer,

    /// Creates a state's embedded machine.
    StartChild(StateId),
    /// Drives an embedded machine unless it has finished, and runs the list if it finishes now.
    /// If it takes an event or picks a `then`, this notes the outcome and sets [`Flag::ChildTook`].
    Child(StateId, ChildCommand, Ops),

    /// Tells the observer.
    Observe(Observed),
    /// Cannot be reached by a machine that is whole.
    Broken,
}

/// A question about the machine.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// Whether a state is active.
    Active(StateId),
    /// Whether the machine in an active state has finished; with a rule, in a final that it names.
    ChildFinished(StateId, Option<RuleId>),
    /// Whether the machine in an active state has been finished from outside since the last call.
    ChildEndUnheard(StateId),
    /// Whether that is so of any embedded machine, at any depth.
    AnyEndUnheard,
    /// Whether another event can be deferred.
    HasRoomToDefer,
    /// Evaluates the id of a `goto`, and tells whether it names a state that the choice can go to.
    Names(ChoiceId),
    /// Calls a [`Picks`](Signature::Picks) procedure.
    Call(ProcId),
    /// Whether a flag is set.
    Flag(Flag),
    /// Whether nothing has been [noted](Op::Note).
    NothingPicked,
    /// Whether anything is queued.
    Queued,
    /// Marks this number as polled in the frame, and tells whether it was not before.
    FirstPoll(usize),
    /// If no earlier rule of the step has claimed any of these zones, claims them all.
    Claim(Vec<ZoneId>),
    /// The opposite.
    Not(Box<Test>),
    /// True if empty.
    All(Vec<Test>),
    /// False if empty.
    Any(Vec<Test>),
}

impl std::ops::Not for Test {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(test) => *test,
            test => Self::Not(Box::new(test)),
        }
    }
}

/// A block's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// The innermost [`Op::Loop`].
    Loop,
    /// The rules of a region, a state's list of `when`s, or its timer.
    State(StateId),
    /// The walk that picks rules.
    Pick,
    /// That walk and what happens if it picks nothing.
    Offer,
}

/// What a procedure returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// No rule was picked.
    Missed,
    /// This, together with what has been [noted](Op::Note).
    Picked(Outcome),
    /// What has been noted.
    Noted,
    /// The event is to be deferred.
    Keep,
    /// The result of [`Op::Dispatch`].
    Dispatched,
}

/// What a rule did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Outcome {
    Transitioned,
    Handled,
}

/// Flags start clear, and are local to a procedure unless said otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Flag {
    /// Some leaf under this state with regions has picked no rule so far.
    Open(StateId),
    /// This state's embedded machine took the event.
    ChildTook(StateId),
    /// This state's embedded machine has been lent out while it ran. A field of the machine.
    ChildLent(StateId),
    /// A `first on` rule has run and let the event go on.
    FirstRan,
    /// A `when` without a target has run, and the machine has settled.
    Settled,
    /// A `defer` was picked.
    Deferring,
    /// A rule with a target has run. Lasts for the call.
    Moved,
    /// A timer may be due: ticking, arming and embedded machines set it. Lasts for the call.
    Due,
}

/// Somewhere in the machine that holds a state, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// The child that this state was in when last left. A state with regions records itself.
    Last(StateId),
    /// This state's way back.
    Back(StateId),
}

/// Where a state's arguments come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arguments {
    /// It takes none.
    None,
    /// From this choice's [`Op::Act`].
    Given(ChoiceId),
    /// From [`Op::SaveArguments`].
    Saved,
}

/// An item in the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raised {
    /// An event, a signal or an error.
    Subject(Subject),
    /// A state's `done`.
    Done(StateId),
}

/// Something that comes due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timer {
    /// An `after` or `every`.
    Rule(RuleId),
    /// The first timer of this state's embedded machine.
    Child(StateId),
}

/// What a host asks of an embedded machine. The rest are its [`EntryPoints`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ChildCommand {
    /// Gives it the event. If it takes that, the procedure returns its outcome, after the list has run.
    Hand,
    /// Gives it a copy of the event, which other regions need too.
    Share,
    CatchUp,
    Poll,
    Act,
    Then,
    Tick,
    Fire,
    Stop,
}

/// What an observer is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Observed {
    Event,
    Signal,
    Rule(RuleId),
    Exit(StateId),
    Enter(StateId),
    Deferred,
    Unhandled,
}

impl Op {
    /// The lists nested in it.
    pub fn branches(&self) -> Vec<&Ops> {
        match self {
            Self::Switch(_, arms) | Self::Goto(_, arms) => {
                arms.iter().map(|(_, ops)| ops).collect()
            }
            Self::If(_, ops)
            | Self::Block(_, ops)
            | Self::Loop(ops)
            | Self::Lookup(_, ops)
            | Self::NextKept(_, ops)
            | Self::Child(_, _, ops) => vec![ops],
            Self::Try(arms) => arms.iter().map(|(_, ops)| ops).collect(),
            Self::Choose(_, arms) => arms.iter().collect(),
            Self::Recall(_, arms, otherwise) => {
                arms.iter().map(|(_, ops)| ops).chain([otherwise]).collect()
            }
            Self::Picked(_, arms) => arms.iter().map(|(_, ops)| ops).collect(),
            Self::NextRaised(arms) => arms.iter().map(|(_, ops)| ops).collect(),
            Self::NextTimer(_, arms) => arms.iter().map(|(_, _, ops)| ops).collect(),
            _ => Vec::new(),
        }
    }
}

/// Visits every operation, outer ones first, without following calls.
pub fn visit<'a>(ops: &'a [Op], each: &mut impl FnMut(&'a Op)) {
    for op in ops {
        each(op);
        op.branches().into_iter().for_each(|branch| visit(branch, each));
    }
}

/// How many operations there are, without following calls.
pub fn size(ops: &[Op]) -> usize {
    let mut size = 0;
    visit(ops, &mut |_| size += 1);
    size
}

/// Whether any operation passes a test, without following calls.
pub fn any(ops: &[Op], test: impl Fn(&Op) -> bool) -> bool {
    let mut found = false;
    visit(ops, &mut |op| found |= test(op));
    found
}
