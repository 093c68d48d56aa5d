//! What a chart must remember for its histories and for `previous`.

use std::collections::HashSet;

use super::{Chart, ChoiceId, Goal, StateId, TargetNode, TransitionScope, Trigger};

/// Facts about each state, indexed by its id.
pub struct Memory {
    is_held: Vec<bool>,
    has_way_back: Vec<bool>,
    is_returned_to: Vec<bool>,
    is_restored: Vec<bool>,
    is_restored_inside: Vec<bool>,
}

impl Memory {
    /// Works it out from the rules and histories.
    pub fn of(chart: &Chart) -> Self {
        let none = vec![false; chart.states.len()];
        let mut memory = Self {
            is_held: none.clone(),
            has_way_back: none.clone(),
            is_returned_to: none.clone(),
            is_restored: none.clone(),
            is_restored_inside: none.clone(),
        };
        let mut has_returners = none;
        for rule in &chart.rules {
            if let Trigger::While(child) = rule.trigger {
                memory.is_held[child.0] = true;
            }
            for choice in &rule.choices {
                if let Goal::Previous(state) = choice.goal {
                    memory.has_way_back[state.0] = true;
                    has_returners[chart.parent_of(TargetNode::State(state)).0] = true;
                }
            }
        }
        for state in chart.state_ids() {
            // A `while` state keeps a way back for others to inherit.
            memory.has_way_back[state.0] |= memory.is_held[state.0]
                && has_returners[chart.parent_of(TargetNode::State(state)).0];
        }
        // For each state, the children that its own rules interrupt with. Such a rule can leave any child.
        let mut entered_by_parent = vec![HashSet::new(); chart.states.len()];
        for choice in chart.rule_ids().flat_map(|rule| chart.choices(rule)) {
            for interrupter in memory.interrupters(chart, choice) {
                let parent = chart.parent_of(TargetNode::State(interrupter));
                match chart.child_toward(parent, chart[choice.0].state) {
                    Some(left) => memory.is_returned_to[left.0] = true,
                    None => _ = entered_by_parent[parent.0].insert(interrupter),
                }
            }
        }
        for state in chart.state_ids().skip(1) {
            let entered = &entered_by_parent[chart.parent_of(TargetNode::State(state)).0];
            memory.is_returned_to[state.0] |= entered.iter().any(|other| *other != state);
            memory.is_returned_to[state.0] &= !memory.is_held[state.0];
        }
        for state in chart.state_ids() {
            let histories =
                |state: StateId| chart[state].histories.iter().map(|history| &chart[*history]);
            let in_deep = memory.is_returned_to[state.0]
                || chart[state].parent.is_some_and(|parent| memory.is_restored_inside[parent.0]);
            memory.is_restored[state.0] = in_deep
                || chart[state].parent.is_some_and(|parent| histories(parent).next().is_some());
            memory.is_restored_inside[state.0] =
                in_deep || histories(state).any(|history| history.deep);
        }
        memory
    }

    /// The states whose way back a choice may set.
    pub fn interrupters(&self, chart: &Chart, choice: ChoiceId) -> Vec<StateId> {
        let source = chart[choice.0].state;
        let choice = &chart[choice];
        let [TransitionScope::Inside(parent)] = choice.scopes[..] else { return Vec::new() };
        let mut entered = match &choice.goal {
            Goal::Target(target) => {
                chart.child_toward(parent, chart.anchor(target.nodes[0])).into_iter().collect()
            }
            Goal::Goto(_) => chart.goto_targets(parent).collect(),
            Goal::Start => chart[parent].children.clone(),
            Goal::Stay | Goal::Defer | Goal::Previous(_) => Vec::new(),
        };
        entered.retain(|state| self.has_way_back(*state) && !chart.contains(*state, source));
        entered
    }

    /// Whether it is the target of a `while`.
    pub fn is_held(&self, state: StateId) -> bool {
        self.is_held[state.0]
    }

    /// Whether it keeps the sibling that it was entered from.
    pub fn has_way_back(&self, state: StateId) -> bool {
        self.has_way_back[state.0]
    }

    /// Whether `previous` can return to it.
    pub fn is_returned_to(&self, state: StateId) -> bool {
        self.is_returned_to[state.0]
    }

    /// Whether it can be entered again with the arguments that it had.
    pub fn is_restored(&self, state: StateId) -> bool {
        self.is_restored[state.0]
    }

    /// Whether all levels inside it can be restored.
    pub fn is_restored_inside(&self, state: StateId) -> bool {
        self.is_restored_inside[state.0]
    }

    /// Whether it records its last child; with regions, just that it has been visited.
    pub fn records_child(&self, chart: &Chart, state: StateId) -> bool {
        !chart[state].histories.is_empty()
            || (self.is_restored_inside(state)
                && chart[state].children.len() > 1
                && !chart.is_parallel(state))
    }
}
