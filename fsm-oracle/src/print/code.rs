//! Writes the Rust in a chart.

use super::{join, list};
use crate::model::{Delay, Machine, Statement, Test, Value, Variable};
use crate::world::MILLIS_PER_TICK;

impl Machine {
    /// The name of a variable. A binding may go unused, and says so with an underscore.
    pub fn variable(&self, variable: usize) -> String {
        match self.variables[variable] {
            Variable::Number | Variable::Token => format!("v{variable}"),
            _ => format!("_b{variable}"),
        }
    }

    pub(super) fn value(&self, value: Value) -> String {
        match value {
            Value::Constant(number) => number.to_string(),
            Value::Read(variable) => {
                let name = self.variable(variable);
                match self.variables[variable] {
                    Variable::Number | Variable::FinalArgument => format!("*{name}"),
                    Variable::Bound => name,
                    Variable::Fault => format!("{name}.site()"),
                    Variable::Token | Variable::BoundToken | Variable::BorrowedToken => {
                        format!("{name}.0")
                    }
                }
            }
            Value::Take(variable) => self.variable(variable),
            Value::Roll(site) => format!("w.roll({site})"),
            Value::Draw(site) => format!("w.draw({site})"),
            Value::Elapsed => "elapsed!().ticks()".to_owned(),
            Value::Step => "dt.ticks()".to_owned(),
            Value::Active(state) => format!("u32::from(active!(S{state}))"),
        }
    }

    /// A value of the variable's type.
    pub(super) fn value_for(&self, variable: usize, value: Value) -> String {
        let wraps = self.variables[variable] == Variable::Token && !matches!(value, Value::Take(_));
        if wraps { format!("Token({})", self.value(value)) } else { self.value(value) }
    }

    pub(super) fn delay(&self, delay: Delay) -> String {
        let clock = self.clock.expect("only a chart with a clock has delays");
        match delay {
            Delay::Literal(ticks) if clock.starts_with('u') => ticks.to_string(),
            Delay::Literal(ticks) => format!("{}ms", ticks * MILLIS_PER_TICK),
            Delay::Computed(value) => format!("{clock}::from_ticks({} % 4 + 1)", self.value(value)),
        }
    }

    pub(super) fn condition(&self, tests: &[Test]) -> String {
        let test = |test: &Test| match *test {
            Test::True => "true".to_owned(),
            Test::Chance(site) => format!("w.test({site})"),
            Test::Fuel => "w.has_fuel()".to_owned(),
            Test::Active(state, true) => format!("active!(S{state})"),
            Test::Active(state, false) => format!("!active!(S{state})"),
            Test::Even(value) => format!("{} & 1 == 0", self.value(value)),
            Test::Let(bound, site) => {
                format!("let Some({}) = w.offer({site})", self.variable(bound))
            }
            Test::Waited(ticks) => format!("elapsed!() >= {}", self.delay(Delay::Literal(ticks))),
        };
        join(tests.iter().map(test), " && ")
    }

    pub(super) fn block(&self, block: &[Statement]) -> String {
        let statements = join(block.iter().map(|statement| self.statement(statement)), " ");
        // Tail expressions take another path through the macro than statements do.
        let tail = statements.strip_suffix(';').filter(|_| block.len() % 2 == 1);
        format!("{{ {} }}", tail.unwrap_or(&statements))
    }

    fn statement(&self, statement: &Statement) -> String {
        match *statement {
            Statement::Log(site, ref values) => {
                format!("w.log({site}, &[{}]);", list(values.iter().map(|&v| self.value(v))))
            }
            Statement::Assign(variable, value) => {
                format!("*{} = {};", self.variable(variable), self.value(value))
            }
            Statement::Raise(name, payload, site) => {
                let raise = format!("raise!({});", self.construct(name, &payload.to_string()));
                site.map_or(raise.clone(), |site| format!("if w.spend({site}) {{ {raise} }}"))
            }
            Statement::Attempt(site) => format!("w.attempt({site})?;"),
            Statement::MaybeReturn(site) => {
                let value = if self.is_fallible { " Ok(())" } else { "" };
                format!("if w.test({site}) {{ return{value}; }}")
            }
            Statement::Burn => "w.burn();".to_owned(),
            Statement::Pause => "pause().await;".to_owned(),
        }
    }
}
