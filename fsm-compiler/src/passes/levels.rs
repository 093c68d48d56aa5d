//! Turns the nested switches that pick a rule into one switch for each level, innermost first.
//!
//! Nested, they compile to a comparison for each level. In a row, LLVM makes them one jump. The two
//! mean the same because an arm that has changed the position never runs to its end.

use crate::model::StateId;
use crate::program::{Op, Ops, Program, Purpose, ZoneId};

type Arms = Vec<(StateId, Ops)>;

pub fn run(program: &mut Program) {
    for proc in &mut program.procs {
        if matches!(proc.purpose, Purpose::Microstep(_)) {
            level(&mut proc.ops);
        }
    }
}

/// Goes only through the search for a rule, and not into what a rule does.
fn level(list: &mut Ops) {
    for mut op in std::mem::take(list) {
        if matches!(op, Op::Switch(..) | Op::Block(..)) {
            op.branches_mut().into_iter().for_each(level);
        }
        match op {
            Op::Switch(zone, arms) => {
                list.extend(by_level(zone, arms).into_iter().map(|arms| Op::Switch(zone, arms)));
            }
            op => list.push(op),
        }
    }
}

fn by_level(zone: ZoneId, arms: Arms) -> Vec<Arms> {
    let mut levels = Vec::<Arms>::new();
    for (state, ops) in arms {
        let mut ops = ops.into_iter().peekable();
        let mut own_levels = Vec::new();
        let is_same_zone = |op: &Op| matches!(op, Op::Switch(inner, _) if *inner == zone);
        while let Some(Op::Switch(_, inner_arms)) = ops.next_if(is_same_zone) {
            own_levels.push(inner_arms);
        }
        let rest: Ops = ops.collect();
        if !rest.is_empty() {
            own_levels.push(vec![(state, rest)]);
        }
        levels.resize(levels.len().max(own_levels.len()), Arms::new());
        for (level, arms) in levels.iter_mut().zip(own_levels) {
            level.extend(arms);
        }
    }
    levels
}
