//! Works out ahead of time what events do to a zone, where most of them run no code.
//!
//! A `match` on state and event mispredicts on irregular input, and a lookup does not. Each entry
//! comes from evaluating the zone's own operations, so the table cannot disagree with them.

use std::collections::{HashMap, HashSet};

use super::TableThresholds;
use crate::evaluate::{Abandoned, Abstraction, Driver, Evaluator, Remark, Slice};
use crate::model::{Cause, Chart, Matcher, Message, RuleId, StateId};
use crate::program::{
    Entry, Flag, Label, Layout, Op, Ops, Outcome, PointId, Program, Purpose, Table, Value, ZoneId,
    rewrite_lists,
};

pub fn run(chart: &Chart, program: &mut Program, thresholds: &TableThresholds) {
    let Some(on_event) = program.find(Purpose::Microstep(Cause::EVENT)) else { return };
    let abstraction = Abstraction::new(chart, program, Slice::whole(&program.layout));
    let tabulator = Tabulator { chart, abstraction: &abstraction, thresholds };
    let points = &abstraction.points;
    let mut tables = HashMap::new();
    points.visit(&program[on_event].ops, points.first_in_proc(on_event), &mut |point, op| {
        if let Op::Block(Label::Zone(zone), ops) = op {
            let table = tabulator.table(*zone, ops, points.first_in_branch(point, 0));
            tables.extend(table.map(|table| (*zone, table)));
        }
    });
    rewrite_lists(&mut program.procs[on_event.0].ops, &mut |list| {
        for op in list {
            if let Op::Block(Label::Zone(zone), ops) = op
                && let Some(table) = tables.remove(zone)
            {
                *ops = vec![Op::Lookup(Box::new(table))];
            }
        }
    });
}

struct Tabulator<'a> {
    chart: &'a Chart,
    abstraction: &'a Abstraction<'a>,
    thresholds: &'a TableThresholds,
}

impl Tabulator<'_> {
    /// A table for the operations that pick a zone's rule, if that is faster.
    fn table(&self, zone: ZoneId, ops: &[Op], first: PointId) -> Option<Table> {
        let chart = self.chart;
        let layout = &self.abstraction.program.layout;
        let positions = &layout[zone].positions;
        // A table cannot tell the states around the region that their rules are to be tried.
        let reports_misses = matches!(ops.last(), Some(Op::SetFlag(Flag::Reaches(_))));
        if !layout.is_plain(chart, zone) || positions.len() < 2 || reports_misses {
            return None;
        }
        let states = chart.subtree(layout[zone].owner);
        let rules = states.flat_map(|state| chart.rules_of(state));
        let rules: Vec<_> =
            rules.filter(|(_, rule)| !rule.matchers().is_empty()).map(|(id, _)| id).collect();
        let events = chart.event_kinds();
        if !self.is_promising(&rules, positions.len() * events.len()) {
            return None;
        }

        let trial = |event| Trial {
            chart,
            layout,
            zone,
            event,
            outcome: None,
            destination: None,
            depends_on_rust: false,
        };
        let mut evaluator = Evaluator::new(self.abstraction, trial(Message::AnyEvent));
        let mut entry = |event: Message, position: StateId| {
            evaluator.driver = trial(event);
            evaluator.place(position);
            let result = evaluator.offer_to_ops(event, ops, first);
            evaluator.driver.entry(result, position)
        };
        let rows: Vec<Vec<_>> = events
            .iter()
            .map(|event| positions.iter().map(|position| entry(*event, *position)).collect())
            .collect();
        if !self.pays_off(&rows) {
            return None;
        }

        let mut needed: HashSet<_> = rules.into_iter().filter(|it| self.has_rust(*it)).collect();
        for (event, row) in events.iter().zip(&rows) {
            for (position, _) in positions.iter().zip(row).filter(|(_, it)| **it == Entry::RunsCode)
            {
                let rules = chart.lineage(*position).flat_map(|state| chart.rules_of(state));
                needed.extend(rules.filter(|(_, rule)| rule.can_match(*event)).map(|(id, _)| id));
            }
        }
        let is_packed = positions.len() <= self.thresholds.packed_up_to;
        Some(Table { zone, rows, is_packed, fallback: keep_rules(ops, &needed) })
    }

    /// A quick look at the rules, before any entry is worked out.
    fn is_promising(&self, rules: &[RuleId], entries: usize) -> bool {
        let with_code = rules.iter().filter(|rule| self.has_code(**rule)).count();
        // One rule without code can fill many entries, so this is more lenient than `pays_off`.
        let leniently = self.thresholds.code_one_in.saturating_sub(1);
        entries <= rules.len() * self.thresholds.entries_per_rule
            && with_code * leniently <= rules.len()
    }

    fn pays_off(&self, rows: &[Vec<Entry>]) -> bool {
        let count = |test: fn(&&Entry) -> bool| rows.iter().flatten().filter(test).count();
        let transitions = count(|entry| matches!(entry, Entry::Goes(_)));
        let with_code = count(|entry| **entry == Entry::RunsCode);
        let handled = count(|entry| **entry != Entry::Unhandled);
        transitions >= self.thresholds.fewest_transitions
            && with_code * self.thresholds.code_one_in <= handled
    }

    fn has_code(&self, rule: RuleId) -> bool {
        let actions = self.chart.choices(rule).flat_map(|choice| self.chart.actions(choice));
        self.chart[rule].tests().chain(actions).next().is_some()
    }

    /// Such a rule is emitted even if it can never run, so that rustc checks it.
    fn has_rust(&self, id: RuleId) -> bool {
        let rule = &self.chart[id];
        self.has_code(id)
            || !rule.bindings.is_empty()
            || rule.matchers().iter().any(|matcher| matcher.source.has_fields())
    }
}

