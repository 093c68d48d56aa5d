//! What the evaluator tells its driver as it goes.

use crate::model::{ChoiceId, Message, RuleId, StateId};
use crate::program::{BodyKind, ChildCommand};

/// Something that happened in a call.
#[derive(Clone, Copy)]
pub enum Remark {
    /// A rule is enabled.
    Picked {
        rule: RuleId,
        assumes_match: bool,
        assumes_condition: bool,
    },
    /// A rule's condition is false.
    Declined {
        rule: RuleId,
        is_assumed: bool,
    },
    /// A rule's pattern is assumed not to match the payload.
    Mismatched(RuleId),
    /// The rule that was picked last takes this arm.
    Chose(ChoiceId),
    /// Its `goto` names this child, or none.
    Named(Option<StateId>),
    /// It loses a conflict.
    Dropped,
    Raised {
        source: Source,
        message: Message,
        is_certain: bool,
    },
    /// A `raise!` is assumed not to run.
    Skipped(Source, Message),
    Failed(Source),
    /// No rule takes a raised message.
    Unheard(Message),
    /// A deferred event is offered again.
    Offered(Message),
    ChildTook(StateId, ChildCommand),
    /// With an index into the state's [endings](crate::model::Chart::embedded_endings).
    ChildFinished(StateId, usize),
    ChildReplaced(StateId),
}

/// Code that can raise or fail.
#[derive(Clone, Copy)]
pub enum Source {
    Body(StateId, BodyKind),
    Rule(RuleId),
    Child(StateId),
}
