//! Passes the state by value where that helps LLVM, and writes `#[inline]` attributes.

use proc_macro2::TokenStream;
use quote::quote;

use super::Body;
use crate::emit::Emitter;
use crate::model::Subject;
use crate::program::{Cell, Inlining, Signature, ZoneId};

const ON_EVENT: Signature = Signature::Offers(Subject::Event);

impl Emitter<'_> {
    /// Whether an event comes with a copy of the state, by which its rules are chosen.
    ///
    /// A typestate method knows the state. Given that as an argument, LLVM sees that little is left
    /// of even the longest `match`.
    fn passes_state(&self) -> bool {
        self.chart.options.typestate.is_some()
            && self.layout[ZoneId(0)].is_stored()
            && self.layout.is_plain(self.chart, ZoneId(0))
    }

    /// The first arguments of a procedure that takes `event`. `receiver` ends in `.`.
    pub(in crate::emit) fn event_arguments(&self, receiver: &TokenStream) -> TokenStream {
        let state = self.passes_state().then(|| self.cell_in(receiver, Cell::Position(ZoneId(0))));
        let state = state.into_iter();
        quote!(event, #(#state,)*)
    }
}

impl Body<'_> {
    /// Whether there is a local `state`.
    pub(super) fn is_given_state(&self) -> bool {
        self.proc.signature == ON_EVENT && self.e.passes_state()
    }

    /// Once a rule runs, the copy may be out of date.
    pub(super) fn reads_given_state(&self) -> bool {
        self.is_given_state() && self.rule.is_none()
    }

    /// Where to read a zone's position.
    pub(super) fn position(&self, zone: ZoneId) -> TokenStream {
        match self.reads_given_state() {
            true => quote!(state),
            false => self.e.cell(Cell::Position(zone)),
        }
    }

    /// The procedure's attribute.
    pub(super) fn inlining(&self) -> TokenStream {
        match self.proc.inlining {
            Inlining::Hinted => quote!(#[inline]),
            Inlining::Always => quote!(#[inline(always)]),
            Inlining::AlwaysIfOptimised => {
                quote!(#[cfg_attr(not(debug_assertions), inline(always))])
            }
            Inlining::Never => quote!(#[inline(never)]),
        }
    }
}
