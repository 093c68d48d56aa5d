//! Procedures: what each is for, and what it takes and returns.

use super::{Effects, Ops};
use crate::model::{Cause, Chart, StateId, Subject};

/// An index into [`Program::procs`](super::Program::procs).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProcId(pub usize);

/// A procedure, which becomes a private method. Running off its end returns
/// [`Value::Missed`](super::Value::Missed).
pub struct Proc {
    /// What it does.
    pub purpose: Purpose,
    /// The state that it does that to.
    pub state: StateId,
    /// What it takes and returns.
    pub signature: Signature,
    /// Its body.
    pub ops: Ops,
    /// Whether it is an arm that was split off from a long switch.
    pub is_split_off: bool,
    /// What LLVM is asked to do with it.
    pub inlining: Inlining,
    /// What it and its callees need and do.
    pub effects: Effects,
}

impl Proc {
    /// Its effects are left for the caller to work out.
    pub fn new(purpose: Purpose, state: StateId, signature: Signature, ops: Ops) -> Self {
        Self {
            purpose,
            state,
            signature,
            ops,
            is_split_off: false,
            inlining: Inlining::Hinted,
            effects: Effects::default(),
        }
    }

    /// A name such as `enter_calm`. Two procedures may have the same.
    pub fn name(&self, chart: &Chart) -> String {
        format!("{}_{}", self.purpose.verb(), chart.snake_name(self.state))
    }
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
    /// Takes a state's arguments. Until [`Op::Store`](super::Op::Store), what the state stores is in locals.
    Enters(StateId),
    /// Reads the machine, and returns the earliest timer that it [offers](super::Op::OfferTimer).
    FindsTimer,
    /// Returns a [way back](super::Value::WayBack), or none.
    FindsWayBack,
    /// Takes a way back, for its [`Op::Recall`](super::Op::Recall).
    FollowsWayBack,
}

/// The `#[inline]` attribute of a procedure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inlining {
    /// `#[inline]`
    Hinted,
    /// `#[inline(always)]`
    Always,
    /// `#[inline(always)]`, except in a debug build.
    AlwaysIfOptimised,
    /// `#[inline(never)]`
    Never,
}

/// What a procedure does to its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// Builds the machine's own data.
    Create,
    /// Enters the initial states and settles.
    Begin,
    /// Offers an event from outside and settles.
    Offer,
    /// A whole frame.
    Update,
    /// Clocks and timers.
    Advance,
    /// Leaves every state.
    Stop,
    /// Notices embedded machines that were finished from outside.
    CatchUp,
    /// Runs `always` rules and what is queued, until nothing is left.
    Settle,
    /// Picks rules and runs them, once.
    Microstep(Cause),
    /// Tries the state's `done` rules.
    OnDone,
    /// Polls the active states until a rule runs.
    Poll,
    /// Repeats that until none does.
    PollAll,
    /// Runs `update` bodies and advances clocks.
    Act,
    /// Runs `then` rules and settles.
    FinishFrame,
    /// Advances clocks.
    Tick,
    /// Finds the earliest timer.
    FirstTimer,
    /// Fires it if it is due.
    Fire,
    /// Repeats that until none is.
    FireAll,
    /// Builds what the state stores and runs its `enter`.
    Enter,
    /// Enters its initial children.
    Start,
    /// The same, when it has stayed active.
    Restart,
    /// The same, for a history that has nothing to restore.
    FirstVisit,
    /// Follows one of its histories.
    Resume,
    /// Enters everything that was active inside it.
    Restore,
    /// Empties the ways back of its children.
    Forget,
    /// Enters the child that a way back names.
    ReturnInto,
    /// Remembers its active child, and gives the way back to that.
    Interrupt,
    /// Runs the `exit` bodies inside it.
    ExitInside,
    /// Records what the histories inside it need.
    RememberInside,
    /// Records its active child.
    Remember,
    /// Records all that is active inside it.
    RememberAll,
    /// Drops what the regions inside it store.
    ReleaseRegions,
    /// Runs `exit` bodies from the state outward.
    ExitChain,
    /// Enters states from the state inward.
    EnterChain,
}

impl Purpose {
    fn verb(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Begin => "begin",
            Self::Offer => "offer",
            Self::Update => "update",
            Self::Advance => "advance",
            Self::Stop => "stop",
            Self::CatchUp => "catch_up",
            Self::Settle => "settle",
            Self::Microstep(Cause::Subject(Subject::Event)) => "on_event",
            Self::Microstep(Cause::Subject(Subject::Signal)) => "on_signal",
            Self::Microstep(Cause::Subject(Subject::Error)) => "catch",
            Self::Microstep(Cause::Always) => "always",
            Self::Microstep(Cause::Then) => "then",
            Self::OnDone => "on_done",
            Self::Poll => "poll",
            Self::PollAll => "poll_all",
            Self::Act => "act",
            Self::FinishFrame => "finish_frame",
            Self::Tick => "tick",
            Self::FirstTimer => "first_timer",
            Self::Fire => "fire",
            Self::FireAll => "fire_all",
            Self::Enter => "enter",
            Self::Start => "start",
            Self::Restart => "restart",
            Self::FirstVisit => "first_visit",
            Self::Resume => "resume",
            Self::Restore => "restore",
            Self::Forget => "forget",
            Self::ReturnInto => "return_into",
            Self::Interrupt => "interrupt",
            Self::ExitInside => "exit_inside",
            Self::RememberInside => "remember_inside",
            Self::Remember => "remember",
            Self::RememberAll => "remember_all_of",
            Self::ReleaseRegions => "release_regions_of",
            Self::ExitChain => "exit_up_from",
            Self::EnterChain => "enter_down_from",
        }
    }
}
