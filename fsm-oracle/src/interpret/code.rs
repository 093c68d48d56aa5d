//! Runs the expressions in a chart. `state` is the state in which they are written.

use super::{Instance, Seen, Shared};
use crate::model::{Delay, Operation, Test, Value, Variable};
use crate::world::Hold;

impl Instance<'_> {
    pub(super) fn value(&self, state: usize, value: &Value, shared: &mut Shared) -> u32 {
        match *value {
            Value::Constant(number) => number,
            Value::Read(variable) | Value::Take(variable) => {
                let is_guard = matches!(self.chart.variables[variable], Variable::Guard(_));
                shared.note(Seen::GUARD_READ, is_guard);
                shared.note(Seen::CASELESS_BINDING, self.chart.caseless.contains(&variable));
                self.values[variable]
            }
            Value::Captured(variable) => {
                shared.seen |= Seen::NAME_IN_A_FORMAT_STRING;
                self.values[variable]
            }
            Value::Guards(_) => 0,
            Value::Through(operation, ref inner) => {
                apply(operation, self.value(state, inner, shared), shared)
            }
            Value::Roll(site) => {
                shared.note(Seen::LOCK_IN_A_VALUE, self.chart.locked.contains(&site));
                shared.world.roll(site)
            }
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
        values.iter().map(|value| self.value(state, value, shared)).collect()
    }

    pub(super) fn assign(&mut self, variables: &[usize], values: &[u32]) {
        for (&variable, &value) in variables.iter().zip(values) {
            self.values[variable] = value;
        }
    }

    pub(super) fn arguments(&self, state: usize) -> Vec<u32> {
        self.chart.states[state].arguments.iter().map(|&variable| self.values[variable]).collect()
    }

    pub(super) fn deadline(&self, state: usize, delay: &Delay, shared: &mut Shared) -> u32 {
        let ticks = match *delay {
            Delay::Literal(ticks) => ticks,
            Delay::Computed(ref value) => self.value(state, value, shared) % 4 + 1,
            Delay::Doubled(ticks) => {
                shared.seen |= Seen::DELAY_FRAGMENT;
                (1 + ticks) * 2
            }
            Delay::MaybeZero(site) => shared.world.period(site),
        };
        shared.now + ticks
    }

    pub(super) fn holds(&mut self, state: usize, condition: &[Test], shared: &mut Shared) -> bool {
        condition.iter().all(|test| self.passes(state, test, shared))
    }

    fn passes(&mut self, state: usize, test: &Test, shared: &mut Shared) -> bool {
        match *test {
            Test::True => true,
            Test::Chance(site) => shared.world.test(site),
            Test::Fuel => shared.world.has_fuel(),
            Test::Active(other, is) => {
                self.value(state, &Value::Active(other), shared) == is.into()
            }
            Test::Even(ref value) => self.value(state, value, shared) & 1 == 0,
            Test::Waited(ticks) => self.value(state, &Value::Elapsed, shared) >= ticks,
            Test::Let(variable, site) => {
                let Some(offer) = shared.world.offer(site) else { return false };
                shared.seen |= match self.chart.variables[variable] {
                    Variable::Guard(Hold::Brief) => Seen::GUARD_BOUND,
                    _ if self.chart.locked.contains(&site) => Seen::LOCK_IN_A_LET,
                    _ => Seen::LET_CONDITION,
                };
                self.values[variable] = offer;
                true
            }
            Test::Is(site, wanted, spelling) | Test::Matches(site, wanted, spelling) => {
                let is_equal = shared.world.pick(site, 3) == wanted as usize;
                shared.note(Seen::CONSTANT_IN_A_LET, matches!(test, Test::Is(..)));
                shared.note(Seen::mismatch_of(spelling), !is_equal);
                is_equal
            }
            Test::Any(ref tests) => {
                shared.seen |= Seen::CONDITION_FRAGMENT;
                tests.iter().any(|test| self.passes(state, test, shared))
            }
            Test::Not(ref test) => !self.passes(state, test, shared),
        }
    }
}

fn apply(operation: Operation, value: u32, shared: &mut Shared) -> u32 {
    let (seen, result) = match operation {
        Operation::Double => (Seen::OPERAND_FRAGMENT, (value + 3) * 2 % 100),
        Operation::Cap => (Seen::RECEIVER_FRAGMENT, (value + 3).min(40)),
        Operation::Format | Operation::Closure => (Seen::INERT_EXPRESSION, value),
    };
    shared.seen |= seen;
    result
}
