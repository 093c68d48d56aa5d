//! What `assert` and the lints rule out never happens in a run.

use std::collections::BTreeSet;

use fsm_comparison::{Configurations, Sightings, Start, allowed, compile};
use fsm_oracle::model::{EventSource, Kind, Machine, Statement, Trigger};
use fsm_oracle::{Features, generate, probe};

use crate::expect_at_least;

/// Interpreted charts need no compiling, so there can be more of them.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    let given = option_env!("FSM_SEEDS").and_then(|seeds| seeds.split_once(".."));
    given.map_or(0..usual, |(first, end)| first.parse().unwrap()..end.parse().unwrap())
}

/// Whether only its events decide what a chart does, as far as the verifier can see.
fn has_no_conditions(chart: &Machine) -> bool {
    let source = chart.declaration();
    let tests_payloads =
        chart.states.iter().flat_map(|state| &state.rules).any(|rule| match &rule.trigger {
            Trigger::On(pattern) | Trigger::FirstOn(pattern) | Trigger::Defer(pattern) => {
                pattern.spelling().is_some()
            }
            _ => false,
        });
    let dice =
        [".test", ".spend", ".offer", ".pick", ".attempt", ".has_fuel", ".try_lock", "& 1 =="];
    let names = ["USUAL", "raise!(event)", "名", " @ "];
    let wrappers =
        ["for _", "cfg", "repeat!", "my::", "assert!({", "macro_rules", "for_each", "Ok(())"];
    !tests_payloads
        && chart.clock.is_none()
        && chart.event_source == EventSource::Chart
        && chart.states.iter().all(|state| state.embedded.is_none())
        && !dice.iter().chain(&names).chain(&wrappers).any(|unknown| source.contains(unknown))
}

/// Tells whether the two sets had to be equal, or `None` if the chart is too large.
fn compare_with_runs(chart: &Machine, compiled: Option<Start>) -> Option<bool> {
    let allowed = allowed(&compile(chart), 1..chart.states.len())?;
    let (mut seen, mut is_exact) = (Sightings::default(), has_no_conditions(chart));
    for run in 0..30_000 {
        if run >= 10 && (!is_exact || seen.configurations.len() >= allowed.len()) {
            break;
        }
        seen.wander(chart, compiled, run);
        is_exact &= !seen.has_overflowed;
    }
    let (reached, source) = (seen.configurations, chart.source_with_macros());
    let ruled_out: Vec<_> = reached.difference(&allowed).collect();
    assert!(ruled_out.is_empty(), "{source}reached {ruled_out:?}, which the verifier ruled out");
    assert!(!is_exact || reached == allowed, "{source}reached {reached:?} of {allowed:?}");
    Some(is_exact)
}

#[test]
fn compiled_charts_reach_only_what_the_verifier_allows_and_without_conditions_all_of_it() {
    let charts = crate::compiled::CHARTS.iter();
    let decided: Vec<_> = charts
        .filter_map(|&(seed, start)| {
            compare_with_runs(&generate(seed, Features::all()), Some(start))
        })
        .collect();
    expect_at_least(100, decided.len());
    expect_at_least(20, decided.iter().filter(|is_exact| **is_exact).count());
}

#[test]
fn interpreted_charts_without_conditions_reach_exactly_what_the_verifier_allows() {
    let features = Features::all()
        - Features::CONDITIONS
        - Features::TIME
        - Features::EMBEDDING
        - Features::PAYLOADS
        - Features::CONSTANTS
        - Features::WRAPPERS;
    let decided = seeds(300).filter_map(|seed| compare_with_runs(&generate(seed, features), None));
    expect_at_least(240, decided.filter(|is_exact| *is_exact).count());
}

