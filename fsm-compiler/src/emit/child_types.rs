//! How generated code names an embedded machine, so that a wrong one is reported once.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::Emitter;
use super::diagnostics::{respan_shallow, span_at};
use crate::compile::Reader;
use crate::model::{Embed, StateId};
use crate::syntax::unraw;

pub fn mode(is_async: bool) -> TokenStream {
    if is_async { quote!(Async) } else { quote!(NotAsync) }
}

impl Emitter<'_> {
    /// For each state whose child is checked, the first state that embeds the same in the same way.
    fn first_hosts(&self) -> &[Option<StateId>] {
        self.first_hosts.get_or_init(|| {
            let mut firsts = HashMap::new();
            let first = |state: StateId| {
                let Embed { machine, is_async, .. } = self.chart[state].embed.as_ref()?;
                // The check is a constant, which cannot mention generic parameters.
                let is_checked = self.reader == Reader::Rustc && !self.depends_on_machine(machine);
                let key = (machine.to_token_stream().to_string(), *is_async);
                is_checked.then(|| *firsts.entry(key).or_insert(state))
            };
            self.chart.state_ids().map(first).collect()
        })
    }

    fn child_alias(&self, state: StateId) -> Option<Ident> {
        let first = self.first_hosts()[state.0]?;
        Some(format_ident!("EmbeddedIn{}{}", self.label, unraw(&self.names.states[first.0].id)))
    }

    pub(super) fn child_aliases(&self) -> TokenStream {
        let hosts =
            self.chart.state_ids().filter(|state| self.first_hosts()[state.0] == Some(*state));
        let aliases = hosts.filter_map(|state| {
            let embed = self.chart[state].embed.as_ref()?;
            let alias = self.child_alias(state)?;
            let child = &embed.machine;
            let at = span_at(embed.site.start);
            let conditions = self.conditions();
            let rt = respan_shallow(&self.rt, at);
            let mode = respan_shallow(mode(embed.is_async), at);
            let ty =
                quote_spanned!(at=> #rt::Checked<#child, { #rt::fits::<#child, #rt::#mode>() }>);
            Some(quote!(#conditions type #alias = #ty;))
        });
        aliases.collect()
    }

    /// The machine that a state embeds, for calling it.
    pub(super) fn child_type(&self, state: StateId) -> TokenStream {
        let Some(embed) = &self.chart[state].embed else { return TokenStream::new() };
        self.child_alias(state).map_or_else(
            || embed.machine.to_token_stream(),
            |alias| respan_shallow(alias, embed.site.start),
        )
    }

    /// `<Child as Machine>::item`, which is blamed on the child if that is no machine.
    pub(super) fn of_child(&self, state: StateId, item: impl ToTokens) -> TokenStream {
        let Some(embed) = &self.chart[state].embed else { return TokenStream::new() };
        let at = span_at(embed.site.start);
        let fsm = respan_shallow(self.fsm, at);
        let child = self.child_type(state);
        let item = respan_shallow(item, at);
        quote_spanned!(at=> <#child as #fsm::Machine>::#item)
    }
}
