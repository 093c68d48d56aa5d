//! Takes the white space of rustfmt's output, and none of its changes to tokens.

use std::ops::Range;

use super::rustfmt::Style;
use crate::source::{Kind, Tokens};

/// The white space before a token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    None,
    Spaces(usize),
    /// `indent` counts columns from the start of the fragment's first line.
    Line {
        is_blank: bool,
        indent: usize,
    },
}

/// What rustfmt is shown for a token: `gen` is a plain name before the 2024 edition.
pub fn disguise(text: &str) -> &str {
    if text == "gen" { "g_n" } else { text }
}

/// Starts each line that rustfmt is shown. It indents with spaces, so this survives only on the
/// lines that it has given up on and copied, whose indentation must not be measured like the rest.
pub const COPIED: &str = "\t";

/// The gaps that some tokens have now.
pub fn as_written(tokens: &Tokens<'_>, range: Range<usize>, style: &Style) -> Vec<Gap> {
    let margin = style.width(tokens.indentation(range.start));
    let indent = |index| style.width(tokens.indentation(index)).saturating_sub(margin);
    [Gap::None].into_iter().chain(range.skip(1).map(|index| gap(tokens, index, indent))).collect()
}

fn gap(tokens: &Tokens<'_>, index: usize, indent: impl Fn(usize) -> usize) -> Gap {
    match tokens.space_before(index) {
        "" => Gap::None,
        space if space.bytes().all(|byte| byte == b' ') => Gap::Spaces(space.len()),
        _ if !tokens.starts_line(index) => Gap::Spaces(1),
        _ => Gap::Line { is_blank: tokens.follows_blank_line(index), indent: indent(index) },
    }
}

/// The gaps for the tokens `own`, which rustfmt has made into the first of `theirs`.
///
/// Where it has done more than add a `,` or a `;`, the nearest brackets keep their layout.
pub fn align(
    source: &Tokens<'_>,
    own: Range<usize>,
    formatted: &Tokens<'_>,
    theirs: Range<usize>,
    style: &Style,
) -> Vec<Gap> {
    let margin = style.width(formatted.indentation(theirs.start));
    let aligner = Aligner { source, formatted, margin, style };
    let mut gaps =
        aligner.level(own.clone(), theirs).unwrap_or_else(|| as_written(source, own, style));
    gaps[0] = Gap::None;
    gaps
}

struct Aligner<'a> {
    source: &'a Tokens<'a>,
    formatted: &'a Tokens<'a>,
    margin: usize,
    style: &'a Style,
}

impl Aligner<'_> {
    fn level(&self, mut own: Range<usize>, mut theirs: Range<usize>) -> Option<Vec<Gap>> {
        let (source, formatted, mut gaps) = (self.source, self.formatted, Vec::new());
        while !own.is_empty() {
            let (index, other) = (own.start, theirs.clone().next()?);
            if self.are_same(index, other) {
                gaps.push(self.gap(index, other));
                if matches!(source.kind(index), Kind::Open(_)) {
                    gaps.extend(self.inside(index, other));
                }
                (own.start, theirs.start) = (source.after(index), formatted.after(other));
            } else if matches!(formatted.text(other), "," | ";") {
                theirs.start += 1;
            } else if [source.text(index - 1), source.text(index)] == ["}", ","]
                && formatted.starts_line(other)
            {
                // It has removed the comma after a match arm's block.
                gaps.push(Gap::None);
                own.start += 1;
            } else {
                return None;
            }
        }
        Some(gaps)
    }

    /// Several spaces are kept only where rustfmt has left them alone, as under `rustfmt::skip`.
    fn gap(&self, index: usize, other: usize) -> Gap {
        let is_as_written = self.source.space_before(index) == self.formatted.space_before(other);
        match gap(self.formatted, other, |other| self.indent(other)) {
            Gap::Spaces(_) if !is_as_written => Gap::Spaces(1),
            theirs => theirs,
        }
    }

    /// The gaps from an opening bracket to its partner.
    fn inside(&self, open: usize, other: usize) -> Vec<Gap> {
        let (end, other_end) = (self.source.after(open), self.formatted.after(other));
        // In a macro's input, rustfmt can measure indentation from inside a comment or a string.
        let is_unsteady = self.source.text(open - 1) == "!"
            && (open..end).any(|index| self.source.text(index).contains('\n'));
        let aligned = self.level(open + 1..end, other + 1..other_end).filter(|_| !is_unsteady);
        aligned.unwrap_or_else(|| {
            let line = self.indent(other);
            let gaps = as_written(self.source, open..end, self.style).into_iter().skip(1);
            let shifted = gaps.map(|gap| match gap {
                Gap::Line { is_blank, indent } => Gap::Line { is_blank, indent: indent + line },
                inline => inline,
            });
            shifted.collect()
        })
    }

    /// How far the line of one of rustfmt's tokens is indented from the fragment's first.
    fn indent(&self, other: usize) -> usize {
        let indentation = self.formatted.indentation(other);
        let copied = indentation.strip_prefix(COPIED).map(str::len);
        copied.unwrap_or(indentation.len().saturating_sub(self.margin))
    }

    /// rustfmt indents the lines of a comment, and changes the line endings in a string.
    fn are_same(&self, index: usize, other: usize) -> bool {
        let words = disguise(self.source.text(index)).split_whitespace();
        words.eq(self.formatted.text(other).split_whitespace())
    }
}
