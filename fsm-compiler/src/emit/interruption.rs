//! Marks a machine whose call was interrupted, and refuses it from then on.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use crate::lower::Cell;

impl Emitter<'_> {
    /// A statement that panics if the machine was interrupted, for a machine that can be.
    pub(super) fn check_usable(&self) -> Option<TokenStream> {
        let rt = &self.rt;
        self.layout.poisoned_zone.map(|_| quote!(#rt::check_usable(self);))
    }

    /// Statements that run a call, given its receiver, and poison the machine unless it ends.
    pub(super) fn poisoning_unless_ended(
        &self,
        call: impl FnOnce(TokenStream) -> Option<TokenStream>,
    ) -> Option<TokenStream> {
        if self.layout.poisoned_zone.is_none() {
            return call(quote!(self.));
        }
        let rt = &self.rt;
        let statements = call(quote!(call.machine.))?;
        Some(quote!(let call = #rt::Call::begin(self); #statements call.end();))
    }

    /// The methods of the `Machine` trait that set and read the mark.
    pub(super) fn interruption_methods(&self) -> Option<TokenStream> {
        let zone = self.layout.poisoned_zone?;
        let cell = Cell::Position(zone);
        let field = self.cell_field(cell);
        let (poison, is_poisoned) = if self.layout[zone].is_wrapped {
            (quote!(#field.poison()), quote!(#field.is_poisoned()))
        } else {
            let off = self.blank(cell);
            (quote!(#field = #off), quote!(::core::matches!(#field, #off)))
        };
        Some(quote! {
            #[inline]
            fn is_interrupted(&self) -> bool { #is_poisoned }
            #[inline]
            fn poison(&mut self) { #poison; }
        })
    }

    /// Panics, where the storage is in a state that only an interrupted call leaves behind.
    pub(super) fn interrupted(&self) -> TokenStream {
        let Self { rt, label, .. } = self;
        quote!(#rt::interrupted(#label))
    }
}
