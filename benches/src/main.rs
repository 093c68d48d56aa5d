//! `cargo run --release --manifest-path benches/Cargo.toml -- [--instructions FOLDER | --plot FILE] [FILTER]`
//!
//! Runs the comparisons whose names contain one of the filter's `|`-separated parts, and prints
//! each as a Markdown table. `--instructions` counts with callgrind instead of timing, and leaves
//! its profiles in the folder. `--plot` draws the times in an SVG file.
//! `generate/main.rs` tells how to choose the charts.

mod harness;
mod meter;
mod plot;
mod suites;

use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = pico_args::Arguments::from_env();
    let profiles: Option<PathBuf> = arguments.opt_value_from_str("--instructions")?;
    let plot: Option<PathBuf> = match profiles {
        Some(_) => None,
        None => arguments.opt_value_from_str("--plot")?,
    };
    let filter: String = arguments.opt_free_from_str()?.unwrap_or_default();
    if let Some(extra) = arguments.finish().first() {
        return Err(format!("unexpected argument {}", extra.display()).into());
    }
    if let Some(folder) = profiles {
        let status = meter::count_instructions(&filter, &folder)
            .map_err(|error| format!("cannot run valgrind in {}: {error}", folder.display()))?;
        std::process::exit(status.code().unwrap_or(1));
    }

    let mut bench = harness::Bench::new(&filter);
    suites::run(&mut bench);
    if bench.results.is_empty() {
        return Err(format!("no comparison has `{filter}` in its name").into());
    }
    plot.map_or(Ok(()), |file| plot::draw(&file, &bench.results))
}
