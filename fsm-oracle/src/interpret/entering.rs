//! Enters states, by their targets, their histories or their `initial` rules.

use std::collections::{BTreeMap, BTreeSet};

use super::{Configuration, Instance, Queued, Seen, Shared};
use crate::model::{Goal, Kind, Path, ROOT, Rule, Trigger, Value};

/// What is known so far about where a transition ends.
#[derive(Default)]
pub(super) struct Route {
    /// The states to pass through.
    pub states: Configuration,
    /// The histories to follow, by their parents.
    pub histories: BTreeMap<usize, usize>,
    /// The states that come from memory.
    pub restored: BTreeSet<usize>,
    /// The state that starts over without having been left, so that its histories count as empty.
    pub stays_active: Option<usize>,
}

impl Route {
    pub fn restore(&mut self, memory: Configuration, shared: &mut Shared) {
        shared.note(Seen::ARGUMENTS_RESTORED, memory.values().any(|values| !values.is_empty()));
        self.restored.extend(memory.keys());
        self.states.extend(memory);
    }

    fn extend(&mut self, other: Self) {
        self.states.extend(other.states);
        self.histories.extend(other.histories);
    }
}

impl<'c> Instance<'c> {
    /// Evaluates the arguments of targets that are written in `state`.
    pub(super) fn route(&self, state: usize, paths: &[Path], shared: &mut Shared) -> Route {
        shared.note(Seen::FORK, paths.len() > 1);
        let mut route = Route::default();
        for path in paths {
            for (owner, values) in &path.arguments {
                route.states.insert(*owner, self.values(state, values, shared));
            }
            for on_the_way in self.chart.lineage(path.state) {
                route.states.entry(on_the_way).or_default();
            }
            route.histories.extend(path.history.map(|history| (path.state, history)));
        }
        route
    }

    pub(super) fn enter(&mut self, state: usize, route: &mut Route, shared: &mut Shared) {
        let own = &self.chart.states[state];
        self.active.insert(state);
        self.entered_at[state] = shared.now;
        let arguments = route.states.remove(&state).unwrap_or_default();
        assert_eq!(arguments.len(), own.arguments.len(), "S{state} is entered without arguments");
        self.assign(&own.arguments, &arguments);
        for &(variable, ref value) in &own.locals {
            self.values[variable] = self.value(state, value, shared);
        }
        self.run(state, &own.enter, shared);
        if let Some((chart, arguments)) = &own.embedded {
            let is_locked = |value: &Value| matches!(value, Value::Roll(site) if self.chart.locked.contains(site));
            shared.note(Seen::LOCK_IN_A_CHILDS_ARGUMENTS, arguments.iter().any(is_locked));
            let arguments = self.values(state, arguments, shared);
            self.children.insert(state, Instance::start(chart, arguments, shared));
            self.hear_child(state, shared);
        }
        for (index, rule) in own.rules.iter().enumerate() {
            if let Trigger::After(delay) | Trigger::Every(delay) = &rule.trigger {
                self.deadlines.insert((state, index), self.deadline(state, delay, shared));
            }
        }
        if own.kind == Kind::Final {
            self.announce_done(self.chart.parent(state), shared);
        }
        self.enter_children(state, route, shared);
        if !own.children.iter().any(|child| route.restored.contains(child)) {
            self.ways_back.retain(|child, _| !own.children.contains(child));
        }
    }

    fn announce_done(&mut self, state: usize, shared: &mut Shared) {
        if state != ROOT {
            self.enqueue(Queued::Done(state), shared);
            let parent = self.chart.parent(state);
            if self.chart.has_regions(parent) && self.is_done(parent) {
                self.announce_done(parent, shared);
            }
        }
    }

    pub(super) fn enter_children(&mut self, state: usize, route: &mut Route, shared: &mut Shared) {
        let children = &self.chart.states[state].children;
        let chosen =
            |route: &Route| children.iter().copied().find(|c| route.states.contains_key(c));
        if chosen(route).is_none() && !route.histories.contains_key(&state) {
            self.follow_initial(state, |_| true, route, shared);
        }
        if let Some(history) = route.histories.remove(&state) {
            self.follow_history(state, history, route, shared);
        }
        if self.chart.has_regions(state) {
            children.iter().for_each(|&region| self.enter(region, route, shared));
        } else if let Some(child) = chosen(route).or(children.first().copied()) {
            self.enter(child, route, shared);
        }
    }

    fn follow_initial(
        &mut self,
        state: usize,
        counts: impl Fn(&Rule) -> bool,
        route: &mut Route,
        shared: &mut Shared,
    ) {
        let rules = self.chart.states[state].rules.iter();
        let mut rules =
            rules.filter(|rule| matches!(rule.trigger, Trigger::Initial) && counts(rule));
        if let Some(pick) = rules.find_map(|rule| self.enabled(state, rule, shared)) {
            route.extend(self.run_rule(&pick, shared));
        }
    }

    fn follow_history(
        &mut self,
        state: usize,
        index: usize,
        route: &mut Route,
        shared: &mut Shared,
    ) {
        let history = &self.chart.states[state].histories[index];
        let is_empty = route.stays_active == Some(state);
        if let Some(mut memory) = self.last_left.get(&state).filter(|_| !is_empty).cloned() {
            shared.seen |= if history.is_deep { Seen::DEEP_HISTORY } else { Seen::SHALLOW_HISTORY };
            memory.remove(&state);
            memory.retain(|&inner, _| history.is_deep || self.chart.parent(inner) == state);
            route.restore(memory, shared);
        } else if let Some((paths, block)) = &history.default {
            shared.seen |= Seen::HISTORY_DEFAULT;
            self.run(state, block, shared);
            route.extend(self.route(state, paths, shared));
        } else {
            let leads_on =
                |rule: &Rule| !matches!(&rule.goal, Goal::Target(to, _) if to[0].state == state);
            self.follow_initial(state, leads_on, route, shared);
        }
    }
}
