//! Building, remembering and leaving what states store.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::Body;
use super::scope::Needs;
use crate::emit::diagnostics::span_at;
use crate::emit::names::Part;
use crate::emit::some;
use crate::model::{Code, DataId, ROOT, StateId};
use crate::program::{Arguments, ProcId, Slot, WayBack};

impl Body<'_> {
    fn data_local(&self, data: DataId) -> proc_macro2::Ident {
        self.e.names.local(self.e.chart[data].owner, &self.e.chart[data].field.name)
    }

    pub(super) fn argument_params(&self, state: StateId) -> TokenStream {
        let params = self.e.chart.arguments(state).iter().map(|data| {
            let local = self.data_local(*data);
            let ty = &self.e.chart[*data].field.ty;
            quote!(mut #local: #ty,)
        });
        params.collect()
    }

    pub(super) fn enter(&self, proc: ProcId, arguments: Arguments) -> TokenStream {
        let e = self.e;
        let state = self.program[proc].state;
        let data = e.chart.arguments(state);
        let values: Vec<_> = data
            .iter()
            .map(|data| match arguments {
                Arguments::Given(choice) => self.argument(choice, *data),
                _ => self.cloned(*data, &quote::ToTokens::to_token_stream(&self.data_local(*data))),
            })
            .collect();
        let call = e.call(proc, &quote!(self.), quote!(#(#values,)*));
        let (Arguments::Saved, Some((field, ty))) = (arguments, e.names.saved.get(&state)) else {
            return quote!(#call;);
        };
        let locals = data.iter().map(|data| self.data_local(*data));
        let interrupted = e.interrupted();
        let names = data.iter().map(|data| &e.chart[*data].field.name);
        let pattern = some(quote!(#ty { #(#names: #locals,)* }));
        quote!({ let #pattern = &self.#field else { #interrupted }; #call; })
    }

    /// Placed at the argument's type, so that a missing `Clone` is reported there, once.
    fn cloned(&self, data: DataId, reference: &TokenStream) -> TokenStream {
        let rt = &self.e.rt;
        let ty = &self.e.chart[data].field.ty;
        quote_spanned!(span_at(ty.span())=> <#ty as #rt::Remembered>::again(#reference))
    }

    pub(super) fn save_arguments(&self, state: StateId) -> TokenStream {
        let Some((field, ty)) = self.e.names.saved.get(&state) else { return TokenStream::new() };
        let borrow = self.borrow(&Needs::from([(state, [Part::Data].into())]));
        let values = self.e.chart.arguments(state).iter().map(|data| {
            let place = self.data_place(*data);
            let name = &self.e.chart[*data].field.name;
            let value = self.cloned(*data, &quote!(&#place));
            quote!(#name: #value)
        });
        let value = some(quote!(#ty { #(#values,)* }));
        quote!({ #borrow self.#field = #value; })
    }

    /// The way back that a state gets when it is entered from this sibling.
    pub(super) fn way_back_from(&self, sibling: StateId) -> TokenStream {
        if !self.e.layout.memory.is_held(sibling) {
            return some(self.e.id_of(sibling));
        }
        let inherited = &self.e.names.slots[&Slot::WayBack(sibling)];
        quote!(self.#inherited)
    }

    pub(super) fn set_way_back(&self, state: StateId, way: WayBack) -> TokenStream {
        let e = self.e;
        let rt = &e.rt;
        let field = &e.names.slots[&Slot::WayBack(state)];
        let start = match way {
            WayBack::From(sibling) => self.way_back_from(sibling),
            WayBack::FoundBy(proc) => self.call(proc),
        };
        // A way that ends at the sibling cannot lead back here.
        if matches!(way, WayBack::From(sibling) if !e.layout.memory.has_way_back(sibling)) {
            return quote!(self.#field = #start;);
        }
        let id = e.id_of(state);
        let next = e.names.about("way_back_in", ROOT);
        quote! {
            let way_back = #start;
            if !#rt::leads_back_to(#id, way_back, |state| self.#next(state)) { self.#field = way_back; }
        }
    }

    pub(super) fn init(&self, state: StateId) -> TokenStream {
        let chart = self.e.chart;
        let rt = &self.e.rt;
        let late = self.late();
        let stopwatch =
            chart[state].has_stopwatch.then(|| self.handle(state, Part::Stopwatch)).into_iter();
        let locals = chart[state].data.iter().filter_map(|data| {
            let local = self.data_local(*data);
            let ty = &chart[*data].field.ty;
            let value = self.expression(chart[*data].value.as_ref()?);
            Some(quote!(let mut #local: #ty = #value;))
        });
        quote!(#(let #stopwatch = #rt::Stopwatch(#late);)* #(#locals)*)
    }

    pub(super) fn store(&self, state: StateId) -> TokenStream {
        let e = self.e;
        let names = &self.e.names.states[state.0];
        let data = e.chart[state].data.iter().map(|data| {
            let field = &e.chart[*data].field.name;
            let local = self.data_local(*data);
            quote!(#field: #local,)
        });
        let data: TokenStream = data.collect();
        let parts = names.parts.iter().map(|(part, field)| match (part, &names.data) {
            (Part::Data, Some((ty, _))) => quote!(#field: #ty { #data },),
            _ => {
                let local = self.handle(state, *part);
                quote!(#field: #local,)
            }
        });
        let parts: TokenStream = parts.collect();
        let Some(cell) = e.layout.cell_of(state) else {
            return self.sealed(e.machine_value(&quote!(#data #parts), |cell| e.blank(cell)));
        };
        let place = e.cell(cell);
        let variant = e.variant(cell, state);
        quote!(#place = #variant { #parts };)
    }

    pub(super) fn exit(&mut self, state: StateId, code: &Code) -> TokenStream {
        let borrow = self.borrow(&self.needs([code]));
        let names = code.uses.iter().map(|used| match used.name {
            crate::model::Name::Data(_) => self.name_value(used),
            lent => quote::ToTokens::to_token_stream(&self.e.lent(lent).0),
        });
        let elapsed = code.reads_stopwatch().then(|| self.elapsed(state)).into_iter();
        let work = self.e.needs_work(code).then(|| quote!(work));
        let function = self.e.names.about("exit", state);
        let wait = (self.e.chart.is_async && code.source.may_wait).then(|| quote!(.await));
        let call = quote!(Self::#function(#(#names,)* #(#elapsed,)* #work) #wait;);
        if borrow.is_empty() { call } else { quote!({ #borrow #call }) }
    }
}
