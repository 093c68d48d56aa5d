//! The other programs that do part of the work.

use std::env;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, anyhow};

pub struct Program {
    command: &'static str,
    /// The environment variable that can name another executable.
    variable: &'static str,
    when_missing: &'static str,
    /// Whether what it prints is whole even if it fails, as rustfmt does over a line that it cannot tidy.
    is_output_always_whole: bool,
}

pub const RUSTFMT: Program = Program {
    command: "rustfmt",
    variable: "RUSTFMT",
    when_missing: "it formats the Rust inside charts; install it with `rustup component add rustfmt`",
    is_output_always_whole: true,
};

pub const GRAPHVIZ: Program = Program {
    command: "dot",
    variable: "GRAPHVIZ_DOT",
    when_missing: "SVG needs Graphviz; install it (https://graphviz.org/download/), or use `--format mermaid`",
    is_output_always_whole: false,
};

impl Program {
    /// What it prints for `input`. The inner error is its complaint, if it ran and refused.
    pub fn run(
        &self,
        folder: &Path,
        arguments: &[&str],
        input: &str,
    ) -> Result<Result<String, String>> {
        let executable = env::var_os(self.variable).unwrap_or_else(|| self.command.into());
        let command = duct::cmd(&executable, arguments).dir(folder).stdin_bytes(input);
        let name = executable.display();
        let output = match command.stdout_capture().stderr_capture().unchecked().run() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(anyhow!("`{name}` was not found: {}", self.when_missing));
            }
            output => output.with_context(|| format!("could not run `{name}`"))?,
        };
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let has_answer = self.is_output_always_whole && !output.stdout.is_empty();
        Ok(match output.status.success() || has_answer {
            true => Ok(text(&output.stdout)),
            false => Err(text(&output.stderr).trim().to_owned()),
        })
    }
}
