//! The questions that a program can ask.

use super::{Flag, PollId, ProcId, ZoneId};
use crate::model::{Chart, ChoiceId, RuleId, StateId};

/// The condition of an [`Op::If`](super::Op::If).
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// Whether a state is active.
    Active(StateId),
    /// Whether an active state's embedded machine has finished. With a `done` rule, whether it
    /// has finished in a final that the rule names.
    ChildFinished(StateId, Option<RuleId>),
    /// Whether an active state's embedded machine has been finished from outside since the last call.
    ChildEndUnheard(StateId),
    /// Whether that is so of any embedded machine, at any depth.
    AnyEndUnheard,
    /// Whether another event can be deferred.
    HasRoomToDefer,
    /// Evaluates the id of a `goto`, and tells whether it names a state that the choice can go to.
    GotoNamesChild(ChoiceId),
    /// Calls a procedure, and tells whether it picked a rule.
    Call(ProcId),
    /// Whether a flag is set.
    Flag(Flag),
    /// Whether no outcome has been [noted](super::Op::NoteOutcome).
    NothingPicked,
    /// Whether anything is queued.
    Queued,
    /// Marks something as polled in this frame, and tells whether it was not before.
    FirstPoll(PollId),
    /// Reserves the zones that a rule leaves, and fails if an earlier rule of the microstep has
    /// reserved any of them. This is how the loser of a conflict is dropped.
    Reserve(Vec<ZoneId>),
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
        if let Self::Not(test) = self { *test } else { Self::Not(Box::new(self)) }
    }
}

/// Whether a state is active and done.
pub fn is_done(chart: &Chart, state: StateId) -> Test {
    if chart.is_parallel(state) {
        Test::All(chart[state].children.iter().map(|region| is_done(chart, *region)).collect())
    } else if chart[state].embed.is_some() {
        Test::All(vec![Test::Active(state), Test::ChildFinished(state, None)])
    } else {
        Test::Any(chart.finals(state).map(Test::Active).collect())
    }
}
