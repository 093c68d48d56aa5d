//! What running some operations needs and does.
//!
//! The lowering uses this to leave out settling where nothing can be left to settle, and the
//! emitter to give each method only the parameters that it needs.

use std::collections::BTreeMap;

use super::{
    Arguments, BodyKind, ChildCommand, Flag, Layout, Op, Proc, ProcId, Signature, Test, WayBack,
    visit,
};
use crate::model::{Chart, Code, Goal, Name, Observer, StateId, Subject};

/// A summary of some operations and of everything that they call.
#[derive(Clone, Default)]
pub struct Effects {
    /// The context and the time step that they mention, and whether each is certainly read.
    pub lent: BTreeMap<Name, bool>,
    /// Whether they advance clocks.
    pub ticks: bool,
    /// Whether they touch what lasts for one call: the queue, the first error, lateness or flags.
    pub uses_work: bool,
    /// Whether they need the frame's set of what has been polled.
    pub polls: bool,
    /// Whether they may `.await`.
    pub waits: bool,
    /// Whether they run users' code, `Clone` and `Drop` included, or queue anything.
    pub is_observable: bool,
    /// Whether they may leave something for settling to do.
    pub unsettles: bool,
    /// Whether users' code in them, and not in what they call, looks as if it could diverge.
    pub may_diverge: bool,
    /// Whether users' code in them, and not in what they call, relies on a macro not to `return`.
    pub trusts_macro: bool,
}

impl Effects {
    /// The procedures that `ops` call must have their effects already.
    pub fn of(ops: &[Op], chart: &Chart, layout: &Layout, procs: &[Proc]) -> Self {
        let mut summary = Summary { chart, layout, procs, effects: Self::default() };
        visit(ops, &mut |op| summary.op(op));
        summary.effects
    }
}

struct Summary<'a> {
    chart: &'a Chart,
    layout: &'a Layout,
    procs: &'a [Proc],
    effects: Effects,
}

