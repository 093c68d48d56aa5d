//! The charts that `generate/` draws, each written for `fsm!`, by hand and for the peers.
#![allow(dead_code, unused_imports, reason = "a build may leave any chart out")]

mod inputs;
mod log;

#[allow(unused, unreachable_patterns, deprecated, clippy::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/charts.rs"));
}

use std::hint::black_box;

use fastrand::Rng;

use crate::harness::{Bench, mix};
use inputs::Input;
pub use inputs::{Event, Frame, Packet};
pub use log::{Fault, Log};

/// Far more than a branch predictor can learn.
const INPUTS: usize = 1 << 18;
/// Where a chart runs little code, its state joins the checksum after this many inputs.
pub const STRETCH: usize = 1024;
const CROWD: usize = 1_000_000;

/// Starts a machine, gives it the inputs and returns the checksum.
type Run<I> = fn(&[I]) -> u64;
type Round = Box<dyn FnMut() -> u64>;
type Muster = fn() -> Round;

pub fn run(bench: &mut Bench) {
    generated::ALL.iter().for_each(|compare| compare(bench));
}

pub fn compare_machines<I: Input>(
    bench: &mut Bench,
    name: &str,
    script: &[Event],
    runs: &[(&str, Run<I>)],
) {
    let rng = &mut Rng::with_seed(generated::SEED);
    let script: Vec<_> = script.iter().map(|event| I::around(*event, rng)).collect();
    let scripted: Vec<_> = script.into_iter().cycle().take(INPUTS).collect();
    let random: Vec<_> = (0..INPUTS).map(|_| I::around(Event::random(rng), rng)).collect();
    for (order, inputs) in [("scripted", &scripted), ("random", &random)] {
        bench.compare(&format!("charts: {name}, {order}"), (INPUTS, I::UNIT), |contenders| {
            contenders.rounds = 41;
            for &(name, run) in runs {
                contenders.add(name, move || run(black_box(inputs)));
            }
        });
    }
}

pub fn compare_crowds(bench: &mut Bench, name: &str, crowds: &[(&str, Muster)]) {
    bench.compare(
        &format!("charts: {name}"),
        (CROWD * Event::ALL.len(), "machine"),
        |contenders| {
            crowds.iter().for_each(|(name, crowd)| contenders.add(name, crowd()));
        },
    );
}

/// Scatters machines over their states. A round then gives each event to all, in a plain loop.
pub fn crowd<M: 'static>(
    start: impl Fn() -> M,
    handle: impl Fn(&mut M, Event) + 'static,
    position: impl Fn(&M) -> u64 + 'static,
) -> Round {
    let mut rng = Rng::with_seed(generated::SEED);
    let mut machines: Vec<_> = (0..CROWD).map(|_| start()).collect();
    for machine in &mut machines {
        (0..12).for_each(|_| handle(machine, Event::random(&mut rng)));
    }
    Box::new(move || {
        for event in black_box(Event::ALL) {
            machines.iter_mut().for_each(|machine| handle(machine, event));
            black_box(&mut machines);
        }
        machines.iter().step_by(1009).map(&position).fold(0, mix)
    })
}

pub fn reloaded<M: serde::Serialize + serde::de::DeserializeOwned>(machine: &M) -> M {
    let save = serde_json::to_string(machine).expect("a machine can be saved");
    serde_json::from_str(&save).expect("a save can be loaded")
}
