//! An expression or a block, kept as tokens, with a summary of what it does.

use std::collections::BTreeMap;
use std::rc::Rc;

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::Expr;

use super::{Binding, Shape, flow, fragments, pieces};
use crate::diagnostic::{Checked, Diagnostics, Site};
use crate::syntax::Path;
use crate::syntax::cursor::{Cursor, ends_with, is};

/// An expression, a condition or the statements of a block.
#[derive(Clone)]
pub struct Code {
    /// As written; for a block, without its braces.
    pub tokens: TokenStream,
    /// The same, cut where a helper stands.
    pub pieces: Vec<Piece>,
    /// Indexed by [`Piece::Helper`].
    pub helpers: Vec<(Helper, Span)>,
    /// The names that it may use as variables.
    pub words: BTreeMap<String, Mention>,
    /// The names that the `let`s of a condition may bind.
    pub bindings: Vec<Binding>,
    /// Whether it is a condition with a `let`.
    pub has_let: bool,
    /// Whether evaluating it may leave a temporary that has a destructor, such as a lock's guard.
    pub may_leave_temporaries: bool,
    /// The first `return` or `?` that certainly ends this code, and not a closure in it.
    pub exit: Option<Span>,
    /// The first such `?`.
    pub question: Option<Span>,
    /// Whether it has a `return`, a `?` or a macro that could hide one.
    pub may_exit: bool,
    /// How many of a block's pieces run before the closure that catches its `return`s.
    pub pieces_before_exits: usize,
    /// Whether it relies on some macro not to hide a `return` or `?`, which rustc must then check.
    pub trusts_macro: bool,
    /// The first `.await` that is certainly not inside an `async` block.
    pub wait: Option<Span>,
    /// Whether it has an `.await` or a macro that could hide one.
    pub may_wait: bool,
    /// Whether it looks as if it could panic or loop for ever. This only decides which warnings show.
    pub may_diverge: bool,
    /// Whether, at any depth, one statement follows another.
    pub has_sequence: bool,
    /// Whether it has a `match`.
    pub has_match: bool,
    /// Whether it stops after an operator.
    pub is_unfinished: bool,
    /// Whether a mistake in it has been reported.
    pub has_error: bool,
    /// Where it is; for a block, its braces.
    pub site: Site,
    /// An expression as syn reads it, with markers in the place of helpers.
    pub(super) parsed: Option<Rc<Expr>>,
}

/// What some [`Code`] is parsed as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CodeKind {
    /// A value or a condition.
    Expression,
    /// The statements of a body or a `do` block.
    Block,
}

/// A part of some [`Code`].
#[derive(Clone)]
pub enum Piece {
    /// A token that is passed on as it is.
    Plain(TokenTree),
    /// Brackets that must be rebuilt, because something inside them changes.
    Group(Delimiter, Span, Vec<Piece>),
    /// An index into [`Code::helpers`].
    Helper(usize),
}

/// Something in users' code that the expansion replaces.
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
    /// A `return` without a value, which needs `Ok(())` in a machine that can fail.
    Return {
        /// False if it may belong to a closure or a function inside the block.
        ends_block: bool,
    },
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
    /// When it runs.
    pub timing: Timing,
}

/// When a `raise!` runs, each time that its block does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// Exactly once, in written order.
    Certain,
    /// At most once, in written order.
    Optional,
    /// Any number of times, in any order with the repeating raises next to it.
    ///
    /// A closure that raises holds the queue, so rustc lets no other raise come between its calls.
    Repeating,
    /// Any number of times, anywhere from here on. It is in a macro, which may define another.
    Anytime,
}

/// How [`Code`] mentions a name.
#[derive(Clone, Copy)]
pub struct Mention {
    /// The first time.
    pub span: Span,
    /// Whether the code certainly reads a variable of this name from outside itself.
    pub is_read: bool,
}

impl Cursor<'_> {
    pub fn code(&mut self, tokens: &[TokenTree]) -> Code {
        let site = Site::of(tokens, self.span());
        let mut code = Code::new(tokens, CodeKind::Expression, site, self.errors);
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
            code.has_error = true;
        }
        code
    }

    pub fn block(&mut self, help: &str) -> Checked<Code> {
        let Some(block) = self.group(Delimiter::Brace) else {
            return Err(self.expected("`{`", help));
        };
        let tokens: Vec<_> = block.stream().into_iter().collect();
        Ok(Code::new(&tokens, CodeKind::Block, block.span().into(), self.errors))
    }

    /// `(expression, …)`, if it is there.
    pub fn arguments(&mut self) -> Option<Vec<Code>> {
        let group = self.group(Delimiter::Parenthesis)?;
        let mut inner = self.inside(&group);
        let mut arguments = Vec::new();
        while !inner.is_empty() {
            let tokens = inner.expression_until(|cursor| cursor.at(","));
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
    pub(crate) fn new(
        tokens: &[TokenTree],
        kind: CodeKind,
        site: Site,
        errors: &mut Diagnostics,
    ) -> Self {
        let errors_before = errors.met;
        let tokens = fragments::opened(tokens);
        let cut = pieces::cut(&tokens, errors);
        let mut code = Code {
            tokens: tokens.into_iter().collect(),
            pieces: cut.pieces,
            helpers: cut.helpers,
            words: BTreeMap::new(),
            bindings: Vec::new(),
            has_let: false,
            may_leave_temporaries: true,
            exit: None,
            question: None,
            may_exit: false,
            pieces_before_exits: 0,
            trusts_macro: false,
            wait: None,
            may_wait: false,
            may_diverge: false,
            has_sequence: false,
            has_match: false,
            is_unfinished: false,
            has_error: false,
            site,
            parsed: None,
        };
        flow::summarise(&mut code, kind, cut.depth, errors);
        code.has_error = errors.met > errors_before;
        code
    }
}