impl Summary<'_> {
    /// Adds what an operation does itself. Its nested lists are visited separately.
    fn op(&mut self, op: &Op) {
        let chart = self.chart;
        match op {
            Op::Call(proc)
            | Op::Delegate(proc)
            | Op::GoBack(_, proc)
            | Op::SetWayBack(_, WayBack::FoundBy(proc)) => self.call(*proc),
            Op::Dispatch(proc) => {
                self.call(*proc);
                self.effects.uses_work |=
                    self.procs[proc.0].signature == Signature::Offers(Subject::Error);
            }
            Op::Enter(proc, arguments) => {
                self.call(*proc);
                self.effects.is_observable |= *arguments == Arguments::Saved;
            }
            Op::NextDeferred(proc, _) | Op::NextTimer(proc, _) => {
                self.call(*proc);
                self.effects.uses_work = true;
            }
            Op::If(test, _) => self.test(test),
            Op::TryRules(arms) => {
                self.expressions(arms.iter().flat_map(|(rule, _)| &chart[*rule].condition));
            }
            Op::Choose(rule, _) => self.expressions(chart[*rule].tests()),
            Op::InitLocals(state) => {
                self.expressions(chart[*state].data.iter().flat_map(|data| &chart[*data].value));
                self.effects.uses_work |= chart[*state].has_stopwatch;
            }
            Op::Body(state, kind) => self.body(*state, *kind),
            Op::RunActions(choice) => {
                chart.blocks(*choice).for_each(|code| self.block(code));
                self.expressions(chart.actions(*choice));
                self.effects.is_observable |= !chart[choice.0].moves.is_empty();
            }
            Op::Clear(cell) => self.effects.is_observable |= self.layout.has_data(*cell),
            Op::SaveArguments(_) => self.effects.is_observable = true,
            Op::StartTimer(timer) | Op::RestartAfterMiss(timer) => {
                let delay = self.layout[*timer].delay(chart);
                self.expressions(delay.filter(|delay| delay.time_literal().is_none()));
                self.effects.uses_work = true;
            }
            Op::Tick(_) => {
                self.effects.ticks = true;
                self.effects.uses_work = true;
            }
            Op::StartChild(state) => {
                self.expressions(chart[*state].embed.iter().flat_map(|embed| &embed.args));
                self.child(*state);
            }
            Op::Child(state, command, _) => {
                self.child(*state);
                self.child_time(*command);
            }
            Op::Observe(_) => {
                if let Some(Observer::Given(code)) = &chart.observer {
                    self.expression(code);
                }
                self.effects.is_observable = true;
            }
            Op::QueueDone(_) => {
                self.effects.uses_work = true;
                self.effects.is_observable = true;
                self.effects.unsettles = true;
            }
            Op::SetFlag(flag) | Op::ClearFlag(flag) => {
                self.flag(*flag);
                self.effects.unsettles |= *flag == Flag::Moved;
            }
            Op::NextRaised(_) | Op::CountTimer => self.effects.uses_work = true,
            Op::DiscardPending => self.effects.uses_work |= self.layout.has_queue,

            Op::Switch(..)
            | Op::Block(..)
            | Op::Loop(_)
            | Op::Break(_)
            | Op::Continue
            | Op::Return(_)
            | Op::Lookup(_)
            | Op::Goto(..)
            | Op::Recall(..)
            | Op::Stage(_)
            | Op::RunStaged(..)
            | Op::NoteOutcome(_)
            | Op::Store(_)
            | Op::SetPosition(_)
            | Op::Record(..)
            | Op::SetWayBack(_, WayBack::From(_))
            | Op::CountStep
            | Op::SpendTimer(_)
            | Op::OfferTimer(_)
            | Op::Unreachable => {}
        }
    }

    fn test(&mut self, test: &Test) {
        match test {
            Test::Call(proc) => self.call(*proc),
            Test::GotoNamesChild(choice) => {
                if let Goal::Goto(id) = &self.chart[*choice].goal {
                    self.expression(id);
                }
            }
            Test::Flag(flag) => self.flag(*flag),
            Test::Queued => self.effects.uses_work = true,
            Test::FirstPoll(_) => self.effects.polls = true,
            Test::Not(test) => self.test(test),
            Test::All(tests) | Test::Any(tests) => tests.iter().for_each(|test| self.test(test)),
            Test::Active(_)
            | Test::ChildFinished(..)
            | Test::ChildEndUnheard(_)
            | Test::AnyEndUnheard
            | Test::HasRoomToDefer
            | Test::NothingPicked
            | Test::Reserve(_) => {}
        }
    }

    fn flag(&mut self, flag: Flag) {
        self.effects.uses_work |= matches!(flag, Flag::Moved | Flag::Due);
    }

    fn call(&mut self, proc: ProcId) {
        let Proc { effects: callee, signature, .. } = &self.procs[proc.0];
        let effects = &mut self.effects;
        // Passing context on counts as reading it.
        effects.lent.extend(callee.lent.keys().map(|name| (*name, true)));
        effects.ticks |= callee.ticks;
        effects.uses_work |= callee.uses_work;
        // The set of what has been polled belongs to the procedure that loops over the poll.
        effects.polls |= callee.polls && *signature == Signature::Picks;
        effects.waits |= callee.waits;
        effects.is_observable |= callee.is_observable;
        effects.unsettles |= callee.unsettles;
    }

    fn child(&mut self, state: StateId) {
        let Some(embed) = &self.chart[state].embed else { return };
        self.expressions(&embed.context);
        self.effects.uses_work = true;
        self.effects.is_observable = true;
        self.effects.unsettles |= self.layout.has_catch;
        self.effects.waits |= embed.is_async;
    }

    /// Some commands pass the time step on to the embedded machine.
    fn child_time(&mut self, command: ChildCommand) {
        use ChildCommand::{Act, Poll, Then, Tick};
        if self.chart.clock.is_none() {
            return;
        }
        self.effects.ticks |= matches!(command, Act | Tick);
        if matches!(command, Poll | Act | Then) {
            self.effects.lent.insert(Name::TimeStep, true);
        }
    }

    fn body(&mut self, state: StateId, kind: BodyKind) {
        let Some(code) = self.chart[state].body(kind) else { return };
        let trusted_before = self.effects.trusts_macro;
        self.block(code);
        // An `exit` body is emitted as a function of its own, which is what it could return from.
        if kind == BodyKind::Exit {
            self.effects.trusts_macro = trusted_before;
        }
    }

    /// Unlike an expression, a block can fail.
    fn block(&mut self, code: &Code) {
        self.expression(code);
        let can_fail = code.source.may_exit && self.chart.error.is_some();
        self.effects.uses_work |= can_fail;
        self.effects.unsettles |= can_fail && self.layout.has_catch;
    }

    fn expressions<'c>(&mut self, codes: impl IntoIterator<Item = &'c Code>) {
        codes.into_iter().for_each(|code| self.expression(code));
    }

    fn expression(&mut self, code: &Code) {
        let effects = &mut self.effects;
        for used in &code.uses {
            if matches!(used.name, Name::Context(_) | Name::TimeStep) {
                *effects.lent.entry(used.name).or_default() |= used.is_read;
            }
        }
        let raises = code.raises().next().is_some();
        effects.is_observable = true;
        effects.uses_work |= raises || code.reads_stopwatch() || code.times_child();
        effects.unsettles |= raises;
        effects.may_diverge |= code.source.may_diverge;
        effects.trusts_macro |= code.source.trusts_macro;
        effects.waits |= self.chart.is_async && code.source.may_wait;
    }
}
