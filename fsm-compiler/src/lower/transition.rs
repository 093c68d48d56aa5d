//! One choice of one rule, from its first `exit` body to its last `enter`.

use super::builder::{Lowering, only_if};
use super::leaving::{Departure, Sharing};
use crate::model::{ChoiceId, Ending, Goal, Name, RuleId, StateId, Trigger};
use crate::program::{Flag, Observed, Op, Ops, Outcome, Test};

/// What a choice does in each [phase](crate::program::Phase). They are kept apart so that the
/// rules of one microstep can be interleaved.
pub struct Transition {
    pub announce: Ops,
    /// For each scope, in written order.
    pub exits: Vec<(StateId, Ops)>,
    pub act: Ops,
    pub release: Ops,
    /// For each scope, in written order.
    pub entries: Vec<(StateId, Ops)>,
}

impl Lowering<'_> {
    /// A choice that is a microstep by itself.
    pub fn run(&mut self, choice: ChoiceId) -> Ops {
        let sharing =
            if self.chart[choice.0].can_borrow() { Sharing::SpelledOut } else { Sharing::Shared };
        let Transition { announce, exits, act, release, entries } =
            self.transition(choice, sharing);
        let exits = exits.into_iter().rev().flat_map(|(_, ops)| ops);
        let entries = entries.into_iter().flat_map(|(_, ops)| ops);
        announce.into_iter().chain(exits).chain(act).chain(release).chain(entries).collect()
    }

    /// `sharing` is for its exits.
    pub fn transition(&mut self, choice: ChoiceId, sharing: Sharing) -> Transition {
        let rule = &self.chart[choice.0];
        let scopes = &self.chart[choice].scopes;
        let known = match &rule.trigger {
            // Asking which final is active would conflict with a borrow of its arguments.
            Trigger::Done(endings) if let [Ending::Own(ending)] = endings[..] => ending,
            _ => rule.state,
        };
        let departure = Departure { known, sharing };
        let exits = scopes.iter().map(|scope| (scope.state(), self.exit_scope(*scope, departure)));
        let exits = exits.collect();

        let (act, mut release) = self.act_and_remember(choice, known);
        for scope in scopes.iter().rev() {
            release.extend(self.release(*scope, known));
        }
        if self.layout.has_defer && !scopes.is_empty() {
            release.push(Op::SetFlag(Flag::Moved));
        }
        let entries = scopes.iter().map(|scope| (scope.state(), self.enter_scope(*scope, choice)));
        let entries = entries.collect();
        Transition {
            announce: self.observe(Observed::Rule(choice.0)),
            exits,
            act,
            release,
            entries,
        }
    }

    /// The operations of the act phase, and the first of the release phase.
    ///
    /// States are usually remembered after the rule's actions, which may change their arguments.
    /// A `move` takes the states apart, so then they are remembered first, except for the arguments
    /// that the actions mention.
    fn act_and_remember(&mut self, choice: ChoiceId, known: StateId) -> (Ops, Ops) {
        let actions = self.actions(choice);
        if self.chart[choice.0].moves.is_empty() {
            return (actions, self.remember(choice, Departure::sharing_from(known)));
        }
        let mut before = self.remember(choice, Departure { known, sharing: Sharing::SpelledOut });
        let ways_back = before.extract_if(.., |op| matches!(op, Op::SetWayBack(..))).collect();
        let may_change = |op: &mut Op| matches!(op, Op::SaveArguments(state) if self.actions_mention_data_of(choice, *state));
        let after: Ops = before.extract_if(.., may_change).collect();
        ([before, actions, after].concat(), ways_back)
    }

    fn actions_mention_data_of(&self, choice: ChoiceId, state: StateId) -> bool {
        let mut uses = self.chart.actions(choice).flat_map(|code| &code.uses);
        uses.any(|used| matches!(used.name, Name::Data(data) if self.chart[data].owner == state))
    }

    pub fn actions(&self, choice: ChoiceId) -> Ops {
        let has_code = self.chart.actions(choice).next().is_some();
        only_if(has_code || !self.chart[choice.0].moves.is_empty(), || Op::RunActions(choice))
    }

    pub fn outcome(&self, choice: ChoiceId) -> Outcome {
        if self.chart[choice].has_target() { Outcome::Transitioned } else { Outcome::Handled }
    }

    /// An arm of [`Op::TryRules`] that does what `lower` gives for whichever choice the rule makes.
    pub fn rule_arm(
        &mut self,
        rule: RuleId,
        mut lower: impl FnMut(&mut Self, ChoiceId) -> Ops,
    ) -> (RuleId, Ops) {
        let mut choices = Vec::new();
        for choice in self.chart.choices(rule) {
            let ops = lower(self, choice);
            choices.push(self.if_target_exists(choice, ops));
        }
        let has_match = self.chart[rule].subject.is_some();
        (rule, if has_match { vec![Op::Choose(rule, choices)] } else { choices.concat() })
    }

    /// A `goto` whose id names no child is not enabled.
    pub fn if_target_exists(&self, choice: ChoiceId, ops: Ops) -> Ops {
        if matches!(self.chart[choice].goal, Goal::Goto(_)) {
            return vec![Op::If(Test::GotoNamesChild(choice), ops)];
        }
        ops
    }

    /// Tries rules in order, and goes on to the next after one whose arm runs to its end.
    ///
    /// Neighbours share an [`Op::TryRules`] where that is the same thing. A rule that can borrow
    /// gets its own, because the names that it borrows from are bound around the whole operation.
    pub fn try_in_order(&self, arms: Vec<(RuleId, Ops)>) -> Ops {
        let mut ops = Ops::new();
        let mut last_can_share = false;
        for (rule, arm) in arms {
            let always_leaves = matches!(arm.last(), Some(Op::Return(_) | Op::Break(_)));
            let can_share = always_leaves && !self.chart[rule].can_borrow();
            match ops.last_mut() {
                Some(Op::TryRules(arms)) if last_can_share && can_share => arms.push((rule, arm)),
                _ => ops.push(Op::TryRules(vec![(rule, arm)])),
            }
            last_can_share = can_share;
        }
        ops
    }
}
