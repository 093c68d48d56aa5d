//! Brings what some code mentions into scope, and nothing else, so that all else stays free to borrow.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::{Body, allow_unused};
use crate::emit::diagnostics::{respan_shallow, span_at};
use crate::emit::names::{Names, Part};
use crate::model::{Code, DataId, Ending, Name, ROOT, StateId, Trigger, Use};
use crate::program::Signature;
use crate::syntax::is_mutable_reference;

/// The parts of each state that must be in locals.
pub type Needs = BTreeMap<StateId, BTreeSet<Part>>;

impl Body<'_> {
    pub(super) fn is_entering(&self, state: StateId) -> bool {
        self.proc.signature == Signature::Enters(state)
    }

    /// The local that holds or borrows a part.
    pub(super) fn handle(&self, state: StateId, part: Part) -> Ident {
        self.e.names.local(state, &self.e.names.part(state, part))
    }

    /// A part, to call methods on.
    pub(super) fn part(&self, state: StateId, part: Part) -> TokenStream {
        let field = self.e.names.part(state, part);
        if state == ROOT && !self.is_entering(ROOT) {
            quote!(self.#field)
        } else {
            self.handle(state, part).into_token_stream()
        }
    }

    pub(super) fn data_place(&self, data: DataId) -> TokenStream {
        let owner = self.e.chart[data].owner;
        let name = &self.e.chart[data].field.name;
        if self.is_entering(owner) {
            return self.e.names.local(owner, name).into_token_stream();
        }
        let holder = if owner == ROOT { quote!(self) } else { self.part(owner, Part::Data) };
        quote!(#holder.#name)
    }

    pub(super) fn needs<'c>(&self, codes: impl IntoIterator<Item = &'c Code>) -> Needs {
        let mut needs = Needs::new();
        for code in codes {
            let of_names = code.uses.iter().filter_map(|used| match used.name {
                Name::Data(data) => Some((self.e.chart[data].owner, Part::Data)),
                Name::Ending(_) => Some((code.state, Part::Child)),
                Name::Context(_) | Name::TimeStep => None,
            });
            for (state, part) in
                of_names.chain(code.reads_stopwatch().then_some((code.state, Part::Stopwatch)))
            {
                needs.entry(state).or_default().insert(part);
            }
        }
        needs
    }

    /// Takes apart the variant of a state in `source`, which `cell` turns into an expression.
    pub(super) fn open(
        &self,
        state: StateId,
        parts: &BTreeSet<Part>,
        mutability: &TokenStream,
        source: impl Fn(crate::program::Cell) -> TokenStream,
    ) -> TokenStream {
        let Some(cell) = self.e.layout.cell_of(state) else { return TokenStream::new() };
        let variant = self.e.variant(cell, state);
        let source = source(cell);
        let interrupted = self.e.interrupted();
        let fields = parts.iter().map(|part| self.e.names.part(state, *part));
        let handles = parts.iter().map(|part| self.handle(state, *part));
        quote!(let #variant { #(#fields: #mutability #handles,)* .. } = #source else { #interrupted };)
    }

    pub(super) fn borrow(&self, needs: &Needs) -> TokenStream {
        let missing = needs
            .iter()
            .filter(|(state, _)| !self.held.contains(state) && !self.is_entering(**state));
        let borrow = |cell| [quote!(&mut), self.e.cell(cell)].into_iter().collect();
        missing
            .map(|(state, parts)| self.open(*state, parts, &TokenStream::new(), borrow))
            .collect()
    }

    /// What to pass or bind for a name.
    pub(super) fn name_value(&self, &Use { name, mention, .. }: &Use) -> TokenStream {
        if let Name::Data(data) = name {
            // A conflict between two borrows shows where the code mentions the name.
            let place = self.data_place(data);
            return respan_shallow(quote!(&mut #place), mention);
        }
        let (lent, ty) = self.e.lent(name);
        if ty.is_some_and(is_mutable_reference) { quote!(&mut *#lent) } else { quote!(#lent) }
    }

    pub(super) fn elapsed(&self, state: StateId) -> TokenStream {
        let stopwatch = self.part(state, Part::Stopwatch);
        let late = self.late();
        let clock = self.e.chart.clock.as_ref().map(|clock| &clock.ty);
        quote!(#stopwatch.read::<#clock>(#late))
    }

    /// A value for whichever child of an active state is active.
    fn by_child(&self, state: StateId, value: impl Fn(StateId) -> TokenStream) -> TokenStream {
        let Some((last, others)) = self.e.chart[state].children.split_last() else {
            return TokenStream::new();
        };
        let tests = others.iter().map(|child| self.e.is_active(*child));
        let values = others.iter().map(|child| value(*child));
        let last = value(*last);
        if others.is_empty() { last } else { quote!(#(if #tests { #values } else)* { #last }) }
    }

    /// Statements that define all that the code mentions, given that `needs` is all it borrows.
    pub(super) fn prelude_with(&self, codes: &[&Code], needs: &Needs) -> TokenStream {
        let actives: BTreeSet<_> = codes.iter().flat_map(|code| code.actives()).collect();
        let mut prelude: TokenStream = actives
            .into_iter()
            .map(|state| {
                let local = self.e.names.about("in", state);
                let test = self.e.is_active(state);
                quote!(let #local = #test;)
            })
            .collect();
        if let Some(code) = codes.iter().find(|code| code.names_child()) {
            let id = self.by_child(code.state, |child| self.e.id_of(child));
            prelude.extend(quote!(let active_child = #id;));
        }
        if let Some(code) = codes.iter().find(|code| code.times_child()) {
            let time = self.by_child(code.state, |child| {
                let borrow = self.borrow(&Needs::from([(child, [Part::Stopwatch].into())]));
                let elapsed = self.elapsed(child);
                quote!({ #borrow #elapsed })
            });
            prelude.extend(quote!(let child_elapsed = #time;));
        }
        prelude.extend(self.borrow(needs));
        let elapsed = codes
            .iter()
            .find(|code| code.reads_stopwatch())
            .map(|code| self.elapsed(code.state))
            .into_iter();
        prelude.extend(quote!(#(let elapsed = #elapsed;)*));
        let mut uses: Vec<&Use> = codes
            .iter()
            .flat_map(|code| &code.uses)
            .filter(|used| !self.bound.contains(&used.name))
            .collect();
        uses.sort_by_key(|used| (used.name, !used.is_read));
        uses.dedup_by_key(|used| used.name);
        for used @ Use { name, ident, is_read, .. } in
            uses.iter().filter(|used| !matches!(used.name, Name::Ending(_)))
        {
            if matches!(name, Name::Data(_)) || self.e.lent(*name).0 != Some(ident) {
                let allow = allow_unused(*is_read);
                let value = self.name_value(used);
                prelude.extend(quote!(#allow let #ident = #value;));
            }
        }
        prelude.extend(self.bind_ending(&uses));
        prelude
    }

    pub(super) fn prelude(&self, code: &Code) -> TokenStream {
        self.prelude_with(&[code], &self.needs([code]))
    }

    /// The arguments of the embedded machine's final, for a `done` rule that names them.
    fn bind_ending(&self, uses: &[&Use]) -> Option<TokenStream> {
        let rule = &self.e.chart[self.rule?];
        let Trigger::Done(endings) = &rule.trigger else { return None };
        let [Ending::Embedded { name, fields: Some((count, is_open)) }] = endings.as_slice() else {
            return None;
        };
        uses.iter().find(|used| matches!(used.name, Name::Ending(_)))?;
        let places = (0..*count).map(|index| {
            uses.iter()
                .find(|used| used.name == Name::Ending(index))
                .map_or_else(|| quote!(_), |used| used.ident.to_token_stream())
        });
        let rest = is_open.then(|| quote!(..));
        let child = self.part(rule.state, Part::Child);
        let method = Names::final_accessor(name);
        let pattern = quote_spanned!(name.span()=> (#(#places,)* #rest));
        let at = span_at(name.span());
        let child = respan_shallow(child, name.span());
        let ty = self.e.child_type(rule.state);
        // By its type, a wrong child adds no error. After a `move` it may be owned, which only `.` hides.
        let arguments = match rule.moves.is_empty() {
            true => quote_spanned!(at=> <#ty>::#method(#child)),
            false => quote_spanned!(at=> #child.#method()),
        };
        Some(quote_spanned!(at=> #[allow(unused_variables)] let #pattern = #arguments;))
    }

    /// An expression, with its names defined.
    pub(super) fn expression(&self, code: &Code) -> TokenStream {
        self.e.value_after(&self.prelude(code), code)
    }

    /// A body or a `do` block, with its names defined.
    pub(super) fn block(&self, code: &Code) -> TokenStream {
        let prelude = self.prelude(code);
        let statements = self.e.statements(code);
        quote!({ #prelude #statements })
    }

    /// Borrowing a name again ends the borrow that was bound before.
    pub(super) fn unbind<'c>(&mut self, codes: impl IntoIterator<Item = &'c Code>) {
        for used in codes.into_iter().flat_map(|code| &code.uses) {
            self.bound.retain(|name| *name != used.name);
        }
    }

    /// Writes `inner`, and then forgets what it has held and bound.
    pub(super) fn scoped(&mut self, inner: impl FnOnce(&mut Self) -> TokenStream) -> TokenStream {
        let outer = (self.rule, self.held.clone(), self.bound.clone());
        let tokens = inner(self);
        (self.rule, self.held, self.bound) = outer;
        tokens
    }
}
