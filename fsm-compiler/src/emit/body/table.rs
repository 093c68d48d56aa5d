//! Prints a lookup that takes the place of a zone's rules.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Body;
use crate::model::Message;
use crate::program::{Cell, Entry, Table};

impl Body<'_> {
    pub(super) fn lookup(&mut self, table: &Table) -> TokenStream {
        let e = self.e;
        let rt = &self.e.rt;
        let cell = Cell::Position(table.zone);
        let (_, ty) = &e.names.cells[&cell];
        let positions = &e.layout[table.zone].positions;
        let variant = |state: &crate::model::StateId| &e.names.states[state.0].variant;
        let height = Literal::usize_unsuffixed(table.rows.len());
        let width = Literal::usize_unsuffixed(positions.len());

        let names = e.chart.event_names();
        let position = self.position(table.zone);
        let kinds = e.chart.event_kinds().into_iter().enumerate().map(|(row, kind)| {
            let row = Literal::usize_unsuffixed(row);
            let Message::Event(index) = kind else { return quote!(_ => #row) };
            let path = e.enum_of(kind);
            let name = names[index];
            quote!(#path::#name { .. } => #row)
        });
        let marks = table
            .rows
            .iter()
            .map(|row| Literal::byte_string(&row.iter().map(mark).collect::<Vec<_>>()));
        let rows = table.rows.iter().map(|row| {
            let next = row
                .iter()
                .zip(positions)
                .map(|(entry, from)| variant(if let Entry::Goes(to) = entry { to } else { from }));
            if table.is_packed {
                quote!(#rt::Row::new([#(#next as u8),*]))
            } else {
                quote!([#(#next),*])
            }
        });
        let (row_type, next) = if table.is_packed {
            let numbers = (0..positions.len()).map(Literal::usize_unsuffixed);
            let variants = positions.iter().map(variant);
            (
                quote!(#rt::Row<#width>),
                quote!(match NEXT[row].get(column) { #(#numbers => #ty::#variants,)* _ => #rt::outside_table() }),
            )
        } else {
            (quote!([#ty; #width]), quote!(NEXT[row][column]))
        };
        let go = e.set_cell(cell, &next);
        let follow = quote!(#go outcome = outcome.and(#rt::outcome_of(mark)););
        let fallback = self.nested(&table.fallback);
        let next_row = quote!(const NEXT: &[#row_type; #height] = { use #ty::*; &[#(#rows),*] };);
        // The constants are items, so they stay out of the block that holds users' code.
        let follow = quote!({ #next_row #follow });
        let step = if fallback.is_empty() {
            follow
        } else {
            quote!(if mark == b'c' { #fallback } else #follow)
        };
        quote!({
         let row = match &event { #(#kinds,)* };
        let column = #position as usize;
                    let mark = {
                        /// What each event does in each state: `t` a transition, `a` a rule without a target, `c` some code, `_` nothing.
                        const MARKS: &[[u8; #width]; #height] = &[#(*#marks),*];
                        MARKS[row][column]
                    };
                    #step
                })
    }
}

/// The letters that the run time's `outcome_of` reads.
fn mark(entry: &Entry) -> u8 {
    match entry {
        Entry::Goes(_) => b't',
        Entry::Handled => b'a',
        Entry::Unhandled => b'_',
        Entry::RunsCode => b'c',
    }
}
