//! Finds what the compiler would find in a chart: rules that never fire, and states never reached.

use std::prelude::v1::*;

use super::condition::{excludes, implies};
use super::error::{Fault, position};
use super::read::{List, Lists, WrittenRule};
use super::{Condition, RuleScope, Rules};
use crate::{StateId, StateKind};

pub(super) fn table<State: StateId, C: Condition>(
    lists: Lists<State, C>,
    text: &str,
    scope: &RuleScope<State>,
) -> Result<Rules<State, C>, Vec<Fault>> {
    let mut checks = Checks { lists: &lists, text, scope, faults: Vec::new() };
    // The lists of a file that was cut short would give follow-on errors.
    checks.every_state_is_listed();
    if checks.faults.is_empty() {
        checks.every_state_is_reached();
        checks.every_rule_can_fire();
    }
    let fallback = checks.fallback();
    match (fallback, checks.faults) {
        (Some(fallback), faults) if faults.is_empty() => Ok(Rules::new(lists, fallback)),
        (_, faults) => Err(faults),
    }
}

struct Checks<'a, State, C> {
    lists: &'a Lists<State, C>,
    text: &'a str,
    scope: &'a RuleScope<State>,
    faults: Vec<Fault>,
}

impl<'a, State: StateId, C: Condition> Checks<'a, State, C> {
    fn is_global(&self, state: State) -> bool {
        self.lists.global.rules.iter().any(|rule| rule.next == state)
    }

    fn list_of(&self, state: State) -> Option<&'a List<State, C>> {
        self.lists.states.iter().find(|(owner, _)| *owner == state).map(|(_, list)| list)
    }

    /// Why a state has no use for rules.
    fn without_rules(&self, state: State) -> Option<&'static str> {
        if state.info().kind == StateKind::Final {
            Some("a final state")
        } else {
            self.is_global(state).then_some("a global state, which blocks all other rules")
        }
    }

    /// This also keeps a half-written file from passing for a whole one.
    fn every_state_is_listed(&mut self) {
        for &state in &self.scope.states {
            if self.list_of(state).is_none() && self.without_rules(state).is_none() {
                let message = format!(
                    "`{state}` is missing from `[states]`; if it has no rules, write `{state} = []`"
                );
                self.faults.push(Fault::at(self.lists.states_offset, message));
            }
        }
    }

    /// Rules that are switched off count, so that a switch is always safe to flip.
    fn every_state_is_reached(&mut self) {
        let Lists { global, entry, states, .. } = self.lists;
        let targets = |list: &'a List<State, C>| list.rules.iter().map(|rule| rule.next);
        let with_arguments = self.scope.states.iter().filter(|id| id.info().takes_arguments);
        let by_chart = with_arguments.chain(&self.scope.entered_by_chart).copied();
        let mut pending: Vec<_> = by_chart.chain(targets(global)).chain(targets(entry)).collect();
        let mut reached = vec![false; State::ALL.len()];
        while let Some(state) = pending.pop() {
            if !core::mem::replace(&mut reached[state.index()], true) {
                pending.extend(self.list_of(state).into_iter().flat_map(targets));
            }
        }
        for (state, list) in states.iter().filter(|(state, _)| !reached[state.index()]) {
            let message = format!(
                "`{state}` can never be reached; add a rule that leads to it, with \
                 `enabled = false` to keep it out of use"
            );
            self.faults.push(Fault::at(list.offset, message));
        }
    }

    fn every_rule_can_fire(&mut self) {
        let Lists { global, entry, states, .. } = self.lists;
        if let Some(rule) = global.enabled().find(|rule| rule.when.is_empty()) {
            let message = "a global rule without conditions blocks every other rule for ever";
            return self.faults.push(Fault::at(rule.offset, message));
        }
        self.can_fire_after(&[], global);
        let globals: Vec<_> = global.enabled().collect();
        self.leads_elsewhere(None, entry);
        self.can_fire_after(&globals, entry);
        for (state, list) in states {
            if let (Some(what), Some(rule)) = (self.without_rules(*state), list.enabled().next()) {
                self.never_fires(rule, &format!("`{state}` is {what}"));
            } else {
                self.leads_elsewhere(Some(*state), list);
                self.can_fire_after(&globals, list);
            }
        }
    }

    fn leads_elsewhere(&mut self, owner: Option<State>, list: &List<State, C>) {
        for rule @ WrittenRule { next, .. } in list.enabled() {
            if Some(*next) == owner {
                self.never_fires(rule, &format!("it leads from `{next}` to `{next}`"));
            } else if self.is_global(*next) {
                let message =
                    format!("`{next}` is a global state, so only `global` can lead to it");
                self.faults.push(Fault::at(rule.offset, message));
            }
        }
    }

    fn can_fire_after(&mut self, globals: &[&'a WrittenRule<State, C>], list: &'a List<State, C>) {
        let mut earlier = globals.to_vec();
        for rule in list.enabled() {
            let is_implied = |needed| rule.when.iter().any(|held| implies(held, needed));
            if rule.when.iter().any(|a| rule.when.iter().any(|b| excludes(a, b))) {
                self.never_fires(rule, "its conditions contradict each other");
            } else if let Some(winner) = earlier.iter().find(|it| it.when.iter().all(is_implied)) {
                let (line, _) = position(self.text, winner.offset);
                let winner = format!("the rule for `{}` on line {line}", winner.next);
                self.never_fires(rule, &format!("{winner} comes first whenever this one holds"));
            } else {
                earlier.push(rule);
            }
        }
    }

    fn never_fires(&mut self, rule: &WrittenRule<State, C>, reason: &str) {
        self.faults.push(Fault::at(rule.offset, format!("this rule can never fire: {reason}")));
    }

    /// The state to start in when no conditions hold.
    fn fallback(&mut self) -> Option<State> {
        let entry = &self.lists.entry;
        let fallback = entry.enabled().find(|rule| rule.when.is_empty()).map(|rule| rule.next);
        if fallback.is_none() {
            let message = "`entry` must end with a rule that is switched on and has no \
                           conditions, so that it always chooses a state";
            self.faults.push(Fault::at(entry.offset, message));
        }
        fallback
    }
}

impl<State, C> List<State, C> {
    fn enabled(&self) -> impl Iterator<Item = &WrittenRule<State, C>> {
        self.rules.iter().filter(|rule| rule.enabled)
    }
}
