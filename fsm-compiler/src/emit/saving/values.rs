//! One enum for all of a chart's own types, so that the run time is compiled once for a machine and
//! not once for each state.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::number;
use crate::emit::Emitter;
use crate::emit::names::Part;
use crate::model::{ROOT, StateId};

/// As in the run time's `Part`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Data,
    Arguments,
    Child,
}

impl Kind {
    fn name(self) -> Ident {
        let name = match self {
            Self::Data => "Data",
            Self::Arguments => "Arguments",
            Self::Child => "Child",
        };
        Ident::new(name, Span::call_site())
    }

    fn variant_name(self, state: StateId) -> Ident {
        format_ident!("{}{}", self.name(), state.0)
    }

    /// `__Value::Data3`
    pub(super) fn variant(self, state: StateId) -> TokenStream {
        let name = self.variant_name(state);
        quote!(__Value::#name)
    }
}

/// The variants, and the type that each holds.
pub(super) struct Values(Vec<(Kind, StateId, TokenStream)>);

impl Values {
    /// The body of `load_value`. The run time asks only for parts that the plan lists.
    pub(super) fn load(&self) -> TokenStream {
        let arms = self.0.iter().map(|&(kind, state, ref ty)| {
 let part = kind.name();
let variant = kind.variant(state);
let state = number(state);
            quote!(__saving::Part::#part(#state) => __saving::load_value::<#ty, _, _>(from, #variant),)
        });
        quote!(match part { #(#arms)* _ => ::core::unreachable!() })
    }

    /// A closure. An embedded machine has no shape, because it checks its own data.
    pub(super) fn has_shape(&self) -> TokenStream {
        let checked = self.0.iter().filter(|(kind, ..)| *kind != Kind::Child);
        let variants = checked.map(|(kind, state, _)| kind.variant(*state));
        quote!(|value, shape| match value { #(#variants(value) => __saving::has_shape(value, shape),)* _ => true })
    }

    fn variants(&self) -> TokenStream {
        let variants = self.0.iter().map(|(kind, state, ty)| {
            let name = kind.variant_name(*state);
            quote!(#name(#ty),)
        });
        variants.collect()
    }
}

impl Emitter<'_> {
    pub(super) fn values(&self) -> Values {
        let values = self.chart.state_ids().flat_map(|state| {
            let own = &self.chart[state];
            let data = match state {
                ROOT => self.own_data_type(),
                _ => (!own.data.is_empty()).then(|| self.part_type(state, Part::Data)),
            };
            let is_kept = self.names.saved.contains_key(&state);
            let types = [
                (Kind::Data, data),
                (Kind::Arguments, is_kept.then(|| self.arguments_type(state))),
                (Kind::Child, own.embed.is_some().then(|| self.part_type(state, Part::Child))),
            ];
            types.into_iter().filter_map(move |(kind, ty)| Some((kind, state, ty?)))
        });
        Values(values.collect())
    }

    pub(super) fn value_type(&self, values: &Values) -> TokenStream {
        self.applied(&Ident::new("__Value", Span::call_site()), || values.variants())
    }

    pub(super) fn value_enum(&self, values: &Values) -> TokenStream {
        let variants = values.variants();
        let generics = self.generics_for(|| &variants);
        let bounds = &generics.where_clause;
        quote!(enum __Value #generics #bounds { #variants })
    }
}
