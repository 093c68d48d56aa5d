//! Guesses from tokens alone whether code may never come to its end.
//!
//! A guess decides only which of rustc's warnings are shown, so it need not be exact.

use proc_macro2::{Delimiter, TokenTree};

use super::cursor::is;

pub fn is_diverging_macro(name: &str) -> bool {
    ["panic", "todo", "unimplemented", "unreachable"].contains(&name)
}

/// Whether some statement is a bare call such as `process::exit(1)`, which may return `!`.
pub fn has_bare_call(block: &[TokenTree]) -> bool {
    block.split(|token| is(token, ';')).any(|statement| match statement {
        [path @ .., TokenTree::Ident(name), TokenTree::Group(arguments)] => {
            arguments.delimiter() == Delimiter::Parenthesis
                && name != "drop"
                && path.iter().all(|token| is(token, ':') || matches!(token, TokenTree::Ident(_)))
        }
        _ => false,
    })
}
