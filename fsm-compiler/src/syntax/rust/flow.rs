//! Parses users' code, and notes what it mentions, how it can end and when it raises.

use std::rc::Rc;

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, Item, Macro, Stmt};

use super::code::{Code, CodeKind, Helper, Mention, Piece, Timing};
use super::pieces::{marked_helper, opens_macro_input, with_markers};
use super::{condition, fragments, macros};
use crate::diagnostic::Diagnostics;
use crate::syntax::cursor::{ends_with, is, is_word, starts_with};
use crate::syntax::unraw;

/// syn recurses on the stack, so code that nests more deeply than this is left unparsed.
const DEEPEST_PARSED: usize = 64;

/// Fills in the summary of code whose pieces and helpers are there.
pub fn summarise(code: &mut Code, kind: CodeKind, depth: usize, errors: &mut Diagnostics) {
    let tokens = with_markers(&code.pieces, &code.helpers);
    let surroundings =
        Surroundings { is_in_closure: false, may_repeat: false, may_be_unread: false };
    let mut reader = Reader { code, errors, surroundings, declared: Vec::new() };
    let parsed = match kind {
        _ if depth > DEEPEST_PARSED => None,
        CodeKind::Expression => syn::parse2(tokens.clone()).ok().map(|it| reader.expression(it)),
        CodeKind::Block => {
            Block::parse_within.parse2(tokens.clone()).ok().map(|it| reader.statements(&it))
        }
    };
    if parsed.is_none() {
        reader.code.has_let = tokens.clone().into_iter().any(|token| is_word(&token, "let"));
        reader.unknown(tokens);
    }
    for name in &reader.declared {
        reader.code.words.entry(name.clone()).and_modify(|mention| mention.is_read = false);
    }
    // A block that may exit runs in a closure. Only what comes before that has to be trusted.
    if kind == CodeKind::Block && code.may_exit {
        code.trusts_macro = code.pieces_before_exits > 0;
    }
}

struct Reader<'a> {
    code: &'a mut Code,
    errors: &'a mut Diagnostics,
    surroundings: Surroundings,
    /// The names that patterns in the code may bind, and so hide.
    declared: Vec<String>,
}

/// What encloses the part that is being read.
#[derive(Clone, Copy)]
struct Surroundings {
    /// Or in an `async` block. Either has its own `return`, `?` and `.await`.
    is_in_closure: bool,
    /// Whether it may run several times, or out of written order.
    may_repeat: bool,
    /// Whether a variable that it names may go unread, as under `#[cfg]` or in a macro.
    may_be_unread: bool,
}

