//! Finds where an expression ends, among the words of the chart around it.

use proc_macro2::TokenTree;

use crate::syntax::cursor::{Cursor, is_word};

/// Whether the tokens are exactly one Rust expression.
fn is_expression(tokens: &[TokenTree]) -> bool {
    syn::parse2::<syn::Expr>(tokens.iter().cloned().collect()).is_ok()
}

impl Cursor<'_> {
    /// Takes tokens up to the first place where `may_end` holds and they make an expression.
    ///
    /// The comma in `|a, b| a` or the arrow in `|| -> u8 { 1 }` is passed over in this way. If no
    /// place fits, the code is half typed, and the first place is the best guess.
    pub fn expression_until(&mut self, may_end: impl Fn(&Self) -> bool) -> Vec<TokenTree> {
        /// Keeps the work linear on a long list whose start never parses.
        const MOST_TRIES: usize = 64;
        let start = self.position;
        let shortest = self.until(&may_end);
        if shortest.is_empty() {
            return shortest;
        }
        for _ in 0..MOST_TRIES {
            if self.at_certain_end() && self.position == start + shortest.len() {
                return shortest;
            }
            // An arrow is more likely a return type than a slip for `=>`.
            if !self.at("->") && is_expression(self.since(start)) {
                return self.since(start).to_vec();
            }
            if self.at_certain_end() {
                break;
            }
            self.skip(1);
            self.until(|cursor| cursor.at_certain_end() || may_end(cursor));
        }
        self.position = start + shortest.len();
        shortest
    }

    /// Whether the next token cannot be part of any expression, outside of brackets.
    fn at_certain_end(&self) -> bool {
        self.token(0).is_none_or(|token| is_word(token, "do")) || self.at(";") || self.at("=>")
    }
}
