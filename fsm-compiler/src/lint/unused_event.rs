//! `unused_event`: events that no rule handles, and signals that nothing raises.

use std::collections::HashSet;

use super::{Item, Linter};
use crate::model::{Code, Lint, Message, ROOT, Rule};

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
}
