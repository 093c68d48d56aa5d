//! Puts what the run time has read into the storage.
//!
//! The draft is a tuple: the machine's own record, the deferred events, the cells, and the
//! remembered arguments.

use proc_macro2::{Literal, Span, TokenStream};
use quote::quote;
use syn::{Index, Lifetime};

use super::number;
use crate::emit::names::Part;
use crate::emit::{Emitter, none, option, some};
use crate::lower::{Cell, Slot};
use crate::model::{ROOT, StateId};

/// Where the cells start in the draft.
const CELLS: usize = 2;

impl Emitter<'_> {
    pub(super) fn load(&self) -> TokenStream {
        let (names, rt, machine) = (&self.names, &self.rt, self.machine_type());
        let values = self.value_types().into_iter().chain(self.own_data_type());
        let types = values.map(|ty| self.guarded(&ty)).chain(self.child_types()).collect();
        let predicates = self.bounded(types, &quote!(__saving::Deserialize<'__de>));

        let own = self.record_arguments(ROOT);
        let (saved_event, event, capacity, unwrap) = match self.layout.has_defer {
            true => (
                self.guarded(&self.event_type()),
                self.event_type(),
                self.chart.options.deferred,
                quote!(saved.0),
            ),
            false => (quote!(__saving::NoData), quote!(()), 0, quote!(())),
        };
        let capacity = Literal::usize_unsuffixed(capacity);
        let first = [
            (option(quote!(__saving::Record<#own>)), none()),
            (quote!(#rt::Kept<#event, #capacity>), quote!(#rt::Kept::EMPTY)),
        ];
        let cells = names.cells.keys().map(|cell| (self.cell_type(*cell), self.blank(*cell)));
        let saved = names.saved.keys().map(|state| (option(self.arguments_type(*state)), none()));
        let (types, blanks): (Vec<_>, Vec<_>) = first.into_iter().chain(cells).chain(saved).unzip();
        let draft = quote!((#(#types,)*));

        let records = self.chart.state_ids().filter_map(|state| self.load_record(state));
        let arguments = names.saved.keys().enumerate().map(|(index, state)| {
            let ty = self.guarded(&self.arguments_type(*state));
            let value = some(quote!(<#ty as __saving::Deserialize>::deserialize(from)?.0));
            let (state, index) = (number(*state), self.arguments_index(index));
            quote!(#state => draft.#index = #value,)
        });
        let (result, ok, assemble) = (
            quote!(::core::result::Result<(), __D::Error>),
            quote!(::core::result::Result::Ok(())),
            self.assemble(),
        );
        let load_deferred = self.at_events(quote!(__saving::load_deferred(<Self as __saving::Planned>::PLAN, |saved: #saved_event| #unwrap, from)));
        let items = quote! {
            fn load_record<__D: __saving::Deserializer<'__de>>(draft: &mut #draft, state: usize, from: __saving::Reader<__D>) -> #result {
                match state { #(#records)* _ => { from.read::<__saving::NoData, __saving::NoMachine, 0>()?; } }
                #ok
            }
            fn load_arguments<__D: __saving::Deserializer<'__de>>(draft: &mut #draft, state: usize, from: __D) -> #result {
                match state { #(#arguments)* _ => { <__saving::NoData as __saving::Deserialize>::deserialize(from)?; } }
                #ok
            }
            fn load_deferred<__D: __saving::Deserializer<'__de>>(draft: &mut #draft, from: __D) -> #result {
                draft.1 = #load_deferred?;
                #ok
            }
            fn assemble(draft: #draft, notes: &[__saving::Notes]) -> ::core::option::Option<Self> { #assemble }
        };
        let count = Literal::usize_unsuffixed(self.chart.states.len());
        let deserialize = deserialize_fn(
            &quote!(__saving::load::<Self, #draft, __D>((#(#blanks,)*), &mut [__saving::Notes::NONE; #count], deserializer)),
        );
        let impls = [
            (quote!(__saving::Load<'__de, #draft> for #machine), items),
            (quote!(__saving::Deserialize<'__de> for #machine), deserialize),
        ];
        let lifetime = || Some(Lifetime::new("'__de", Span::call_site()));
        impls
            .iter()
            .map(|(head, items)| self.implement_where(lifetime(), head, &predicates, items))
            .collect()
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

    /// The generic arguments of a state's `Record`.
    fn record_arguments(&self, state: StateId) -> TokenStream {
        let own = &self.chart[state];
        let data = match state {
            ROOT => self.own_data_type(),
            _ => (!own.data.is_empty()).then(|| self.part_type(state, Part::Data)),
        };
        let data = data.map_or_else(|| quote!(__saving::NoData), |ty| self.guarded(&ty));
        let child = match own.embed {
            Some(_) => self.part_type(state, Part::Child),
            None => quote!(__saving::NoMachine),
        };
        let timers = Literal::usize_unsuffixed(self.chart.timers(state).count());
        quote!(#data, #child, #timers)
    }

    /// A state's fields, from `record`.
    fn recorded_parts(&self, state: StateId) -> TokenStream {
        let mut timers = (0..).map(Literal::usize_unsuffixed);
        let parts = self.names.states[state.0].parts.iter().map(|(part, field)| match part {
            Part::Data => quote!(#field: record.data.0,),
            Part::Timer(_) => {
                let index = timers.next();
                quote!(#field: record.timers[#index],)
            }
            Part::Stopwatch => quote!(#field: record.stopwatch,),
            Part::Child => quote!(#field: record.child,),
        });
        parts.collect()
    }

    fn load_record(&self, state: StateId) -> Option<TokenStream> {
        let (layout, zone) = (self.layout, self.layout.zone_of(state));
        let is_position =
            layout[zone].is_stored() && layout[zone].positions.binary_search(&state).is_ok();
        let (index, value) = if state == ROOT {
            (Index::from(0), some(quote!(record)))
        } else {
            let cell = layout.cell_of(state).or(is_position.then_some(Cell::Position(zone)))?;
            let (variant, parts) = (self.variant(cell, state), self.recorded_parts(state));
            (self.cell_index(cell), quote!(#variant { #parts }))
        };
        let (arguments, state) = (self.record_arguments(state), number(state));
        Some(quote!(#state => { let record = from.read::<#arguments>()?; draft.#index = #value; }))
    }

    fn assemble(&self) -> TokenStream {
        let (chart, names) = (self.chart, &self.names);
        let data = chart[ROOT].data.iter().map(|data| &chart[*data].field.name);
        let parts = self.recorded_parts(ROOT);
        let machine = self.machine_value(&quote!(#(#data: record.data.0.#data,)* #parts), |cell| {
            let index = self.cell_index(cell);
            quote!(draft.#index)
        });
        let slots = names.slots.iter().map(|(slot, field)| {
            let (state, method) = match *slot {
                Slot::Last(state) => (number(state), quote!(last)),
                Slot::Back(state) => (number(state), quote!(previous)),
            };
            quote!(machine.#field = notes[#state].#method();)
        });
        let arguments = names.saved.values().enumerate().map(|(index, (field, _))| {
            let index = self.arguments_index(index);
            quote!(machine.#field = draft.#index;)
        });
        let (kept, done) =
            (self.layout.has_defer.then_some(&names.deferred).into_iter(), some(quote!(machine)));
        quote! {
            let record = draft.0?;
            let mut machine = #machine;
            #(#slots)* #(#arguments)* #(machine.#kept = draft.1;)*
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
