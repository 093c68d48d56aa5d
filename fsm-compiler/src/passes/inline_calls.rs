//! Copies short shared procedures into their callers, where they read better than a call.

use crate::program::{Op, Ops, Proc, Program, Purpose, any, rewrite_lists, size};

pub fn run(program: &mut Program, most_ops: usize) {
    // The lowering adds a procedure after its callees, so those are done by its turn.
    let mut bodies: Vec<Option<Ops>> = Vec::new();
    for proc in &mut program.procs {
        rewrite_lists(&mut proc.ops, &mut |list| inline_into(list, &bodies));
        bodies.push(is_worth_inlining(proc, most_ops).then(|| proc.ops.clone()));
    }
}

fn inline_into(list: &mut Ops, bodies: &[Option<Ops>]) {
    for op in std::mem::take(list) {
        match &op {
            Op::Call(callee) if let Some(body) = &bodies[callee.0] => list.extend_from_slice(body),
            _ => list.push(op),
        }
    }
}

fn is_worth_inlining(proc: &Proc, most_ops: usize) -> bool {
    use Purpose::{
        ExitInside, FirstVisit, Forget, ReleaseRegions, Remember, RememberAll, RememberInside,
        Restart, Restore, Start,
    };
    let is_part_of_transitions = matches!(
        proc.purpose,
        Start
            | Restart
            | FirstVisit
            | Restore
            | Forget
            | ExitInside
            | Remember
            | RememberAll
            | RememberInside
            | ReleaseRegions
    );
    // Users' code would be compiled once for each copy, and report each mistake as often. An
    // `initial` rule also returns, which in a copy would leave the caller.
    let splices_code = |op: &Op| matches!(op, Op::TryRules(_) | Op::RunActions(_) | Op::Child(..));
    is_part_of_transitions && size(&proc.ops) <= most_ops && !any(&proc.ops, splices_code)
}
