//! A program as the evaluator sees it: a slice of it, and what is known of the Rust in its rules.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::configuration::{Fact, INACTIVE};
use super::{Configuration, Slice};
use crate::model::{Chart, Logic, Matcher, Message, RuleId, StateId, Trigger};
use crate::program::{Points, Program, TimerId, ZoneId};
use crate::syntax::{Values, spell};

pub struct Abstraction<'a> {
    pub chart: &'a Chart,
    pub program: &'a Program,
    pub points: Points,
    pub slice: Slice,
    /// The zones in the slice, in the order in which a configuration lists their positions.
    pub zones: Vec<ZoneId>,
    /// For each zone of the chart, its index in `zones`.
    zone_indices: Vec<Option<usize>>,
    /// Indexed by [`RuleId`]. Many uses of the evaluator never try a rule.
    rules: OnceCell<Vec<KnownRule>>,
    /// For each timer, the last `after` of its state that is certain to be due before it.
    predecessors: Vec<Option<TimerId>>,
}

/// What is known of one rule without running it.
pub struct KnownRule {
    pub condition: Logic,
    /// The arms of its `=> match`.
    pub(super) arms: Vec<KnownArm>,
    /// For each alternative of its pattern.
    pub(super) patterns: Vec<PayloadPattern>,
    /// For a `catch`, whether it takes any error.
    pub(super) catches_all: bool,
}

pub(super) struct KnownArm {
    pub condition: Logic,
    pub matches_anything: bool,
}

/// A pattern, as far as it can be compared with others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PayloadPattern {
    /// The same for patterns that are written alike.
    pub spelling: usize,
    /// The value, if it asks for just one literal.
    pub literal: Option<(Message, i128)>,
}

impl<'a> Abstraction<'a> {
    pub fn new(chart: &'a Chart, program: &'a Program, slice: Slice) -> Self {
        let layout = &program.layout;
        let zones: Vec<_> = layout.zone_ids().filter(|zone| slice.zones[zone.0]).collect();
        Self {
            chart,
            program,
            points: Points::of(program),
            slice,
            zone_indices: layout.zone_ids().map(|zone| zones.binary_search(&zone).ok()).collect(),
            zones,
            rules: OnceCell::new(),
            predecessors: predecessors(chart, program),
        }
    }

    pub fn rule(&self, rule: RuleId) -> &KnownRule {
        let rules = self.rules.get_or_init(|| {
            let mut spellings = HashMap::new();
            self.chart.rule_ids().map(|id| KnownRule::of(self.chart, id, &mut spellings)).collect()
        });
        &rules[rule.0]
    }

    pub(super) fn predecessor(&self, timer: TimerId) -> Option<TimerId> {
        self.predecessors[timer.0]
    }

    /// Whether a state is in the slice.
    pub fn has(&self, state: StateId) -> bool {
        self.slice.zones[self.program.layout.zone_of(state).0]
    }

    /// A machine that has not started.
    pub fn unstarted(&self) -> Configuration {
        let positions = self.zones.iter().map(|zone| self.blank(*zone)).collect();
        Configuration { positions, facts: Vec::new(), deferred: Vec::new() }
    }

    /// A machine in which only a leaf and the states around it are known. It has no other regions.
    pub fn only_around(&self, leaf: StateId) -> Configuration {
        let mut machine = self.unstarted();
        machine.positions.fill(INACTIVE);
        for state in self.chart.lineage(leaf) {
            self.set_position(&mut machine, state);
        }
        machine
    }

    /// Where the generated code leaves a zone that is not active.
    fn blank(&self, zone: ZoneId) -> StateId {
        let zone = &self.program.layout[zone];
        if zone.can_be_inactive { INACTIVE } else { zone.positions[0] }
    }

    /// `None` for a zone outside the slice.
    pub(super) fn position(&self, machine: &Configuration, zone: ZoneId) -> Option<StateId> {
        Some(machine.positions[self.zone_indices[zone.0]?])
    }

