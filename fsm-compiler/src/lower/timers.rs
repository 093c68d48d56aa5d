//! Advancing clocks, and firing what comes due in deadline order.

use super::lowering::{Lowering, labelled, when};
use super::{
    ChildCommand, Flag, Label, Op, Ops, Outcome, ProcId, Signature, Test, Timer, Value, size,
};
use crate::model::{Chart, ChoiceId, Code, ROOT, RuleId, StateId, Trigger};

/// With more timers than this, each gets a procedure.
const FEW: usize = 32;

/// Whether a timer's state can stay active after it has fired.
fn can_outlive(chart: &Chart, id: RuleId) -> bool {
    !chart[id].is_unconditional() || chart.choices(id).any(|choice| stays(chart, choice))
}

fn stays(chart: &Chart, choice: ChoiceId) -> bool {
    !chart.leaves(&chart[choice].units, chart[choice.0].state)
}

/// Whether a timer is on its way to firing for as long as its state is active.
pub fn always_runs(chart: &Chart, id: RuleId) -> bool {
    let delay = chart[id].delay().and_then(Code::delay_literal);
    delay.is_some_and(|delay| delay < i64::MAX)
        && match chart[id].trigger {
            Trigger::Every(_) => waits(chart, id),
            _ => !can_outlive(chart, id),
        }
}

/// Whether a timer's delay is certainly more than zero.
pub fn waits(chart: &Chart, id: RuleId) -> bool {
    chart[id].delay().and_then(Code::delay_literal) > Some(0)
}

impl Lowering<'_> {
    pub fn tick_state(&self, state: StateId, command: ChildCommand) -> Ops {
        let own = &self.chart[state];
        let mut ops = when(own.has_stopwatch || self.chart.timers(state).next().is_some(), || {
            Op::Tick(state)
        });
        ops.extend(own.embed.iter().map(|_| Op::Child(state, command, Ops::new())));
        ops
    }

    pub fn tick(&mut self) -> Option<ProcId> {
        self.chart.clock.as_ref()?;
        let ops = self.walk("tick", Signature::Plain, ROOT, &mut |this, state| {
            this.tick_state(state, ChildCommand::Tick)
        });
        self.phase("tick", Signature::Plain, ops)
    }

    /// All timers in written order, which breaks ties.
    fn timers(&self) -> Vec<Timer> {
        let chart = self.chart;
        let hosts = chart
            .state_ids()
            .filter(|state| chart[*state].embed.is_some() && chart.clock.is_some());
        let rules = chart.rule_ids().filter(|rule| chart[*rule].delay().is_some());
        let mut timers: Vec<_> = hosts.map(Timer::Child).chain(rules.map(Timer::Rule)).collect();
        timers.sort_by_key(|timer| match timer {
            Timer::Child(state) => chart[*state].rules_before,
            Timer::Rule(rule) => rule.0,
        });
        timers
    }

    fn owner(&self, timer: Timer) -> StateId {
        match timer {
            Timer::Child(state) => state,
            Timer::Rule(rule) => self.chart[rule].state,
        }
    }

    pub fn earliest(&mut self) -> Option<ProcId> {
        let mut offers = vec![Ops::new(); self.chart.states.len()];
        for (number, timer) in self.timers().into_iter().enumerate() {
            offers[self.owner(timer).0].push(Op::OfferTimer(number, timer));
        }
        let ops = self.walk("first_timer", Signature::FindsTimer, ROOT, &mut |_, state| {
            std::mem::take(&mut offers[state.0])
        });
        let running = if ops.is_empty() {
            Ops::new()
        } else {
            self.unless_finished(Op::Return(Value::Missed))
        };
        self.phase("first_timer", Signature::FindsTimer, [running, ops].concat())
    }

    pub fn fire(&mut self, earliest: ProcId) -> ProcId {
        let timers = self.timers();
        let mut arms = Vec::new();
        for (number, &timer) in timers.iter().enumerate() {
            let mut ops = match timer {
                Timer::Rule(rule) => self.fire_rule(rule),
                Timer::Child(state) => {
                    let ops = vec![Op::Child(state, ChildCommand::Fire, self.announce_done(state))];
                    [ops.clone(), self.settle_after(&ops)].concat()
                }
            };
            if timers.len() > FEW && size(&ops) > 1 {
                ops = vec![Op::Call(self.part("fire", self.owner(timer), Signature::Plain, ops))];
            }
            ops.push(Op::Return(Value::Picked(Outcome::Handled)));
            arms.push((number, timer, ops));
        }
        self.proc("fire", ROOT, Signature::Picks, vec![Op::NextTimer(earliest, arms)])
    }

    fn fire_rule(&mut self, id: RuleId) -> Ops {
        let (chart, rule) = (self.chart, &self.chart[id]);
        let repeats = matches!(rule.trigger, Trigger::Every(_));
        let may_miss = repeats && !rule.is_unconditional();
        let arm = self.arm(id, |this, choice| {
            let mut ops = this.run(choice);
            ops.extend(when(repeats && stays(chart, choice), || Op::Arm(id)));
            ops.extend(this.settle_after(&ops));
            ops.extend(when(may_miss, || Op::Break(Label::State(rule.state))));
            ops
        });
        let ops = [
            when(!repeats && can_outlive(chart, id), || Op::Spend(id)),
            vec![Op::Try(vec![arm])],
            when(may_miss, || if waits(chart, id) { Op::Arm(id) } else { Op::ArmAfterMiss(id) }),
        ];
        labelled(Label::State(rule.state), ops.concat())
    }

    pub fn fire_all(&mut self, fire: ProcId) -> ProcId {
        let mut round = vec![Op::If(!Test::Call(fire), vec![Op::Break(Label::Loop)])];
        // If each waits for some time, then each fires at most once before more time passes.
        let (chart, timers) = (self.chart, self.timers());
        let is_bounded = timers.len() <= chart.options.steps as usize
            && timers.iter().all(|timer| matches!(timer, Timer::Rule(rule) if waits(chart, *rule)));
        round.extend(when(!is_bounded, || Op::CountTimer));
        self.proc("fire_all", ROOT, Signature::Plain, vec![Op::Loop(round)])
    }
}

pub fn if_due(fire_all: ProcId) -> Op {
    Op::If(Test::Flag(Flag::Due), vec![Op::Call(fire_all)])
}
