//! The operations that procedures are made of.

use super::{Cell, ProcId, Test, TimerId, ZoneId};
use crate::model::{ChoiceId, RuleId, StateId, Subject};
pub use crate::syntax::BodyKind;

/// A list of operations, which run in order.
pub type Ops = Vec<Op>;

/// One operation.
///
/// Whatever gives operations a meaning matches on this without a `_` arm, so that rustc lists
/// every place that a new one must be added to.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// Calls a procedure, and ignores its result.
    Call(ProcId),
    /// Calls a procedure with this one's signature, and returns its result unless it missed.
    Delegate(ProcId),
    /// Calls a procedure that takes the current event, signal or error. If it defers the event,
    /// that is stored. If it misses an error, that is kept for the caller.
    Dispatch(ProcId),
    /// Runs the arm whose state is active, if any. The zone is active, and the arms are in written order.
    Switch(ZoneId, Vec<(StateId, Ops)>),
    /// Runs the list if the test holds.
    If(Test, Ops),
    /// A list that [`Op::Break`] can leave.
    Block(Label, Ops),
    /// Repeats the list until `Break(Label::Loop)`.
    Loop(Ops),
    /// Leaves a block or the loop.
    Break(Label),
    /// Starts the loop's next round.
    Continue,
    /// Leaves the procedure.
    Return(Value),

    /// Runs the arm of the first rule whose pattern matches and whose condition holds.
    TryRules(Vec<(RuleId, Ops)>),
    /// Picks a zone's rule for the event from a table, and notes the outcome.
    Lookup(Box<Table>),
    /// Evaluates a rule's `=> match`, and runs the list of the arm that it takes.
    Choose(RuleId, Vec<Ops>),
    /// Runs the arm of the state that [`Test::GotoNamesChild`] found.
    Goto(ChoiceId, Vec<(StateId, Ops)>),
    /// Runs the arm of the state that is remembered, or else the last list.
    Recall(Remembered, Vec<(StateId, Ops)>, Ops),
    /// Notes a choice as its zone's, to be run once all zones have picked.
    Stage(ChoiceId),
    /// Runs the arm of the choice that is staged in a zone, if any.
    RunStaged(Phase, ZoneId, Vec<(ChoiceId, Ops)>),
    /// Adds to the procedure's outcome, which starts as unhandled.
    NoteOutcome(Outcome),
    /// Sets a flag.
    SetFlag(Flag),
    /// Clears a flag.
    ClearFlag(Flag),

    /// Calls the procedure that [enters](super::Signature::Enters) a state.
    Enter(ProcId, Arguments),
    /// Evaluates a state's locals, and starts its stopwatch.
    InitLocals(StateId),
    /// Moves what a state stores into the machine. If it is a position, its zone is then there.
    Store(StateId),
    /// Puts a zone at a position that stores nothing.
    SetPosition(StateId),
    /// Drops what a cell holds. A zone becomes inactive, or goes to its first position if it has no value for that.
    Clear(Cell),
    /// Runs an `enter`, `exit` or `update` body.
    Body(StateId, BodyKind),
    /// Takes what a rule moves, runs its `do` blocks and evaluates its target's arguments.
    RunActions(ChoiceId),

    /// Sets or empties a slot.
    Record(Slot, Option<StateId>),
    /// Clones a state's arguments, so that it can be entered with them again.
    SaveArguments(StateId),
    /// Sets the way back of a state that is about to be entered, unless following that way would
    /// lead to the state itself.
    SetWayBack(StateId, WayBack),
    /// Calls a procedure with a state's way back.
    GoBack(StateId, ProcId),

    /// Queues a state's `done`.
    QueueDone(StateId),
    /// Takes the oldest queued item, if there is one, and runs its arm.
    NextRaised(Vec<(Raised, Ops)>),
    /// If a deferred event is yet to be offered again, offers it to the procedure and runs the
    /// list. If [`Flag::Moved`] is set, this clears it and starts again from the oldest event.
    NextDeferred(ProcId, Ops),
    /// Drops what is queued or deferred, except for the first error.
    DiscardPending,
    /// Counts a microstep against the `steps` limit.
    CountStep,

    /// Evaluates a timer's delay, and starts it.
    StartTimer(TimerId),
    /// Starts an `every` again after its `if` was false, or spends it if its period is not positive.
    RestartAfterMiss(TimerId),
    /// Stops a timer until its state is entered again.
    SpendTimer(TimerId),
    /// Advances a state's timers and stopwatch. Sets [`Flag::Due`] if a timer is due.
    Tick(StateId),
    /// Puts a timer forward as the earliest. Of equals, the lowest id wins.
    OfferTimer(TimerId),
    /// Calls a procedure that [finds a timer](super::Signature::FindsTimer). If that is due, runs
    /// its arm as of the time at which it was due. There is an arm for every timer, in order.
    NextTimer(ProcId, Vec<(TimerId, Ops)>),
    /// Counts a timer against the `steps` limit, unless time has passed since the last one.
    CountTimer,

    /// Creates a state's embedded machine.
    StartChild(StateId),
    /// Gives an embedded machine a command unless it has finished, and runs the list if it
    /// finishes now.
    Child(StateId, ChildCommand, Ops),

    /// Tells the observer.
    Observe(Observed),
    /// Only a poisoned machine can get here.
    Unreachable,
}

