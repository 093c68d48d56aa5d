//! The state of the lowering, and the ways in which it assembles operations and procedures.

use std::collections::HashMap;

use crate::model::{Chart, HistoryId, ROOT, StateId};
use crate::program::{
    Effects, Label, Layout, Observed, Op, Ops, Poll, Proc, ProcId, Purpose, Signature, Value, any,
    is_done,
};

pub struct Lowering<'a> {
    pub chart: &'a Chart,
    pub layout: &'a Layout,
    /// A procedure is added once it is complete, so it comes after those that it calls.
    pub procs: Vec<Proc>,
    pub polls: Vec<Poll>,
    /// Runs `always` rules and queued items until there are none.
    pub settle: Ops,
    pub has_always: bool,
    /// For each history, the procedure that restores what it has recorded.
    pub resumptions: HashMap<HistoryId, ProcId>,
    /// The procedures that many rules share. `None` for one that would be empty.
    shared: HashMap<(Purpose, StateId), Option<ProcId>>,
}

impl<'a> Lowering<'a> {
    pub fn new(chart: &'a Chart, layout: &'a Layout) -> Self {
        Self {
            chart,
            layout,
            procs: Vec::new(),
            polls: Vec::new(),
            settle: Ops::new(),
            has_always: false,
            resumptions: HashMap::new(),
            shared: HashMap::new(),
        }
    }

    pub fn effects(&self, ops: &[Op]) -> Effects {
        Effects::of(ops, self.chart, self.layout, &self.procs)
    }

    pub fn add_proc(
        &mut self,
        purpose: Purpose,
        state: StateId,
        signature: Signature,
        ops: Ops,
    ) -> ProcId {
        let effects = self.effects(&ops);
        self.procs.push(Proc { effects, ..Proc::new(purpose, state, signature, ops) });
        ProcId(self.procs.len() - 1)
    }

    /// A procedure of the whole machine. There is none for an empty list. If a plain procedure
    /// would only call another plain one, that one is returned instead.
    pub fn machine_proc(
        &mut self,
        purpose: Purpose,
        signature: Signature,
        ops: Ops,
    ) -> Option<ProcId> {
        let is_plain = |proc: ProcId| self.procs[proc.0].signature == Signature::Plain;
        match ops[..] {
            [] => None,
            [Op::Call(proc)] if signature == Signature::Plain && is_plain(proc) => Some(proc),
            _ => Some(self.add_proc(purpose, ROOT, signature, ops)),
        }
    }

    /// A procedure that is lowered once, however many rules need it. `None` if it would be empty.
    pub fn shared_proc(
        &mut self,
        purpose: Purpose,
        state: StateId,
        signature: Signature,
        lower: impl FnOnce(&mut Self) -> Ops,
    ) -> Option<ProcId> {
        if let Some(proc) = self.shared.get(&(purpose, state)) {
            return *proc;
        }
        let ops = lower(self);
        let proc = (!ops.is_empty()).then(|| self.add_proc(purpose, state, signature, ops));
        self.shared.insert((purpose, state), proc);
        proc
    }

    /// A call to such a procedure, which takes and returns nothing.
    pub fn call_shared(
        &mut self,
        purpose: Purpose,
        state: StateId,
        lower: impl FnOnce(&mut Self) -> Ops,
    ) -> Ops {
        calls(self.shared_proc(purpose, state, Signature::Plain, lower))
    }

    /// Runs what `lower` gives for each of a state's children that is active, in written order.
    pub fn each_active_child(
        &mut self,
        state: StateId,
        mut lower: impl FnMut(&mut Self, StateId) -> Ops,
    ) -> Ops {
        let children = &self.chart[state].children;
        let mut arms: Vec<_> = children.iter().map(|child| (*child, lower(self, *child))).collect();
        if self.chart.is_parallel(state) || children.len() == 1 {
            return arms.into_iter().flat_map(|(_, ops)| ops).collect();
        }
        arms.retain(|(_, ops)| !ops.is_empty());
        only_if(!arms.is_empty(), || Op::Switch(self.layout.zone_of(state), arms))
    }

    /// Runs what `lower` gives for each active state from `state` down, outermost first and in
    /// written order.
    pub fn each_active_state(
        &mut self,
        state: StateId,
        lower: &mut dyn FnMut(&mut Self, StateId) -> Ops,
    ) -> Ops {
        let mut ops = lower(self, state);
        ops.extend(
            self.each_active_child(state, |this, child| this.each_active_state(child, lower)),
        );
        ops
    }

    /// Tells the observer, if the chart has one.
    pub fn observe(&self, observed: Observed) -> Ops {
        only_if(self.chart.observer.is_some(), || Op::Observe(observed))
    }

    /// Runs an operation if the machine has finished.
    pub fn if_finished(&self, op: Op) -> Ops {
        only_if(self.chart.can_finish(ROOT), || Op::If(is_done(self.chart, ROOT), vec![op]))
    }

    /// Puts a return before the operations, which is taken if the machine has finished.
    pub fn unless_finished(&self, ops: Ops) -> Ops {
        if ops.is_empty() {
            return ops;
        }
        [self.if_finished(Op::Return(Value::Missed)), ops].concat()
    }
}

/// A list of one operation, or an empty one. The condition is decided while compiling.
pub fn only_if(condition: bool, op: impl FnOnce() -> Op) -> Ops {
    condition.then(op).into_iter().collect()
}

/// A call to a procedure, if there is one.
pub fn calls(proc: Option<ProcId>) -> Ops {
    proc.map(Op::Call).into_iter().collect()
}

/// Puts a list in a block, if anything breaks out of it.
pub fn labelled(label: Label, ops: Ops) -> Ops {
    if any(&ops, |op| *op == Op::Break(label)) { vec![Op::Block(label, ops)] } else { ops }
}
