//! `hidden_exit`: a `when` that stays inside its state keeps a later `when` from leaving it.

use super::exclusive::{are_exclusive, is_false_in};
use super::{Item, Linter};
use crate::model::{
    Chart, Choice, Goal, Kind, Lint, ROOT, Rule, RuleId, StateId, TargetNode, Trigger,
};

impl Linter<'_> {
    pub(super) fn hidden_exits(&mut self) {
        let chart = self.chart;
        for state in self.resting_states() {
            let mut staying = Vec::new();
            let polled = chart.rules_of(state);
            for (id, rule) in
                polled.filter(|(_, it)| matches!(it.trigger, Trigger::When | Trigger::While(_)))
            {
                if rule.choices.iter().any(|choice| is_exit(chart, state, choice)) {
                    let can_both_hold = |earlier: &&RuleId| {
                        !are_exclusive(
                            chart,
                            chart[**earlier].condition.as_ref(),
                            rule.condition.as_ref(),
                        )
                    };
                    if let Some(earlier) = staying.iter().find(can_both_hold) {
                        self.report_hidden_exit(id, *earlier);
                    }
                }
                // Without a condition it shadows the later rules, which another lint reports.
                if !rule.is_unconditional() && keeps_hiding(chart, rule) {
                    staying.push(id);
                }
            }
        }
    }

    fn report_hidden_exit(&mut self, exit: RuleId, earlier: RuleId) {
        let rule = &self.chart[exit];
        let message = format!(
            "this rule is not tried for as long as the condition of `{}` holds, and that one stays in `{}`",
            self.chart[earlier].brief(),
            self.chart[rule.state].name
        );
        let help = "move this rule above that one";
        self.report(Lint::HiddenExit, Item::Rule(exit), rule.site(), message, help);
    }
}

/// Whether a choice leaves the state, or goes to a final.
fn is_exit(chart: &Chart, state: StateId, choice: &Choice) -> bool {
    let is_final = |end: &TargetNode| end.state().is_some_and(|end| chart[end].kind == Kind::Final);
    match &choice.goal {
        Goal::Target(target) => target
            .nodes
            .iter()
            .any(|end| is_final(end) || !chart.encloses(state, chart.anchor(*end))),
        _ => chart.leaves(&choice.scopes, state),
    }
}

/// Whether a rule can go to a substate, and then go on being true there.
fn keeps_hiding(chart: &Chart, rule: &Rule) -> bool {
    let can_last = |inner: StateId| {
        let parent = chart.parent_of(TargetNode::State(inner));
        let ends_the_state = chart[inner].kind == Kind::Final
            && parent == rule.state
            && (parent == ROOT || chart.is_awaited(parent));
        chart.encloses(rule.state, inner)
            && !ends_the_state
            && !is_false_in(chart, rule.condition.as_ref(), inner)
    };
    rule.choices.iter().any(|choice| match &choice.goal {
        Goal::Target(target) => target.nodes.iter().all(|end| can_last(chart.anchor(*end))),
        Goal::Goto(_) => chart.goto_targets(rule.state).any(can_last),
        Goal::Stay | Goal::Defer | Goal::Previous(_) | Goal::Start => false,
    })
}
