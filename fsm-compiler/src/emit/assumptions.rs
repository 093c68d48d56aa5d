//! A method that is never called, in which rustc checks what the macro could only assume.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Emitter;
use super::diagnostics::{respan_shallow, span_at};
use crate::lint::Coverage;
use crate::model::ROOT;
use crate::syntax::unraw;

impl Emitter<'_> {
    pub(super) fn assumptions(&self, coverage: &[Coverage]) -> Option<TokenStream> {
        let assumed = &self.chart.assumptions;
        let relied_on = if self.chart.relies_on_bindings() { &assumed.bindings[..] } else { &[] };
        // Before `@`, a constant is an error.
        let bindings = distinct(relied_on.iter().chain(&assumed.unused_aliases));
        let constants = distinct(assumed.constants.iter());
        let coverage = coverage.iter().map(|coverage| self.exhaustive_match(coverage));
        let checks = quote!(#(let _ = #constants;)* #(let #bindings @ _ = ();)* #(#coverage)*);
        let name = self.names.about("assumptions_of", ROOT);
        (!checks.is_empty()).then(|| {
            quote! {
                /// Never called. It compiles only if the chart's patterns are what they look like.
                #[allow(unused, non_camel_case_types, non_snake_case, clippy::all, clippy::pedantic)]
                fn #name() { #checks }
            }
        })
    }

    /// A `match` that rustc refuses unless the rules of a leaf cover every event.
    fn exhaustive_match(&self, Coverage { leaf, matchers }: &Coverage) -> TokenStream {
        let name = &self.chart[*leaf].name;
        let at = span_at(name.span());
        // rustc's message shows this name, so it says which lint it is and what to do.
        let wrapper =
            format_ident!("unhandled_event__add_a_rule_to_{}_for", unraw(name), span = at);
        let rt = respan_shallow(&self.rt, at);
        let event = self.event_type();
        let patterns = matchers.iter().map(|matcher| self.matcher_pattern(matcher));
        quote_spanned!(at=> {
            struct #wrapper<Event>(Event);
            match #wrapper(#rt::any::<#event>()) { #(#wrapper(#patterns) => {})* }
        })
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a Ident>) -> Vec<&'a Ident> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(unraw(name))).collect()
}
