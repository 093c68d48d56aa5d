//! `SheepStateId`, and the constant description of the chart behind it.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{Emitter, option};
use crate::model::{Kind, ROOT, StateId};
use crate::syntax::unraw;

impl Emitter<'_> {
    /// `SheepStateId::Calm`
    pub(super) fn id_of(&self, state: StateId) -> TokenStream {
        let ty = &self.names.id;
        let variant = &self.names.states[state.0].id;
        quote!(#ty::#variant)
    }

    pub(super) fn ids(&self) -> TokenStream {
        let Self { chart, fsm, label, .. } = self;
        let vis = &chart.vis;
        let id = &self.names.id;
        let conditions = self.conditions();
        let states = chart.state_ids().skip(1);
        let names: Vec<_> = states.clone().map(|state| &self.names.states[state.0].id).collect();
        let docs = states.clone().map(|state| {
            self.documented(&chart[state].docs, || format!("`{}`", chart.path(state)))
        });
        let rows = states.map(|state| {
            let own = &chart[state];
            let name = unraw(&self.names.states[state.0].id);
            let kind = match own.kind {
                Kind::Region => quote!(Region),
                Kind::Final => quote!(Final),
                Kind::State | Kind::Machine => quote!(State),
            };
            let up = Literal::usize_unsuffixed(
                own.parent.filter(|parent| *parent != ROOT).map_or(0, |parent| state.0 - parent.0),
            );
            let takes_arguments = own.arity > 0;
            quote!((#name, #kind, #up, #takes_arguments))
        });
        let events = chart.variants().iter().map(|variant| unraw(&variant.ident));
        let index = if names.is_empty() { quote!(match self {}) } else { quote!(self as usize) };
        let doc = self.documented(&[], || format!("Names one state of [`{label}`], at any depth."));
        let parent = option(quote!(Self));
        let formatter = |name: TokenStream| {
            quote! {
                #conditions
                impl ::core::fmt::#name for #id {
                    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        f.pad(#fsm::StateId::name(*self))
                    }
                }
            }
        };
        let debug = formatter(quote!(Debug));
        let display = formatter(quote!(Display));
        quote! {
            #doc
            #conditions
            #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
            #vis enum #id { #(#docs #names,)* }

            #conditions
            #[allow(dead_code)]
            impl #id {
                /// The name of the variant.
                #[inline]
                #[must_use]
                #vis fn name(self) -> &'static str {
                    #fsm::StateId::name(self)
                }

                /// The enclosing state, unless that is the machine.
                #[inline]
                #[must_use]
                #vis fn parent(self) -> #parent {
                    #fsm::StateId::parent(self)
                }
            }

            #conditions
            impl #fsm::StateId for #id {
                const ALL: &'static [Self] = &[#(Self::#names),*];
                const CHART: &'static #fsm::Chart = {
                    use #fsm::StateKind::*;
                    &#fsm::Chart {
                        name: #label,
                        states: &#fsm::StateInfo::table([#(#rows),*]),
                        events: &[#(#events),*],
                    }
                };

                #[inline]
                fn index(self) -> usize {
                    #index
                }
            }

            #debug
            #display

            #conditions
            impl ::core::str::FromStr for #id {
                type Err = #fsm::UnknownState;

                fn from_str(name: &str) -> ::core::result::Result<Self, #fsm::UnknownState> {
                    #fsm::StateId::from_name(name)
                }
            }
        }
    }

    /// For the id enum and the views, which the machine may also store.
    pub(super) fn plain_derives(&self) -> TokenStream {
        let is_order = |path: &&syn::Path| {
            path.segments
                .last()
                .is_some_and(|last| last.ident == "PartialOrd" || last.ident == "Ord")
        };
        let order = self.chart.derives.standard.iter().filter(is_order);
        quote!(#[derive(Clone, Copy, PartialEq, Eq, Hash #(, #order)*)])
    }
}
