//! `cargo fsm fmt`

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use clap::Args;
use clap::builder::styling::{AnsiColor, Style};
use similar::TextDiff;

use crate::format::format;
use crate::report::Report;
use crate::source::{Selection, SourceFile};

#[derive(Args)]
pub struct Fmt {
    /// Change nothing: show what would change, and exit with 1 if anything would
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    selection: Selection,
}

impl Fmt {
    pub fn run(self, report: &mut Report) -> Result<()> {
        for file in self.selection.files(report)? {
            match format(&file)? {
                Err(problems) => problems.iter().for_each(|problem| report.problem(&file, problem)),
                Ok(text) if text == file.text => {}
                Ok(text) if self.check => {
                    report.is_stale = true;
                    show_changes(&file, &text)?;
                }
                Ok(text) => match replace(&file.path, &text)
                    .with_context(|| format!("could not write `{}`", file.name()))
                {
                    Ok(()) => report.progress("Formatted", file.name()),
                    Err(error) => report.failure(&error),
                },
            }
        }
        Ok(())
    }
}

/// Keeps the old text if the new cannot be written whole, as on a full disk.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    // Renaming would replace a link instead of its file, and a file that is read-only.
    let path = path.canonicalize()?;
    File::options().write(true).open(&path)?;
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(text.as_bytes())?;
    file.commit()
}

fn show_changes(file: &SourceFile, formatted: &str) -> Result<()> {
    let (diff, name) = (TextDiff::from_lines(file.text.as_str(), formatted), file.name());
    let mut out = anstream::stdout().lock();
    for line in diff.unified_diff().header(&name, &name).to_string().split_terminator('\n') {
        let style = match line.chars().next() {
            Some('-') => AnsiColor::Red.on_default(),
            Some('+') => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        writeln!(out, "{style}{line}{style:#}")?;
    }
    Ok(())
}
