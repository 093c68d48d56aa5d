//! How much is printed, and whether in colour. Both are chosen as they are for cargo.

use anstream::ColorChoice;
use cargo_config2::{Color, Config, TermConfig};
use clap::{ArgAction, Args};

#[derive(Args)]
pub struct Terminal {
    /// Print only errors, warnings and the output asked for
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Name each file that is read
    #[arg(short, long, global = true, action = ArgAction::Count, conflicts_with = "quiet")]
    verbose: u8,
    /// Coloring: auto, always or never
    #[arg(long, global = true, value_name = "WHEN", env = "CARGO_TERM_COLOR")]
    color: Option<Color>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    Quiet,
    #[default]
    Normal,
    Verbose,
}

impl Terminal {
    /// Sets the colour of all output. The command line wins over cargo's variables and files.
    pub fn set_up(&self) -> Verbosity {
        // The library refuses some settings that cargo takes, and these are not worth failing for.
        let configured = Config::load().map(|config| config.term).unwrap_or_default();
        let choice = match self.color.or(configured.color) {
            Some(Color::Always) => ColorChoice::Always,
            Some(Color::Never) => ColorChoice::Never,
            _ => ColorChoice::Auto,
        };
        choice.write_global();
        self.verbosity(&configured)
    }

    fn verbosity(&self, configured: &TermConfig) -> Verbosity {
        match configured {
            _ if self.quiet => Verbosity::Quiet,
            _ if self.verbose > 0 => Verbosity::Verbose,
            TermConfig { quiet: Some(true), .. } => Verbosity::Quiet,
            TermConfig { verbose: Some(true), .. } => Verbosity::Verbose,
            _ => Verbosity::Normal,
        }
    }
}
