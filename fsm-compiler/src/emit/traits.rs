//! The impls through which generic code and hosts use the machine.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};

use super::diagnostics::{respan_shallow, span_at};
use super::{Emitter, none, option, some};
use crate::model::ROOT;
use crate::program::{EntryPoints, ProcId};
use crate::syntax::name_anonymous_types;

impl Emitter<'_> {
    pub(super) fn traits(&self) -> TokenStream {
        [
            self.default(),
            self.endings().unwrap_or_default(),
            self.machine_trait(),
            self.operation_traits(),
        ]
        .into_iter()
        .collect()
    }

    /// `impl Trait for Machine { … }`, with further generic parameters.
    pub(super) fn implement_trait(
        &self,
        name: &TokenStream,
        extra: &[TokenStream],
        items: &TokenStream,
    ) -> TokenStream {
        let machine = self.chart.name();
        let conditions = self.conditions();
        let mut generics = self.chart.generics.clone();
        generics.params.extend(
            extra.iter().filter_map(|param| syn::parse2::<syn::GenericParam>(param.clone()).ok()),
        );
        let (params, ..) = generics.split_for_impl();
        let (_, arguments, bounds) = self.chart.generics.split_for_impl();
        quote!(#conditions #[automatically_derived] impl #params #name for #machine #arguments #bounds { #items })
    }

    fn default(&self) -> TokenStream {
        let rt = &self.rt;
        let value = match &self.chart.derives.default {
            _ if self.is_constant => quote!(Self::INITIAL),
            _ if self.chart.starts_unaided() => quote!(Self::new()),
            Some(_) => quote!(#rt::any()),
            None => return TokenStream::new(),
        };
        self.implement_trait(
            &quote!(::core::default::Default),
            &[],
            &quote!(#[inline] fn default() -> Self { #value }),
        )
    }

    /// Each way to finish, with its test.
    fn ways_to_finish(&self) -> Vec<(TokenStream, TokenStream)> {
        let chart = self.chart;
        if chart.is_parallel(ROOT) && chart.can_finish(ROOT) {
            return vec![(quote!(AllRegions), self.is_finished())];
        }
        chart
            .finals(ROOT)
            .map(|state| (chart[state].name.to_token_stream(), self.is_active(state)))
            .collect()
    }

    /// A host matches on this enum, so rustc checks that its `done` rules cover every final.
    fn endings(&self) -> Option<TokenStream> {
        let variants: Vec<_> =
            self.ways_to_finish().into_iter().map(|(variant, _)| variant).collect();
        let vis = &self.chart.vis;
        let name = &self.names.ending;
        let conditions = self.conditions();
        let at = span_at(self.chart.name().span());
        let name = respan_shallow(name, self.chart.name().span());
        let item = quote_spanned!(at=> enum #name { #(#variants,)* });
        (!variants.is_empty()).then(|| quote!(#conditions #[doc(hidden)] #vis #item))
    }

    fn machine_trait(&self) -> TokenStream {
        let Self { chart, fsm, rt, names, .. } = self;
        let event = self.event_type();
        let view = &names.views[0];
        let id = &names.id;
        let ending = &names.ending;
        let clock =
            chart.clock.as_ref().map_or_else(|| quote!(()), |clock| clock.ty.to_token_stream());
        let never = quote!(::core::convert::Infallible);
        let (error, failure) = chart.error.as_ref().map_or_else(
            || (never.clone(), quote!(())),
            |error| (error.to_token_stream(), option(error)),
        );
        let work = self.work_type().unwrap_or_else(|| quote!(()));
        let mode = super::child_types::mode(chart.is_async);
        let (variants, tests): (Vec<_>, Vec<_>) = self
            .ways_to_finish()
            .into_iter()
            .map(|(variant, test)| (some(quote!(#ending::#variant)), test))
            .unzip();
        let finals = if variants.is_empty() {
            quote!(type Final = #never;)
        } else {
            let result = option(ending);
            let none = none();
            quote!(type Final = #ending; #[inline] fn ending(&self) -> #result { #(if #tests { #variants } else)* { #none } })
        };
        let earliest =
            self.run(|entry| entry.earliest, quote!(self.), TokenStream::new()).into_iter();
        let interruption = self.interruption_methods();
        let unheard = self.unheard_end_method();
        let items = quote! {
            type Event = #event;
            type State = #view;
            type StateId = #id;
            type Clock = #clock;
            type Error = #error;
            type Failure = #failure;
            type Work = #work;
            type Mode = #rt::#mode;
            #finals

            #[inline]
            fn state(&self) -> #view { Self::state(self) }
            #[inline]
            fn is_in(&self, id: #id) -> bool { Self::is_in(self, id) }
            #[inline]
            fn leaves(&self) -> impl ::core::iter::Iterator<Item = #id> { Self::leaves(self) }
            #(#[inline] fn time_left(&self) -> #rt::Span { #earliest.left })*
            #interruption
            #unheard
        };
        self.implement_trait(&quote!(#fsm::Machine), &[], &items)
    }

    fn operation_traits(&self) -> TokenStream {
        let Self { chart, fsm, rt, .. } = self;
        let mut params = Vec::new();
        let types: Vec<_> = chart
            .context
            .iter()
            .map(|field| name_anonymous_types(field.ty.to_token_stream(), &mut params))
            .collect();
        let names = &self.names.context;
        let context = quote!((#(#types,)*));
        let (argument_names, types): (Vec<_>, Vec<_>) = chart
            .arguments(ROOT)
            .iter()
            .map(|data| (&chart[*data].field.name, &chart[*data].field.ty))
            .unzip();
        let arguments = quote!((#(#types,)*));
        let (create, run, asyncness, inline) = match chart.is_async {
            true => (quote!(CreateAsync), quote!(RunAsync), quote!(async), quote!(#[inline])),
            false => (quote!(Create), quote!(Run), TokenStream::new(), quote!(#[inline(always)])),
        };
        let failure = if chart.error.is_some() { quote!(work.error.take()) } else { quote!(()) };
        let work = self.new_work();
        let start = self.start();
        let commands = self.commands();
        let late = self.layout.keeps_time.then(|| quote!(work.late = late;));
        let check = self.check_usable();
        let due = if self.layout.keeps_time { quote!(work.due) } else { quote!(false) };
        let start = quote! {
            #[inline]
            #[allow(unused_variables)]
            #asyncness fn start((#(#argument_names,)*): #arguments, (#(#names,)*): #context) -> (Self, Self::Failure) {
                #work #start
                (machine, #failure)
            }
        };
        let perform = quote! {
            #inline
            #[allow(unused_variables)]
            #asyncness fn perform(
                &mut self,
                command: #rt::Command<Self::Event, Self::Clock>,
                late: #rt::Span,
                work: &mut Self::Work,
                (#(#names,)*): #context,
            ) -> #rt::Reply<Self::Event, Self::Failure> {
                #check #late
                let mut handling = #rt::Handling::<_>::ran(false);
                match command { #commands _ => {} }
                #rt::Reply { handling, failure: #failure, due: #due }
            }
        };
        let mut impls =
            self.implement_trait(&quote!(#fsm::#create<#arguments, #context>), &params, &start);
        impls.extend(self.implement_trait(&quote!(#fsm::#run<#context>), &params, &perform));
        let takes = quote!(#rt::TakesArguments<#arguments>);
        impls.extend(self.implement_trait(&takes, &[], &TokenStream::new()));
        impls
    }

    fn commands(&self) -> TokenStream {
        let rt = &self.rt;
        let offer = self.offer();
        let dt = self.names.step.as_ref().map_or_else(|| quote!(()), ToTokens::to_token_stream);
        let run =
            |entry: fn(&EntryPoints) -> Option<ProcId>| self.run_to_end(entry, &TokenStream::new());
        let then = self.run_to_end(|entry| entry.then, &quote!(let ran =));
        let pass_time = |entry: fn(&EntryPoints) -> Option<ProcId>| {
            Some(self.pass_time(entry)).filter(|statements| !statements.is_empty())
        };
        let commands = [
            (quote!(Handle(event)), Some(quote!(#offer handling = offered.named();))),
            (quote!(Update(#dt)), pass_time(|entry| entry.update)),
            (quote!(Advance(#dt)), pass_time(|entry| entry.advance)),
            (quote!(Stop), run(|entry| entry.stop)),
            (quote!(CatchUp), run(|entry| entry.catch_up)),
            (quote!(Poll(#dt)), run(|entry| entry.poll)),
            (quote!(Act(#dt, step)), run(|entry| entry.act)),
            (quote!(Then(#dt)), then.map(|then| quote!(#then handling = #rt::Handling::ran(ran);))),
            (quote!(Tick(step)), run(|entry| entry.tick)),
            (quote!(FireTimer), run(|entry| entry.fire)),
        ];
        commands
            .into_iter()
            .filter_map(|(command, body)| {
                body.map(|body| quote!(#rt::Command::#command => { #body }))
            })
            .collect()
    }
}
