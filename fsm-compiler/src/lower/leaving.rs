//! Leaving states: their `exit` bodies, and dropping what they store.

use super::builder::{Lowering, only_if};
use crate::model::{ROOT, StateId, TransitionScope};
use crate::program::{BodyKind, Cell, ChildCommand, Observed, Op, Ops, Purpose, ZoneId};

/// How one rule goes through the states that it leaves.
#[derive(Clone, Copy)]
pub struct Departure {
    /// A state that is certain to be active. The path to it is straight-line code, and the machine
    /// is asked only about the rest.
    pub known: StateId,
    pub sharing: Sharing,
}

/// Whether a rule may call the procedures that it has in common with others.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    Shared,
    /// A procedure takes the whole machine by `&mut`, which Rust forbids while a part is borrowed.
    SpelledOut,
}

impl Departure {
    pub fn sharing_from(known: StateId) -> Self {
        Self { known, sharing: Sharing::Shared }
    }
}

impl Lowering<'_> {
    /// As [`each_active_child`](Self::each_active_child), without asking for what is known.
    pub fn each_child_left(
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

    /// What `lower` gives for the inside of a state. It is spelled out if the state is on the path
    /// to the known one, or if sharing is forbidden. Otherwise all rules call one procedure.
    pub fn leave_inside(
        &mut self,
        purpose: Purpose,
        state: StateId,
        departure: Departure,
        lower: impl FnOnce(&mut Self, Departure) -> Ops,
    ) -> Ops {
        // Spelling out a path through regions would cost their number times the number of rules.
        let is_on_path =
            self.chart.encloses(state, departure.known) && !self.chart.is_parallel(state);
        if is_on_path || departure.sharing == Sharing::SpelledOut {
            return lower(self, departure);
        }
        self.call_shared(purpose, state, |this| lower(this, Departure::sharing_from(state)))
    }

    pub fn exit_scope(&mut self, scope: TransitionScope, departure: Departure) -> Ops {
        match scope {
            TransitionScope::Inside(state) => self.exit_inside(state, departure),
            TransitionScope::Region(region) => self.exit(region, departure),
        }
    }

    pub fn exit(&mut self, state: StateId, departure: Departure) -> Ops {
        let own = &self.chart[state];
        let mut ops = self.exit_inside(state, departure);
        ops.extend(only_if(own.embed.is_some(), || {
            Op::Child(state, ChildCommand::Stop, Ops::new())
        }));
        if state != ROOT {
            ops.extend(self.observe(Observed::Exit(state)));
        }
        ops.extend(only_if(own.exit.is_some(), || Op::Body(state, BodyKind::Exit)));
        ops
    }

    fn exit_inside(&mut self, state: StateId, departure: Departure) -> Ops {
        self.leave_inside(Purpose::ExitInside, state, departure, |this, departure| {
            if this.chart.is_parallel(state) {
                let regions = this.chart[state].children.iter().rev();
                regions.flat_map(|region| this.exit(*region, departure)).collect()
            } else {
                this.each_child_left(state, departure.known, |this, child| {
                    this.exit(child, departure)
                })
            }
        })
    }

    /// Drops what the states of a scope store, innermost first.
    pub fn release(&mut self, scope: TransitionScope, known: StateId) -> Ops {
        let chart = self.chart;
        let layout = self.layout;
        let top = scope.state();
        let zone = layout.zone_of(top);
        let known = if chart.contains(top, known) { known } else { top };
        let path: Vec<_> = chart.lineage(known).take_while(|it| chart.contains(top, *it)).collect();
        // This is the outermost state on the path that has regions, or else `known`. Any of its
        // descendants may be active. Above it, only the path is.
        let uncertain = path.iter().copied().rfind(|it| chart.is_parallel(*it)).unwrap_or(known);

        let mut ops = self.call_shared(Purpose::ReleaseRegions, uncertain, |this| {
            layout.zones_within(chart, uncertain).rev().flat_map(|zone| this.clear(zone)).collect()
        });
        ops.extend(only_if(layout[zone].can_be_inactive, || Op::Clear(Cell::Position(zone))));
        for (depth, occupants) in layout[zone].inner.iter().enumerate().rev() {
            let cell = Cell::Inner(zone, depth);
            let holds_path_state = path.iter().any(|state| {
                layout.cell_of(*state) == Some(cell) && chart.leaves(&[scope], *state)
            });
            let next_occupant = occupants.get(occupants.partition_point(|it| *it <= uncertain));
            let holds_inner_state = next_occupant.is_some_and(|it| chart.contains(uncertain, *it));
            ops.extend(only_if(holds_path_state || holds_inner_state, || Op::Clear(cell)));
        }
        ops
    }

    /// Drops all that a zone stores, innermost first.
    fn clear(&self, id: ZoneId) -> Ops {
        let zone = &self.layout[id];
        let mut ops = only_if(zone.is_stored(), || Op::Clear(Cell::Position(id)));
        ops.extend((0..zone.inner.len()).rev().map(|depth| Op::Clear(Cell::Inner(id, depth))));
        ops
    }
}
