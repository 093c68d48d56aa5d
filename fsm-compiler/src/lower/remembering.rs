//! Recording the states that a rule leaves, for histories and for `previous`.

use super::builder::{Lowering, only_if};
use super::leaving::Departure;
use crate::model::{ChoiceId, StateId, TargetNode, TransitionScope};
use crate::program::{Op, Ops, Purpose, Signature, Slot, Test, Value, WayBack};

/// How much of a state's inside is recorded.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// What the histories in it ask for.
    ForHistories,
    /// The active states at every level.
    AllLevels,
}

impl Lowering<'_> {
    /// Records what the histories among the states left will need, and sets the way back of the
    /// state that is about to be entered.
    pub fn remember(&mut self, choice: ChoiceId, departure: Departure) -> Ops {
        let chart = self.chart;
        let mut ops = Ops::new();
        if !chart.histories.is_empty() {
            for scope in &chart[choice].scopes {
                ops.extend(match *scope {
                    TransitionScope::Inside(state) => self.remember_histories_in(state, departure),
                    TransitionScope::Region(region) => {
                        self.remember_state(region, Detail::ForHistories, departure)
                    }
                });
            }
        }
        for interrupter in self.layout.memory.interrupters(chart, choice) {
            ops.extend(self.set_way_back(interrupter, departure));
        }
        ops
    }

    /// A state that re-enters itself keeps the way back that it has.
    fn set_way_back(&mut self, interrupter: StateId, departure: Departure) -> Ops {
        let parent = self.chart.parent_of(TargetNode::State(interrupter));
        if let Some(left) = self.chart.child_toward(parent, departure.known) {
            if left == interrupter {
                return Ops::new();
            }
            let mut ops = self.remember_for_return(left, departure);
            ops.push(Op::SetWayBack(interrupter, WayBack::From(left)));
            return ops;
        }
        // The rule is the parent's, so which child it leaves is known only at run time.
        let find = self.shared_proc(Purpose::Interrupt, parent, Signature::FindsWayBack, |this| {
            this.each_active_child(parent, |this, left| {
                let mut ops = this.remember_for_return(left, Departure::sharing_from(left));
                ops.push(Op::Return(Value::WayBack(left)));
                ops
            })
        });
        let set = find.map(|find| Op::SetWayBack(interrupter, WayBack::FoundBy(find)));
        vec![Op::If(!Test::Active(interrupter), set.into_iter().collect())]
    }

    fn remember_for_return(&mut self, state: StateId, departure: Departure) -> Ops {
        if !self.layout.memory.is_returned_to(state) {
            return Ops::new();
        }
        self.remember_with_arguments(state, Detail::AllLevels, departure)
    }

    fn remember_with_arguments(
        &mut self,
        state: StateId,
        detail: Detail,
        departure: Departure,
    ) -> Ops {
        let mut ops = only_if(self.chart[state].arity > 0, || Op::SaveArguments(state));
        ops.extend(self.remember_state(state, detail, departure));
        ops
    }

    fn remember_histories_in(&mut self, state: StateId, departure: Departure) -> Ops {
        self.leave_inside(Purpose::RememberInside, state, departure, |this, departure| {
            this.each_child_left(state, departure.known, |this, child| {
                this.remember_state(child, Detail::ForHistories, departure)
            })
        })
    }

    fn remember_state(&mut self, state: StateId, detail: Detail, departure: Departure) -> Ops {
        let chart = self.chart;
        let memory = &self.layout.memory;
        if detail == Detail::ForHistories && chart[state].histories.is_empty() {
            return self.remember_histories_in(state, departure);
        }
        // A shallow history uses the same slots as a deep one. If it wrote only the top level, the
        // deep one would restore a mixture of two visits.
        let detail = if memory.is_restored_inside(state) { Detail::AllLevels } else { detail };
        let purpose = match detail {
            Detail::ForHistories => Purpose::Remember,
            Detail::AllLevels => Purpose::RememberAll,
        };
        let has_slot = memory.records_child(chart, state);
        let has_regions = chart.is_parallel(state);
        // A state with regions has no single child, so it records itself to show that it was visited.
        let record = |recorded: StateId| Op::Record(Slot::LastChild(state), Some(recorded));
        self.leave_inside(purpose, state, departure, |this, departure| {
            let mut ops = only_if(has_slot && has_regions, || record(state));
            ops.extend(this.each_child_left(state, departure.known, |this, child| {
                let mut ops = only_if(has_slot && !has_regions, || record(child));
                ops.extend(this.remember_with_arguments(child, detail, departure));
                ops
            }));
            ops
        })
    }
}
