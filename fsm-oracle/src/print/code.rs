//! Writes the expressions and conditions in a chart.

use super::fragments::{fragment, grouped};
use super::join;
use crate::model::{Delay, Machine, Operation, Spelling, Test, Value, Variable};
use crate::world::MILLIS_PER_TICK;

impl Machine {
    /// The name of a variable. A binding may go unused, and says so with an underscore.
    pub fn variable(&self, variable: usize) -> String {
        match self.variables[variable] {
            _ if self.caseless.contains(&variable) => format!("名{variable}"),
            Variable::Number | Variable::Token => format!("v{variable}"),
            _ => format!("_b{variable}"),
        }
    }

    /// The world, as the code at a site reads it.
    pub(super) fn world(&self, site: u32) -> &'static str {
        if self.locked.contains(&site) { "w.lock()" } else { "w" }
    }

    pub(super) fn value(&self, value: &Value) -> String {
        match *value {
            Value::Constant(number) => number.to_string(),
            Value::Read(variable) => {
                let name = self.variable(variable);
                match self.variables[variable] {
                    Variable::Number | Variable::FinalArgument => format!("*{name}"),
                    Variable::Bound => name,
                    Variable::Fault => format!("{name}.site()"),
                    Variable::Guard(_) => format!("{name}.number"),
                    Variable::Token | Variable::BoundToken | Variable::BorrowedToken => {
                        format!("{name}.0")
                    }
                }
            }
            Value::Captured(variable) => {
                format!("format!(\"{{{}}}\").parse::<u32>().unwrap()", self.variable(variable))
            }
            Value::Take(variable) => self.variable(variable),
            Value::Roll(site) => format!("{}.roll({site})", self.world(site)),
            Value::Draw(site) => format!("w.draw({site})"),
            Value::Elapsed => "elapsed!().ticks()".to_owned(),
            Value::Step => "dt.ticks()".to_owned(),
            Value::Active(state) => format!("u32::from(active!(S{state}))"),
            Value::Guards(hold) => format!("w.guards(Hold::{hold:?})"),
            Value::Through(operation, ref inner) => apply(operation, &self.value(inner)),
        }
    }

    /// A value of the variable's type.
    pub(super) fn value_for(&self, variable: usize, value: &Value) -> String {
        let wraps = self.variables[variable] == Variable::Token && !matches!(value, Value::Take(_));
        if wraps { format!("Token({})", self.value(value)) } else { self.value(value) }
    }

    pub(super) fn delay(&self, delay: &Delay) -> String {
        let clock = self.clock.expect("only a chart with a clock has delays");
        let literal = |ticks| self.delay(&Delay::Literal(ticks));
        match delay {
            Delay::Literal(ticks) if clock.starts_with('u') => ticks.to_string(),
            Delay::Literal(ticks) => format!("{}ms", ticks * MILLIS_PER_TICK),
            Delay::Doubled(ticks) => {
                let sum = grouped("expr", &format!("{} + {}", literal(1), literal(*ticks)));
                format!("{sum} * {}", if clock.starts_with('f') { "2.0" } else { "2" })
            }
            Delay::Computed(value) => format!("{clock}::from_ticks({} % 4 + 1)", self.value(value)),
            Delay::MaybeZero(site) => format!("{clock}::from_ticks(w.period({site}))"),
        }
    }

    pub(super) fn condition(&self, tests: &[Test]) -> String {
        join(tests.iter().map(|test| self.test(test)), " && ")
    }

    fn test(&self, test: &Test) -> String {
        match *test {
            Test::True => "true".to_owned(),
            Test::Chance(site) => format!("{}.test({site})", self.world(site)),
            Test::Fuel => "w.has_fuel()".to_owned(),
            Test::Active(state, true) => format!("active!(S{state})"),
            Test::Active(state, false) => format!("!active!(S{state})"),
            Test::Even(ref value) => format!("{} & 1 == 0", self.value(value)),
            Test::Let(bound, site) => {
                let offer = match self.variables[bound] {
                    Variable::Guard(hold) => format!("w.try_lock({site}, Hold::{hold:?})"),
                    _ => format!("{}.offer({site})", self.world(site)),
                };
                format!("let Some({}) = {offer}", self.variable(bound))
            }
            Test::Waited(ticks) => format!("elapsed!() >= {}", self.delay(&Delay::Literal(ticks))),
            Test::Is(site, wanted, spelling) => {
                format!("let {} = {}", number(wanted, spelling), self.choice(site, 3, spelling))
            }
            Test::Matches(site, wanted, spelling) => {
                format!(
                    "matches!({}, {})",
                    self.choice(site, 3, spelling),
                    number(wanted, spelling)
                )
            }
            Test::Any(ref tests) => {
                grouped("expr", &join(tests.iter().map(|test| self.test(test)), " || "))
            }
            Test::Not(ref test) => format!("!{}", self.test(test)),
        }
    }

    /// A number below `count`, of the type that patterns in this spelling have.
    pub(super) fn choice(&self, site: u32, count: usize, spelling: Spelling) -> String {
        let pick = format!("{}.pick({site}, {count})", self.world(site));
        match spelling {
            Spelling::Literal => pick,
            Spelling::Variant => format!("SIDES[{pick}]"),
            _ => format!("{pick} as u32"),
        }
    }
}

/// A pattern for 0, 1 or 2.
pub(super) fn number(value: u32, spelling: Spelling) -> String {
    let names = match spelling {
        Spelling::Literal => ["0", "1", "2"],
        Spelling::Upper => ["ZERO", "ONE", "TWO"],
        Spelling::Mixed => ["kZero", "kOne", "kTwo"],
        Spelling::Snake => ["just_zero", "just_one", "just_two"],
        Spelling::Caseless => ["零", "壹", "贰"],
        Spelling::Variant => ["左", "kMiddle", "far_right"],
        Spelling::Fragment => return fragment("pat", &number(value, Spelling::Mixed)),
    };
    names[value as usize].to_owned()
}

fn apply(operation: Operation, value: &str) -> String {
    let sum = grouped("expr", &format!("{value} + 3_u32"));
    match operation {
        Operation::Double => format!("{sum} * 2 % 100"),
        Operation::Cap => format!("{sum}.min(40)"),
        Operation::Format => format!("format!(\"{{}}\", {value}).parse::<u32>().unwrap()"),
        Operation::Closure => format!("(|n: u32| -> u32 {{ return n; }})({value})"),
    }
}
