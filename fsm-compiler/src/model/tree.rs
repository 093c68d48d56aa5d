//! Questions about the tree of states.

use proc_macro2::Ident;

use super::{Chart, DataId, Kind, ROOT, Rule, RuleId, StateId, Trigger};
use crate::syntax::unraw;

impl Chart {
    /// The machine's name.
    pub fn name(&self) -> &Ident {
        &self[ROOT].name
    }

    /// Whether `new` is a plain function from nothing to a machine.
    pub fn starts_unaided(&self) -> bool {
        self[ROOT].arity == 0 && self.context.is_empty() && self.error.is_none() && !self.is_async
    }

    /// The machine and all its states.
    pub fn state_ids(&self) -> impl DoubleEndedIterator<Item = StateId> + Clone + use<> {
        self.subtree(ROOT)
    }

    /// All rules.
    pub fn rule_ids(&self) -> impl Iterator<Item = RuleId> + Clone + use<> {
        (0..self.rules.len()).map(RuleId)
    }

    /// A state and its descendants, in written order.
    pub fn subtree(
        &self,
        state: StateId,
    ) -> impl DoubleEndedIterator<Item = StateId> + Clone + use<> {
        (state.0..self[state].end.0).map(StateId)
    }

    /// A state, its parent, and so on up to the machine.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |state| self[*state].parent)
    }

    /// Whether `inner` is `outer` or is nested in it.
    pub fn contains(&self, outer: StateId, inner: StateId) -> bool {
        outer <= inner && inner < self[outer].end
    }

    /// Whether `inner` is nested in `outer`, and is not `outer` itself.
    pub fn encloses(&self, outer: StateId, inner: StateId) -> bool {
        outer != inner && self.contains(outer, inner)
    }

    /// The child of `outer` that contains `inner`.
    pub fn child_toward(&self, outer: StateId, inner: StateId) -> Option<StateId> {
        self.lineage(inner).find(|state| self[*state].parent == Some(outer))
    }

    /// The innermost state that contains both.
    pub fn common_ancestor(&self, a: StateId, b: StateId) -> StateId {
        self.lineage(a).find(|state| self.contains(*state, b)).unwrap_or(ROOT)
    }

    /// Whether both can be active at once.
    pub fn can_coexist(&self, a: StateId, b: StateId) -> bool {
        let common = self.common_ancestor(a, b);
        common == a || common == b || self.is_parallel(common)
    }

    /// All states that can be active together with this one, itself included.
    pub fn coexisting_states(&self, state: StateId) -> impl Iterator<Item = StateId> {
        let with_regions = self.lineage(state).skip(1).filter(|outer| self.is_parallel(*outer));
        let regions = with_regions.flat_map(|outer| &self[outer].children);
        let other_regions = regions.filter(move |region| !self.contains(**region, state));
        let beside = other_regions.flat_map(|region| self.subtree(*region));
        self.subtree(state).chain(self.lineage(state).skip(1)).chain(beside)
    }

    /// Whether a zone can be at this state: it is a leaf, or its children are regions.
    pub fn is_position(&self, state: StateId) -> bool {
        self.is_leaf(state) || self.is_parallel(state)
    }

    /// Whether it has no children.
    pub fn is_leaf(&self, state: StateId) -> bool {
        self[state].children.is_empty()
    }

    /// Whether its children are regions.
    pub fn is_parallel(&self, state: StateId) -> bool {
        self[state].children.first().is_some_and(|child| self[*child].kind == Kind::Region)
    }

    /// The innermost region that contains a state, or else the machine.
    pub fn region_of(&self, state: StateId) -> StateId {
        self.lineage(state).find(|state| self[*state].kind == Kind::Region).unwrap_or(ROOT)
    }

    /// Its `final` children.
    pub fn finals(&self, state: StateId) -> impl Iterator<Item = StateId> {
        self[state].children.iter().copied().filter(|child| self[*child].kind == Kind::Final)
    }

    /// Whether it can ever be done.
    pub fn can_finish(&self, state: StateId) -> bool {
        if self.is_parallel(state) {
            return self[state].children.iter().all(|region| self.can_finish(*region));
        }
        self[state].embed.is_some() || self.finals(state).next().is_some()
    }

    /// A state that has just become done, then each state with regions that this may complete.
    pub fn completed_by(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |state| {
            self[*state]
                .parent
                .filter(|parent| self.is_parallel(*parent) && self.can_finish(*parent))
        })
    }

    /// Whether it holds a `done` rule.
    pub fn awaits_done(&self, state: StateId) -> bool {
        self.rules_of(state).any(|(_, rule)| matches!(rule.trigger, Trigger::Done(_)))
    }

    /// The rules that it holds, in written order.
    pub fn rules_of(&self, state: StateId) -> impl Iterator<Item = (RuleId, &Rule)> {
        self[state].rules.iter().map(|id| (*id, &self[*id]))
    }

    /// Its `after` and `every` rules.
    pub fn timers(&self, state: StateId) -> impl Iterator<Item = RuleId> {
        self.rules_of(state).filter(|(_, rule)| rule.delay().is_some()).map(|(id, _)| id)
    }

    /// The finals in which a state's embedded machine can end. `None` stands for all that no rule names.
    pub fn embedded_endings(&self, state: StateId) -> Vec<Option<&Ident>> {
        let named = self.rules_of(state).flat_map(|(_, rule)| rule.embedded_endings());
        let mut endings: Vec<_> = named.map(Some).collect();
        if endings.is_empty() || self.accepts_any_ending(state) {
            endings.push(None);
        }
        endings
    }

    /// Whether something hears of its embedded machine's end, whichever final that is in.
    pub fn accepts_any_ending(&self, state: StateId) -> bool {
        self.rules_of(state)
            .any(|(_, rule)| matches!(&rule.trigger, Trigger::Done(endings) if endings.is_empty()))
            || self
                .completed_by(state)
                .skip(1)
                .any(|outer| outer == ROOT || self.awaits_done(outer))
    }

    /// Whether some `done` rule may run when it becomes done.
    pub fn is_awaited(&self, state: StateId) -> bool {
        self.completed_by(state).any(|outer| self.awaits_done(outer))
    }

    /// Whether it can stay active with an embedded machine that has finished and been heard of.
    ///
    /// Elsewhere, a finished child at the start of a call must have been finished from outside.
    pub fn outlives_its_child(&self, state: StateId) -> bool {
        let done_rules =
            || self.rules_of(state).filter(|(_, rule)| matches!(rule.trigger, Trigger::Done(_)));
        let always_leaves = done_rules().all(|(_, rule)| {
            rule.is_unconditional()
                && rule.choices.iter().all(|choice| self.leaves(&choice.scopes, state))
        });
        // rustc checks that the rules name every final, unless something accepts any.
        let has_rule_for_each = !self.accepts_any_ending(state)
            || done_rules().any(|(_, rule)| rule.embedded_endings().next().is_none());
        self[state].embed.is_some()
            && self.is_awaited(state)
            && !(always_leaves && has_rule_for_each)
    }

    /// Its arguments.
    pub fn arguments(&self, state: StateId) -> &[DataId] {
        &self[state].data[..self[state].arity]
    }

    /// The children that `goto` can name.
    pub fn goto_targets(&self, state: StateId) -> impl Iterator<Item = StateId> {
        self[state].children.iter().copied().filter(|child| self[*child].arity == 0)
    }

    /// `Alive::Gun::Ready`, or the machine's name for the machine.
    pub fn path(&self, state: StateId) -> String {
        let mut names: Vec<_> = self.lineage(state).map(|state| unraw(&self[state].name)).collect();
        if state != ROOT {
            names.pop();
        }
        names.reverse();
        names.join("::")
    }
}
