//! Works out ahead of time what events do to a zone, where most of them run no code.
//!
//! A `match` on state and event mispredicts on irregular input, and a lookup does not. The table
//! comes from running the zone's own operations, so it cannot disagree with them.

use std::collections::HashSet;

use super::lowering::Lowering;
use super::{Op, Ops, Outcome, Signature, Subject, Value, ZoneId};
use crate::model::{Matcher, Message, RuleId, StateId};

/// With fewer transitions than this, a `match` compiles to as good, and reads better.
const FEWEST: usize = 4;
/// A table pays off while rules that run code are at most one in this many.
const CODE_ONE_IN: usize = 3;
/// A table may have this many entries for each rule, so that it grows no faster than the chart.
const ENTRIES_PER_RULE: usize = 64;

/// What each event does at each position of a zone.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The zone, which stores no data.
    pub zone: ZoneId,
    /// One row for each of the chart's [kinds of event](crate::model::Chart::event_kinds).
    pub rows: Vec<Vec<Entry>>,
    /// The operations that [`Entry::RunsCode`] still needs.
    pub fallback: Ops,
}

/// What one event does at one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// No rule of the zone is picked.
    Unhandled,
    /// A rule without a target is.
    Handled,
    /// The zone goes to this position.
    Goes(StateId),
    /// More happens than a table can say.
    RunsCode,
}

/// One event, run at one position.
struct Trial<'a> {
    lowering: &'a Lowering<'a>,
    zone: ZoneId,
    event: Message,
    position: StateId,
    outcome: Option<Outcome>,
}

enum Flow {
    Next,
    Leave,
}

impl Lowering<'_> {
    /// Wraps the operations that pick a zone's rules for an event in a lookup, if that is faster.
    pub fn tabulate(&mut self, zone: ZoneId, ops: Ops, may_split: bool) -> Ops {
        let (chart, positions) = (self.chart, &self.layout[zone].positions);
        let events = chart.event_kinds();
        let states = chart.subtree(self.layout[zone].owner);
        let rules: Vec<_> = states
            .flat_map(|state| chart.rules_of(state))
            .filter(|(_, rule)| !rule.matchers().is_empty())
            .map(|(id, _)| id)
            .collect();
        let has_code = |rule: RuleId| {
            chart[rule]
                .tests()
                .chain(chart.choices(rule).flat_map(|choice| chart.effects(choice)))
                .next()
                .is_some()
        };
        if !self.layout.is_plain(chart, zone)
            || positions.len() < 2
            || positions.len() * events.len() > rules.len() * ENTRIES_PER_RULE
            || rules.iter().filter(|rule| has_code(**rule)).count() * 2 > rules.len()
        {
            return ops;
        }
        let entry = |event, position| {
            Trial { lowering: self, zone, event, position, outcome: None }.entry(&ops)
        };
        let rows: Vec<Vec<_>> = events
            .iter()
            .map(|event| positions.iter().map(|position| entry(*event, *position)).collect())
            .collect();
        let count =
            |test: fn(&Entry) -> bool| rows.iter().flatten().filter(|entry| test(entry)).count();
        let with_code = count(|entry| *entry == Entry::RunsCode);
        if count(|entry| matches!(entry, Entry::Goes(_))) < FEWEST
            || with_code * CODE_ONE_IN > count(|entry| *entry != Entry::Unhandled)
        {
            return ops;
        }

        // A rule that can never run stays too if it has code or a pattern, so that rustc checks those.
        let is_checked = |rule: &RuleId| {
            has_code(*rule)
                || !chart[*rule].bindings.is_empty()
                || chart[*rule].matchers().iter().any(|matcher| matcher.source.has_fields())
        };
        let mut needed: HashSet<_> = rules.into_iter().filter(is_checked).collect();
        for (event, row) in events.iter().zip(&rows) {
            for (position, _) in
                positions.iter().zip(row).filter(|(_, entry)| **entry == Entry::RunsCode)
            {
                let rules = chart.lineage(*position).flat_map(|state| chart.rules_of(state));
                needed.extend(rules.filter(|(_, rule)| rule.can_match(*event)).map(|(id, _)| id));
            }
        }
        let mut fallback = self.only(&needed, &ops);
        if may_split {
            fallback = self.split("on_event", Signature::Offers(Subject::Event), fallback);
        }
        vec![Op::Lookup(Box::new(Table { zone, rows, fallback }), ops)]
    }

    /// The same operations without the other rules.
    fn only(&self, needed: &HashSet<RuleId>, ops: &[Op]) -> Ops {
        let mut kept = Ops::new();
        for op in ops {
            match op {
                Op::Try(arms) => {
                    let arms: Vec<_> =
                        arms.iter().filter(|(rule, _)| needed.contains(rule)).cloned().collect();
                    kept.extend((!arms.is_empty()).then_some(Op::Try(arms)));
                }
                Op::Switch(zone, arms) => {
                    let arms = arms.iter().map(|(state, ops)| (*state, self.only(needed, ops)));
                    let arms: Vec<_> = arms.filter(|(_, ops)| !ops.is_empty()).collect();
                    kept.extend((!arms.is_empty()).then_some(Op::Switch(*zone, arms)));
                }
                Op::Delegate(proc) => kept.extend(self.only(needed, &self.procs[proc.0].ops)),
                op => kept.push(op.clone()),
            }
        }
        kept
    }
}

impl Trial<'_> {
    fn entry(mut self, ops: &[Op]) -> Entry {
        match (self.run(ops), self.outcome) {
            (None, _) => Entry::RunsCode,
            (_, None) => Entry::Unhandled,
            (_, Some(Outcome::Handled)) => Entry::Handled,
            (_, Some(Outcome::Transitioned)) => Entry::Goes(self.position),
        }
    }

    /// `None` as soon as anything but the zone's position is involved.
    fn run(&mut self, ops: &[Op]) -> Option<Flow> {
        for op in ops {
            let flow = self.op(op)?;
            if !matches!(flow, Flow::Next) {
                return Some(flow);
            }
        }
        Some(Flow::Next)
    }

    fn op(&mut self, op: &Op) -> Option<Flow> {
        let Lowering { chart, layout, procs, .. } = self.lowering;
        match op {
            Op::Switch(zone, arms) if *zone == self.zone => {
                let before = arms.partition_point(|(state, _)| *state <= self.position);
                if let Some((_, ops)) =
                    arms[..before].last().filter(|(state, _)| chart.contains(*state, self.position))
                {
                    return self.run(ops);
                }
            }
            Op::Try(arms) => {
                for (rule, ops) in arms {
                    let rule = &chart[*rule];
                    let mut matchers = rule
                        .matchers()
                        .iter()
                        .filter(|matcher| matcher.matches_kind(self.event))
                        .peekable();
                    if rule.matchers().is_empty() || matchers.peek().is_some() {
                        let is_certain =
                            rule.condition.is_none() && matchers.any(Matcher::is_surely_total);
                        return is_certain.then(|| self.run(ops))?;
                    }
                }
            }
            Op::SetPosition(state) if layout.zone_of(*state) == self.zone => self.position = *state,
            Op::Call(proc) => _ = self.run(&procs[proc.0].ops)?,
            Op::Delegate(proc) => return self.run(&procs[proc.0].ops),
            Op::Note(outcome) => self.outcome = Some(*outcome),
            Op::Break(_) if self.outcome.is_some() => return Some(Flow::Leave),
            Op::Return(Value::Picked(outcome)) => {
                self.outcome = Some(*outcome);
                return Some(Flow::Leave);
            }
            _ => return None,
        }
        Some(Flow::Next)
    }
}
