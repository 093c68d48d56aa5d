//! How each rule takes part in a microstep that other regions' rules may share.

use std::collections::HashMap;
use std::ops::BitOrAssign;

use crate::model::{Cause, Chart, RuleId};

/// The default is for a rule that is always alone in its microstep.
#[derive(Clone, Copy, Default)]
pub struct RuleSchedule {
    /// It may share its microstep, so it is staged when picked, and run when all have been.
    pub has_rivals: bool,
    /// It may leave a state that another leaves, so that one of the two must be dropped.
    pub may_conflict: bool,
    /// Other rules may be picked after it.
    pub has_later_rules: bool,
    /// Some of those are held around its region, and are tried only if some leaf picks nothing.
    pub blocks_ancestor_rules: bool,
}

/// What holds of at least one of some rules.
#[derive(Clone, Copy, Default)]
struct Reach {
    exists: bool,
    has_target: bool,
    leaves_region: bool,
}

impl BitOrAssign for Reach {
    fn bitor_assign(&mut self, other: Self) {
        self.exists |= other.exists;
        self.has_target |= other.has_target;
        self.leaves_region |= other.leaves_region;
    }
}

impl Reach {
    fn of(chart: &Chart, rule: RuleId) -> Self {
        let region = chart.region_of(chart[rule].state);
        let scopes = || chart[rule].choices.iter().flat_map(|choice| &choice.scopes);
        Self {
            exists: true,
            has_target: scopes().next().is_some(),
            leaves_region: scopes().any(|scope| !chart.contains(region, scope.state())),
        }
    }
}

/// The schedule of each rule that has rivals.
pub fn schedules(chart: &Chart, cause: Cause) -> HashMap<RuleId, RuleSchedule> {
    let mut schedules = HashMap::<RuleId, RuleSchedule>::new();
    for group in chart.rival_groups(cause) {
        let followers = chart.followers(&group, |rule| Reach::of(chart, rule));
        // Rules that stay in their own regions cannot leave the same state.
        let may_conflict = group.iter().zip(&followers).any(|(rule, later)| {
            let leaves_region = Reach::of(chart, *rule).leaves_region || later.all.leaves_region;
            later.all.exists && (leaves_region || later.above.has_target)
        });
        for (rule, later) in group.iter().zip(&followers) {
            let schedule = schedules.entry(*rule).or_default();
            schedule.has_rivals = true;
            schedule.may_conflict |= may_conflict;
            schedule.has_later_rules |= later.all.exists;
            schedule.blocks_ancestor_rules |= later.above.exists;
        }
    }
    schedules
}
