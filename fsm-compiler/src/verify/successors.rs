//! Which events each leaf takes and where they lead, for typestate.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use proc_macro2::Span;

use super::abstraction_around;
use super::search::{Limit, Search};
use crate::diagnostic::Diagnostics;
use crate::evaluate::{Call, Reply};
use crate::model::{Chart, Goal, Message, ROOT, StateId};
use crate::program::Program;

#[derive(Default)]
pub struct Successors {
    /// The leaves in which `new` can end.
    pub start: BTreeSet<StateId>,
    /// For a leaf and the index of an event that it takes, the leaves in which `handle` can end.
    pub next: BTreeMap<(StateId, usize), BTreeSet<StateId>>,
}

impl Successors {
    /// For a chart without regions.
    pub fn of(
        chart: &Chart,
        program: &Program,
        setting: Span,
        errors: &mut Diagnostics,
    ) -> Option<Self> {
        let abstraction = abstraction_around(chart, program, &[]);
        let mut search = Search::new(&abstraction, Limit::STATED);
        // An event that changes nothing may still be taken, and then needs its method.
        search.events = chart.event_kinds();
        if let Err(reason) = search.finish() {
            let message = format!("this chart is too large for `typestate`: {reason}");
            errors.error(
                setting,
                message,
                "lower `#[fsm(deferred = …)]`, use fewer histories, or use the plain machine",
            );
            return None;
        }
        let leaves: Vec<_> = search.configurations().map(|machine| machine.positions[0]).collect();
        let mut successors = Self::default();
        let mut taken = HashSet::new();
        successors.start.extend(&leaves[..search.starts()]);
        for step in &search.moves {
            let Call::Handle(Message::Event(event)) = step.call else { continue };
            let key = (leaves[step.from], event);
            successors.next.entry(key).or_default().insert(leaves[step.to]);
            taken.extend((step.reply != Reply::Missed).then_some(key));
        }
        successors.next.retain(|key, _| taken.contains(key));
        Some(successors)
    }

    /// A reading of the rules for a chart with errors, which is never run, so that its users get no more.
    pub fn sketch(chart: &Chart) -> Self {
        let first_leaf =
            |state| chart.subtree(state).find(|inner| chart.is_leaf(*inner)).unwrap_or(state);
        let mut successors = Self { start: [first_leaf(ROOT)].into(), ..Self::default() };
        for leaf in chart.state_ids().skip(1).filter(|state| chart.is_leaf(*state)) {
            for event in 0..chart.variants().len() {
                let rules = chart
                    .lineage(leaf)
                    .flat_map(|state| chart.rules_of(state))
                    .map(|(_, rule)| rule);
                let mut next = BTreeSet::new();
                let mut matching = rules.filter(|rule| rule.can_match(Message::Event(event)));
                let is_certain = matching.any(|rule| {
                    next.extend(rule.choices.iter().map(|choice| match &choice.goal {
                        Goal::Target(target) => first_leaf(chart.anchor(target.nodes[0])),
                        _ => leaf,
                    }));
                    rule.is_unconditional()
                        && rule.matchers().iter().all(|matcher| matcher.is_total)
                });
                if !next.is_empty() {
                    next.extend((!is_certain).then_some(leaf));
                    successors.next.insert((leaf, event), next);
                }
            }
        }
        successors
    }

    /// The leaves and events that have more than one outcome.
    pub fn forks(&self) -> impl Iterator<Item = (StateId, usize)> {
        self.next.iter().filter(|(_, next)| next.len() > 1).map(|(key, _)| *key)
    }
}
