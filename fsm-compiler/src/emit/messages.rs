//! The types of events and signals, and of what lasts for one call.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::Variant;
use syn::spanned::Spanned;

use super::diagnostics::respan_deep;
use super::names::ident;
use super::{Emitter, option};
use crate::model::Subject;
use crate::model::{Events, Message, StateId};

impl Emitter<'_> {
    pub(super) fn event_type(&self) -> TokenStream {
        let fsm = self.fsm;
        match &self.chart.events {
            Events::None => quote!(#fsm::NoEvent),
            Events::Declared { variants, .. } => {
                self.applied(&self.names.event, || field_types(variants))
            }
            Events::Enum { ty, .. } | Events::Values(ty) => ty.to_token_stream(),
        }
    }

    /// Moves generated tokens to the type in `events: Type;`, to report there what it lacks.
    pub(super) fn at_events(&self, tokens: TokenStream) -> TokenStream {
        let (Events::Enum { ty, .. } | Events::Values(ty)) = &self.chart.events else {
            return tokens;
        };
        respan_deep(tokens, ty.span())
    }

    pub(super) fn subject_type(&self, subject: Subject) -> TokenStream {
        match subject {
            Subject::Event => self.event_type(),
            Subject::Signal => {
                self.applied(&self.names.signal, || field_types(&self.chart.signals))
            }
            Subject::Error => self.chart.error.to_token_stream(),
        }
    }

    /// The enum that a message is a variant of.
    pub(super) fn enum_of(&self, message: Message) -> TokenStream {
        match (message, &self.chart.events) {
            (Message::Signal(_), _) => self.names.signal.to_token_stream(),
            (_, Events::Enum { ty, .. }) => crate::syntax::type_path(ty).to_token_stream(),
            _ => self.names.event.to_token_stream(),
        }
    }

    pub(super) fn event_enum(&self) -> TokenStream {
        let Events::Declared { attrs, variants } = &self.chart.events else {
            return TokenStream::new();
        };
        let serde = self.event_derives(attrs);
        // Deferred events are part of the machine, so they need its derives. Events that derive
        // anything themselves may implement the rest by hand, and are left alone.
        let derives_nothing = !attrs
            .iter()
            .any(|attr| ["derive", "cfg_attr"].iter().any(|name| attr.path().is_ident(name)));
        let standard = self.storage_derives().filter(|_| self.layout.has_defer && derives_nothing);
        let attrs =
            self.documented(attrs, || format!("The events that [`{}`] handles.", self.label));
        let generics = self.generics_for(|| field_types(variants));
        let variants = variants.iter().map(|variant| {
            let name = &variant.ident;
            let mut bare = variant.clone();
            let attrs = self.documented(&std::mem::take(&mut bare.attrs), || format!("`{name}`"));
            for field in bare.fields.iter_mut().filter(|field| field.ident.is_some()) {
                let attrs = self.documented(&field.attrs, || format!("Carried by `{name}`."));
                field.attrs = syn::parse::Parser::parse2(syn::Attribute::parse_outer, attrs)
                    .unwrap_or_default();
            }
            quote!(#attrs #bare)
        });
        let vis = &self.chart.vis;
        let name = &self.names.event;
        let bounds = &generics.where_clause;
        let conditions = self.conditions();
        quote!(#conditions #standard #serde #attrs #[allow(dead_code)] #vis enum #name #generics #bounds { #(#variants,)* })
    }

    fn raised_variants(&self) -> TokenStream {
        let chart = self.chart;
        let id = &self.names.id;
        let subjects = [
            (quote!(Event), Subject::Event, chart.raises_events()),
            (quote!(Signal), Subject::Signal, !chart.signals.is_empty()),
            (quote!(Error), Subject::Error, self.layout.has_catch && chart.error.is_some()),
        ];
        let present = subjects.into_iter().filter(|(.., is_present)| *is_present);
        let (variants, types): (Vec<_>, Vec<_>) =
            present.map(|(variant, subject, _)| (variant, self.subject_type(subject))).unzip();
        let done =
            chart.state_ids().any(|state| chart.awaits_done(state)).then(|| quote!(Done(#id),));
        quote!(#(#variants(#types),)* #done)
    }

    /// The field of the work that holds an embedded machine's.
    pub(super) fn child_work(&self, state: StateId) -> Ident {
        self.names.about("in", state)
    }

    fn work_fields(&self) -> Vec<(Ident, TokenStream)> {
        let Self { chart, layout, rt, .. } = self;
        let mut fields = Vec::new();
        if layout.has_queue {
            let raised = self.applied(&self.names.raised, || self.raised_variants());
            let capacity = Literal::usize_unsuffixed(chart.options.queue);
            fields.push((ident("raised"), quote!(#rt::Queue<#raised, #capacity>)));
        }
        fields.extend(chart.error.iter().map(|error| (ident("error"), option(error))));
        if layout.keeps_time {
            fields.extend([(ident("late"), quote!(#rt::Span)), (ident("due"), quote!(bool))]);
        }
        fields.extend(layout.has_defer.then(|| (ident("moved"), quote!(bool))));
        for state in chart.state_ids() {
            let work = chart[state].embed.iter().map(|_| self.of_child(state, quote!(Work)));
            fields.extend(work.map(|work| (self.child_work(state), work)));
        }
        fields
    }

    /// `None` if nothing needs to last for a call.
    pub(super) fn work_type(&self) -> Option<TokenStream> {
        let work = self.work.get_or_init(|| {
            let types: TokenStream = self.work_fields().into_iter().map(|(_, ty)| ty).collect();
            (!types.is_empty()).then(|| self.applied(&self.names.work, || types))
        });
        work.clone()
    }

    pub(super) fn work_types(&self) -> TokenStream {
        let chart = self.chart;
        let names = &self.names;
        let conditions = self.conditions();
        let private_enum = |name: &Ident, contents: &TokenStream, variants: &TokenStream| {
            let generics = self.generics_for(|| contents);
            let bounds = &generics.where_clause;
            quote!(#conditions #[allow(dead_code)] enum #name #generics #bounds { #variants })
        };
        let signals = &chart.signals;
        let signal = (!signals.is_empty())
            .then(|| private_enum(&names.signal, &field_types(signals), &quote!(#(#signals,)*)));
        let variants = self.layout.has_queue.then(|| self.raised_variants());
        let raised = variants.map(|variants| private_enum(&names.raised, &variants, &variants));
        let (fields, types): (Vec<_>, Vec<_>) = self.work_fields().into_iter().unzip();
        let work = (!fields.is_empty()).then(|| {
            let vis = &chart.vis;
            let name = &names.work;
            let generics = self.generics_for(|| quote!(#(#types)*));
            let (params, arguments, bounds) = generics.split_for_impl();
            quote! {
                /// What lives on the stack during one call.
                #conditions
                #[doc(hidden)]
                #[allow(dead_code)]
                #vis struct #name #generics #bounds { #(#fields: #types,)* }

                #conditions
                impl #params ::core::default::Default for #name #arguments #bounds {
                    #[inline]
                    fn default() -> Self {
                        Self { #(#fields: ::core::default::Default::default(),)* }
                    }
                }
            }
        });
        let children = self.child_aliases();
        quote!(#signal #raised #children #work)
    }
}

pub(super) fn field_types(variants: &[Variant]) -> TokenStream {
    variants
        .iter()
        .flat_map(|variant| &variant.fields)
        .map(|field| field.ty.to_token_stream())
        .collect()
}
