//! The calls of `fsm!` among a file's tokens.

use std::ops::Range;

use proc_macro2::{Group, TokenStream, TokenTree};

/// Macros whose input is data, however much it looks like a call.
const QUOTING: [&str; 4] = ["quote", "quote_spanned", "parse_quote", "stringify"];

/// One `fsm! { … }`.
pub struct Call {
    /// The bytes of `fsm`.
    pub name: Range<usize>,
    pub body: Group,
    /// Whether it, or an item around it, has `#[rustfmt::skip]`.
    pub keeps_layout: bool,
}

pub fn find(file: TokenStream) -> Vec<Call> {
    let mut calls = Vec::new();
    search(file, Place::default(), &mut calls);
    calls
}

#[derive(Clone, Copy, Default)]
struct Place {
    in_macro_rules: bool,
    keeps_layout: bool,
}

fn search(stream: TokenStream, mut around: Place, calls: &mut Vec<Call>) {
    let tokens: Vec<_> = stream.into_iter().collect();
    let mut item = around;
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            item = if is(token, ';') { around } else { item };
            continue;
        };
        match &tokens[..index] {
            [.., hash] if is(hash, '#') => item.keeps_layout |= is_skip(group),
            [.., hash, bang] if is(hash, '#') && is(bang, '!') => {
                around.keeps_layout |= is_skip(group);
                item = around;
            }
            [.., TokenTree::Ident(name), bang] if is(bang, '!') && name == "fsm" => {
                // A chart with `$name` in it is known only once its macro is expanded.
                if !(item.in_macro_rules && has_dollar(group)) {
                    let (name, keeps_layout) = (name.span().byte_range(), item.keeps_layout);
                    calls.push(Call { name, body: group.clone(), keeps_layout });
                }
            }
            [.., TokenTree::Ident(name), bang]
                if is(bang, '!') && QUOTING.iter().any(|quoting| name == quoting) => {}
            [.., TokenTree::Ident(name), bang, _] if is(bang, '!') && name == "macro_rules" => {
                search(group.stream(), Place { in_macro_rules: true, ..item }, calls);
            }
            _ => search(group.stream(), item, calls),
        }
        if group.delimiter() == proc_macro2::Delimiter::Brace {
            item = around;
        }
    }
}

pub fn is(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

fn is_skip(attribute: &Group) -> bool {
    let text = attribute.stream().to_string().replace(' ', "");
    ["rustfmt::skip", "rustfmt::skip::macros(fsm)"].contains(&text.as_str())
}

fn has_dollar(group: &Group) -> bool {
    group.stream().into_iter().any(|token| match &token {
        TokenTree::Group(inner) => has_dollar(inner),
        _ => is(&token, '$'),
    })
}
