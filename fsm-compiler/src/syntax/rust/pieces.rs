//! Cuts the helpers out of users' code, and puts markers in their place for syn to parse.
//!
//! This works on tokens, because helpers also stand in the input of macros and in half-typed code.

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, ExprCall, Lit};

use super::code::{Helper, Piece, Raise, Timing};
use super::{Shape, fragments, time};
use crate::diagnostic::Diagnostics;
use crate::syntax::cursor::{Cursor, ends_with, is, is_name, is_word};

/// Some code with its helpers cut out.
pub struct Cut {
    pub pieces: Vec<Piece>,
    pub helpers: Vec<(Helper, Span)>,
    /// How deeply its brackets nest.
    pub depth: usize,
}

pub fn cut(tokens: &[TokenTree], errors: &mut Diagnostics) -> Cut {
    let mut cutter = Cutter { errors, helpers: Vec::new(), changes: 0, deepest: 0 };
    let pieces = cutter.pieces(tokens, Nesting { depth: 0, is_in_macro: false });
    Cut { pieces, helpers: cutter.helpers, depth: cutter.deepest }
}

struct Cutter<'a> {
    errors: &'a mut Diagnostics,
    helpers: Vec<(Helper, Span)>,
    /// How many helpers and parenthesised fragments there have been.
    changes: usize,
    deepest: usize,
}

#[derive(Clone, Copy)]
struct Nesting {
    depth: usize,
    /// A macro's input need not be Rust, so nothing in it is reported.
    is_in_macro: bool,
}

impl Cutter<'_> {
    fn pieces(&mut self, tokens: &[TokenTree], nesting: Nesting) -> Vec<Piece> {
        self.deepest = self.deepest.max(nesting.depth);
        let mut pieces = Vec::with_capacity(tokens.len());
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let before = &tokens[..index];
            let after = &tokens[index + 1..];
            index += 1;
            if let TokenTree::Group(group) = token {
                pieces.push(self.group(group, before, after, nesting));
            } else if let Some((helper, length)) = self.helper(token, before, after, nesting) {
                index += length;
                self.changes += 1;
                pieces.push(Piece::Helper(self.helpers.len()));
                self.helpers.push((helper, token.span()));
            } else {
                pieces.push(Piece::Plain(token.clone()));
            }
        }
        pieces
    }

    fn group(
        &mut self,
        group: &Group,
        before: &[TokenTree],
        after: &[TokenTree],
        outer: Nesting,
    ) -> Piece {
        let changes_before = self.changes;
        let mut delimiter = group.delimiter();
        if delimiter == Delimiter::None && fragments::needs_parentheses(group, before, after) {
            delimiter = Delimiter::Parenthesis;
            self.changes += 1;
        }
        let is_in_macro = outer.is_in_macro || opens_macro_input(before);
        let tokens: Vec<_> = group.stream().into_iter().collect();
        let pieces = self.pieces(&tokens, Nesting { depth: outer.depth + 1, is_in_macro });
        if self.changes == changes_before {
            return Piece::Plain(group.clone().into());
        }
        Piece::Group(delimiter, group.span(), pieces)
    }

    /// The helper that starts at `token`, and how many of the tokens `after` belong to it.
    fn helper(
        &mut self,
        token: &TokenTree,
        before: &[TokenTree],
        after: &[TokenTree],
        nesting: Nesting,
    ) -> Option<(Helper, usize)> {
        match (token, after) {
            (TokenTree::Ident(name), [bang, TokenTree::Group(input), ..])
                if is(bang, '!') && !ends_with(before, "::") =>
            {
                Some((self.invocation(name, input, nesting)?, 2))
            }
            (TokenTree::Ident(word), _)
                if after.first().is_none_or(|next| is(next, ';') || is(next, ','))
                    && word == "return" =>
            {
                Some((Helper::Return { ends_block: false }, 0))
            }
            (TokenTree::Literal(literal), _) => {
                if !nesting.is_in_macro
                    && let Some(length) = time::report_misspelt(literal, after, self.errors)
                {
                    return Some((Helper::Malformed, length));
                }
                Some((Helper::Time(time::nanoseconds(&literal.to_string())?), 0))
            }
            _ => None,
        }
    }

    fn invocation(&mut self, name: &Ident, input: &Group, nesting: Nesting) -> Option<Helper> {
        let mut tokens: Vec<_> = input.stream().into_iter().collect();
        tokens.pop_if(|last| is(last, ','));
        let malformed = |errors: &mut Diagnostics, message: &str, help: &str| {
            errors.error(input.span(), message, help);
            Helper::Malformed
        };
        Some(match name.to_string().as_str() {
            "raise" if tokens.is_empty() => malformed(
                self.errors,
                "`raise!` needs an event or a signal",
                "write `raise!(Name)`",
            ),
            "raise" => {
                let tokens = fragments::opened(&tokens);
                let pieces = self.pieces(&tokens, Nesting { depth: nesting.depth + 1, ..nesting });
                // Parsing narrows the timing down, where it can.
                Helper::Raise(Raise { shape: Shape::of(&tokens), pieces, timing: Timing::Anytime })
            }
            "active" => {
                const SHAPE: &str = "write `active!(State)`, and join several with `&&` or `||`";
                let mut inner = Cursor::new(tokens, input.span(), self.errors);
                match inner.bare_path(SHAPE) {
                    Ok(path) if inner.is_empty() => Helper::Active(path),
                    Ok(_) => malformed(self.errors, "`active!` takes one state", SHAPE),
                    Err(_) => Helper::Malformed,
                }
            }
            "elapsed" => match &tokens[..] {
                [] => Helper::Elapsed,
                [word] if is_word(word, "child") => Helper::ChildElapsed,
                _ => malformed(
                    self.errors,
                    "`elapsed!` takes nothing, or the word `child`",
                    "`elapsed!()` is the time spent in the enclosing state, and `elapsed!(child)` in its active child",
                ),
            },
            "child" if tokens.is_empty() => Helper::Child,
            _ => return None,
        })
    }
}

