//! Which tokens of a block could run more than once each time that the block does.

use proc_macro2::{Delimiter, Spacing, TokenTree};

use super::cursor::{is, is_name};

/// Follows one list of tokens from left to right, and errs toward repeating.
pub struct Repetition {
    everywhere: bool,
    in_this_statement: bool,
}

impl Repetition {
    pub fn within(repeats: bool) -> Self {
        Self { everywhere: repeats, in_this_statement: false }
    }

    /// Whether the next token is part of a loop, a closure or a macro's input.
    pub fn reaches(&mut self, token: &TokenTree, before: &[TokenTree]) -> bool {
        match (token, before) {
            (TokenTree::Ident(word), _) => match word.to_string().as_str() {
                "for" | "while" | "loop" | "macro_rules" => self.in_this_statement = true,
                "else" | "in" | "as" => {}
                _ if before.last().is_some_and(is_block) => self.in_this_statement = false,
                _ => {}
            },
            (TokenTree::Group(_), [.., TokenTree::Ident(name), bang])
                if is(bang, '!') && is_name(&name.to_string()) =>
            {
                return true;
            }
            _ if is(token, ';') => self.in_this_statement = false,
            _ if is(token, '|') => self.in_this_statement |= opens_closure(before.last()),
            _ => {}
        }
        self.everywhere || self.in_this_statement
    }
}

fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

/// Whether a `|` after this token is not an "or".
fn opens_closure(previous: Option<&TokenTree>) -> bool {
    match previous {
        Some(TokenTree::Punct(punct)) if punct.as_char() == '|' => {
            punct.spacing() == Spacing::Alone
        }
        Some(TokenTree::Punct(punct)) => punct.as_char() != '?',
        Some(TokenTree::Ident(word)) => word == "move" || word == "async",
        Some(other) => is_block(other),
        None => true,
    }
}
