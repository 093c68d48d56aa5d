//! `DoorLocked` and its like: views whose type is the state, and whose methods are the events.
//!
//! Each method offers its event to a machine whose state the optimiser can see, so that only the
//! chosen rule's code is left.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Fields;

use super::Emitter;
use super::names::{Part, ident};
use crate::model::{Name, ROOT, StateId, snake_case};
use crate::program::{Cell, ZoneId};
use crate::syntax::unraw;
use crate::verify::Successors;

const POSITION: Cell = Cell::Position(ZoneId(0));

struct Views<'a> {
    e: &'a Emitter<'a>,
    successors: &'a Successors,
    /// `Door<T>`
    machine: TokenStream,
    /// Whether the machine is nothing but its state, so that a view need hold nothing.
    is_bare: bool,
}

impl Emitter<'_> {
    pub(super) fn typestate(&self, successors: &Successors) -> TokenStream {
        let chart = self.chart;
        let layout = self.layout;
        if layout.zones.len() > 1 || chart.is_leaf(ROOT) {
            return TokenStream::new();
        }
        let is_bare = chart.generics.params.is_empty()
            && !chart.state_ids().any(|state| crate::program::Layout::stores(chart, state))
            && self.names.slots.is_empty()
            && !layout.has_defer;
        let views = Views { e: self, successors, machine: self.generic(chart.name()), is_bare };
        let leaves = &layout.zones[0].positions;
        let forks = successors.forks().map(|(leaf, event)| {
            let state = &chart[leaf].name;
            let name = &chart.variants()[event].ident;
            let doc = format!("Where `{name}` leads from `{state}`.");
            views.choice(
                &ident(&chart.fork_name(leaf, event)),
                &doc,
                &successors.next[&(leaf, event)],
            )
        });
        leaves
            .iter()
            .map(|leaf| views.view(*leaf))
            .chain(forks)
            .chain([views.any(leaves)])
            .collect()
    }

    /// A type that has all the machine's generic parameters, as it is named in other types.
    fn generic(&self, name: &Ident) -> TokenStream {
        let (_, arguments, _) = self.chart.generics.split_for_impl();
        quote!(#name #arguments)
    }
}

