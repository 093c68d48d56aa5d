//! Trying rules, and running what they do: at once, or after the whole step has been picked.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::heads::{Carrier, Guard};
use super::{Body, subject_name};
use crate::emit::names::Part;
use crate::emit::{none, some};
use crate::model::{ChoiceId, Code, DataId, Goal, Name, RuleId, StateId, Trigger};
use crate::program::{Cell, Op, Ops, Signature, ZoneId};
use crate::syntax::unraw;

impl Body<'_> {
    pub(super) fn try_rules(&mut self, arms: &[(RuleId, Ops)]) -> TokenStream {
        let chart = self.e.chart;
        let subject = match (self.proc.signature, &chart[arms[0].0].trigger) {
            (Signature::Offers(subject), Trigger::On { .. } | Trigger::Catch(_)) => Some(subject),
            _ => None,
        };
        self.scoped(|this| {
            let prelude = chart[arms[0].0].can_borrow().then(|| this.hold(arms[0].0));
            let arms = arms.iter().map(|(rule, ops)| {
                this.rule = Some(*rule);
                let (guard, rest) = this.guard(*rule, ops);
                let body = this.nested(rest);
                let staged = chart.choices(*rule).filter(|choice| this.staged.contains(choice));
                let allow = staged
                    .filter_map(|choice| this.carrier(choice))
                    .find_map(|it| Carrier::allow_unused_mut(Some(&it)));
                match (subject, guard) {
                    (Some(subject), guard) => {
                        let pattern = this.e.pattern(&chart[*rule], subject);
                        let guard = guard.map(|guard| guard.tokens).into_iter();
                        quote!(#allow #pattern #(if #guard)* => { #body })
                    }
                    (None, None) => body,
                    (None, Some(Guard { tokens, has_let: false })) => quote!(if #tokens { #body }),
                    // A guard allows chains of `let` in every edition.
                    (None, Some(Guard { tokens, has_let: true })) => {
                        quote!(match () { #allow () if #tokens => { #body } () => {} })
                    }
                }
            });
            let mut tried: TokenStream = arms.collect();
            if let Some(subject) = subject.map(subject_name) {
                tried = quote!(match #subject { #tried _ => {} });
            }
            prelude.map_or_else(|| tried.clone(), |prelude| quote!({ #prelude #tried }))
        })
    }

    /// Binds the names of a rule's tests once for the whole rule, so that its bindings can borrow from them.
    fn hold(&mut self, rule: RuleId) -> TokenStream {
        self.rule = Some(rule);
        let tests: Vec<_> = self.e.chart[rule].tests().collect();
        let mut needs = self.needs(tests.iter().copied());
        for (state, parts) in &mut needs {
            parts.extend(
                self.e.names.states[state.0]
                    .parts
                    .iter()
                    .map(|(part, _)| *part)
                    .filter(|part| !matches!(part, Part::Timer(_))),
            );
        }
        let prelude = self.prelude_with(&tests, &needs);
        self.held.extend(needs.keys());
        self.bound.extend(tests.iter().flat_map(|code| &code.uses).map(|used| used.name));
        prelude
    }

    pub(super) fn goto(&mut self, choice: ChoiceId, arms: &[(StateId, Ops)]) -> TokenStream {
        let staged = self.staged_local(choice, "chosen");
        let chosen = staged.map_or_else(|| quote!(chosen), |local| quote!(#local.unwrap()));
        let arms = arms.iter().map(|(state, ops)| {
            let id = self.e.id_of(*state);
            let body = self.nested(ops);
            quote!(#id => { #body })
        });
        quote!(match #chosen { #(#arms)* _ => {} })
    }

    /// Each argument that a choice passes, in written order.
    fn passed(&self, choice: ChoiceId) -> Vec<(DataId, &Code)> {
        let chart = self.e.chart;
        chart[choice]
            .arguments()
            .iter()
            .flat_map(|(state, values)| chart.arguments(*state).iter().copied().zip(values))
            .collect()
    }

    fn argument_local(&self, data: DataId) -> Ident {
        let data = &self.e.chart[data];
        format_ident!("new_{}", self.e.names.local(data.owner, &data.field.name))
    }

    /// What to pass for an argument that [`act`](Self::act) has evaluated.
    pub(super) fn argument(&self, choice: ChoiceId, data: DataId) -> TokenStream {
        let local = self.argument_local(data);
        self.staged_local(choice, &unraw(&local))
            .map_or_else(|| local.to_token_stream(), |staged| quote!(#staged.unwrap()))
    }

    /// `saves` run last, while what the rule has taken apart is still in scope.
    pub(super) fn act(&mut self, choice: ChoiceId, saves: &[Op]) -> TokenStream {
        let chart = self.e.chart;
        let locals: Vec<_> =
            self.passed(choice).into_iter().map(|(data, _)| self.argument_local(data)).collect();
        let statements = self.scoped(|this| {
            this.rule = Some(choice.0);
            let mut statements = this.take(choice);
            statements.extend(chart.blocks(choice).map(|code| this.block(code)));
            for ((data, value), local) in this.passed(choice).into_iter().zip(&locals) {
                let ty = &chart[data].field.ty;
                let value = this.expression(value);
                statements.extend(quote!(let #local: #ty = #value;));
            }
            statements.extend(this.ops(saves));
            statements
        });
        let unpack = self.carrier(choice).map(|carrier| carrier.unpack());
        if self.staged.contains(&choice) {
            let staged = locals
                .iter()
                .map(|local| (self.staged_local(choice, &unraw(local)), some(local)))
                .map(|(staged, value)| quote!(#staged = #value;));
            quote!({ #unpack #statements #(#staged)* })
        } else if chart[choice.0].moves.is_empty() && unpack.is_none() {
            statements
        } else {
            // The bindings, and what is left of the states that were taken apart, are dropped here,
            // before any state is entered.
            match locals.is_empty() {
                true => quote!({ #unpack #statements }),
                false => quote!(let (#(#locals,)*) = { #unpack #statements (#(#locals,)*) };),
            }
        }
    }

    /// Moves the storage of the states that a `move` rule leaves and mentions out of the machine.
    fn take(&mut self, choice: ChoiceId) -> TokenStream {
        let e = self.e;
        let chart = self.e.chart;
        let moves = &chart[choice.0].moves;
        if moves.is_empty() {
            return TokenStream::new();
        }
        let mut needs = self.needs(chart.actions(choice));
        for (data, _) in moves {
            needs.entry(chart[*data].owner).or_default().insert(Part::Data);
        }
        needs.retain(|state, _| chart.leaves(&chart[choice].scopes, *state));
        let replace = |cell| {
            let place = e.cell(cell);
            let blank = e.blank(cell);
            quote!(::core::mem::replace(&mut #place, #blank))
        };
        // A zone that has lost some of its data must be off, in case the rule panics.
        let others = e
            .layout
            .zones_of(needs.keys().copied())
            .into_iter()
            .map(Cell::Position)
            .filter(|cell| !needs.keys().any(|state| e.layout.cell_of(*state) == Some(*cell)))
            .map(replace);
        let mut statements = quote!(#(let _left = #others;)*);
        statements.extend(
            needs.iter().map(|(state, parts)| self.open(*state, parts, &quote!(mut), replace)),
        );
        self.bound.retain(
            |name| !matches!(name, Name::Data(data) if needs.contains_key(&chart[*data].owner)),
        );
        self.held.extend(needs.keys());
        for (data, name) in moves {
            let place = self.data_place(*data);
            statements
                .extend(quote!(#[allow(unused_mut, unused_variables)] let mut #name = #place;));
            self.bound.push(Name::Data(*data));
        }
        statements
    }

    /// The local that carries something of a staged choice from one phase to the next.
    fn staged_local(&self, choice: ChoiceId, what: &str) -> Option<Ident> {
        self.staged
            .iter()
            .position(|other| *other == choice)
            .map(|index| format_ident!("{what}_{}", index + 1))
    }

    fn number(&self, choice: ChoiceId) -> Literal {
        Literal::usize_unsuffixed(
            self.staged.iter().position(|other| *other == choice).map_or(0, |index| index + 1),
        )
    }

    fn picked_local(&self, zone: ZoneId) -> Ident {
        self.e.names.about("picked_in", self.e.layout[zone].owner)
    }

    /// What takes the bindings that a choice's blocks and arguments mention to them, if they are
    /// out of scope by then.
    pub(super) fn carrier(&self, choice: ChoiceId) -> Option<Carrier> {
        let chart = self.e.chart;
        let Some(local) = self.staged_local(choice, "bound") else {
            return self.head_carrier(choice);
        };
        let of_arm = chart[choice].arm.iter().flat_map(|arm| &arm.bindings);
        let bindings = chart[choice.0].bindings.iter().chain(of_arm);
        Carrier::new(local, bindings.filter(|it| chart.actions_mention(choice, &it.name)))
    }

    pub(super) fn staging_locals(&self) -> TokenStream {
        let chart = self.e.chart;
        let none = none();
        let zones = self.e.layout.zones_of(self.staged.iter().map(|choice| chart[choice.0].state));
        let picked = zones.into_iter().map(|zone| self.picked_local(zone));
        let carriers = self.staged.iter().flat_map(|choice| {
            let arguments =
                self.passed(*choice).into_iter().map(|(data, _)| unraw(&self.argument_local(data)));
            let bound = self.carrier(*choice).map(|_| "bound".to_owned());
            let chosen = matches!(chart[*choice].goal, Goal::Goto(_)).then(|| "chosen".to_owned());
            arguments.chain(bound).chain(chosen).map(|what| self.staged_local(*choice, &what))
        });
        quote!(#(let mut #picked = 0;)* #(let mut #carriers = #none;)*)
    }

    pub(super) fn pick(&self, choice: ChoiceId) -> TokenStream {
        let chart = self.e.chart;
        let picked = self.picked_local(self.e.layout.zone_of(chart[choice.0].state));
        let number = self.number(choice);
        let bound = self.carrier(choice).map(|carrier| {
            let packed = carrier.packed();
            let local = carrier.local;
            quote!(#local = #packed;)
        });
        let chosen = matches!(chart[choice].goal, Goal::Goto(_)).then(|| {
            let local = self.staged_local(choice, "chosen");
            let value = some(quote!(chosen));
            quote!(#local = #value;)
        });
        quote!(#picked = #number; #bound #chosen)
    }

    pub(super) fn picked(&mut self, zone: ZoneId, arms: &[(ChoiceId, Ops)]) -> TokenStream {
        let picked = self.picked_local(zone);
        let arms = arms.iter().map(|(choice, ops)| {
            let number = self.number(*choice);
            let body = self.nested(ops);
            quote!(#number => { #body })
        });
        quote!(match #picked { #(#arms)* _ => {} })
    }
}