    /// Does nothing for a state that is no position.
    pub(super) fn set_position(&self, machine: &mut Configuration, state: StateId) {
        if let Some(index) = self.zone_indices[self.program.layout.zone_of(state).0]
            && self.chart.is_position(state)
        {
            machine.positions[index] = state;
        }
    }

    pub(super) fn clear_position(&self, machine: &mut Configuration, zone: ZoneId) {
        if let Some(index) = self.zone_indices[zone.0] {
            machine.positions[index] = self.blank(zone);
        }
    }

    /// False for a state outside the slice.
    pub fn is_active(&self, machine: &Configuration, state: StateId) -> bool {
        let zone = self.program.layout.zone_of(state);
        let around_zone = self.chart[self.program.layout[zone].owner].parent;
        self.position(machine, zone).is_some_and(|position| self.chart.contains(state, position))
            && around_zone.is_none_or(|parent| self.is_active(machine, parent))
    }

    /// The innermost active states of the slice, in written order.
    pub fn leaves(&self, machine: &Configuration) -> Vec<StateId> {
        let mut active = machine.positions.clone();
        active.retain(|state| *state != INACTIVE && self.is_active(machine, *state));
        active.retain(|state| !self.chart[*state].children.iter().any(|region| self.has(*region)));
        active.sort();
        active
    }

    /// What is known of the timers and children of inactive states would keep equal machines apart.
    pub(super) fn without_stale_facts(&self, machine: &Configuration) -> Configuration {
        let mut fresh = machine.clone();
        fresh.facts.retain(|(fact, _)| match *fact {
            Fact::Holds(_) => true,
            Fact::Spent(timer) => self.is_active(machine, self.program.layout[timer].state),
            Fact::Finished(state) => self.is_active(machine, state),
        });
        fresh
    }
}

/// Only literal delays can be compared, and only within one state.
fn predecessors(chart: &Chart, program: &Program) -> Vec<Option<TimerId>> {
    let layout = &program.layout;
    let mut predecessors = vec![None; layout.timers.len()];
    for state in chart.state_ids() {
        let deadline = |timer: TimerId| Some((layout[timer].delay(chart)?.delay_literal()?, timer));
        let mut deadlines: Vec<_> = layout.own_timers(state).filter_map(deadline).collect();
        deadlines.sort();
        let mut last_after = None;
        for (_, timer) in deadlines {
            predecessors[timer.0] = last_after;
            if !layout[timer].repeats() {
                last_after = Some(timer);
            }
        }
    }
    predecessors
}

impl KnownRule {
    fn of(chart: &Chart, id: RuleId, spellings: &mut HashMap<String, usize>) -> Self {
        let rule = &chart[id];
        let arms = rule.choices.iter().flat_map(|choice| &choice.arm).map(|arm| KnownArm {
            condition: Logic::of(arm.condition.as_ref()),
            matches_anything: arm.is_total,
        });
        let patterns = rule.matchers().iter().map(|matcher| {
            let next = spellings.len();
            let spelling = *spellings.entry(spell(matcher.source.tokens.clone())).or_insert(next);
            PayloadPattern {
                spelling,
                literal: literal(matcher).map(|value| (matcher.message, value)),
            }
        });
        let errors = if let Trigger::Catch(errors) = &rule.trigger { &errors[..] } else { &[] };
        Self {
            condition: Logic::of(rule.condition.as_ref()),
            arms: arms.collect(),
            patterns: patterns.collect(),
            catches_all: errors.iter().any(|matcher| matcher.values.is_total()),
        }
    }
}

/// The number that a pattern asks for in the event itself, or in its first field and nowhere else.
fn literal(matcher: &Matcher) -> Option<i128> {
    match &matcher.values {
        Values::Fields(None, fields) if let [(key, only)] = &fields[..] => {
            only.literal().filter(|_| key == "0")
        }
        values => values.literal(),
    }
}
