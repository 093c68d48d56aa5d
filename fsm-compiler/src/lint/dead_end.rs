//! `dead_end`: leaves that nothing leaves.

use super::{Item, Linter};
use crate::model::{Chart, Kind, Lint};

impl Linter<'_> {
    pub(super) fn dead_ends(&mut self) {
        let chart = self.chart;
        let is_left = left_states(chart);
        if !is_left.contains(&true) {
            return;
        }
        for state in self.watched_states(Lint::DeadEnd) {
            let own = &chart[state];
            // An embedded machine goes on moving by itself.
            if own.kind == Kind::State
                && chart.is_leaf(state)
                && own.embed.is_none()
                && !is_left[state.0]
            {
                let message = format!("`{}` is a dead end: no rule leaves it", own.name);
                let can_be_final = own.rules.is_empty() && own.update.is_none();
                let help = match can_be_final {
                    true => format!("add a rule that does, declare it as `final {}`", own.name),
                    false => "add a rule that does".to_owned(),
                };
                self.report(Lint::DeadEnd, Item::State(state), &own.name, message, &help);
            }
        }
    }
}

/// For each state, whether some rule that can run while it is active leaves it.
fn left_states(chart: &Chart) -> Vec<bool> {
    let mut is_left = vec![false; chart.states.len()];
    let mut is_emptied = is_left.clone();
    for rule in &chart.rules {
        for unit in rule.choices.iter().flat_map(|choice| &choice.scopes) {
            if !chart.leaves(&[*unit], rule.state) {
                is_emptied[unit.state().0] = true;
                continue;
            }
            is_left[rule.state.0] = true;
            // The regions beside the rule's own go too.
            for inner in chart.lineage(rule.state).take_while(|inner| *inner != unit.state()) {
                let parent = chart[inner].parent.filter(|parent| chart.is_parallel(*parent));
                let regions = parent.iter().flat_map(|parent| &chart[*parent].children);
                regions
                    .filter(|region| **region != inner)
                    .for_each(|region| is_left[region.0] = true);
            }
        }
    }
    for state in chart.state_ids() {
        is_left[state.0] |=
            chart[state].parent.is_some_and(|parent| is_left[parent.0] || is_emptied[parent.0]);
    }
    is_left
}
