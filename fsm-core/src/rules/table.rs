//! Checked rules, ready to run.

use std::path::Path;
use std::prelude::v1::*;

use super::read::{List, Lists};
use super::{Condition, RuleError, RuleScope};
use crate::StateId;

/// A designer's rules. They hold nothing about any one agent, so one table serves them all.
#[cfg(feature = "rules")]
#[derive(Clone, Debug, PartialEq)]
pub struct Rules<State, C> {
    global: Vec<Rule<State, C>>,
    entry: Vec<Rule<State, C>>,
    fallback: State,
    /// By [`StateId::index`].
    exits: Vec<Exits<State, C>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Rule<State, C> {
    when: Vec<C>,
    next: State,
}

#[derive(Clone, Debug, PartialEq)]
enum Exits<State, C> {
    Own(Vec<Rule<State, C>>),
    /// A global state is left for whatever the entry rules choose.
    ByEntry,
}

// With `Condition` as a bound of the `impl`, rustc would not show that trait's own message.
impl<State: StateId, C> Rules<State, C> {
    /// Reads and checks rules for the machine's outermost states. `file` is for error messages.
    ///
    /// # Errors
    /// If the contents have problems.
    ///
    /// # Panics
    /// As [`RuleScope::machine`] does.
    #[track_caller]
    pub fn parse(file: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<Self, RuleError>
    where
        C: Condition,
    {
        RuleScope::machine().parse(file, contents)
    }

    /// The state to start in: a global one whose conditions hold, or else the entry rules' choice.
    pub fn first(&self, mut holds: impl FnMut(&C) -> bool) -> State {
        choose(&self.global, &mut holds).unwrap_or_else(|| self.enter(&mut holds))
    }

    /// The state to change to, if any. It is never `current`.
    pub fn next(&self, current: State, mut holds: impl FnMut(&C) -> bool) -> Option<State> {
        if let Some(global) = choose(&self.global, &mut holds) {
            return (global != current).then_some(global);
        }
        match &self.exits[current.index()] {
            Exits::Own(rules) => choose(rules, &mut holds),
            Exits::ByEntry => Some(self.enter(&mut holds)),
        }
    }

    fn enter(&self, holds: &mut impl FnMut(&C) -> bool) -> State {
        choose(&self.entry, holds).unwrap_or(self.fallback)
    }

    pub(super) fn new(lists: Lists<State, C>, fallback: State) -> Self {
        let enabled = |list: List<State, C>| -> Vec<_> {
            let rules = list.rules.into_iter().filter(|rule| rule.enabled);
            rules.map(|rule| Rule { when: rule.when, next: rule.next }).collect()
        };
        let mut exits: Vec<_> = State::ALL.iter().map(|_| Exits::Own(Vec::new())).collect();
        for (state, list) in lists.states {
            exits[state.index()] = Exits::Own(enabled(list));
        }
        // A rule that is switched off counts, so that agents that it was holding are let go.
        for rule in &lists.global.rules {
            exits[rule.next.index()] = Exits::ByEntry;
        }
        Self { global: enabled(lists.global), entry: enabled(lists.entry), fallback, exits }
    }
}

fn choose<State: Copy, C>(
    rules: &[Rule<State, C>],
    holds: &mut impl FnMut(&C) -> bool,
) -> Option<State> {
    rules.iter().find(|rule| rule.when.iter().all(&mut *holds)).map(|rule| rule.next)
}
