//! The build script: draws seeded charts, and writes each for `fsm!`, by hand and for the peers.
//!
//! `FSM_BENCH_SEED` picks other charts. `FSM_BENCH_CHARTS` and `FSM_BENCH_CONTENDERS` build only
//! those whose names contain one of their `|`-separated parts, which is much quicker.

mod by_hand;
mod chart;
mod examples;
mod features;
mod peers;
mod subject;
mod with_fsm;

use std::path::PathBuf;
use std::{env, fs};

use fastrand::Rng;
use quote::quote;

use chart::Chart;
use features::{
    deferring, embedding, errors, frames, history, observer, regions, state_data, typestate,
};
use subject::Subject;

type Draw = fn(&mut Rng, usize) -> Subject;

/// Each kind of chart, and its numbers of states.
const KINDS: &[(&str, &[usize], Draw)] = &[
    ("flat", &[5, 500], |rng, size| Subject::plain(&Chart::flat(rng, size))),
    ("depth 4", &[30, 500], |rng, size| Subject::plain(&Chart::deep(rng, size))),
    ("regions", &[15, 500], regions::independent),
    ("data and timers", &[5, 500], frames::data_and_timers),
    ("no code", &[5, 16, 500], |rng, size| Subject::plain(&Chart::flat(rng, size).without_code())),
    ("little code", &[5, 16, 500], |rng, size| {
        Subject::plain(&Chart::flat(rng, size).with_little_code())
    }),
    ("1M machines", &[5, 16], |rng, size| Subject::crowd(&Chart::flat(rng, size).without_code())),
    ("payloads", &[5, 500], |rng, size| Subject::plain(&Chart::flat(rng, size).with_payloads())),
    ("state data", &[5, 500], state_data::draw),
    ("regions in step", &[15, 500], regions::in_step),
    ("history", &[5, 500], history::draw),
    ("signals", &[10, 500], regions::signals),
    ("defer", &[5, 500], deferring::draw),
    ("errors", &[5, 500], errors::draw),
    ("embedding", &[5, 500], embedding::events),
    ("embedded timers", &[5, 500], embedding::frames),
    ("async", &[5, 500], |rng, size| Subject::plain(&Chart::flat(rng, size).awaiting())),
    ("observer", &[5, 500], observer::draw),
    ("saving", &[5, 500], state_data::saved),
    ("typestate", &[5, 500], typestate::draw),
    ("update", &[5, 500], frames::update),
    ("advance", &[5, 500], frames::advance),
];

fn setting(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok()
}

fn filter(name: &str) -> impl Fn(&str) -> bool {
    let wanted = setting(name).unwrap_or_default();
    move |name| wanted.split('|').any(|part| name.contains(part))
}

fn main() {
    let seed = setting("FSM_BENCH_SEED")
        .map_or(1, |seed| seed.parse::<u64>().expect("FSM_BENCH_SEED must be a whole number"));
    let (wants_chart, wants_contender) =
        (filter("FSM_BENCH_CHARTS"), filter("FSM_BENCH_CONTENDERS"));
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    examples::copy("../examples".as_ref(), &folder.join("examples")).expect("the examples");

    let (mut modules, mut files) = (Vec::new(), Vec::new());
    for (kind, sizes, draw) in KINDS {
        for size in *sizes {
            let name = format!("{kind}, {size} states");
            if !wants_chart(&name) {
                continue;
            }
            let module = subject::identifier(&format!("chart {kind} {size}"));
            let source =
                draw(&mut Rng::with_seed(seed), *size).only(&wants_contender).module(&name);
            let source = syn::parse2(source).expect("the generator writes Rust");
            let file = format!("{module}.rs");
            fs::write(folder.join(&file), prettyplease::unparse(&source)).expect("OUT_DIR");
            modules.push(module);
            files.push(file);
        }
    }
    let index = quote! {
        #(mod #modules { include!(#files); })*
        pub const SEED: u64 = #seed;
        pub const ALL: &[fn(&mut crate::harness::Bench)] = &[#(#modules::compare),*];
    };
    fs::write(folder.join("charts.rs"), index.to_string()).expect("OUT_DIR");
}
