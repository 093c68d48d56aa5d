//! Everything in a machine that can come due.

use crate::model::{Chart, Code, RuleId, StateId, Trigger};

/// An index into [`Layout::timers`](super::Layout::timers). Timers are numbered in written order,
/// which decides between two that are due at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimerId(pub usize);

/// Something that comes due while a state is active.
pub struct Timer {
    /// That state.
    pub state: StateId,
    /// What it is.
    pub kind: TimerKind,
    /// Whether its delay is certainly more than zero.
    pub has_positive_delay: bool,
    /// Whether its rule can turn out not to be enabled when it is due.
    pub may_miss: bool,
    /// Whether its state can stay active after it has come due.
    pub can_outlive_firing: bool,
    /// Whether it is counting down for as long as its state is active, and is never spent.
    pub always_runs: bool,
}

/// Where a timer comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimerKind {
    /// An `after` rule.
    After(RuleId),
    /// An `every` rule.
    Every(RuleId),
    /// The earliest timer of the state's embedded machine. The host stores nothing for it.
    Child,
}

impl Timer {
    /// All the timers of a chart, in written order.
    pub(super) fn all_of(chart: &Chart) -> Vec<Self> {
        let hosts = chart
            .state_ids()
            .filter(|state| chart[*state].embed.is_some() && chart.clock.is_some());
        let of_children = hosts.map(|state| (chart[state].rules_before, Self::of_child(state)));
        let of_rules =
            chart.rule_ids().filter_map(|rule| Some((rule.0, Self::of_rule(chart, rule)?)));
        let mut timers: Vec<_> = of_children.chain(of_rules).collect();
        timers.sort_by_key(|(rules_before, _)| *rules_before);
        timers.into_iter().map(|(_, timer)| timer).collect()
    }

    fn of_child(state: StateId) -> Self {
        Self {
            state,
            kind: TimerKind::Child,
            has_positive_delay: false,
            may_miss: false,
            can_outlive_firing: true,
            always_runs: false,
        }
    }

    fn of_rule(chart: &Chart, id: RuleId) -> Option<Self> {
        let rule = &chart[id];
        let literal = rule.delay()?.delay_literal();
        let repeats = matches!(rule.trigger, Trigger::Every(_));
        let has_positive_delay = literal > Some(0);
        let may_miss = !rule.is_unconditional();
        let can_outlive_firing = may_miss || chart.choices(id).any(|choice| chart.stays(choice));
        let is_never_spent = if repeats { has_positive_delay } else { !can_outlive_firing };
        Some(Self {
            state: rule.state,
            kind: if repeats { TimerKind::Every(id) } else { TimerKind::After(id) },
            has_positive_delay,
            may_miss,
            can_outlive_firing,
            // The longest delay stands for "never".
            always_runs: is_never_spent && literal.is_some_and(|delay| delay < i64::MAX),
        })
    }

    /// The rule that it fires, unless it is an embedded machine's.
    pub fn rule(&self) -> Option<RuleId> {
        match self.kind {
            TimerKind::After(rule) | TimerKind::Every(rule) => Some(rule),
            TimerKind::Child => None,
        }
    }

    /// The expression of its delay or period, unless it is an embedded machine's.
    pub fn delay<'c>(&self, chart: &'c Chart) -> Option<&'c Code> {
        chart[self.rule()?].delay()
    }

    /// Whether it is an `every`.
    pub fn repeats(&self) -> bool {
        matches!(self.kind, TimerKind::Every(_))
    }
}
