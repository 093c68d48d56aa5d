//! The attributes that say where a module lies, and what rustfmt must leave alone.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::pieces::{is, is_word};

/// What the `rustfmt::skip` attributes around a place leave alone.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Skips {
    everything: bool,
    macros: BTreeSet<String>,
    attributes: BTreeSet<String>,
}

impl Skips {
    /// Takes in the brackets of one attribute. Like rustfmt, it does not ask if a `cfg_attr` holds.
    pub fn add(&mut self, attribute: &Group) {
        for meta in metas(attribute.stream()) {
            let is_path = |token: &&TokenTree| !matches!(token, TokenTree::Group(_));
            let path: String = meta.iter().take_while(is_path).map(ToString::to_string).collect();
            match path.as_str() {
                "rustfmt::skip" | "rustfmt_skip" => self.everything = true,
                "rustfmt::skip::macros" => self.macros.extend(listed_names(&meta)),
                "rustfmt::skip::attributes" => self.attributes.extend(listed_names(&meta)),
                _ => {}
            }
        }
    }

    pub fn extend(&mut self, other: &Self) {
        self.everything |= other.everything;
        self.macros.extend(other.macros.iter().cloned());
        self.attributes.extend(other.attributes.iter().cloned());
    }

    pub fn covers_macro(&self, name: &str) -> bool {
        self.everything || self.macros.contains(name)
    }

    /// Inner attributes that make rustfmt skip the same macros and attributes in other text.
    pub fn header(&self) -> String {
        let line = |(kind, names): (&str, &BTreeSet<String>)| {
            let names: Vec<_> = names.iter().map(String::as_str).collect();
            format!("#![rustfmt::skip::{kind}({})]\n", names.join(", "))
        };
        [("macros", &self.macros), ("attributes", &self.attributes)].map(line).concat()
    }
}

/// The values that `#[path]` can have on one item.
#[derive(Clone, Default)]
pub struct Paths {
    pub values: Vec<TokenStream>,
    /// Whether one stands outside any `cfg_attr`, so that the module's name is never used.
    pub is_certain: bool,
}

impl Paths {
    /// Takes in the brackets of one attribute. rustc uses the first path that applies.
    pub fn add(&mut self, attribute: &Group) {
        if self.is_certain {
            return;
        }
        for meta in metas(attribute.stream()) {
            if let [name, equals, value @ ..] = &meta[..]
                && is_word(name, "path")
                && is(equals, '=')
            {
                self.values.push(value.iter().cloned().collect());
                let first = attribute.stream().into_iter().next();
                self.is_certain = first.is_some_and(|first| is_word(&first, "path"));
            }
        }
    }
}

/// The brackets of the `#![…]` attributes that open a file or a block.
pub fn inner(tokens: &[TokenTree]) -> impl Iterator<Item = &Group> {
    tokens.chunks(3).map_while(|three| match three {
        [hash, bang, TokenTree::Group(group)] if is(hash, '#') && is(bang, '!') => Some(group),
        _ => None,
    })
}

/// The brackets of the `#[…]` attributes before an item, in written order. `before` is all that
/// comes before some token of the item's head.
pub fn outer(mut before: &[TokenTree]) -> Vec<&Group> {
    let mut attributes = Vec::new();
    loop {
        before = match before {
            [rest @ .., hash, TokenTree::Group(group)] if is(hash, '#') => {
                attributes.insert(0, group);
                rest
            }
            [rest @ .., TokenTree::Ident(_) | TokenTree::Punct(_)] if !ends_item(before) => rest,
            [rest @ .., TokenTree::Group(group)] if group.delimiter() != Delimiter::Brace => rest,
            _ => return attributes,
        };
    }
}

fn ends_item(tokens: &[TokenTree]) -> bool {
    tokens.last().is_some_and(|last| is(last, ';') || is(last, ','))
}

/// The attribute itself, or for a `cfg_attr` those that it can stand for.
fn metas(attribute: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<_> = attribute.into_iter().collect();
    match &tokens[..] {
        [name, TokenTree::Group(list)] if is_word(name, "cfg_attr") => {
            let list: Vec<_> = list.stream().into_iter().collect();
            let after_condition = list.split(|token| is(token, ',')).skip(1);
            after_condition.flat_map(|meta| metas(meta.iter().cloned().collect())).collect()
        }
        _ => vec![tokens],
    }
}

/// The names in `path(a, b)`.
fn listed_names(meta: &[TokenTree]) -> Vec<String> {
    let Some(TokenTree::Group(list)) = meta.last() else { return Vec::new() };
    let names = list.stream().into_iter().filter(|token| matches!(token, TokenTree::Ident(_)));
    names.map(|name| name.to_string()).collect()
}
