//! What stands in for a machine when an error has left out some of its declarations.
//!
//! Its types would be wrong, and so would be rustc's complaints about the code that uses them.
//! rustc says nothing about any use of a type that it could not resolve.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Generics;

use super::messages::field_types;
use super::{Emitter, diagnostics};
use crate::Compiled;
use crate::diagnostic::Severity;
use crate::model::Events;
use crate::syntax::unraw;

impl Emitter<'_> {
    pub(super) fn stand_in(&self, compiled: &Compiled, outline: &TokenStream) -> TokenStream {
        let (chart, names, left_out) = (self.chart, &self.names, &compiled.left_out);
        // rustc shows the same error only once, and no unknown name in a module that has one.
        let error = compiled.diagnostics.iter().find(|found| found.severity == Severity::Error);
        let (error, module) =
            (error.map(diagnostics::one), format_ident!("{}HasErrors", self.label));
        let (vis, conditions) = (&chart.vis, self.conditions());
        let alias = |name: &Ident, generics: &Generics| quote!(#conditions #[allow(type_alias_bounds)] #vis type #name #generics = #module::Unknown;);
        let (machine, outline) = (alias(chart.name(), &chart.generics), self.implement(outline));
        let machine = quote! {
            #[allow(non_snake_case)]
            mod #module { #error pub type Unknown = ChartWithErrors; }
            #machine #outline
        };
        // Real enums are better while they are whole, because `use` can reach into them.
        if !left_out.iter().any(|word| word.starts_with(char::is_uppercase)) {
            let types = [
                self.event_enum(),
                self.views(),
                self.ids(),
                self.storage_types(),
                self.work_types(),
            ];
            return quote!(#machine #(#types)*);
        }
        let has_event_enum = match chart.events {
            Events::Declared { .. } => true,
            Events::None => !left_out.contains(&unraw(&names.event)),
            Events::Enum { .. } | Events::Values(_) => false,
        };
        let event = has_event_enum
            .then(|| alias(&names.event, &self.generics_for(|| field_types(chart.variants()))));
        let signal = (!chart.signals.is_empty())
            .then(|| alias(&names.signal, &self.generics_for(|| field_types(&chart.signals))));
        let data = names.states.iter().filter_map(|state| Some(&state.data.as_ref()?.0));
        let plain = names
            .views
            .iter()
            .chain([&names.id])
            .chain(data)
            .map(|name| alias(name, &Generics::default()));
        quote!(#machine #event #signal #(#plain)*)
    }
}
