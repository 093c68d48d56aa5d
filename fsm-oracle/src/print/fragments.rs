//! Lifts pieces of a chart out into the arguments of a `macro_rules!`.
//!
//! The printer puts each piece between `«` and `»`, after the name of its kind.

use super::{indent, list};

/// A chart with `$f0`, `$f1` and so on in the place of some pieces.
pub struct Template {
    /// What goes inside `fsm! { … }`.
    pub text: String,
    /// The pieces, in order.
    pub fragments: Vec<Fragment>,
}

/// One argument of the macro.
pub struct Fragment {
    /// `expr`, `pat` or `block`.
    pub specifier: String,
    /// Its code.
    pub text: String,
}

/// Marks a piece that can be written in place as it is.
pub(super) fn fragment(specifier: &str, text: &str) -> String {
    format!("«{specifier} {}»", inline(text))
}

/// Marks a piece that needs parentheses in place. As a fragment it has only its invisible group.
pub(super) fn grouped(specifier: &str, text: &str) -> String {
    fragment(&format!("({specifier})"), text)
}

/// Writes every marked piece in its place.
pub(super) fn inline(marked: &str) -> String {
    replace(
        marked,
        |kind, text| if kind.starts_with('(') { format!("({text})") } else { text.into() },
    )
}

fn replace(marked: &str, mut write: impl FnMut(&str, &str) -> String) -> String {
    let parts = marked.split(['«', '»']).enumerate();
    let parts = parts.map(|(index, part)| match part.split_once(' ') {
        Some((kind, text)) if index % 2 == 1 => write(kind, text),
        _ => part.to_owned(),
    });
    parts.collect()
}

impl Template {
    pub(super) fn lift(marked: &str) -> Self {
        let mut fragments = Vec::new();
        let text = replace(marked, |kind, text| {
            let specifier = kind.trim_matches(['(', ')']).to_owned();
            fragments.push(Fragment { specifier, text: text.to_owned() });
            format!("$f{}", fragments.len() - 1)
        });
        Self { text, fragments }
    }

    /// A macro that holds the chart, and the call to it.
    pub(super) fn definition_and_call(&self, mut variables: Vec<String>) -> String {
        // Hygiene lets a fragment see only the variables that the caller has named.
        variables.retain(|name| {
            self.fragments.iter().any(|fragment| words(&fragment.text).any(|word| word == name))
        });
        let sigil = |word| if variables.iter().any(|name| name == word) { "$" } else { "" };
        let chart: String = words(&self.text).flat_map(|word| [sigil(word), word]).collect();

        let names = variables.iter().map(|name| format!("${name}:ident"));
        let pieces = self.fragments.iter().enumerate();
        let pieces = pieces.map(|(index, fragment)| format!("$f{index}:{}", fragment.specifier));
        let rule =
            format!("({}) => {{ fsm! {{\n{}}} }};\n", list(names.chain(pieces)), indent(&chart));

        let pieces = self.fragments.iter().map(|fragment| &fragment.text);
        let arguments: String =
            variables.iter().chain(pieces).map(|text| format!("{text},\n")).collect();
        let arguments = indent(arguments.trim_end_matches(",\n"));
        format!("macro_rules! chart {{\n{}}}\nchart! {{\n{arguments}}}\n", indent(&rule))
    }
}

/// Splits text into words and what lies between them.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    std::iter::from_fn(move || {
        let is_word = is_in_word(text.chars().next()?);
        let end = text.find(|letter| is_in_word(letter) != is_word).unwrap_or(text.len());
        let (word, rest) = text.split_at(end);
        text = rest;
        Some(word)
    })
}
