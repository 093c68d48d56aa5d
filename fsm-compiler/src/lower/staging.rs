//! Decides which rules can run the moment that they are picked.
//!
//! A step evaluates all conditions, then runs all exits, all `do` blocks and all entries. Running
//! each region's rule whole, in turn, is faster, and is done wherever no code could tell.

use std::collections::HashMap;
use std::ops::BitOrAssign;

use super::Op;
use super::lowering::Lowering;
use crate::model::{Chart, Kind, ROOT, RuleId, StateId, Trigger};

/// How one rule takes part in a step.
#[derive(Clone, Copy, Default)]
pub struct Manner {
    /// It is only noted when picked, and runs with the others afterwards.
    pub is_staged: bool,
    /// It may have to be dropped, or cause another to be.
    pub is_contested: bool,
    /// Other rules may be picked after it.
    pub has_followers: bool,
    /// Some of those are held above its region, and it hides them from its own leaves.
    pub hides: bool,
    /// Other rules may have been picked before it.
    pub has_leaders: bool,
}

/// What some rules do that another could notice.
#[derive(Clone, Copy, Default)]
struct Traits {
    exists: bool,
    tests: bool,
    asks_active: bool,
    /// Whether it is picked depends on the payload.
    tests_payload: bool,
    binds_payload: bool,
    /// Its blocks use a binding, which may be a `&mut` into the payload.
    may_change_payload: bool,
    has_ref_mut: bool,
    exits: bool,
    acts: bool,
    enters: bool,
    has_target: bool,
    leaves_region: bool,
}

impl BitOrAssign for Traits {
    fn bitor_assign(&mut self, other: Self) {
        self.exists |= other.exists;
        self.tests |= other.tests;
        self.asks_active |= other.asks_active;
        self.tests_payload |= other.tests_payload;
        self.binds_payload |= other.binds_payload;
        self.may_change_payload |= other.may_change_payload;
        self.has_ref_mut |= other.has_ref_mut;
        self.exits |= other.exits;
        self.acts |= other.acts;
        self.enters |= other.enters;
        self.has_target |= other.has_target;
        self.leaves_region |= other.leaves_region;
    }
}

impl Traits {
    /// Whether running this rule whole before `later` are even picked could be noticed.
    fn clashes_with(self, later: Self) -> bool {
        let has_code = self.exits || self.acts || self.enters;
        (has_code && (later.tests || later.exits))
            || (self.enters && later.acts)
            || (self.has_target && later.asks_active)
            || (self.may_change_payload && later.tests_payload)
            || (self.has_ref_mut && (later.tests_payload || later.binds_payload))
    }
}

/// Whether rules in different children of a state can be picked in one step.
pub fn forks(chart: &Chart, state: StateId) -> bool {
    chart.is_parallel(state) && chart[state].children.len() > 1
}

