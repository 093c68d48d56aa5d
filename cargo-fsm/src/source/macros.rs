//! What the files say about macros: other names for `fsm!`, and macros that declare modules.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Ident, TokenStream, TokenTree};

use super::pieces::{Owner, is_word, leaves, owner};

/// Names are not resolved, so what one file says holds for all.
#[derive(Default)]
pub struct Macros {
    /// Each `name` of `use …::fsm as name`.
    aliases: BTreeSet<String>,
    /// The rules of each `macro_rules!` that mentions `mod` or `include`, by its name.
    declaring_modules: HashMap<String, Vec<TokenStream>>,
}

impl Macros {
    pub fn learn(&mut self, stream: TokenStream) {
        let tokens: Vec<_> = stream.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            match (&tokens[..index], token) {
                ([.., old, word], TokenTree::Ident(new))
                    if is_word(old, "fsm") && is_word(word, "as") =>
                {
                    self.aliases.insert(new.to_string());
                }
                (before, TokenTree::Group(group)) => match owner(before) {
                    Owner::Definition(name) => self.define(name, group.stream()),
                    Owner::Quotation => {}
                    _ => self.learn(group.stream()),
                },
                _ => {}
            }
        }
    }

    fn define(&mut self, name: &Ident, rules: TokenStream) {
        let brings_file = |token: &TokenTree| is_word(token, "mod") || is_word(token, "include");
        if leaves(rules.clone()).iter().any(brings_file) {
            self.declaring_modules.entry(name.to_string()).or_default().push(rules.clone());
        }
        self.learn(rules);
    }

    pub fn aliases(&self) -> &BTreeSet<String> {
        &self.aliases
    }

    /// The rules of the macros of this name that may declare modules.
    pub fn declaring_modules(&self, name: &Ident) -> &[TokenStream] {
        self.declaring_modules.get(&name.to_string()).map_or(&[], Vec::as_slice)
    }
}