impl Reader<'_> {
    fn expression(&mut self, expression: Expr) {
        self.visit_expr(&expression);
        condition::summarise(self.code, &expression);
        self.code.parsed = Some(Rc::new(expression));
    }

    fn statements(&mut self, statements: &[Stmt]) {
        self.code.has_sequence = statements.len() > 1;
        // Each certain raise that follows a macro, with the number of pieces up to its end.
        let mut after_macros = Vec::new();
        for statement in statements {
            self.visit_stmt(statement);
            let Stmt::Expr(Expr::Call(call), _) = statement else { continue };
            let Some(helper) = marked_helper(call) else {
                // A bare call such as `process::exit(1)` may return `!`.
                self.code.may_diverge |=
                    matches!(&*call.func, Expr::Path(function) if !function.path.is_ident("drop"));
                continue;
            };
            if let Some(end) = self.end_of_statement(helper)
                && call.attrs.is_empty()
                && !self.code.may_exit
            {
                self.set_timing(helper, Timing::Certain);
                after_macros.extend(self.code.trusts_macro.then_some((helper, end)));
            }
        }
        let Some((_, end)) = after_macros.last().filter(|_| self.code.may_exit) else { return };
        if statements.iter().any(|statement| matches!(statement, Stmt::Item(_))) {
            // An item is in scope in the whole block, so the block cannot be cut in two.
            after_macros.iter().for_each(|(helper, _)| self.set_timing(*helper, Timing::Optional));
        } else {
            self.code.pieces_before_exits = *end;
        }
    }

    /// How many pieces there are up to the `;` of a helper, unless it is inside a fragment.
    fn end_of_statement(&self, helper: usize) -> Option<usize> {
        let pieces = &self.code.pieces;
        let place =
            pieces.iter().position(|piece| matches!(piece, Piece::Helper(it) if *it == helper))?;
        Some(pieces.len().min(place + 2))
    }

    fn set_timing(&mut self, helper: usize, timing: Timing) {
        if let Some((Helper::Raise(raise), _)) = self.code.helpers.get_mut(helper) {
            raise.timing = timing;
        }
    }

    fn inside(&mut self, surroundings: Surroundings, read: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.surroundings, surroundings);
        read(self);
        self.surroundings = outer;
    }

    fn repeating(&mut self, read: impl FnOnce(&mut Self)) {
        self.inside(Surroundings { may_repeat: true, ..self.surroundings }, read);
    }

    fn mention(&mut self, word: String, span: Span, is_read: bool) {
        self.code.words.entry(word).or_insert(Mention { span, is_read }).is_read |= is_read;
    }

    fn exit(&mut self, span: Span) {
        if !self.surroundings.is_in_closure {
            self.code.exit.get_or_insert(span);
            self.code.may_exit = true;
        }
    }

    /// Tokens that could do anything.
    fn unknown(&mut self, tokens: TokenStream) {
        self.may_do_anything();
        self.scan(tokens);
    }

    fn may_do_anything(&mut self) {
        if !self.surroundings.is_in_closure {
            self.code.may_exit = true;
            self.code.may_wait = true;
            self.code.trusts_macro = true;
        }
    }

    /// Notes all that unparsed tokens could mention or do by themselves.
    fn scan(&mut self, tokens: TokenStream) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            let before = &tokens[..index];
            let is_member = ends_with(before, ".") && !ends_with(before, "..");
            let is_in_path = ends_with(before, "::") || starts_with(&tokens[index + 1..], "::");
            match token {
                TokenTree::Group(group) if opens_macro_input(before) => {
                    self.unknown(group.stream())
                }
                TokenTree::Group(group) => self.scan(group.stream()),
                TokenTree::Ident(word) if word == "return" || word == "await" => {
                    self.may_do_anything();
                }
                TokenTree::Ident(name) if !is_member && !is_in_path => {
                    self.mention(unraw(name), name.span(), false);
                }
                TokenTree::Literal(literal) => self.mention_captures(literal),
                _ if is(token, '?') => self.may_do_anything(),
                _ => {}
            }
        }
    }

    fn mention_captures(&mut self, literal: &proc_macro2::Literal) {
        for name in macros::captured_names(&literal.to_string()) {
            self.mention(name.to_owned(), literal.span(), false);
        }
    }
}