/// The name of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// The innermost [`Op::Loop`].
    Loop,
    /// A state's list of `when` rules, or one of its timers.
    State(StateId),
    /// The search for the rule that a zone picks.
    Zone(ZoneId),
    /// The search in all zones, and what happens if it finds nothing.
    Picking,
}

/// What a procedure returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// No rule was picked.
    Missed,
    /// This outcome, combined with what has been [noted](Op::NoteOutcome).
    Picked(Outcome),
    /// What has been noted.
    Noted,
    /// The event is to be deferred.
    Deferred,
    /// The result of [`Op::Dispatch`].
    Dispatched,
    /// The way back that a state gets when it is entered from this sibling.
    WayBack(StateId),
}

/// What a rule did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It had a target.
    Transitioned,
    /// It had none.
    Handled,
}

/// The phases of a microstep, in order. All its rules go through one before any starts the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The observer is told of the rule.
    Announce,
    /// `exit` bodies run.
    Exit,
    /// `do` blocks run, and the target's arguments are evaluated.
    Act,
    /// The states that were left are remembered, and their data is dropped.
    Release,
    /// States are entered.
    Enter,
}

/// Flags start clear, and are local to a procedure unless said otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Flag {
    /// Some leaf under this state with regions has picked no rule, so the state's own are tried.
    Reaches(StateId),
    /// This state's embedded machine took the event, or picked a `then` rule.
    ChildTook(StateId),
    /// This state's embedded machine has been lent out by `as_…_mut()`. A field of the machine.
    ChildLent(StateId),
    /// A `first on` rule has run and let the event go on.
    FirstRan,
    /// A `when` without a target has run, and the machine has settled.
    Settled,
    /// A `defer` was picked.
    Deferring,
    /// A rule with a target has run, so deferred events are offered again. Lasts for the call.
    Moved,
    /// A timer may be due. Lasts for the call.
    Due,
}

/// A field of the machine that remembers a state, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// The child that this state was in when last left. A state with regions records itself.
    LastChild(StateId),
    /// The sibling that `previous` returns to from this state.
    WayBack(StateId),
}

/// What [`Op::Recall`] looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remembered {
    /// This state's [`Slot::LastChild`].
    LastChild(StateId),
    /// The way back, to a child of this state, that the procedure was [called with](Op::GoBack).
    GivenWayBack(StateId),
}

/// What [`Op::SetWayBack`] stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WayBack {
    /// The sibling that is being left. If a `while` holds that, its own way back instead.
    From(StateId),
    /// What this procedure [returns](Value::WayBack).
    FoundBy(ProcId),
}

/// Where a state's arguments come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arguments {
    /// It takes none.
    None,
    /// From this choice's [`Op::RunActions`].
    Given(ChoiceId),
    /// From [`Op::SaveArguments`].
    Saved,
}

/// A kind of item in the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raised {
    /// An event, a signal or an error.
    Subject(Subject),
    /// A state's `done`.
    Done(StateId),
}

/// What a host asks of an embedded machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChildCommand {
    /// Gives it the event. If it takes that, the host's procedure returns its outcome.
    Hand,
    /// Gives it a copy of the event, which other regions need too. If it takes that, the host
    /// notes the outcome and sets [`Flag::ChildTook`].
    Share,
    /// Runs its [`catch_up`](super::EntryPoints::catch_up).
    CatchUp,
    /// Runs its [`poll`](super::EntryPoints::poll).
    Poll,
    /// Runs its [`act`](super::EntryPoints::act).
    Act,
    /// Runs its [`then`](super::EntryPoints::then). If it picks a rule, the host does as for `Share`.
    Then,
    /// Advances its clocks.
    Tick,
    /// Fires its earliest timer.
    Fire,
    /// Runs its `exit` bodies, even if it has finished.
    Stop,
}

/// What an observer is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Observed {
    /// The event is being offered.
    Event,
    /// The signal is being offered.
    Signal,
    /// A rule is about to run.
    Rule(RuleId),
    /// A state is about to be left.
    Exit(StateId),
    /// A state is about to be entered.
    Enter(StateId),
    /// The event is deferred.
    Deferred,
    /// No rule took the event.
    Unhandled,
}

/// What each event does at each position of a zone that stores no data.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The zone.
    pub zone: ZoneId,
    /// A row for each [kind of event](crate::model::Chart::event_kinds), with an entry for each position.
    pub rows: Vec<Vec<Entry>>,
    /// Whether each row is packed into one integer, because a shift is quicker than a load.
    pub is_packed: bool,
    /// What runs for [`Entry::RunsCode`].
    pub fallback: Ops,
}

/// What one event does at one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// No rule of the zone is picked.
    Unhandled,
    /// A rule without a target is picked.
    Handled,
    /// The zone goes to this position.
    Goes(StateId),
    /// More happens than a table can say.
    RunsCode,
}
