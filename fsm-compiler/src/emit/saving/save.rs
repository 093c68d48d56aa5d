//! Shows the run time what is in the storage.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Path;

use super::number;
use crate::emit::names::Part;
use crate::emit::{Emitter, none, some};
use crate::model::{ROOT, StateId};
use crate::program::Slot;

impl Emitter<'_> {
    pub(super) fn save(&self, derive: &Path) -> TokenStream {
        let names = &self.names;
        let machine = self.machine_type();
        let types = [self.value_types(), self.child_types()].concat();
        let predicates =
            [self.bounded(types, &quote!(__saving::Serialize)), self.own_data_bounds()].concat();
        let records = self.chart.state_ids().filter_map(|state| self.save_record(state));
        let data = self.chart.state_ids().filter_map(|state| self.save_data(state));
        let memory = self.chart.state_ids().filter_map(|state| self.memory_of(state));
        let arguments = names.saved.iter().map(|(state, (field, _))| {
 let state = number(*state);
let found = some(quote!(arguments));
            quote!(#state => if let #found = &self.#field { return __saving::Serialize::serialize(arguments, to); })
        });
        let kept = self.layout.has_defer.then_some(&names.deferred);
        let has_deferred =
            kept.map_or_else(|| quote!(false), |kept| quote!(!self.#kept.as_slice().is_empty()));
        let save_deferred =
            kept.map(|kept| self.at_events(quote!(to.deferred(self.#kept.as_slice())?;)));
        let params = quote!(mut to: __saving::Writer<'_, __M>);
        let result = quote!(::core::result::Result<(), __M::Error>);
        let ok = quote!(::core::result::Result::Ok(()));
        let written = quote!(::core::result::Result<__S::Ok, __S::Error>);
        let missing = quote!(::core::result::Result::Err(__saving::interrupted(
            <Self as __saving::Planned>::PLAN
        )));
        let unheard_ends = (!names.lent_children.is_empty()).then(|| {
            let states = names.lent_children.keys().map(|state| number(*state));
            let tests = names.lent_children.keys().map(|state| self.child_end_unheard(*state));
            quote!(fn is_end_unheard(&self, state: usize) -> bool { match state { #(#states => #tests,)* _ => false } })
        });
        let items = quote! {
            #unheard_ends
            fn memory(&self, state: usize) -> __saving::Memory {
                match state { #(#memory)* _ => __saving::Memory::NONE }
            }
            fn has_deferred(&self) -> bool { #has_deferred }
            fn save_record<__M: __saving::SerializeMap>(&self, state: usize, #params) -> #result {
                match state { #(#records)* _ => {} }
                #ok
            }
            fn save_data<__S: __saving::Serializer>(&self, state: usize, to: __S) -> #written {
                match state { #(#data)* _ => {} }
                #missing
            }
            fn save_arguments<__S: __saving::Serializer>(&self, state: usize, to: __S) -> #written {
                match state { #(#arguments)* _ => {} }
                #missing
            }
            fn save_deferred<__M: __saving::SerializeMap>(&self, #params) -> #result {
                #save_deferred
                #ok
            }
        };
        let serialize = serialize_fn(&quote!(__saving::save(self, serializer)));
        [
            self.lend_own_data(derive),
            self.implement_where(None, &quote!(__saving::Save for #machine), &predicates, &items),
            self.implement_where(
                None,
                &quote!(__saving::Serialize for #machine),
                &predicates,
                &serialize,
            ),
        ]
        .into_iter()
        .collect()
    }

    /// `__Own(&machine)` serialises the machine's own data, through serde's `remote`.
    fn lend_own_data(&self, derive: &Path) -> TokenStream {
        let chart = self.chart;
        let fields = self.serde_fields(&chart[ROOT].data);
        if fields.is_empty() {
            return TokenStream::new();
        }
        let machine = self.machine_type();
        let label = &self.label;
        let predicates = self.own_data_bounds();
        let generics = &chart.generics;
        let remote = chart.name().to_string();
        let settings = &chart.derives.serde;
        let own = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let marker = self.marker_type(&fields).into_iter();
        let marker_name = &self.names.marker;
        let serialize = self.implement_where(
            None,
            &quote!(__saving::Serialize for __Own<'_, #machine>),
            &predicates,
            &serialize_fn(&quote!(__Fields::serialize(self.0, serializer))),
        );
        quote! {
            #[derive(#derive)]
            #[serde(remote = #remote, rename = #label, bound = "" #(, #settings)*)]
            struct __Fields #generics where #(#own,)* #(#predicates,)* {
                #fields
                #(#[serde(skip)] #marker_name: #marker,)*
            }
            struct __Own<'a, M>(&'a M);
            #serialize
        }
    }

    fn save_data(&self, state: StateId) -> Option<TokenStream> {
        if self.chart[state].data.is_empty() {
            return None;
        }
        let data = match state {
            ROOT => quote!(&__Own(self)),
            _ => self.names.part(state, Part::Data).to_token_stream(),
        };
        Some(self.with_parts(state, &quote!(return __saving::Serialize::serialize(#data, to);)))
    }

    fn save_record(&self, state: StateId) -> Option<TokenStream> {
        let own = &self.chart[state];
        let parts = &self.names.states[state.0].parts;
        if parts.iter().all(|(part, _)| *part == Part::Data) {
            return None;
        }
        let field = |part| self.names.part(state, part);
        let timers: Vec<_> =
            self.layout.own_timers(state).map(|timer| field(Part::Timer(timer))).collect();
        let timers = (!timers.is_empty()).then(|| quote!(to.timers(&[#(*#timers),*])?;));
        let stopwatch = own.has_stopwatch.then(|| field(Part::Stopwatch)).into_iter();
        let child = own.embed.as_ref().map(|embed| {
 let ty = &embed.machine;
let child = field(Part::Child);
            quote_spanned!(Span::call_site().located_at(embed.site.start)=> to.child::<#ty>(#child)?;)
        });
        Some(self.with_parts(state, &quote!(#timers #(to.stopwatch(#stopwatch)?;)* #child)))
    }

    /// The arm for a state, in whose body its fields are borrowed.
    fn with_parts(&self, state: StateId, body: &TokenStream) -> TokenStream {
        let (variant, place) = match self.layout.cell_of(state) {
            Some(cell) => (self.variant(cell, state), self.cell(cell)),
            None => (quote!(Self), quote!(*self)),
        };
        let fields = self.names.states[state.0].parts.iter().map(|(_, field)| field);
        let state = number(state);
        quote!(#state => if let #variant { #(#fields,)* .. } = &#place { #body })
    }

    fn memory_of(&self, state: StateId) -> Option<TokenStream> {
        let names = &self.names;
        let fsm = self.fsm;
        let slots =
            [Slot::LastChild(state), Slot::WayBack(state)].map(|slot| names.slots.get(&slot));
        let saved = names.saved.get(&state);
        if slots == [None, None] && saved.is_none() {
            return None;
        }
        let [last, previous] = slots.map(|slot| {
            slot.map_or_else(none, |slot| quote!(self.#slot.map(|id| #fsm::StateId::index(id) + 1)))
        });
        let has_arguments =
            saved.map_or_else(|| quote!(false), |(field, _)| quote!(self.#field.is_some()));
        let state = number(state);
        Some(
            quote!(#state => __saving::Memory { last: #last, previous: #previous, has_arguments: #has_arguments },),
        )
    }
}

pub(super) fn serialize_fn(body: &TokenStream) -> TokenStream {
    quote! {
        fn serialize<__S: __saving::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
            #body
        }
    }
}