impl Views<'_> {
    fn name(&self, state: StateId) -> Ident {
        ident(&self.e.chart.typed_name(state))
    }

    /// Everything of a type but its fields or variants.
    fn head(&self, doc: &str, keyword: &TokenStream, name: &Ident) -> TokenStream {
        let e = self.e;
        let chart = self.e.chart;
        let vis = &chart.vis;
        let generics = &chart.generics;
        let bounds = &chart.generics.where_clause;
        let conditions = e.conditions();
        let derives = e.storage_derives();
        let doc = format!(" {doc}");
        quote! {
            #[doc = #doc] #conditions #derives
            #[must_use = "this is the machine, which the method has taken by value"]
            #[allow(dead_code)]
            #vis #keyword #name #generics #bounds
        }
    }

    fn implement(
        &self,
        interface: &TokenStream,
        ty: &TokenStream,
        items: &TokenStream,
    ) -> TokenStream {
        let conditions = self.e.conditions();
        let (params, _, bounds) = self.e.chart.generics.split_for_impl();
        quote!(#conditions impl #params #interface for #ty #bounds { #items })
    }

    fn conversion(&self, from: &TokenStream, to: &TokenStream, body: &TokenStream) -> TokenStream {
        let function =
            quote!(#[inline] #[allow(unused_variables)] fn from(machine: #from) -> Self { #body });
        self.implement(&quote!(::core::convert::From<#from>), to, &function)
    }

    /// The view of `machine`, which is in this leaf.
    fn wrap(&self, leaf: StateId) -> TokenStream {
        let name = self.name(leaf);
        if self.is_bare { quote!(#name { machine: () }) } else { quote!(#name { machine }) }
    }

    /// The view of `machine`, in the enum `choice` if there is one.
    fn sort(&self, choice: Option<&Ident>, leaves: &BTreeSet<StateId>) -> TokenStream {
        let e = self.e;
        let rt = &e.rt;
        let label = &e.label;
        let states = &e.names.views[0];
        let arms = leaves.iter().map(|leaf| {
            let variant = &e.names.states[leaf.0].variant;
            let view = self.wrap(*leaf);
            let value =
                choice.map_or_else(|| view.clone(), |choice| quote!(#choice::#variant(#view)));
            quote!(#states::#variant => #value,)
        });
        let others = (leaves.len() < e.layout.zones[0].positions.len())
            .then(|| quote!(_ => #rt::unforeseen(#label),));
        quote!(match machine.state() { #(#arms)* #others })
    }

    fn view(&self, leaf: StateId) -> TokenStream {
        let e = self.e;
        let machine = &self.machine;
        let name = self.name(leaf);
        let ty = e.generic(&name);
        let plain = e.chart.name();
        let doc = format!(
            "A [`{}`] in `{}`, with a method for each event that it takes.",
            e.label,
            e.chart.path(leaf)
        );
        let head = self.head(&doc, &quote!(struct), &name);
        let (field, owned, borrowed) = if self.is_bare {
            let position = e.names.cells.get(&POSITION).map(|(field, _)| {
                let variant = e.wrapped(POSITION, e.variant(POSITION, leaf));
                quote!(#field: #variant)
            });
            (quote!(()), quote!(#plain { #position }), quote!(const { &#plain { #position } }))
        } else {
            (machine.clone(), quote!(machine.machine), quote!(&self.machine))
        };
        let id = e.id_of(leaf);
        let view = self.wrap(leaf);
        let conversions = [
            self.conversion(&ty, machine, &owned),
            self.implement(&quote!(::core::convert::TryFrom<#machine>), &ty, &quote! {
                type Error = #machine;
                #[inline]
                fn try_from(machine: #machine) -> ::core::result::Result<Self, #machine> {
                    if machine.is_in(#id) { ::core::result::Result::Ok(#view) } else { ::core::result::Result::Err(machine) }
                }
            }),
            self.implement(&quote!(::core::ops::Deref), &ty, &quote! {
                type Target = #machine;
                #[inline]
                fn deref(&self) -> &#machine { #borrowed }
            }),
        ];
        let methods = e.implement_for(&name, &self.methods(leaf));
        quote!(#head { machine: #field } #methods #(#conversions)*)
    }

    /// An enum of views.
    fn choice(&self, name: &Ident, doc: &str, leaves: &BTreeSet<StateId>) -> TokenStream {
        let e = self.e;
        let variants: Vec<_> = leaves.iter().map(|leaf| &e.names.states[leaf.0].variant).collect();
        let docs = leaves.iter().map(|leaf| format!(" `{}`", e.chart.path(*leaf)));
        let views = leaves.iter().map(|leaf| e.generic(&self.name(*leaf)));
        let unwrap = quote!(match machine { #(#name::#variants(view) => ::core::convert::From::from(view),)* });
        let head = self.head(doc, &quote!(enum), name);
        let conversion = self.conversion(&e.generic(name), &self.machine, &unwrap);
        quote!(#head { #(#[doc = #docs] #variants(#views),)* } #conversion)
    }

    fn any(&self, leaves: &[StateId]) -> TokenStream {
        let name = self.name(ROOT);
        let leaves = leaves.iter().copied().collect();
        let doc = format!("A [`{}`] as the view of whichever state it is in.", self.e.label);
        let conversion = self.conversion(
            &self.machine,
            &self.e.generic(&name),
            &self.sort(Some(&name), &leaves),
        );
        [self.choice(&name, &doc, &leaves), conversion].into_iter().collect()
    }

    fn methods(&self, leaf: StateId) -> TokenStream {
        let e = self.e;
        let chart = self.e.chart;
        let events = self.successors.next.range((leaf, 0)..=(leaf, usize::MAX));
        let events = events.map(|((_, event), next)| self.event(leaf, *event, next));
        let start = (self.successors.start.iter().eq([&leaf])).then(|| self.constructor(leaf));
        let data = chart
            .lineage(leaf)
            .filter_map(|state| Some((state, &e.names.states[state.0].data.as_ref()?.1)));
        let accessors = data.flat_map(|(state, method)| {
            [(method.clone(), quote!(&)), (format_ident!("{method}_mut"), quote!(&mut))]
                .map(|(method, borrow)| self.accessor(state, method, &borrow))
        });
        // An event keeps its name, since the rest can be had from the machine.
        let mut names = BTreeSet::new();
        let methods = events.chain(start).chain(accessors);
        methods.filter(|(name, _)| names.insert(unraw(name))).map(|(_, method)| method).collect()
    }

    fn accessor(&self, state: StateId, name: Ident, borrow: &TokenStream) -> (Ident, TokenStream) {
        let e = self.e;
        let vis = &e.chart.vis;
        let rt = &e.rt;
        let label = &e.label;
        let ty = e.part_type(state, Part::Data);
        let doc = format!(" The arguments and locals of `{}`.", e.chart.path(state));
        let method = quote! {
            #[doc = #doc]
            #[inline]
            #[must_use]
            #vis fn #name(#borrow self) -> #borrow #ty { self.machine.#name().unwrap_or_else(|| #rt::unforeseen(#label)) }
        };
        (name, method)
    }

    /// The context as parameters and as arguments, and what an async machine adds to both.
    fn lending(&self) -> [TokenStream; 4] {
        let e = self.e;
        let chart = self.e.chart;
        let params = (0..chart.context.len()).map(|index| e.lent_param(Name::Context(index), true));
        let names = &e.names.context;
        let (asyncness, wait) =
            if chart.is_async { (quote!(async), quote!(.await)) } else { (quote!(), quote!()) };
        [params.collect(), quote!(#(#names,)*), asyncness, wait]
    }

    fn constructor(&self, leaf: StateId) -> (Ident, TokenStream) {
        let chart = self.e.chart;
        let view = self.wrap(leaf);
        let [params, context, asyncness, wait] = self.lending();
        let fields = chart.arguments(ROOT).iter().map(|data| &chart[*data].field);
        let (names, types): (Vec<_>, Vec<_>) = fields.map(|field| (&field.name, &field.ty)).unzip();
        let vis = &chart.vis;
        let machine = &self.machine;
        let new = quote!(<#machine>::new(#(#names,)* #context) #wait);
        let (doc, result, body) = match &chart.error {
            Some(error) => (
                " Starts the machine.\n\n # Errors\n The first error that no `catch` rule takes.",
                quote!(::core::result::Result<Self, #error>),
                quote!(#new.map(|machine| #view)),
            ),
            None => (" Starts the machine.", quote!(Self), quote!(let machine = #new; #view)),
        };
        let method = quote! {
            #[doc = #doc]
            #[inline]
            #[allow(unused_variables, clippy::new_without_default)]
            #vis #asyncness fn new(#(#names: #types,)* #params) -> #result { #body }
        };
        (ident("new"), method)
    }

    fn event(&self, leaf: StateId, event: usize, next: &BTreeSet<StateId>) -> (Ident, TokenStream) {
        let e = self.e;
        let chart = self.e.chart;
        let machine = &self.machine;
        let variant = &chart.variants()[event];
        let [params, _, asyncness, _] = self.lending();
        let names = payload_names(&variant.fields);
        let types = variant.fields.iter().map(|field| &field.ty);
        let events = &e.names.event;
        let kind = &variant.ident;
        let members = variant.fields.members();
        let fork = (next.len() > 1).then(|| ident(&chart.fork_name(leaf, event)));
        let only = || self.name(next.first().copied().unwrap_or(leaf));
        let mut result = e.generic(&fork.clone().unwrap_or_else(only));
        let mut value = self.sort(fork.as_ref(), next);
        let mut doc = format!(" Handles `{kind}`.");
        if let Some(error) = &chart.error {
            let fsm = e.fsm;
            doc.push_str("\n\n # Errors\n The first error that no `catch` rule takes, with the view that the transition led to.");
            result = quote!(::core::result::Result<#result, #fsm::Failed<#error, #result>>);
            value = quote! {
                let next = #value;
                match work.error.take() {
                    ::core::option::Option::None => ::core::result::Result::Ok(next),
                    ::core::option::Option::Some(error) => ::core::result::Result::Err(#fsm::Failed { error, next }),
                }
            };
        }
        let mut name = ident(&snake_case(&unraw(kind)));
        name.set_span(name.span().located_at(kind.span()));
        let vis = &chart.vis;
        let reveal = self.reveal(leaf);
        let work = e.new_work();
        let event_type = e.event_type();
        let offer = e.offer_to(quote!(machine.)).into_iter();
        let docs = variant.attrs.iter().filter(|attr| attr.path().is_ident("doc"));
        let method = quote! {
            #(#docs)*
            #[doc = ""]
            #[doc = #doc]
            #[inline]
            #[allow(unused_mut, unused_variables, clippy::should_implement_trait, clippy::wrong_self_convention, clippy::new_ret_no_self)]
            #vis #asyncness fn #name(self, #(#names: #types,)* #params) -> #result {
                let event: #event_type = #events::#kind { #(#members: #names,)* };
                let mut machine = <#machine as ::core::convert::From<Self>>::from(self);
                #reveal
                #work
                #(#offer.outcome();)*
                #value
            }
        };
        (name, method)
    }

    /// Shows the optimiser which state `machine` is in.
    fn reveal(&self, leaf: StateId) -> Option<TokenStream> {
        let e = self.e;
        let (field, _) = e.names.cells.get(&POSITION).filter(|_| !self.is_bare)?;
        let rt = &e.rt;
        let label = &e.label;
        let position = e.position_pattern(leaf);
        Some(match e.layout.zones[0].can_be_inactive {
            true => quote!(let #position = machine.#field else { #rt::unforeseen(#label) };),
            false => {
                let position = e.wrapped(POSITION, e.variant(POSITION, leaf));
                quote!(machine.#field = #position;)
            }
        })
    }
}

/// Parameters with the macro's hygiene, so that they cannot clash with the context's.
fn payload_names(fields: &Fields) -> Vec<Ident> {
    let names = fields.iter().enumerate().map(|(index, field)| match &field.ident {
        Some(name) => unraw(name),
        None if fields.len() == 1 => "value".to_owned(),
        None => format!("value_{index}"),
    });
    names.map(|name| ident(&name)).collect()
}
