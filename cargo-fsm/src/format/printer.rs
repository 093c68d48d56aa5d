//! Decides where a chart's lines break, and writes the file.
//!
//! Braces that were written on one line stay so if they fit, and others are never joined. An entry
//! that is too long breaks between its clauses, and only then inside them.

use std::ops::Range;

use super::align::Gap;
use super::fragments::Sort;
use super::outline::{Form, Node};
use super::rustfmt::Style;
use crate::source::{Kind, Tokens};

/// The words before which an entry can break.
const CLAUSES: [&str; 9] = ["if", "move", "=>", "else", "do", "=", "with", "&&", "||"];

pub struct Printer<'a> {
    tokens: &'a Tokens<'a>,
    layouts: &'a [Vec<Gap>],
    style: &'a Style,
    text: String,
    /// How much of the source has been dealt with.
    copied: usize,
    line_ending: &'static str,
    /// How many lines have been started.
    lines: usize,
    /// The indentation of the current line, in columns.
    indent: usize,
    /// Whether the current line ends in a `//` comment.
    is_closed: bool,
}

impl<'a> Printer<'a> {
    pub fn new(tokens: &'a Tokens<'a>, layouts: &'a [Vec<Gap>], style: &'a Style) -> Self {
        let (text, line_ending) = (String::new(), "\n");
        Self {
            tokens,
            layouts,
            style,
            text,
            copied: 0,
            line_ending,
            lines: 0,
            indent: 0,
            is_closed: false,
        }
    }

    /// Copies what comes before the brackets of an `fsm!` call, and lays them out.
    pub fn call(&mut self, list: &Node) {
        let (source, start) = (self.tokens.source, self.tokens.bytes(list.tokens.start).start);
        // A call that starts where the last one ended is on a line that has been indented anew.
        if self.copied == 0 || source[self.copied..start].contains('\n') {
            self.indent = self.style.width(self.tokens.indentation(list.tokens.start));
        }
        self.text += &source[self.copied..start];
        self.copied = self.tokens.bytes(list.tokens.end - 1).end;
        let nearest =
            source[start..].find('\n').map(|offset| start + offset).or(source.rfind('\n'));
        self.line_ending = line_ending(&source[..nearest.unwrap_or(0)]);
        self.node(list, 0);
    }

    pub fn finish(self) -> String {
        self.text + &self.tokens.source[self.copied..]
    }

    /// `reserved` columns must be left for what follows.
    fn node(&mut self, node: &Node, reserved: usize) {
        if let Some(flat) = self.flat(node).filter(|flat| self.fits(flat, reserved)) {
            return self.text += &flat;
        }
        match &node.form {
            Form::Word => self.text += node.word(self.tokens),
            Form::Comment => self.token(node.tokens.start),
            Form::Rust(_, fragment) => self.rust(node.tokens.clone(), &self.layouts[*fragment]),
            Form::List(entries) => self.list(&node.tokens, entries),
        }
    }

    fn rust(&mut self, tokens: Range<usize>, gaps: &[Gap]) {
        let margin = self.indent;
        for (index, gap) in tokens.zip(gaps) {
            match gap {
                Gap::None => {}
                Gap::Spaces(count) => self.text += &" ".repeat(*count),
                Gap::Line { is_blank, indent } => self.new_line(index, margin + indent, *is_blank),
            }
            self.token(index);
        }
    }

    fn list(&mut self, brackets: &Range<usize>, entries: &[Vec<Node>]) {
        let (tokens, margin) = (self.tokens, self.indent);
        self.token(brackets.start);
        for (index, entry) in entries.iter().enumerate() {
            let first = entry[0].tokens.start;
            if tokens.kind(first) == Kind::Comment && !tokens.starts_line(first) {
                self.text.push(' ');
            } else {
                let is_apart = index > 0 && tokens.follows_blank_line(first);
                self.new_line(first, margin + self.style.tab_spaces, is_apart);
            }
            self.entry(entry);
        }
        if !entries.is_empty() {
            self.new_line(brackets.end - 1, margin, false);
        }
        self.token(brackets.end - 1);
    }

