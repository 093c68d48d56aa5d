//! Merges an arm that only switches on the same zone again into the outer switch.
//!
//! The lowering follows the tree of states, but a zone is one flat enum.

use crate::program::{Op, Program, rewrite_lists};

pub fn run(program: &mut Program) {
    for proc in &mut program.procs {
        rewrite_lists(&mut proc.ops, &mut |list| list.iter_mut().for_each(flatten));
    }
}

fn flatten(op: &mut Op) {
    let Op::Switch(zone, arms) = op else { return };
    for (state, mut ops) in std::mem::take(arms) {
        match &mut ops[..] {
            [Op::Switch(inner_zone, inner_arms)] if inner_zone == zone => arms.append(inner_arms),
            _ => arms.push((state, ops)),
        }
    }
}
