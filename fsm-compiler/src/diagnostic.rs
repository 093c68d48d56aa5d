//! Errors and warnings, collected so that one build shows them all.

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
    /// How to mend it. Empty only for errors in plain Rust syntax.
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

#[derive(Default)]
pub(crate) struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    pub fn error(
        &mut self,
        site: impl Into<Site>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Reported {
        let (site, message, help) = (site.into(), message.into(), help.into());
        self.0.push(Diagnostic { severity: Severity::Error, site, message, help });
        Reported(())
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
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
