//! Rules that follow a file.

use core::ops::Deref;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::prelude::v1::*;

use super::{Condition, MAX_BYTES, RuleError, RuleScope, Rules};
use crate::StateId;

/// The last good [`Rules`] of a file, to which it dereferences.
#[cfg(feature = "rules")]
#[derive(Clone, Debug)]
pub struct RuleFile<State, C> {
    path: PathBuf,
    scope: RuleScope<State>,
    rules: Rules<State, C>,
    /// Compared in place of the modification time, which can be too coarse to tell two saves apart.
    last_read: Result<Vec<u8>, RuleError>,
    error: Option<RuleError>,
}

impl<State: StateId, C> RuleFile<State, C> {
    /// Loads rules for the machine's outermost states.
    ///
    /// # Errors
    /// If the file cannot be read, or has problems.
    ///
    /// # Panics
    /// As [`RuleScope::machine`] does.
    #[track_caller]
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, RuleError>
    where
        C: Condition,
    {
        RuleScope::machine().open(path)
    }

    pub(super) fn open_in(scope: RuleScope<State>, path: PathBuf) -> Result<Self, RuleError>
    where
        C: Condition,
    {
        let contents = read(&path)?;
        let rules = scope.parse(&path, &contents)?;
        Ok(Self { path, scope, rules, last_read: Ok(contents), error: None })
    }

    /// Reads the file, and takes its rules if it has changed. Tells whether it did.
    ///
    /// # Errors
    /// If the file has changed and is bad, half-written or gone. The old rules then stay, and the
    /// error is not repeated until the file changes again.
    pub fn reload(&mut self) -> Result<bool, RuleError>
    where
        C: Condition,
    {
        let contents = read(&self.path);
        if contents == self.last_read {
            return Ok(false);
        }
        self.last_read.clone_from(&contents);
        let parsed = contents.and_then(|contents| self.scope.parse(&self.path, contents));
        self.error = parsed.as_ref().err().cloned();
        self.rules = parsed?;
        Ok(true)
    }

    /// Why the rules in use are older than the file, for a game to keep on the screen.
    #[must_use]
    pub fn error(&self) -> Option<&RuleError> {
        self.error.as_ref()
    }
}

impl<State, C> Deref for RuleFile<State, C> {
    type Target = Rules<State, C>;

    fn deref(&self) -> &Self::Target {
        &self.rules
    }
}

/// Reads no more than it takes to see that a file is too large.
fn read(path: &Path) -> Result<Vec<u8>, RuleError> {
    let mut contents = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut contents))
        .map_err(|error| RuleError::whole_file(path, format!("cannot read the file: {error}")))?;
    Ok(contents)
}
