//! Which children a state goes on to when it is entered.
//!
//! The lowering follows these answers, and the checks use the same ones to find what is entered
//! without its arguments.

use super::{Chart, Goal, HistoryId, Rule, RuleId, StateId, TargetNode, Trigger};

/// How a transition goes on from a state that it has entered, or stayed in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Descent {
    /// The target names nothing inside the state, so its [`DefaultEntry`] applies.
    Default,
    /// The target is one of the state's histories.
    History(HistoryId),
    /// Every region is entered, and the target is inside some of them.
    Regions,
    /// The target is this child, or is inside it.
    Child(StateId),
}

/// What an `initial` rule does if it targets its own state's history.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum OwnHistory {
    /// It resumes. This is the ordinary entry of a state.
    Resumed,
    /// It goes where the history goes before the first visit. This is for a state that has stayed
    /// active, since its history may hold the very child that is being left.
    Empty,
    /// It is passed over. This is for a history with nothing to restore, which would otherwise
    /// lead back to itself.
    Skipped,
}

/// Where a state goes when nothing inside it is the target.
pub struct DefaultEntry<'c> {
    /// The `initial` rules to try, in order. Only the last can be unconditional.
    pub rules: Vec<RuleId>,
    /// What is entered if none of them is enabled: the first child, or every region. `None` if
    /// one of them always is.
    pub children: Option<&'c [StateId]>,
}

impl Chart {
    /// How a transition toward `nodes` goes on from `state`.
    pub fn descent(&self, state: StateId, nodes: &[TargetNode]) -> Descent {
        let inside = nodes.iter().find(|node| self.contains(state, self.parent_of(**node)));
        match inside {
            None => Descent::Default,
            Some(TargetNode::History(id)) if self[*id].parent == state => Descent::History(*id),
            Some(_) if self.is_parallel(state) => Descent::Regions,
            Some(node) => self
                .child_toward(state, self.anchor(*node))
                .map_or(Descent::Default, Descent::Child),
        }
    }

    /// Where a state goes when nothing inside it is the target.
    pub fn default_entry(&self, state: StateId, own_history: OwnHistory) -> DefaultEntry<'_> {
        let mut rules = Vec::new();
        for (id, rule) in self.initial_rules(state) {
            if own_history == OwnHistory::Skipped && self.resumes_own_state(rule) {
                continue;
            }
            rules.push(id);
            if rule.is_unconditional() {
                return DefaultEntry { rules, children: None };
            }
        }
        let children = &self[state].children;
        let count = if self.is_parallel(state) { children.len() } else { children.len().min(1) };
        DefaultEntry { rules, children: Some(&children[..count]) }
    }

    /// The child that a state without regions starts in when no `initial` rule sends it
    /// elsewhere, if that can happen.
    pub fn default_child(&self, state: StateId) -> Option<StateId> {
        let children = self.default_entry(state, OwnHistory::Skipped).children?;
        children.first().copied().filter(|_| !self.is_parallel(state))
    }

    /// A state's `initial` rules.
    pub fn initial_rules(&self, state: StateId) -> impl Iterator<Item = (RuleId, &Rule)> {
        self.rules_of(state).filter(|(_, rule)| matches!(rule.trigger, Trigger::Initial))
    }

    /// Whether one of a state's `initial` rules targets its own history.
    pub fn may_start_from_history(&self, state: StateId) -> bool {
        self.initial_rules(state).any(|(_, rule)| self.resumes_own_state(rule))
    }

    /// Whether a rule targets a history of the state that holds it.
    pub fn resumes_own_state(&self, rule: &Rule) -> bool {
        self.own_history(rule).is_some()
    }

    /// That history.
    pub fn own_history(&self, rule: &Rule) -> Option<HistoryId> {
        let Goal::Target(target) = &rule.choices[0].goal else { return None };
        target.nodes.iter().find_map(|node| match *node {
            TargetNode::History(id) if self[id].parent == rule.state => Some(id),
            TargetNode::History(_) | TargetNode::State(_) => None,
        })
    }
}