    fn entry(&mut self, nodes: &[Node]) {
        let (tokens, margin) = (self.tokens, self.indent);
        let is_context = nodes[0].word(tokens) == "context";
        // A context that is too long becomes a column.
        let is_column = is_context && !self.head_fits(nodes, 0);
        let starts_clause = |before: &Node, node: &Node| {
            CLAUSES.contains(&node.word(tokens))
                || matches!(node.form, Form::Rust(Sort::Where, _))
                || (is_column && (before.word(tokens) == "," || std::ptr::eq(before, &nodes[0])))
        };
        let (mut previous, mut was_broken) = (None, false);
        for clause in nodes.chunk_by(|before, node| !starts_clause(before, node)) {
            let mut first_line = self.lines;
            for (index, node) in clause.iter().enumerate() {
                if let Some(before) = previous.replace(node) {
                    let is_apart = is_column || (was_broken && self.indent > margin);
                    let wants_line = index == 0 && (is_apart || !self.head_fits(clause, 1));
                    match self.break_before(clause, index, margin, wants_line) {
                        Some(indent) => self.new_line(node.tokens.start, indent, false),
                        None => self.text += self.space(before, node),
                    }
                }
                if index == 0 {
                    first_line = self.lines;
                }
                self.node(node, self.words_after(&clause[index..]));
            }
            was_broken = self.lines > first_line;
        }
    }

    /// The indentation of the line that a node of a clause starts, if it starts one.
    fn break_before(
        &self,
        clause: &[Node],
        index: usize,
        margin: usize,
        wants_line: bool,
    ) -> Option<usize> {
        let (tokens, node) = (self.tokens, &clause[index]);
        let is_lone_comment =
            matches!(node.form, Form::Comment) && tokens.starts_line(node.tokens.start);
        let breaks = wants_line || self.is_closed || is_lone_comment;
        let is_owned = clause.iter().any(|node| matches!(node.word(tokens), "do" | "match"));
        // As in Rust, a body after a head of several lines is level with the first of them.
        if node.word(tokens) == "do" || (node.is_body(tokens) && !is_owned) {
            return (breaks || self.indent > margin).then_some(margin);
        }
        breaks.then_some(margin + self.style.tab_spaces)
    }

    /// The width of the words that follow the first node, up to anything that can break.
    fn words_after(&self, nodes: &[Node]) -> usize {
        let mut width = 0;
        for pair in nodes.windows(2) {
            let space = self.space(&pair[0], &pair[1]).len();
            match pair[1].form {
                Form::Word => width += space + self.style.width(pair[1].word(self.tokens)),
                Form::Comment => break,
                Form::Rust(..) | Form::List(_) => return width + space + 1,
            }
        }
        width
    }

    /// Some nodes on one line, as far as the `{` of a body or a comment at the end.
    fn head(&self, nodes: &[Node]) -> Option<String> {
        let is_remark =
            |node: &Node| matches!(node.form, Form::Comment) && self.flat(node).is_none();
        let end = nodes.iter().position(|node| node.is_body(self.tokens) || is_remark(node));
        let brace = if end.is_some_and(|end| !is_remark(&nodes[end])) { " {" } else { "" };
        Some(self.flat_entry(&nodes[..end.unwrap_or(nodes.len())])? + brace)
    }

    fn head_fits(&self, nodes: &[Node], reserved: usize) -> bool {
        self.head(nodes).is_some_and(|head| self.fits(&head, reserved))
    }

