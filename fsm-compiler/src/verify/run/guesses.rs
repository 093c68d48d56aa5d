//! What users' code and embedded machines might do.

use super::{Exit, Item, Local, Reply, Runner};
use crate::lower::{ChildCommand, Flag, Op};
use crate::model::{ChoiceId, Code, Helper, Logic, Matcher, Message, RuleId, StateId, Trigger};
use crate::syntax::Timing;
use crate::verify::model::Pattern;
use crate::verify::slice::Cue;
use crate::verify::snapshot::Fact;
use crate::verify::story::{Remark, Source};

impl Runner<'_> {
    fn value(&self, logic: &Logic) -> Option<bool> {
        logic.value(&|state| state.map(|state| self.model.is_active(&self.now.machine, state)))
    }

    pub(super) fn is_enabled(&mut self, id: RuleId) -> Result<bool, Exit> {
        let (rule, known) = (&self.model.chart[id], &self.model.rules[id.0]);
        self.steps += 2;
        if !self.model.has(rule.state) {
            return Ok(false);
        }
        let (matches, is_assumed) = match (&rule.trigger, self.subject()) {
            (Trigger::On { matchers, .. }, Some(Item::Message(message))) => {
                match self.matches(matchers, &known.patterns, message)? {
                    None => return Ok(false),
                    Some(found) => found,
                }
            }
            (Trigger::Catch(pattern), _) if !known.catches_all => (self.either(pattern)?, true),
            _ => (true, false),
        };
        if !matches {
            self.remark(Remark::Mismatched(id));
            return Ok(false);
        }
        let value =
            if rule.condition.is_some() { self.value(&known.condition) } else { Some(true) };
        let holds = value.map_or_else(|| self.either(&known.condition), Ok)?;
        self.remark(match holds {
            true => Remark::Picked {
                rule: id,
                assumes_match: is_assumed,
                assumes_condition: value.is_none(),
            },
            false => Remark::Declined { rule: id, is_assumed: value.is_none() },
        });
        Ok(holds)
    }

    /// Whether a pattern matches, and whether that is assumed. `None` if it is for other events.
    fn matches(
        &mut self,
        matchers: &[Matcher],
        patterns: &[Pattern],
        message: Message,
    ) -> Result<Option<(bool, bool)>, Exit> {
        let mut result = None;
        for (matcher, pattern) in matchers.iter().zip(patterns) {
            if matcher.message == message
                || (matcher.message == Message::AnyEvent && !message.is_signal())
            {
                if matcher.is_total || self.payload_matches(pattern)? {
                    return Ok(Some((true, !matcher.is_total)));
                }
                result = Some((false, true));
            }
        }
        Ok(result)
    }

    /// One payload gives one answer to patterns that are written alike, and equals at most one literal.
    fn payload_matches(&mut self, pattern: &Pattern) -> Result<bool, Exit> {
        self.steps += self.now.stack.len() / 2;
        let stack = self.now.stack.iter().rev();
        let earlier =
            stack.take_while(|local| !matches!(local, Local::Subject(_))).find_map(|local| {
                let Local::Matches(other, matched) = *local else { return None };
                match (other.literal, pattern.literal) {
                    _ if other.number == pattern.number => Some(matched),
                    (Some(found), Some(wanted)) if matched && found.0 == wanted.0 => {
                        Some(found == wanted)
                    }
                    _ => None,
                }
            });
        if let Some(matched) = earlier {
            return Ok(matched);
        }
        let matched = self.either(pattern)?;
        self.now.stack.push(Local::Matches(*pattern, matched));
        Ok(matched)
    }

    /// Forgets which patterns have matched, after code that may have changed the payload.
    pub(super) fn forget_payload(&mut self) {
        let stack = self.now.stack.iter_mut().rev();
        for local in stack.take_while(|local| !matches!(local, Local::Subject(_))) {
            if matches!(local, Local::Matches(..)) {
                *local = Local::Forgotten;
            }
        }
    }

    pub(super) fn choose(&mut self, rule: RuleId) -> Result<usize, Exit> {
        let arms = &self.model.rules[rule.0].arms;
        let mut possible = Vec::new();
        for (index, (condition, matches_anything)) in arms.iter().enumerate() {
            let value = self.value(condition);
            possible.extend((value != Some(false)).then_some(index));
            if *matches_anything && value == Some(true) {
                break;
            }
        }
        self.steps += arms.len();
        let arm = possible[self.guess(arms, possible.len())?];
        self.remark(Remark::Chose(ChoiceId(rule, arm)));
        Ok(arm)
    }

    pub(super) fn names_a_child(&mut self, choice: ChoiceId) -> Result<bool, Exit> {
        let chart = self.model.chart;
        let children: Vec<_> = chart.goto_targets(chart[choice.0].state).collect();
        self.steps += children.len() / 2;
        let named = self
            .guess(&chart[choice], children.len() + 1)?
            .checked_sub(1)
            .map(|index| children[index]);
        self.now.stack.extend(named.map(|state| Local::Named(choice, state)));
        self.remark(Remark::Named(named));
        Ok(named.is_some())
    }

    pub(super) fn block(&mut self, code: &Code, source: Source) -> Result<(), Exit> {
        if !self.model.has(code.state) {
            return Ok(());
        }
        // The raises that can repeat at this point of the block, and those that can at any point.
        let mut looping = Vec::new();
        let mut anytime = Vec::new();
        for (helper, (written, span)) in code.helpers.iter().zip(&code.source.helpers) {
            self.steps += 1;
            let Helper::Raise { message, timing, .. } = *helper else { continue };
            if matches!(timing, Timing::Repeating | Timing::Anytime) {
                looping.push(message);
                anytime.extend((timing == Timing::Anytime).then_some(message));
                continue;
            }
            self.raise_any_of(&mut looping, source, written)?;
            looping.clone_from(&anytime);
            let certain = timing == Timing::Certain;
            if !self.model.slice.hears(Cue::Message(message)) {
                continue;
            }
            if certain || self.either(helper)? {
                self.raise(message, source, certain, span)?;
            } else {
                self.remark(Remark::Skipped(source, message));
            }
        }
        self.raise_any_of(&mut looping, source, &code.helpers)?;
        if code.source.may_exit { self.may_fail(source, &code.source) } else { Ok(()) }
    }

    /// Raises in a loop can come in any number and order.
    fn raise_any_of<T>(
        &mut self,
        looping: &mut Vec<Message>,
        source: Source,
        about: &T,
    ) -> Result<(), Exit> {
        looping.retain(|message| self.model.slice.hears(Cue::Message(*message)));
        let mut messages = Vec::new();
        for message in looping.drain(..) {
            messages.extend(self.kinds_of(message));
        }
        let mut has_raised = false;
        while let Some(index) = self.guess(about, messages.len() + 1)?.checked_sub(1) {
            has_raised = true;
            self.remark(Remark::Raised { source, message: messages[index], certain: false });
            self.enqueue(Item::Message(messages[index]))?;
        }
        if let (Some(message), false) = (messages.first(), has_raised) {
            self.remark(Remark::Skipped(source, *message));
        }
        Ok(())
    }

    fn raise<T>(
        &mut self,
        written: Message,
        source: Source,
        certain: bool,
        about: &T,
    ) -> Result<(), Exit> {
        let kinds = self.kinds_of(written);
        let message = kinds[self.guess(about, kinds.len())?];
        self.remark(Remark::Raised { source, message, certain: certain && kinds.len() == 1 });
        self.enqueue(Item::Message(message))
    }

    /// `raise!(value)` may raise any event.
    fn kinds_of(&self, message: Message) -> Vec<Message> {
        if message == Message::AnyEvent { self.model.chart.event_kinds() } else { vec![message] }
    }

    fn may_fail<T>(&mut self, source: Source, about: &T) -> Result<(), Exit> {
        if self.model.slice.hears(Cue::Error) && self.either(about)? {
            self.remark(Remark::Failed(source));
            self.enqueue(Item::Error)?;
        }
        Ok(())
    }

    pub(super) fn has_child_finished(&self, state: StateId, rule: Option<RuleId>) -> bool {
        let ending = self.now.machine.fact(Fact::Finished(state));
        ending.is_some_and(|ending| {
            rule.is_none_or(|rule| {
                let name = self.model.chart.embedded_endings(state)[ending];
                self.model.chart[rule].embedded_endings().any(|named| Some(named) == name)
            })
        })
    }

    /// The owner can put a new machine in the place of a finished one, which may then finish again.
    pub(super) fn may_replace_child(&mut self, state: StateId) -> Result<(), Exit> {
        if self.has_child_finished(state, None) && self.either(&self.model.chart[state].docs)? {
            self.now.machine.set(Fact::Finished(state), None);
            self.remark(Remark::ChildReplaced(state));
        }
        Ok(())
    }

    pub(super) fn start_child(&mut self, state: StateId) -> Result<(), Exit> {
        if !self.model.has(state) {
            return Ok(());
        }
        self.now.machine.set(Fact::Finished(state), None);
        self.may_fail(Source::Child(state), &self.model.chart[state].embed)?;
        self.may_finish(state).map(drop)
    }

    fn may_finish(&mut self, state: StateId) -> Result<bool, Exit> {
        let chart = self.model.chart;
        let endings = chart.embedded_endings(state);
        self.steps += 4 * endings.len();
        let ending = self.guess(&chart[state].name, endings.len() + 1)?.checked_sub(1);
        self.now.machine.set(Fact::Finished(state), ending);
        if let Some(ending) = ending {
            self.remark(Remark::ChildFinished(state, ending));
        }
        Ok(ending.is_some())
    }

    pub(super) fn drive_child(
        &mut self,
        state: StateId,
        command: ChildCommand,
        on_finish: &[Op],
    ) -> Result<(), Exit> {
        use ChildCommand::{Act, Hand, Share, Stop, Then, Tick};
        let own = &self.model.chart[state];
        if !self.model.has(state) || (command != Stop && self.has_child_finished(state, None)) {
            return Ok(());
        }
        if command != Tick {
            self.may_fail(Source::Child(state), &own.embed)?;
        }
        if matches!(command, Stop | Act | Tick) {
            return Ok(());
        }
        if matches!(command, Hand | Share | Then) && self.either(&own.rules)? {
            self.remark(Remark::ChildTook(state, command));
            self.add(Local::Noted);
            self.add(Local::Flag(Flag::ChildTook(state)));
        }
        if self.may_finish(state)? {
            self.ops(on_finish)?;
        }
        if command == Hand && self.has(Local::Flag(Flag::ChildTook(state))) {
            return Err(Exit::Return(Reply::Picked));
        }
        Ok(())
    }
}