/// Whether brackets after these tokens are a macro's input, as in `name!(…)` or `macro_rules! name {…}`.
pub fn opens_macro_input(before: &[TokenTree]) -> bool {
    match before {
        [.., TokenTree::Ident(name), bang] if is(bang, '!') => is_name(&name.to_string()),
        [.., keyword, bang, _] => is(bang, '!') && is_word(keyword, "macro_rules"),
        _ => false,
    }
}

/// The function that stands for a helper in what syn parses. Its first argument is the helper's index.
const MARKER: &str = "__fsm_helper";

/// The code as plain Rust, with the same flow of control.
pub fn with_markers(pieces: &[Piece], helpers: &[(Helper, Span)]) -> TokenStream {
    let mut tokens = TokenStream::new();
    for piece in pieces {
        match piece {
            Piece::Plain(token) => token.to_tokens(&mut tokens),
            Piece::Group(delimiter, _, inner) => {
                Group::new(*delimiter, with_markers(inner, helpers)).to_tokens(&mut tokens);
            }
            Piece::Helper(index) => tokens.extend(marker(*index, helpers)),
        }
    }
    tokens
}

fn marker(index: usize, helpers: &[(Helper, Span)]) -> TokenStream {
    let (helper, span) = &helpers[index];
    let marker = Ident::new(MARKER, Span::call_site());
    match helper {
        Helper::Raise(raise) => {
            let argument = with_markers(&raise.pieces, helpers);
            quote!(#marker(#index, #argument))
        }
        Helper::Return { .. } => quote_spanned!(*span=> return #marker(#index)),
        Helper::Active(_) | Helper::Malformed => quote!(#marker(#index)),
        // These read alike in all code, so that conditions can be compared.
        Helper::Elapsed => quote!(#marker::elapsed),
        Helper::ChildElapsed => quote!(#marker::child_elapsed),
        Helper::Child => quote!(#marker::child),
        Helper::Time(nanos) => Literal::f64_unsuffixed(*nanos as f64 / 1e9).into_token_stream(),
    }
}

/// The index of the helper that a call stands for, if it is a marker.
pub fn marked_helper(call: &ExprCall) -> Option<usize> {
    match (&*call.func, call.args.first()?) {
        (Expr::Path(function), Expr::Lit(index)) if function.path.is_ident(MARKER) => {
            let Lit::Int(index) = &index.lit else { return None };
            index.base10_parse().ok()
        }
        _ => None,
    }
}
