//! Which rules can be picked in one microstep, and in what order they then run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::BitOrAssign;

use super::{Chart, Message, Rule, RuleId, StateId, Trigger};

/// What rules' patterns are matched against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// An event, from outside or raised.
    Event,
    /// A signal.
    Signal,
    /// An error, for `catch` rules.
    Error,
}

/// What a microstep picks rules for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// An event, a signal or an error.
    Subject(Subject),
    /// `always` rules.
    Always,
    /// `then` rules.
    Then,
}

impl Cause {
    /// An event.
    pub const EVENT: Self = Self::Subject(Subject::Event);

    /// Whether a microstep with this cause tries a rule.
    pub fn concerns(self, rule: &Rule) -> bool {
        let mut messages = rule.matchers().iter().map(|matcher| matcher.message);
        match self {
            Self::Subject(Subject::Event) => messages.any(|message| !message.is_signal()),
            Self::Subject(Subject::Signal) => messages.any(Message::is_signal),
            Self::Subject(Subject::Error) => matches!(rule.trigger, Trigger::Catch(_)),
            Self::Always => matches!(rule.trigger, Trigger::Always),
            Self::Then => matches!(rule.trigger, Trigger::Then),
        }
    }
}

/// The union of some fact over the rules that can be picked after a given one, in the same microstep.
#[derive(Clone, Copy, Default)]
pub struct Followers<Fact> {
    /// Over all of them.
    pub all: Fact,
    /// Over those that are held by a state around the given rule's region.
    pub above: Fact,
}

impl Chart {
    /// Rules that are picked together run in the order of this key of their states: descendants
    /// before ancestors, and otherwise as written.
    pub fn rank(&self, state: StateId) -> impl Ord + use<> {
        (self[state].end, Reverse(state))
    }

    /// Whether a state has several regions, so that several rules can be picked inside it at once.
    pub fn has_several_regions(&self, state: StateId) -> bool {
        self.is_parallel(state) && self[state].children.len() > 1
    }

    /// The groups of rules that one event, signal or other trigger could pick together.
    ///
    /// A rule that is in no group is always alone in its microstep. `first on` rules always are.
    pub fn rival_groups(&self, cause: Cause) -> Vec<Vec<RuleId>> {
        let near_regions = self.states_in_or_around_regions();
        let rules = self.rule_ids().filter(|id| {
            let rule = &self[*id];
            near_regions[rule.state.0] && cause.concerns(rule) && !rule.is_first()
        });
        let mut groups = match cause {
            Cause::Subject(Subject::Event) => self.group_by_message(rules, &self.event_kinds()),
            Cause::Subject(Subject::Signal) => {
                let signals: Vec<_> = (0..self.signals.len()).map(Message::Signal).collect();
                self.group_by_message(rules, &signals)
            }
            Cause::Subject(Subject::Error) | Cause::Always | Cause::Then => vec![rules.collect()],
        };
        groups.retain(|group| self.followers(group, |_| true).iter().any(|later| later.all));
        groups
    }

    fn states_in_or_around_regions(&self) -> Vec<bool> {
        let mut is_near = vec![false; self.states.len()];
        for parent in self.state_ids().filter(|state| self.has_several_regions(*state)) {
            for state in self.subtree(parent).chain(self.lineage(parent)) {
                is_near[state.0] = true;
            }
        }
        is_near
    }

    fn group_by_message(
        &self,
        rules: impl Iterator<Item = RuleId>,
        messages: &[Message],
    ) -> Vec<Vec<RuleId>> {
        let mut groups = BTreeMap::<Message, Vec<RuleId>>::new();
        for rule in rules {
            for matcher in self[rule].matchers() {
                let matched = match matcher.message {
                    Message::AnyEvent => messages,
                    Message::Event(_) | Message::Signal(_) => &[matcher.message],
                };
                let wanted = matched.iter().filter(|message| {
                    matcher.matches_kind(**message) && messages.binary_search(message).is_ok()
                });
                for message in wanted {
                    let group = groups.entry(*message).or_default();
                    if group.last() != Some(&rule) {
                        group.push(rule);
                    }
                }
            }
        }
        groups.into_values().collect()
    }

    /// For each rule of a group, what holds of the rules that can be picked after it. Those are
    /// the rules in later regions, and the rules around the regions.
    pub fn followers<Fact: Copy + Default + BitOrAssign>(
        &self,
        group: &[RuleId],
        fact: impl Fn(RuleId) -> Fact,
    ) -> Vec<Followers<Fact>> {
        let mut held_by = HashMap::<StateId, Fact>::new();
        let mut held_within = BTreeMap::<StateId, Fact>::new();
        for &rule in group {
            *held_by.entry(self[rule].state).or_default() |= fact(rule);
            for state in self.lineage(self[rule].state) {
                *held_within.entry(state).or_default() |= fact(rule);
            }
        }
        let mut in_later_siblings = HashMap::<StateId, Fact>::new();
        let mut in_children_so_far = HashMap::<Option<StateId>, Fact>::new();
        for (&state, &within) in held_within.iter().rev() {
            let so_far = in_children_so_far.entry(self[state].parent).or_default();
            in_later_siblings.insert(state, *so_far);
            *so_far |= within;
        }

        let followers = group.iter().map(|&rule| {
            let mut followers = Followers::<Fact>::default();
            let mut is_above_regions = false;
            for inner in self.lineage(self[rule].state) {
                let Some(outer) = self[inner].parent else { break };
                if self.has_several_regions(outer) {
                    is_above_regions = true;
                    followers.all |= in_later_siblings[&inner];
                }
                if is_above_regions {
                    followers.above |= held_by.get(&outer).copied().unwrap_or_default();
                }
            }
            followers.all |= followers.above;
            followers
        });
        followers.collect()
    }
}