#[test]
fn no_way_of_writing_rust_leads_to_what_the_verifier_rules_out() {
    let kinds = [
        (60, Features::FRAGMENTS | Features::EXPRESSIONS),
        (200, Features::WRAPPERS),
        (80, Features::WRAPPERS | Features::CONDITIONS),
        (80, Features::WRAPPERS | Features::CONDITIONS | Features::ERRORS | Features::FRAGMENTS),
        (60, Features::CONSTANTS | Features::PAYLOADS),
        (60, Features::CONSTANTS | Features::PAYLOADS | Features::CONDITIONS | Features::FRAGMENTS),
    ];
    let probes =
        kinds.into_iter().flat_map(|(count, kind)| seeds(count).map(move |seed| probe(seed, kind)));
    let decided: Vec<_> = probes.filter_map(|chart| compare_with_runs(&chart, None)).collect();
    expect_at_least(450, decided.len());
    expect_at_least(40, decided.iter().filter(|is_exact| **is_exact).count());
}

#[test]
fn slicing_changes_nothing_about_the_region_that_is_watched() {
    let mut regions = 0;
    for chart in seeds(330).map(|seed| generate(seed, Features::all())) {
        let states = 1..chart.states.len();
        let owners: Vec<_> =
            states.clone().filter(|state| chart.states[*state].kind == Kind::Region).collect();
        if owners.is_empty() {
            continue;
        }
        let compiled = compile(&chart);
        let Some(whole) = allowed(&compiled, states.clone()) else { continue };
        for region in owners {
            let is_inside = |state: &usize| chart.contains(region, *state);
            let project = |active: &Vec<usize>| active.iter().copied().filter(is_inside).collect();
            let expected: Configurations = whole.iter().map(project).collect();
            let sliced = allowed(&compiled, states.clone().filter(is_inside));
            assert_eq!(sliced, Some(expected), "S{region} in\n{}", chart.source_with_macros());
            regions += 1;
        }
    }
    expect_at_least(200, regions);
}

/// The sites of the marks, in which the last digits number the bodies and rules.
const MARK: u32 = 7_777_000;

/// Makes every `enter`, `update` and `do` start by logging a site of its own.
fn mark(chart: &mut Machine) {
    chart.has_context = true;
    let mut site = MARK;
    for state in &mut chart.states {
        let rules = state
            .rules
            .iter_mut()
            .filter(|rule| !matches!(rule.trigger, Trigger::Defer(_) | Trigger::While(..)));
        let update = (state.kind != Kind::Final).then_some(&mut state.update);
        for block in rules.map(|rule| &mut rule.block).chain([&mut state.enter]).chain(update) {
            site += 1;
            block.insert(0, Statement::Log(site, Vec::new()));
        }
    }
}

#[test]
fn what_a_lint_says_can_never_run_never_does() {
    let mut findings = [0; 3];
    for mut chart in seeds(300).map(|seed| generate(seed, Features::all() - Features::EMBEDDING)) {
        mark(&mut chart);
        let source = chart.declaration().replace("#[allow(fsm::all)]", "");
        let compiled = fsm_compiler::compile(source.parse().unwrap()).remove(0);
        let mut dead = BTreeSet::new();
        for found in &compiled.diagnostics {
            let lints = ["unreachable_state", "shadowed_rule", "skipped_update"];
            let Some(lint) = lints.iter().position(|lint| found.help.contains(lint)) else {
                continue;
            };
            let rest = source
                .lines()
                .skip(found.site.start.start().line - 1)
                .collect::<Vec<_>>()
                .join("\n");
            if rest.trim_start().starts_with("defer") || rest.trim_start().starts_with("while") {
                continue;
            }
            // Whichever mark comes next lies inside the state, the rule or the body.
            let (_, number) = rest.split_once("w.log(7777").unwrap();
            dead.insert(MARK + number[..3].parse::<u32>().unwrap());
            findings[lint] += 1;
        }
        let mut seen = Sightings::default();
        (0..10).take_while(|_| !dead.is_empty()).for_each(|run| seen.wander(&chart, None, run));
        let ran: Vec<_> = dead.intersection(&seen.sites).collect();
        assert!(ran.is_empty(), "{source}{ran:?} ran, against {:#?}", compiled.diagnostics);
    }
    findings.into_iter().for_each(|count| expect_at_least(20, count));
}
