//! Hands arguments, locals and events to the user's serde derives, with their `#[serde(…)]`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Lit, Meta, Token, WherePredicate};

use crate::emit::Emitter;
use crate::model::{DataId, Field, ROOT};
use crate::syntax::words_in;

pub fn is_serde(attr: &Attribute) -> bool {
    attr.path().is_ident("serde")
}

fn own_data_name() -> Ident {
    Ident::new("__Data", Span::call_site())
}

impl Emitter<'_> {
    /// For a struct of arguments or locals.
    pub(in crate::emit) fn serde_derives(&self) -> Option<TokenStream> {
        let derives = &self.chart.derives;
        let paths: Vec<_> = derives.serialize.iter().chain(&derives.deserialize).collect();
        let settings = &derives.serde;
        (!paths.is_empty()).then(|| quote!(#[derive(#(#paths),*)] #(#[serde(#settings)])*))
    }

    /// `#[serde(crate = "…")]`, the one setting that is about more than data.
    pub(super) fn serde_crate(&self) -> TokenStream {
        let settings = self.chart.derives.serde.iter().filter(|meta| meta.path().is_ident("crate"));
        quote!(#(#[serde(#settings)])*)
    }

    /// The derives that an event enum lacks for its deferred events to be saved.
    pub(in crate::emit) fn event_derives(&self, attrs: &[Attribute]) -> Option<TokenStream> {
        let derives = &self.chart.derives;
        let mut written = std::collections::BTreeSet::new();
        attrs.iter().for_each(|attr| words_in(attr, &mut written));
        let wanted = [("Serialize", &derives.serialize), ("Deserialize", &derives.deserialize)];
        let missing = wanted.into_iter().filter(|(name, _)| !written.contains(*name));
        let missing: Vec<_> = missing.filter_map(|(_, path)| path.as_ref()).collect();
        let serde = (!written.contains("crate")).then(|| self.serde_crate());
        (self.layout.has_defer && !missing.is_empty())
            .then(|| quote!(#[derive(#(#missing),*)] #serde))
    }

    /// Private fields with no attributes but serde's.
    pub(in crate::emit) fn serde_fields(&self, data: &[DataId]) -> TokenStream {
        let is_saved = self.serde_derives().is_some();
        let fields = data.iter().map(|data| {
            let Field { attrs, name, ty, .. } = &self.chart[*data].field;
            let attrs = attrs.iter().filter(|attr| is_saved && is_serde(attr));
            quote!(#(#attrs)* #name: #ty,)
        });
        fields.collect()
    }

    /// The machine's own data are fields of the machine, so they load through a struct of their own.
    pub(super) fn own_data_struct(&self) -> TokenStream {
        let fields = self.serde_fields(&self.chart[ROOT].data);
        if fields.is_empty() || self.chart.derives.deserialize.is_none() {
            return TokenStream::new();
        }
        let name = own_data_name();
        let derives = self.serde_derives();
        let generics = self.generics_for(|| &fields);
        let label = &self.label;
        let bounds = &generics.where_clause;
        quote!(#derives #[serde(rename = #label)] struct #name #generics #bounds { #fields })
    }

    pub(super) fn own_data_type(&self) -> Option<TokenStream> {
        let fields = self.serde_fields(&self.chart[ROOT].data);
        (!fields.is_empty()).then(|| self.applied(&own_data_name(), || fields))
    }

    /// What it takes to serialise the machine's own data where they are.
    pub(super) fn own_data_bounds(&self) -> Vec<TokenStream> {
        let mut predicates = Vec::new();
        for Field { attrs, ty, .. } in self.chart[ROOT].data.iter().map(|id| &self.chart[*id].field)
        {
            let settings: Vec<_> = attrs
                .iter()
                .filter(|attr| is_serde(attr))
                .flat_map(|attr| list(&attr.meta))
                .collect();
            let is_custom = ["skip", "skip_serializing", "with", "serialize_with", "bound"]
                .iter()
                .any(|name| settings.iter().any(|meta| meta.path().is_ident(name)));
            let generics = self.generics_for(|| ty);
            if !is_custom && generics.params.len() > generics.lifetimes().count() {
                predicates.push(quote!(#ty: __saving::Serialize));
            }
            let bounds = settings.iter().filter(|meta| meta.path().is_ident("bound"));
            predicates.extend(bounds.flat_map(serialize_bounds));
        }
        predicates
    }
}

fn list(meta: &Meta) -> Punctuated<Meta, Token![,]> {
    let parsed =
        meta.require_list().and_then(|list| list.parse_args_with(Punctuated::parse_terminated));
    parsed.unwrap_or_default()
}

/// From `bound = "…"` or `bound(serialize = "…")`. Serde reports one that is malformed.
fn serialize_bounds(meta: &Meta) -> Vec<TokenStream> {
    if let Meta::NameValue(pair) = meta
        && let Expr::Lit(value) = &pair.value
        && let Lit::Str(text) = &value.lit
    {
        let parsed = text.parse_with(Punctuated::<WherePredicate, Token![,]>::parse_terminated);
        return parsed.iter().flatten().map(ToTokens::to_token_stream).collect();
    }
    let halves = list(meta);
    halves
        .iter()
        .filter(|half| half.path().is_ident("serialize"))
        .flat_map(serialize_bounds)
        .collect()
}
