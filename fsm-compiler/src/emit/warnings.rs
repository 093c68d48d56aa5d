//! Gives users' code the warnings that the generated code around it has to allow.
//!
//! Generated code goes on after a body that may be `todo!()`, and tries rules that may be shadowed.
//! No attribute restores the level outside an `allow`, so these set rustc's default, and only on
//! code that could get the warning.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::names::ident;
use crate::model::Code;
use crate::syntax::words_in;

impl Emitter<'_> {
    /// The statements of a body or a `do` block.
    pub(super) fn linted(&self, code: &Code, statements: TokenStream) -> TokenStream {
        let source = &code.source;
        let may_cut_short = source.has_sequence && (source.may_diverge || source.may_exit);
        let lints = [
            may_cut_short.then(|| self.warn("unreachable_code")),
            source.has_match.then(|| self.warn("unreachable_patterns")),
        ];
        let lints: TokenStream = lints.into_iter().flatten().flatten().collect();
        if lints.is_empty() { statements } else { quote!(#lints { #statements }) }
    }

    /// Nothing where the machine's own attributes set the level, or where the code never runs.
    pub(super) fn warn(&self, lint: &str) -> Option<TokenStream> {
        let mut named = BTreeSet::new();
        let attrs = self.chart.attrs.iter();
        attrs.for_each(|attr| words_in(attr, &mut named));
        let is_set = named.contains(lint) || named.contains("unused");
        let lint = ident(lint);
        (self.program.is_some() && !is_set).then(|| quote!(#[warn(#lint)]))
    }
}
