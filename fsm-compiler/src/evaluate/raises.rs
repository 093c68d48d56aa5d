//! What a body or a `do` block can do to the control state: raise, and fail.

use super::driver::{HelperId, Question};
use super::moment::Item;
use super::{Abandoned, Cue, Driver, Evaluator, Remark, Source};
use crate::model::{ChoiceId, Code, Helper, Message};
use crate::syntax::Timing;

impl<D: Driver> Evaluator<'_, D> {
    pub(super) fn run_actions(&mut self, choice: ChoiceId) -> Result<(), Abandoned> {
        let chart = self.abstraction.chart;
        // Only a `first on` rule acts while patterns that could tell are still to be tried.
        if chart[choice.0].is_first() && chart.may_change_payload(choice.0) {
            self.forget_payload();
        }
        self.run_blocks(chart.blocks(choice), Source::Rule(choice.0))
    }

    pub(super) fn run_blocks<'c>(
        &mut self,
        blocks: impl IntoIterator<Item = &'c Code>,
        source: Source,
    ) -> Result<(), Abandoned> {
        for (block, code) in blocks.into_iter().enumerate() {
            if self.abstraction.has(code.state) {
                self.run_raises(code, block, source)?;
                if code.source.may_exit {
                    self.may_fail(source, Question::BlockFails { block })?;
                }
            }
        }
        Ok(())
    }

    fn run_raises(&mut self, code: &Code, block: usize, source: Source) -> Result<(), Abandoned> {
        // The raises that can repeat at this point of the block. Those in a closure or a macro
        // can run at any later point too.
        let mut repeating = Vec::new();
        let mut anytime = Vec::new();
        for (index, helper) in code.helpers.iter().enumerate() {
            self.steps += 1;
            let Helper::Raise { message, timing, .. } = *helper else { continue };
            match timing {
                Timing::Repeating => repeating.push(message),
                Timing::Anytime => {
                    repeating.push(message);
                    anytime.push(message);
                }
                Timing::Certain | Timing::Optional => {
                    let id = HelperId { block, index };
                    self.raise_repeatedly(&repeating, source, id)?;
                    repeating.clone_from(&anytime);
                    self.raise_at_most_once(message, timing, source, id)?;
                }
            }
        }
        self.raise_repeatedly(&repeating, source, HelperId { block, index: code.helpers.len() })
    }

    fn raise_at_most_once(
        &mut self,
        written: Message,
        timing: Timing,
        source: Source,
        id: HelperId,
    ) -> Result<(), Abandoned> {
        let kinds = self.kinds_raised_by(written);
        if kinds.is_empty() {
            return Ok(());
        }
        if timing != Timing::Certain && !self.guess_whether(Question::Raises(id))? {
            self.driver.remark(Remark::Skipped(source, written));
            return Ok(());
        }
        let message = kinds[self.guess(Question::RaisesWhich(id), kinds.len())?];
        let is_certain = timing == Timing::Certain && kinds.len() == 1;
        self.driver.remark(Remark::Raised { source, message, is_certain });
        self.enqueue(Item::Message(message))
    }

    /// Raises any of some messages, in any number and order, until the queue is full.
    fn raise_repeatedly(
        &mut self,
        written: &[Message],
        source: Source,
        before: HelperId,
    ) -> Result<(), Abandoned> {
        let messages: Vec<_> = written.iter().flat_map(|it| self.kinds_raised_by(*it)).collect();
        let mut has_raised = false;
        while let Some(index) =
            self.guess_optional(Question::RepeatsBefore(before), messages.len())?
        {
            has_raised = true;
            let message = messages[index];
            self.driver.remark(Remark::Raised { source, message, is_certain: false });
            self.enqueue(Item::Message(message))?;
        }
        if let Some(message) = messages.first().filter(|_| !has_raised) {
            self.driver.remark(Remark::Skipped(source, *message));
        }
        Ok(())
    }

    /// `raise!(value)` may raise any event. Empty if the slice does not care.
    fn kinds_raised_by(&self, written: Message) -> Vec<Message> {
        match written {
            _ if !self.abstraction.slice.hears(Cue::Message(written)) => Vec::new(),
            Message::AnyEvent => self.abstraction.chart.event_kinds(),
            Message::Event(_) | Message::Signal(_) => vec![written],
        }
    }

    /// An error that no rule could catch goes to the caller, and changes nothing here.
    pub(super) fn may_fail(&mut self, source: Source, question: Question) -> Result<(), Abandoned> {
        let can_be_caught =
            self.abstraction.program.layout.has_catch && self.abstraction.slice.hears(Cue::Error);
        if can_be_caught && self.guess_whether(question)? {
            self.driver.remark(Remark::Failed(source));
            self.enqueue(Item::Error)?;
        }
        Ok(())
    }
}
