//! Likely mistakes, one lint to a file. Where users' code leaves doubt, a lint keeps quiet.

mod dead_end;
mod defer_overflow;
mod exclusive;
mod hidden_exit;
mod overlap;
mod region_conflict;
mod shadowed;
mod skipped;
mod unhandled;
mod unreachable;
mod unused_event;

pub(crate) use unhandled::Coverage;

use crate::diagnostic::{Diagnostic, Diagnostics, Severity, Site};
use crate::model::{Chart, Level, Lint, Rule, RuleId, StateId, Trigger};
use crate::program::Program;

/// Returns what only rustc can decide.
pub(crate) fn check(
    chart: &Chart,
    program: &Program,
    diagnostics: &mut Diagnostics,
) -> Vec<Coverage> {
    let entered = unreachable::entered_states(chart, program);
    let mut linter = Linter { chart, program, diagnostics, entered, exits: instant_exits(chart) };
    linter.unreachable_states();
    linter.shadowed_rules();
    linter.dead_ends();
    linter.unused_events();
    linter.skipped_updates();
    linter.hidden_exits();
    linter.region_conflicts();
    linter.defer_overflows();
    linter.unhandled_events()
}

struct Linter<'a> {
    chart: &'a Chart,
    program: &'a Program,
    diagnostics: &'a mut Diagnostics,
    /// For each state, whether anything can enter it. One that nothing can gets no further lints.
    entered: Vec<bool>,
    /// For each state, an `always` rule that keeps the machine from ever settling in it.
    exits: Vec<Option<RuleId>>,
}

fn instant_exits(chart: &Chart) -> Vec<Option<RuleId>> {
    let mut exits = Vec::new();
    for state in chart.state_ids() {
        let is_certain =
            |rule: &Rule| matches!(rule.trigger, Trigger::Always) && rule.is_unconditional();
        let own = chart.rules_of(state).find(|(_, rule)| is_certain(rule)).map(|(id, _)| id);
        exits.push(own.or_else(|| exits[chart[state].parent?.0]));
    }
    exits
}

/// Where a lint's level is looked up first.
#[derive(Clone, Copy)]
enum Item {
    State(StateId),
    Rule(RuleId),
}

impl Linter<'_> {
    fn level(&self, lint: Lint, item: Item) -> Level {
        let chart = self.chart;
        let (own, state) = match item {
            Item::State(state) => (None, state),
            Item::Rule(rule) => (chart[rule].lints.level(lint), chart[rule].state),
        };
        let inherited = || chart.lineage(state).find_map(|outer| chart[outer].lints.level(lint));
        own.or_else(inherited).unwrap_or(Lint::ALL[lint as usize].2)
    }

    fn is_watched(&self, lint: Lint, item: Item) -> bool {
        self.level(lint, item) != Level::Allow
    }

    /// The states in which a call can end.
    fn resting_states(&self) -> Vec<StateId> {
        self.chart
            .state_ids()
            .filter(|it| self.entered[it.0] && self.exits[it.0].is_none())
            .collect()
    }

    /// The reachable states at which a lint is not allowed.
    fn watched_states(&self, lint: Lint) -> Vec<StateId> {
        let states = self.chart.state_ids().filter(|state| self.entered[state.0]);
        states.filter(|state| self.is_watched(lint, Item::State(*state))).collect()
    }

    fn report(
        &mut self,
        lint: Lint,
        item: Item,
        site: impl Into<Site>,
        message: String,
        help: &str,
    ) {
        let severity = match self.level(lint, item) {
            Level::Allow => return,
            Level::Warn => Severity::Warning,
            Level::Deny => Severity::Error,
        };
        let excuse = match lint {
            // Whether some host embeds this machine cannot be known here.
            Lint::DeadEnd => " on a state that is meant to last or that only a host ends",
            _ => "",
        };
        let name = Lint::ALL[lint as usize].1;
        let help = format!("{help}, or write `#[allow(fsm::{name})]`{excuse}");
        self.diagnostics.shown.push(Diagnostic { severity, site: site.into(), message, help });
    }

    /// `` `on Hit => Fleeing` in `Calm` ``
    fn quote(&self, rule: RuleId) -> String {
        let rule = &self.chart[rule];
        format!("`{}` in `{}`", rule.brief(), self.chart[rule.state].name)
    }
}
