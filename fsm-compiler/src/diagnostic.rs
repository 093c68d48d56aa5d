//! Errors and warnings, collected so that one build shows them all.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use proc_macro2::{Ident, Span, TokenTree};

/// The user's tokens that a message points at.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// The first token.
    pub start: Span,
    /// The last token. Stable Rust cannot join spans inside a macro.
    pub end: Span,
}

impl Site {
    /// Covers `tokens`, or is `fallback` if there are none.
    pub(crate) fn of(tokens: &[TokenTree], fallback: Span) -> Self {
        match (tokens.first(), tokens.last()) {
            (Some(first), Some(last)) => Self { start: first.span(), end: last.span() },
            _ => fallback.into(),
        }
    }
}

impl From<Span> for Site {
    fn from(span: Span) -> Self {
        Self { start: span, end: span }
    }
}

impl From<&Ident> for Site {
    fn from(name: &Ident) -> Self {
        name.span().into()
    }
}

/// Whether a [`Diagnostic`] stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

/// One thing that is wrong with a chart.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// Whether it stops the build.
    pub severity: Severity,
    /// Where it is.
    pub site: Site,
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub help: String,
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if self.help.is_empty() { Ok(()) } else { write!(f, "\nhelp: {}", self.help) }
    }
}

/// Proof that an error has been recorded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported(());

pub(crate) type Checked<T> = Result<T, Reported>;

/// Stands among the words left out when some state's arguments could not be read.
pub(crate) const ARGUMENTS: &str = "(…)";
/// Stands among them for an item without a keyword, which could have been anything.
pub(crate) const UNKNOWN_ITEM: &str = "…";

#[derive(Default)]
pub(crate) struct Diagnostics {
    pub shown: Vec<Diagnostic>,
    /// The words of whatever an error has kept out of the chart. Missing them is no new mistake.
    pub left_out: BTreeSet<String>,
    /// How many errors have been met, counting those that only follow from another.
    pub met: usize,
}

impl Diagnostics {
    pub fn error(
        &mut self,
        site: impl Into<Site>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Reported {
        let site = site.into();
        let message = message.into();
        let help = help.into();
        self.shown.push(Diagnostic { severity: Severity::Error, site, message, help });
        self.met += 1;
        Reported(())
    }

    pub fn leave_out(&mut self, word: impl Into<String>) {
        self.left_out.insert(word.into());
    }

    /// Fails in silence if an earlier error explains why `word` is missing.
    pub fn unless_left_out(&mut self, word: &str) -> Checked<()> {
        if !self.left_out.contains(word) {
            return Ok(());
        }
        self.met += 1;
        Err(Reported(()))
    }

    /// Reports that the machine lacks a setting, only where it is first needed.
    pub fn lacks(
        &mut self,
        setting: &str,
        site: impl Into<Site>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Reported {
        let explained =
            self.unless_left_out(setting).and_then(|()| self.unless_left_out(UNKNOWN_ITEM)).err();
        self.leave_out(setting);
        explained.unwrap_or_else(|| self.error(site, message, help))
    }

    pub fn has_errors(&self) -> bool {
        self.shown.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

/// The candidate that `name` is most likely a slip for.
pub(crate) fn nearest<S: AsRef<str>>(
    name: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<S> {
    let name = name.to_lowercase();
    let allowed = name.chars().count().max(3).div_ceil(3);
    candidates
        .into_iter()
        .map(|other| (strsim::damerau_levenshtein(&name, &other.as_ref().to_lowercase()), other))
        .filter(|(distance, _)| *distance <= allowed && *distance < name.chars().count().max(2))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, other)| other)
}

/// "did you mean …?", or `otherwise` if nothing is near.
pub(crate) fn suggest<S: AsRef<str>>(
    name: &str,
    candidates: impl IntoIterator<Item = S>,
    otherwise: impl Into<String>,
) -> String {
    match nearest(name, candidates) {
        Some(other) => format!("did you mean `{}`?", other.as_ref()),
        None => otherwise.into(),
    }
}

/// "`a`, `b` or `c`", cut short if there are many.
pub(crate) fn one_of<S: Display>(names: impl IntoIterator<Item = S>) -> String {
    const SHOWN: usize = 8;
    let mut names: Vec<_> =
        names.into_iter().take(SHOWN + 1).map(|name| format!("`{name}`")).collect();
    if names.len() > SHOWN {
        names[SHOWN] = "another".to_owned();
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
