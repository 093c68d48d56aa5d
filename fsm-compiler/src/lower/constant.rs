//! Finds the start of a machine whose start runs no code.

use super::{EntryPoints, Op, Proc, Test};
use crate::model::{Chart, ROOT, StateId, Trigger};

/// The positions that starting sets, for `const INITIAL`.
pub fn initial_positions(
    chart: &Chart,
    procs: &[Proc],
    entry: &EntryPoints,
) -> Option<Vec<StateId>> {
    if super::Layout::stores(chart, ROOT) || chart[ROOT].enter.is_some() {
        return None;
    }
    let mut positions = Vec::new();
    follow(entry.start.map_or(&[], |start| &procs[start.0].ops), procs, &mut positions)?;
    let is_active = |state: StateId| {
        chart.lineage(state).all(|state| {
            chart[state].parent.is_none_or(|parent| {
                chart.is_parallel(parent)
                    || chart[parent].children.len() == 1
                    || positions.iter().any(|position| chart.contains(state, *position))
            })
        })
    };
    let may_move_on = chart
        .rules
        .iter()
        .any(|rule| matches!(rule.trigger, Trigger::Always) && is_active(rule.state));
    (!may_move_on).then_some(positions)
}

fn follow(ops: &[Op], procs: &[Proc], positions: &mut Vec<StateId>) -> Option<()> {
    for op in ops {
        match op {
            Op::SetPosition(state) => positions.push(*state),
            Op::Call(proc) => follow(&procs[proc.0].ops, procs, positions)?,
            Op::Recall(_, _, first_visit) => follow(first_visit, procs, positions)?,
            // Nothing has been queued, and the caller looks for `always` rules.
            Op::Record(_, None) | Op::Loop(_) => {}
            Op::If(Test::Any(reasons), _)
                if reasons.iter().all(|reason| matches!(reason, Test::Queued | Test::Flag(_))) => {}
            _ => return None,
        }
    }
    Some(())
}
