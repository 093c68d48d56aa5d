//! Which procedures the emitted code calls.

use super::{EntryPoints, Op, ProcId, Program, Signature, Test};
use crate::model::ROOT;

impl Program {
    /// Indexed by procedure. Tables and a constant start leave some without callers.
    pub fn used_procs(&self) -> Vec<bool> {
        let EntryPoints {
            create,
            start,
            handle,
            update,
            advance,
            stop,
            catch_up,
            poll,
            act,
            then,
            tick,
            earliest,
            fire,
        } = self.entry;
        // A state that nothing enters still has its code compiled.
        let mut is_used: Vec<_> = self
            .procs
            .iter()
            .map(|proc| matches!(proc.signature, Signature::Enters(state) if state != ROOT))
            .collect();
        let starting = [Some(create), start].into_iter().filter(|_| self.initial.is_none());
        for entry in starting
            .chain([handle, update, advance, stop, catch_up, poll, act, then, tick, earliest, fire])
            .flatten()
        {
            is_used[entry.0] = true;
        }
        for (id, proc) in self.procs.iter().enumerate().rev() {
            if is_used[id] {
                calls(&proc.ops, &mut |callee| is_used[callee.0] = true);
            }
        }
        is_used
    }
}

/// As [`visit`](super::visit), but with a table's fallback in place of what the table stands for.
pub fn visit_emitted(ops: &[Op], each: &mut impl FnMut(&Op)) {
    for op in ops {
        each(op);
        match op {
            Op::Lookup(table, _) => visit_emitted(&table.fallback, each),
            _ => op.branches().into_iter().for_each(|branch| visit_emitted(branch, each)),
        }
    }
}

fn calls(ops: &[Op], each: &mut impl FnMut(ProcId)) {
    visit_emitted(ops, &mut |op| match op {
        Op::Call(proc)
        | Op::Delegate(proc)
        | Op::Dispatch(proc)
        | Op::Enter(proc, _)
        | Op::NextKept(proc, _)
        | Op::NextTimer(proc, _) => each(*proc),
        Op::If(test, _) => tested_calls(test, each),
        _ => {}
    });
}

fn tested_calls(test: &Test, each: &mut impl FnMut(ProcId)) {
    match test {
        Test::Call(proc) => each(*proc),
        Test::Not(test) => tested_calls(test, each),
        Test::All(tests) | Test::Any(tests) => {
            tests.iter().for_each(|test| tested_calls(test, each))
        }
        _ => {}
    }
}