    /// A node on one line, if it may be written so.
    fn flat(&self, node: &Node) -> Option<String> {
        let (tokens, range) = (self.tokens, node.tokens.clone());
        let was_one_line = tokens.are_on_one_line(range.clone());
        match &node.form {
            Form::Word => Some(node.word(tokens).to_owned()),
            Form::Comment => {
                let (index, text) = (range.start, tokens.text(range.start));
                let is_inline =
                    was_one_line && !text.starts_with("//") && !tokens.starts_line(index);
                is_inline.then(|| text.to_owned())
            }
            Form::Rust(_, fragment) => {
                let gaps = &self.layouts[*fragment];
                let has_lines = gaps.iter().any(|gap| matches!(gap, Gap::Line { .. }));
                let text = (was_one_line || !has_lines).then(|| self.joined(range, gaps))?;
                (!text.contains('\n')).then_some(text)
            }
            Form::List(entries) => {
                let (open, close) = (tokens.text(range.start), tokens.text(range.end - 1));
                // Joining would leave `(a, b,)`.
                let can_join = open != "{" && tokens.text(range.end - 2) != ",";
                if !(was_one_line || can_join || entries.is_empty()) {
                    return None;
                }
                let entries = entries.iter().map(|entry| self.flat_entry(entry));
                let inner = entries.collect::<Option<Vec<_>>>()?.join(" ");
                let pad = if open == "{" && !inner.is_empty() { " " } else { "" };
                Some([open, pad, &inner, pad, close].concat())
            }
        }
    }

    fn flat_entry(&self, nodes: &[Node]) -> Option<String> {
        let mut text = String::new();
        for (index, node) in nodes.iter().enumerate() {
            text.extend(nodes[..index].last().map(|before| self.space(before, node)));
            text += &self.flat(node)?;
        }
        Some(text)
    }

    /// Some Rust, with the lines that rustfmt gave it joined.
    fn joined(&self, range: Range<usize>, gaps: &[Gap]) -> String {
        let (tokens, mut text) = (self.tokens, String::new());
        for (index, gap) in range.zip(gaps) {
            let is_glued = match (tokens.text(index - 1), tokens.text(index)) {
                ("(" | "[", _) | (_, ")" | "]" | "?") | ("{", "}") => true,
                (_, ".") => tokens.text(index + 1) != ".",
                _ => false,
            };
            let spaces = match gap {
                Gap::None => 0,
                Gap::Spaces(count) => *count,
                Gap::Line { .. } => usize::from(!is_glued),
            };
            text.extend([&" ".repeat(spaces), tokens.text(index)]);
        }
        text
    }

    fn space(&self, before: &Node, node: &Node) -> &'static str {
        let tokens = self.tokens;
        let is_glued = match (before.word(tokens), node.word(tokens), &node.form) {
            (_, "," | ";" | ":" | "::", _) | ("::" | "!", ..) => true,
            (.., Form::Rust(Sort::Generics, _)) => true,
            ("=>" | "&&" | "||" | "else" | "with" | "reenter" | "never" | "reachable", ..) => false,
            (.., Form::List(_)) => !node.is_body(tokens) && !matches!(before.form, Form::Comment),
            _ => false,
        };
        if is_glued { "" } else { " " }
    }

    fn fits(&self, text: &str, reserved: usize) -> bool {
        let line = self.text.rsplit(['\n', '\u{feff}']).next().unwrap_or_default();
        self.style.width(line) + self.style.width(text) + reserved <= self.style.max_width
    }

    fn token(&mut self, index: usize) {
        let text = self.tokens.text(index);
        self.text += text;
        self.is_closed = text.starts_with("//");
    }

    /// Starts a line for a token, with the line endings that it had before it, if any.
    fn new_line(&mut self, token: usize, indent: usize, is_apart: bool) {
        let Style { tab_spaces, hard_tabs, .. } = *self.style;
        let tabs = if hard_tabs { indent / tab_spaces } else { 0 };
        let space = self.tokens.space_before(token);
        let endings = space.match_indices('\n').map(|(end, _)| line_ending(&space[..end]));
        let endings = endings.chain(std::iter::repeat(self.line_ending));
        self.text.extend(endings.take(1 + usize::from(is_apart)));
        self.text.extend(["\t".repeat(tabs), " ".repeat(indent - tabs * tab_spaces)]);
        (self.lines, self.indent, self.is_closed) = (self.lines + 1, indent, false);
    }
}

/// The ending of a line, given all before its `\n`.
fn line_ending(line: &str) -> &'static str {
    if line.ends_with('\r') { "\r\n" } else { "\n" }
}
