//! The machine's struct, and the types of its fields.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::Visibility;

use super::names::Part;
use super::saving::is_serde;
use super::{Emitter, none, option};
use crate::model::{DataId, ROOT, StateId};
use crate::program::Cell;

impl Emitter<'_> {
    pub(super) fn machine(&self) -> TokenStream {
        let chart = self.chart;
        let vis = &chart.vis;
        let name = chart.name();
        let generics = &chart.generics;
        let bounds = &chart.generics.where_clause;
        let doc = self.documented(&chart[ROOT].docs, || "A state machine.".to_owned());
        let attrs = &chart.attrs;
        let derives = self.storage_derives();
        let other = &chart.derives.other;
        let other = (!other.is_empty()).then(|| quote!(#[derive(#(#other),*)]));
        let fields = self.machine_fields();
        let marker = self.marker_type(&fields).into_iter();
        let marker_name = &self.names.marker;
        // These derives are written by hand, so their imports might look unused.
        let own = &chart.derives;
        let replaced = [&own.default, &own.serialize, &own.deserialize].into_iter().flatten();
        let conditions = self.conditions();
        let imports = replaced.map(
            |path| quote!(#conditions #[allow(unused_imports)] const _: () = { use #path as _; };),
        );
        quote! {
            #(#imports)*
            #doc #derives #other #(#attrs)*
            #[allow(dead_code)]
            #vis struct #name #generics #bounds { #fields #(#marker_name: #marker,)* }
        }
    }

    fn machine_fields(&self) -> TokenStream {
        let chart = self.chart;
        let names = &self.names;
        let rt = &self.rt;
        let data =
            chart[ROOT].data.iter().map(|data| self.data_field(*data, &chart[*data].field.vis));
        let parts = self.part_fields(ROOT);
        let cells = names.cells.iter().map(|(cell, (field, _))| {
            let ty = self.cell_type(*cell);
            (field, if self.is_wrapped(*cell) { quote!(#rt::Poisonable<#ty>) } else { ty })
        });
        let lent = names.lent_children.values().map(|field| (field, quote!(bool)));
        let slots = names.slots.values().map(|field| (field, option(&names.id)));
        let saved = names
            .saved
            .iter()
            .map(|(state, (field, _))| (field, option(self.arguments_type(*state))));
        let event = self.event_type();
        let capacity = Literal::usize_unsuffixed(chart.options.deferred);
        let deferred =
            self.layout.has_defer.then(|| (&names.deferred, quote!(#rt::Kept<#event, #capacity>)));
        let (fields, types): (Vec<_>, Vec<_>) =
            cells.chain(slots).chain(saved).chain(lent).chain(deferred).unzip();
        quote!(#(#data,)* #parts #(#fields: #types,)*)
    }

    /// `Self { … }` with nothing remembered, the machine's own fields from `own`, and each cell from `cell`.
    pub(super) fn machine_value(
        &self,
        own: &TokenStream,
        cell: impl Fn(Cell) -> TokenStream,
    ) -> TokenStream {
        let names = &self.names;
        let rt = &self.rt;
        let cells = names
            .cells
            .iter()
            .map(|(which, (field, _))| (field, self.wrapped(*which, cell(*which))));
        let lent = names.lent_children.values().map(|field| (field, quote!(false)));
        let saved = names.saved.values().map(|(field, _)| field);
        let memory = names.slots.values().chain(saved).map(|field| (field, none()));
        let deferred = self.layout.has_defer.then(|| (&names.deferred, quote!(#rt::Kept::EMPTY)));
        let has_marker = !self.chart.generics.params.is_empty()
            && self.marker_type(&self.machine_fields()).is_some();
        let marker = has_marker.then(|| (&names.marker, quote!(::core::marker::PhantomData)));
        let (fields, values): (Vec<_>, Vec<_>) =
            cells.chain(memory).chain(lent).chain(deferred).chain(marker).unzip();
        quote!(Self { #own #(#fields: #values,)* })
    }

    pub(super) fn storage_derives(&self) -> Option<TokenStream> {
        let standard = &self.chart.derives.standard;
        (!standard.is_empty()).then(|| quote!(#[derive(#(#standard),*)]))
    }

    fn data_field(&self, data: DataId, vis: &Visibility) -> TokenStream {
        let field = &self.chart[data].field;
        let owner = &self.chart[self.chart[data].owner].name;
        let name = &field.name;
        let ty = &field.ty;
        // The machine's own struct has no serde derive to read these.
        let is_own = self.chart[data].owner == ROOT && self.serde_derives().is_some();
        let attrs: Vec<_> =
            field.attrs.iter().filter(|attr| !(is_own && is_serde(attr))).cloned().collect();
        let attrs = self.documented(&attrs, || format!("`{name}` of `{owner}`."));
        quote!(#attrs #vis #name: #ty)
    }

    pub(super) fn data_fields(&self, state: StateId) -> TokenStream {
        let fields =
            self.chart[state].data.iter().map(|data| self.data_field(*data, &self.chart.vis));
        quote!(#(#fields,)*)
    }

    pub(super) fn part_type(&self, state: StateId, part: Part) -> TokenStream {
        let rt = &self.rt;
        match (part, &self.names.states[state.0].data) {
            (Part::Data, Some((name, _))) => self.applied(name, || self.data_fields(state)),
            (Part::Timer(_), _) => quote!(#rt::Timer),
            (Part::Stopwatch, _) => quote!(#rt::Stopwatch),
            _ => self.chart[state].embed.as_ref().map(|embed| &embed.machine).to_token_stream(),
        }
    }

    fn part_fields(&self, state: StateId) -> TokenStream {
        let fields = self.names.states[state.0].parts.iter().map(|(part, name)| {
            let ty = self.part_type(state, *part);
            quote!(#name: #ty,)
        });
        fields.collect()
    }

    pub(super) fn arguments_type(&self, state: StateId) -> TokenStream {
        let types = self.chart.arguments(state).iter().map(|data| &self.chart[*data].field.ty);
        self.applied(&self.names.saved[&state].1, || quote!(#(#types)*))
    }

    fn arguments_struct(&self, state: StateId, name: &Ident) -> TokenStream {
        let arguments = self.chart.arguments(state);
        let types = arguments.iter().map(|data| &self.chart[*data].field.ty);
        let generics = self.generics_for(|| quote!(#(#types)*));
        let fields = self.serde_fields(arguments);
        let conditions = self.conditions();
        let derives = self.storage_derives();
        let serde = self.serde_derives();
        let bounds = &generics.where_clause;
        quote!(#conditions #derives #serde #[allow(dead_code)] struct #name #generics #bounds { #fields })
    }

    pub(super) fn cell_type(&self, cell: Cell) -> TokenStream {
        let contents = || {
            self.layout
                .occupants(cell)
                .iter()
                .map(|state| self.part_fields(*state))
                .collect::<TokenStream>()
        };
        self.applied(&self.names.cells[&cell].1, contents)
    }

    pub(super) fn storage_types(&self) -> TokenStream {
        let data = self.chart.state_ids().filter_map(|state| {
            Some(self.data_struct(state, &self.names.states[state.0].data.as_ref()?.0))
        });
        let is_view = |cell: &Cell| matches!(cell, Cell::Position(zone) if self.layout.is_plain(self.chart, *zone));
        let arguments =
            self.names.saved.iter().map(|(state, (_, name))| self.arguments_struct(*state, name));
        data.chain(arguments)
            .chain(
                self.layout.cells().filter(|cell| !is_view(cell)).map(|cell| self.cell_enum(cell)),
            )
            .collect()
    }

    fn data_struct(&self, state: StateId, name: &Ident) -> TokenStream {
        let vis = &self.chart.vis;
        let conditions = self.conditions();
        let derives = self.storage_derives();
        let fields = self.data_fields(state);
        let doc = self.documented(&[], || {
            format!(
                "The arguments and locals of `{}` in a [`{}`].",
                self.chart.path(state),
                self.label
            )
        });
        let generics = self.generics_for(|| &fields);
        let bounds = &generics.where_clause;
        let serde = self.serde_derives();
        quote!(#doc #conditions #derives #serde #[allow(dead_code)] #vis struct #name #generics #bounds { #fields })
    }

    fn cell_enum(&self, cell: Cell) -> TokenStream {
        let occupants = self.layout.occupants(cell);
        let variants = occupants.iter().map(|state| {
            let fields = self.layout.cell_of(*state).map(|_| self.part_fields(*state)).into_iter();
            let name = &self.names.states[state.0].variant;
            quote!(#name #({ #fields })*)
        });
        let can_be_inactive =
            !matches!(cell, Cell::Position(zone) if !self.layout[zone].can_be_inactive);
        let off = can_be_inactive.then_some(&self.names.off);
        let (_, name) = &self.names.cells[&cell];
        let generics = self.generics_for(|| {
            occupants.iter().map(|state| self.part_fields(*state)).collect::<TokenStream>()
        });
        let conditions = self.conditions();
        let derives = self.storage_derives();
        let bounds = &generics.where_clause;
        // A position that is wrapped or cast to a number is read by value, so it must be `Copy`.
        let is_numbered = matches!(cell, Cell::Position(zone) if self.is_numbered(zone));
        let derives = if self.is_wrapped(cell) || is_numbered {
            let plain = self.plain_derives();
            Some(quote!(#plain #[derive(Debug)]))
        } else {
            derives
        };
        quote!(#conditions #derives #[allow(dead_code)] enum #name #generics #bounds { #(#variants,)* #off })
    }
}
