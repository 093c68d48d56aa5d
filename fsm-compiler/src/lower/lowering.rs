//! The state of the lowering, and the ways in which it assembles operations and procedures.

use std::collections::HashMap;

use super::effects::Summariser;
use super::{
    Effects, Flag, Label, Layout, Observed, Op, Ops, Proc, ProcId, Signature, Test, any, size,
};
use crate::model::{Chart, ROOT, StateId};

/// A shared sequence of at most this many operations is repeated rather than called.
const SHORT: usize = 3;
/// A `match` with more operations than this gets a procedure for each arm, because rustc's time
/// grows faster than the size of a function.
const LONG: usize = 400;

pub struct Lowering<'a> {
    pub chart: &'a Chart,
    pub layout: &'a Layout,
    pub procs: Vec<Proc>,
    /// Runs `always` rules and queued items until there are none.
    pub settle: Ops,
    pub has_always: bool,
    /// How many numbers [`Test::FirstPoll`] has used.
    pub polled: usize,
    shared: HashMap<(&'static str, usize), Ops>,
}

impl<'a> Lowering<'a> {
    pub fn new(chart: &'a Chart, layout: &'a Layout) -> Self {
        Self {
            chart,
            layout,
            procs: Vec::new(),
            settle: Ops::new(),
            has_always: false,
            polled: 0,
            shared: HashMap::new(),
        }
    }

    pub fn effects(&self, ops: &[Op]) -> Effects {
        Summariser { chart: self.chart, layout: self.layout, procs: &self.procs }.of(ops)
    }

    pub fn proc(&mut self, verb: &str, state: StateId, signature: Signature, ops: Ops) -> ProcId {
        let name = format!("{verb}_{}", self.chart.snake_name(state));
        self.procs.push(Proc {
            name,
            signature,
            effects: self.effects(&ops),
            ops,
            is_split_off: false,
        });
        ProcId(self.procs.len() - 1)
    }

    /// A procedure for one arm of a `match` that would be too long.
    pub fn part(&mut self, verb: &str, state: StateId, signature: Signature, ops: Ops) -> ProcId {
        let proc = self.proc(verb, state, signature, ops);
        self.procs[proc.0].is_split_off = true;
        proc
    }

    /// A procedure of the whole machine, unless it would be empty.
    pub fn phase(&mut self, verb: &str, signature: Signature, ops: Ops) -> Option<ProcId> {
        match ops[..] {
            [] => None,
            [Op::Call(proc)]
                if signature == Signature::Plain && self.procs[proc.0].signature == signature =>
            {
                Some(proc)
            }
            _ => Some(self.proc(verb, ROOT, signature, ops)),
        }
    }

    /// Lowers something once, however many rules need it.
    pub fn once(
        &mut self,
        verb: &'static str,
        key: usize,
        lower: impl FnOnce(&mut Self) -> Ops,
    ) -> Ops {
        if let Some(ops) = self.shared.get(&(verb, key)) {
            return ops.clone();
        }
        let ops = lower(self);
        self.shared.insert((verb, key), ops.clone());
        ops
    }

    /// As [`once`](Self::once), and in a procedure of its own unless it is short.
    pub fn shared(
        &mut self,
        verb: &'static str,
        state: StateId,
        lower: impl FnOnce(&mut Self) -> Ops,
    ) -> Ops {
        self.once(verb, state.0, |this| {
            let ops = lower(this);
            this.call_unless_short(verb, state, ops)
        })
    }

    fn call_unless_short(&mut self, verb: &str, state: StateId, ops: Ops) -> Ops {
        if size(&ops) <= SHORT
            && !any(&ops, |op| matches!(op, Op::Try(_) | Op::Act(_) | Op::Child(..)))
        {
            return ops;
        }
        vec![Op::Call(self.proc(verb, state, Signature::Plain, ops))]
    }

    /// What `lower` gives for each active child, in written order.
    pub fn each_active_child(
        &mut self,
        state: StateId,
        mut lower: impl FnMut(&mut Self, StateId) -> Ops,
    ) -> Ops {
        let arms =
            self.chart[state].children.iter().map(|child| (*child, lower(self, *child))).collect();
        self.switch(state, arms)
    }

    /// Runs the lists of those of a state's children that are active.
    pub fn switch(&self, state: StateId, arms: Vec<(StateId, Ops)>) -> Ops {
        if self.chart.is_parallel(state) || self.chart[state].children.len() == 1 {
            return arms.into_iter().flat_map(|(_, ops)| ops).collect();
        }
        let zone = self.layout.zone_of(state);
        let mut flat = Vec::new();
        for (child, mut ops) in arms {
            match &mut ops[..] {
                [] => {}
                [Op::Switch(inner, arms)] if *inner == zone => flat.append(arms),
                _ => flat.push((child, ops)),
            }
        }
        if flat.is_empty() { Ops::new() } else { vec![Op::Switch(zone, flat)] }
    }

