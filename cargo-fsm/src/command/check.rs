//! `cargo fsm check`

use anyhow::{Result, bail};
use clap::Args;

use crate::report::{Problem, Report, count, warn};
use crate::source::Selection;

#[derive(Args)]
pub struct Check {
    /// Fail if there are warnings
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    selection: Selection,
}

impl Check {
    pub fn run(self, report: &mut Report) -> Result<()> {
        let (files, mut machines) = (self.selection.files(report)?, 0);
        for file in &files {
            for call in &file.calls {
                for compiled in fsm_compiler::compile(call.body.stream()) {
                    machines += 1;
                    for diagnostic in &compiled.diagnostics {
                        report.problem(file, &Problem::of(diagnostic, call));
                    }
                }
            }
        }
        let (errors, warnings) = (count(report.errors, "error"), count(report.warnings, "warning"));
        if report.errors > 0 || (self.deny_warnings && report.warnings > 0) {
            bail!("the check found {errors} and {warnings}");
        }
        if files.is_empty() {
            warn("found no `fsm!` chart");
        }
        let (machines, files) = (count(machines, "machine"), count(files.len(), "file"));
        report.progress("Checked", format!("{machines} in {files}, with {warnings}"));
        Ok(())
    }
}
