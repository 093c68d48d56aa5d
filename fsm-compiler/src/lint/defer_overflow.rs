//! `defer_overflow`: a `defer` that panics on one event too many, in a chart that has not said how many.

use super::overlap::covered_by;
use super::{Item, Linter};
use crate::model::{Chart, Lint, Matcher, Message, RuleId};
use crate::syntax::{Values, spell};

impl Linter<'_> {
    pub(super) fn defer_overflows(&mut self) {
        let chart = self.chart;
        if chart.options.sets_deferred {
            return;
        }
        for state in self.resting_states() {
            for (id, rule) in chart.rules_of(state).filter(|(_, rule)| rule.defers()) {
                let open = rule.matchers().iter().filter(|it| !has_overflow_rule(chart, id, it));
                let patterns: Vec<_> = open.map(|it| spell(it.source.tokens.clone())).collect();
                if patterns.is_empty() {
                    continue;
                }
                let message = format!(
                    "this panics if an event arrives while {} are already deferred",
                    chart.options.deferred
                );
                let help = format!(
                    "add `on {};` after it to drop those, set a limit with `#[fsm(deferred = …)]`",
                    patterns.join(" | ")
                );
                self.report(Lint::DeferOverflow, Item::Rule(id), rule.site(), message, &help);
            }
        }
    }
}

/// Whether later rules of the state are certain to take all that one alternative of a `defer` keeps.
fn has_overflow_rule(chart: &Chart, defer: RuleId, kept: &Matcher) -> bool {
    let certain = chart.overflow_rules(defer).filter(|rule| rule.is_unconditional());
    let later: Vec<_> = certain.flat_map(|rule| rule.matchers()).collect();
    let is_taken = |kind: Message, values: &Values| {
        let alike =
            later.iter().filter(|it| it.message == kind || (it.is_total && it.matches_kind(kind)));
        covered_by(values, alike.map(|matcher| &matcher.values)).is_some()
    };
    is_taken(kept.message, &kept.values)
        || (kept.message == Message::AnyEvent
            && chart.event_kinds().into_iter().all(|kind| is_taken(kind, &Values::Any)))
}
