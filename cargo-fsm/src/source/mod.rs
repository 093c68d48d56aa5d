//! Finds the files to read, and the charts in them.

mod calls;
mod modules;
mod selection;
mod tokens;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use proc_macro2::TokenStream;

use crate::report::Problem;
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
}

impl SourceFile {
    fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path)
            .with_context(|| format!("could not read `{}`", short_name(path)))?;
        Ok(Self { path: path.to_owned(), text, calls: Vec::new() })
    }

    /// Finds its calls, and gives all of its tokens.
    fn scan(&mut self) -> Result<TokenStream, Problem> {
        let stream: TokenStream = self.text.parse().map_err(|error: proc_macro2::LexError| {
            let help =
                "look for a bracket, quote or comment that is not closed, or a control character";
            Problem::error(error.span().byte_range(), "this file cannot be read as Rust", help)
        })?;
        if let Some(bracket) = Tokens::new(&self.text, stream.clone()).deeper_than(MAX_BRACKETS) {
            let message = format!("brackets nest more than {MAX_BRACKETS} deep");
            return Err(Problem::error(bracket, message, "move some of this into a function"));
        }
        self.calls = calls::find(stream.clone());
        Ok(stream)
    }

    /// The same file with other text, if that can be read.
    pub fn with_text(&self, text: String) -> Option<Self> {
        let mut file = Self { path: self.path.clone(), text, calls: Vec::new() };
        file.scan().is_ok().then_some(file)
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
