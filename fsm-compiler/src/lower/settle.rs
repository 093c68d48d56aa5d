//! Settling: `always` rules, then what is queued, then deferred events, until nothing is left.

use super::builder::{Lowering, only_if};
use crate::model::{Cause, Ending, ROOT, StateId, Subject, Trigger};
use crate::program::{
    Flag, Label, Op, Ops, ProcId, Purpose, Raised, Signature, Test, Value, is_done,
};

impl Lowering<'_> {
    /// Settles, unless `ops` can leave nothing to settle.
    pub fn settle_after(&self, ops: &[Op]) -> Ops {
        if self.has_always || self.effects(ops).unsettles {
            self.settle.clone()
        } else {
            Ops::new()
        }
    }

    /// Lowers the loop, and returns the operations that run it.
    pub fn settling(&mut self, on_event: Option<ProcId>) -> Ops {
        let layout = self.layout;
        let always = self.microstep(Cause::Always);
        self.has_always = always.is_some();
        let next_round = vec![Op::CountStep, Op::Continue];

        let mut round = Ops::new();
        round.extend(always.map(|always| Op::If(Test::Call(always), next_round.clone())));
        if layout.has_queue {
            let mut arms = self.queue_arms(on_event);
            arms.iter_mut().for_each(|(_, ops)| ops.extend(next_round.clone()));
            round.push(Op::NextRaised(arms));
        }
        if layout.has_defer {
            round.extend(on_event.map(|on_event| Op::NextDeferred(on_event, next_round)));
        }
        if round.is_empty() {
            return Ops::new();
        }
        let round =
            [self.stop_settling_if_finished(), round, vec![Op::Break(Label::Loop)]].concat();
        let settle = self.add_proc(Purpose::Settle, ROOT, Signature::Plain, vec![Op::Loop(round)]);
        if self.has_always {
            return vec![Op::Call(settle)];
        }
        let mut reasons = Vec::new();
        reasons.extend(layout.has_queue.then_some(Test::Queued));
        reasons.extend(layout.has_defer.then_some(Test::Flag(Flag::Moved)));
        vec![Op::If(Test::Any(reasons), vec![Op::Call(settle)])]
    }

    fn stop_settling_if_finished(&self) -> Ops {
        let mut ops =
            only_if(self.layout.has_queue || self.layout.has_defer, || Op::DiscardPending);
        ops.push(Op::Break(Label::Loop));
        only_if(self.chart.can_finish(ROOT), || Op::If(is_done(self.chart, ROOT), ops))
    }

    /// What to do with each kind of item that can be queued.
    fn queue_arms(&mut self, on_event: Option<ProcId>) -> Vec<(Raised, Ops)> {
        let chart = self.chart;
        let mut arms = Vec::new();
        let mut offer = |subject: Subject, proc: Option<ProcId>| {
            arms.push((Raised::Subject(subject), proc.map(Op::Dispatch).into_iter().collect()));
        };
        if chart.raises_events() {
            offer(Subject::Event, on_event);
        }
        if !chart.signals.is_empty() {
            offer(Subject::Signal, self.microstep(Cause::Subject(Subject::Signal)));
        }
        if self.layout.has_catch {
            offer(Subject::Error, self.microstep(Cause::Subject(Subject::Error)));
        }
        for state in chart.state_ids().filter(|state| chart.awaits_done(*state)) {
            // By its turn, the state may no longer be done.
            let on_done = Op::If(is_done(chart, state), vec![Op::Call(self.on_done(state))]);
            arms.push((Raised::Done(state), vec![on_done]));
        }
        arms
    }

    fn on_done(&mut self, state: StateId) -> ProcId {
        let mut ops = Ops::new();
        for (id, rule) in self.chart.rules_of(state) {
            let Trigger::Done(endings) = &rule.trigger else { continue };
            let arm = self.rule_arm(id, |this, choice| {
                [this.run(choice), vec![Op::Return(Value::Missed)]].concat()
            });
            let try_rule = Op::TryRules(vec![arm]);
            let own_finals = endings.iter().filter_map(|ending| match ending {
                Ending::Own(ending) => Some(Test::Active(*ending)),
                Ending::Embedded { .. } => None,
            });
            ops.push(match endings.first() {
                None => try_rule,
                Some(Ending::Own(_)) => Op::If(Test::Any(own_finals.collect()), vec![try_rule]),
                Some(Ending::Embedded { .. }) => {
                    Op::If(Test::ChildFinished(state, Some(id)), vec![try_rule])
                }
            });
        }
        self.add_proc(Purpose::OnDone, state, Signature::Plain, ops)
    }
}
