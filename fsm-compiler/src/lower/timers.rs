//! Advancing clocks, and firing what comes due in deadline order.

use super::builder::{Lowering, labelled, only_if};
use crate::model::{ROOT, RuleId, StateId};
use crate::program::{
    ChildCommand, Label, Op, Ops, Outcome, ProcId, Purpose, Signature, Test, TimerId, TimerKind,
    Value,
};

impl Lowering<'_> {
    /// Advances a state's own clocks, and gives its embedded machine a command that advances its.
    pub fn tick_state(&self, state: StateId, command: ChildCommand) -> Ops {
        let own = &self.chart[state];
        let has_clock = own.has_stopwatch || self.layout.own_timers(state).next().is_some();
        let mut ops = only_if(has_clock, || Op::Tick(state));
        ops.extend(only_if(own.embed.is_some(), || Op::Child(state, command, Ops::new())));
        ops
    }

    pub fn tick(&mut self) -> Option<ProcId> {
        self.chart.clock.as_ref()?;
        let ops = self
            .each_active_state(ROOT, &mut |this, state| this.tick_state(state, ChildCommand::Tick));
        self.machine_proc(Purpose::Tick, Signature::Plain, ops)
    }

    pub fn earliest_timer(&mut self) -> Option<ProcId> {
        let offers = self.each_active_state(ROOT, &mut |this, state| {
            this.layout.timers_in(state).iter().copied().map(Op::OfferTimer).collect()
        });
        self.machine_proc(Purpose::FirstTimer, Signature::FindsTimer, self.unless_finished(offers))
    }

    /// Fires the earliest timer if it is due, and tells whether it was.
    pub fn fire(&mut self, earliest: ProcId) -> ProcId {
        let mut arms = Vec::new();
        for timer in self.layout.timer_ids() {
            let mut ops = match self.layout[timer].kind {
                TimerKind::After(rule) => self.fire_after(timer, rule),
                TimerKind::Every(rule) => self.fire_every(timer, rule),
                TimerKind::Child => self.fire_child(self.layout[timer].state),
            };
            ops.push(Op::Return(Value::Picked(Outcome::Handled)));
            arms.push((timer, ops));
        }
        self.add_proc(Purpose::Fire, ROOT, Signature::Picks, vec![Op::NextTimer(earliest, arms)])
    }

    fn fire_after(&mut self, timer: TimerId, rule: RuleId) -> Ops {
        let arm = self.rule_arm(rule, |this, choice| {
            let ops = this.run(choice);
            this.followed_by_settling(ops)
        });
        let mut ops = only_if(self.layout[timer].can_outlive_firing, || Op::SpendTimer(timer));
        ops.push(Op::TryRules(vec![arm]));
        ops
    }

    fn fire_every(&mut self, id: TimerId, rule: RuleId) -> Ops {
        let timer = &self.layout[id];
        let fired = Label::State(timer.state);
        let arm = self.rule_arm(rule, |this, choice| {
            let mut ops = this.run(choice);
            ops.extend(only_if(this.chart.stays(choice), || Op::StartTimer(id)));
            let mut ops = this.followed_by_settling(ops);
            ops.extend(only_if(timer.may_miss, || Op::Break(fired)));
            ops
        });
        let mut ops = vec![Op::TryRules(vec![arm])];
        if timer.may_miss {
            let restart =
                if timer.has_positive_delay { Op::StartTimer } else { Op::RestartAfterMiss };
            ops.push(restart(id));
        }
        labelled(fired, ops)
    }

    fn fire_child(&self, state: StateId) -> Ops {
        let fire = Op::Child(state, ChildCommand::Fire, self.announce_done(state));
        self.followed_by_settling(vec![fire])
    }

    fn followed_by_settling(&self, mut ops: Ops) -> Ops {
        ops.extend(self.settle_after(&ops));
        ops
    }

    /// Fires timers until none is due.
    pub fn fire_all(&mut self, fire: ProcId) -> ProcId {
        let timers = &self.layout.timers;
        // If every delay is positive, each timer fires at most once before more time passes.
        let is_bounded = timers.len() <= self.chart.options.steps as usize
            && timers.iter().all(|timer| timer.has_positive_delay);
        let mut round = vec![Op::If(!Test::Call(fire), vec![Op::Break(Label::Loop)])];
        round.extend(only_if(!is_bounded, || Op::CountTimer));
        self.add_proc(Purpose::FireAll, ROOT, Signature::Plain, vec![Op::Loop(round)])
    }
}
