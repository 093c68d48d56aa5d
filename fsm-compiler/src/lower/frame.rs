//! The phases of `update`: poll, act and then.

use super::lowering::{Lowering, labelled, when};
use super::select::Cause;
use super::timers::if_due;
use super::{
    BodyKind, ChildCommand, Flag, Label, Op, Ops, Outcome, ProcId, Signature, Test, Value,
};
use crate::model::{ChoiceId, Goal, ROOT, StateId, Trigger};

/// Ends a pass of the poll, so that the machine settles and another begins.
const AGAIN: Op = Op::Return(Value::Picked(Outcome::Handled));

impl Lowering<'_> {
    pub fn frame(
        &mut self,
        poll: Option<ProcId>,
        act: Option<ProcId>,
        then: Option<ProcId>,
        fire_all: Option<ProcId>,
    ) -> Ops {
        let mut ops: Ops = poll.map(Op::Call).into_iter().collect();
        let rest = [act.map(Op::Call), then.map(Op::Call), fire_all.map(if_due)];
        if poll.is_some() && rest.iter().any(Option::is_some) {
            ops.extend(self.unless_finished(Op::Return(Value::Missed)));
        }
        ops.extend(rest.into_iter().flatten());
        ops
    }

    pub fn poll(&mut self) -> Option<ProcId> {
        let pass = self.walk("poll", Signature::Picks, ROOT, &mut Self::poll_state);
        let pass = self.phase("poll", Signature::Picks, pass)?;
        let mut round = self.settle_after(&[Op::Call(pass)]);
        round.extend(self.unless_finished(Op::Break(Label::Loop)));
        round.push(Op::If(!Test::Call(pass), vec![Op::Break(Label::Loop)]));
        // Most frames end after the first pass, which stands apart so that its marks fold away.
        self.phase(
            "poll_all",
            Signature::Plain,
            vec![Op::If(Test::Call(pass), vec![Op::Loop(round)])],
        )
    }

    fn once_a_frame(&mut self, ops: Ops) -> Op {
        self.polled += 1;
        Op::If(Test::FirstPoll(self.polled - 1), ops)
    }

    fn poll_state(&mut self, state: StateId) -> Ops {
        let chart = self.chart;
        let whens = chart
            .rules_of(state)
            .filter(|(_, rule)| matches!(rule.trigger, Trigger::When | Trigger::While(_)));
        let mut has_settled = false;
        let arms = whens
            .map(|(id, _)| self.arm(id, |this, choice| this.when_holds(choice, &mut has_settled)))
            .collect();
        let mut list = self.in_turn(arms);
        for (id, rule) in chart.rules_of(state) {
            if let Trigger::LetGo(child) = rule.trigger {
                list.push(Op::If(
                    Test::Active(child),
                    [self.run(ChoiceId(id, 0)), vec![AGAIN]].concat(),
                ));
            }
        }
        let mut ops = Ops::new();
        if !list.is_empty() {
            // Settling may have changed any state, so the pass starts over.
            let again = when(has_settled, || Op::If(Test::Flag(Flag::Settled), vec![AGAIN]));
            let list = [labelled(Label::State(state), list), again].concat();
            ops.push(self.once_a_frame(list));
        }
        if chart[state].embed.is_some() {
            let mut child = vec![Op::Child(state, ChildCommand::Poll, self.announce_done(state))];
            child.extend(when(
                self.has_always || self.effects(&child).unsettles || chart.can_finish(ROOT),
                || AGAIN,
            ));
            ops.push(self.once_a_frame(child));
        }
        ops
    }

    fn when_holds(&mut self, choice: ChoiceId, has_settled: &mut bool) -> Ops {
        let (chart, state) = (self.chart, self.chart[choice.0].state);
        let run = self.run(choice);
        let hide_the_rest = |test| Op::If(test, vec![Op::Break(Label::State(state))]);
        let unless_there = match &chart[choice].goal {
            Goal::Stay => {
                let mut settle = self.settle_after(&run);
                if !settle.is_empty() {
                    *has_settled = true;
                    settle.push(Op::Set(Flag::Settled, true));
                    settle.extend(self.unless_finished(AGAIN));
                    settle
                        .extend(when(state != ROOT, || Op::If(!Test::Active(state), vec![AGAIN])));
                }
                return [run, settle].concat();
            }
            Goal::Target(target)
                if target.ends.iter().all(|end| chart.encloses(state, chart.anchor(*end))) =>
            {
                Some(hide_the_rest(Test::All(
                    target.ends.iter().map(|end| Test::Active(chart.anchor(*end))).collect(),
                )))
            }
            Goal::Goto(_) => Some(Op::Goto(
                choice,
                chart
                    .goto_targets(state)
                    .map(|child| (child, vec![hide_the_rest(Test::Active(child))]))
                    .collect(),
            )),
            _ => None,
        };
        unless_there.into_iter().chain(run).chain([AGAIN]).collect()
    }

    pub fn act_phase(&mut self) -> Option<ProcId> {
        // Only a state's own code can read its clocks, so they can advance right after its body.
        let ops = self.walk("act", Signature::Plain, ROOT, &mut |this, state| {
            let mut ops =
                when(this.chart[state].update.is_some(), || Op::Body(state, BodyKind::Update));
            ops.extend(this.tick_state(state, ChildCommand::Act));
            ops
        });
        self.phase("act", Signature::Plain, ops)
    }

    pub fn then(&mut self) -> Option<ProcId> {
        let chart = self.chart;
        let then = self.step(Cause::Then);
        let bodies = chart
            .state_ids()
            .filter(|state| chart[*state].update.is_some())
            .map(|state| Op::Body(state, BodyKind::Update));
        let before: Ops = bodies.chain(then.map(Op::Call)).collect();
        let settle = self.settle_after(&before);
        match then {
            Some(then) if settle.is_empty() => Some(then),
            Some(then) => {
                let picked = Op::If(Test::Call(then), vec![Op::Note(Outcome::Handled)]);
                self.phase(
                    "finish_frame",
                    Signature::Picks,
                    [vec![picked], settle, vec![Op::Return(Value::Noted)]].concat(),
                )
            }
            None => self.phase("finish_frame", Signature::Picks, settle),
        }
    }
}
