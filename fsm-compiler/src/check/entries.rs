//! States that would be entered by default, where nothing can give them their arguments.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostics, Site};
use crate::model::{
    Chart, Choice, Descent, Goal, OwnHistory, ROOT, Rule, StateId, TargetNode, TransitionScope,
};

pub fn check(chart: &Chart, errors: &mut Diagnostics) {
    let mut entries = Entries { chart, errors, cause: None, checked: HashSet::new() };
    entries.start(ROOT);
    for rule in &chart.rules {
        for choice in &rule.choices {
            entries.cause = Some(choice.site);
            entries.follow(rule, choice);
        }
    }
}

struct Entries<'a> {
    chart: &'a Chart,
    errors: &'a mut Diagnostics,
    /// The target that is being followed. `None` for the start of the machine.
    cause: Option<Site>,
    /// Each state's default entry is reported once, at its first cause.
    checked: HashSet<(StateId, OwnHistory)>,
}

impl Entries<'_> {
    fn follow(&mut self, rule: &Rule, choice: &Choice) {
        let chart = self.chart;
        match &choice.goal {
            // An `initial` rule or a history's default, which leave nothing.
            Goal::Target(target) if choice.scopes.is_empty() => {
                self.descend(rule.state, &target.nodes)
            }
            Goal::Target(target) => {
                for scope in &choice.scopes {
                    match *scope {
                        TransitionScope::Region(region) => self.enter_region(region, &target.nodes),
                        TransitionScope::Inside(state) => self.descend(state, &target.nodes),
                    }
                }
            }
            Goal::Goto(_) => chart.goto_targets(rule.state).for_each(|child| self.start(child)),
            Goal::Previous(state) => self.start(chart.parent_of(TargetNode::State(*state))),
            Goal::Start => self.start(rule.state),
            Goal::Stay | Goal::Defer => {}
        }
    }

    /// The states on the way to a target were checked with it. This finds those beside and below it.
    fn descend(&mut self, state: StateId, nodes: &[TargetNode]) {
        let chart = self.chart;
        match chart.descent(state, nodes) {
            Descent::Default => self.start(state),
            Descent::Child(child) => self.descend(child, nodes),
            Descent::Regions => {
                chart[state].children.iter().for_each(|region| self.enter_region(*region, nodes));
            }
            Descent::History(history) => {
                if chart[history].default.is_none() {
                    self.default_entry(state, OwnHistory::Skipped);
                }
                if !chart[history].deep {
                    chart[state].children.iter().for_each(|child| self.start(*child));
                }
            }
        }
    }

    fn enter_region(&mut self, region: StateId, nodes: &[TargetNode]) {
        let is_on_the_way =
            nodes.iter().any(|it| self.chart.contains(region, self.chart.anchor(*it)));
        if is_on_the_way {
            self.descend(region, nodes)
        } else {
            self.enter_without_arguments(region)
        }
    }

    fn start(&mut self, state: StateId) {
        self.default_entry(state, OwnHistory::Resumed);
    }

    /// The targets of its `initial` rules are followed with all the other rules.
    fn default_entry(&mut self, state: StateId, own_history: OwnHistory) {
        let chart = self.chart;
        let entry = chart.default_entry(state, own_history);
        let is_damaged = entry.rules.iter().any(|rule| chart[*rule].damaged);
        if self.checked.insert((state, own_history)) && !is_damaged {
            for child in entry.children.unwrap_or_default() {
                self.enter_without_arguments(*child);
            }
        }
    }

    fn enter_without_arguments(&mut self, state: StateId) {
        let chart = self.chart;
        if chart[state].arity == 0 {
            return self.start(state);
        }
        let name = &chart[state].name;
        let parent = &chart[chart.parent_of(TargetNode::State(state))].name;
        let message = format!("`{parent}` starts in `{name}`, which takes arguments");
        let help = format!(
            "give `{parent}` the rule `initial => {};`, or start in another state",
            chart.signature(state)
        );
        self.errors.error(self.cause.unwrap_or(name.into()), message, help);
    }
}
