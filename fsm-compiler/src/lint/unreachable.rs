//! `unreachable_state`: walks the lowered program once, taking every branch whose state can be active.

use super::{Item, Linter};
use crate::model::{Chart, Lint, ROOT, StateId};
use crate::program::{Op, Ops, Program};

impl Linter<'_> {
    pub(super) fn unreachable_states(&mut self) {
        let chart = self.chart;
        for state in chart.state_ids() {
            if !self.entered[state.0]
                && chart[state].parent.is_some_and(|parent| self.entered[parent.0])
            {
                let name = &chart[state].name;
                let message = format!("no path from the start enters `{name}`");
                let help =
                    format!("give a reachable state a rule with `=> {name}`, remove the state");
                self.report(Lint::UnreachableState, Item::State(state), name, message, &help);
            }
        }
    }
}

pub fn entered_states(chart: &Chart, program: &Program) -> Vec<bool> {
    let mut walk = Walk {
        chart,
        program,
        entered: vec![false; chart.states.len()],
        called: vec![false; program.procs.len()],
        waiting: vec![Vec::new(); chart.states.len()],
        open: Vec::new(),
    };
    let entry = &program.entry;
    let calls = [entry.start, entry.handle, entry.update, entry.advance];
    walk.open.extend(calls.into_iter().flatten().map(|proc| &program[proc].ops));
    walk.enter(ROOT);
    while let Some(ops) = walk.open.pop() {
        ops.iter().for_each(|op| walk.op(op));
    }
    walk.entered
}

struct Walk<'a> {
    chart: &'a Chart,
    program: &'a Program,
    entered: Vec<bool>,
    called: Vec<bool>,
    /// For each state, what can run only once it has been entered.
    waiting: Vec<Vec<&'a Ops>>,
    open: Vec<&'a Ops>,
}

impl<'a> Walk<'a> {
    fn op(&mut self, op: &'a Op) {
        let chart = self.chart;
        op.callees().into_iter().for_each(|proc| self.call(proc.0));
        match op {
            Op::SetPosition(state) | Op::Store(state) => self.enter(*state),
            Op::Switch(_, arms) => arms.iter().for_each(|(state, ops)| self.after(*state, ops)),
            Op::Recall(_, arms, otherwise) => {
                arms.iter().for_each(|(state, ops)| self.after(*state, ops));
                self.open.push(otherwise);
            }
            Op::TryRules(arms) => {
                arms.iter().for_each(|(rule, ops)| self.after(chart[*rule].state, ops))
            }
            Op::RunStaged(_, _, arms) => {
                arms.iter().for_each(|(choice, ops)| self.after(chart[choice.0].state, ops));
            }
            _ => self.open.extend(op.branches()),
        }
    }

    fn call(&mut self, proc: usize) {
        if !std::mem::replace(&mut self.called[proc], true) {
            self.open.push(&self.program.procs[proc].ops);
        }
    }

    fn after(&mut self, state: StateId, ops: &'a Ops) {
        if self.entered[state.0] { &mut self.open } else { &mut self.waiting[state.0] }.push(ops);
    }

    fn enter(&mut self, state: StateId) {
        if std::mem::replace(&mut self.entered[state.0], true) {
            return;
        }
        self.open.append(&mut self.waiting[state.0]);
        let chart = self.chart;
        // An only child and a region may have no position to set.
        let children = &chart[state].children;
        let implied = children.iter().filter(|_| children.len() == 1 || chart.is_parallel(state));
        chart[state].parent.iter().chain(implied).for_each(|other| self.enter(*other));
    }
}
