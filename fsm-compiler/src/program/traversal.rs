//! Ways to walk through operations, none of which follows calls.

use std::collections::HashMap;
use std::hash::Hash;

use super::{Op, Ops, ProcId, Test, WayBack};

/// The lists nested in an operation, by `&` or by `&mut`.
macro_rules! branches {
    ($op:expr, $iter:ident, $($mutability:tt)?) => {
        match $op {
            Op::If(_, ops)
            | Op::Block(_, ops)
            | Op::Loop(ops)
            | Op::NextDeferred(_, ops)
            | Op::Child(_, _, ops) => vec![ops],
            Op::Lookup(table) => vec![&$($mutability)? table.fallback],
            Op::Switch(_, arms) | Op::Goto(_, arms) => arms.$iter().map(|(_, ops)| ops).collect(),
            Op::TryRules(arms) => arms.$iter().map(|(_, ops)| ops).collect(),
            Op::RunStaged(_, _, arms) => arms.$iter().map(|(_, ops)| ops).collect(),
            Op::NextRaised(arms) => arms.$iter().map(|(_, ops)| ops).collect(),
            Op::NextTimer(_, arms) => arms.$iter().map(|(_, ops)| ops).collect(),
            Op::Choose(_, arms) => arms.$iter().collect(),
            Op::Recall(_, arms, otherwise) => {
                arms.$iter().map(|(_, ops)| ops).chain([otherwise]).collect()
            }
            Op::Call(_) | Op::Delegate(_) | Op::Dispatch(_) | Op::Enter(..) | Op::GoBack(..)
            | Op::SetWayBack(..) | without_lists_or_calls!() => Vec::new(),
        }
    };
}

/// The procedure that an operation itself calls, by `&` or by `&mut`.
macro_rules! callee {
    ($op:expr, $of_test:ident) => {
        match $op {
            Op::Call(proc)
            | Op::Delegate(proc)
            | Op::Dispatch(proc)
            | Op::Enter(proc, _)
            | Op::GoBack(_, proc)
            | Op::SetWayBack(_, WayBack::FoundBy(proc))
            | Op::NextDeferred(proc, _)
            | Op::NextTimer(proc, _) => vec![proc],
            Op::If(test, _) => test.$of_test(),
            Op::Switch(..)
            | Op::Block(..)
            | Op::Loop(_)
            | Op::TryRules(_)
            | Op::Lookup(_)
            | Op::Choose(..)
            | Op::Goto(..)
            | Op::Recall(..)
            | Op::RunStaged(..)
            | Op::NextRaised(_)
            | Op::Child(..)
            | Op::SetWayBack(_, WayBack::From(_))
            | without_lists_or_calls!() => Vec::new(),
        }
    };
}

macro_rules! without_lists_or_calls {
    () => {
        Op::Break(_)
            | Op::Continue
            | Op::Return(_)
            | Op::Stage(_)
            | Op::NoteOutcome(_)
            | Op::SetFlag(_)
            | Op::ClearFlag(_)
            | Op::InitLocals(_)
            | Op::Store(_)
            | Op::SetPosition(_)
            | Op::Clear(_)
            | Op::Body(..)
            | Op::RunActions(_)
            | Op::Record(..)
            | Op::SaveArguments(_)
            | Op::QueueDone(_)
            | Op::DiscardPending
            | Op::CountStep
            | Op::StartTimer(_)
            | Op::RestartAfterMiss(_)
            | Op::SpendTimer(_)
            | Op::Tick(_)
            | Op::OfferTimer(_)
            | Op::CountTimer
            | Op::StartChild(_)
            | Op::Observe(_)
            | Op::Unreachable
    };
}

/// The procedures that a test calls, by `&` or by `&mut`.
macro_rules! tested_callees {
    ($test:expr, $iter:ident, $recurse:ident) => {
        match $test {
            Test::Call(proc) => vec![proc],
            Test::Not(test) => test.$recurse(),
            Test::All(tests) | Test::Any(tests) => tests.$iter().flat_map(Test::$recurse).collect(),
            Test::Active(_)
            | Test::ChildFinished(..)
            | Test::ChildEndUnheard(_)
            | Test::AnyEndUnheard
            | Test::HasRoomToDefer
            | Test::GotoNamesChild(_)
            | Test::Flag(_)
            | Test::NothingPicked
            | Test::Queued
            | Test::FirstPoll(_)
            | Test::Reserve(_) => Vec::new(),
        }
    };
}

impl Op {
    /// The lists nested in it.
    pub fn branches(&self) -> Vec<&Ops> {
        branches!(self, iter,)
    }

    /// The same, to change.
    pub fn branches_mut(&mut self) -> Vec<&mut Ops> {
        branches!(self, iter_mut, mut)
    }

    /// The procedures that it calls itself, leaving out its nested lists.
    pub fn callees(&self) -> Vec<&ProcId> {
        callee!(self, callees)
    }

    /// The same, to change.
    pub fn callees_mut(&mut self) -> Vec<&mut ProcId> {
        callee!(self, callees_mut)
    }
}

impl Test {
    fn callees(&self) -> Vec<&ProcId> {
        tested_callees!(self, iter, callees)
    }

    fn callees_mut(&mut self) -> Vec<&mut ProcId> {
        tested_callees!(self, iter_mut, callees_mut)
    }
}

/// Visits every operation, outer ones first.
pub fn visit<'a>(ops: &'a [Op], each: &mut impl FnMut(&'a Op)) {
    for op in ops {
        each(op);
        for branch in op.branches() {
            visit(branch, each);
        }
    }
}

/// Lets `rewrite` change a list and every list nested in it, inner ones first.
pub fn rewrite_lists(ops: &mut Ops, rewrite: &mut impl FnMut(&mut Ops)) {
    for op in ops.iter_mut() {
        for branch in op.branches_mut() {
            rewrite_lists(branch, rewrite);
        }
    }
    rewrite(ops);
}

/// How many operations there are, nested ones included.
pub fn size(ops: &[Op]) -> usize {
    let mut size = 0;
    visit(ops, &mut |_| size += 1);
    size
}

/// Whether any operation passes a test, nested ones included.
pub fn any(ops: &[Op], test: impl Fn(&Op) -> bool + Copy) -> bool {
    ops.iter().any(|op| test(op) || op.branches().into_iter().any(|branch| any(branch, test)))
}

/// Joins the lists that have the same key into one arm, keeping their order.
pub fn merge_arms<Key: Copy + Eq + Hash>(
    parts: impl IntoIterator<Item = (Key, Ops)>,
) -> Vec<(Key, Ops)> {
    let mut arms = Vec::<(Key, Ops)>::new();
    let mut indices = HashMap::new();
    for (key, ops) in parts {
        let index = *indices.entry(key).or_insert_with(|| {
            arms.push((key, Ops::new()));
            arms.len() - 1
        });
        arms[index].1.extend(ops);
    }
    arms
}
