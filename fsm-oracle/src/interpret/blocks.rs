//! Runs bodies and `do` blocks. `state` is the state in which they are written.

use super::{Instance, Queued, Seen, Shared};
use crate::model::{Disguise, Message, Name, Nested, Raised, Returned, Statement, Wrapper};
use crate::world::Fault;

/// Why statements end early.
enum Exit {
    Return,
    Fail(Fault),
}

impl Instance<'_> {
    pub(super) fn run(&mut self, state: usize, block: &[Statement], shared: &mut Shared) {
        if let Err(Exit::Fail(fault)) = self.run_statements(state, block, shared) {
            self.fail(fault, shared);
        }
    }

    fn run_statements(
        &mut self,
        state: usize,
        block: &[Statement],
        shared: &mut Shared,
    ) -> Result<(), Exit> {
        block.iter().try_for_each(|statement| self.run_statement(state, statement, shared))
    }

    fn run_statement(
        &mut self,
        state: usize,
        statement: &Statement,
        shared: &mut Shared,
    ) -> Result<(), Exit> {
        match *statement {
            Statement::Log(site, ref values) => {
                let values = self.values(state, values, shared);
                shared.world.log(site, &values);
            }
            Statement::Assign(variable, ref value) => {
                shared.seen |= Seen::DATA_ASSIGNED;
                self.values[variable] = self.value(state, value, shared);
            }
            Statement::Raise(message, raised, site) => {
                if site.is_none_or(|site| shared.world.spend(site)) {
                    self.raise(message, raised, shared);
                }
            }
            Statement::Attempt(site, disguise) => {
                let result = shared.world.attempt(site);
                shared.note(Seen::ERROR_IN_A_MACRO, result.is_err() && disguise != Disguise::None);
                result.map_err(Exit::Fail)?;
            }
            Statement::MaybeFail(site) => {
                let result = shared.world.attempt(site);
                shared.note(Seen::RETURN_OF_AN_ERROR, result.is_err());
                result.map_err(Exit::Fail)?;
            }
            Statement::MaybeReturn(site, returned, disguise) => {
                if shared.world.test(site) {
                    let is_bare = returned == Returned::Nothing && self.chart.is_fallible;
                    shared.seen |= match disguise {
                        Disguise::None if is_bare => Seen::BARE_RETURN_BESIDE_ERRORS,
                        Disguise::None => Seen::EARLY_RETURN,
                        Disguise::Macro => Seen::RETURN_IN_A_MACRO,
                        Disguise::StandardName => Seen::RETURN_UNDER_A_STANDARD_NAME,
                    };
                    return Err(Exit::Return);
                }
            }
            Statement::Burn => shared.world.burn(),
            Statement::Pause => shared.seen |= Seen::AWAITED,
            Statement::Inert(_) => shared.seen |= Seen::INERT_STATEMENT,
            Statement::Nested(ref nested) => self.run_nested(state, nested, shared)?,
        }
        Ok(())
    }

    fn raise(&mut self, message: Message, raised: Raised, shared: &mut Shared) {
        shared.seen |= match (message.0, raised) {
            (Name::Signal(_), _) => Seen::SIGNAL_RAISED,
            (Name::Event(_), Raised::Variant) => Seen::EVENT_RAISED,
            (Name::Event(_), Raised::Constant) => Seen::CONSTANT_RAISED,
            (Name::Event(_), Raised::Value) => Seen::VALUE_RAISED,
        };
        self.enqueue(Queued::Message(message), shared);
    }

    fn run_nested(
        &mut self,
        state: usize,
        nested: &Nested,
        shared: &mut Shared,
    ) -> Result<(), Exit> {
        let Nested { wrapper, times, ref block } = *nested;
        shared.note(Seen::BLOCK_FRAGMENT, wrapper == Wrapper::Fragment);
        let raises = block.iter().any(|statement| matches!(statement, Statement::Raise(..)));
        shared.note(Seen::RAISE_SKIPPED, raises && times == 0);
        for _ in 0..times {
            let waiting = self.queue.len();
            let result = self.run_statements(state, block, shared);
            shared.note(raise_in(wrapper), self.queue.len() > waiting);
            if wrapper.catches_returns() {
                shared.note(return_in(wrapper), result.is_err());
            } else {
                result?;
            }
        }
        Ok(())
    }
}

fn raise_in(wrapper: Wrapper) -> Seen {
    match wrapper {
        Wrapper::Loop => Seen::RAISE_IN_A_LOOP,
        Wrapper::Cfg => Seen::RAISE_UNDER_CFG,
        Wrapper::Macro | Wrapper::StandardName | Wrapper::StandardMacro => {
            Seen::RAISE_IN_A_MACRO_CALL
        }
        Wrapper::LocalMacro(_) => Seen::RAISE_IN_A_LOCAL_MACRO,
        Wrapper::Closure | Wrapper::TryClosure | Wrapper::Async => Seen::RAISE_IN_A_CLOSURE,
        Wrapper::Fragment | Wrapper::Function(_) => Seen::empty(),
    }
}

fn return_in(wrapper: Wrapper) -> Seen {
    match wrapper {
        Wrapper::Async => Seen::RETURN_FROM_AN_ASYNC_BLOCK,
        Wrapper::Function(_) => Seen::RETURN_FROM_A_FUNCTION,
        _ => Seen::RETURN_FROM_A_CLOSURE,
    }
}
