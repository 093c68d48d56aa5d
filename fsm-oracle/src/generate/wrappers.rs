//! Puts the statements of a block into macros, closures and loops, and hides its ways out.

use super::{Features, Generator};
use crate::model::{Block, Disguise, Inert, Nested, Returned, Statement, Wrapper};

/// What a `return` may carry at some place in a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Returns {
    Unit,
    Result,
    /// In a machine with `error`, outside any macro or closure.
    Either,
}

impl Generator {
    pub(super) fn vary_block(&mut self, mut block: Block) -> Block {
        if block.is_empty() {
            return block;
        }
        if self.sometimes(Features::EXPRESSIONS, 30) {
            let choices =
                [Inert::Assert, Inert::Format, Inert::Closure, Inert::Async, Inert::Function];
            let inert = Statement::Inert(self.one_of(&choices));
            self.insert_anywhere(&mut block, inert);
        }
        if self.uses(Features::WRAPPERS) {
            let returns = if self.chart.is_fallible { Returns::Either } else { Returns::Unit };
            block = self.wrap(block, returns);
        }
        if self.sometimes(Features::FRAGMENTS, 20) {
            block = vec![Statement::Nested(Nested { wrapper: Wrapper::Fragment, times: 1, block })];
        }
        block
    }

    /// Wraps some runs of statements, again and again, and chooses how the others return.
    fn wrap(&mut self, mut block: Block, returns: Returns) -> Block {
        // Only a `raise!` that is skipped or repeated can mislead a proof.
        let raises = block.iter().any(|statement| matches!(statement, Statement::Raise(..)));
        if self.sometimes(Features::CONDITIONS, if raises { 30 } else { 10 }) {
            let way_out = self.maybe_return();
            self.insert_anywhere(&mut block, way_out);
        }
        let mut wrapped = Vec::new();
        while !block.is_empty() {
            if self.chance(if raises { 35 } else { 20 }) {
                let run = block.drain(..self.rng.usize(1..=block.len())).collect();
                wrapped.push(Statement::Nested(self.nest(run, returns)));
            } else {
                wrapped.push(self.vary_way_out(block.remove(0), returns));
            }
        }
        if self.sometimes(Features::CONDITIONS, 3) {
            let function = Statement::Nested(self.function());
            self.insert_anywhere(&mut wrapped, function);
        }
        wrapped
    }

    fn nest(&mut self, mut block: Block, outer: Returns) -> Nested {
        let wrapper = self.wrapper_for(&block);
        let times = match wrapper {
            Wrapper::Fragment | Wrapper::StandardMacro | Wrapper::TryClosure | Wrapper::Async => 1,
            Wrapper::Cfg => self.rng.u32(..=1),
            _ => self.one_of(&[0, 1, 1, 2]),
        };
        self.chart.has_unused_names |=
            times == 0 && matches!(wrapper, Wrapper::Cfg | Wrapper::LocalMacro(_));
        let returns = match wrapper {
            Wrapper::Closure => Returns::Unit,
            Wrapper::TryClosure | Wrapper::Async => Returns::Result,
            Wrapper::Fragment | Wrapper::Loop | Wrapper::Cfg => outer,
            _ => outer.in_a_macro(),
        };
        if wrapper.catches_returns() && self.sometimes(Features::CONDITIONS, 60) {
            let fails = returns == Returns::Result && self.rng.bool();
            let way_out = if fails { self.attempt() } else { self.maybe_return() };
            self.insert_anywhere(&mut block, way_out);
        }
        Nested { wrapper, times, block: self.wrap(block, returns) }
    }

    fn wrapper_for(&mut self, block: &[Statement]) -> Wrapper {
        let mut choices = vec![
            Wrapper::Loop,
            Wrapper::Cfg,
            Wrapper::Macro,
            Wrapper::StandardName,
            Wrapper::StandardMacro,
            Wrapper::LocalMacro(self.site()),
            Wrapper::LocalMacro(self.site()),
            Wrapper::Async,
        ];
        if !block.iter().any(Statement::awaits) {
            choices.push(Wrapper::TryClosure);
            if !block.iter().any(|statement| matches!(statement, Statement::Attempt(..))) {
                choices.push(Wrapper::Closure);
            }
        }
        if self.uses(Features::FRAGMENTS) {
            choices.push(Wrapper::Fragment);
        }
        self.one_of(&choices)
    }

    /// A function sees none of the chart's names, so it gets statements of its own.
    fn function(&mut self) -> Nested {
        let block =
            vec![self.attempt(), self.maybe_return(), Statement::Log(self.site(), Vec::new())];
        let block = self.wrap(block, Returns::Result);
        Nested { wrapper: Wrapper::Function(self.site()), times: 1, block }
    }

    fn vary_way_out(&mut self, statement: Statement, returns: Returns) -> Statement {
        let disguise = self.one_of(&[Disguise::None, Disguise::Macro, Disguise::StandardName]);
        match statement {
            Statement::Attempt(site, _) if self.chance(25) => Statement::MaybeFail(site),
            Statement::Attempt(site, _) => Statement::Attempt(site, disguise),
            Statement::MaybeReturn(site, ..) => {
                let returns =
                    if disguise == Disguise::None { returns } else { returns.in_a_macro() };
                let returned = match returns {
                    Returns::Unit => Returned::Nothing,
                    Returns::Either if self.chance(75) => Returned::Nothing,
                    Returns::Either | Returns::Result => Returned::Ok,
                };
                Statement::MaybeReturn(site, returned, disguise)
            }
            other => other,
        }
    }

    fn insert_anywhere(&mut self, block: &mut Block, statement: Statement) {
        block.insert(self.rng.usize(..=block.len()), statement);
    }
}

impl Returns {
    /// `fsm!` cannot rewrite a bare `return` that it cannot see.
    fn in_a_macro(self) -> Self {
        if self == Self::Either { Self::Result } else { self }
    }
}
