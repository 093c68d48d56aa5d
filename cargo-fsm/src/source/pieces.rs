//! Recognises small pieces of Rust among tokens. Macro input need not parse, so syn cannot be used.

use fsm_compiler::syntax::unraw;
use proc_macro2::{Ident, TokenStream, TokenTree};

/// Macros whose input is data, however much it looks like code.
const QUOTING: [&str; 5] =
    ["quote", "quote_spanned", "parse_quote", "parse_quote_spanned", "stringify"];

/// Words after which `!` negates, as in `if !(a)`.
const KEYWORDS: [&str; 6] = ["break", "if", "in", "match", "return", "while"];

/// What a pair of brackets belongs to.
pub enum Owner<'a> {
    OuterAttribute,
    InnerAttribute,
    /// The rules of the `macro_rules!` with this name.
    Definition(&'a Ident),
    /// The input of the macro with this name.
    Call(&'a Ident),
    /// The input of a macro such as `quote!`.
    Quotation,
    Other,
}

/// `before` is all that comes before the brackets.
pub fn owner(before: &[TokenTree]) -> Owner<'_> {
    match before {
        [.., hash] if is(hash, '#') => Owner::OuterAttribute,
        [.., hash, bang] if is(hash, '#') && is(bang, '!') => Owner::InnerAttribute,
        [.., TokenTree::Ident(name), bang] if is(bang, '!') => match name.to_string().as_str() {
            word if QUOTING.contains(&word) => Owner::Quotation,
            word if KEYWORDS.contains(&word) => Owner::Other,
            _ => Owner::Call(name),
        },
        [.., word, bang, TokenTree::Ident(name)]
            if is_word(word, "macro_rules") && is(bang, '!') =>
        {
            Owner::Definition(name)
        }
        _ => Owner::Other,
    }
}

pub fn is(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(name) if unraw(name) == word)
}

pub fn string(token: &TokenTree) -> Option<String> {
    syn::parse2::<syn::LitStr>(token.clone().into()).ok().map(|literal| literal.value())
}

/// Every token but the brackets, however deep it lies.
pub fn leaves(stream: TokenStream) -> Vec<TokenTree> {
    let open = |token| match token {
        TokenTree::Group(group) => leaves(group.stream()),
        leaf => vec![leaf],
    };
    stream.into_iter().flat_map(open).collect()
}
