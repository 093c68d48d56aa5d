//! The calls of `fsm!` among a file's tokens.

use std::collections::BTreeSet;
use std::ops::Range;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};

use super::attributes::Skips;
use super::pieces::{Owner, is, is_word, leaves, owner};

/// One `fsm! { … }`.
pub struct Call {
    /// The bytes of `fsm`.
    pub name: Range<usize>,
    pub body: Group,
    /// Whether a `rustfmt::skip` covers it.
    pub keeps_layout: bool,
    /// What rustfmt must leave alone inside it.
    pub skips: Skips,
}

/// `skips` apply to the whole file, and `aliases` are other names of the macro.
pub fn find(file: TokenStream, skips: &Skips, aliases: &BTreeSet<String>) -> Vec<Call> {
    let mut search = Search { aliases, calls: Vec::new() };
    search.within(file, Place { in_macro_rules: false, skips: skips.clone() });
    search.calls
}

#[derive(Clone)]
struct Place {
    in_macro_rules: bool,
    skips: Skips,
}

struct Search<'a> {
    aliases: &'a BTreeSet<String>,
    calls: Vec<Call>,
}

impl Search<'_> {
    fn within(&mut self, stream: TokenStream, mut around: Place) {
        let tokens: Vec<_> = stream.into_iter().collect();
        let mut item = around.clone();
        for (index, token) in tokens.iter().enumerate() {
            if let TokenTree::Group(group) = token {
                match owner(&tokens[..index]) {
                    Owner::OuterAttribute => item.skips.add(group),
                    Owner::InnerAttribute => {
                        around.skips.add(group);
                        item = around.clone();
                    }
                    Owner::Call(name) if self.is_chart(name, group) => self.add(name, group, &item),
                    Owner::Quotation => {}
                    Owner::Definition(_) => {
                        self.within(group.stream(), Place { in_macro_rules: true, ..item.clone() });
                    }
                    Owner::Call(_) | Owner::Other => self.within(group.stream(), item.clone()),
                }
            }
            if ends_item(token, tokens.get(index + 1)) {
                item = around.clone();
            }
        }
    }

    fn is_chart(&self, name: &Ident, body: &Group) -> bool {
        // In another module, an alias may be the name of another macro.
        let has_machine = || body.stream().into_iter().any(|token| is_word(&token, "machine"));
        name == "fsm" || (self.aliases.contains(&name.to_string()) && has_machine())
    }

    fn add(&mut self, name: &Ident, body: &Group, place: &Place) {
        // A chart with `$name` in it is known only once its macro is expanded.
        if place.in_macro_rules && leaves(body.stream()).iter().any(|token| is(token, '$')) {
            return;
        }
        // A call is laid out as a whole, so a skip on one of its machines covers the others.
        let mut skips = place.skips.clone();
        add_machine_attributes(body, &mut skips);
        self.calls.push(Call {
            name: name.span().byte_range(),
            body: body.clone(),
            keeps_layout: skips.covers_macro(&name.to_string()),
            skips,
        });
    }
}

fn add_machine_attributes(body: &Group, skips: &mut Skips) {
    let tokens: Vec<_> = body.stream().into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        if let (Owner::OuterAttribute, TokenTree::Group(group)) = (owner(&tokens[..index]), token) {
            skips.add(group);
        }
    }
}

/// Whether an item or statement ends with this token, and with it the reach of its attributes.
fn ends_item(token: &TokenTree, next: Option<&TokenTree>) -> bool {
    let goes_on = |next| is_word(next, "else") || is(next, '.') || is(next, '=');
    match token {
        TokenTree::Group(group) => {
            group.delimiter() == Delimiter::Brace && !next.is_some_and(goes_on)
        }
        _ => is(token, ';'),
    }
}
