//! Drops the procedures that nothing calls, puts the rest after their callees, and works out their
//! effects anew.

use crate::model::Chart;
use crate::program::{Effects, Proc, ProcId, Program, Purpose, rewrite_lists};

pub fn run(chart: &Chart, program: &mut Program) {
    if program.constant_start.is_some() {
        program.entry.create = None;
        program.entry.start = None;
    }
    // The code of a state that nothing enters is still compiled, so that rustc checks it.
    let entering: Vec<_> =
        program.proc_ids().filter(|proc| program[*proc].purpose == Purpose::Enter).collect();
    let old = std::mem::take(&mut program.procs);
    let mut keeper = Keeper {
        new_ids: vec![None; old.len()],
        old: old.into_iter().map(Some).collect(),
        kept: Vec::new(),
    };
    for proc in entering {
        keeper.keep(proc);
    }
    for entry in program.entry.all_mut() {
        *entry = keeper.keep(*entry);
    }
    for mut proc in keeper.kept {
        proc.effects = Effects::of(&proc.ops, chart, &program.layout, &program.procs);
        program.procs.push(proc);
    }
}

struct Keeper {
    /// These two are indexed by the old ids.
    old: Vec<Option<Proc>>,
    new_ids: Vec<Option<ProcId>>,
    kept: Vec<Proc>,
}

impl Keeper {
    /// Keeps a procedure and all that it calls, and returns its new id.
    fn keep(&mut self, id: ProcId) -> ProcId {
        if let Some(new_id) = self.new_ids[id.0] {
            return new_id;
        }
        let mut proc = self.old[id.0].take().expect("no procedure calls itself");
        rewrite_lists(&mut proc.ops, &mut |list| {
            for callee in list.iter_mut().flat_map(|op| op.callees_mut()) {
                *callee = self.keep(*callee);
            }
        });
        self.kept.push(proc);
        *self.new_ids[id.0].insert(ProcId(self.kept.len() - 1))
    }
}
