//! Rewrites values, conditions and patterns in the many ways that Rust allows.

use super::code::Place;
use super::{Features, Generator};
use crate::model::{Name, Operation, Pattern, Payload, Spelling, Test, Trigger, Value, Variable};
use crate::world::Hold;

const CONSTANTS: [Spelling; 4] =
    [Spelling::Upper, Spelling::Mixed, Spelling::Snake, Spelling::Caseless];

impl Generator {
    /// A site whose code only reads the world, and may take a lock to do so.
    pub(super) fn reading_site(&mut self) -> u32 {
        let site = self.site();
        self.vary(Features::LOCKS, 60, |this| this.chart.locked.insert(site));
        site
    }

    pub(super) fn vary_value(&mut self, value: Value) -> Value {
        // A format string cannot name a variable that a macro's caller has named.
        if let Value::Read(variable) = value
            && matches!(self.chart.variables[variable], Variable::Number | Variable::Bound)
            && !self.uses(Features::FRAGMENTS)
            && self.varies(Features::EXPRESSIONS, 20)
        {
            return Value::Captured(variable);
        }
        let operation = self
            .vary(Features::FRAGMENTS, 20, |this| this.one_of(&[Operation::Double, Operation::Cap]))
            .or_else(|| {
                let operations = [Operation::Format, Operation::Closure];
                self.vary(Features::EXPRESSIONS, 10, |this| this.one_of(&operations))
            });
        match operation {
            Some(operation) => Value::Through(operation, Box::new(value)),
            None => value,
        }
    }

    pub(super) fn vary_test(&mut self, test: Test, place: &mut Place) -> Test {
        match test {
            Test::Chance(site) if self.varies(Features::LOCKS, 30) => self.bind_guard(site, place),
            Test::Chance(site) if self.varies(Features::CONSTANTS, 40) => {
                self.aside(|this| Test::Is(site, this.rng.u32(..3), this.name_for_choice()))
            }
            Test::Chance(site) if self.varies(Features::EXPRESSIONS, 15) => self
                .aside(|this| Test::Matches(site, this.rng.u32(..3), this.spelling_for_choice())),
            Test::Let(..) => test,
            _ if self.varies(Features::FRAGMENTS, 50) => {
                self.aside(|this| this.alternatives(test, place))
            }
            _ => test,
        }
    }

    fn bind_guard(&mut self, site: u32, place: &mut Place) -> Test {
        let hold = self.aside(|this| this.one_of(&[Hold::Brief, Hold::Kept]));
        let guard = self.variable(Variable::Guard(hold));
        if hold == Hold::Kept {
            place.bound.push(guard);
        }
        Test::Let(guard, site)
    }

    /// Joins a test to another with `||`, which binds less tightly than any `!` or `&&` around it.
    fn alternatives(&mut self, test: Test, place: &Place) -> Test {
        let other = match test {
            Test::Active(..) if place.sees_states => {
                Test::Active(self.any_state(), self.rng.bool())
            }
            _ => Test::Chance(self.reading_site()),
        };
        let any = Test::Any(vec![test, other]);
        if self.chance(60) { Test::Not(Box::new(any)) } else { any }
    }

    /// How the patterns for a `w.pick` are written.
    pub(super) fn spelling_for_choice(&mut self) -> Spelling {
        self.vary(Features::CONSTANTS, 85, Self::name_for_choice).unwrap_or(Spelling::Literal)
    }

    fn name_for_choice(&mut self) -> Spelling {
        if self.chance(25) { Spelling::Variant } else { self.constant() }
    }

    fn constant(&mut self) -> Spelling {
        if self.sometimes(Features::FRAGMENTS, 20) {
            Spelling::Fragment
        } else {
            self.one_of(&CONSTANTS)
        }
    }

    pub(super) fn vary_trigger(&mut self, trigger: Trigger) -> Trigger {
        self.aside(|this| match trigger {
            Trigger::On(pattern) => Trigger::On(this.vary_pattern(pattern)),
            Trigger::FirstOn(pattern) => Trigger::FirstOn(this.vary_pattern(pattern)),
            Trigger::Defer(pattern) => Trigger::Defer(match this.vary_pattern(pattern.clone()) {
                // `defer` takes a name in snake case for a binding, and refuses it.
                varied if varied.spelling() == Some(Spelling::Snake) => pattern,
                varied => varied,
            }),
            other => other,
        })
    }

    fn vary_pattern(&mut self, pattern: Pattern) -> Pattern {
        let pattern = match pattern {
            Pattern::Equal(name, payload, _) if self.sometimes(Features::CONSTANTS, 80) => {
                Pattern::Equal(name, payload, self.constant())
            }
            Pattern::Among(ref names)
                if names.len() == 1 && self.sometimes(Features::CONSTANTS, 50) =>
            {
                self.constant_pattern(names[0]).unwrap_or(pattern)
            }
            Pattern::Bind(name, bound)
                if self.chart.variables[bound] == Variable::Bound
                    && self.sometimes(Features::FRAGMENTS, 25) =>
            {
                Pattern::BindEven(name, bound)
            }
            _ => pattern,
        };
        if self.sometimes(Features::FRAGMENTS, 20) {
            Pattern::Fragment(Box::new(pattern))
        } else {
            pattern
        }
    }

    fn constant_pattern(&mut self, name: Name) -> Option<Pattern> {
        if matches!(self.chart.payload(name), Payload::Tuple | Payload::Named) && self.chance(80) {
            return Some(Pattern::Equal(name, self.rng.u32(..3), self.constant()));
        }
        // A constant could be any variant, so no earlier rule could move a token out of its event.
        let may_be_constant = !self.chart.events.contains(&Payload::Token) && self.chance(40);
        match name {
            Name::Event(event) if may_be_constant => Some(Pattern::Constant(event)),
            _ => None,
        }
    }
}
