//! Asking the machine where it is.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, none, option, some};
use crate::model::{ROOT, StateId};
use crate::program::{Cell, Slot, Test, ZoneId, is_done};

impl Emitter<'_> {
    /// `self.legs`
    pub(super) fn cell_field(&self, cell: Cell) -> TokenStream {
        let (field, _) = &self.names.cells[&cell];
        quote!(self.#field)
    }

    /// Whether a cell is inside a `Poisonable`.
    pub(super) fn is_wrapped(&self, cell: Cell) -> bool {
        matches!(cell, Cell::Position(zone) if self.layout[zone].is_wrapped)
    }

    /// What a cell holds. Unless it is wrapped, this is a place that can be borrowed.
    pub(super) fn cell(&self, cell: Cell) -> TokenStream {
        self.cell_in(&quote!(self.), cell)
    }

    /// As [`cell`](Self::cell), in the machine that `receiver` names. That ends in `.`.
    pub(super) fn cell_in(&self, receiver: &TokenStream, cell: Cell) -> TokenStream {
        let (field, _) = &self.names.cells[&cell];
        let get = self.is_wrapped(cell).then(|| quote!(.get()));
        quote!(#receiver #field #get)
    }

    /// A statement that puts a value in a cell.
    pub(super) fn set_cell(&self, cell: Cell, value: &TokenStream) -> TokenStream {
        let field = self.cell_field(cell);
        if self.is_wrapped(cell) { quote!(#field.set(#value);) } else { quote!(#field = #value;) }
    }

    /// A value of a cell as the machine's field holds it.
    pub(super) fn wrapped(&self, cell: Cell, value: TokenStream) -> TokenStream {
        let rt = &self.rt;
        if self.is_wrapped(cell) { quote!(#rt::Poisonable::new(#value)) } else { value }
    }

    /// `SoldierLegsPosition::Chase`
    pub(super) fn variant(&self, cell: Cell, state: StateId) -> TokenStream {
        let (_, ty) = &self.names.cells[&cell];
        let variant = &self.names.states[state.0].variant;
        quote!(#ty::#variant)
    }

    /// What an inactive cell holds.
    pub(super) fn blank(&self, cell: Cell) -> TokenStream {
        match cell {
            Cell::Position(zone) if !self.layout[zone].can_be_inactive => {
                self.variant(cell, self.layout[zone].positions[0])
            }
            _ => {
                let (_, ty) = &self.names.cells[&cell];
                let off = &self.names.off;
                quote!(#ty::#off)
            }
        }
    }

    pub(super) fn is_numbered(&self, zone: ZoneId) -> bool {
        self.layout[zone].is_numbered
    }

    /// What to match [`position_pattern`](Self::position_pattern) against.
    pub(super) fn scrutinee(&self, zone: ZoneId) -> TokenStream {
        let cell = Cell::Position(zone);
        if !self.is_numbered(zone) {
            return self.cell(cell);
        }
        let field = self.cell_field(cell);
        if !self.is_wrapped(cell) {
            return quote!(#field as usize);
        }
        let count = proc_macro2::Literal::usize_unsuffixed(self.layout[zone].positions.len());
        quote!(#field.number_or(#count, |state| state as usize))
    }

    /// Matches the positions of its zone at which a state is active.
    pub(super) fn position_pattern(&self, state: StateId) -> TokenStream {
        if !self.is_numbered(self.layout.zone_of(state)) {
            return self.variant_pattern(state);
        }
        // Unlike ranges, these make a jump table.
        let numbers =
            self.layout.span_of(self.chart, state).map(proc_macro2::Literal::usize_unsuffixed);
        quote!(#(#numbers)|*)
    }

    fn variant_pattern(&self, state: StateId) -> TokenStream {
        let zone = self.layout.zone_of(state);
        let positions = self.layout[zone].positions[self.layout.span_of(self.chart, state)]
            .iter()
            .map(|position| {
                let variant = self.variant(Cell::Position(zone), *position);
                let fields = self.layout.cell_of(*position).map(|_| quote!({ .. }));
                quote!(#variant #fields)
            });
        quote!(#(#positions)|*)
    }

    /// A value for each position of an active zone.
    pub(super) fn by_position(
        &self,
        zone: ZoneId,
        value: impl Fn(StateId) -> TokenStream,
    ) -> TokenStream {
        let positions = &self.layout[zone].positions;
        if !self.layout[zone].is_stored() {
            return value(positions[0]);
        }
        let cell = self.cell(Cell::Position(zone));
        let patterns = positions.iter().map(|state| self.variant_pattern(*state));
        let values = positions.iter().map(|state| value(*state));
        let off = self.layout[zone].can_be_inactive.then(|| {
            let off = self.blank(Cell::Position(zone));
            let interrupted = self.interrupted();
            quote!(#off => #interrupted,)
        });
        quote!(match #cell { #(#patterns => #values,)* #off })
    }

    /// What must all hold for a state to be active.
    fn activity(&self, state: StateId) -> Vec<TokenStream> {
        let id = self.layout.zone_of(state);
        let span = self.layout.span_of(self.chart, state);
        let zone = &self.layout[id];
        // An inactive zone is off or at its first position, so anything else shows that it is active.
        let is_proof = zone.can_be_inactive || span.start > 0;
        let mut tests = self.chart[zone.owner]
            .parent
            .filter(|_| !is_proof)
            .map_or_else(Vec::new, |parent| self.activity(parent));
        if zone.can_be_inactive || span.len() < zone.positions.len() {
            let cell = self.scrutinee(id);
            let pattern = self.position_pattern(state);
            tests.push(quote!(::core::matches!(#cell, #pattern)));
        }
        tests
    }

    pub(super) fn is_active(&self, state: StateId) -> TokenStream {
        all(self.activity(state))
    }

    /// The tests that only read the machine; `other` writes the rest.
    pub(super) fn test_with(
        &self,
        test: &Test,
        other: &mut dyn FnMut(&Test) -> TokenStream,
    ) -> TokenStream {
        let mut operand = |test: &Test, is_loose: fn(&Self, &Test) -> bool| {
            let tokens = self.test_with(test, other);
            if is_loose(self, test) { quote!((#tokens)) } else { tokens }
        };
        match test {
            Test::Active(state) => self.is_active(*state),
            Test::Not(test) => {
                let test = operand(test, Self::has_operator);
                quote!(!#test)
            }
            Test::All(tests) => all(tests
                .iter()
                .map(|test| {
                    operand(test, |_, test| matches!(test, Test::Any(tests) if tests.len() > 1))
                })
                .collect()),
            Test::Any(tests) if tests.is_empty() => quote!(false),
            Test::Any(tests) => {
                let tests = tests.iter().map(|test| operand(test, |_, _| false));
                quote!(#(#tests)||*)
            }
            Test::ChildFinished(state, rule) => self.child_finished(*state, *rule),
            Test::ChildEndUnheard(state) => self.child_end_unheard(*state),
            test => other(test),
        }
    }

    fn has_operator(&self, test: &Test) -> bool {
        match test {
            Test::Active(state) => self.activity(*state).len() > 1,
            Test::All(tests) | Test::Any(tests) => {
                tests.len() > 1 || tests.iter().any(|test| self.has_operator(test))
            }
            Test::Not(_) | Test::Call(_) | Test::Flag(_) | Test::FirstPoll(_) => false,
            _ => true,
        }
    }

    pub(super) fn is_finished(&self) -> TokenStream {
        if !self.chart.can_finish(ROOT) {
            return quote!(false);
        }
        let needs_locals =
            &mut |test: &Test| unreachable!("being done does not depend on {test:?}");
        self.test_with(&is_done(self.chart, ROOT), needs_locals)
    }

    /// The id of an active zone's position.
    fn position(&self, zone: ZoneId) -> TokenStream {
        let method = self.names.about("position_of", self.layout[zone].owner);
        if self.layout[zone].is_stored() {
            quote!(self.#method())
        } else {
            self.id_of(self.layout[zone].positions[0])
        }
    }

    fn zones_with_ids(&self) -> impl Iterator<Item = ZoneId> {
        self.layout.zone_ids().filter(|zone| self.layout[*zone].positions != [ROOT])
    }

    fn zone_activity(&self, zone: ZoneId) -> Vec<TokenStream> {
        self.chart[self.layout[zone].owner]
            .parent
            .map_or_else(Vec::new, |parent| self.activity(parent))
    }

    /// The body of `is_in(id)`.
    pub(super) fn is_in(&self) -> TokenStream {
        let fsm = self.fsm;
        let test = |zone| {
            let mut tests = self.zone_activity(zone);
            let position = self.position(zone);
            tests.push(quote!(#fsm::StateId::contains(id, #position)));
            all(tests)
        };
        if let [zone] = self.zones_with_ids().collect::<Vec<_>>()[..] {
            return test(zone);
        }
        let mut members = vec![Vec::new(); self.layout.zones.len()];
        self.chart
            .state_ids()
            .skip(1)
            .for_each(|state| members[self.layout.zone_of(state).0].push(self.id_of(state)));
        let arms = self.zones_with_ids().map(|zone| {
            let ids = &members[zone.0];
            let test = test(zone);
            quote!(#(#ids)|* => #test)
        });
        quote!(match id { #(#arms,)* })
    }

    /// The body of `leaves()`.
    pub(super) fn leaves(&self) -> TokenStream {
        let chart = self.chart;
        let fsm = self.fsm;
        let id = &self.names.id;
        let has_leaves =
            |zone: &ZoneId| self.layout[*zone].positions.iter().any(|state| chart.is_leaf(*state));
        let zones: Vec<_> = self.zones_with_ids().filter(has_leaves).collect();
        let tests = |zone: ZoneId| {
            let mut tests = self.zone_activity(zone);
            let position = self.position(zone);
            if !self.layout[zone].positions.iter().all(|state| chart.is_leaf(*state)) {
                tests.push(quote!(#fsm::StateId::info(#position).descendants == 0));
            }
            tests
        };
        let count = proc_macro2::Literal::usize_unsuffixed(zones.len());
        if zones.iter().all(|zone| tests(*zone).is_empty()) {
            let leaves = zones.iter().map(|zone| self.position(*zone));
            return quote!(<[#id; #count] as ::core::iter::IntoIterator>::into_iter([#(#leaves),*]));
        }
        let leaves = zones.iter().map(|zone| {
            let test = all(tests(*zone));
            let leaf = some(self.position(*zone));
            let none = none();
            quote!(if #test { #leaf } else { #none })
        });
        quote!(::core::iter::Iterator::flatten(::core::iter::IntoIterator::into_iter([#(#leaves),*])))
    }

    pub(super) fn private_queries(&self) -> TokenStream {
        let layout = self.layout;
        let id = &self.names.id;
        let positions =
            self.zones_with_ids().filter(|zone| layout[*zone].is_stored()).map(|zone| {
                let method = self.names.about("position_of", layout[zone].owner);
                let value = self.by_position(zone, |state| self.id_of(state));
                quote!(#[inline] fn #method(&self) -> #id { #value })
            });
        let ways_back = self.names.slots.iter().filter_map(|(slot, field)| {
            let Slot::WayBack(state) = slot else { return None };
            let state = self.id_of(*state);
            Some(quote!(#state => self.#field))
        });
        let ways_back: Vec<_> = ways_back.collect();
        let way_back = (!ways_back.is_empty()).then(|| {
 let method = self.names.about("way_back_in", ROOT);
let result = option(id);
let none = none();
            quote!(#[inline] fn #method(&self, state: #id) -> #result { match state { #(#ways_back,)* _ => #none } })
        });
        quote!(#(#positions)* #way_back)
    }
}

fn all(tests: Vec<TokenStream>) -> TokenStream {
    if tests.is_empty() { quote!(true) } else { quote!(#(#tests)&&*) }
}
