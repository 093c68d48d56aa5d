//! Decides which rules run, and where they go, before anything runs.

use super::{Instance, Seen, Shared};
use crate::model::{
    Caught, Goal, Message, Path, Pattern, Payload, ROOT, Rule, Scope, Spelling, Statement, Trigger,
    USUAL_PAYLOAD,
};
use crate::world::Fault;

/// What rules are being picked for.
#[derive(Clone, Copy)]
pub(super) enum Occasion {
    Message(Message),
    Always,
    Then,
    Done(usize),
    Error(Fault),
}

/// An enabled rule.
pub(super) struct Pick<'c> {
    pub state: usize,
    pub rule: &'c Rule,
    /// The `do` block of the `match` arm that was taken.
    pub arm: &'c [Statement],
    pub transition: Option<Transition<'c>>,
}

pub(super) struct Transition<'c> {
    pub scope: Scope,
    pub destination: Destination<'c>,
}

pub(super) enum Destination<'c> {
    Paths(&'c [Path]),
    Child(usize),
    /// The way back of this state.
    Back(usize),
    /// Wherever the holder's `initial` rules go.
    Initial,
}

impl<'c> Instance<'c> {
    /// Each active leaf picks, except those whose embedded machine has taken the occasion.
    pub(super) fn pick(
        &mut self,
        occasion: Occasion,
        taken: &[usize],
        shared: &mut Shared,
    ) -> Vec<Pick<'c>> {
        let chart = self.chart;
        let mut picks: Vec<Pick<'c>> = Vec::new();
        for leaf in self.leaves().into_iter().filter(|leaf| !taken.contains(leaf)) {
            let pick = chart.lineage(leaf).find_map(|state| self.pick_on(state, occasion, shared));
            if let Some(pick) = pick
                && picks.iter().all(|other| other.state != pick.state)
            {
                picks.push(pick);
            }
        }
        picks
    }

    fn pick_on(
        &mut self,
        state: usize,
        occasion: Occasion,
        shared: &mut Shared,
    ) -> Option<Pick<'c>> {
        let mut passed_over = None;
        for rule in &self.chart.states[state].rules {
            if self.hears(state, &rule.trigger, occasion, shared)
                && let Some(pick) = self.enabled(state, rule, shared)
            {
                if matches!(rule.trigger, Trigger::Defer(_)) && self.is_store_full() {
                    passed_over = Some(pick);
                } else {
                    shared.note(Seen::DEFER_PASSED_OVER, passed_over.is_some());
                    return Some(pick);
                }
            }
        }
        // A `defer` without room still hides the rules of its ancestors.
        passed_over
    }

    fn hears(
        &mut self,
        state: usize,
        trigger: &Trigger,
        occasion: Occasion,
        shared: &mut Shared,
    ) -> bool {
        match (trigger, occasion) {
            (Trigger::On(pattern) | Trigger::Defer(pattern), Occasion::Message(message)) => {
                self.matches(pattern, message, shared)
            }
            (Trigger::Always, Occasion::Always) | (Trigger::Then, Occasion::Then) => true,
            (Trigger::Done(None), Occasion::Done(done)) => done == state,
            (Trigger::Done(Some((last, bound))), Occasion::Done(done)) if done == state => {
                let (owner, parent) =
                    self.children.get(&state).map_or((&*self, state), |c| (c, ROOT));
                let (is_there, arguments) =
                    (owner.active_child(parent) == Some(*last), owner.arguments(*last));
                shared.note(Seen::DONE_WITH_ARGUMENTS, is_there && !bound.is_empty());
                self.assign(bound, &arguments);
                is_there
            }
            (&Trigger::Catch(caught), Occasion::Error(fault)) => match (caught, fault) {
                (Caught::Minor, Fault::Minor(_)) => true,
                (Caught::Major(bound), Fault::Major(_)) | (Caught::Any(bound), _) => {
                    self.values[bound] = fault.site();
                    true
                }
                _ => false,
            },
            _ => false,
        }
    }

    pub(super) fn matches(
        &mut self,
        pattern: &Pattern,
        message: Message,
        shared: &mut Shared,
    ) -> bool {
        let Message(name, payload) = message;
        match *pattern {
            _ if !pattern.hears(name) => false,
            Pattern::Equal(_, wanted, spelling) => {
                shared.note(Seen::CONSTANT_IN_A_PAYLOAD, spelling != Spelling::Literal);
                shared.note(Seen::mismatch_of(spelling), payload != wanted);
                payload == wanted
            }
            Pattern::Constant(_) => {
                shared.seen |= Seen::CONSTANT_AS_AN_EVENT;
                self.chart.payload(name) == Payload::None || payload == USUAL_PAYLOAD
            }
            Pattern::Fragment(ref inner) => {
                shared.seen |= Seen::PATTERN_FRAGMENT;
                self.matches(inner, message, shared)
            }
            Pattern::BindEven(..) if payload != 0 && payload != 2 => {
                shared.seen |= Seen::SUBPATTERN_FRAGMENT;
                false
            }
            Pattern::Bind(_, bound) | Pattern::BindEven(_, bound) => {
                shared.seen |= Seen::PAYLOAD_BOUND;
                self.values[bound] = payload;
                true
            }
            Pattern::Any | Pattern::Among(_) => true,
        }
    }

    pub(super) fn enabled(
        &mut self,
        state: usize,
        rule: &'c Rule,
        shared: &mut Shared,
    ) -> Option<Pick<'c>> {
        self.holds(state, &rule.condition, shared).then_some(())?;
        self.follow(state, rule, &rule.goal, shared)
    }

    /// `None` if the goal is a `goto` that names no child that it can enter.
    pub(super) fn follow(
        &mut self,
        state: usize,
        rule: &'c Rule,
        goal: &'c Goal,
        shared: &mut Shared,
    ) -> Option<Pick<'c>> {
        let chart = self.chart;
        let (scope, destination) = match goal {
            Goal::Stay => return Some(Pick { state, rule, arm: &[], transition: None }),
            Goal::Match(site, spelling, arms) => {
                shared.seen |= Seen::MATCH;
                shared.note(Seen::CONSTANT_IN_AN_ARM, *spelling != Spelling::Literal);
                shared.note(Seen::LOCK_IN_A_MATCH, chart.locked.contains(site));
                let arm = &arms[shared.world.pick(*site, arms.len())];
                let arm = if self.holds(state, &arm.guard, shared) { arm } else { arms.last()? };
                return Some(Pick {
                    arm: &arm.block,
                    ..self.follow(state, rule, &arm.goal, shared)?
                });
            }
            Goal::Goto(site, ids) => {
                let id = ids[shared.world.pick(*site, ids.len())];
                if chart.parent(id) != state || !chart.states[id].arguments.is_empty() {
                    shared.seen |= Seen::GOTO_NOT_ENABLED;
                    return None;
                }
                shared.note(Seen::LOCK_IN_A_GOTO, chart.locked.contains(site));
                (chart.inside(state), Destination::Child(id))
            }
            Goal::Previous => match rule.trigger {
                Trigger::While(child, _) => (chart.inside(state), Destination::Back(child)),
                _ => (chart.inside(chart.parent(state)), Destination::Back(state)),
            },
            Goal::Target(paths, _) if matches!(rule.trigger, Trigger::Initial) => {
                (chart.inside(state), Destination::Paths(paths))
            }
            Goal::Target(paths, reenter) => {
                shared.note(Seen::REENTER, *reenter);
                let resumes =
                    paths.iter().any(|path| path.history.is_some() && path.state == state);
                shared.note(
                    Seen::WHEN_TO_OWN_HISTORY,
                    resumes && matches!(rule.trigger, Trigger::When),
                );
                let targets: Vec<_> = paths.iter().map(|path| path.state).collect();
                let scope = chart.scope(state, &targets, *reenter).expect("the chart is valid");
                (scope, Destination::Paths(paths))
            }
        };
        Some(Pick { state, rule, arm: &[], transition: Some(Transition { scope, destination }) })
    }
}
