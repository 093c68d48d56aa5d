//! Runs the Rust in a chart. `state` is the state in which it is written.

use super::{Instance, Queued, Seen, Shared};
use crate::model::{Delay, Message, Name, Statement, Test, Value};

impl Instance<'_> {
    pub(super) fn value(&self, state: usize, value: Value, shared: &mut Shared) -> u32 {
        match value {
            Value::Constant(number) => number,
            Value::Read(variable) | Value::Take(variable) => self.values[variable],
            Value::Roll(site) => shared.world.roll(site),
            Value::Draw(site) => shared.world.draw(site),
            Value::Elapsed => {
                shared.seen |= Seen::ELAPSED;
                // A late timer's step can see a state that a `then` rule entered after it was due.
                shared.now.saturating_sub(self.entered_at[state])
            }
            Value::Step => shared.step,
            Value::Active(other) => {
                shared.seen |= Seen::ACTIVE_TESTED;
                self.active.contains(&other).into()
            }
        }
    }

    pub(super) fn values(&self, state: usize, values: &[Value], shared: &mut Shared) -> Vec<u32> {
        values.iter().map(|&value| self.value(state, value, shared)).collect()
    }

    pub(super) fn assign(&mut self, variables: &[usize], values: &[u32]) {
        for (&variable, &value) in variables.iter().zip(values) {
            self.values[variable] = value;
        }
    }

    pub(super) fn arguments(&self, state: usize) -> Vec<u32> {
        self.chart.states[state].arguments.iter().map(|&variable| self.values[variable]).collect()
    }

    pub(super) fn deadline(&self, state: usize, delay: Delay, shared: &mut Shared) -> u32 {
        let ticks = match delay {
            Delay::Literal(ticks) => ticks,
            Delay::Computed(value) => self.value(state, value, shared) % 4 + 1,
        };
        shared.now + ticks
    }

    pub(super) fn holds(&mut self, state: usize, condition: &[Test], shared: &mut Shared) -> bool {
        condition.iter().all(|&test| match test {
            Test::True => true,
            Test::Chance(site) => shared.world.test(site),
            Test::Fuel => shared.world.has_fuel(),
            Test::Active(other, is) => self.value(state, Value::Active(other), shared) == is.into(),
            Test::Even(value) => self.value(state, value, shared) & 1 == 0,
            Test::Waited(ticks) => self.value(state, Value::Elapsed, shared) >= ticks,
            Test::Let(variable, site) => {
                let offer = shared.world.offer(site);
                shared.note(Seen::LET_CONDITION, offer.is_some());
                offer.inspect(|&value| self.values[variable] = value).is_some()
            }
        })
    }

    pub(super) fn run(&mut self, state: usize, block: &[Statement], shared: &mut Shared) {
        for statement in block {
            match *statement {
                Statement::Log(site, ref values) => {
                    let values = self.values(state, values, shared);
                    shared.world.log(site, &values);
                }
                Statement::Assign(variable, value) => {
                    shared.seen |= Seen::DATA_ASSIGNED;
                    self.values[variable] = self.value(state, value, shared);
                }
                Statement::Raise(name, payload, site) => {
                    if site.is_none_or(|site| shared.world.spend(site)) {
                        shared.seen |= match name {
                            Name::Event(_) => Seen::EVENT_RAISED,
                            Name::Signal(_) => Seen::SIGNAL_RAISED,
                        };
                        self.enqueue(Queued::Message(Message(name, payload)), shared);
                    }
                }
                Statement::Attempt(site) => {
                    if let Err(fault) = shared.world.attempt(site) {
                        return self.fail(fault, shared);
                    }
                }
                Statement::MaybeReturn(site) => {
                    if shared.world.test(site) {
                        shared.seen |= Seen::EARLY_RETURN;
                        return;
                    }
                }
                Statement::Burn => shared.world.burn(),
                Statement::Pause => shared.seen |= Seen::AWAITED,
            }
        }
    }
}
