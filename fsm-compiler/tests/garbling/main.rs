//! No slip in a chart makes the macro panic or hang. `GARBLE_ROUNDS=20` tries many more.

mod edit;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use fastrand::Rng;
use fsm_compiler::{Reader, compile, expand};
use fsm_oracle::{Features, generate};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use edit::{Edit, tokens};

const EVERYTHING: &str = include_str!("everything.chart");
/// Thousands of times what an expansion takes.
const PATIENCE: Duration = Duration::from_secs(120);

fn rounds() -> u64 {
    env::var("GARBLE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

fn valid(source: &str) -> TokenStream {
    let chart: TokenStream = source.parse().unwrap();
    for compiled in compile(chart.clone()) {
        assert!(compiled.program.is_some(), "{:?} in {source}", compiled.diagnostics);
    }
    chart
}

/// Expands and draws each chart that `charts` offers, and names the one that fails.
fn survives(charts: fn(&mut dyn FnMut(TokenStream))) {
    let (started, progress) = mpsc::channel();
    let worker = thread::spawn(move || {
        charts(&mut |chart| {
            started.send(chart.to_string()).unwrap();
            // rustdoc gets all that rustc does, and the table.
            assert!(!expand(quote!(fsm; #[fsm(diagram)] #chart), Reader::Rustdoc).is_empty());
            assert!(!expand(quote!(fsm; #chart), Reader::Editor).is_empty());
        });
    });
    let mut last = String::new();
    loop {
        match progress.recv_timeout(PATIENCE) {
            Ok(chart) => last = chart,
            Err(RecvTimeoutError::Timeout) => panic!("the macro hangs on {last}"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    assert!(worker.join().is_ok(), "the macro panics on {last}");
}

/// Half of the new tokens are of the old one's kind, which gets past the parser more often.
fn random_edit(rng: &mut Rng, all: &[TokenTree], place: usize) -> Edit {
    let (kind, any_kind) = (std::mem::discriminant(&all[place]), rng.bool());
    let fitting: Vec<_> =
        all.iter().filter(|new| any_kind || std::mem::discriminant(*new) == kind).collect();
    let new = fitting[rng.usize(..fitting.len())].clone();
    match rng.u8(..8) {
        0 => Edit::Remove,
        1 => Edit::Unwrap,
        2 => Edit::SwapWithNext,
        3 => Edit::Insert(new),
        _ => Edit::Replace(new),
    }
}

#[test]
fn a_chart_cut_at_any_token() {
    survives(|offer| {
        let chart = valid(EVERYTHING);
        (0..tokens(chart.clone()).len())
            .for_each(|place| offer(Edit::Cut.apply(chart.clone(), place)));
    });
}

#[test]
fn a_chart_garbled_at_any_token() {
    survives(|offer| {
        let (chart, mut rng) = (valid(EVERYTHING), Rng::with_seed(1));
        let all = tokens(chart.clone());
        for place in (0..rounds()).flat_map(|_| 0..all.len()) {
            offer(random_edit(&mut rng, &all, place).apply(chart.clone(), place));
        }
    });
}

#[test]
fn random_charts_garbled_more_and_more() {
    survives(|offer| {
        for seed in 0..40 * rounds() {
            let mut rng = Rng::with_seed(seed);
            let source = generate(seed, Features::all()).declaration();
            let mut chart = valid(&source);
            for _ in 0..6 {
                let all = tokens(chart.clone());
                let place = rng.usize(..all.len());
                chart = random_edit(&mut rng, &all, place).apply(chart, place);
                offer(chart.clone());
            }
        }
    });
}
