//! `cargo fsm`: draws, checks and formats the charts in a package, without building it.

mod command;
mod format;
mod program;
mod report;
mod source;
mod terminal;

use std::io;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use report::{Report, Status};
use terminal::Terminal;

// Cargo passes the subcommand's name as the first argument.
#[derive(Parser)]
#[command(bin_name = "cargo", styles = clap_cargo::style::CLAP_STYLING)]
enum Cargo {
    Fsm(Fsm),
}

/// Draw, check and format fsm! charts, without building them
#[derive(Args)]
#[command(version, display_name = "cargo-fsm", arg_required_else_help = true)]
struct Fsm {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    terminal: Terminal,
}

#[derive(Subcommand)]
enum Command {
    /// Draw charts as Mermaid, DOT, SVG or a Markdown table
    Diagram(command::Diagram),
    /// Report the errors and lints of charts
    Check(command::Check),
    /// Format charts, and the Rust inside them
    Fmt(command::Fmt),
}

impl Fsm {
    fn run(self, report: &mut Report) -> anyhow::Result<()> {
        report.verbosity = self.terminal.set_up();
        match self.command {
            Command::Diagram(diagram) => diagram.run(report),
            Command::Check(check) => check.run(report),
            Command::Fmt(fmt) => fmt.run(report),
        }
    }
}

fn main() -> ExitCode {
    let fsm = match Cargo::try_parse() {
        Ok(Cargo::Fsm(fsm)) => fsm,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(u8::from(usage.use_stderr()));
        }
    };
    let mut report = Report::default();
    let result = fsm.run(&mut report);
    // A reader such as `head` has seen all that it wants.
    let is_closed_pipe = |error: &anyhow::Error| {
        error.downcast_ref().is_some_and(|io: &io::Error| io.kind() == io::ErrorKind::BrokenPipe)
    };
    if let Some(error) = result.err().filter(|error| !is_closed_pipe(error)) {
        report.failure(&error);
    }
    ExitCode::from(match report.status() {
        Status::Fine => 0,
        Status::Stale => 1,
        Status::Failed => 101,
    })
}
