//! The four phases of a frame.

use std::collections::BTreeSet;

use super::picking::{Destination, Occasion, Pick, Transition};
use super::{Instance, Outcome, Seen, Shared};
use crate::model::Trigger;

/// A state and one of its rules, or the machine that it embeds, which is written before those.
type Timer = (usize, Option<usize>);

impl<'c> Instance<'c> {
    pub(super) fn poll(&mut self, shared: &mut Shared) {
        let mut polled = BTreeSet::new();
        while !self.is_finished() {
            // An embedded machine has a turn of its own, as a substate would.
            let own = self.active.iter().map(|&state| (state, false));
            let turns = own.chain(self.children.keys().map(|&state| (state, true)));
            let Some(turn) = turns.filter(|turn| !polled.contains(turn)).min() else { return };
            polled.insert(turn);
            match turn {
                (state, false) => self.poll_state(state, shared),
                (state, true) => {
                    self.with_child(state, shared, Self::poll);
                    self.settle(shared);
                }
            }
        }
    }

    fn poll_state(&mut self, state: usize, shared: &mut Shared) {
        for rule in &self.chart.states[state].rules {
            if !matches!(rule.trigger, Trigger::When | Trigger::While(..)) {
                continue;
            }
            let Some(pick) = self.enabled(state, rule, shared) else { continue };
            if self.is_already_there(&pick) {
                shared.seen |= Seen::WHEN_ALREADY_THERE;
                return;
            }
            let has_moved = self.step(vec![pick], shared) == Outcome::Transitioned;
            self.settle(shared);
            if has_moved || !self.active.contains(&state) || self.is_finished() {
                return;
            }
        }
        if let Some(pick) = self.letting_go(state, shared) {
            shared.seen |= Seen::WHILE_LET_GO;
            self.step(vec![pick], shared);
            self.settle(shared);
        }
    }

    fn is_already_there(&self, pick: &Pick) -> bool {
        let is_there =
            |target| self.chart.encloses(pick.state, target) && self.active.contains(&target);
        match pick.transition.as_ref().map(|transition| &transition.destination) {
            Some(Destination::Paths(paths)) => paths.iter().all(|path| is_there(path.state)),
            Some(&Destination::Child(child)) => is_there(child),
            _ => false,
        }
    }

    fn letting_go(&mut self, state: usize, shared: &mut Shared) -> Option<Pick<'c>> {
        self.chart.states[state].rules.iter().find_map(|rule| match &rule.trigger {
            Trigger::While(child, _) if !self.active.contains(child) => None,
            Trigger::While(_, Some(otherwise)) => self.follow(state, rule, otherwise, shared),
            Trigger::While(_, None) => {
                let scope = self.chart.inside(state);
                let transition = Some(Transition { scope, destination: Destination::Initial });
                Some(Pick { state, rule, arm: &[], transition })
            }
            _ => None,
        })
    }

    pub(super) fn act(&mut self, shared: &mut Shared) {
        if self.is_finished() {
            return;
        }
        for state in self.active.clone() {
            self.run(state, &self.chart.states[state].update, shared);
            self.with_child(state, shared, Self::act);
        }
    }

    /// Tells whether any `then` rule ran.
    pub(super) fn then(&mut self, shared: &mut Shared) -> bool {
        if self.is_finished() {
            return false;
        }
        let mut taken = self.leaves();
        taken.retain(|&state| self.with_child(state, shared, Self::then) == Some(true));
        let picks = self.pick(Occasion::Then, &taken, shared);
        let outcome = self.step(picks, shared);
        self.settle(shared);
        outcome != Outcome::Unhandled || !taken.is_empty()
    }

    pub(super) fn next_timer(&self) -> Option<(u32, Timer)> {
        let own = self.deadlines.iter().map(|(&(state, rule), &at)| (at, (state, Some(rule))));
        let embedded = self.children.iter();
        let embedded =
            embedded.filter_map(|(&state, child)| Some((child.next_timer()?.0, (state, None))));
        let timers = own.chain(embedded).filter(|_| !self.is_finished());
        timers.min()
    }

    pub(super) fn fire_due_timers(&mut self, shared: &mut Shared) {
        let end = shared.now;
        while let Some((deadline, _)) = self.next_timer().filter(|&(deadline, _)| deadline <= end) {
            shared.note(Seen::TIMER_LATE, deadline < end);
            shared.now = deadline;
            self.fire_next_timer(shared);
        }
        shared.now = end;
    }

    fn fire_next_timer(&mut self, shared: &mut Shared) {
        match self.next_timer().expect("a timer is due").1 {
            (state, Some(rule)) => self.fire(state, rule, shared),
            (state, None) => {
                shared.seen |= Seen::CHILD_TIMER;
                self.with_child(state, shared, Self::fire_next_timer);
                self.settle(shared);
            }
        }
    }

    fn fire(&mut self, state: usize, index: usize, shared: &mut Shared) {
        let rule = &self.chart.states[state].rules[index];
        self.deadlines.remove(&(state, index));
        let pick = self.enabled(state, rule, shared);
        let transition = pick.as_ref().and_then(|pick| pick.transition.as_ref());
        let leaves = transition.is_some_and(|moving| self.chart.disturbs(&moving.scope, state));
        let outcome = self.step(Vec::from_iter(pick), shared);
        if let Trigger::Every(period) = &rule.trigger
            && !leaves
        {
            let deadline = self.deadline(state, period, shared);
            if deadline == shared.now && outcome == Outcome::Unhandled {
                shared.seen |= Seen::EVERY_SPENT;
            } else {
                shared.note(Seen::EVERY_AT_ONCE, deadline == shared.now);
                self.deadlines.insert((state, index), deadline);
            }
        }
        if outcome != Outcome::Unhandled {
            self.settle(shared);
        }
    }
}
