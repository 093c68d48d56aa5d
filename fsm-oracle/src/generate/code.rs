//! Makes values, conditions and blocks.

use super::{Features, Generator};
use crate::model::{
    Block, Disguise, Kind, Message, Name, Raised, Returned, Statement, Test, USUAL_PAYLOAD, Value,
    Variable,
};
use crate::world::Hold;

/// Where a piece of code stands, which decides what it may say.
#[derive(Clone)]
pub(super) struct Place {
    pub state: usize,
    /// What the rule's pattern and condition have bound.
    pub bound: Vec<usize>,
    /// Only bodies do, so that any rule is free to move one.
    pub sees_tokens: bool,
    pub sees_step: bool,
    pub sees_elapsed: bool,
    pub sees_states: bool,
    /// Whether a rule's guard may still be alive here, for its `do` block or target to use.
    pub may_be_guarded: bool,
    /// Whether a raise here may be certain.
    pub raises_freely: bool,
}

impl Generator {
    pub(super) fn place(&self, state: usize) -> Place {
        Place {
            state,
            bound: Vec::new(),
            sees_tokens: false,
            sees_step: false,
            sees_elapsed: true,
            sees_states: false,
            may_be_guarded: true,
            raises_freely: true,
        }
    }

    /// The arguments and locals of one type that a state declares.
    pub(super) fn data_of(&self, state: usize, kind: Variable) -> Vec<usize> {
        let mut data = self.chart.states[state].data();
        data.retain(|&variable| self.chart.variables[variable] == kind);
        data
    }

    fn data_in_scope(&self, place: &Place, kind: Variable) -> Vec<usize> {
        self.chart.lineage(place.state).flat_map(|state| self.data_of(state, kind)).collect()
    }

    fn readable(&self, place: &Place) -> Vec<usize> {
        let mut readable = place.bound.clone();
        readable.extend(self.data_in_scope(place, Variable::Number));
        if place.sees_tokens {
            readable.extend(self.data_in_scope(place, Variable::Token));
        }
        readable
    }

    /// A value without side effects.
    pub(super) fn value(&mut self, place: &Place) -> Value {
        match self.rng.choice(self.readable(place)) {
            Some(variable) if self.chance(60) => Value::Read(variable),
            _ if self.sometimes(Features::CONDITIONS, 60) => Value::Roll(self.reading_site()),
            _ => Value::Constant(self.rng.u32(..100)),
        }
    }

    pub(super) fn argument(&mut self, place: &Place) -> Value {
        if self.sometimes(Features::CODE, self.style.blocks / 2) {
            Value::Draw(self.site())
        } else {
            let value = self.value(place);
            self.vary_value(value)
        }
    }

    /// A condition that is empty only if the chart may have none. Adds what it binds to `place`.
    pub(super) fn condition(&mut self, place: &mut Place) -> Vec<Test> {
        let mut tests = Vec::from_iter(self.test(place));
        if self.chance(20) {
            tests.extend(self.test(place));
        }
        tests
    }

    pub(super) fn optional_condition(&mut self, place: &mut Place) -> Vec<Test> {
        if self.chance(self.style.conditions) { self.condition(place) } else { Vec::new() }
    }

    fn test(&mut self, place: &mut Place) -> Option<Test> {
        let test = self.plain_test(place)?;
        Some(self.vary_test(test, place))
    }

    fn plain_test(&mut self, place: &mut Place) -> Option<Test> {
        let odds = if self.uses(Features::CONDITIONS) { 25 } else { 100 };
        if place.sees_states && self.sometimes(Features::ACTIVE, odds) {
            return Some(Test::Active(self.any_state(), self.rng.bool()));
        }
        if !self.uses(Features::CONDITIONS) {
            return None;
        }
        Some(match self.rng.choice(self.readable(place)) {
            Some(variable) if self.chance(25) => Test::Even(Value::Read(variable)),
            _ if self.sometimes(Features::TIME, 15) => Test::Waited(self.rng.u32(1..5)),
            _ if self.chance(20) => {
                let variable = self.variable(Variable::Bound);
                place.bound.push(variable);
                Test::Let(variable, self.reading_site())
            }
            _ => Test::Chance(self.reading_site()),
        })
    }

