//! Helps LLVM to inline. To it each arm of a wide `match` is cold, so unasked it inlines next to
//! nothing there.

use proc_macro2::TokenStream;
use quote::quote;

use super::Body;
use crate::emit::Emitter;
use crate::lower::{Cell, Proc, Signature, Subject, ZoneId, size};

/// A pass of the poll up to this size is worth having twice in the machine code.
const SMALL_POLL: usize = 200;
/// Up to this many rules, each typestate method gets its own copy of them, to be folded down to one.
const FEW_RULES: usize = 100;

/// Inlining larger parts of a long `match` would make one function that is slow to optimise.
const SMALL_PART: usize = 50;
/// With more states than this, so would inlining the small parts.
const HUGE: usize = 600;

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

    /// Where to read a zone's position. Once a rule runs, a copy may be out of date.
    pub(super) fn position(&self, zone: ZoneId) -> TokenStream {
        match self.is_given_state() && self.rule.is_none() {
            true => quote!(state),
            false => self.e.cell(Cell::Position(zone)),
        }
    }

    /// The procedure's attribute.
    pub(super) fn inlining(&self) -> TokenStream {
        let Proc { signature, ops, effects, is_split_off, .. } = self.proc;
        let is_small_pass = effects.polls
            && *signature == Signature::Picks
            && size(ops) <= SMALL_POLL
            && self.program.polled <= 64;
        // An observer's `match` folds away only where it is inlined, as it is in a part of its own.
        let merges_parts = self.e.chart.states.len() <= HUGE && self.e.chart.observer.is_none();
        let chart = self.e.chart;
        let serves_views = chart.options.typestate.is_some()
            && *signature == ON_EVENT
            && chart.rules.len() <= FEW_RULES;
        if serves_views && !effects.waits {
            quote!(#[cfg_attr(not(debug_assertions), inline(always))])
        } else if *is_split_off && size(ops) > SMALL_PART {
            quote!(#[inline(never)])
        } else if !effects.waits && (is_small_pass || (*is_split_off && merges_parts)) {
            quote!(#[inline(always)])
        } else {
            quote!(#[inline])
        }
    }
}
