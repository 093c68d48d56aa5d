//! Embedded machines, of which all that is known is whether they have finished, and in which final.

use super::configuration::Fact;
use super::driver::Question;
use super::moment::Local;
use super::{Abandoned, Driver, Evaluator, Flow, Remark, Reply, Source, Stop};
use crate::model::{RuleId, StateId};
use crate::program::{ChildCommand, Flag, Op};

impl<D: Driver> Evaluator<'_, D> {
    /// With a `done` rule, whether it has finished in a final that the rule names.
    pub(super) fn has_child_finished(&self, state: StateId, rule: Option<RuleId>) -> bool {
        let chart = self.abstraction.chart;
        let Some(ending) = self.now.machine.fact(Fact::Finished(state)) else { return false };
        rule.is_none_or(|rule| {
            let name = chart.embedded_endings(state)[ending];
            chart[rule].embedded_endings().any(|named| Some(named) == name)
        })
    }

    /// The owner can put a new machine in the place of a finished one, which may then finish again.
    pub(super) fn may_replace_child(&mut self, state: StateId) -> Result<(), Abandoned> {
        if self.has_child_finished(state, None) && self.guess_whether(Question::ChildReplaced)? {
            self.now.machine.set(Fact::Finished(state), None);
            self.driver.remark(Remark::ChildReplaced(state));
        }
        Ok(())
    }

    pub(super) fn start_child(&mut self, state: StateId) -> Result<(), Abandoned> {
        if self.abstraction.has(state) {
            self.now.machine.set(Fact::Finished(state), None);
            self.may_fail(Source::Child(state), Question::ChildFails)?;
            self.may_finish(state)?;
        }
        Ok(())
    }

    fn may_finish(&mut self, state: StateId) -> Result<bool, Abandoned> {
        let endings = self.abstraction.chart.embedded_endings(state).len();
        self.steps += 4 * endings;
        let ending = self.guess_optional(Question::ChildEnds, endings)?;
        self.now.machine.set(Fact::Finished(state), ending);
        if let Some(ending) = ending {
            self.driver.remark(Remark::ChildFinished(state, ending));
        }
        Ok(ending.is_some())
    }

    pub(super) fn drive_child(
        &mut self,
        state: StateId,
        command: ChildCommand,
        on_finish: &[Op],
    ) -> Flow {
        let is_driven = command == ChildCommand::Stop || !self.has_child_finished(state, None);
        if !self.abstraction.has(state) || !is_driven {
            return Ok(());
        }
        // Ticking runs no code.
        if command != ChildCommand::Tick {
            self.may_fail(Source::Child(state), Question::ChildFails)?;
        }
        let took = match command {
            // These run no rule, so the child cannot finish.
            ChildCommand::Stop | ChildCommand::Act | ChildCommand::Tick => return Ok(()),
            ChildCommand::Poll | ChildCommand::Fire | ChildCommand::CatchUp => false,
            ChildCommand::Hand | ChildCommand::Share | ChildCommand::Then => {
                self.guess_whether(Question::ChildTakes)?
            }
        };
        if took {
            self.driver.remark(Remark::ChildTook(state, command));
            self.now.add(Local::Noted);
            self.now.add(Local::Flag(Flag::ChildTook(state)));
        }
        if self.may_finish(state)? {
            self.branch(0, on_finish)?;
        }
        if took && command == ChildCommand::Hand {
            return Err(Stop::Return(Reply::Picked));
        }
        Ok(())
    }
}
