//! Tests, and whether rules are enabled.

use super::abstraction::PayloadPattern;
use super::driver::Question;
use super::moment::{Item, Local};
use super::{Abandoned, Driver, Evaluator, Remark, Reply};
use crate::model::{ChoiceId, Logic, Message, RuleId, Trigger};
use crate::program::{Flag, PollId, Test, ZoneId};

/// How a rule's pattern fits the subject.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    /// It is for other events.
    Unrelated,
    Certain,
    AssumedToMatch,
    AssumedNotToMatch,
}

impl<D: Driver> Evaluator<'_, D> {
    pub(super) fn test(&mut self, test: &Test) -> Result<bool, Abandoned> {
        Ok(match test {
            Test::Active(state) => self.abstraction.is_active(&self.now.machine, *state),
            Test::ChildFinished(state, rule) => self.has_child_finished(*state, *rule),
            // Catching up is a call of its own here, in which any running child may finish.
            Test::AnyEndUnheard => false,
            Test::ChildEndUnheard(state) => {
                self.may_replace_child(*state)?;
                false
            }
            Test::HasRoomToDefer => self.has_room_to_defer(),
            Test::GotoNamesChild(choice) => self.goto_names_child(*choice)?,
            Test::Call(proc) => self.call(*proc)? != Reply::Missed,
            Test::Flag(Flag::Moved) => self.now.has_moved,
            // Whether a timer is due is guessed when the earliest is looked for.
            Test::Flag(Flag::Due) => true,
            Test::Flag(flag) => self.now.has(Local::Flag(*flag)),
            Test::NothingPicked => !self.now.has(Local::Noted),
            Test::Queued => !self.now.queue.is_empty(),
            Test::FirstPoll(poll) => self.driver.keeps_polling(&self.now) && self.first_poll(*poll),
            Test::Reserve(zones) => self.reserve(zones),
            Test::Not(test) => !self.test(test)?,
            Test::All(tests) => !self.any_gives(tests, |holds| !holds)?,
            Test::Any(tests) => self.any_gives(tests, |holds| holds)?,
        })
    }

    /// Stops at the first, as `&&` and `||` do.
    fn any_gives(
        &mut self,
        tests: &[Test],
        is_decisive: fn(bool) -> bool,
    ) -> Result<bool, Abandoned> {
        for test in tests {
            self.steps += 1;
            if is_decisive(self.test(test)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn first_poll(&mut self, poll: PollId) -> bool {
        let Err(index) = self.now.polled.binary_search(&poll) else { return false };
        self.now.polled.insert(index, poll);
        true
    }

    fn reserve(&mut self, zones: &[ZoneId]) -> bool {
        self.steps += zones.len();
        if zones.iter().any(|zone| self.now.has(Local::Reserved(*zone))) {
            self.driver.remark(Remark::Dropped);
            return false;
        }
        let in_slice = zones.iter().filter(|zone| self.abstraction.slice.zones[zone.0]);
        self.now.stack.extend(in_slice.map(|zone| Local::Reserved(*zone)));
        true
    }

    /// `None` if it depends on users' Rust.
    fn known_value(&self, logic: &Logic) -> Option<bool> {
        logic
            .value(&|state| state.map(|state| self.abstraction.is_active(&self.now.machine, state)))
    }

    pub(super) fn is_enabled(&mut self, rule: RuleId) -> Result<bool, Abandoned> {
        self.steps += 2;
        if !self.abstraction.has(self.abstraction.chart[rule].state) {
            return Ok(false);
        }
        let fit = self.fit(rule)?;
        match fit {
            Fit::Unrelated => return Ok(false),
            Fit::AssumedNotToMatch => {
                self.driver.remark(Remark::Mismatched(rule));
                return Ok(false);
            }
            Fit::Certain | Fit::AssumedToMatch => {}
        }
        let known = self.known_value(&self.abstraction.rule(rule).condition);
        let holds = known.map_or_else(|| self.guess_whether(Question::Holds(rule)), Ok)?;
        self.driver.remark(if holds {
            let assumes_match = fit == Fit::AssumedToMatch;
            Remark::Picked { rule, assumes_match, assumes_condition: known.is_none() }
        } else {
            Remark::Declined { rule, is_assumed: known.is_none() }
        });
        Ok(holds)
    }

    fn fit(&mut self, rule: RuleId) -> Result<Fit, Abandoned> {
        match (&self.abstraction.chart[rule].trigger, self.now.subject()) {
            (Trigger::On { .. }, Some(Item::Message(message))) => self.fit_message(rule, message),
            (Trigger::Catch(_), _) if !self.abstraction.rule(rule).catches_all => {
                let matches = self.guess_whether(Question::Matches { rule, alternative: 0 })?;
                Ok(if matches { Fit::AssumedToMatch } else { Fit::AssumedNotToMatch })
            }
            _ => Ok(Fit::Certain),
        }
    }

    fn fit_message(&mut self, rule: RuleId, message: Message) -> Result<Fit, Abandoned> {
        let abstraction = self.abstraction;
        let mut fit = Fit::Unrelated;
        for (alternative, matcher) in abstraction.chart[rule].matchers().iter().enumerate() {
            if !matcher.matches_kind(message) {
                continue;
            }
            if matcher.is_total {
                return Ok(Fit::Certain);
            }
            let pattern = abstraction.rule(rule).patterns[alternative];
            if self.payload_matches(pattern, Question::Matches { rule, alternative })? {
                return Ok(Fit::AssumedToMatch);
            }
            fit = Fit::AssumedNotToMatch;
        }
        Ok(fit)
    }

    /// One payload gives one answer to patterns that are written alike, and equals at most one literal.
    fn payload_matches(
        &mut self,
        pattern: PayloadPattern,
        question: Question,
    ) -> Result<bool, Abandoned> {
        self.steps += self.now.stack.len() / 2;
        let implied = self.now.since_subject().find_map(|local| {
            let Local::Matches(earlier, matched) = *local else { return None };
            if earlier.spelling == pattern.spelling {
                return Some(matched);
            }
            let (message, value) = earlier.literal.filter(|_| matched)?;
            let (own_message, own_value) = pattern.literal?;
            (message == own_message).then_some(value == own_value)
        });
        if let Some(matches) = implied {
            return Ok(matches);
        }
        let matches = self.guess_whether(question)?;
        self.now.stack.push(Local::Matches(pattern, matches));
        Ok(matches)
    }

    /// Forgets which patterns have matched, after code that may have changed the payload.
    pub(super) fn forget_payload(&mut self) {
        for local in self.now.since_subject().filter(|local| matches!(local, Local::Matches(..))) {
            *local = Local::Forgotten;
        }
    }

    /// The index of the arm that a `=> match` takes.
    pub(super) fn choose_arm(&mut self, rule: RuleId) -> Result<usize, Abandoned> {
        let arms = &self.abstraction.rule(rule).arms;
        let mut possible = Vec::new();
        for (index, arm) in arms.iter().enumerate() {
            let holds = self.known_value(&arm.condition);
            if holds != Some(false) {
                possible.push(index);
            }
            if arm.matches_anything && holds == Some(true) {
                break;
            }
        }
        self.steps += arms.len();
        let index = possible[self.guess(Question::Arm, possible.len())?];
        self.driver.remark(Remark::Chose(ChoiceId(rule, index)));
        Ok(index)
    }

    fn goto_names_child(&mut self, choice: ChoiceId) -> Result<bool, Abandoned> {
        let chart = self.abstraction.chart;
        let children: Vec<_> = chart.goto_targets(chart[choice.0].state).collect();
        self.steps += children.len() / 2;
        let named =
            self.guess_optional(Question::Child, children.len())?.map(|index| children[index]);
        self.now.stack.extend(named.map(|state| Local::Named(choice, state)));
        self.driver.remark(Remark::Named(named));
        Ok(named.is_some())
    }
}
