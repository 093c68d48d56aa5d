//! The machine's public methods.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::names::{Names, Part};
use super::{Emitter, none, option, some};
use crate::model::{Events, Name, ROOT, StateId};
use crate::program::{Cell, EntryPoints, ProcId, ZoneId};

/// A method that runs the chart's code, and so takes context and may be async or fail.
struct Operation {
    doc: &'static str,
    name: TokenStream,
    params: TokenStream,
    result: TokenStream,
    statements: TokenStream,
    value: TokenStream,
}

impl Emitter<'_> {
    pub(super) fn api(&self) -> TokenStream {
        let operations = self.operations().into_iter().map(|operation| self.operation(operation));
        let accessors = self.chart.state_ids().map(|state| self.accessors(state));
        self.initial()
            .into_iter()
            .chain(self.diagrams())
            .chain(operations)
            .chain([self.queries()])
            .chain(accessors)
            .chain([self.final_accessors()])
            .collect()
    }

    fn initial(&self) -> Option<TokenStream> {
        let positions =
            self.program.and_then(|program| program.constant_start.as_deref()).unwrap_or_default();
        let cell = |cell| {
            let position =
                positions.iter().find(|state| Cell::Position(self.layout.zone_of(**state)) == cell);
            position.map_or_else(|| self.blank(cell), |state| self.variant(cell, *state))
        };
        let vis = &self.chart.vis;
        let value = self.is_constant.then(|| self.machine_value(&TokenStream::new(), cell))?;
        Some(quote! {
            /// The machine in its initial states.
            #vis const INITIAL: Self = #value;
        })
    }

    /// Calls an entry point, if there is anything to call.
    pub(super) fn run(
        &self,
        entry: impl Fn(&EntryPoints) -> Option<ProcId>,
        receiver: TokenStream,
        first: TokenStream,
    ) -> Option<TokenStream> {
        Some(self.call(entry(&self.program?.entry)?, &receiver, first))
    }

    /// Offers `event`, if the machine can be run.
    pub(super) fn offer_to(&self, receiver: TokenStream) -> Option<TokenStream> {
        let first = self.event_arguments(&receiver);
        self.run(|entry| entry.handle, receiver, first)
    }

    /// Statements that run an entry point on `self`, and put `binding` before its result.
    pub(super) fn run_to_end(
        &self,
        entry: impl Fn(&EntryPoints) -> Option<ProcId>,
        binding: &TokenStream,
    ) -> Option<TokenStream> {
        self.poisoning_unless_ended(|receiver| {
            self.run(entry, receiver, TokenStream::new()).map(|call| quote!(#binding #call;))
        })
    }

    /// Statements that offer `event`, and bind its `Handling` to `offered`.
    pub(super) fn offer(&self) -> TokenStream {
        let rt = &self.rt;
        let offer = |receiver| self.offer_to(receiver).map(|call| quote!(let offered = #call;));
        self.poisoning_unless_ended(offer)
            .unwrap_or_else(|| quote!(let offered = #rt::Handling::<_>::Unhandled(event);))
    }

    /// Statements that leave the new machine in `machine`.
    pub(super) fn start(&self) -> TokenStream {
        let rt = &self.rt;
        let names = self.chart.arguments(ROOT).iter().map(|data| &self.chart[*data].field.name);
        match self.run(|entry| entry.create, quote!(Self::), quote!(#(#names,)*)) {
            _ if self.is_constant && self.program.is_some() => quote!(let machine = Self::INITIAL;),
            Some(create) => {
                let begin =
                    self.run(|entry| entry.start, quote!(machine.), TokenStream::new()).into_iter();
                quote!(let mut machine = #create; #(#begin;)*)
            }
            None => quote!(let machine: Self = #rt::any();),
        }
    }

    /// Checks the time step, and runs `update` or `advance`.
    pub(super) fn pass_time(&self, entry: impl Fn(&EntryPoints) -> Option<ProcId>) -> TokenStream {
        let rt = &self.rt;
        let effects =
            self.program.and_then(|program| Some(&program[entry(&program.entry)?].effects));
        let ticks = effects.is_some_and(|effects| effects.ticks);
        let reads_step = effects.is_some_and(|effects| effects.lent.contains_key(&Name::TimeStep));
        let checks = self.names.step.iter().map(|dt| {
            let length = ticks.then(|| quote!(let step = #rt::step::<Self>(#dt);));
            let checked =
                (reads_step || !ticks).then(|| quote!(let #dt = #rt::checked_step::<Self>(#dt);));
            quote!(#length #checked)
        });
        let call = self.run_to_end(&entry, &TokenStream::new());
        quote!(#(#checks)* #call)
    }

    pub(super) fn new_work(&self) -> Option<TokenStream> {
        self.work_type()
            .map(|work| quote!(let work = &mut <#work as ::core::default::Default>::default();))
    }

    fn operations(&self) -> Vec<Operation> {
        let chart = self.chart;
        let fsm = self.fsm;
        let check = self.check_usable();
        let operation = |doc, name, params, statements| Operation {
            doc,
            name,
            params,
            statements,
            result: quote!(()),
            value: TokenStream::new(),
        };
        let arguments = chart.arguments(ROOT).iter().map(|data| &chart[*data].field);
        let (names, types): (Vec<_>, Vec<_>) =
            arguments.map(|field| (&field.name, &field.ty)).unzip();
        let mut operations = vec![Operation {
            result: quote!(Self),
            value: quote!(machine),
            ..operation(
                "Enters the initial states.",
                quote!(new),
                quote!(#(#names: #types,)*),
                self.start(),
            )
        }];
        if !matches!(chart.events, Events::None) {
            let event = self.event_type();
            let offer = self.offer();
            let view = &self.names.views[0];
            let check = check.as_ref().filter(|_| self.checking_proc().is_none());
            let handler = |doc, name| {
                operation(doc, name, quote!(&mut self, event: #event,), quote!(#check #offer))
            };
            operations.push(Operation {
                result: quote!(#fsm::Outcome),
                value: quote!(offered.outcome()),
                ..handler("Runs the rules that an event picks, and settles.", quote!(handle))
            });
            operations.push(Operation {
                result: quote!(::core::result::Result<#fsm::Outcome, #fsm::Refused<#event, #view>>),
                value: quote!(offered.or_refused(self)),
                ..handler(
                    "As `handle`, but gives back an event that is neither handled nor kept.",
                    quote!(try_handle),
                )
            });
        }
        let dt = chart.clock.as_ref().map(|_| self.lent_param(Name::TimeStep, true));
        let doc = "Runs one frame: `when` rules, `update` bodies, `then` rules and timers.";
        operations.push(operation(
            doc,
            quote!(update),
            quote!(&mut self, #dt),
            check.iter().cloned().chain([self.pass_time(|entry| entry.update)]).collect(),
        ));
        if dt.is_some() {
            let doc = "Moves the clocks and fires the timers that are due, and nothing else.";
            operations.push(operation(
                doc,
                quote!(advance),
                quote!(&mut self, #dt),
                check.iter().cloned().chain([self.pass_time(|entry| entry.advance)]).collect(),
            ));
        }
        let stop = self.run(|entry| entry.stop, quote!(self.), TokenStream::new()).into_iter();
        let rt = &self.rt;
        let check = check.map(|_| quote!(#rt::check_usable(&self);));
        operations.push(operation(
            "Runs the `exit` bodies of the active states.",
            quote!(stop),
            quote!(mut self,),
            quote!(#check #(#stop;)*),
        ));
        operations
    }

    fn operation(
        &self,
        Operation { doc, name, params, mut result, statements, mut value }: Operation,
    ) -> TokenStream {
        let chart = self.chart;
        let fsm = self.fsm;
        let mut doc = format!(" {doc}");
        if let Some(error) = &chart.error {
            doc.push_str("\n\n # Errors\n The first error that no `catch` rule takes. The transition still completes.");
            value = if value.is_empty() { quote!(()) } else { value };
            value = quote!(#fsm::runtime::Failure::or(work.error.take(), #value));
            result = quote!(::core::result::Result<#result, #error>);
        }
        let result = (!value.is_empty()).then(|| quote!(-> #result));
        let vis = &chart.vis;
        let asyncness = chart.is_async.then(|| quote!(async));
        let work = self.new_work();
        let context =
            (0..chart.context.len()).map(|index| self.lent_param(Name::Context(index), true));
        quote! {
            #[doc = #doc]
            #[inline]
            #[allow(unused_variables)]
            #vis #asyncness fn #name(#params #(#context)*) #result { #work #statements #value }
        }
    }

    fn queries(&self) -> TokenStream {
        let chart = self.chart;
        let fsm = self.fsm;
        let vis = &chart.vis;
        let view = &self.names.views[0];
        let id = &self.names.id;
        let state = self.view_value(ZoneId(0));
        let is_in = self.is_in();
        let leaves = self.leaves();
        let is_finished = self.is_finished();
        let types = chart.generics.type_params().map(|param| &param.ident);
        let captures = types.chain(chart.generics.const_params().map(|param| &param.ident));
        let check = self.check_usable();
        let deadline = chart.clock.iter().map(|clock| option(&clock.ty));
        quote! {
            /// The active states, to `match` on.
            #[inline]
            #[must_use]
            #vis fn state(&self) -> #view { #check #state }

            /// Whether a state is active.
            #[inline]
            #[must_use]
            #vis fn is_in(&self, id: #id) -> bool { #check #is_in }

            /// The active leaves, in written order.
            #[inline]
            #vis fn leaves(&self) -> impl ::core::iter::Iterator<Item = #id> + use<#(#captures),*> { #check #leaves }

            /// Whether the machine has reached its end.
            #[inline]
            #[must_use]
            #vis fn is_finished(&self) -> bool { #check #is_finished }

            #(
                /// The time until the next timer is due.
                #[inline]
                #[must_use]
                #vis fn next_deadline(&self) -> #deadline { #fsm::Machine::next_deadline(self) }
            )*
        }
    }

    fn accessors(&self, state: StateId) -> TokenStream {
        let names = &self.names.states[state.0];
        let data = names.data.iter().map(|(_, method)| {
            self.accessor(state, Part::Data, method, "The arguments and locals of")
        });
        data.chain(
            names
                .child
                .iter()
                .map(|method| self.accessor(state, Part::Child, method, "The machine embedded in")),
        )
        .collect()
    }

    fn accessor(&self, state: StateId, part: Part, method: &Ident, what: &str) -> TokenStream {
        let Some(cell) = self.layout.cell_of(state) else { return TokenStream::new() };
        let vis = &self.chart.vis;
        let doc = format!(" {what} `{}`, while it is active.", self.chart.path(state));
        let place = self.cell(cell);
        let variant = self.variant(cell, state);
        let field = self.names.part(state, part);
        let ty = self.part_type(state, part);
        let found = some(&field);
        let none = none();
        // The host must be able to tell an end that it has heard of from one that is new.
        let note_loan =
            self.names.lent_children.get(&state).filter(|_| part == Part::Child).map(|lent| {
                let has_finished = self.child_finished(state, None);
                quote!(self.#lent |= !#has_finished;)
            });
        let check = self.check_usable();
        let forms = [
            (method.clone(), quote!(&), None),
            (format_ident!("{method}_mut"), quote!(&mut), note_loan),
        ];
        let methods = forms.into_iter().map(|(method, borrow, note_loan)| {
            let result = option(quote!(#borrow #ty));
            quote! {
                #[doc = #doc]
                #[inline]
                #[must_use]
                #vis fn #method(#borrow self) -> #result {
                    #check #note_loan
                    match #borrow #place { #variant { #field, .. } => #found, _ => #none }
                }
            }
        });
        methods.collect()
    }

    /// For a host's `done Final(a, b)`.
    fn final_accessors(&self) -> TokenStream {
        let chart = self.chart;
        let accessors =
            chart.finals(ROOT).filter(|state| chart[*state].arity > 0).filter_map(|state| {
                let mut method = Names::final_accessor(&chart[state].name);
                let (_, data) = self.names.states[state.0].data.as_ref()?;
                method.set_span(proc_macro2::Span::call_site());
                let (vis, data, interrupted, found) = (
                    &chart.vis,
                    format_ident!("{data}_mut"),
                    self.interrupted(),
                    some(quote!(data)),
                );
                let (names, types): (Vec<_>, Vec<_>) = chart
                    .arguments(state)
                    .iter()
                    .map(|data| (&chart[*data].field.name, &chart[*data].field.ty))
                    .unzip();
                Some(quote! {
                    #[doc(hidden)]
                    #[inline]
                    #vis fn #method(&mut self) -> (#(&mut #types,)*) {
                        let #found = self.#data() else { #interrupted };
                        (#(&mut data.#names,)*)
                    }
                })
            });
        accessors.collect()
    }
}
