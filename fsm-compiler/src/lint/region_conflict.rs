//! `region_conflict`: a rule that leaves some regions loses to one that stays in an earlier region.

use std::collections::HashMap;

use super::exclusive::{are_exclusive, is_false_in};
use super::overlap::may_overlap;
use super::{Item, Linter};
use crate::model::{Chart, Choice, Lint, Matcher, Rule, RuleId, StateId, Trigger};
use crate::verify;

/// The search that rules out a pair of states is brief, but not free. Past this many, no lint shows.
const MOST_SEARCHES: usize = 16;

impl Linter<'_> {
    pub(super) fn region_conflicts(&mut self) {
        let chart = self.chart;
        let mut are_apart = HashMap::new();
        for id in self.resting_states().into_iter().flat_map(|state| &chart[state].rules) {
            let leaver = &chart[*id];
            if !self.is_watched(Lint::RegionConflict, Item::Rule(*id)) {
                continue;
            }
            let winner = rivals(chart, leaver).find(|stayer| {
                let states = [chart[*stayer].state, leaver.state];
                let may_search = are_apart.len() < MOST_SEARCHES || are_apart.contains_key(&states);
                let search = || verify::are_never_together(chart, self.program, states);
                may_search && !*are_apart.entry(states).or_insert_with(search)
            });
            if let Some(winner) = winner {
                self.report_conflict(*id, winner);
            }
        }
    }

    fn report_conflict(&mut self, loser: RuleId, winner: RuleId) {
        let rule = &self.chart[loser];
        let message = format!(
            "this rule is dropped whenever {} runs, only because that region is written first",
            self.quote(winner)
        );
        let help = match rule.trigger {
            Trigger::On { .. } => "make this a `first on` rule, write its region first",
            _ => "write this rule's region first",
        };
        self.report(Lint::RegionConflict, Item::Rule(loser), rule.site(), message, help);
    }
}

/// The rules that stay in an earlier region of those that `leaver` leaves, and can share its step.
fn rivals<'a>(chart: &'a Chart, leaver: &'a Rule) -> impl Iterator<Item = RuleId> {
    let is_left =
        |region: &StateId| leaver.choices.iter().any(|it| chart.leaves(&it.scopes, *region));
    let forks = chart.lineage(leaver.state).skip(1).filter(|outer| chart.is_parallel(*outer));
    let regions = forks.flat_map(|fork| chart[fork].children.iter().copied());
    let earlier = regions.filter(|region| chart[*region].end <= leaver.state).filter(is_left);
    earlier.flat_map(move |region| {
        let stays_inside = move |choice: &Choice| {
            choice.has_target() && choice.scopes.iter().all(|it| chart.contains(region, it.state()))
        };
        let rules = chart.subtree(region).flat_map(|state| chart.rules_of(state));
        rules
            .filter(move |(_, rule)| rule.choices.iter().any(stays_inside))
            .filter(|(_, rule)| can_share_step(chart, rule, leaver))
            .map(|(id, _)| id)
    })
}

fn can_share_step(chart: &Chart, one: &Rule, other: &Rule) -> bool {
    let same_trigger = match (&one.trigger, &other.trigger) {
        (
            Trigger::On { matchers, first: false },
            Trigger::On { matchers: others, first: false },
        ) => matchers.iter().any(|matcher| others.iter().any(|other| match_alike(matcher, other))),
        (Trigger::Catch(errors), Trigger::Catch(others)) => errors
            .iter()
            .any(|it| others.iter().any(|other| may_overlap(&it.values, &other.values))),
        (Trigger::Always, Trigger::Always) | (Trigger::Then, Trigger::Then) => true,
        _ => false,
    };
    same_trigger
        && !are_exclusive(chart, one.condition.as_ref(), other.condition.as_ref())
        && !is_false_in(chart, one.condition.as_ref(), other.state)
        && !is_false_in(chart, other.condition.as_ref(), one.state)
}

fn match_alike(one: &Matcher, other: &Matcher) -> bool {
    if one.message == other.message {
        return may_overlap(&one.values, &other.values);
    }
    let takes_all =
        |any: &Matcher, named: &Matcher| any.is_total && any.matches_kind(named.message);
    takes_all(one, other) || takes_all(other, one)
}
