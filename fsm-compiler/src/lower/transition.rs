//! One choice of one rule, from its first `exit` body to its last `enter`.

use super::leaving::Walk;
use super::lowering::{Lowering, when};
use super::{Cell, Flag, Observed, Op, Ops, Outcome, Test};
use crate::model::{ChoiceId, Ending, Goal, Name, RuleId, StateId, Trigger};

/// The phases of a choice, kept apart so that several rules of one step can interleave them.
pub struct Transition {
    pub announce: Ops,
    /// For each unit, in written order.
    pub exits: Vec<(StateId, Ops)>,
    pub act: Ops,
    pub release: Ops,
    /// For each unit, in written order.
    pub entries: Vec<(StateId, Ops)>,
}

impl Lowering<'_> {
    /// `beside_borrower` says that another rule of the step holds a borrow of the machine.
    pub fn transition(&mut self, choice: ChoiceId, beside_borrower: bool) -> Transition {
        let (rule, units) = (&self.chart[choice.0], &self.chart[choice].units);
        let known = match &rule.trigger {
            // Asking would conflict with a borrow of the final's arguments.
            Trigger::Done(endings) if let [Ending::Own(ending)] = endings[..] => ending,
            _ => rule.state,
        };
        let (inline, moves) = (beside_borrower || rule.can_borrow(), !rule.moves.is_empty());
        let exits = units
            .iter()
            .map(|unit| (unit.state(), self.exit_unit(*unit, Walk { known, inline })))
            .collect();
        let mut act = self.act(choice);
        let mut release = self.remember(choice, Walk { known, inline: inline && moves });
        if moves {
            // A `move` takes the states apart, so they must be remembered first, except for the
            // arguments that the rule could still change. Ways back do not depend on them.
            let links: Ops = release.extract_if(.., |op| matches!(op, Op::Link { .. })).collect();
            let (late, early): (Ops, Ops) = release.drain(..).partition(
                |op| matches!(op, Op::SaveArguments(state) if self.names_data_of(choice, *state)),
            );
            act = [early, act, late].concat();
            release = links;
        }
        release.extend(units.iter().rev().flat_map(|unit| self.release(*unit, known)));
        release.extend(when(self.layout.has_defer && !units.is_empty(), || {
            Op::Set(Flag::Moved, true)
        }));
        let entries =
            units.iter().map(|unit| (unit.state(), self.enter_unit(*unit, choice))).collect();
        Transition {
            announce: self.observe(Observed::Rule(choice.0)),
            exits,
            act,
            release,
            entries,
        }
    }

    fn names_data_of(&self, choice: ChoiceId, state: StateId) -> bool {
        let mut uses = self.chart.effects(choice).flat_map(|code| &code.uses);
        uses.any(|used| matches!(used.name, Name::Data(data) if self.chart[data].owner == state))
    }

    pub fn act(&self, choice: ChoiceId) -> Ops {
        when(
            self.chart.effects(choice).next().is_some() || !self.chart[choice.0].moves.is_empty(),
            || Op::Act(choice),
        )
    }

    /// A choice that is a step by itself.
    pub fn run(&mut self, choice: ChoiceId) -> Ops {
        let Transition { announce: mut ops, exits, act, release, entries } =
            self.transition(choice, false);
        ops.extend(exits.into_iter().rev().flat_map(|(_, ops)| ops).chain(act).chain(release));
        for op in entries.into_iter().flat_map(|(_, ops)| ops) {
            if let Op::SetPosition(state) = op
                && ops.last() == Some(&Op::Clear(Cell::Position(self.layout.zone_of(state))))
            {
                ops.pop();
            }
            ops.push(op);
        }
        if self.chart[choice.0].can_borrow() { ops } else { self.share_chains(ops) }
    }

    pub fn outcome(&self, choice: ChoiceId) -> Outcome {
        if self.chart[choice].has_target() { Outcome::Transitioned } else { Outcome::Handled }
    }

    /// An arm of [`Op::Try`] that does what `lower` gives for whichever choice the rule makes.
    pub fn arm(
        &mut self,
        rule: RuleId,
        mut lower: impl FnMut(&mut Self, ChoiceId) -> Ops,
    ) -> (RuleId, Ops) {
        let choices = self.chart.choices(rule).map(|choice| {
            let ops = lower(self, choice);
            self.if_enabled(choice, ops)
        });
        let mut choices: Vec<_> = choices.collect();
        (
            rule,
            if self.chart[rule].subject.is_some() {
                vec![Op::Choose(rule, choices)]
            } else {
                choices.remove(0)
            },
        )
    }

    pub fn if_enabled(&self, choice: ChoiceId, ops: Ops) -> Ops {
        match self.chart[choice].goal {
            Goal::Goto(_) => vec![Op::If(Test::Names(choice), ops)],
            _ => ops,
        }
    }

    /// Tries rules in order. One that can borrow, or that may run to its end, stands alone.
    pub fn in_turn(&self, arms: Vec<(RuleId, Ops)>) -> Ops {
        let mut ops = Ops::new();
        let mut is_open = false;
        for (rule, arm) in arms {
            let can_share = !self.chart[rule].can_borrow()
                && matches!(arm.last(), Some(Op::Return(_) | Op::Break(_)));
            match ops.last_mut() {
                Some(Op::Try(arms)) if is_open && can_share => arms.push((rule, arm)),
                _ => ops.push(Op::Try(vec![(rule, arm)])),
            }
            is_open = can_share;
        }
        ops
    }
}
