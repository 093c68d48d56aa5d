//! Why a file was refused.

use core::fmt::{self, Debug, Display};
use std::path::{Path, PathBuf};
use std::prelude::v1::*;

const MAX_PROBLEMS: usize = 50;

/// The problems of a file of rules. It prints one to a line, as `file:line:column: message`.
#[cfg(feature = "rules")]
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleError {
    /// The file that was refused.
    pub file: PathBuf,
    /// The first fifty problems, in the order of the file.
    pub problems: Vec<RuleProblem>,
}

/// One thing that is wrong with a file of rules.
#[cfg(feature = "rules")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleProblem {
    /// The line and column, counted from 1, unless the problem is with the file as a whole.
    pub position: Option<(usize, usize)>,
    /// What is wrong, and how to mend it.
    pub message: String,
}

/// A problem while its place is still a byte offset.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct Fault {
    pub offset: Option<usize>,
    pub message: String,
}

impl Fault {
    pub fn at(offset: usize, message: impl Into<String>) -> Self {
        Self { offset: Some(offset), message: message.into() }
    }

    pub fn unplaced(message: impl Into<String>) -> Self {
        Self { offset: None, message: message.into() }
    }

    pub fn or_at(self, offset: usize) -> Self {
        Self { offset: self.offset.or(Some(offset)), ..self }
    }
}

/// The line and column of a byte offset.
pub(super) fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
}

impl RuleError {
    pub(super) fn new(file: &Path, text: &str, mut faults: Vec<Fault>) -> Self {
        faults.sort_by_key(|fault| fault.offset);
        let problems = faults.into_iter().take(MAX_PROBLEMS).map(|Fault { offset, message }| {
            RuleProblem { position: offset.map(|offset| position(text, offset)), message }
        });
        Self { file: file.to_owned(), problems: problems.collect() }
    }

    pub(super) fn whole_file(file: &Path, message: String) -> Self {
        Self::new(file, "", vec![Fault::unplaced(message)])
    }
}

impl Display for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for RuleProblem { position, message } in &self.problems {
            write!(f, "{separator}{}", self.file.display())?;
            if let Some((line, column)) = position {
                write!(f, ":{line}:{column}")?;
            }
            write!(f, ": {message}")?;
            separator = "\n";
        }
        Ok(())
    }
}

// `unwrap`, and `?` in `main`, print this form, and a designer may be the one who reads it.
impl Debug for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl core::error::Error for RuleError {}
