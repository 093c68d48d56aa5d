//! `Serialize` and `Deserialize`. The run time owns the format; this only describes the chart to
//! it and reaches into the storage. The user's own derives deal with the user's own values.

mod fields;
mod load;
mod names;
mod plan;
mod save;
mod values;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Emitter;
use super::names::Part;
use crate::model::{ROOT, StateId};

pub(super) use fields::is_serde;

impl Emitter<'_> {
    pub(super) fn saving(&self) -> TokenStream {
        let derives = &self.chart.derives;
        if derives.serialize.is_none() && derives.deserialize.is_none() {
            return TokenStream::new();
        }
        let parts = [
            Some(self.plan()),
            Some(self.own_data_struct()),
            derives.serialize.as_ref().map(|derive| self.save(derive)),
            derives.deserialize.as_ref().map(|_| self.load()),
            Some(self.saved_names()),
        ];
        let conditions = self.conditions();
        let rt = &self.rt;
        quote! {
            #conditions
            #[allow(unused, unreachable_patterns, irrefutable_let_patterns, non_snake_case, clippy::all, clippy::pedantic)]
            const _: () = { use #rt::saving as __saving; #(#parts)* };
        }
    }

    /// `impl Trait for Type where …`, with the machine's generics, which `'__de` may join.
    fn implement_where(
        &self,
        lifetime: Option<syn::Lifetime>,
        head: &TokenStream,
        predicates: &[TokenStream],
        items: &TokenStream,
    ) -> TokenStream {
        let mut generics = self.chart.generics.clone();
        generics.params.extend(
            lifetime.map(|name| syn::GenericParam::Lifetime(syn::LifetimeParam::new(name))),
        );
        let (params, ..) = generics.split_for_impl();
        let own = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        quote!(#[automatically_derived] impl #params #head where #(#own,)* #(#predicates,)* { #items })
    }

    /// `Soldier<T>`
    fn machine_type(&self) -> TokenStream {
        let name = self.chart.name();
        let (_, arguments, _) = self.chart.generics.split_for_impl();
        quote!(#name #arguments)
    }

    /// The types of the states' data, their remembered arguments and deferred events.
    fn value_types(&self) -> Vec<TokenStream> {
        let with_data = self
            .chart
            .state_ids()
            .filter(|state| *state != ROOT && !self.chart[*state].data.is_empty());
        let data = with_data.map(|state| self.part_type(state, Part::Data));
        let arguments = self.names.saved.keys().map(|state| self.arguments_type(*state));
        data.chain(arguments).chain(self.layout.has_defer.then(|| self.event_type())).collect()
    }

    fn child_types(&self) -> Vec<TokenStream> {
        let hosts = self.chart.state_ids().filter(|state| self.chart[*state].embed.is_some());
        hosts.map(|state| self.part_type(state, Part::Child)).collect()
    }

    /// `Type: Bound` for the types that are generic. Rustc checks the others where they are used.
    fn bounded(&self, types: Vec<TokenStream>, bound: &TokenStream) -> Vec<TokenStream> {
        let is_generic = |ty: &TokenStream| !self.generics_for(|| ty).params.is_empty();
        types.into_iter().filter(is_generic).map(|ty| quote!(#ty: #bound)).collect()
    }
}

/// What the run time calls a state.
fn number(state: StateId) -> Literal {
    Literal::usize_unsuffixed(state.0)
}
