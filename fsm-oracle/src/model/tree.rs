//! Questions about the shape of a chart.

use super::{Kind, Machine, Name, Payload, ROOT, Trigger};

/// The part of a chart that a transition disturbs.
#[derive(Clone, Debug)]
pub struct Scope {
    /// The innermost state that is not left.
    pub holder: usize,
    /// The children that are left if they are active: all but the regions that carry on.
    pub children: Vec<usize>,
}

impl Machine {
    /// A state, its parent, and so on up to the machine.
    pub fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| self.states[state].parent)
    }

    /// The parent of a state that is not the machine.
    pub fn parent(&self, state: usize) -> usize {
        self.states[state].parent.expect("the machine has no parent")
    }

    /// Whether `inner` is `outer` or is nested in it.
    pub fn contains(&self, outer: usize, inner: usize) -> bool {
        self.lineage(inner).any(|state| state == outer)
    }

    /// Whether `inner` is nested in `outer`.
    pub fn encloses(&self, outer: usize, inner: usize) -> bool {
        outer != inner && self.contains(outer, inner)
    }

    /// Whether its children are regions.
    pub fn has_regions(&self, state: usize) -> bool {
        self.states[state].children.iter().any(|&child| self.states[child].kind == Kind::Region)
    }

    /// Whether it is in exactly one of its children.
    pub fn has_substates(&self, state: usize) -> bool {
        !self.states[state].children.is_empty() && !self.has_regions(state)
    }

    /// Its children that are finals.
    pub fn finals(&self, state: usize) -> Vec<usize> {
        let children = self.states[state].children.iter().copied();
        children.filter(|&child| self.states[child].kind == Kind::Final).collect()
    }

    /// Whether it has a final, or regions that all can finish, or embeds a machine that can.
    pub fn can_finish(&self, state: usize) -> bool {
        match &self.states[state].embedded {
            Some((child, _)) => child.can_finish(ROOT),
            None if self.has_regions(state) => {
                self.states[state].children.iter().all(|&region| self.can_finish(region))
            }
            None => !self.finals(state).is_empty(),
        }
    }

    /// Whether a `while` rule targets it.
    pub fn is_blocking(&self, state: usize) -> bool {
        let mut rules = self.states[self.parent(state)].rules.iter();
        rules.any(|rule| matches!(rule.trigger, Trigger::While(child, _) if child == state))
    }

    /// Whether it remembers the sibling from which it was entered.
    pub fn has_way_back(&self, state: usize) -> bool {
        self.is_blocking(state) || self.states[state].rules.iter().any(|r| r.goal.may_go_back())
    }

    /// The fields of an event or signal.
    pub fn payload(&self, name: Name) -> Payload {
        match name {
            Name::Event(index) => self.events[index],
            Name::Signal(index) => self.signals[index],
        }
    }

    /// The scope that leaves every child of a state, but not the state.
    pub fn inside(&self, holder: usize) -> Scope {
        Scope { holder, children: self.states[holder].children.clone() }
    }

    /// What a rule on `source` disturbs. `None` if it needs `reenter` and does not say so.
    pub fn scope(&self, source: usize, targets: &[usize], reenter: bool) -> Option<Scope> {
        let holds_all = |&state: &usize| targets.iter().all(|&target| self.encloses(state, target));
        if reenter {
            let mut ancestors = self.lineage(source).skip(1).filter(holds_all);
            let holder = ancestors.find(|&state| !self.has_regions(state));
            return Some(self.inside(holder.unwrap_or(ROOT)));
        }
        let holder = self.lineage(source).find(holds_all)?;
        let mut scope = self.inside(holder);
        if self.has_regions(holder) {
            scope.children.retain(|&region| targets.iter().any(|&t| self.contains(region, t)));
            let crosses = scope.children.iter().any(|&region| !self.contains(region, source));
            if holder != source && crosses {
                return None;
            }
        }
        Some(scope)
    }

    /// Whether a transition leaves this state if it is active.
    pub fn disturbs(&self, scope: &Scope, state: usize) -> bool {
        scope.children.iter().any(|&child| self.contains(child, state))
    }
}
