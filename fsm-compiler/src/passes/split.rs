//! Moves the arms of long switches into procedures of their own, because rustc's time grows faster
//! than the size of a function.

use super::Tuning;
use crate::model::{Chart, StateId};
use crate::program::{
    ChildCommand, Flag, Label, Layout, Op, Ops, Proc, ProcId, Program, Purpose, Signature, Test,
    any, size, visit,
};

pub fn run(chart: &Chart, program: &mut Program, tuning: &Tuning) {
    for id in program.proc_ids() {
        let Proc { purpose, signature, .. } = program[id];
        let mut ops = std::mem::take(&mut program.procs[id.0].ops);
        let mut splitter = Splitter {
            chart,
            procs: &mut program.procs,
            purpose,
            signature,
            most_ops: tuning.split_switches_above,
            holds_bindings: false,
        };
        use Purpose::{Act, CatchUp, Fire, Microstep, Poll, Tick};
        if matches!(purpose, Microstep(_) | Poll | Act | Tick | CatchUp) {
            splitter.split(&mut ops);
        } else if purpose == Fire && program.layout.timers.len() > tuning.split_timers_above {
            splitter.split_timers(&program.layout, &mut ops);
        }
        program.procs[id.0].ops = ops;
    }
}

/// Splits one procedure.
struct Splitter<'a> {
    chart: &'a Chart,
    procs: &'a mut Vec<Proc>,
    purpose: Purpose,
    signature: Signature,
    most_ops: usize,
    /// Whether a rule that has been staged by this point has bindings. They may borrow from the
    /// event or the machine, which a procedure would take whole.
    holds_bindings: bool,
}

impl Splitter<'_> {
    /// Goes through the switches that lead to rules and bodies, inner ones first.
    fn split(&mut self, list: &mut Ops) {
        for op in list.iter_mut() {
            if matches!(op, Op::Switch(..) | Op::Block(..) | Op::Lookup(_)) {
                op.branches_mut().into_iter().for_each(|branch| self.split(branch));
            } else {
                self.holds_bindings |= any(std::slice::from_ref(op), |op| self.stages_bindings(op));
            }
        }
        let switches = list.iter().filter(|op| matches!(op, Op::Switch(..)));
        let total: usize = switches.map(|op| size(std::slice::from_ref(op))).sum();
        if total <= self.most_ops || self.holds_bindings {
            return;
        }
        // Moving an arm that is nearly everything would add a call and shorten nothing.
        let worthwhile = 2..total - total / 8;
        for op in list {
            let Op::Switch(_, arms) = op else { continue };
            for (state, arm) in arms {
                if worthwhile.contains(&size(arm)) && self.can_move(arm) {
                    let part = self.add_part(*state, self.signature, std::mem::take(arm));
                    let has_result = self.signature != Signature::Plain;
                    arm.push(if has_result { Op::Delegate(part) } else { Op::Call(part) });
                }
            }
        }
    }

    fn stages_bindings(&self, op: &Op) -> bool {
        let Op::Stage(choice) = op else { return false };
        let rule = &self.chart[choice.0];
        !rule.bindings.is_empty() || rule.can_borrow()
    }

    fn split_timers(&mut self, layout: &Layout, ops: &mut Ops) {
        let [Op::NextTimer(_, arms)] = &mut ops[..] else { return };
        for (timer, arm) in arms {
            // The arm's last operation returns, and stays.
            let fire = ..arm.len() - 1;
            if size(&arm[fire]) > 1 {
                let part = arm.drain(fire).collect();
                arm.insert(
                    0,
                    Op::Call(self.add_part(layout[*timer].state, Signature::Plain, part)),
                );
            }
        }
    }

    fn add_part(&mut self, state: StateId, signature: Signature, ops: Ops) -> ProcId {
        self.procs
            .push(Proc { is_split_off: true, ..Proc::new(self.purpose, state, signature, ops) });
        ProcId(self.procs.len() - 1)
    }

    /// Whether an arm needs none of the locals and labels of its procedure.
    fn can_move(&self, arm: &[Op]) -> bool {
        let mut own_labels = Vec::new();
        let mut can_move = true;
        visit(arm, &mut |op| {
            if let Op::Block(label, _) = op {
                own_labels.push(*label);
            }
            can_move &= self.is_self_contained(op, &own_labels);
        });
        can_move
    }

    fn is_self_contained(&self, op: &Op, own_labels: &[Label]) -> bool {
        match op {
            Op::Break(label) => own_labels.contains(label),
            // Only `Delegate` passes a return on.
            Op::Return(_) => self.signature != Signature::Plain,
            // `Settled` is local, but is tested in the same arm that sets it.
            Op::SetFlag(flag) | Op::ClearFlag(flag) => {
                matches!(flag, Flag::Moved | Flag::Due | Flag::Settled | Flag::ChildLent(_))
            }
            // The embedded machines were asked before the switch, and left their answers in locals.
            Op::If(Test::Flag(Flag::ChildTook(_)), _) => false,
            Op::Child(_, command, _) => {
                !matches!(command, ChildCommand::Hand | ChildCommand::Share | ChildCommand::Then)
            }
            Op::Stage(_)
            | Op::RunStaged(..)
            | Op::NoteOutcome(_)
            | Op::Lookup(_)
            | Op::Dispatch(_)
            | Op::Loop(_)
            | Op::Continue
            | Op::NextRaised(_)
            | Op::NextDeferred(..)
            | Op::CountStep
            | Op::OfferTimer(_)
            | Op::NextTimer(..)
            | Op::CountTimer
            | Op::InitLocals(_)
            | Op::Store(_)
            | Op::StartChild(_) => false,
            Op::Call(_)
            | Op::Delegate(_)
            | Op::Switch(..)
            | Op::If(..)
            | Op::Block(..)
            | Op::TryRules(_)
            | Op::Choose(..)
            | Op::Goto(..)
            | Op::Recall(..)
            | Op::Enter(..)
            | Op::SetPosition(_)
            | Op::Clear(_)
            | Op::Body(..)
            | Op::RunActions(_)
            | Op::Record(..)
            | Op::SaveArguments(_)
            | Op::SetWayBack(..)
            | Op::GoBack(..)
            | Op::QueueDone(_)
            | Op::DiscardPending
            | Op::StartTimer(_)
            | Op::RestartAfterMiss(_)
            | Op::SpendTimer(_)
            | Op::Tick(_)
            | Op::Observe(_)
            | Op::Unreachable => true,
        }
    }
}
