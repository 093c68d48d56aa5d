//! Finds where a machine starts, if starting runs no code, so that it can be a `const`.

use crate::evaluate::{Abandoned, Abstraction, Call, Driver, Evaluator, Slice};
use crate::model::{Chart, ROOT, StateId};
use crate::program::{Flag, Layout, Op, Program};

/// The positions that starting sets.
pub fn find(chart: &Chart, program: &Program) -> Option<Vec<StateId>> {
    if Layout::stores(chart, ROOT) {
        return None;
    }
    let abstraction = Abstraction::new(chart, program, Slice::whole(&program.layout));
    let mut evaluator = Evaluator::new(&abstraction, OnlyPositions(Vec::new()));
    evaluator.make_call(Call::New).ok()?;
    Some(evaluator.driver.0)
}

/// Collects the positions that are set, and gives up at anything that a constant could not do.
struct OnlyPositions(Vec<StateId>);

impl Driver for OnlyPositions {
    fn before(&mut self, op: &Op) -> Result<(), Abandoned> {
        match op {
            Op::SetPosition(state) => self.0.push(*state),
            // The machine stores nothing, and its slots and queues start empty.
            Op::InitLocals(ROOT)
            | Op::Store(ROOT)
            | Op::Record(_, None)
            | Op::Recall(..)
            | Op::NextRaised(_)
            | Op::NextDeferred(..)
            | Op::DiscardPending => {}
            Op::Call(_)
            | Op::Switch(..)
            | Op::If(..)
            | Op::Block(..)
            | Op::Loop(_)
            | Op::Break(_)
            | Op::Return(_)
            | Op::SetFlag(Flag::Reaches(_)) => {}
            _ => return Err(Abandoned),
        }
        Ok(())
    }
}
