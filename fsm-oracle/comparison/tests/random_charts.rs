//! Compiled random charts do exactly what the naive interpreter does.

mod proofs;

use fsm_comparison::{Format, Start, compare, interrupt};
use fsm_oracle::model::Machine;
use fsm_oracle::world::Interruption;
use fsm_oracle::{Features, Seen, generate};

#[allow(missing_docs, unused_imports, reason = "each chart uses only some of these")]
#[allow(
    non_upper_case_globals,
    unused_assignments,
    unused_macros,
    unused_parens,
    reason = "so are its names and shapes"
)]
#[allow(clippy::all, reason = "the code in the charts is written by dice")]
pub mod compiled {
    use fsm::{StateId as _, fsm as usual};
    use fsm_comparison::*;
    use fsm_oracle::Outcome;
    use fsm_oracle::world::*;

    // A `macro_rules!` around each gives generated names the hygiene that they have under `fsm!`.
    macro_rules! off { ($($chart:tt)*) => { fsm_tunings::off! { ::fsm; $($chart)* } } }
    macro_rules! forced { ($($chart:tt)*) => { fsm_tunings::forced! { ::fsm; $($chart)* } } }
    use {forced, off};

    include!(concat!(env!("OUT_DIR"), "/charts.rs"));
}

const RUNS_PER_CHART: u64 = 30;

/// The usual seeds must give a test enough to do.
#[track_caller]
fn expect_at_least(least: usize, count: usize) {
    println!("{count} cases");
    assert!(count >= least || option_env!("FSM_SEEDS").is_some(), "only {count} cases");
}

/// The results of the runs of each chart that is `wanted`. Prints every chart that fails one.
fn run_all<T>(
    charts: &[(u64, Start)],
    wanted: impl Fn(&Machine) -> bool,
    run: impl Fn(&Machine, Start, u64) -> Result<T, String>,
) -> Vec<Vec<T>> {
    let mut results = Vec::new();
    let mut mismatches = Vec::new();
    for &(seed, start) in charts {
        let chart = generate(seed, Features::all());
        if !wanted(&chart) {
            continue;
        }
        match (0..RUNS_PER_CHART).map(|number| run(&chart, start, number)).collect() {
            Ok(runs) => results.push(runs),
            Err(story) => {
                println!("FSM_SEEDS={seed}\n{}{story}\n", chart.source_with_macros());
                mismatches.push(seed);
            }
        }
    }
    assert!(
        mismatches.is_empty(),
        "the charts of the seeds {mismatches:?} differ, as printed above"
    );
    results
}

/// Compares every chart, or every one that can be saved, and checks that each feature was exercised.
fn compare_all(format: Option<Format>, least_charts_per_feature: usize) {
    let results = run_all(
        compiled::CHARTS,
        |chart| format.is_none() || chart.is_saved,
        |chart, start, run| compare(chart, start, run, format),
    );
    let sightings: Vec<Seen> = results.into_iter().map(Seen::from_iter).collect();
    if option_env!("FSM_SEEDS").is_none() {
        let charts_with = |feature| sightings.iter().filter(|seen| seen.contains(feature)).count();
        let counts = Seen::all().iter_names().map(|(name, feature)| (name, charts_with(feature)));
        let rare: Vec<_> = counts.filter(|&(_, count)| count < least_charts_per_feature).collect();
        assert!(rare.is_empty(), "too few charts exercised {rare:?}");
    }
}

#[test]
fn compiled_charts_agree_with_the_interpreter() {
    compare_all(None, 3);
}

#[test]
fn a_machine_that_is_interrupted_at_any_point_refuses_further_use() {
    use Interruption::{DroppedFuture, PanicInLog, PanicInRead};
    let results = run_all(compiled::CHARTS, |chart| chart.has_context, interrupt);
    for how in [PanicInLog, PanicInRead, DroppedFuture] {
        expect_at_least(5, results.iter().filter(|runs| runs.contains(&Some(how))).count());
    }
}

#[test]
fn saving_in_json_before_every_call_changes_nothing() {
    compare_all(Some(Format::Json), 1);
}

#[test]
fn saving_in_postcard_before_every_call_changes_nothing() {
    compare_all(Some(Format::Postcard), 1);
}

#[test]
fn they_also_agree_with_the_passes_off_or_forced() {
    let results =
        run_all(compiled::RETUNED, |_| true, |chart, start, run| compare(chart, start, run, None));
    expect_at_least(90, results.len());
}

#[test]
fn some_charts_are_large_enough_for_the_usual_thresholds() {
    let sizes =
        compiled::CHARTS.iter().map(|(seed, _)| generate(*seed, Features::all()).states.len());
    let large = sizes.filter(|size| *size > fsm_compiler::Tuning::DEFAULT.share_chains_above);
    expect_at_least(3, large.count());
}
