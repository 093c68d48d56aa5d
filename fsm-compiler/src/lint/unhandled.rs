//! `unhandled_event`: leaves in which some event has no rule.
//!
//! Where it is denied it is a guarantee. The macro knows neither the variants of `events: Type` nor
//! the values of a payload, so rustc is asked about whatever is not plainly covered.

use std::collections::HashSet;

use super::{Item, Linter};
use crate::diagnostic::one_of;
use crate::model::{Kind, Level, Lint, Matcher, Message, ROOT, StateId, TargetNode};
use crate::syntax::spell;

/// Patterns that must cover every event between them.
pub struct Coverage {
    /// The first leaf that relies on them.
    pub leaf: StateId,
    /// Those of the rules that are there whenever the leaf is active.
    pub matchers: Vec<Matcher>,
}

impl<'a> Linter<'a> {
    pub(super) fn unhandled_events(&mut self) -> Vec<Coverage> {
        let chart = self.chart;
        let mut leaves = self.watched_states(Lint::UnhandledEvent);
        leaves.retain(|state| chart.is_leaf(*state) && self.can_get_events(*state));
        if leaves.is_empty() {
            return Vec::new();
        }
        let within = self.matchers_within();
        let mut open = Vec::new();
        let mut asked = HashSet::new();
        for leaf in leaves {
            let matchers = self.matchers_around(leaf, &within);
            let is_denied = self.level(Lint::UnhandledEvent, Item::State(leaf)) == Level::Deny;
            // An embedded machine may take any event, but that is no guarantee.
            let may_be_taken = !is_denied && chart[leaf].embed.is_some();
            if may_be_taken || self.report_missed(leaf, &matchers) || !is_denied {
                continue;
            }
            let is_covered = |kind| matchers.iter().any(|it| it.is_total && it.matches_kind(kind));
            let texts: Vec<_> = matchers.iter().map(|it| spell(it.source.tokens.clone())).collect();
            if !chart.event_kinds().into_iter().all(is_covered) && asked.insert(texts) {
                open.push(Coverage { leaf, matchers: matchers.into_iter().cloned().collect() });
            }
        }
        open
    }

    /// A final does not count if reaching it ends the machine, or a `done` rule moves on.
    fn can_get_events(&self, leaf: StateId) -> bool {
        let chart = self.chart;
        let mut completed = chart.completed_by(chart.parent_of(TargetNode::State(leaf)));
        let moves_on = chart[leaf].kind == Kind::Final
            && completed.any(|outer| outer == ROOT || chart.awaits_done(outer));
        self.exits[leaf.0].is_none() && !moves_on
    }

    /// Reports the known events that no pattern can match at all, and tells whether there were any.
    fn report_missed(&mut self, leaf: StateId, matchers: &[&Matcher]) -> bool {
        let chart = self.chart;
        let is_missed =
            |index: usize| !matchers.iter().any(|it| it.matches_kind(Message::Event(index)));
        let names = chart.event_names().into_iter().enumerate();
        let missed: Vec<_> =
            names.filter(|(index, _)| is_missed(*index)).map(|(_, it)| it).collect();
        let Some(first) = missed.first() else { return false };
        let name = &chart[leaf].name;
        let message = format!("`{name}` has no rule for {}", one_of(&missed));
        let help = format!("add one here or in a parent (`on {first};` just consumes it)");
        self.report(Lint::UnhandledEvent, Item::State(leaf), name, message, &help);
        true
    }

    fn own_matchers(&self, state: StateId) -> impl Iterator<Item = &'a Matcher> + use<'a> {
        let matchers = self.chart.rules_of(state).flat_map(|(_, rule)| rule.matchers());
        matchers.filter(|matcher| !matcher.message.is_signal())
    }

    /// For each state, the patterns that it and its substates have, whichever of those are active.
    fn matchers_within(&self) -> Vec<Vec<&'a Matcher>> {
        let chart = self.chart;
        let includes = |wide: &&Matcher, narrow: &Matcher| {
            (wide.is_total && wide.matches_kind(narrow.message))
                || (wide.message == narrow.message && wide.values == narrow.values)
        };
        let mut within = vec![Vec::<&Matcher>::new(); chart.states.len()];
        for state in chart.state_ids().rev() {
            let children = chart[state].children.iter();
            let resting =
                children.filter(|child| self.entered[child.0] && self.exits[child.0].is_none());
            let lists: Vec<_> = resting.map(|child| &within[child.0]).collect();
            let mut matchers: Vec<_> = self.own_matchers(state).collect();
            for matcher in lists.iter().copied().flatten() {
                let is_new = !matchers.iter().any(|known| includes(known, matcher));
                let is_in_each =
                    || lists.iter().all(|list| list.iter().any(|it| includes(it, matcher)));
                if is_new && (chart.is_parallel(state) || is_in_each()) {
                    matchers.push(matcher);
                }
            }
            within[state.0] = matchers;
        }
        within
    }

    /// The patterns of a leaf and its ancestors, and those that the regions beside them always have.
    fn matchers_around(&self, leaf: StateId, within: &[Vec<&'a Matcher>]) -> Vec<&'a Matcher> {
        let chart = self.chart;
        let mut matchers = Vec::new();
        for state in chart.lineage(leaf) {
            matchers.extend(self.own_matchers(state));
            let regions = if chart.is_parallel(state) { &chart[state].children[..] } else { &[] };
            for region in regions.iter().filter(|region| !chart.contains(**region, leaf)) {
                matchers.extend(&within[region.0]);
            }
        }
        matchers
    }
}
