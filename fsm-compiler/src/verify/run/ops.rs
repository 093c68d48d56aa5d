//! What each operation does to the control state. This mirrors `emit::body`.

use super::{Exit, Item, Local, Reply, Runner, address};
use crate::lower::{
    BodyKind, Cell, Flag, Label, Op, Ops, ProcId, Raised, Slot, Subject, Test, Timer, Value,
};
use crate::model::{Message, StateId};
use crate::verify::snapshot::Fact;
use crate::verify::story::{Remark, Source};

/// A loop is watched for repeating itself after this many rounds.
const FEW_ROUNDS: usize = 8;

impl Runner<'_> {
    pub(super) fn ops(&mut self, ops: &[Op]) -> Result<(), Exit> {
        for op in ops {
            self.steps += 1;
            self.now.place[0] = address(op);
            self.op(op)?;
        }
        Ok(())
    }

    fn arm<Key>(
        &mut self,
        arms: &[(Key, Ops)],
        is_it: impl Fn(&Key) -> bool,
    ) -> Option<Result<(), Exit>> {
        let found = arms.iter().position(|(key, _)| is_it(key));
        self.steps += found.unwrap_or(arms.len()) / 4;
        Some(self.ops(&arms[found?].1))
    }

    fn op(&mut self, op: &Op) -> Result<(), Exit> {
        let (model, chart) = (self.model, self.model.chart);
        match op {
            Op::Call(proc) | Op::Enter(proc, _) => drop(self.call(*proc)?),
            Op::Delegate(proc) => match self.call(*proc)? {
                Reply::Missed => {}
                reply => return Err(Exit::Return(reply)),
            },
            Op::Dispatch(proc) => self.dispatch(*proc)?,
            Op::Switch(zone, arms) => {
                let Some(place) = model.places[model.program.layout[*zone].owner.0] else {
                    return Ok(());
                };
                let position = StateId(self.now.machine.positions[place]);
                let after = arms.partition_point(|(state, _)| *state <= position);
                if let Some((state, ops)) = arms[..after].last()
                    && chart.contains(*state, position)
                {
                    return self.ops(ops);
                }
            }
            Op::If(test, ops) => {
                if self.test(test)? {
                    return self.ops(ops);
                }
            }
            Op::Block(label, ops) => match self.ops(ops) {
                Err(Exit::Break(left)) if left == *label => {}
                result => return result,
            },
            Op::Loop(ops) => return self.repeat(op, ops),
            Op::Break(label) => return Err(Exit::Break(*label)),
            Op::Continue => return Err(Exit::Continue),
            Op::Return(value) => return Err(Exit::Return(self.reply(*value))),

            Op::Try(arms) => {
                for (rule, ops) in arms {
                    if self.is_enabled(*rule)? {
                        return self.ops(ops);
                    }
                }
            }
            Op::Lookup(_, ops) => match self.ops(ops) {
                Err(Exit::Return(Reply::Picked)) => self.add(Local::Noted),
                result => return result,
            },
            Op::Choose(rule, arms) => {
                let arm = self.choose(*rule)?;
                return self.ops(&arms[arm]);
            }
            Op::Goto(choice, arms) => {
                let named = self.locals().find_map(|local| match local {
                    Local::Named(by, state) if by == choice => Some(*state),
                    _ => None,
                });
                return self.arm(arms, |state| Some(*state) == named).unwrap_or(Ok(()));
            }
            Op::Recall(slot @ (Slot::Last(owner) | Slot::Back(owner)), arms, otherwise) => {
                if model.has(*owner) {
                    let held = self.now.machine.slot(*slot);
                    return self
                        .arm(arms, |state| Some(*state) == held)
                        .unwrap_or_else(|| self.ops(otherwise));
                }
            }
            Op::Pick(choice) => self.now.stack.push(Local::Picked(*choice)),
            Op::Picked(zone, arms) => {
                let layout = &model.program.layout;
                let picked = self.locals().find_map(|local| match local {
                    Local::Picked(choice) if layout.zone_of(chart[choice.0].state) == *zone => {
                        Some(*choice)
                    }
                    _ => None,
                });
                if let Some(picked) = picked {
                    return self.arm(arms, |choice| *choice == picked).unwrap_or(Ok(()));
                }
            }
            Op::Note(_) => self.add(Local::Noted),
            Op::Set(Flag::Moved, value) => {
                self.now.has_moved = *value;
                self.now.due = 0..self.now.machine.kept.len();
            }
            Op::Set(flag, true) => self.add(Local::Flag(*flag)),
            Op::Set(flag, false) => {
                let start = self.now.stack.len() - self.locals().count();
                self.now
                    .stack
                    .extract_if(start.., |local| *local == Local::Flag(*flag))
                    .for_each(drop);
            }

            Op::Store(state) | Op::SetPosition(state) => {
                if let Some(place) = model.places[state.0]
                    && (chart.is_leaf(*state) || chart.is_parallel(*state))
                {
                    self.now.machine.positions[place] = state.0;
                }
            }
            Op::Clear(Cell::Position(zone)) => {
                if let Some(place) = model.places[model.program.layout[*zone].owner.0] {
                    self.now.machine.positions[place] = model.blank(*zone);
                }
            }
            Op::Body(state, kind) => {
                self.updated[state.0] |= *kind == BodyKind::Update;
                if let Some(code) = chart[*state].body(*kind) {
                    return self.block(code, Source::Body(*state, *kind));
                }
            }
            Op::Act(choice) => {
                // Other rules that share a step are staged wherever they could tell.
                if chart[choice.0].is_first() && chart.may_change_payload(choice.0) {
                    self.forget_payload();
                }
                return chart
                    .blocks(*choice)
                    .try_for_each(|code| self.block(code, Source::Rule(choice.0)));
            }

            Op::Record(slot @ (Slot::Last(owner) | Slot::Back(owner)), state) => {
                self.know(*owner, Fact::Holds(*slot), state.map(|state| state.0));
            }
            Op::Link { state, from } => self.link(*state, *from),

            Op::QueueDone(state) if model.has(*state) => return self.enqueue(Item::Done(*state)),
            Op::NextRaised(arms) => return self.next_raised(arms),
            Op::NextKept(proc, ops) => return self.next_kept(*proc, ops),
            Op::Discard => {
                self.now.queue.clear();
                self.now.machine.kept.clear();
            }

            // An `every` that is spent only fires less often, which is allowed for already.
            Op::Arm(rule) | Op::ArmAfterMiss(rule) => {
                self.know(chart[*rule].state, Fact::Spent(*rule), None)
            }
            Op::Spend(rule) => self.know(chart[*rule].state, Fact::Spent(*rule), Some(0)),
            Op::OfferTimer(number, timer) => {
                if self.may_be_first(*timer) {
                    self.timers.push(*number);
                }
            }
            Op::NextTimer(earliest, arms) => return self.next_timer(*earliest, arms),

            Op::StartChild(state) => return self.start_child(*state),
            Op::Child(state, command, on_finish) => {
                return self.drive_child(*state, *command, on_finish);
            }
            Op::Broken => return Err(Exit::Abandon),

            Op::QueueDone(_)
            | Op::Init(_)
            | Op::Clear(Cell::Inner(..))
            | Op::SaveArguments(_)
            | Op::CountStep
            | Op::Tick(_)
            | Op::CountTimer
            | Op::Observe(_) => {}
        }
        Ok(())
    }

    fn test(&mut self, test: &Test) -> Result<bool, Exit> {
        Ok(match test {
            Test::Active(state) => self.model.is_active(&self.now.machine, *state),
            Test::ChildFinished(state, rule) => self.has_child_finished(*state, *rule),
            // Catching up is a call of its own here, in which any child that runs may finish.
            Test::AnyEndUnheard => false,
            Test::ChildEndUnheard(state) => self.may_replace_child(*state).map(|()| false)?,
            Test::HasRoomToDefer => self.now.machine.kept.len() < self.model.chart.options.deferred,
            Test::Names(choice) => self.names_a_child(*choice)?,
            Test::Call(proc) => self.call(*proc)? != Reply::Missed,
            Test::Flag(Flag::Moved) => self.now.has_moved,
            // Finding the next timer decides whether any is due.
            Test::Flag(Flag::Due) => true,
            Test::Flag(flag) => self.has(Local::Flag(*flag)),
            Test::NothingPicked => !self.has(Local::Noted),
            Test::Queued => !self.now.queue.is_empty(),
            Test::FirstPoll(_) if self.polls_once && self.now.machine != self.start => false,
            Test::FirstPoll(number) => {
                let free = self.now.polled.binary_search(number).err();
                free.inspect(|at| self.now.polled.insert(*at, *number)).is_some()
            }
            Test::Claim(zones) => {
                self.steps += zones.len();
                let is_free = !zones.iter().any(|zone| self.has(Local::Claimed(*zone)));
                if is_free {
                    let kept = zones.iter().filter(|zone| self.model.slice.zones[zone.0]);
                    self.now.stack.extend(kept.map(|zone| Local::Claimed(*zone)));
                } else {
                    self.remark(Remark::Dropped);
                }
                is_free
            }
            Test::Not(test) => !self.test(test)?,
            Test::All(tests) | Test::Any(tests) => {
                let decisive = matches!(test, Test::Any(_));
                for test in tests {
                    self.steps += 1;
                    if self.test(test)? == decisive {
                        return Ok(decisive);
                    }
                }
                !decisive
            }
        })
    }

    fn repeat(&mut self, whole: &Op, ops: &[Op]) -> Result<(), Exit> {
        for round in 0.. {
            if round > FEW_ROUNDS {
                self.now.place[0] = address(whole);
                self.stop_if_seen(whole)?;
            }
            match self.ops(ops) {
                Ok(()) | Err(Exit::Continue) => {}
                Err(Exit::Break(Label::Loop)) => break,
                result => return result,
            }
        }
        Ok(())
    }

    fn reply(&self, value: Value) -> Reply {
        match value {
            Value::Missed => Reply::Missed,
            Value::Noted if !self.has(Local::Noted) => Reply::Missed,
            Value::Picked(_) | Value::Noted => Reply::Picked,
            Value::Keep => Reply::Keep,
            Value::Dispatched if self.has(Local::Dispatched(Reply::Missed)) => Reply::Missed,
            Value::Dispatched => Reply::Picked,
        }
    }

    fn know(&mut self, owner: StateId, fact: Fact, value: Option<usize>) {
        if self.model.has(owner) {
            self.now.machine.set(fact, value);
        }
    }

    fn link(&mut self, state: StateId, from: StateId) {
        let way_back = |state: &StateId| self.now.machine.slot(Slot::Back(*state));
        let start = if self.model.program.layout.memory.is_held(from) {
            way_back(&from)
        } else {
            Some(from)
        };
        let mut chain = std::iter::successors(start, way_back).take(self.model.chart.states.len());
        if !chain.any(|earlier| earlier == state) {
            self.know(state, Fact::Holds(Slot::Back(state)), start.map(|start| start.0));
        }
    }

    pub(super) fn subject(&self) -> Option<Item> {
        self.now.stack.iter().rev().find_map(|local| match local {
            Local::Subject(item) => Some(*item),
            _ => None,
        })
    }

    fn dispatch(&mut self, proc: ProcId) -> Result<(), Exit> {
        let reply = self.call(proc)?;
        self.add(Local::Dispatched(reply));
        if let (Reply::Keep, Some(item @ Item::Message(event))) = (reply, self.subject()) {
            if self.now.machine.kept.len() < self.model.chart.options.deferred {
                self.now.machine.kept.push(event);
            } else if self.has(Local::Subject(item)) {
                // `try_handle` gives its event back, but a raised one has nowhere to go.
                return Err(Exit::Abandon);
            }
        }
        Ok(())
    }

    pub(super) fn enqueue(&mut self, item: Item) -> Result<(), Exit> {
        if self.now.queue.len() == self.model.chart.options.queue {
            return Err(Exit::Abandon);
        }
        self.now.queue.push(item);
        Ok(())
    }

    /// Runs `offer` with a subject, and then forgets what was guessed about it.
    fn offering<T>(&mut self, item: Item, offer: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.now.stack.len();
        self.now.stack.push(Local::Subject(item));
        let result = offer(self);
        self.now.stack.truncate(depth);
        result
    }

    fn next_raised(&mut self, arms: &[(Raised, Ops)]) -> Result<(), Exit> {
        if self.now.queue.is_empty() {
            return Ok(());
        }
        let item = self.now.queue.remove(0);
        let raised = match item {
            Item::Message(Message::Signal(_)) => Raised::Subject(Subject::Signal),
            Item::Message(_) => Raised::Subject(Subject::Event),
            Item::Error => Raised::Subject(Subject::Error),
            Item::Done(state) => Raised::Done(state),
        };
        self.offering(item, |this| {
            let result = this.arm(arms, |arm| *arm == raised).unwrap_or(Ok(()));
            if let Item::Message(message) = item
                && this.has(Local::Dispatched(Reply::Missed))
            {
                this.remark(Remark::Unheard(message));
            }
            result
        })
    }

    fn next_kept(&mut self, proc: ProcId, ops: &[Op]) -> Result<(), Exit> {
        self.now.has_moved = false;
        let next = self.now.due.start;
        if self.now.due.is_empty() {
            // Where the last offering ended must not matter to the next settling.
            self.now.due = 0..0;
            return Ok(());
        }
        let event = self.now.machine.kept.remove(next);
        self.now.due.end -= 1;
        self.remark(Remark::Offered(event));
        if self.offering(Item::Message(event), |this| this.call(proc))? == Reply::Keep {
            self.now.machine.kept.insert(next, event);
            self.now.due = next + 1..self.now.due.end + 1;
        }
        self.ops(ops)
    }

    fn may_be_first(&self, timer: Timer) -> bool {
        let (model, machine) = (self.model, &self.now.machine);
        let is_spent = |rule| machine.fact(Fact::Spent(rule)).is_some();
        match timer {
            Timer::Child(state) => {
                model.has(state) && machine.fact(Fact::Finished(state)).is_none()
            }
            Timer::Rule(rule) => {
                model.has(model.chart[rule].state)
                    && !is_spent(rule)
                    && model.rules[rule.0].waits_for.iter().all(|earlier| is_spent(*earlier))
            }
        }
    }

    /// Each timer settles, so whatever several do in one call they can also do in a call each.
    fn next_timer(&mut self, earliest: ProcId, arms: &[(usize, Timer, Ops)]) -> Result<(), Exit> {
        if self.now.has_fired {
            return Ok(());
        }
        self.timers.clear();
        self.call(earliest)?;
        let Some(due) = self.guess(&arms[0], self.timers.len() + 1)?.checked_sub(1) else {
            return Ok(());
        };
        self.now.has_fired = true;
        self.ops(&arms[self.timers[due]].2)
    }
}
