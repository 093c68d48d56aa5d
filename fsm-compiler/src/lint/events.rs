//! `unused_event` and `unhandled_event`.

use std::collections::{HashMap, HashSet};

use super::{Item, Linter};
use crate::diagnostic::one_of;
use crate::model::{Code, Kind, Lint, Message, ROOT, Rule, StateId};

impl Linter<'_> {
    pub(super) fn unused_events(&mut self) {
        let chart = self.chart;
        let handlers = chart.rules.iter().filter(|rule| !rule.defers());
        let handled: HashSet<_> =
            handlers.flat_map(Rule::matchers).map(|matcher| matcher.message).collect();
        let takes_any = handled.contains(&Message::AnyEvent)
            || chart.states.iter().any(|state| state.embed.is_some());
        for (index, event) in chart.variants().iter().enumerate() {
            if !takes_any && !handled.contains(&Message::Event(index)) {
                let message = format!("no rule handles the event `{}`", event.ident);
                let help = format!("add an `on {}` rule, remove the event", event.ident);
                self.report(Lint::UnusedEvent, Item::State(ROOT), &event.ident, message, &help);
            }
        }
        let raised: HashSet<_> =
            chart.all_code().flat_map(Code::raises).map(|(message, _)| message).collect();
        for (index, signal) in chart.signals.iter().enumerate() {
            if !raised.contains(&Message::Signal(index)) {
                let message = format!("nothing raises the signal `{}`", signal.ident);
                let help = format!(
                    "add `raise!({})` to a body or a `do` block, remove the signal",
                    signal.ident
                );
                self.report(Lint::UnusedEvent, Item::State(ROOT), &signal.ident, message, &help);
            }
        }
    }

    pub(super) fn unhandled_events(&mut self) {
        let chart = self.chart;
        // For each event, the states that may take it, in written order.
        let mut takers = HashMap::<Message, Vec<StateId>>::new();
        for state in chart.state_ids() {
            let matched = chart
                .rules_of(state)
                .flat_map(|(_, rule)| rule.matchers())
                .map(|matcher| matcher.message);
            for message in matched.chain(chart[state].embed.as_ref().map(|_| Message::AnyEvent)) {
                takers.entry(message).or_default().push(state);
            }
        }
        let names = chart.event_names();
        for leaf in self.watched_states(Lint::UnhandledEvent) {
            if !chart.is_leaf(leaf)
                || chart[leaf].kind == Kind::Final
                || self.exits[leaf.0].is_some()
            {
                continue;
            }
            let is_taken =
                |message| takers.get(&message).is_some_and(|takers| self.any_beside(leaf, takers));
            let missed: Vec<_> = (0..names.len())
                .filter(|index| !is_taken(Message::Event(*index)))
                .map(|index| names[index])
                .collect();
            if let (Some(first), false) = (missed.first(), is_taken(Message::AnyEvent)) {
                let name = &chart[leaf].name;
                let message = format!("`{name}` has no rule for {}", one_of(&missed));
                let help = format!("add one here or in a parent (`on {first};` just consumes it)");
                self.report(Lint::UnhandledEvent, Item::State(leaf), name, message, &help);
            }
        }
    }

    /// Whether any of some sorted states can be active together with a leaf.
    fn any_beside(&self, leaf: StateId, states: &[StateId]) -> bool {
        let chart = self.chart;
        let any_in = |start: StateId, end: StateId| {
            states
                .get(states.partition_point(|state| *state < start))
                .is_some_and(|state| *state < end)
        };
        chart.lineage(leaf).any(|inner| {
            let parent = chart[inner].parent.filter(|parent| chart.is_parallel(*parent));
            states.binary_search(&inner).is_ok()
                || parent.is_some_and(|parent| {
                    any_in(parent, inner) || any_in(chart[inner].end, chart[parent].end)
                })
        })
    }
}