    /// A block, `percent` times in a hundred.
    pub(super) fn block(&mut self, place: &Place, percent: u32) -> Block {
        let mut block = Vec::new();
        if self.sometimes(Features::RAISES, 5 + percent / 6) {
            block.extend(self.raise(place));
        }
        if self.sometimes(Features::ERRORS, 5 + percent / 5) {
            block.push(self.attempt());
        }
        if self.sometimes(Features::CODE, percent) {
            block.push(self.log(place));
            let is_final = self.chart.states[place.state].kind == Kind::Final;
            if let Some(variable) = self.rng.choice(self.data_in_scope(place, Variable::Number))
                && !is_final
                && self.chance(40)
            {
                block.push(Statement::Assign(variable, Value::Draw(self.site())));
            }
            if self.sometimes(Features::CONDITIONS, 8) {
                block.push(self.maybe_return());
            }
            if self.chart.is_async && self.chance(40) {
                block.push(Statement::Pause);
            }
        }
        self.rng.shuffle(&mut block);
        self.aside(|this| {
            // The order of two raises is one more thing that a wrapper can disguise.
            if !block.is_empty() && this.sometimes(Features::RAISES | Features::WRAPPERS, 15) {
                block.extend(this.raise(place));
            }
            this.vary_block(block)
        })
    }

    pub(super) fn attempt(&mut self) -> Statement {
        Statement::Attempt(self.site(), Disguise::None)
    }

    pub(super) fn maybe_return(&mut self) -> Statement {
        let returned = if self.chart.is_fallible { Returned::Ok } else { Returned::Nothing };
        Statement::MaybeReturn(self.site(), returned, Disguise::None)
    }

    fn log(&mut self, place: &Place) -> Statement {
        let mut values: Vec<_> = self.readable(place).into_iter().map(Value::Read).collect();
        values.retain(|_| self.chance(60));
        if place.sees_elapsed && self.sometimes(Features::TIME, 20) {
            values.push(Value::Elapsed);
        }
        if place.sees_step && self.sometimes(Features::TIME, 40) {
            values.push(Value::Step);
        }
        if place.sees_states && self.sometimes(Features::ACTIVE, 40) {
            values.push(Value::Active(self.any_state()));
        }
        let mut values: Vec<_> = values.into_iter().map(|value| self.vary_value(value)).collect();
        if self.uses(Features::LOCKS) {
            values.push(Value::Guards(Hold::Brief));
            values.extend((!place.may_be_guarded).then_some(Value::Guards(Hold::Kept)));
        }
        Statement::Log(self.site(), values)
    }

    /// The events and signals that may be raised without burning fuel.
    pub(super) fn free_names(&self) -> Vec<Name> {
        let echo = (self.echoes && !self.chart.events.is_empty()).then_some(Name::Event(0));
        (0..self.chart.signals.len()).map(Name::Signal).chain(echo).collect()
    }

    pub(super) fn any_name(&mut self) -> Option<Name> {
        let events = (0..self.chart.events.len()).map(Name::Event);
        let names = events.chain((0..self.chart.signals.len()).map(Name::Signal));
        self.rng.choice(names.collect::<Vec<_>>())
    }

    pub(super) fn raise(&mut self, place: &Place) -> Option<Statement> {
        let payload = self.rng.u32(..3);
        let (name, site) = if self.sometimes(Features::CONDITIONS, 50) {
            (self.any_name()?, Some(self.site()))
        } else {
            (self.rng.choice(self.free_names()).filter(|_| place.raises_freely)?, None)
        };
        let raised = match name {
            Name::Event(_) if self.varies(Features::CONSTANTS, 35) => Raised::Constant,
            Name::Event(_) if self.varies(Features::CONSTANTS, 35) => Raised::Value,
            _ => Raised::Variant,
        };
        let payload = if raised == Raised::Constant { USUAL_PAYLOAD } else { payload };
        Some(Statement::Raise(Message(name, payload), raised, site))
    }
}
