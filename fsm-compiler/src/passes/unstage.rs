//! Runs staged rules where they are picked, wherever no code could tell.
//!
//! A microstep evaluates all conditions, and then runs all exits, all `do` blocks and all entries.
//! Running each region's rule whole, in turn, is faster and reads better.

use std::collections::{HashMap, HashSet};
use std::ops::BitOrAssign;

use crate::model::{Cause, Chart, ChoiceId, Kind, ROOT, RuleId, StateId, Trigger};
use crate::program::{
    Effects, Label, Op, Ops, Phase, Program, Purpose, Test, Value, rewrite_lists, visit,
};

pub fn run(chart: &Chart, program: &mut Program) {
    for id in program.proc_ids() {
        let Purpose::Microstep(cause) = program[id].purpose else { continue };
        let footprints = footprints(chart, program, &program[id].ops);
        if !footprints.is_empty() {
            let must_stay = rules_to_keep_staged(chart, cause, &footprints);
            unstage(&mut program.procs[id.0].ops, &must_stay);
        }
    }
}

/// What at least one of some rules does that another rule could notice.
#[derive(Clone, Copy, Default)]
struct Footprint {
    /// It has a condition, a `match` or a `goto`.
    tests: bool,
    /// One of those asks which states are active.
    asks_active: bool,
    /// Whether it is picked depends on the payload.
    tests_payload: bool,
    binds_payload: bool,
    /// Its blocks use a binding, which may be a `&mut` into the payload.
    may_change_payload: bool,
    has_ref_mut: bool,
    /// It does something observable in these phases.
    exits: bool,
    acts: bool,
    enters: bool,
    has_target: bool,
    /// It may be dropped, or cause another to be.
    may_conflict: bool,
}

impl BitOrAssign for Footprint {
    fn bitor_assign(&mut self, other: Self) {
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
        self.may_conflict |= other.may_conflict;
    }
}

impl Footprint {
    /// What can be read from the rule itself. `footprints` adds the effects of its phases.
    fn of_head(chart: &Chart, id: RuleId) -> Self {
        let rule = &chart[id];
        let asks_active = rule.tests().any(|code| {
            code.actives().next().is_some() || code.names_child() || code.times_child()
        });
        Self {
            tests: rule.tests().next().is_some(),
            asks_active,
            tests_payload: rule.matchers().iter().any(|matcher| !matcher.is_total)
                || matches!(rule.trigger, Trigger::Catch(_)),
            binds_payload: !rule.bindings.is_empty(),
            may_change_payload: chart.may_change_payload(id),
            has_ref_mut: rule.borrows_subject_mutably(),
            exits: chart.choices(id).any(|choice| leaves_awaited_final(chart, choice)),
            has_target: rule.choices.iter().any(|choice| !choice.scopes.is_empty()),
            ..Self::default()
        }
    }

    /// Whether it could be noticed that this rule runs whole before `later` rules are even picked.
    fn clashes_with(self, later: Self) -> bool {
        let has_code = self.exits || self.acts || self.enters;
        self.may_conflict
            || (has_code && (later.tests || later.exits))
            || (self.enters && later.acts)
            || (self.has_target && later.asks_active)
            || (self.may_change_payload && later.tests_payload)
            || (self.has_ref_mut && (later.tests_payload || later.binds_payload))
    }
}

/// Leaving a final is observable even without an `exit` body. It can change whether another
/// region's final completes their parent.
fn leaves_awaited_final(chart: &Chart, choice: ChoiceId) -> bool {
    let state = chart[choice.0].state;
    let region = chart.region_of(state);
    let is_left_final = |inner: StateId| {
        chart[inner].kind == Kind::Final && chart.leaves(&chart[choice].scopes, inner)
    };
    region != ROOT
        && chart.completed_by(region).skip(1).any(|outer| chart.awaits_done(outer))
        && chart.subtree(state).any(is_left_final)
}

/// The footprint of each rule that a microstep stages.
fn footprints(chart: &Chart, program: &Program, ops: &[Op]) -> HashMap<RuleId, Footprint> {
    let mut footprints = HashMap::<RuleId, Footprint>::new();
    let mut add = |ChoiceId(rule, _): ChoiceId, footprint: Footprint| {
        *footprints.entry(rule).or_insert_with(|| Footprint::of_head(chart, rule)) |= footprint;
    };
    visit(ops, &mut |op| {
        if let Op::Stage(choice) = op {
            add(*choice, Footprint::default());
        } else if let Op::If(Test::Reserve(_), staging) = op
            && let Some(Op::Stage(choice)) = staging.first()
        {
            add(*choice, Footprint { may_conflict: true, ..Footprint::default() });
        } else if let Op::RunStaged(phase, _, arms) = op {
            for (choice, ops) in arms {
                let shows = Effects::of(ops, chart, &program.layout, &program.procs).is_observable;
                let mut footprint = Footprint::default();
                match phase {
                    Phase::Announce | Phase::Exit => footprint.exits = shows,
                    Phase::Act | Phase::Release => footprint.acts = shows,
                    Phase::Enter => footprint.enters = shows,
                }
                add(*choice, footprint);
            }
        }
    });
    footprints
}

fn rules_to_keep_staged(
    chart: &Chart,
    cause: Cause,
    footprints: &HashMap<RuleId, Footprint>,
) -> HashSet<RuleId> {
    // A `defer` is never staged, but whether it matches can depend on the payload.
    let footprint = |rule: RuleId| {
        footprints.get(&rule).copied().unwrap_or_else(|| Footprint::of_head(chart, rule))
    };
    let has_clash = |group: &Vec<RuleId>| {
        let followers = chart.followers(group, footprint);
        group.iter().zip(followers).any(|(rule, later)| footprint(*rule).clashes_with(later.all))
    };
    let (clashing, mut others): (Vec<_>, Vec<_>) =
        chart.rival_groups(cause).into_iter().partition(has_clash);
    let mut staged: HashSet<_> = clashing.into_iter().flatten().collect();
    // A group stays staged as a whole, and so does any group that has a rule in common with it.
    while let Some(index) =
        others.iter().position(|group| group.iter().any(|it| staged.contains(it)))
    {
        staged.extend(others.swap_remove(index));
    }
    staged
}

/// Moves the phases of all other rules to where they are picked.
fn unstage(ops: &mut Ops, must_stay: &HashSet<RuleId>) {
    let mut transitions = HashMap::<ChoiceId, Ops>::new();
    ops.retain_mut(|op| {
        let Op::RunStaged(_, _, arms) = op else { return true };
        for (choice, part) in arms.extract_if(.., |(choice, _)| !must_stay.contains(&choice.0)) {
            transitions.entry(choice).or_default().extend(part);
        }
        !arms.is_empty()
    });
    rewrite_lists(ops, &mut |list| {
        let [Op::Stage(choice), Op::NoteOutcome(outcome), Op::Break(label)] = list[..] else {
            return;
        };
        if must_stay.contains(&choice.0) {
            return;
        }
        *list = transitions.remove(&choice).unwrap_or_default();
        match label {
            Label::Picking => list.push(Op::Return(Value::Picked(outcome))),
            _ => list.extend([Op::NoteOutcome(outcome), Op::Break(label)]),
        }
    });
}
