//! Offers events, and settles.

use super::picking::Occasion;
use super::{Instance, Kept, Outcome, Queued, Seen, Shared};
use crate::model::{Kind, Message, Name, Trigger};
use crate::world::Fault;

const DEFAULT_QUEUE: usize = 16;
const DEFAULT_DEFERRED: usize = 8;

impl Instance<'_> {
    pub(super) fn handle(&mut self, event: Message, shared: &mut Shared) -> Outcome {
        if self.is_finished() {
            return Outcome::Unhandled;
        }
        let outcome = self.offer_new(event, shared);
        self.settle(shared);
        outcome
    }

    /// Offers what has not been offered before, and keeps it if it is deferred.
    fn offer_new(&mut self, event: Message, shared: &mut Shared) -> Outcome {
        let (outcome, keeps) = self.offer(event, shared);
        if keeps && self.is_store_full() {
            shared.seen |= Seen::DEFERRED_FULL;
            return Outcome::DeferredFull;
        }
        if keeps {
            shared.seen |= Seen::DEFERRED;
            self.kept.push(Kept { event, is_due: false });
        }
        outcome
    }

    pub(super) fn is_store_full(&self) -> bool {
        self.kept.len() == self.chart.kept_limit.unwrap_or(DEFAULT_DEFERRED)
    }

    /// One whole step. Also tells whether this machine is to keep the event.
    fn offer(&mut self, message: Message, shared: &mut Shared) -> (Outcome, bool) {
        let first = self.offer_first(message, shared);
        if first == Outcome::Transitioned {
            return (first, false);
        }
        let (inner, taken) = self.offer_to_children(message, shared);
        let mut picks = self.pick(Occasion::Message(message), &taken, shared);
        let is_picked = !picks.is_empty();
        picks.retain(|pick| !matches!(pick.rule.trigger, Trigger::Defer(_)));
        if is_picked && picks.is_empty() && taken.is_empty() {
            return (Outcome::Deferred, true);
        }
        match self.step(picks, shared).max(inner) {
            Outcome::Unhandled => (first, false),
            outcome => (outcome, false),
        }
    }

    fn offer_first(&mut self, message: Message, shared: &mut Shared) -> Outcome {
        let mut outcome = Outcome::Unhandled;
        for state in self.active.clone() {
            for rule in &self.chart.states[state].rules {
                if let Trigger::FirstOn(pattern) = &rule.trigger
                    && self.matches(pattern, message, shared)
                    && let Some(pick) = self.enabled(state, rule, shared)
                {
                    outcome = self.step(vec![pick], shared);
                    if outcome == Outcome::Transitioned {
                        return outcome;
                    }
                }
            }
        }
        outcome
    }

    /// What the embedded machines did, and the states of those that took the event.
    fn offer_to_children(
        &mut self,
        message: Message,
        shared: &mut Shared,
    ) -> (Outcome, Vec<usize>) {
        let (mut greatest, mut taken) = (Outcome::Unhandled, Vec::new());
        for state in self.leaves() {
            let outcome = self.with_child(state, shared, |child, shared| match message.0 {
                Name::Event(index) if index < child.chart.events.len() => {
                    child.handle(message, shared)
                }
                _ => Outcome::Unhandled,
            });
            if let Some(outcome) = outcome.filter(|&outcome| outcome != Outcome::Unhandled) {
                let in_region =
                    self.chart.lineage(state).any(|s| self.chart.states[s].kind == Kind::Region);
                shared.seen |= Seen::CHILD_TOOK_EVENT;
                shared.note(Seen::CHILD_IN_REGION, in_region);
                shared.has_overflowed |= outcome == Outcome::DeferredFull;
                greatest = greatest.max(outcome);
                taken.push(state);
            }
        }
        (greatest, taken)
    }

    pub(super) fn settle(&mut self, shared: &mut Shared) {
        while !self.is_finished() {
            if self.react(Occasion::Always, shared) {
                continue;
            }
            if let Some(queued) = self.queue.pop_front() {
                self.deliver(queued, shared);
            } else if let Some(oldest) = self.kept.iter().position(|kept| kept.is_due) {
                // It leaves the store while it is offered, so it always finds room again.
                let Kept { event, .. } = self.kept.remove(oldest);
                let (outcome, keeps) = self.offer(event, shared);
                if keeps {
                    self.kept.insert(oldest, Kept { event, is_due: false });
                } else {
                    shared.note(Seen::DEFERRED_THEN_TAKEN, outcome != Outcome::Unhandled);
                }
            } else {
                return;
            }
        }
        self.abandon_queue();
    }

    /// Picks and runs rules, and tells whether there were any.
    fn react(&mut self, occasion: Occasion, shared: &mut Shared) -> bool {
        let picks = self.pick(occasion, &[], shared);
        self.step(picks, shared) != Outcome::Unhandled
    }

    fn deliver(&mut self, queued: Queued, shared: &mut Shared) {
        match queued {
            Queued::Message(message) => {
                let outcome = self.offer_new(message, shared);
                shared.has_overflowed |= outcome == Outcome::DeferredFull;
            }
            Queued::Done(state) if self.is_done(state) => {
                self.react(Occasion::Done(state), shared);
            }
            Queued::Done(_) => {}
            Queued::Error(fault) => {
                if !self.react(Occasion::Error(fault), shared) {
                    self.uncaught.get_or_insert(fault);
                }
            }
        }
    }

    pub(super) fn enqueue(&mut self, queued: Queued, shared: &mut Shared) {
        self.queue.push_back(queued);
        shared.has_overflowed |= self.queue.len() > DEFAULT_QUEUE;
    }

    pub(super) fn fail(&mut self, fault: Fault, shared: &mut Shared) {
        let mut rules = self.chart.states.iter().flat_map(|state| &state.rules);
        if rules.any(|rule| matches!(rule.trigger, Trigger::Catch(_))) {
            self.enqueue(Queued::Error(fault), shared);
        } else {
            self.uncaught.get_or_insert(fault);
        }
    }

    /// Drops what is queued, except the first error.
    pub(super) fn abandon_queue(&mut self) {
        for queued in self.queue.drain(..) {
            if let Queued::Error(fault) = queued {
                self.uncaught.get_or_insert(fault);
            }
        }
    }
}
