//! Names as designers type them: `HealthBelow`, `health_below` and `Health below` are one name.

use std::prelude::v1::*;

/// Longer text is cut short in a message.
const MAX_QUOTED_CHARS: usize = 60;

fn fold(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase).collect()
}

/// The position of the one known name that is meant.
pub(super) fn find(name: &str, known: &[&str]) -> Option<usize> {
    known.iter().position(|known| *known == name).or_else(|| {
        let folded = fold(name);
        let mut alike = (0..known.len()).filter(|&index| fold(known[index]) == folded);
        alike.next().filter(|_| alike.next().is_none())
    })
}

/// Says that there is no `kind` of this name, and what there is.
pub(super) fn unknown(kind: &str, name: &str, known: &[&str]) -> String {
    let folded = fold(name);
    let likeness = |known: &str| strsim::normalized_damerau_levenshtein(&folded, &fold(known));
    let scored = known.iter().rev().map(|known| (likeness(known), known));
    let advice = match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, nearest)) if likeness >= 0.5 => format!("did you mean `{nearest}`?"),
        Some(_) => format!("the choices are `{}`", known.join("`, `")),
        None => "there are none to choose from".to_owned(),
    };
    format!("unknown {kind} {}; {advice}", quote(name))
}

/// A file's text, fit to be shown on one line.
pub(super) fn quote(text: &str) -> String {
    let shown: String = text.chars().take(MAX_QUOTED_CHARS).collect();
    let rest = if shown.len() < text.len() { "…" } else { "" };
    format!("`{}{rest}`", shown.escape_debug())
}
