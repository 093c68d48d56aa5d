//! A program, a slice of it, and what is known of the Rust in its rules.

use std::collections::HashMap;

use super::slice::{Cue, Slice};
use super::snapshot::{OFF, Snapshot};
use crate::lower::{Program, ZoneId};
use crate::model::{Chart, Logic, Matcher, Message, RuleId, StateId, Trigger};
use crate::syntax::{Values, spell};

pub struct Model<'a> {
    pub chart: &'a Chart,
    pub program: &'a Program,
    pub slice: Slice,
    /// The zones in the slice.
    pub zones: Vec<ZoneId>,
    /// The kinds of event that can change the slice.
    pub events: Vec<Message>,
    /// For each state in the slice, where a snapshot has the position of its zone.
    pub places: Vec<Option<usize>>,
    /// Indexed by [`RuleId`].
    pub rules: Vec<Known>,
}

/// What is known of one rule.
pub struct Known {
    pub condition: Logic,
    /// For each arm of its `match`: its condition, and whether its pattern matches anything.
    pub arms: Vec<(Logic, bool)>,
    /// For each of its matchers.
    pub patterns: Vec<Pattern>,
    /// For a `catch`, whether it takes any error.
    pub catches_all: bool,
    /// For a timer, the `after`s of its state that are certain to be due before it.
    pub waits_for: Vec<RuleId>,
}

/// A pattern that only some payloads match.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// The same for patterns that are written alike.
    pub number: usize,
    /// The value, if it is just one literal.
    pub literal: Option<(Message, i128)>,
}

impl<'a> Model<'a> {
    pub fn new(chart: &'a Chart, program: &'a Program, watched: &[StateId]) -> Self {
        let layout = &program.layout;
        let slice = Slice::around(chart, layout, watched);
        let zones: Vec<_> = layout.zone_ids().filter(|zone| slice.zones[zone.0]).collect();
        let places =
            chart.state_ids().map(|state| zones.binary_search(&layout.zone_of(state)).ok());
        let mut events = chart.event_kinds();
        events.retain(|event| slice.hears(Cue::Message(*event)));
        let mut spellings = HashMap::new();
        let rules = chart.rule_ids().map(|rule| Known::of(chart, rule, &mut spellings)).collect();
        Self { chart, program, places: places.collect(), slice, zones, events, rules }
    }

    pub fn has(&self, state: StateId) -> bool {
        self.places[state.0].is_some()
    }

    /// The position of an inactive zone.
    pub fn blank(&self, zone: ZoneId) -> usize {
        let zone = &self.program.layout[zone];
        if zone.has_off { OFF } else { zone.positions[0].0 }
    }

    /// A machine that has not started.
    pub fn empty(&self) -> Snapshot {
        let positions = self.zones.iter().map(|zone| self.blank(*zone)).collect();
        Snapshot { positions, facts: Vec::new(), kept: Vec::new() }
    }

    pub fn is_active(&self, snapshot: &Snapshot, state: StateId) -> bool {
        let Some(place) = self.places[state.0] else { return false };
        let (position, owner) =
            (snapshot.positions[place], self.program.layout[self.zones[place]].owner);
        self.chart.contains(state, StateId(position))
            && self.chart[owner].parent.is_none_or(|parent| self.is_active(snapshot, parent))
    }

    /// The innermost active states of the slice, in written order.
    pub fn leaves(&self, snapshot: &Snapshot) -> Vec<StateId> {
        let mut active: Vec<_> =
            snapshot.positions.iter().map(|position| StateId(*position)).collect();
        active.retain(|state| state.0 != OFF && self.is_active(snapshot, *state));
        active.retain(|state| !self.chart[*state].children.iter().any(|region| self.has(*region)));
        active.sort();
        active
    }

    /// Whether a frame can always pass without a change. If so, whatever several `when`s do in
    /// one frame they can also do in a frame each.
    pub fn frames_can_idle(&self) -> bool {
        let chart = self.chart;
        let mut bodies = chart.states.iter().flat_map(|state| &state.update);
        let must_raise =
            bodies.any(|code| self.has(code.state) && code.raises().any(|(_, certain)| certain));
        let mut rules =
            chart.rules.iter().zip(&self.rules).filter(|(rule, _)| self.has(rule.state));
        !must_raise
            && rules.all(|(rule, known)| match rule.trigger {
                Trigger::When | Trigger::Then => can_be(&known.condition, false),
                Trigger::While(_) => {
                    can_be(&known.condition, false) && can_be(&known.condition, true)
                }
                _ => true,
            })
    }
}

/// Whether a condition can have this value whatever states are active.
fn can_be(logic: &Logic, value: bool) -> bool {
    match (logic, value) {
        (Logic::In(state), _) => state.is_none(),
        (Logic::Not(logic), _) => can_be(logic, !value),
        (Logic::All(parts), true) | (Logic::Any(parts), false) => {
            parts.iter().all(|part| can_be(part, value))
        }
        (Logic::All(parts) | Logic::Any(parts), _) => parts.iter().any(|part| can_be(part, value)),
    }
}

impl Known {
    fn of(chart: &Chart, id: RuleId, spellings: &mut HashMap<String, usize>) -> Self {
        let rule = &chart[id];
        let arms = rule.choices.iter().flat_map(|choice| &choice.arm);
        let patterns = rule.matchers().iter().map(|matcher| {
            let next = spellings.len();
            let number = *spellings.entry(spell(matcher.source.tokens.clone())).or_insert(next);
            Pattern { number, literal: literal(matcher).map(|value| (matcher.message, value)) }
        });
        Self {
            condition: Logic::of(rule.condition.as_ref()),
            arms: arms.map(|arm| (Logic::of(arm.condition.as_ref()), arm.is_total)).collect(),
            patterns: patterns.collect(),
            catches_all: matches!(&rule.trigger, Trigger::Catch(errors) if errors.iter().any(|it| it.values.is_total())),
            waits_for: chart.afters_due_before(id).collect(),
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
