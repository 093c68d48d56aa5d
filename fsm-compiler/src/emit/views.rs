//! `SheepState` and the views of regions, and reading them off the machine.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Emitter;
use crate::model::{ROOT, StateId};
use crate::program::{Cell, ZoneId};

impl Emitter<'_> {
    pub(super) fn views(&self) -> TokenStream {
        self.layout.zone_ids().map(|zone| self.view_type(zone)).collect()
    }

    fn view_type(&self, zone: ZoneId) -> TokenStream {
        let chart = self.chart;
        let label = &self.label;
        let vis = &chart.vis;
        let name = &self.names.views[zone.0];
        let owner = self.layout[zone].owner;
        let doc = match owner {
            ROOT => self.documented(&[], || format!("Where a [`{label}`] is.")),
            _ => self.documented(&chart[owner].docs, || {
                format!("Where the region `{}` of a [`{label}`] is.", chart[owner].name)
            }),
        };
        let item = self.view_item(zone, name);
        let conditions = self.conditions();
        let derives = self.plain_derives();
        quote!(#doc #conditions #derives #[derive(Debug)] #[allow(dead_code)] #vis #item)
    }

    /// The `enum` or `struct`, under any name.
    pub(super) fn view_item(&self, zone: ZoneId, name: &impl ToTokens) -> TokenStream {
        let chart = self.chart;
        let owner = self.layout[zone].owner;
        let fields = |state: StateId, vis: TokenStream| {
            let fields = chart[state].children.iter().map(|region| {
                let doc =
                    self.documented(&chart[*region].docs, || format!("`{}`", chart.path(*region)));
                let field = &self.names.states[region.0].view_field;
                let ty = &self.names.views[self.layout.zone_of(*region).0];
                quote!(#doc #vis #field: #ty)
            });
            (!chart.is_leaf(state)).then(|| quote!({ #(#fields,)* }))
        };
        if self.layout[zone].positions == [owner] {
            let fields = fields(owner, quote!(pub)).unwrap_or_else(|| quote!(;));
            quote!(struct #name #fields)
        } else {
            let variants = self.layout[zone].positions.iter().map(|state| {
                let doc =
                    self.documented(&chart[*state].docs, || format!("`{}`", chart.path(*state)));
                let variant = &self.names.states[state.0].variant;
                let fields = fields(*state, TokenStream::new());
                quote!(#doc #variant #fields)
            });
            quote!(enum #name { #(#variants,)* })
        }
    }

    /// The view of an active zone.
    pub(super) fn view_value(&self, zone: ZoneId) -> TokenStream {
        let chart = self.chart;
        let name = &self.names.views[zone.0];
        let value = |state: StateId| {
            let fields = chart[state].children.iter().map(|region| {
                let field = &self.names.states[region.0].view_field;
                let view = self.view_value(self.layout.zone_of(*region));
                quote!(#field: #view)
            });
            let fields = (!chart.is_leaf(state)).then(|| quote!({ #(#fields,)* }));
            let variant = (state != self.layout[zone].owner)
                .then_some(&self.names.states[state.0].variant)
                .into_iter();
            quote!(#name #(::#variant)* #fields)
        };
        if self.layout[zone].is_stored() && self.layout.is_plain(chart, zone) {
            return self.cell(Cell::Position(zone));
        }
        self.by_position(zone, value)
    }
}