    /// Moves the arms of a long switch into procedures, where they need none of this one's locals.
    pub fn split(&mut self, verb: &str, signature: Signature, mut ops: Ops) -> Ops {
        let whole = size(&ops);
        if whole <= LONG {
            return ops;
        }
        // Moving an arm that is nearly all of it would add a call and shorten nothing.
        let is_worth_moving = |arm: &Ops| (2..whole - whole / 8).contains(&size(arm));
        for op in &mut ops {
            let Op::Switch(_, arms) = op else { continue };
            for (state, arm) in
                arms.iter_mut().filter(|(_, arm)| is_worth_moving(arm) && stands_alone(arm))
            {
                let proc = self.part(verb, *state, signature, std::mem::take(arm));
                arm.push(if signature == Signature::Plain {
                    Op::Call(proc)
                } else {
                    Op::Delegate(proc)
                });
            }
        }
        ops
    }

    /// Visits the active states from `state` down, outermost first and in written order.
    pub fn walk(
        &mut self,
        verb: &str,
        signature: Signature,
        state: StateId,
        own: &mut dyn FnMut(&mut Self, StateId) -> Ops,
    ) -> Ops {
        let mut ops = own(self, state);
        let below =
            self.each_active_child(state, |this, child| this.walk(verb, signature, child, own));
        ops.extend(self.split(verb, signature, below));
        ops
    }

    pub fn observe(&self, observed: Observed) -> Ops {
        self.chart.observer.iter().map(|_| Op::Observe(observed)).collect()
    }

    /// Leaves the procedure at once if the machine has finished.
    pub fn unless_finished(&self, otherwise: Op) -> Ops {
        when(self.chart.can_finish(ROOT), || Op::If(is_done(self.chart, ROOT), vec![otherwise]))
    }
}

/// Turns switches that open the arms of another into one switch for each level, innermost first.
/// No arm may change the zone's position and then run to its end.
///
/// Nested, they compile to a comparison for each level. In a row, they become one jump.
pub fn level_by_level(ops: Ops) -> Ops {
    let [Op::Switch(zone, arms)] = &ops[..] else { return ops };
    let mut levels = Vec::<Vec<_>>::new();
    for (state, ops) in arms {
        let mut own = Vec::new();
        let mut rest = &ops[..];
        while let [Op::Switch(inner, arms), after @ ..] = rest
            && inner == zone
        {
            own.push(arms.clone());
            rest = after;
        }
        own.extend((!rest.is_empty()).then(|| vec![(*state, rest.to_vec())]));
        levels.resize(levels.len().max(own.len()), Vec::new());
        levels.iter_mut().zip(own).for_each(|(level, arms)| level.extend(arms));
    }
    levels.into_iter().map(|arms| Op::Switch(*zone, arms)).collect()
}

fn stands_alone(ops: &[Op]) -> bool {
    let mut labels = Vec::new();
    let mut is_closed = true;
    super::visit(ops, &mut |op| match op {
        Op::Block(label, _) => labels.push(*label),
        Op::Break(label) => is_closed &= labels.contains(label),
        Op::Pick(_) | Op::Note(_) | Op::Lookup(..) | Op::OfferTimer(..) => is_closed = false,
        Op::Set(flag, _) => {
            is_closed &=
                matches!(flag, Flag::Moved | Flag::Due | Flag::Settled | Flag::ChildLent(_))
        }
        Op::Child(_, command, _) => {
            is_closed &= !matches!(
                command,
                super::ChildCommand::Hand | super::ChildCommand::Share | super::ChildCommand::Then
            )
        }
        _ => {}
    });
    is_closed
}

pub fn when(condition: bool, op: impl FnOnce() -> Op) -> Ops {
    condition.then(op).into_iter().collect()
}

/// Labels a list if anything breaks out of it.
pub fn labelled(label: Label, ops: Ops) -> Ops {
    if any(&ops, |op| *op == Op::Break(label)) { vec![Op::Block(label, ops)] } else { ops }
}

/// Whether a state is active and done.
pub fn is_done(chart: &Chart, state: StateId) -> Test {
    if chart.is_parallel(state) {
        Test::All(chart[state].children.iter().map(|region| is_done(chart, *region)).collect())
    } else if chart[state].embed.is_some() {
        Test::All(vec![Test::Active(state), Test::ChildFinished(state, None)])
    } else {
        Test::Any(chart.finals(state).map(Test::Active).collect())
    }
}
