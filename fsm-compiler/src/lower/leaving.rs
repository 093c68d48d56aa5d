//! Leaving states: their `exit` bodies, what is remembered of them, and dropping what they store.
//!
//! Each walk is straight-line code along the path to `known`, a state that the rule knows to be
//! active, and asks the machine only about the rest.

use super::lowering::{Lowering, when};
use super::{BodyKind, Cell, ChildCommand, Observed, Op, Ops, Slot};
use crate::model::{ChoiceId, End, ROOT, StateId, Unit};

/// How one rule goes through the states that it leaves.
#[derive(Clone, Copy)]
pub struct Walk {
    pub known: StateId,
    /// Keeps the walk out of procedures, which borrow the whole machine, so that what a condition
    /// has bound can stay borrowed.
    pub inline: bool,
}

impl Lowering<'_> {
    /// As [`each_active_child`](Self::each_active_child), using what is known.
    fn active_children(
        &mut self,
        state: StateId,
        known: StateId,
        mut lower: impl FnMut(&mut Self, StateId) -> Ops,
    ) -> Ops {
        match self.chart.child_toward(state, known) {
            Some(child) if !self.chart.is_parallel(state) => lower(self, child),
            _ => self.each_active_child(state, lower),
        }
    }

    /// What `lower` gives for the inside of a state: spelled out, or else shared by all rules.
    fn walk_inside(
        &mut self,
        verb: &'static str,
        state: StateId,
        walk: Walk,
        lower: impl FnOnce(&mut Self, Walk) -> Ops,
    ) -> Ops {
        // Spelled out, a way through regions would grow with their number times the rules'.
        if walk.inline || (self.chart.encloses(state, walk.known) && !self.chart.is_parallel(state))
        {
            lower(self, walk)
        } else {
            self.shared(verb, state, |this| lower(this, Walk { known: state, inline: false }))
        }
    }

    pub fn exit_unit(&mut self, unit: Unit, walk: Walk) -> Ops {
        match unit {
            Unit::Inside(state) => self.exit_inside(state, walk),
            Unit::Region(region) => self.exit(region, walk),
        }
    }

    pub fn exit(&mut self, state: StateId, walk: Walk) -> Ops {
        let own = &self.chart[state];
        let mut ops = self.exit_inside(state, walk);
        ops.extend(own.embed.iter().map(|_| Op::Child(state, ChildCommand::Stop, Ops::new())));
        if state != ROOT {
            ops.extend(self.observe(Observed::Exit(state)));
        }
        ops.extend(own.exit.iter().map(|_| Op::Body(state, BodyKind::Exit)));
        ops
    }

    fn exit_inside(&mut self, state: StateId, walk: Walk) -> Ops {
        self.walk_inside("exit_inside", state, walk, |this, walk| {
            if this.chart.is_parallel(state) {
                let regions = this.chart[state].children.iter().rev();
                regions.flat_map(|region| this.exit(*region, walk)).collect()
            } else {
                this.active_children(state, walk.known, |this, child| this.exit(child, walk))
            }
        })
    }

    /// Records what the histories among the states left will need, and sets ways back.
    pub fn remember(&mut self, choice: ChoiceId, walk: Walk) -> Ops {
        let (chart, memory) = (self.chart, &self.layout.memory);
        let mut ops = Ops::new();
        for unit in chart[choice].units.iter().filter(|_| !chart.histories.is_empty()) {
            ops.extend(match *unit {
                Unit::Inside(state) => self.remember_histories_inside(state, walk),
                Unit::Region(region) => self.remember_state(region, walk, false),
            });
        }
        for state in memory.interrupters(chart, choice) {
            let parent = chart.parent_of(End::State(state));
            let lower = |this: &mut Self| {
                this.active_children(parent, walk.known, |this, from| {
                    let mut ops = Ops::new();
                    if from != state && memory.is_returned_to(from) {
                        ops.extend(when(chart[from].arity > 0, || Op::SaveArguments(from)));
                        ops.extend(this.remember_state(from, walk, true));
                    }
                    ops.extend(when(from != state, || Op::Link { state, from }));
                    ops
                })
            };
            ops.extend(if chart.encloses(parent, walk.known) {
                lower(self)
            } else {
                self.shared("interrupt_with", state, lower)
            });
        }
        ops
    }

    fn remember_histories_inside(&mut self, state: StateId, walk: Walk) -> Ops {
        self.walk_inside("remember_inside", state, walk, |this, walk| {
            this.active_children(state, walk.known, |this, child| {
                this.remember_state(child, walk, false)
            })
        })
    }

    /// `deep` records all levels inside it; otherwise only what histories ask for.
    fn remember_state(&mut self, state: StateId, walk: Walk, deep: bool) -> Ops {
        let chart = self.chart;
        if !deep && chart[state].histories.is_empty() {
            return self.remember_histories_inside(state, walk);
        }
        // A shallow history shares its record with whatever restores all levels, so it keeps that whole.
        let deep = deep || self.layout.memory.is_restored_inside(state);
        let records = self.layout.memory.records_child(chart, state);
        let verb = if deep { "remember_all_of" } else { "remember" };
        self.walk_inside(verb, state, walk, |this, walk| {
            let mut ops = when(records && chart.is_parallel(state), || {
                Op::Record(Slot::Last(state), Some(state))
            });
            ops.extend(this.active_children(state, walk.known, |this, child| {
                let mut ops = when(records && !chart.is_parallel(state), || {
                    Op::Record(Slot::Last(state), Some(child))
                });
                ops.extend(when(chart[child].arity > 0, || Op::SaveArguments(child)));
                ops.extend(this.remember_state(child, walk, deep));
                ops
            }));
            ops
        })
    }

    /// Drops what the states of a unit store, innermost first.
    pub fn release(&mut self, unit: Unit, known: StateId) -> Ops {
        let (chart, layout, state) = (self.chart, self.layout, unit.state());
        let zone = layout.zone_of(state);
        // Nothing beside the path to the known state can be active, unless the path crosses regions.
        let known = if chart.contains(state, known) { known } else { state };
        let path: Vec<_> =
            chart.lineage(known).take_while(|outer| chart.contains(state, *outer)).collect();
        let widest = path.iter().copied().rfind(|outer| chart.is_parallel(*outer)).unwrap_or(known);
        let mut ops = self.shared("release_regions_of", widest, |_| {
            layout
                .zones_within(chart, widest)
                .rev()
                .flat_map(|zone| {
                    let inner = (0..layout[zone].inner.len())
                        .rev()
                        .map(move |depth| Cell::Inner(zone, depth));
                    layout[zone]
                        .is_stored()
                        .then_some(Cell::Position(zone))
                        .into_iter()
                        .chain(inner)
                })
                .map(Op::Clear)
                .collect()
        });
        ops.extend(when(layout[zone].has_off, || Op::Clear(Cell::Position(zone))));
        for (depth, occupants) in layout[zone].inner.iter().enumerate().rev() {
            let first_below = occupants.get(occupants.partition_point(|other| *other <= widest));
            let on_path = path.iter().any(|other| {
                layout.cell_of(*other) == Some(Cell::Inner(zone, depth))
                    && chart.leaves(&[unit], *other)
            });
            let is_left =
                on_path || first_below.is_some_and(|other| chart.contains(widest, *other));
            ops.extend(when(is_left, || Op::Clear(Cell::Inner(zone, depth))));
        }
        ops
    }
}
