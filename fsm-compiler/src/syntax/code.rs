//! Users' Rust: kept as tokens, with the helpers picked out and a summary of what it mentions.

use std::collections::BTreeMap;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};

use super::cursor::{Cursor, ends_with, is, is_word, starts_with};
use super::pattern::{self, Shape};
use super::{Path, divergence, scanner};
use crate::diagnostic::{Checked, Diagnostics, Site};

/// An expression, a condition or the statements of a block.
#[derive(Clone)]
pub struct Code {
    /// As written; for a block, without its braces.
    pub tokens: TokenStream,
    /// The same, cut where a helper stands.
    pub pieces: Vec<Piece>,
    /// Indexed by [`Piece::Helper`].
    pub helpers: Vec<(Helper, Span)>,
    /// The words that could be variables.
    pub words: BTreeMap<String, Mention>,
    /// The names that `let`s at the top level bind, for a condition.
    pub bindings: Vec<Ident>,
    /// Whether it has a `let` at the top level.
    pub has_let: bool,
    /// The first `return` or `?` that is certainly not inside a closure.
    pub exit: Option<Span>,
    /// The first such `?`.
    pub question: Option<Span>,
    /// Whether it has a `return`, a `?` or a macro that could hide one.
    pub may_exit: bool,
    /// The first `.await` that is certainly not inside an `async` block.
    pub wait: Option<Span>,
    /// Whether it has an `.await` or a macro that could hide one.
    pub may_wait: bool,
    /// Whether it looks as if it could stop short of its end other than by `return`.
    pub may_diverge: bool,
    /// Whether, at any depth, one statement follows another.
    pub has_sequence: bool,
    /// Whether it stops after an operator, which has been reported.
    pub is_unfinished: bool,
    /// Where it is; for a block, its braces.
    pub site: Site,
}

/// A part of some [`Code`].
#[derive(Clone)]
pub enum Piece {
    /// A token that holds no helper.
    Plain(TokenTree),
    /// Brackets with a helper somewhere inside.
    Group(Delimiter, Span, Vec<Piece>),
    /// An index into [`Code::helpers`].
    Helper(usize),
}

/// Something in users' code that is not plain Rust.
#[derive(Clone)]
pub enum Helper {
    /// `raise!(…)`
    Raise(Raise),
    /// `active!(…)`
    Active(Path),
    /// `elapsed!()`
    Elapsed,
    /// `child!()`
    Child,
    /// `elapsed!(child)`
    ChildElapsed,
    /// A literal such as `250ms`, in nanoseconds.
    Time(i64),
    /// A helper whose mistake has been reported.
    Malformed,
}

/// A `raise!`.
#[derive(Clone)]
pub struct Raise {
    /// The form of its argument.
    pub shape: Shape,
    /// Its argument.
    pub pieces: Vec<Piece>,
    /// Whether it runs every time that its block does.
    pub certain: bool,
    /// Whether a loop, a closure or a macro around it could run it more than once.
    pub may_repeat: bool,
}

/// How [`Code`] mentions a word.
#[derive(Clone, Copy)]
pub struct Mention {
    /// The first time.
    pub span: Span,
    /// Whether that certainly reads a variable, rather than declaring one or naming a field.
    pub is_read: bool,
}

impl Cursor<'_> {
    pub fn code(&mut self, tokens: &[TokenTree]) -> Code {
        let mut code = Code::new(tokens, Site::of(tokens, self.span()), self.errors);
        let may_close_angles = tokens.iter().any(|token| is(token, '<'));
        if let Some(last @ TokenTree::Punct(_)) = tokens.last()
            && !(is(last, '?') || ends_with(tokens, "..") || (is(last, '>') && may_close_angles))
        {
            // rustc would blame the generated token that follows.
            self.errors.error(
                code.site,
                "this expression is unfinished",
                "complete it, or remove the last operator",
            );
            code.is_unfinished = true;
        }
        code
    }

    pub fn block(&mut self, help: &str) -> Checked<Code> {
        let Some(block) = self.group(Delimiter::Brace) else {
            return Err(self.expected("`{`", help));
        };
        let tokens: Vec<_> = block.stream().into_iter().collect();
        let mut code = Code::new(&tokens, block.span().into(), self.errors);
        code.may_diverge |= divergence::has_bare_call(&tokens);
        Ok(code)
    }

    /// `(expression, …)`, if it is there.
    pub fn arguments(&mut self) -> Option<Vec<Code>> {
        let group = self.group(Delimiter::Parenthesis)?;
        let mut inner = self.inside(&group);
        let mut arguments = Vec::new();
        while !inner.is_empty() {
            // Commas inside `::<A, B>` and `|a, b|` separate nothing.
            let (start, mut angles, mut in_closure_head) = (inner.position, 0, false);
            let tokens = inner.until(|cursor| {
                let after = |symbol| cursor.previous().is_some_and(|token| is(token, symbol));
                let at_start = cursor.position == start;
                if cursor.at("<") && (angles > 0 || after(':') || at_start) {
                    angles += 1;
                } else if cursor.at(">") && angles > 0 && !after('-') {
                    angles -= 1;
                } else if cursor.at("|") {
                    in_closure_head =
                        at_start || cursor.previous().is_some_and(|token| is_word(token, "move"));
                }
                cursor.at(",") && angles == 0 && !in_closure_head
            });
            if tokens.is_empty() {
                inner.expected("an argument", "remove the extra comma");
            } else {
                arguments.push(inner.code(&tokens));
            }
            inner.skip(1);
        }
        Some(arguments)
    }
}

impl Code {
    pub(crate) fn new(tokens: &[TokenTree], site: Site, errors: &mut Diagnostics) -> Self {
        let mut code = Code {
            tokens: tokens.iter().cloned().collect(),
            pieces: Vec::new(),
            helpers: Vec::new(),
            words: BTreeMap::new(),
            bindings: Vec::new(),
            has_let: false,
            exit: None,
            question: None,
            may_exit: false,
            wait: None,
            may_wait: false,
            may_diverge: false,
            has_sequence: false,
            is_unfinished: false,
            site,
        };
        for (index, _) in tokens.iter().enumerate().filter(|(_, token)| is_word(token, "let")) {
            let rest = &tokens[index + 1..];
            let is_assignment = |at: &usize| {
                is(&rest[*at], '=') && (*at == 0 || !starts_with(&rest[at - 1..], ".="))
            };
            let end = (0..rest.len()).find(is_assignment).unwrap_or(rest.len());
            pattern::bindings(&rest[..end], &mut code.bindings);
            code.has_let = true;
        }
        scanner::scan(code, tokens, errors)
    }
}