impl<'ast> Visit<'ast> for Reader<'_> {
    fn visit_expr(&mut self, expression: &'ast Expr) {
        let read_parts = |reader: &mut Self| visit::visit_expr(reader, expression);
        let is_outermost = !self.surroundings.is_in_closure;
        match expression {
            Expr::Closure(_) | Expr::Async(_) | Expr::Const(_) => {
                let own =
                    Surroundings { is_in_closure: true, may_repeat: true, ..self.surroundings };
                self.inside(own, read_parts);
            }
            Expr::ForLoop(_) | Expr::While(_) => self.repeating(read_parts),
            Expr::Loop(_) | Expr::Break(_) | Expr::Continue(_) => {
                self.code.may_diverge = true;
                self.repeating(read_parts);
            }
            // An assignment may evaluate its right side first.
            Expr::Assign(assignment) => self.repeating(|reader| {
                let may_be_unread = matches!(*assignment.left, Expr::Path(_));
                let left = Surroundings { may_be_unread, ..reader.surroundings };
                reader.inside(left, |reader| reader.visit_expr(&assignment.left));
                reader.visit_expr(&assignment.right);
            }),
            Expr::Binary(binary) if is_assignment(binary.op) => self.repeating(read_parts),
            Expr::Call(call) if let Some(helper) = marked_helper(call) => {
                call.args.iter().for_each(|argument| self.visit_expr(argument));
                let may_repeat = self.surroundings.may_repeat;
                self.set_timing(
                    helper,
                    if may_repeat { Timing::Repeating } else { Timing::Optional },
                );
                if let Some((Helper::Return { ends_block }, _)) = self.code.helpers.get_mut(helper)
                {
                    *ends_block = is_outermost;
                }
            }
            Expr::Path(path) if let Some(name) = path.path.get_ident() => {
                if name == "self" {
                    let help = "use the name alone: data as `*name`, and context as it is declared";
                    self.errors.error(name, "a chart's code has no `self`", help);
                }
                self.mention(unraw(name), name.span(), !self.surroundings.may_be_unread);
            }
            Expr::Return(exit) => {
                read_parts(self);
                self.exit(exit.return_token.span);
            }
            Expr::Try(attempt) if is_outermost => {
                read_parts(self);
                self.exit(attempt.question_token.span);
                self.code.question.get_or_insert(attempt.question_token.span);
            }
            Expr::Await(wait) if is_outermost => {
                read_parts(self);
                self.code.may_wait = true;
                self.code.wait.get_or_insert(wait.await_token.span);
            }
            Expr::Match(_) => {
                self.code.has_match = true;
                read_parts(self);
            }
            Expr::Verbatim(tokens) => self.unknown(tokens.clone()),
            _ => read_parts(self),
        }
    }

    fn visit_block(&mut self, block: &'ast Block) {
        self.code.has_sequence |= block.stmts.len() > 1;
        visit::visit_block(self, block);
    }

    /// `#[cfg]` can remove the code that follows.
    fn visit_attribute(&mut self, _: &'ast syn::Attribute) {
        self.surroundings.may_be_unread = true;
    }

    /// With `A | B if guard`, the guard runs for each alternative that matches.
    fn visit_pat_guard(&mut self, guarded: &'ast syn::PatGuard) {
        self.repeating(|reader| visit::visit_pat_guard(reader, guarded));
    }

    fn visit_pat_ident(&mut self, binding: &'ast syn::PatIdent) {
        self.declared.push(unraw(&binding.ident));
        visit::visit_pat_ident(self, binding);
    }

    /// Of all items, only a macro can see the variables around it.
    fn visit_item(&mut self, item: &'ast Item) {
        if let Item::Macro(definition) = item {
            // Whatever it does counts where it is called.
            let apart = Surroundings { is_in_closure: true, ..self.surroundings };
            self.inside(apart, |reader| reader.scan(definition.mac.tokens.clone()));
        }
    }

    fn visit_macro(&mut self, call: &'ast Macro) {
        let Some(name) = macros::standard_name(call) else {
            return self.unknown(call.tokens.clone());
        };
        self.code.trusts_macro |= !self.surroundings.is_in_closure;
        self.code.may_diverge |= macros::always_panics(name);
        let Some(arguments) = macros::arguments(call, name) else {
            return self.scan(call.tokens.clone());
        };
        for argument in &arguments {
            self.repeating(|reader| reader.visit_expr(argument));
        }
        for token in call.tokens.clone() {
            if let [TokenTree::Literal(format)] = &fragments::opened(&[token])[..] {
                self.mention_captures(format);
            }
        }
    }
}

fn is_assignment(operator: BinOp) -> bool {
    matches!(
        operator,
        BinOp::AddAssign(_)
            | BinOp::SubAssign(_)
            | BinOp::MulAssign(_)
            | BinOp::DivAssign(_)
            | BinOp::RemAssign(_)
            | BinOp::BitXorAssign(_)
            | BinOp::BitAndAssign(_)
            | BinOp::BitOrAssign(_)
            | BinOp::ShlAssign(_)
            | BinOp::ShrAssign(_)
    )
}
