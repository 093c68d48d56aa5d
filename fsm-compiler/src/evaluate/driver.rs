//! What the evaluator asks of whoever runs it.

use super::{Moment, Remark};
use crate::model::RuleId;
use crate::program::{Op, PointId};

/// Ends a run without a result: the real call would panic here, or the driver has given up.
#[derive(Clone, Copy, Debug)]
pub struct Abandoned;

/// Names a place in a program at which a run can go several ways.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BranchPoint {
    pub(super) op: PointId,
    pub(super) question: Question,
}

/// Tells apart the branch points of one operation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Question {
    /// Does this alternative of a rule's pattern match the payload or the error?
    Matches { rule: RuleId, alternative: usize },
    /// Does a rule's condition hold?
    Holds(RuleId),
    /// Which arm does a `=> match` take?
    Arm,
    /// Which child does a `goto` name?
    Child,
    /// Does this `raise!` run?
    Raises(HelperId),
    /// Which event does it raise?
    RaisesWhich(HelperId),
    /// Which of the repeating `raise!`s runs next, before this helper?
    RepeatsBefore(HelperId),
    /// Does this block fail?
    BlockFails { block: usize },
    /// Which timer is due?
    Timer,
    /// Does the embedded machine fail?
    ChildFails,
    /// Does it take the event?
    ChildTakes,
    /// In which final does it finish?
    ChildEnds,
    /// Has the owner replaced it?
    ChildReplaced,
    /// Not a question, but the start of a loop's round.
    Round,
}

/// One `raise!` or other helper, by its place among the blocks of an operation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct HelperId {
    pub block: usize,
    pub index: usize,
}

/// Decides what users' code does, and watches the run. By default it knows nothing, and gives up.
pub trait Driver {
    /// Picks one of `count` ways to go on.
    fn guess(
        &mut self,
        _at: BranchPoint,
        _count: usize,
        _now: &Moment,
    ) -> Result<usize, Abandoned> {
        Err(Abandoned)
    }

    /// Called before each operation.
    fn before(&mut self, _op: &Op) -> Result<(), Abandoned> {
        Ok(())
    }

    /// Called before each round of a loop, counting from zero. Only this can end an endless one.
    fn round(&mut self, _at: BranchPoint, _round: usize, _now: &Moment) -> Result<(), Abandoned> {
        Ok(())
    }

    /// Whether a frame's poll goes on to further states.
    fn keeps_polling(&self, _now: &Moment) -> bool {
        true
    }

    /// Told of what happens.
    fn remark(&mut self, _remark: Remark) {}
}
