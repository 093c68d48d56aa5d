//! States that would be entered by default, where nothing can give them their arguments.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostics, Site};
use crate::model::{Chart, End, Goal, ROOT, StateId, Unit};

pub fn check(chart: &Chart, errors: &mut Diagnostics) {
    let mut entries = Entries { chart, errors, started: HashSet::new() };
    entries.start(ROOT, None);
    for rule in &chart.rules {
        for choice in &rule.choices {
            let site = Some(choice.site);
            match &choice.goal {
                Goal::Target(target) if choice.units.is_empty() => {
                    entries.inside(rule.state, &target.ends, site)
                }
                Goal::Target(target) => {
                    for unit in &choice.units {
                        match *unit {
                            Unit::Region(region) if !entries.is_named(region, &target.ends) => {
                                entries.enter(region, site)
                            }
                            unit => entries.inside(unit.state(), &target.ends, site),
                        }
                    }
                }
                Goal::Goto(_) => {
                    chart.goto_targets(rule.state).for_each(|child| entries.start(child, site))
                }
                Goal::Previous(state) => entries.start(chart.parent_of(End::State(*state)), site),
                Goal::Start => entries.start(rule.state, site),
                Goal::Stay | Goal::Defer => {}
            }
        }
    }
}

struct Entries<'a> {
    chart: &'a Chart,
    errors: &'a mut Diagnostics,
    /// Each state's default entry is reported once, at its first cause.
    started: HashSet<(StateId, bool)>,
}

impl Entries<'_> {
    fn is_named(&self, state: StateId, ends: &[End]) -> bool {
        ends.iter().any(|end| self.chart.contains(state, self.chart.anchor(*end)))
    }

    fn inside(&mut self, state: StateId, ends: &[End], cause: Option<Site>) {
        let chart = self.chart;
        if let Some(End::History(history)) =
            ends.iter().find(|end| end.state().is_none() && chart.anchor(**end) == state)
        {
            if chart[*history].default.is_none() {
                self.first_children(state, true, cause);
            }
            if !chart[*history].deep {
                chart[state].children.iter().for_each(|child| self.start(*child, cause));
            }
        } else if !ends.iter().any(|end| chart.encloses(state, chart.anchor(*end))) {
            self.start(state, cause);
        } else if chart.is_parallel(state) {
            for &region in &chart[state].children {
                if self.is_named(region, ends) {
                    self.inside(region, ends, cause)
                } else {
                    self.enter(region, cause)
                }
            }
        } else if let Some(child) =
            ends.iter().find_map(|end| chart.child_toward(state, chart.anchor(*end)))
        {
            self.inside(child, ends, cause);
        }
    }

    fn start(&mut self, state: StateId, cause: Option<Site>) {
        self.first_children(state, false, cause);
    }

    fn first_children(&mut self, state: StateId, for_history: bool, cause: Option<Site>) {
        let chart = self.chart;
        let mut rules = chart
            .initial_rules(state)
            .filter(|(_, rule)| !(for_history && chart.resumes_own_state(rule)));
        if !self.started.insert((state, for_history))
            || rules.any(|(_, rule)| rule.is_unconditional() || rule.damaged)
        {
            return;
        }
        let count = if chart.is_parallel(state) { usize::MAX } else { 1 };
        chart[state].children.iter().take(count).for_each(|child| self.enter(*child, cause));
    }

    fn enter(&mut self, state: StateId, cause: Option<Site>) {
        let chart = self.chart;
        if chart[state].arity == 0 {
            return self.start(state, cause);
        }
        let (name, parent) = (&chart[state].name, &chart[chart.parent_of(End::State(state))].name);
        let message = format!("`{parent}` starts in `{name}`, which takes arguments");
        let help = format!(
            "give `{parent}` the rule `initial => {};`, or start in another state",
            chart.signature(state)
        );
        self.errors.error(cause.unwrap_or(name.into()), message, help);
    }
}
