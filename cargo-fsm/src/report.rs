//! What the user is told, in the style of rustc and cargo.

use std::fmt::Display;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstream::eprintln;
use clap_cargo::style::{ERROR, HEADER, WARN};
use fsm_compiler::diagnostic::{Diagnostic, Severity};

use crate::source::{Call, SourceFile};
use crate::terminal::Verbosity;

/// How a run has gone so far.
pub enum Status {
    Fine,
    /// `--check` has found a file that would change.
    Stale,
    Failed,
}

#[derive(Default)]
pub struct Report {
    pub errors: usize,
    pub warnings: usize,
    pub is_stale: bool,
    pub verbosity: Verbosity,
}

/// Something wrong at one place in a file.
pub struct Problem {
    pub severity: Severity,
    pub bytes: Range<usize>,
    pub message: String,
    pub help: String,
}

impl Problem {
    pub fn error(bytes: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Error, bytes, message: message.into(), help: help.into() }
    }

    /// A diagnostic that has no tokens of its own points at the call, as it does under rustc.
    pub fn of(diagnostic: &Diagnostic, call: &Call) -> Self {
        let Diagnostic { severity, site, message, help, .. } = diagnostic;
        let bytes = site.start.byte_range().start..site.end.byte_range().end;
        let bytes = if bytes.start == 0 || bytes.is_empty() { call.name.clone() } else { bytes };
        Self { severity: *severity, ..Self::error(bytes, message, help) }
    }
}

impl Report {
    pub fn status(&self) -> Status {
        match self {
            Self { errors: 1.., .. } => Status::Failed,
            Self { is_stale: true, .. } => Status::Stale,
            _ => Status::Fine,
        }
    }

    pub fn problem(&mut self, file: &SourceFile, problem: &Problem) {
        let (level, count) = match problem.severity {
            Severity::Error => (Level::ERROR, &mut self.errors),
            Severity::Warning => (Level::WARNING, &mut self.warnings),
        };
        *count += 1;
        let (title, note) = problem.message.split_once('\n').unwrap_or((&problem.message, ""));
        let snippet = Snippet::source(&file.text)
            .path(file.name())
            .annotation(AnnotationKind::Primary.span(problem.bytes.clone()));
        let footers = [(Level::NOTE, note), (Level::HELP, &problem.help)];
        let footers = footers.into_iter().filter(|(_, text)| !text.is_empty());
        let group = Group::with_title(level.primary_title(title))
            .element(snippet)
            .elements(footers.map(|(level, text)| level.message(text)));
        eprintln!("{}\n", Renderer::styled().render(&[group]));
    }

    pub fn failure(&mut self, error: &anyhow::Error) {
        self.errors += 1;
        eprintln!("{ERROR}error{ERROR:#}: {error:#}");
    }

    /// A line such as `   Formatted src/main.rs`.
    pub fn progress(&self, verb: &str, message: impl Display) {
        if self.verbosity > Verbosity::Quiet {
            eprintln!("{HEADER}{verb:>12}{HEADER:#} {message}");
        }
    }

    /// Progress that only `--verbose` shows.
    pub fn detail(&self, verb: &str, message: impl Display) {
        if self.verbosity == Verbosity::Verbose {
            self.progress(verb, message);
        }
    }
}

pub fn warn(message: impl Display) {
    eprintln!("{WARN}warning{WARN:#}: {message}");
}

/// `1 machine` or `2 machines`
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
