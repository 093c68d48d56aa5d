//! Marks a machine whose call was interrupted, and refuses it from then on.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use crate::program::{Cell, Op, ProcId};

impl Emitter<'_> {
    /// A statement that panics if the machine was interrupted, for a machine that can be.
    pub(super) fn check_usable(&self) -> Option<TokenStream> {
        let rt = &self.rt;
        self.layout.poisoned_zone.map(|_| quote!(#rt::check_usable(self);))
    }

    /// The procedure whose `match` by number comes first in `handle`. An arm there refuses a
    /// poisoned machine for free, as an entry of the jump table. In a small chart, the optimiser
    /// merges the check into the `match` by itself.
    pub(super) fn checking_proc(&self) -> Option<ProcId> {
        let program = self.program?;
        let poisoned = self.layout.poisoned_zone.filter(|zone| self.is_numbered(*zone))?;
        let mut proc = program.entry.handle.filter(|_| self.chart.options.typestate.is_none())?;
        let mut ops = &program[proc].ops;
        loop {
            match ops.first()? {
                Op::Switch(zone, _) if *zone == poisoned => return Some(proc),
                Op::Block(_, inner) => ops = inner,
                Op::Dispatch(callee) => {
                    proc = *callee;
                    ops = &program[proc].ops;
                }
                _ => return None,
            }
        }
    }

    /// That arm, if this is that procedure.
    pub(super) fn poisoned_arm(&self, proc: ProcId) -> Option<TokenStream> {
        let zone = self.layout.poisoned_zone.filter(|_| self.checking_proc() == Some(proc))?;
        let count = proc_macro2::Literal::usize_unsuffixed(self.layout[zone].positions.len());
        let interrupted = self.interrupted();
        Some(quote!(#count => #interrupted,))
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
