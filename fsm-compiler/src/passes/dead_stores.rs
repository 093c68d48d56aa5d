//! Drops the clearing of a zone whose position is set by the very next operation.

use crate::program::{Cell, Op, Program, rewrite_lists};

pub fn run(program: &mut Program) {
    let layout = &program.layout;
    for proc in &mut program.procs {
        rewrite_lists(&mut proc.ops, &mut |list| {
            for op in std::mem::take(list) {
                if let Op::SetPosition(state) = op {
                    list.pop_if(|last| *last == Op::Clear(Cell::Position(layout.zone_of(state))));
                }
                list.push(op);
            }
        });
    }
}
