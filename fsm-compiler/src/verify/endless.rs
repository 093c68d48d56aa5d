//! Cycles of `always` rules and raises that are certain never to end.
//!
//! This settles the machine from one leaf at a time, and gives up at anything that is in doubt.
//! Those cycles are left to the `steps` limit at run time.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::Diagnostics;
use crate::evaluate::{
    Abandoned, Abstraction, BranchPoint, Driver, Evaluator, Moment, Remark, Slice,
};
use crate::model::{Chart, Code, Message, ROOT, Rule, RuleId, StateId, Trigger};
use crate::program::{Op, Program, Purpose};

/// The search ends after this many steps for each state and rule, so that it grows with the chart.
const STEPS_PER_ITEM: usize = 2_000;
/// A message names at most this many rules of a cycle.
const MOST_QUOTED: usize = 8;

pub fn check(chart: &Chart, program: &Program, errors: &mut Diagnostics) {
    let Some(settle) = program.find(Purpose::Settle) else { return };
    let starts = starts(chart);
    if starts.is_empty() {
        return;
    }
    let abstraction = Abstraction::new(chart, program, Slice::whole(&program.layout));
    let watcher = Watcher {
        chart,
        seen: HashMap::new(),
        rules: Vec::new(),
        run: 0,
        is_in_doubt: false,
        steps_left: STEPS_PER_ITEM * (chart.states.len() + chart.rules.len()),
        cycles: Vec::new(),
    };
    let mut evaluator = Evaluator::new(&abstraction, watcher);
    for (leaf, raised) in starts {
        evaluator.driver.begin_run();
        evaluator.reset(abstraction.only_around(leaf));
        // The watcher keeps what matters, whether the machine settles or not.
        _ = evaluator.call_with_queue(settle, raised.as_slice());
    }
    let mut reported = HashSet::new();
    for cycle in evaluator.driver.cycles {
        let Some(first) = cycle.iter().copied().min() else { continue };
        if !reported.contains(&first) {
            report(chart, first, &cycle, errors);
            reported.extend(cycle);
        }
    }
}

/// Each leaf where a rule is certain to run, with the raised message that makes it, if any.
fn starts(chart: &Chart) -> Vec<(StateId, Option<Message>)> {
    let raises = chart.all_code().flat_map(Code::raises);
    let raised: HashSet<_> =
        raises.filter(|(_, is_certain)| *is_certain).map(|(it, _)| it).collect();
    let regions_interact = regions_interact(chart);
    let mut starts = Vec::new();
    for leaf in chart.state_ids().filter(|state| chart.is_leaf(*state)) {
        if regions_interact && chart.region_of(leaf) != ROOT {
            continue;
        }
        let rules = chart.lineage(leaf).flat_map(|state| chart.rules_of(state));
        for (_, rule) in rules.filter(|(_, rule)| rule.is_unconditional()) {
            let messages = rule.matchers().iter().map(|matcher| matcher.message);
            let heard = messages.filter(|it| *it != Message::AnyEvent && raised.contains(it));
            starts.extend(heard.map(|message| (leaf, Some(message))));
            starts.extend(matches!(rule.trigger, Trigger::Always).then_some((leaf, None)));
        }
    }
    starts
}

/// Whether one region could raise into another, or take the machine out of it. If not, a region's
/// cycle is endless wherever the others are.
fn regions_interact(chart: &Chart) -> bool {
    let reaches_other_regions = |rule: &Rule| {
        let region = chart.region_of(rule.state);
        let mut scopes = rule.choices.iter().flat_map(|choice| &choice.scopes);
        scopes.any(|scope| {
            !chart.contains(region, scope.state())
                || chart.subtree(rule.state).any(|state| chart.is_parallel(state))
        })
    };
    let mut always_rules =
        chart.rules.iter().filter(|rule| matches!(rule.trigger, Trigger::Always));
    chart.all_code().any(|code| code.raises().next().is_some())
        || chart.can_finish(ROOT)
        || always_rules.any(reaches_other_regions)
}

#[derive(Clone, Copy)]
struct Sighting {
    run: usize,
    rules_before: usize,
}

struct Watcher<'a> {
    chart: &'a Chart,
    /// The moments at which a round of settling has begun.
    seen: HashMap<Moment, Sighting>,
    /// The number of this run, and the rules that it has picked.
    run: usize,
    rules: Vec<RuleId>,
    is_in_doubt: bool,
    steps_left: usize,
    cycles: Vec<Vec<RuleId>>,
}

impl Watcher<'_> {
    fn begin_run(&mut self) {
        self.run += 1;
        self.rules.clear();
        self.is_in_doubt = false;
    }

    fn spend(&mut self, steps: usize) -> Result<(), Abandoned> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(Abandoned)?;
        Ok(())
    }
}

impl Driver for Watcher<'_> {
    fn before(&mut self, op: &Op) -> Result<(), Abandoned> {
        // A run begins in the middle of a machine's life, so it does not know what is remembered,
        // deferred or embedded by then. The arms of a `match` may ask about other regions.
        let needs_more =
            matches!(op, Op::Recall(..) | Op::NextDeferred(..) | Op::Child(..) | Op::Choose(..));
        if needs_more || self.is_in_doubt { Err(Abandoned) } else { self.spend(1) }
    }

    fn round(&mut self, _: BranchPoint, _: usize, now: &Moment) -> Result<(), Abandoned> {
        self.spend(now.weight())?;
        let Some(&earlier) = self.seen.get(now) else {
            self.seen
                .insert(now.clone(), Sighting { run: self.run, rules_before: self.rules.len() });
            return Ok(());
        };
        // From a moment that an earlier run has seen, this one would only follow that one.
        if earlier.run == self.run {
            self.cycles.push(self.rules[earlier.rules_before..].to_vec());
        }
        Err(Abandoned)
    }

    fn remark(&mut self, remark: Remark) {
        let (Remark::Picked { rule: id, .. } | Remark::Declined { rule: id, .. }) = remark else {
            return;
        };
        let rule = &self.chart[id];
        // `active!` could ask about a region whose position is not known.
        self.is_in_doubt |= !rule.is_unconditional() || rule.defers();
        self.rules.push(id);
    }
}

fn report(chart: &Chart, first: RuleId, cycle: &[RuleId], errors: &mut Diagnostics) {
    let quote = |rule: &RuleId| {
        let rule = &chart[*rule];
        format!("`{}` in `{}`", rule.text(), chart[rule.state].name)
    };
    let rules: Vec<_> = cycle.iter().take(MOST_QUOTED).map(quote).collect();
    let rules = rules.join(", then ");
    errors.error(
        chart[first].site(),
        format!("the machine would never settle: it runs {rules}, and then starts over"),
        "give one of these rules a condition, or a target outside the cycle",
    );
}
