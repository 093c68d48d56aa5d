//! Literals such as `250ms`.

use proc_macro2::{Literal, TokenTree};

use crate::diagnostic::{Diagnostics, Site};
use crate::syntax::habits;

/// The length of a time literal, if this is one.
pub fn nanoseconds(literal: &str) -> Option<i64> {
    const UNITS: [(&str, f64); 7] = [
        ("ns", 1.0),
        ("us", 1e3),
        ("µs", 1e3),
        ("ms", 1e6),
        ("s", 1e9),
        ("min", 6e10),
        ("h", 3.6e12),
    ];
    UNITS.iter().find_map(|(unit, nanos)| {
        let number: f64 = literal.strip_suffix(unit)?.replace('_', "").parse().ok()?;
        Some((number * nanos).round() as i64)
    })
}

/// Reports `5m` or `2 seconds`, and tells how many of the tokens `after` belong to it.
pub fn report_misspelt(
    literal: &Literal,
    after: &[TokenTree],
    errors: &mut Diagnostics,
) -> Option<usize> {
    let text = literal.to_string();
    let number = text.trim_end_matches(char::is_alphabetic);
    let (word, length) = match after.first() {
        Some(TokenTree::Ident(word)) if number == text => (word.to_string(), 1),
        _ => (text[number.len()..].to_owned(), 0),
    };
    let unit = habits::unit_meant(&word).filter(|unit| length == 1 || *unit != word)?;
    number.replace('_', "").parse::<f64>().ok()?;
    let end = after[..length].last().map_or(literal.span(), TokenTree::span);
    errors.error(
        Site { start: literal.span(), end },
        "this is not how a time is written",
        format!("write `{number}{unit}`"),
    );
    Some(length)
}
