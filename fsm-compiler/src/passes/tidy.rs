//! Removes the scaffolding of a microstep that the other passes have left without a use.

use crate::program::{
    ChildCommand, Op, Ops, Program, Purpose, Test, Value, any, merge_arms, rewrite_lists,
};

pub fn run(program: &mut Program) {
    for proc in &mut program.procs {
        if !matches!(proc.purpose, Purpose::Microstep(_)) || proc.is_split_off {
            continue;
        }
        rewrite_lists(&mut proc.ops, &mut remove_unused_labels);
        if !any(&proc.ops, notes_outcome) {
            remove_outcome(&mut proc.ops);
        }
        join_phases(&mut proc.ops);
    }
}

fn remove_unused_labels(list: &mut Ops) {
    for op in std::mem::take(list) {
        match op {
            Op::Block(label, ops) if !any(&ops, |op| *op == Op::Break(label)) => list.extend(ops),
            op => list.push(op),
        }
    }
}

fn notes_outcome(op: &Op) -> bool {
    matches!(
        op,
        Op::NoteOutcome(_)
            | Op::Lookup(_)
            | Op::Child(_, ChildCommand::Share | ChildCommand::Then, _)
    )
}

/// If every rule returns, then reaching the end is proof enough that nothing was picked.
fn remove_outcome(ops: &mut Ops) {
    if let [.., Op::If(Test::NothingPicked, missed), Op::Return(Value::Noted)] = &mut ops[..] {
        let missed = std::mem::take(missed);
        ops.truncate(ops.len() - 2);
        ops.extend(missed);
    }
}

/// A zone stages at most one choice, so its phases in a row need only one `match`.
fn join_phases(ops: &mut Ops) {
    for op in std::mem::take(ops) {
        match (ops.last_mut(), op) {
            (Some(Op::RunStaged(_, zone, arms)), Op::RunStaged(_, next_zone, next_arms))
                if *zone == next_zone =>
            {
                *arms = merge_arms(std::mem::take(arms).into_iter().chain(next_arms));
            }
            (_, op) => ops.push(op),
        }
    }
}
