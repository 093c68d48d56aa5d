//! Runs picked rules: exits, then `do` blocks, then entries.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::entering::Route;
use super::picking::{Destination, Pick, Transition};
use super::{Configuration, Instance, Outcome, Seen, Shared};
use crate::model::Trigger;

impl<'c> Instance<'c> {
    pub(super) fn step(&mut self, picks: Vec<Pick<'c>>, shared: &mut Shared) -> Outcome {
        let (picks, leaving) = self.rank(picks, shared);
        shared.note(Seen::SEVERAL_RULES_IN_A_STEP, picks.len() > 1);
        let old_child = |pick: &Pick| self.active_child(pick.transition.as_ref()?.scope.holder);
        let old_children: Vec<_> = picks.iter().map(old_child).collect();

        for &state in leaving.iter().rev() {
            self.exit(state, shared);
        }
        let mut arrivals = Vec::new();
        for (pick, old_child) in picks.iter().zip(old_children) {
            let route = self.run_rule(pick, shared);
            arrivals.extend(pick.transition.as_ref().zip(old_child).map(|both| (both, route)));
        }
        for &state in &leaving {
            let inner = leaving.iter().filter(|&&inner| self.chart.contains(state, inner));
            let left: Configuration = inner.map(|&inner| (inner, self.arguments(inner))).collect();
            self.last_left.insert(state, left);
        }
        // One rule may restart regions on both sides of another's.
        let scopes = arrivals.iter().map(|((transition, _), _)| &transition.scope).enumerate();
        let mut places: Vec<_> = scopes
            .flat_map(|(index, scope)| {
                let count = if self.chart.has_regions(scope.holder) { usize::MAX } else { 1 };
                scope.children.iter().take(count).map(move |&child| (child, index))
            })
            .collect();
        places.sort_unstable();
        for (child, index) in places {
            let ((transition, old_child), route) = &mut arrivals[index];
            let scope = &transition.scope;
            if self.chart.has_regions(scope.holder) {
                let spares_some = scope.children != self.chart.states[scope.holder].children;
                shared.note(Seen::REGION_RESTARTED_ALONE, spares_some);
                self.enter(child, route, shared);
            } else {
                self.arrive(transition, *old_child, std::mem::take(route), shared);
            }
        }

        if !leaving.is_empty() {
            self.kept.iter_mut().for_each(|kept| kept.is_due = true);
            Outcome::Transitioned
        } else if picks.is_empty() {
            Outcome::Unhandled
        } else {
            Outcome::Handled
        }
    }

    /// The rules that run, in order, and the states that they leave.
    fn rank(
        &self,
        mut picks: Vec<Pick<'c>>,
        shared: &mut Shared,
    ) -> (Vec<Pick<'c>>, BTreeSet<usize>) {
        picks.sort_by(|one, other| match (one.state, other.state) {
            (one, other) if self.chart.encloses(other, one) => Ordering::Less,
            (one, other) if self.chart.encloses(one, other) => Ordering::Greater,
            (one, other) => one.cmp(&other),
        });
        let mut leaving = BTreeSet::new();
        picks.retain(|pick| {
            let Some(Transition { scope, .. }) = &pick.transition else { return true };
            let mut own = self.active.clone();
            own.retain(|&state| self.chart.disturbs(scope, state));
            let fits = own.is_disjoint(&leaving);
            shared.note(Seen::RULE_DROPPED_FOR_CONFLICT, !fits);
            if fits {
                leaving.extend(own);
            }
            fits
        });
        (picks, leaving)
    }

    pub(super) fn exit(&mut self, state: usize, shared: &mut Shared) {
        if let Some(mut child) = self.children.remove(&state) {
            child.stop(shared);
            if let Some(fault) = child.uncaught {
                self.fail(fault, shared);
            }
        }
        self.run(state, &self.chart.states[state].exit, shared);
        self.active.remove(&state);
        self.deadlines.retain(|&(owner, _), _| owner != state);
    }

    /// Runs a rule's `do` blocks and evaluates its target's arguments.
    pub(super) fn run_rule(&mut self, pick: &Pick<'c>, shared: &mut Shared) -> Route {
        shared.note(Seen::MOVE, pick.rule.moves.is_some());
        shared.seen |= match pick.rule.trigger {
            Trigger::Initial => Seen::INITIAL_RULE,
            Trigger::FirstOn(_) if pick.transition.is_some() => Seen::FIRST_ON_TOOK,
            Trigger::FirstOn(_) => Seen::FIRST_ON_LET_GO,
            Trigger::When => Seen::WHEN,
            Trigger::While(..) => Seen::WHILE,
            Trigger::Always => Seen::ALWAYS,
            Trigger::Then => Seen::THEN,
            Trigger::After(_) => Seen::AFTER,
            Trigger::Every(_) => Seen::EVERY,
            Trigger::Done(_) if self.chart.has_regions(pick.state) => Seen::DONE_OF_REGIONS,
            Trigger::Done(_) => Seen::DONE,
            Trigger::Catch(_) => Seen::ERROR_CAUGHT,
            Trigger::On(_) | Trigger::Defer(_) => Seen::empty(),
        };
        self.run(pick.state, &pick.rule.block, shared);
        self.run(pick.state, pick.arm, shared);
        match pick.transition.as_ref().map(|transition| &transition.destination) {
            Some(Destination::Paths(paths)) => self.route(pick.state, paths, shared),
            Some(&Destination::Child(child)) => {
                shared.seen |= Seen::GOTO;
                Route { states: [(child, Vec::new())].into(), ..Route::default() }
            }
            _ => Route::default(),
        }
    }

    fn arrive(
        &mut self,
        transition: &Transition,
        from: usize,
        mut route: Route,
        shared: &mut Shared,
    ) {
        let Transition { scope, destination } = transition;
        let way_back = match destination {
            Destination::Back(state) => Some(self.ways_back.get(state).copied()),
            _ => None,
        };
        if let Some(Some(sibling)) = way_back {
            shared.seen |= Seen::PREVIOUS;
            route.restore(self.last_left[&sibling].clone(), shared);
        }
        route.stays_active = matches!(destination, Destination::Back(_) | Destination::Initial)
            .then_some(scope.holder);
        self.enter_children(scope.holder, &mut route, shared);
        let to = self.active_child(scope.holder).expect("a child has just been entered");
        match way_back {
            Some(Some(_)) => {}
            Some(None) => {
                shared.seen |= Seen::PREVIOUS_WITHOUT_A_WAY_BACK;
                self.ways_back.remove(&to);
            }
            None => self.set_way_back(from, to, shared),
        }
    }

    fn set_way_back(&mut self, from: usize, to: usize, shared: &mut Shared) {
        if from == to || !self.chart.has_way_back(to) {
            return;
        }
        let mut chain = std::iter::successors(Some(from), |at| self.ways_back.get(at).copied());
        if chain.any(|state| state == to) {
            shared.seen |= Seen::ENTERED_WHILE_ON_THE_WAY_BACK;
        } else if !self.chart.is_blocking(from) {
            self.ways_back.insert(to, from);
        } else if let Some(&inherited) = self.ways_back.get(&from) {
            shared.seen |= Seen::WAY_BACK_INHERITED;
            self.ways_back.insert(to, inherited);
        } else {
            self.ways_back.remove(&to);
        }
    }
}
