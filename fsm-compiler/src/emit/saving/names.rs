//! The id enum and the views serialise by name, in compact formats too.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::load::deserialize_fn;
use super::save::serialize_fn;
use crate::emit::{Emitter, none, some};
use crate::program::ZoneId;
use crate::syntax::unraw;

impl Emitter<'_> {
    pub(super) fn saved_names(&self) -> TokenStream {
        let id = self.serde_impls(
            &self.names.id,
            &quote!(serializer.serialize_str(Self::name(*self))),
            &quote!(__saving::load_id(deserializer)),
        );
        let views = self.layout.zone_ids().map(|zone| {
            let is_variant =
                |state: &_| self.chart.is_leaf(*state) && *state != self.layout[zone].owner;
            if self.layout[zone].positions.iter().all(is_variant) {
                self.view_of_leaves(zone)
            } else {
                self.view_with_regions(zone)
            }
        });
        quote!(#id #(#views)*)
    }

    fn serde_impls(&self, ty: &Ident, save: &TokenStream, load: &TokenStream) -> TokenStream {
        let derives = &self.chart.derives;
        let save = derives.serialize.iter().map(|_| serialize_fn(save));
        let load = derives.deserialize.iter().map(|_| deserialize_fn(load));
        quote! {
            #(#[automatically_derived] impl __saving::Serialize for #ty { #save })*
            #(#[automatically_derived] impl<'__de> __saving::Deserialize<'__de> for #ty { #load })*
        }
    }

    fn view_of_leaves(&self, zone: ZoneId) -> TokenStream {
        let view = &self.names.views[zone.0];
        let variants: Vec<_> = self.layout[zone]
            .positions
            .iter()
            .map(|state| &self.names.states[state.0].variant)
            .collect();
        let names: Vec<_> = variants.iter().map(|variant| unraw(variant)).collect();
        let found = variants.iter().map(|variant| some(quote!(Self::#variant)));
        let none = none();
        let label = unraw(view);
        self.serde_impls(
            view,
            &quote!(serializer.serialize_str(match self { #(Self::#variants => #names,)* })),
            &quote!(__saving::load_named(deserializer, #label, |name| match name { #(#names => #found,)* _ => #none })),
        )
    }

    /// As serde would derive it, and guarded as data is, since a derive numbers the variants.
    fn view_with_regions(&self, zone: ZoneId) -> TokenStream {
        let view = &self.names.views[zone.0];
        let derives = &self.chart.derives;
        let paths = derives.serialize.iter().chain(&derives.deserialize);
        let serde = self.serde_crate();
        let remote = view.to_string();
        let derives = quote!(#[derive(#(#paths),*)] #serde);
        let label = unraw(view);
        let mirror = self.view_item(zone, &quote!(__Mirror));
        let guarded = self.guarded(&quote!(__View));
        let impls = self.serde_impls(
            view,
            &quote!(__saving::Serialize::serialize(&__saving::Checked(__View(*self)), serializer)),
            &quote!(<#guarded as __saving::Deserialize>::deserialize(deserializer).map(|view| view.0.0)),
        );
        quote! {
            const _: () = {
                #derives #[serde(remote = #remote, rename = #label)] #mirror
                #derives #[serde(transparent)] struct __View(#[serde(with = "__Mirror")] #view);
                #impls
            };
        }
    }
}
