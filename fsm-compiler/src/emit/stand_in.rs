//! What stands in for a machine whose errors leave its types in doubt.
//!
//! Wrong types would make rustc complain about the code that uses them. It says nothing about any
//! use of a type that it could not resolve.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Generics;

use super::messages::field_types;
use super::names::ident;
use super::{Emitter, diagnostics};
use crate::compile::Compiled;
use crate::diagnostic::{Diagnostic, Severity};
use crate::model::{Events, Message, ROOT};
use crate::syntax::unraw;

/// The error, if there is one, that leaves the machine's types in doubt.
pub fn cause(compiled: &Compiled) -> Option<&Diagnostic> {
    // Typestate's types depend on where every rule leads.
    let has_typestate = compiled.chart.as_ref()?.options.typestate.is_some();
    let error = compiled.diagnostics.iter().find(|found| found.severity == Severity::Error);
    error.filter(|_| has_typestate || !compiled.left_out.is_empty())
}

impl Emitter<'_> {
    pub(super) fn stand_in(&self, compiled: &Compiled, cause: &Diagnostic) -> TokenStream {
        let chart = self.chart;
        let mut aliases: BTreeMap<_, _> = self
            .typed_names()
            .into_iter()
            .chain([chart.name().clone()])
            .map(|name| (name, chart.generics.clone()))
            .collect();
        let plain = self.plain_types(compiled);
        // Real enums are better while they are whole, because `use` can reach into them.
        let real = if compiled.left_out.iter().any(|word| word.starts_with(char::is_uppercase)) {
            aliases.extend(plain);
            Vec::new()
        } else {
            plain.iter().for_each(|(name, _)| drop(aliases.remove(name)));
            vec![
                self.event_enum(),
                self.views(),
                self.ids(),
                self.storage_types(),
                self.work_types(),
            ]
        };
        let vis = &chart.vis;
        let conditions = self.conditions();
        let module = format_ident!("{}HasErrors", self.label);
        let aliases = aliases.iter().map(|(name, generics)| {
            quote!(#conditions #[allow(type_alias_bounds)] #vis type #name #generics = #module::Unknown;)
        });
        // rustc shows the same error only once, and no unknown name in a module that has one.
        let error = diagnostics::one(cause);
        let outline = self.implement(&self.outline());
        quote! {
            #[allow(non_snake_case)]
            mod #module { #error pub type Unknown = ChartWithErrors; }
            #(#aliases)* #(#real)* #outline
        }
    }

    /// The enums and structs that do not mention the machine.
    fn plain_types(&self, compiled: &Compiled) -> Vec<(Ident, Generics)> {
        let chart = self.chart;
        let names = &self.names;
        let has_event_enum = match chart.events {
            Events::Declared { .. } => true,
            Events::None => !compiled.left_out.contains(&unraw(&names.event)),
            Events::Enum { .. } | Events::Values(_) => false,
        };
        let event = has_event_enum.then(|| (&names.event, field_types(chart.variants())));
        let signal =
            (!chart.signals.is_empty()).then(|| (&names.signal, field_types(&chart.signals)));
        let data = chart.state_ids().filter_map(|state| {
            Some((&names.states[state.0].data.as_ref()?.0, self.data_fields(state)))
        });
        let views = names.views.iter().chain([&names.id]).map(|name| (name, TokenStream::new()));
        let types = event.into_iter().chain(signal).chain(data).chain(views);
        types.map(|(name, contents)| (name.clone(), self.generics_for(|| contents))).collect()
    }

    /// Every type that `typestate` could generate.
    fn typed_names(&self) -> Vec<Ident> {
        let chart = self.chart;
        let mut names = Vec::new();
        if chart.options.typestate.is_some() {
            names.push(chart.typed_name(ROOT));
            for leaf in chart.state_ids().skip(1).filter(|state| chart.is_leaf(*state)) {
                let rules = || chart.lineage(leaf).flat_map(|state| chart.rules_of(state));
                let is_taken = |event: &usize| {
                    rules().any(|(_, rule)| rule.damaged || rule.can_match(Message::Event(*event)))
                };
                names.push(chart.typed_name(leaf));
                names.extend(
                    (0..chart.variants().len())
                        .filter(is_taken)
                        .map(|event| chart.fork_name(leaf, event)),
                );
            }
        }
        names.iter().map(|name| ident(name)).collect()
    }
}
