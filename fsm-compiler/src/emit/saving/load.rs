//! Puts what the run time has read into the storage.
//!
//! The draft is a tuple: the machine's own record, the deferred events, the cells, the
//! remembered arguments, and the flags for embedded machines whose ends are unheard.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use syn::{Index, Lifetime};

use super::number;
use super::values::Kind;
use crate::emit::names::Part;
use crate::emit::{Emitter, none, option, some};
use crate::model::{ROOT, StateId};
use crate::program::{Cell, Slot};

/// Where the cells start in the draft.
const CELLS: usize = 2;

impl Emitter<'_> {
    pub(super) fn load(&self) -> TokenStream {
        let names = &self.names;
        let rt = &self.rt;
        let machine = self.machine_type();
        let values = self.values();
        let serializes = self.chart.derives.serialize.is_some();
        let data: Vec<_> = self.value_types().into_iter().chain(self.own_data_type()).collect();
        let readable = [data.clone(), self.child_types()].concat();
        let mut predicates = self.bounded(readable, &quote!(__saving::Deserialize<'__de>));
        if serializes {
            predicates.extend(self.bounded(data, &quote!(__saving::Serialize)));
        }

        let (event, capacity) = match self.layout.has_defer {
            true => (self.event_type(), self.chart.options.deferred),
            false => (quote!(__saving::IgnoredAny), 0),
        };
        let capacity = Literal::usize_unsuffixed(capacity);
        let own = self.own_parts().into_iter().map(|(ty, _)| ty);
        let first = [
            (option(quote!((#(#own,)*))), none()),
            (quote!(#rt::Kept<#event, #capacity>), quote!(#rt::Kept::EMPTY)),
        ];
        let cells = names.cells.keys().map(|cell| (self.cell_type(*cell), self.blank(*cell)));
        let saved = names.saved.keys().map(|state| (option(self.arguments_type(*state)), none()));
        let lent = names.lent_children.keys().map(|_| (quote!(bool), quote!(false)));
        let (types, blanks): (Vec<_>, Vec<_>) =
            first.into_iter().chain(cells).chain(saved).chain(lent).unzip();

        let records = self.chart.state_ids().filter_map(|state| self.keep_record(state));
        let arguments = names.saved.keys().enumerate().map(|(index, state)| {
            let variant = Kind::Arguments.variant(*state);
            let index = self.arguments_index(index);
            let arguments = some(quote!(arguments));
            quote!(#variant(arguments) => draft.#index = #arguments,)
        });
        let value = self.value_type(&values);
        let load_value = values.load();
        let assemble = self.assemble();
        let has_shape = if serializes { some(values.has_shape()) } else { none() };
        let event_has_shape = match serializes && self.layout.has_defer {
            true => some(quote!(__saving::has_shape::<#event>)),
            false => none(),
        };
        let load_deferred = self.at_events(quote!(__saving::load_deferred(<Self as __saving::Planned>::PLAN, #event_has_shape, form, from)));
        let items = quote! {
            type Draft = (#(#types,)*);
            const BLANK: Self::Draft = (#(#blanks,)*);
            const HAS_SHAPE: __saving::HasShape<#value> = #has_shape;
            fn load_value<__D: __saving::Deserializer<'__de>>(part: __saving::Part, from: __D) -> ::core::result::Result<#value, __D::Error> {
                #load_value
            }
            fn load_deferred<__D: __saving::Deserializer<'__de>>(draft: &mut Self::Draft, form: __saving::Form, from: __D) -> ::core::result::Result<(), __D::Error> {
                draft.1 = #load_deferred?;
                ::core::result::Result::Ok(())
            }
            fn keep_record(draft: &mut Self::Draft, state: usize, record: __saving::Record<'_, #value>) {
                match state { #(#records)* _ => {} }
            }
            fn keep_arguments(draft: &mut Self::Draft, arguments: #value) {
                match arguments { #(#arguments)* _ => {} }
            }
            fn assemble(draft: Self::Draft, memory: &[__saving::Memory]) -> ::core::option::Option<Self> { #assemble }
        };
        let timers = self.chart.state_ids().map(|state| self.chart.timers(state).count());
        let [states, memorable, timers] =
            [self.chart.states.len(), self.memorable().count(), timers.max().unwrap_or(0)]
                .map(Literal::usize_unsuffixed);
        let deserialize = deserialize_fn(
            &quote!(__saving::load::<Self, #value, __D, { __saving::words_for(#states) }, #memorable, #timers>(deserializer)),
        );
        let impls = [
            (quote!(__saving::Load<'__de, #value> for #machine), items),
            (quote!(__saving::Deserialize<'__de> for #machine), deserialize),
        ];
        let lifetime = || Some(Lifetime::new("'__de", Span::call_site()));
        let impls = impls
            .iter()
            .map(|(head, items)| self.implement_where(lifetime(), head, &predicates, items));
        impls.chain([self.value_enum(&values)]).collect()
    }

    /// The wrapper that keeps a compact format from misreading a value.
    pub(super) fn guarded(&self, ty: &TokenStream) -> TokenStream {
        match self.chart.derives.serialize {
            Some(_) => quote!(__saving::Checked<#ty>),
            None => quote!(__saving::ByName<#ty>),
        }
    }

    fn cell_index(&self, cell: Cell) -> Index {
        Index::from(CELLS + self.names.cells.range(..cell).count())
    }

    fn arguments_index(&self, index: usize) -> Index {
        Index::from(CELLS + self.names.cells.len() + index)
    }

    fn lent_index(&self, state: StateId) -> Index {
        self.arguments_index(
            self.names.saved.len() + self.names.lent_children.range(..state).count(),
        )
    }

    /// Each field that a state stores, and its value from `keep_record`'s locals.
    fn recorded_parts(&self, state: StateId) -> impl Iterator<Item = (Part, &Ident, TokenStream)> {
        let mut timers = (0..).map(Literal::usize_unsuffixed);
        self.names.states[state.0].parts.iter().map(move |(part, field)| {
            let value = match part {
                Part::Data => quote!(data),
                Part::Timer(_) => {
                    let index = timers.next();
                    quote!(record.timers.get(#index))
                }
                Part::Stopwatch => quote!(record.stopwatch),
                Part::Child => quote!(child),
            };
            (*part, field, value)
        })
    }

    /// The types and values of the machine's own record in the draft, with the data last.
    fn own_parts(&self) -> Vec<(TokenStream, TokenStream)> {
        let parts =
            self.recorded_parts(ROOT).map(|(part, _, value)| (self.part_type(ROOT, part), value));
        parts.chain(self.own_data_type().map(|ty| (ty, quote!(data)))).collect()
    }

    fn keep_record(&self, state: StateId) -> Option<TokenStream> {
        let layout = self.layout;
        let zone = self.layout.zone_of(state);
        let own = &self.chart[state];
        let is_position =
            layout[zone].is_stored() && layout[zone].positions.binary_search(&state).is_ok();
        let (index, value) = if state == ROOT {
            let parts = self.own_parts().into_iter().map(|(_, value)| value);
            (Index::from(0), some(quote!((#(#parts,)*))))
        } else {
            let cell = layout.cell_of(state).or(is_position.then_some(Cell::Position(zone)))?;
            let parts = self.recorded_parts(state).map(|(_, field, value)| quote!(#field: #value));
            let variant = self.variant(cell, state);
            (self.cell_index(cell), quote!(#variant { #(#parts,)* }))
        };
        let values = [
            (!own.data.is_empty()).then(|| (Kind::Data, quote!(data))),
            own.embed.is_some().then(|| (Kind::Child, quote!(child))),
        ];
        let keep = values.into_iter().flatten().fold(
            quote!(draft.#index = #value;),
            |keep, (kind, name)| {
                let variant = kind.variant(state);
                let found = some(quote!(#variant(#name)));
                quote!(if let #found = record.#name { #keep })
            },
        );
        let lent = self.names.lent_children.get(&state).map(|_| self.lent_index(state)).into_iter();
        let state = number(state);
        Some(quote!(#state => { #(draft.#lent = record.is_end_unheard;)* #keep }))
    }

    fn assemble(&self) -> TokenStream {
        let chart = self.chart;
        let names = &self.names;
        let parts = &names.states[ROOT.0].parts;
        let data = chart[ROOT].data.iter().map(|data| &chart[*data].field.name);
        let indices = (0..parts.len()).map(Index::from);
        let last = Index::from(parts.len());
        let parts = parts.iter().map(|(_, field)| field);
        let own = quote!(#(#data: own.#last.#data,)* #(#parts: own.#indices,)*);
        let machine = self.machine_value(&own, |cell| {
            let index = self.cell_index(cell);
            quote!(draft.#index)
        });
        let slots = self.memorable().enumerate().flat_map(|(index, state)| {
            let slots =
                [(Slot::LastChild(state), quote!(last)), (Slot::WayBack(state), quote!(previous))];
            slots.into_iter().filter_map(move |(slot, method)| {
                let field = names.slots.get(&slot)?;
                Some(quote!(machine.#field = memory[#index].#method();))
            })
        });
        let arguments = names.saved.values().enumerate().map(|(index, (field, _))| {
            let index = self.arguments_index(index);
            quote!(machine.#field = draft.#index;)
        });
        let lent = names.lent_children.iter().map(|(state, field)| {
            let index = self.lent_index(*state);
            quote!(machine.#field = draft.#index;)
        });
        let kept = self.layout.has_defer.then_some(&names.deferred).into_iter();
        let done = some(quote!(machine));
        quote! {
            let own = draft.0?;
            let mut machine = #machine;
            #(#slots)* #(#arguments)* #(#lent)* #(machine.#kept = draft.1;)*
            #done
        }
    }
}

pub(super) fn deserialize_fn(body: &TokenStream) -> TokenStream {
    quote! {
        fn deserialize<__D: __saving::Deserializer<'__de>>(deserializer: __D) -> ::core::result::Result<Self, __D::Error> {
            #body
        }
    }
}