/// The same search for a rule, among only some of the rules.
fn keep_rules(ops: &[Op], needed: &HashSet<RuleId>) -> Ops {
    let kept = ops.iter().filter_map(|op| match op {
        Op::TryRules(arms) => {
            let arms: Vec<_> =
                arms.iter().filter(|(rule, _)| needed.contains(rule)).cloned().collect();
            (!arms.is_empty()).then_some(Op::TryRules(arms))
        }
        Op::Switch(zone, arms) => {
            let arms = arms.iter().map(|(state, ops)| (*state, keep_rules(ops, needed)));
            let arms: Vec<_> = arms.filter(|(_, ops)| !ops.is_empty()).collect();
            (!arms.is_empty()).then_some(Op::Switch(*zone, arms))
        }
        op => Some(op.clone()),
    });
    kept.collect()
}

/// Watches one event at one position, and gives up as soon as more than the position is involved.
struct Trial<'a> {
    chart: &'a Chart,
    layout: &'a Layout,
    zone: ZoneId,
    event: Message,
    outcome: Option<Outcome>,
    destination: Option<StateId>,
    /// Whether it takes users' Rust to know which rule is picked.
    depends_on_rust: bool,
}

impl Trial<'_> {
    fn entry(&self, result: Result<(), Abandoned>, position: StateId) -> Entry {
        match self.outcome {
            _ if result.is_err() || self.depends_on_rust => Entry::RunsCode,
            None => Entry::Unhandled,
            Some(Outcome::Handled) => Entry::Handled,
            Some(Outcome::Transitioned) => Entry::Goes(self.destination.unwrap_or(position)),
        }
    }
}

impl Driver for Trial<'_> {
    fn before(&mut self, op: &Op) -> Result<(), Abandoned> {
        let is_own = |state| self.layout.zone_of(state) == self.zone;
        match op {
            Op::Switch(zone, _) if *zone == self.zone => {}
            Op::SetPosition(state) if is_own(*state) => self.destination = Some(*state),
            Op::NoteOutcome(outcome) | Op::Return(Value::Picked(outcome)) => {
                self.outcome = Some(*outcome);
            }
            Op::Break(_) if self.outcome.is_some() => {}
            Op::TryRules(_) | Op::Call(_) => {}
            _ => return Err(Abandoned),
        }
        Ok(())
    }

    fn remark(&mut self, remark: Remark) {
        let (Remark::Picked { rule, .. } | Remark::Declined { rule, .. }) = remark else { return };
        let rule = &self.chart[rule];
        // The evaluator takes some names for bindings, but how a machine runs must not rest on that.
        let mut matchers = rule.matchers().iter().filter(|it| it.matches_kind(self.event));
        self.depends_on_rust |= rule.condition.is_some() || !matchers.any(Matcher::is_surely_total);
    }
}
