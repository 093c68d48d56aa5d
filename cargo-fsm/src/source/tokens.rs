//! Source text as one list of tokens and comments, each with its place.

use std::ops::Range;

use proc_macro2::{Span, TokenStream, TokenTree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A name, a literal or one character of an operator.
    Atom,
    /// Doc comments too.
    Comment,
    /// A bracket, and the index of its partner.
    Open(usize),
    Close,
}

pub struct Tokens<'a> {
    pub source: &'a str,
    list: Vec<(Kind, Range<usize>)>,
}

impl<'a> Tokens<'a> {
    /// `stream` is `source`, parsed.
    pub fn new(source: &'a str, stream: TokenStream) -> Self {
        let mut tokens = Self { source, list: Vec::new() };
        let mut levels = vec![(stream.into_iter(), None)];
        while let Some((level, brackets)) = levels.last_mut() {
            match level.next() {
                // The lexer makes an attribute of a doc comment.
                Some(token) if is_comment(&source[token.span().byte_range()]) => {}
                Some(TokenTree::Group(group)) => {
                    let open = tokens.push(Kind::Atom, group.span_open());
                    levels.push((group.stream().into_iter(), Some((open, group.span_close()))));
                }
                Some(token) => drop(tokens.push(Kind::Atom, token.span())),
                None => {
                    if let Some((open, close)) = *brackets {
                        tokens.list[open].0 = Kind::Open(tokens.push(Kind::Close, close));
                    }
                    levels.pop();
                }
            }
        }
        tokens
    }

    pub fn parse(source: &'a str) -> Option<Self> {
        source.parse().ok().map(|stream| Self::new(source, stream))
    }

    /// Adds the comments before a token, and then the token.
    fn push(&mut self, kind: Kind, span: Span) -> usize {
        let (bytes, mut at) = (span.byte_range(), self.list.last().map_or(0, |last| last.1.end));
        while let Some(offset) = self.source[at..bytes.start].find('/') {
            let start = at + offset;
            at = start + comment_length(&self.source[start..]);
            self.list.push((Kind::Comment, start..at));
        }
        self.list.push((kind, bytes));
        self.list.len() - 1
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn kind(&self, index: usize) -> Kind {
        self.list[index].0
    }

    pub fn bytes(&self, index: usize) -> Range<usize> {
        self.list[index].1.clone()
    }

    pub fn text(&self, index: usize) -> &'a str {
        &self.source[self.bytes(index)]
    }

    /// The first token that starts at or after a byte.
    pub fn at(&self, byte: usize) -> usize {
        self.list.partition_point(|(_, bytes)| bytes.start < byte)
    }

    /// The token after this one, or after all that this bracket holds.
    pub fn after(&self, index: usize) -> usize {
        if let Kind::Open(close) = self.kind(index) { close + 1 } else { index + 1 }
    }

    /// The white space before a token.
    pub fn space_before(&self, index: usize) -> &'a str {
        let start = index.checked_sub(1).map_or(0, |previous| self.bytes(previous).end);
        &self.source[start..self.bytes(index).start]
    }

    pub fn starts_line(&self, index: usize) -> bool {
        self.space_before(index).contains('\n')
    }

    pub fn follows_blank_line(&self, index: usize) -> bool {
        self.space_before(index).matches('\n').count() > 1
    }

    /// The indentation of a token's line. A line break inside a string starts no line.
    pub fn indentation(&self, index: usize) -> &'a str {
        let first = (0..=index).rfind(|index| self.starts_line(*index)).unwrap_or(0);
        self.space_before(first).rsplit(['\n', '\u{feff}']).next().unwrap_or_default()
    }

    pub fn are_on_one_line(&self, tokens: Range<usize>) -> bool {
        !self.source[self.bytes(tokens.start).start..self.bytes(tokens.end - 1).end].contains('\n')
    }

    /// The first bracket that is nested in `limit` others.
    pub fn deeper_than(&self, limit: usize) -> Option<Range<usize>> {
        let mut depth = 0;
        let deep = self.list.iter().find(|(kind, _)| {
            depth += usize::from(matches!(kind, Kind::Open(_)));
            depth -= usize::from(*kind == Kind::Close);
            depth > limit
        });
        deep.map(|(_, bytes)| bytes.clone())
    }
}

fn is_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with("/*")
}

/// For a line comment, without the white space at its end.
fn comment_length(text: &str) -> usize {
    if !text.starts_with("/*") {
        return text.lines().next().unwrap_or_default().trim_end().len();
    }
    let (mut depth, mut at) = (0, 0);
    while at < text.len() {
        let step = match &text.as_bytes()[at..] {
            [b'/', b'*', ..] => 1,
            [b'*', b'/', ..] => -1,
            _ => 0,
        };
        (depth, at) = (depth + step, at + if step == 0 { 1 } else { 2 });
        if depth == 0 {
            break;
        }
    }
    at
}
