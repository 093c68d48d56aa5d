//! `cargo run --release --manifest-path benches/Cargo.toml [filter]`
//!
//! Runs the comparisons whose names contain the filter, and prints each as a Markdown table.

mod harness;
mod suites;

use std::process::ExitCode;

fn main() -> ExitCode {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let mut bench = harness::Bench::new(&filter);
    suites::run(&mut bench);
    if bench.compared() == 0 {
        eprintln!("no comparison has `{filter}` in its name");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
