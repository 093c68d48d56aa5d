//! What each operation does to the control state. The Rust that `emit` writes must do the same.

use super::configuration::Fact;
use super::driver::Question;
use super::moment::{Item, Local};
use super::{BranchPoint, Driver, Evaluator, Flow, Reply, Source, Stop};
use crate::model::{ChoiceId, StateId};
use crate::program::{
    Cell, Flag, Label, Op, Ops, ProcId, Remembered, Slot, TimerId, TimerKind, Value, WayBack,
    ZoneId,
};

impl<D: Driver> Evaluator<'_, D> {
    pub(super) fn op(&mut self, op: &Op) -> Flow {
        let abstraction = self.abstraction;
        match op {
            Op::Call(proc) | Op::Enter(proc, _) => drop(self.call(*proc)?),
            Op::Delegate(proc) => match self.call(*proc)? {
                Reply::Missed => {}
                reply => return Err(Stop::Return(reply)),
            },
            Op::Dispatch(proc) => self.dispatch(*proc)?,
            Op::Switch(zone, arms) => self.switch(*zone, arms)?,
            Op::If(test, ops) => {
                if self.test(test)? {
                    self.branch(0, ops)?;
                }
            }
            Op::Block(label, ops) => match self.branch(0, ops) {
                Err(Stop::Break(left)) if left == *label => {}
                flow => flow?,
            },
            Op::Loop(ops) => self.repeat(ops)?,
            Op::Break(label) => return Err(Stop::Break(*label)),
            Op::Continue => return Err(Stop::Continue),
            Op::Return(value) => return Err(Stop::Return(self.reply(*value))),

            Op::TryRules(arms) => {
                for (index, (rule, ops)) in arms.iter().enumerate() {
                    if self.is_enabled(*rule)? {
                        return self.branch(index, ops);
                    }
                }
            }
            Op::Lookup(_) => {
                unreachable!("tables are made by evaluating, after all else that does")
            }
            Op::Choose(rule, arms) => {
                let index = self.choose_arm(*rule)?;
                self.branch(index, &arms[index])?;
            }
            Op::Goto(choice, arms) => {
                let named = self.now.locals().find_map(|local| match local {
                    Local::Named(by, state) if by == *choice => Some(state),
                    _ => None,
                });
                self.run_arm(arms, named).unwrap_or(Ok(()))?;
            }
            Op::Recall(remembered, arms, otherwise) => self.recall(*remembered, arms, otherwise)?,
            Op::Stage(choice) => self.now.stack.push(Local::Staged(*choice)),
            Op::RunStaged(_, zone, arms) => {
                self.run_arm(arms, self.staged_in(*zone)).unwrap_or(Ok(()))?;
            }
            Op::NoteOutcome(_) => self.now.add(Local::Noted),
            Op::SetFlag(Flag::Moved) => {
                self.now.has_moved = true;
                self.now.to_offer = 0..self.now.machine.deferred.len();
            }
            Op::ClearFlag(Flag::Moved) => self.now.has_moved = false,
            Op::SetFlag(flag) => self.now.add(Local::Flag(*flag)),
            Op::ClearFlag(flag) => self.now.remove(Local::Flag(*flag)),

            Op::Store(state) | Op::SetPosition(state) => self.place(*state),
            Op::Clear(Cell::Position(zone)) => {
                abstraction.clear_position(&mut self.now.machine, *zone)
            }
            Op::Body(state, kind) => {
                self.run_blocks(
                    abstraction.chart[*state].body(*kind),
                    Source::Body(*state, *kind),
                )?;
            }
            Op::RunActions(choice) => self.run_actions(*choice)?,

            Op::Record(slot, state) => self.record(*slot, *state),
            Op::SetWayBack(state, way) => self.set_way_back(*state, *way)?,
            Op::GoBack(state, proc) => {
                let way_back = self.now.machine.slot(Slot::WayBack(*state));
                self.call_with(*proc, way_back.map(Local::WayBack))?;
            }

            Op::QueueDone(state) => {
                if abstraction.has(*state) {
                    self.enqueue(Item::Done(*state))?;
                }
            }
            Op::NextRaised(arms) => self.next_raised(arms)?,
            Op::NextDeferred(proc, ops) => self.next_deferred(*proc, ops)?,
            Op::DiscardPending => {
                self.now.queue.clear();
                self.now.machine.deferred.clear();
            }

            // An `every` that is spent only fires less often, which is allowed for already.
            Op::StartTimer(timer) | Op::RestartAfterMiss(timer) => {
                self.now.machine.set(Fact::Spent(*timer), None);
            }
            Op::SpendTimer(timer) => self.now.machine.set(Fact::Spent(*timer), Some(0)),
            Op::OfferTimer(timer) => {
                if self.may_be_earliest(*timer) {
                    self.offered_timers.push(*timer);
                }
            }
            Op::NextTimer(earliest, arms) => self.next_timer(*earliest, arms)?,

            Op::StartChild(state) => self.start_child(*state)?,
            Op::Child(state, command, on_finish) => {
                self.drive_child(*state, *command, on_finish)?
            }
            Op::Unreachable => return Err(Stop::Abandoned),

            // These change only data, time or counts.
            Op::InitLocals(_)
            | Op::Clear(Cell::Inner(..))
            | Op::SaveArguments(_)
            | Op::CountStep
            | Op::Tick(_)
            | Op::CountTimer
            | Op::Observe(_) => {}
        }
        Ok(())
    }

    /// `None` if no arm has the key.
    pub(super) fn run_arm<Key: PartialEq>(
        &mut self,
        arms: &[(Key, Ops)],
        key: Option<Key>,
    ) -> Option<Flow> {
        let key = key?;
        let index = arms.iter().position(|(other, _)| *other == key);
        self.steps += index.unwrap_or(arms.len()) / 4;
        Some(self.branch(index?, &arms[index?].1))
    }

    fn switch(&mut self, zone: ZoneId, arms: &[(StateId, Ops)]) -> Flow {
        let Some(position) = self.abstraction.position(&self.now.machine, zone) else {
            return Ok(());
        };
        // A state comes before all that it contains, so only the last arm up to there can match.
        match arms.partition_point(|(state, _)| *state <= position).checked_sub(1) {
            Some(index) if self.abstraction.chart.contains(arms[index].0, position) => {
                self.branch(index, &arms[index].1)
            }
            _ => Ok(()),
        }
    }

    fn repeat(&mut self, ops: &[Op]) -> Flow {
        let start = BranchPoint { op: self.at, question: Question::Round };
        for round in 0.. {
            self.driver.round(start, round, &self.now)?;
            match self.branch(0, ops) {
                Ok(()) | Err(Stop::Continue) => {}
                Err(Stop::Break(Label::Loop)) => break,
                flow => return flow,
            }
        }
        Ok(())
    }

    fn reply(&self, value: Value) -> Reply {
        match value {
            Value::Missed => Reply::Missed,
            Value::Noted if !self.now.has(Local::Noted) => Reply::Missed,
            Value::Dispatched if self.now.has(Local::Dispatched(Reply::Missed)) => Reply::Missed,
            Value::Picked(_) | Value::Noted | Value::Dispatched => Reply::Picked,
            Value::Deferred => Reply::Deferred,
            Value::WayBack(sibling) => Reply::WayBack(self.way_back_from(sibling)),
        }
    }

    fn staged_in(&self, zone: ZoneId) -> Option<ChoiceId> {
        let chart = self.abstraction.chart;
        let layout = &self.abstraction.program.layout;
        self.now.locals().find_map(|local| match local {
            Local::Staged(choice) if layout.zone_of(chart[choice.0].state) == zone => Some(choice),
            _ => None,
        })
    }

    fn recall(
        &mut self,
        remembered: Remembered,
        arms: &[(StateId, Ops)],
        otherwise: &[Op],
    ) -> Flow {
        let (parent, held) = match remembered {
            Remembered::LastChild(parent) => {
                (parent, self.now.machine.slot(Slot::LastChild(parent)))
            }
            Remembered::GivenWayBack(parent) => {
                let given =
                    |local| if let Local::WayBack(state) = local { Some(state) } else { None };
                (parent, self.now.locals().find_map(given))
            }
        };
        if !self.abstraction.has(parent) {
            return Ok(());
        }
        self.run_arm(arms, held).unwrap_or_else(|| self.branch(arms.len(), otherwise))
    }

    fn record(&mut self, slot: Slot, state: Option<StateId>) {
        let (Slot::LastChild(owner) | Slot::WayBack(owner)) = slot;
        if self.abstraction.has(owner) {
            self.now.machine.set(Fact::Holds(slot), state.map(|state| state.0));
        }
    }

    fn way_back_from(&self, sibling: StateId) -> Option<StateId> {
        if self.abstraction.program.layout.memory.is_held(sibling) {
            return self.now.machine.slot(Slot::WayBack(sibling));
        }
        Some(sibling)
    }

    fn set_way_back(&mut self, state: StateId, way: WayBack) -> Flow {
        let start = match way {
            WayBack::From(sibling) => self.way_back_from(sibling),
            WayBack::FoundBy(proc) => match self.call(proc)? {
                Reply::WayBack(start) => start,
                Reply::Missed | Reply::Picked | Reply::Deferred => None,
            },
        };
        let next = |earlier: &StateId| self.now.machine.slot(Slot::WayBack(*earlier));
        let mut way = std::iter::successors(start, next).take(self.abstraction.chart.states.len());
        if !way.any(|earlier| earlier == state) {
            self.record(Slot::WayBack(state), start);
        }
        Ok(())
    }

    fn may_be_earliest(&self, id: TimerId) -> bool {
        let machine = &self.now.machine;
        let timer = &self.abstraction.program.layout[id];
        let is_spent = |timer| machine.fact(Fact::Spent(timer)).is_some();
        let is_running = match timer.kind {
            TimerKind::Child => machine.fact(Fact::Finished(timer.state)).is_none(),
            TimerKind::After(_) | TimerKind::Every(_) => !is_spent(id),
        };
        self.abstraction.has(timer.state)
            && is_running
            && self.abstraction.predecessor(id).is_none_or(is_spent)
    }

    /// Fires at most one timer in a call. The machine settles after each, so whatever several do
    /// in one call they can also do in a call each.
    fn next_timer(&mut self, earliest: ProcId, arms: &[(TimerId, Ops)]) -> Flow {
        if self.now.has_fired {
            return Ok(());
        }
        self.offered_timers.clear();
        self.call(earliest)?;
        let Some(due) = self.guess_optional(Question::Timer, self.offered_timers.len())? else {
            return Ok(());
        };
        self.now.has_fired = true;
        let TimerId(index) = self.offered_timers[due];
        self.branch(index, &arms[index].1)
    }
}
