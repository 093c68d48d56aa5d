//! `skipped_update`: bodies of states that are always left before a frame acts.

use super::{Item, Linter};
use crate::model::{Lint, RuleId, StateId, Trigger};
use crate::verify;

impl Linter<'_> {
    pub(super) fn skipped_updates(&mut self) {
        let chart = self.chart;
        let mut states = self.watched_states(Lint::SkippedUpdate);
        states.retain(|state| chart[*state].update.is_some());
        let polled: Vec<_> =
            states.iter().copied().filter(|state| self.polled_exit(*state).is_some()).collect();
        // A state that is entered again in the frame that it was left in is not polled twice, and does act.
        let idle = verify::never_updated(chart, self.program, &polled);
        for state in states {
            let (rule, help) = match self.exits[state.0] {
                Some(rule) => (Some(rule), "move the code into `enter`"),
                None => (
                    self.polled_exit(state).filter(|_| idle.binary_search(&state).is_ok()),
                    "to act first, change `when true` to `then`",
                ),
            };
            if let (Some(rule), Some(body)) = (rule, &chart[state].update) {
                let message = format!(
                    "this `update` can never run, because {} always moves on first",
                    self.quote(rule)
                );
                self.report(
                    Lint::SkippedUpdate,
                    Item::State(state),
                    body.source.site,
                    message,
                    help,
                );
            }
        }
    }

    /// A `when true` that leaves a state.
    fn polled_exit(&self, state: StateId) -> Option<RuleId> {
        let chart = self.chart;
        let mut rules = chart.lineage(state).flat_map(|outer| chart.rules_of(outer));
        let (id, _) = rules.find(|(_, rule)| {
            matches!(rule.trigger, Trigger::When)
                && rule.is_unconditional()
                && chart.leaves(&rule.choices[0].scopes, rule.state)
                && rule.choices.iter().all(|choice| choice.has_target())
        })?;
        Some(id)
    }
}