impl Lowering<'_> {
    /// `rules` lists, for each distinct trigger, the rules that can match it.
    pub fn manners(&mut self, rules: &[Vec<RuleId>]) -> HashMap<RuleId, Manner> {
        let chart = self.chart;
        let mut manners = HashMap::<RuleId, Manner>::new();
        // Only rules inside or above a fork can meet.
        let mut near_fork = vec![false; chart.states.len()];
        for fork in chart.state_ids().filter(|state| forks(chart, *state)) {
            chart
                .subtree(fork)
                .chain(chart.lineage(fork))
                .for_each(|state| near_fork[state.0] = true);
        }
        let rules: Vec<Vec<_>> = rules
            .iter()
            .map(|rules| {
                rules.iter().copied().filter(|rule| near_fork[chart[*rule].state.0]).collect()
            })
            .collect();
        let mut traits = HashMap::new();
        for &rule in rules.iter().flatten() {
            traits.entry(rule).or_insert_with(|| self.traits(rule));
        }
        let mut meeting: Vec<_> =
            rules.iter().filter(|rules| meet(chart, rules, &traits, &mut manners)).collect();
        // A staged rule runs late for each of its triggers, so its company for those must wait too.
        while let Some(index) =
            meeting.iter().position(|rules| rules.iter().any(|rule| manners[rule].is_staged))
        {
            meeting
                .swap_remove(index)
                .iter()
                .for_each(|rule| manners.entry(*rule).or_default().is_staged = true);
        }
        manners
    }

    fn traits(&mut self, id: RuleId) -> Traits {
        let (chart, rule) = (self.chart, &self.chart[id]);
        let asks_active = rule.tests().any(|code| {
            code.actives().next().is_some() || code.names_child() || code.times_child()
        });
        let mut traits = Traits {
            exists: true,
            tests: rule.tests().next().is_some(),
            asks_active,
            tests_payload: rule.matchers().iter().any(|matcher| !matcher.is_total)
                || matches!(rule.trigger, Trigger::Catch(_)),
            binds_payload: !rule.bindings.is_empty(),
            may_change_payload: chart.may_change_payload(id),
            has_ref_mut: rule.borrows_subject_mutably(),
            ..Traits::default()
        };
        let region = chart.region_of(rule.state);
        for choice in chart.choices(id) {
            let transition = self.transition(choice, false);
            let shows = |ops: &[Op]| self.effects(ops).is_observable;
            let units = &chart[choice].units;
            // Leaving a final can change whether a sibling region's final completes their parent.
            let awaited = region != ROOT
                && chart.completed_by(region).skip(1).any(|outer| chart.awaits_done(outer));
            let undoes = awaited
                && chart
                    .subtree(rule.state)
                    .any(|state| chart[state].kind == Kind::Final && chart.leaves(units, state));
            traits.exits |= undoes
                || shows(&transition.announce)
                || transition.exits.iter().any(|(_, ops)| shows(ops));
            traits.acts |= shows(&transition.act) || shows(&transition.release);
            traits.enters |= transition.entries.iter().any(|(_, ops)| shows(ops));
            traits.has_target |= !units.is_empty();
            traits.leaves_region |= units.iter().any(|unit| !chart.contains(region, unit.state()));
        }
        traits
    }
}

/// Fills in the manners of the rules for one trigger, and tells whether any two can share a step.
fn meet(
    chart: &Chart,
    rules: &[RuleId],
    traits: &HashMap<RuleId, Traits>,
    manners: &mut HashMap<RuleId, Manner>,
) -> bool {
    let (mut own, mut within) =
        (HashMap::<StateId, Traits>::new(), HashMap::<StateId, Traits>::new());
    for rule in rules {
        *own.entry(chart[*rule].state).or_default() |= traits[rule];
        chart
            .lineage(chart[*rule].state)
            .for_each(|state| *within.entry(state).or_default() |= traits[rule]);
    }
    let (mut meets, mut is_staged, mut is_contested) = (false, false, false);
    for rule in rules {
        let (mut later, mut above, mut is_above_fork) =
            (Traits::default(), Traits::default(), false);
        let state = chart[*rule].state;
        for outer in chart.lineage(state).skip(1) {
            if forks(chart, outer) {
                is_above_fork = true;
                let later_regions = chart[outer].children.iter().filter(|region| **region > state);
                later_regions
                    .filter_map(|region| within.get(region))
                    .for_each(|region| later |= *region);
            }
            if let (true, Some(traits)) = (is_above_fork, own.get(&outer)) {
                above |= *traits;
            }
        }
        later |= above;
        let manner = manners.entry(*rule).or_default();
        manner.has_followers |= later.exists;
        manner.hides |= above.exists;
        meets |= later.exists;
        is_contested |=
            later.exists && (traits[rule].leaves_region || later.leaves_region || above.has_target);
        is_staged |= traits[rule].clashes_with(later);
    }
    for rule in rules {
        let manner = manners.entry(*rule).or_default();
        manner.has_leaders |= meets;
        manner.is_staged |= is_staged || is_contested;
        manner.is_contested |= is_contested;
    }
    meets
}
