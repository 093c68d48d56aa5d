//! What running some operations needs and does.

use std::collections::BTreeMap;

use super::{
    Arguments, BodyKind, ChildCommand, Flag, Layout, Op, Proc, ProcId, Signature, Subject, Test,
    visit,
};
use crate::model::{Chart, Code, Goal, Name, Observer, StateId};

/// A summary of some operations and of everything that they call.
#[derive(Clone, Default)]
pub struct Effects {
    /// The context and the time step that they mention, and whether each is certainly read.
    pub lent: BTreeMap<Name, bool>,
    /// Whether they advance clocks.
    pub ticks: bool,
    /// Whether they touch what lasts for one call: the queue, the first error, lateness, flags.
    pub uses_work: bool,
    /// Whether they need the frame's set of polled states.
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

pub(super) struct Summariser<'a> {
    pub chart: &'a Chart,
    pub layout: &'a Layout,
    pub procs: &'a [Proc],
}

impl Effects {
    fn lend(&mut self, name: Name, is_read: bool) {
        *self.lent.entry(name).or_default() |= is_read;
    }
}

impl Summariser<'_> {
    pub fn of(&self, ops: &[Op]) -> Effects {
        let mut effects = Effects::default();
        visit(ops, &mut |op| self.op(op, &mut effects));
        effects
    }

    fn op(&self, op: &Op, effects: &mut Effects) {
        let (chart, layout) = (self.chart, self.layout);
        match op {
            Op::Call(proc) | Op::Delegate(proc) => self.call(*proc, effects),
            Op::Dispatch(proc) => {
                self.call(*proc, effects);
                effects.uses_work |=
                    self.procs[proc.0].signature == Signature::Offers(Subject::Error);
            }
            Op::Enter(proc, arguments) => {
                self.call(*proc, effects);
                effects.is_observable |= *arguments == Arguments::Saved;
            }
            Op::NextKept(proc, _) | Op::NextTimer(proc, _) => {
                self.call(*proc, effects);
                effects.uses_work = true;
            }
            Op::If(test, _) => self.test(test, effects),
            Op::Try(arms) => arms
                .iter()
                .flat_map(|(rule, _)| &chart[*rule].condition)
                .for_each(|code| self.code(code, effects)),
            Op::Choose(rule, _) => chart[*rule].tests().for_each(|code| self.code(code, effects)),
            Op::Init(state) => {
                chart[*state]
                    .data
                    .iter()
                    .flat_map(|data| &chart[*data].value)
                    .for_each(|code| self.code(code, effects));
                effects.uses_work |= chart[*state].has_stopwatch;
            }
            Op::Body(state, kind) => {
                let trusted_before = effects.trusts_macro;
                chart[*state].body(*kind).into_iter().for_each(|code| self.block(code, effects));
                // An `exit` body is a function of its own.
                if *kind == BodyKind::Exit {
                    effects.trusts_macro = trusted_before;
                }
            }
            Op::Act(choice) => {
                chart.blocks(*choice).for_each(|code| self.block(code, effects));
                chart.effects(*choice).for_each(|code| self.code(code, effects));
                effects.is_observable |= !chart[choice.0].moves.is_empty();
            }
            Op::Clear(cell) => effects.is_observable |= layout.has_data(*cell),
            Op::SaveArguments(_) => effects.is_observable = true,
            Op::Arm(rule) | Op::ArmAfterMiss(rule) => {
                chart[*rule]
                    .delay()
                    .into_iter()
                    .filter(|delay| delay.time_literal().is_none())
                    .for_each(|code| self.code(code, effects));
                effects.uses_work = true;
            }
            Op::Tick(_) => (effects.ticks, effects.uses_work) = (true, true),
            Op::StartChild(state) => {
                chart[*state]
                    .embed
                    .iter()
                    .flat_map(|embed| &embed.args)
                    .for_each(|code| self.code(code, effects));
                self.child(*state, effects);
            }
            Op::Child(state, command, _) => {
                self.child(*state, effects);
                effects.ticks |= chart.clock.is_some()
                    && matches!(command, ChildCommand::Act | ChildCommand::Tick);
                if chart.clock.is_some()
                    && matches!(
                        command,
                        ChildCommand::Poll | ChildCommand::Act | ChildCommand::Then
                    )
                {
                    effects.lend(Name::Step, true);
                }
            }
            Op::Observe(_) => {
                if let Some(Observer::Given(code)) = &chart.observer {
                    self.code(code, effects);
                }
                effects.is_observable = true;
            }
            Op::QueueDone(_) => {
                (effects.uses_work, effects.is_observable, effects.unsettles) = (true, true, true)
            }
            Op::Set(Flag::Moved, _) => (effects.uses_work, effects.unsettles) = (true, true),
            Op::Set(Flag::Due, _) | Op::NextRaised(_) | Op::CountTimer => effects.uses_work = true,
            Op::Discard => effects.uses_work |= layout.has_queue,
            _ => {}
        }
    }

    fn test(&self, test: &Test, effects: &mut Effects) {
        match test {
            Test::Call(proc) => self.call(*proc, effects),
            Test::Names(choice) => {
                if let Goal::Goto(id) = &self.chart[*choice].goal {
                    self.code(id, effects);
                }
            }
            Test::Flag(Flag::Moved | Flag::Due) | Test::Queued => effects.uses_work = true,
            Test::FirstPoll(_) => effects.polls = true,
            Test::Not(test) => self.test(test, effects),
            Test::All(tests) | Test::Any(tests) => {
                tests.iter().for_each(|test| self.test(test, effects))
            }
            _ => {}
        }
    }

    fn call(&self, proc: ProcId, effects: &mut Effects) {
        let Proc { effects: callee, signature, .. } = &self.procs[proc.0];
        callee.lent.keys().for_each(|name| effects.lend(*name, true));
        effects.ticks |= callee.ticks;
        effects.uses_work |= callee.uses_work;
        // The procedure that loops over the passes of a poll owns the set.
        effects.polls |= callee.polls && *signature == Signature::Picks;
        effects.waits |= callee.waits;
        effects.is_observable |= callee.is_observable;
        effects.unsettles |= callee.unsettles;
    }

    fn child(&self, state: StateId, effects: &mut Effects) {
        let Some(embed) = &self.chart[state].embed else { return };
        embed.context.iter().for_each(|code| self.code(code, effects));
        (effects.uses_work, effects.is_observable) = (true, true);
        effects.unsettles |= self.layout.has_catch;
        effects.waits |= embed.is_async;
    }

    fn block(&self, code: &Code, effects: &mut Effects) {
        self.code(code, effects);
        let can_fail = code.source.may_exit && self.chart.error.is_some();
        effects.uses_work |= can_fail;
        effects.unsettles |= can_fail && self.layout.has_catch;
    }

    fn code(&self, code: &Code, effects: &mut Effects) {
        for used in
            code.uses.iter().filter(|used| matches!(used.name, Name::Context(_) | Name::Step))
        {
            effects.lend(used.name, used.is_read);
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
