//! Shares the runs of `exit` and `enter` bodies that many rules have in common.
//!
//! Spelled out in each rule they read best, but then rustc's work grows with rules times depth.

use std::collections::HashMap;

use crate::model::{Chart, StateId};
use crate::program::{
    Arguments, BodyKind, Op, Ops, Proc, ProcId, Program, Purpose, Signature, rewrite_lists,
};

/// An operation that only leaves or enters a state above the leaves.
#[derive(Clone, Copy)]
struct Link {
    /// [`Purpose::ExitChain`] or [`Purpose::EnterChain`].
    purpose: Purpose,
    state: StateId,
}

struct Chains<'a> {
    chart: &'a Chart,
    procs: &'a mut Vec<Proc>,
    /// The chains made so far. Two runs with the same purpose and ends hold the same operations,
    /// because one line of descent joins the ends and each state has one procedure that enters it.
    known: HashMap<(Purpose, StateId, StateId), ProcId>,
}

pub fn run(chart: &Chart, program: &mut Program) {
    let ids = program.proc_ids();
    let mut chains = Chains { chart, procs: &mut program.procs, known: HashMap::new() };
    for id in ids {
        let mut ops = std::mem::take(&mut chains.procs[id.0].ops);
        rewrite_lists(&mut ops, &mut |list| list.iter_mut().for_each(|op| chains.share_in(op)));
        chains.procs[id.0].ops = ops;
    }
}

impl Chains<'_> {
    fn share_in(&mut self, op: &mut Op) {
        let Op::TryRules(arms) = op else { return };
        for (rule, ops) in arms {
            // A procedure takes the whole machine, of which this rule may have borrowed a part.
            if !self.chart[*rule].can_borrow() {
                *ops = self.share(std::mem::take(ops));
            }
        }
    }

    fn share(&mut self, ops: Ops) -> Ops {
        let chart = self.chart;
        let ops: Vec<_> = ops.into_iter().map(|op| (self.link(&op), op)).collect();
        let continues = |a: Link, b: Link| {
            a.purpose == b.purpose
                && (chart.contains(a.state, b.state) || chart.contains(b.state, a.state))
                && chart.region_of(a.state) == chart.region_of(b.state)
        };
        let mut shared = Ops::new();
        for run in ops.chunk_by(|(a, _), (b, _)| a.zip(*b).is_some_and(|(a, b)| continues(a, b))) {
            let ops = run.iter().map(|(_, op)| op.clone());
            match run {
                [(Some(first), _), .., (Some(last), _)] => {
                    shared.push(Op::Call(self.chain(*first, *last, ops)));
                }
                _ => shared.extend(ops),
            }
        }
        shared
    }

    fn link(&self, op: &Op) -> Option<Link> {
        let link = match op {
            Op::Body(state, BodyKind::Exit) => Link { purpose: Purpose::ExitChain, state: *state },
            Op::Enter(proc, Arguments::None) => {
                Link { purpose: Purpose::EnterChain, state: self.procs[proc.0].state }
            }
            _ => return None,
        };
        (!self.chart.is_leaf(link.state)).then_some(link)
    }

    /// The new procedure gets its effects, and its place in the order, from the pass `unused`.
    fn chain(&mut self, first: Link, last: Link, ops: impl Iterator<Item = Op>) -> ProcId {
        *self.known.entry((first.purpose, first.state, last.state)).or_insert_with(|| {
            self.procs.push(Proc::new(first.purpose, first.state, Signature::Plain, ops.collect()));
            ProcId(self.procs.len() - 1)
        })
    }
}
