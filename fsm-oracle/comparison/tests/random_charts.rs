//! Compiled random charts do exactly what the naive interpreter does.

mod proofs;

use fsm_comparison::{Format, compare};
use fsm_oracle::{Features, Seen, generate};

#[allow(missing_docs, unused_imports, reason = "each chart uses only some of these")]
#[allow(clippy::all, reason = "the code in the charts is written by dice")]
pub mod compiled {
    use fsm::{StateId as _, fsm};
    use fsm_comparison::*;
    use fsm_oracle::Outcome;
    use fsm_oracle::world::*;
    use futures_lite::future::block_on;

    include!(concat!(env!("OUT_DIR"), "/charts.rs"));
}

const RUNS_PER_CHART: u64 = 30;

/// Compares every chart, or every one that can be saved, and checks that each feature was exercised.
fn compare_all(format: Option<Format>, least_charts_per_feature: usize) {
    let (mut sightings, mut mismatches) = (Vec::new(), Vec::new());
    for &(seed, start) in compiled::CHARTS {
        let chart = generate(seed, Features::all());
        if format.is_some() && !chart.is_saved {
            continue;
        }
        let runs = (0..RUNS_PER_CHART).map(|run| compare(&chart, start, run, format));
        match runs.collect::<Result<Seen, _>>() {
            Ok(seen) => sightings.push(seen),
            Err(story) => {
                println!("FSM_SEEDS={seed}\n{}{story}\n", chart.source());
                mismatches.push(seed);
            }
        }
    }
    assert!(
        mismatches.is_empty(),
        "the charts of the seeds {mismatches:?} differ, as printed above"
    );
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
fn saving_in_json_before_every_call_changes_nothing() {
    compare_all(Some(Format::Json), 1);
}

#[test]
fn saving_in_postcard_before_every_call_changes_nothing() {
    compare_all(Some(Format::Postcard), 1);
}
