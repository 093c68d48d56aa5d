//! Finds the files to read, and the charts in them.

mod attributes;
mod calls;
mod macros;
mod modules;
mod packages;
mod pieces;
mod selection;
mod tokens;
mod walk;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Context;
use proc_macro2::TokenStream;

use crate::report::{Problem, Report};
pub use attributes::Skips;
pub use calls::Call;
pub use selection::Selection;
pub use tokens::{Kind, Tokens};

/// Reading is recursive. A chart's states nest at most 100 deep, so this leaves room for its code.
const MAX_BRACKETS: usize = 256;

pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    /// Its `fsm!` calls, in written order.
    pub calls: Vec<Call>,
    tokens: TokenStream,
    /// Those of the `mod` items that lead to it.
    skips: Skips,
    /// Other names of the macro.
    aliases: BTreeSet<String>,
}

impl SourceFile {
    fn new(path: &Path, text: String) -> Self {
        Self {
            path: path.to_owned(),
            text,
            calls: Vec::new(),
            tokens: TokenStream::new(),
            skips: Skips::default(),
            aliases: BTreeSet::new(),
        }
    }

    /// Reports why, if it cannot be read.
    fn read(path: &Path, report: &mut Report) -> Option<Self> {
        let name = short_name(path);
        report.detail("Reading", &name);
        let text = fs::read_to_string(path).with_context(|| format!("could not read `{name}`"));
        let mut file = Self::new(path, text.map_err(|error| report.failure(&error)).ok()?);
        file.scan().map_err(|problem| report.problem(&file, &problem)).ok()?;
        Some(file)
    }

    /// Turns its text into tokens.
    fn scan(&mut self) -> Result<(), Problem> {
        let stream: TokenStream = self.text.parse().map_err(|error: proc_macro2::LexError| {
            let help =
                "look for a bracket, quote or comment that is not closed, or a control character";
            Problem::error(error.span().byte_range(), "this file cannot be read as Rust", help)
        })?;
        if let Some(bracket) = Tokens::new(&self.text, stream.clone()).deeper_than(MAX_BRACKETS) {
            let message = format!("brackets nest more than {MAX_BRACKETS} deep");
            return Err(Problem::error(bracket, message, "move some of this into a function"));
        }
        self.tokens = stream;
        Ok(())
    }

    fn find_calls(&mut self, aliases: BTreeSet<String>) {
        self.calls = calls::find(self.tokens.clone(), &self.skips, &aliases);
        self.aliases = aliases;
    }

    /// The same file with other text, if that can be read.
    pub fn with_text(&self, text: String) -> Option<Self> {
        let mut file = Self { skips: self.skips.clone(), ..Self::new(&self.path, text) };
        file.scan().ok()?;
        file.find_calls(self.aliases.clone());
        Some(file)
    }

    pub fn name(&self) -> String {
        short_name(&self.path)
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
    }
}

/// A path from the current folder, if it lies inside.
fn short_name(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}
