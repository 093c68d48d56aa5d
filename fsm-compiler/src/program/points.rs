//! Gives every operation of a program a number of its own.
//!
//! The verifier drops a run that reaches the same branch point as another in the same state, so
//! two different places must never have the same name.

use super::{Op, ProcId, Program};

/// The number of an operation. Those of one list have consecutive numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PointId(usize);

impl PointId {
    /// The operation that is `offset` further on in the same list.
    pub fn later(self, offset: usize) -> Self {
        Self(self.0 + offset)
    }
}

/// The numbering of one program.
pub struct Points {
    /// For each procedure, its first operation.
    procs: Vec<PointId>,
    /// For each operation, the first operation of each of its [branches](Op::branches).
    branches: Vec<Vec<PointId>>,
}

impl Points {
    /// Numbers a program.
    pub fn of(program: &Program) -> Self {
        let mut points = Self { procs: Vec::new(), branches: Vec::new() };
        for proc in &program.procs {
            let first = points.number(&proc.ops);
            points.procs.push(first);
        }
        points
    }

    fn number(&mut self, ops: &[Op]) -> PointId {
        let first = self.branches.len();
        self.branches.resize(first + ops.len(), Vec::new());
        for (offset, op) in ops.iter().enumerate() {
            let firsts = op.branches().into_iter().map(|branch| self.number(branch)).collect();
            self.branches[first + offset] = firsts;
        }
        PointId(first)
    }

    /// The first operation of a procedure.
    pub fn first_in_proc(&self, proc: ProcId) -> PointId {
        self.procs[proc.0]
    }

    /// The first operation in one of an operation's branches.
    pub fn first_in_branch(&self, op: PointId, branch: usize) -> PointId {
        self.branches[op.0][branch]
    }

    /// Visits every operation of a list that starts at `first`, outer ones first.
    pub fn visit<'a>(&self, ops: &'a [Op], first: PointId, each: &mut impl FnMut(PointId, &'a Op)) {
        for (offset, op) in ops.iter().enumerate() {
            let point = first.later(offset);
            each(point, op);
            for (index, branch) in op.branches().into_iter().enumerate() {
                self.visit(branch, self.first_in_branch(point, index), each);
            }
        }
    }
}
