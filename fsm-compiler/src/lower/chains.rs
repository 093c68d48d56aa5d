//! In a large chart, shares the runs of `exit` and `enter` bodies that many rules have in common.
//!
//! Spelled out in each rule they read best, but then rustc's work grows with rules times depth.

use super::lowering::Lowering;
use super::{Arguments, BodyKind, Op, Ops, Signature};
use crate::model::StateId;

/// Charts with more states than this are large.
pub const LARGE: usize = 128;

impl Lowering<'_> {
    /// The state above the leaves that an operation leaves or enters, if that is all that it does.
    fn crossed(&self, op: &Op) -> Option<(&'static str, StateId)> {
        let crossed = match op {
            Op::Body(state, BodyKind::Exit) => ("exit_up_from", *state),
            Op::Enter(proc, Arguments::None) => match self.procs[proc.0].signature {
                Signature::Enters(state) => ("enter_down_from", state),
                _ => return None,
            },
            _ => return None,
        };
        (!self.chart.is_leaf(crossed.1)).then_some(crossed)
    }

    pub fn share_chains(&mut self, ops: Ops) -> Ops {
        let chart = self.chart;
        if chart.states.len() <= LARGE {
            return ops;
        }
        let steps: Vec<_> = ops.into_iter().map(|op| (self.crossed(&op), op)).collect();
        // Along one line of descent, the two ends say what lies between.
        let runs = steps.chunk_by(|(a, _), (b, _)| {
            a.zip(*b).is_some_and(|((verb, a), (same, b))| {
                verb == same
                    && (chart.contains(a, b) || chart.contains(b, a))
                    && chart.region_of(a) == chart.region_of(b)
            })
        });
        let mut shared = Ops::new();
        for run in runs {
            let ops = run.iter().map(|(_, op)| op.clone());
            match run {
                [(Some((verb, first)), _), .., (Some((_, last)), _)] => {
                    shared.extend(self.once(verb, first.0 * chart.states.len() + last.0, |this| {
                        vec![Op::Call(this.proc(verb, *first, Signature::Plain, ops.collect()))]
                    }));
                }
                _ => shared.extend(ops),
            }
        }
        shared
    }
}
