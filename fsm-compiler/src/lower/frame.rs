//! The first three phases of `update`: poll, act and then.

use super::builder::{Lowering, calls, labelled, only_if};
use crate::model::{Cause, ChoiceId, Goal, ROOT, StateId, Trigger};
use crate::program::{
    BodyKind, ChildCommand, Flag, Label, Op, Ops, Outcome, Poll, PollId, ProcId, Purpose,
    Signature, Test, Value, any,
};

/// Ends a round of the poll because the active states may have changed. The machine settles, and
/// the next round goes through the states that are active then.
const POLL_AGAIN: Op = Op::Return(Value::Picked(Outcome::Handled));

impl Lowering<'_> {
    pub fn poll(&mut self) -> Option<ProcId> {
        let round = self.each_active_state(ROOT, &mut Self::poll_state);
        let round = self.machine_proc(Purpose::Poll, Signature::Picks, round)?;
        let mut repeat = self.settle_after(&[Op::Call(round)]);
        repeat.extend(self.if_finished(Op::Break(Label::Loop)));
        repeat.push(Op::If(!Test::Call(round), vec![Op::Break(Label::Loop)]));
        // The first round stands before the loop. There LLVM sees that nothing has been polled
        // yet, and removes the checks from the only round that most frames have.
        let ops = vec![Op::If(Test::Call(round), vec![Op::Loop(repeat)])];
        self.machine_proc(Purpose::PollAll, Signature::Plain, ops)
    }

    fn once_a_frame(&mut self, poll: Poll, ops: Ops) -> Op {
        self.polls.push(poll);
        Op::If(Test::FirstPoll(PollId(self.polls.len() - 1)), ops)
    }

    fn poll_state(&mut self, state: StateId) -> Ops {
        let mut ops = Ops::new();
        let rules = self.polled_rules(state);
        if !rules.is_empty() {
            ops.push(self.once_a_frame(Poll::Rules(state), rules));
        }
        if self.chart[state].embed.is_some() {
            let mut child = vec![Op::Child(state, ChildCommand::Poll, self.announce_done(state))];
            // The host cannot tell whether a rule ran inside, so it assumes that one did.
            let may_react = self.has_always || self.effects(&child).unsettles;
            child.extend(only_if(may_react || self.chart.can_finish(ROOT), || POLL_AGAIN));
            ops.push(self.once_a_frame(Poll::Child(state), child));
        }
        ops
    }

    /// A state's `when` and `while` rules. A `while` lets go only if none of them takes over.
    fn polled_rules(&mut self, state: StateId) -> Ops {
        let chart = self.chart;
        let mut arms = Vec::new();
        for (id, rule) in chart.rules_of(state) {
            if matches!(rule.trigger, Trigger::When | Trigger::While(_)) {
                arms.push(self.rule_arm(id, Self::condition_holds));
            }
        }
        let mut ops = self.try_in_order(arms);
        for (id, rule) in chart.rules_of(state) {
            if let Trigger::LetGo(child) = rule.trigger {
                let let_go = [self.run(ChoiceId(id, 0)), vec![POLL_AGAIN]].concat();
                ops.push(Op::If(Test::Active(child), let_go));
            }
        }
        let may_settle = any(&ops, |op| *op == Op::SetFlag(Flag::Settled));
        let mut ops = labelled(Label::State(state), ops);
        ops.extend(only_if(may_settle, || Op::If(Test::Flag(Flag::Settled), vec![POLL_AGAIN])));
        ops
    }

    /// What a `when` or a `while` does if its condition holds.
    fn condition_holds(&mut self, choice: ChoiceId) -> Ops {
        let run = self.run(choice);
        if self.chart[choice].has_target() {
            return [self.hide_later_rules_if_there(choice), run, vec![POLL_AGAIN]].concat();
        }
        // The state's next rule is tried after this one, provided that the state is still active.
        let state = self.chart[choice.0].state;
        let mut settle = self.settle_after(&run);
        if !settle.is_empty() {
            settle.push(Op::SetFlag(Flag::Settled));
            settle.extend(self.if_finished(POLL_AGAIN));
            settle
                .extend(only_if(state != ROOT, || Op::If(!Test::Active(state), vec![POLL_AGAIN])));
        }
        [run, settle].concat()
    }

    /// A rule whose targets are inside its state and already active does nothing, and ends the list.
    fn hide_later_rules_if_there(&self, choice: ChoiceId) -> Ops {
        let chart = self.chart;
        let state = chart[choice.0].state;
        let end_list_if = |test| Op::If(test, vec![Op::Break(Label::State(state))]);
        match &chart[choice].goal {
            Goal::Target(target) => {
                let targets = || target.nodes.iter().map(|node| chart.anchor(*node));
                only_if(targets().all(|target| chart.encloses(state, target)), || {
                    end_list_if(Test::All(targets().map(Test::Active).collect()))
                })
            }
            Goal::Goto(_) => {
                let children = chart.goto_targets(state);
                let arms = children.map(|child| (child, vec![end_list_if(Test::Active(child))]));
                vec![Op::Goto(choice, arms.collect())]
            }
            Goal::Stay | Goal::Defer | Goal::Previous(_) | Goal::Start => Ops::new(),
        }
    }

    pub fn act(&mut self) -> Option<ProcId> {
        // Only a state's own code can read its clocks, so they can advance right after its body.
        let ops = self.each_active_state(ROOT, &mut |this, state| {
            [this.update_body(state), this.tick_state(state, ChildCommand::Act)].concat()
        });
        self.machine_proc(Purpose::Act, Signature::Plain, ops)
    }

    fn update_body(&self, state: StateId) -> Ops {
        only_if(self.chart[state].update.is_some(), || Op::Body(state, BodyKind::Update))
    }

    /// Runs `then` rules, and settles what they and the `update` bodies have raised.
    pub fn then(&mut self) -> Option<ProcId> {
        let then = self.microstep(Cause::Then);
        let bodies = self.chart.state_ids().flat_map(|state| self.update_body(state));
        let settle = self.settle_after(&bodies.chain(calls(then)).collect::<Ops>());
        let ops = match then {
            Some(then) if settle.is_empty() => return Some(then),
            Some(then) => {
                let pick = Op::If(Test::Call(then), vec![Op::NoteOutcome(Outcome::Handled)]);
                [vec![pick], settle, vec![Op::Return(Value::Noted)]].concat()
            }
            None => settle,
        };
        self.machine_proc(Purpose::FinishFrame, Signature::Picks, ops)
    }
}
