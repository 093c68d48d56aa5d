//! `cargo run --manifest-path benches/builds/Cargo.toml [seed] [sizes…]`
//!
//! Builds one chart with `fsm!` and with statig, in cargo's stock profiles, and prints a Markdown
//! table of the best times and of the size of the machine code.

mod chart;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use chart::Chart;
use object::{Object, ObjectSection};

type Outcome<T> = Result<T, Box<dyn Error>>;

const ROUNDS: usize = 3;
/// Past this, statig takes many minutes to build, so only `fsm!` is timed, once.
const LARGEST_COMPARED: usize = 2000;

/// A program that depends on one library.
struct Project(PathBuf);

impl Project {
    fn new(name: &str, dependency: &str) -> Outcome<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/projects").join(name);
        fs::create_dir_all(folder.join("src"))?;
        let manifest = format!(
            "[package]\nname = \"chart\"\nedition = \"2024\"\n\n[workspace]\n\n[dependencies]\n{dependency}\n"
        );
        fs::write(folder.join("Cargo.toml"), manifest)?;
        let project = Self(folder);
        project.write(&chart::without_machine())?;
        project.cargo(&["fetch"])?;
        Ok(project)
    }

    fn write(&self, program: &str) -> Outcome<()> {
        Ok(fs::write(self.0.join("src/main.rs"), program)?)
    }

    /// Gives what it printed.
    fn cargo(&self, arguments: &[&str]) -> Outcome<Vec<u8>> {
        let output = Command::new(env!("CARGO"))
            .args(arguments)
            .current_dir(&self.0)
            .env_remove("CARGO_TARGET_DIR")
            .output()?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(String::from_utf8_lossy(&output.stderr).into())
        }
    }

    fn code_size(&self) -> Outcome<u64> {
        self.cargo(&["build", "--release"])?;
        let bytes = fs::read(
            self.0.join("target/release/chart").with_extension(std::env::consts::EXE_EXTENSION),
        )?;
        Ok(object::File::parse(&*bytes)?
            .section_by_name(".text")
            .ok_or("the program has no code")?
            .size())
    }
}

/// Each project's best time for `build` after `clean`, taking turns.
fn seconds(
    projects: &[Project],
    rounds: usize,
    clean: &[&str],
    build: &[&str],
) -> Outcome<Vec<f64>> {
    let mut best = vec![f64::MAX; projects.len()];
    for _ in 0..rounds {
        for (project, best) in projects.iter().zip(&mut best) {
            project.cargo(clean)?;
            let start = Instant::now();
            project.cargo(build)?;
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    Ok(best)
}

fn print_row(name: &str, figures: &[f64]) {
    match figures {
        [fsm, statig] => println!("| {name} | {fsm:.2} | {statig:.2} | {:.2} |", fsm / statig),
        _ => println!("| {name} | {:.2} | | |", figures[0]),
    }
}

fn main() -> Outcome<()> {
    let numbers =
        std::env::args().skip(1).map(|number| number.parse()).collect::<Result<Vec<usize>, _>>()?;
    let seed = numbers.first().map_or(1, |seed| *seed as u64);
    let chosen = numbers.get(1..).filter(|sizes| !sizes.is_empty());
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let projects = [
        Project::new("fsm", &format!("fsm-dsl = {{ path = {checkout:?} }}"))?,
        Project::new("statig", "statig = \"=0.4.1\"")?,
    ];

    println!("| Work | `fsm!` | statig | Ratio |\n| --- | ---: | ---: | ---: |");
    if chosen.is_none() {
        // Cargo builds a path dependency incrementally, which it never does for a published one.
        print_row(
            "Cold build of the dependencies, s",
            &seconds(
                &projects,
                ROUNDS,
                &["clean"],
                &["build", "--config", "build.incremental=false"],
            )?,
        );
    }
    let empty = projects[0].code_size()?;
    projects[1].code_size()?;
    projects.iter().try_for_each(|project| project.cargo(&["check"]).map(drop))?;
    for &size in chosen.unwrap_or(&[10, 100, 1000, 10_000]) {
        let chart = Chart::new(size, seed);
        projects[0].write(&chart.for_fsm())?;
        projects[1].write(&chart.for_statig())?;
        let (projects, rounds) =
            if size <= LARGEST_COMPARED { (&projects[..], ROUNDS) } else { (&projects[..1], 1) };
        print_row(
            &format!("`cargo check`, {size} states, s"),
            &seconds(projects, rounds, &["clean", "-p", "chart"], &["check"])?,
        );
        let release = seconds(
            projects,
            rounds,
            &["clean", "--release", "-p", "chart"],
            &["build", "--release"],
        )?;
        print_row(&format!("Release build, {size} states, s"), &release);
        let sizes = projects
            .iter()
            .map(|project| Ok((project.code_size()? as f64 - empty as f64) / 1024.0));
        print_row(
            &format!("Machine code, {size} states, KiB"),
            &sizes.collect::<Outcome<Vec<_>>>()?,
        );
        let checksums = projects
            .iter()
            .map(|project| project.cargo(&["run", "--release"]))
            .collect::<Outcome<Vec<_>>>()?;
        if checksums.iter().any(|checksum| *checksum != checksums[0]) {
            return Err(format!("the machines of {size} states did different work").into());
        }
    }
    Ok(())
}
