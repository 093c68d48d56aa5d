//! A chart as nested lists of entries. With its Rust set apart, punctuation is enough to find them.

use std::ops::Range;

use super::fragments::{Fragments, Sort};
use crate::source::{Kind, Tokens};

pub struct Node {
    pub tokens: Range<usize>,
    pub form: Form,
}

pub enum Form {
    /// A keyword, a name or an operator.
    Word,
    Comment,
    /// An index into [`Outliner::fragments`].
    Rust(Sort, usize),
    /// Brackets around entries. An entry is an item, a variant, an arm or an argument, or else a
    /// comment or an attribute between those.
    List(Vec<Vec<Node>>),
}

/// Some plain Rust.
pub struct Fragment {
    pub sort: Sort,
    pub tokens: Range<usize>,
    /// How many levels its line is indented, if it has to be broken.
    pub depth: usize,
}

pub struct Outliner<'a> {
    tokens: &'a Tokens<'a>,
    pub fragments: Vec<Fragment>,
}

impl<'a> Outliner<'a> {
    pub fn new(tokens: &'a Tokens<'a>) -> Self {
        Self { tokens, fragments: Vec::new() }
    }

    /// The list of machines that starts at `open`.
    pub fn call(&mut self, open: usize, rust: &Fragments, depth: usize) -> Node {
        let tokens = open..self.tokens.after(open);
        let nodes = self.nodes(&tokens, rust, depth + 1);
        Node { tokens, form: Form::List(self.entries(nodes, false)) }
    }

    fn nodes(&mut self, brackets: &Range<usize>, rust: &Fragments, depth: usize) -> Vec<Node> {
        let (mut nodes, mut index) = (Vec::new(), brackets.start + 1);
        while index < brackets.end - 1 {
            let node = self.node(index, rust, depth);
            index = node.tokens.end;
            nodes.push(node);
        }
        nodes
    }

    fn node(&mut self, start: usize, rust: &Fragments, depth: usize) -> Node {
        let tokens = self.tokens;
        if let Some((sort, end)) = rust.0.get(&tokens.bytes(start).start) {
            return self.fragment(*sort, start..tokens.at(*end), depth);
        }
        let (form, end) = match tokens.kind(start) {
            Kind::Comment => (Form::Comment, start + 1),
            Kind::Open(close) => {
                let nodes = self.nodes(&(start..close + 1), rust, depth + 1);
                let has_commas = tokens.text(start) == "(" || starts_with_arm_or_variant(&nodes);
                (Form::List(self.entries(nodes, has_commas)), close + 1)
            }
            _ if tokens.text(start) == "#" => {
                let brackets = (start + 1..).find(|index| tokens.kind(*index) != Kind::Comment);
                let end = tokens.after(brackets.unwrap_or(start));
                return self.fragment(Sort::Attribute, start..end, depth);
            }
            _ => {
                let rest = &tokens.source[tokens.bytes(start).start..];
                let is_pair = ["=>", "::", "&&", "||"].iter().any(|pair| rest.starts_with(pair));
                (Form::Word, start + 1 + usize::from(is_pair))
            }
        };
        Node { tokens: start..end, form }
    }

    fn fragment(&mut self, sort: Sort, tokens: Range<usize>, depth: usize) -> Node {
        let is_on_own_line =
            sort == Sort::Where || matches!(self.tokens.text(tokens.start - 1), "if" | "match");
        let depth = depth + usize::from(is_on_own_line);
        self.fragments.push(Fragment { sort, tokens: tokens.clone(), depth });
        Node { tokens, form: Form::Rust(sort, self.fragments.len() - 1) }
    }

    fn entries(&self, nodes: Vec<Node>, has_commas: bool) -> Vec<Vec<Node>> {
        let separator = if has_commas { "," } else { ";" };
        let (mut entries, mut entry) = (Vec::new(), Vec::new());
        let mut nodes = nodes.into_iter();
        while let Some(node) = nodes.next() {
            let is_code = |node: &&Node| !matches!(node.form, Form::Comment);
            let next = nodes.as_slice().iter().find(is_code).map(|next| next.word(self.tokens));
            let ends = match (&node.form, next) {
                (_, None) | (Form::Rust(Sort::Attribute, _), _) => true,
                (Form::Comment, _) => entry.is_empty(),
                (_, Some(next)) if next == separator || next == "do" => false,
                _ => node.word(self.tokens) == separator || node.is_body(self.tokens),
            };
            entry.push(node);
            if ends {
                entries.push(std::mem::take(&mut entry));
            }
        }
        entries
    }
}

fn starts_with_arm_or_variant(nodes: &[Node]) -> bool {
    let first = nodes
        .iter()
        .find(|node| !matches!(node.form, Form::Comment | Form::Rust(Sort::Attribute, _)));
    first.is_some_and(|node| matches!(node.form, Form::Rust(Sort::Pattern | Sort::Variant, _)))
}

impl Node {
    /// Its text if it is a word, or else nothing.
    pub fn word<'a>(&self, tokens: &Tokens<'a>) -> &'a str {
        let bytes = tokens.bytes(self.tokens.start).start..tokens.bytes(self.tokens.end - 1).end;
        if matches!(self.form, Form::Word) { &tokens.source[bytes] } else { "" }
    }

    /// Whether it is a block of code or a list in braces.
    pub fn is_body(&self, tokens: &Tokens<'_>) -> bool {
        matches!(self.form, Form::Rust(Sort::Block, _) | Form::List(_))
            && tokens.text(self.tokens.start) == "{"
    }
}
