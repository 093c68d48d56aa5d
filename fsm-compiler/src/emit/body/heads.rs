//! Evaluates the head of a rule: its condition, its `=> match` and its `goto`.
//!
//! Rust keeps the temporaries of an `if let` or a `match` alive through its arm. A lock taken there
//! would still be held in the `exit` and `enter` bodies. So such a head is evaluated in a scope of
//! its own, and only the bindings that the rule goes on to use are carried out of it.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Body;
use crate::emit::diagnostics::{respan_deep, respan_shallow, span_at};
use crate::emit::{none, some};
use crate::model::{ChoiceId, Code, Goal, RuleId};
use crate::program::{Op, Ops, Test};
use crate::syntax::{Binding, unraw};

/// What follows the `if` of a rule.
pub struct Guard {
    pub tokens: TokenStream,
    pub has_let: bool,
}

/// A local `Option` of a tuple, which takes bindings from a rule's head to its `do` blocks.
#[derive(Clone)]
pub struct Carrier {
    pub local: Ident,
    pub bindings: Vec<Binding>,
}

impl Carrier {
    /// `None` if there is nothing to carry. Of two bindings with one name, the later hides the earlier.
    pub fn new<'b>(local: Ident, bindings: impl Iterator<Item = &'b Binding>) -> Option<Self> {
        let mut distinct = Vec::<Binding>::new();
        for binding in bindings {
            distinct.retain(|earlier| unraw(&earlier.name) != unraw(&binding.name));
            distinct.push(binding.clone());
        }
        (!distinct.is_empty()).then_some(Self { local, bindings: distinct })
    }

    pub fn packed(&self) -> TokenStream {
        let names = self.bindings.iter().map(|binding| &binding.name);
        some(quote!((#(#names,)*)))
    }

    /// Uses a refutable pattern, so that a name which is really a constant matches itself.
    pub fn unpack(&self) -> TokenStream {
        let names =
            self.bindings.iter().map(
                |Binding { name, is_mut, .. }| {
                    if *is_mut { quote!(mut #name) } else { quote!(#name) }
                },
            );
        // rustc points here when it says where a borrow is used.
        let local = respan_shallow(&self.local, self.bindings[0].name.span());
        let pattern = some(quote!((#(#names,)*)));
        quote!(#[allow(unused_mut, unused_variables)] let #pattern = #local else { ::core::unreachable!() };)
    }

    /// The `mut` of a binding that is carried away is needed only where it is unpacked.
    pub fn allow_unused_mut(carrier: Option<&Self>) -> Option<TokenStream> {
        let has_mut = carrier?.bindings.iter().any(|binding| binding.is_mut);
        has_mut.then(|| quote!(#[allow(unused_mut)]))
    }
}

impl Body<'_> {
    /// Whether a rule's head needs a scope of its own. A staged rule runs later anyway.
    fn ends_head_early(&self, rule: RuleId) -> bool {
        let own = &self.e.chart[rule];
        let arm_conditions = own.choices.iter().flat_map(|choice| &choice.arm);
        let conditions = own.condition.iter().chain(arm_conditions.flat_map(|arm| &arm.condition));
        // A plain condition drops its temporaries by itself.
        let mut scrutinees = conditions.filter(|code| code.source.has_let).chain(&own.subject);
        !self.staged.contains(&ChoiceId(rule, 0))
            && (scrutinees.any(|code| code.source.may_leave_temporaries)
                || (own.subject.is_some()
                    && own.choices.iter().any(|it| matches!(it.goal, Goal::Goto(_)))))
    }

    /// What takes the bindings of a choice's condition and arm to its blocks, if its head ends early.
    pub(super) fn head_carrier(&self, choice: ChoiceId) -> Option<Carrier> {
        let chart = self.e.chart;
        if !self.ends_head_early(choice.0) {
            return None;
        }
        let of_condition = chart[choice.0].condition.iter().flat_map(|code| &code.source.bindings);
        let bindings = of_condition.chain(chart[choice].arm.iter().flat_map(|arm| &arm.bindings));
        let local = match chart[choice].arm {
            Some(_) => format_ident!("bound_in_arm_{}", choice.1 + 1),
            None => format_ident!("bound"),
        };
        Carrier::new(local, bindings.filter(|it| chart.actions_mention(choice, &it.name)))
    }

    /// What takes the bindings of a rule's condition out of its guard.
    fn condition_carrier(&self, rule: RuleId) -> Option<Carrier> {
        let chart = self.e.chart;
        let own = &chart[rule];
        if own.subject.is_none() {
            return self.head_carrier(ChoiceId(rule, 0));
        }
        let is_used_later = |binding: &&Binding| {
            let word = unraw(&binding.name);
            own.tests().skip(1).any(|code| code.source.words.contains_key(&word))
                || chart.choices(rule).any(|choice| chart.actions_mention(choice, &binding.name))
        };
        let bindings = own.condition.iter().flat_map(|code| &code.source.bindings);
        Carrier::new(format_ident!("bound"), bindings.filter(is_used_later))
    }

    /// A test of the rule being written.
    fn tested(&self, code: &Code) -> TokenStream {
        if self.rule.is_some_and(|rule| self.e.chart[rule].can_borrow()) {
            self.e.spliced(code)
        } else {
            self.expression(code)
        }
    }

    /// The guard of a rule, and the operations that remain for its body.
    pub(super) fn guard<'o>(&self, rule: RuleId, ops: &'o [Op]) -> (Option<Guard>, &'o [Op]) {
        let condition = self.e.chart[rule].condition.as_ref();
        let mut guard =
            condition.map(|code| Guard { tokens: self.tested(code), has_let: code.source.has_let });
        let mut body = ops;
        let mut goto = None;
        // In the guard, an id that names nothing leaves the payload where it is.
        if let [Op::If(Test::GotoNamesChild(choice), inner)] = ops {
            let before = guard.map(
                |Guard { tokens, has_let }| {
                    if has_let { quote!(#tokens &&) } else { quote!((#tokens) &&) }
                },
            );
            let names = self.names_a_child(*choice);
            guard = Some(Guard { tokens: quote!(#before #names), has_let: true });
            body = inner;
            goto = Some(quote!(chosen));
        }
        if condition.is_some_and(|code| code.source.has_let) && self.ends_head_early(rule) {
            guard = guard.map(|guard| self.in_own_scope(rule, &guard.tokens, goto));
        }
        (guard, body)
    }

    /// `chosen` is the variable of a `goto` that the guard ends in.
    fn in_own_scope(
        &self,
        rule: RuleId,
        guard: &TokenStream,
        chosen: Option<TokenStream>,
    ) -> Guard {
        let carrier = self.condition_carrier(rule);
        let allow = Carrier::allow_unused_mut(carrier.as_ref());
        let local = carrier.as_ref().map(|carrier| &carrier.local);
        let packed = carrier.as_ref().map(Carrier::packed);
        let (pattern, value) = match (local, chosen) {
            (None, None) => {
                let tokens = quote!(match () { () if #guard => true, () => false });
                return Guard { tokens, has_let: true };
            }
            (Some(local), None) => {
                let found = some(quote!(_));
                (quote!(#local @ #found), quote!(#packed))
            }
            (None, Some(chosen)) => (some(&chosen), some(&chosen)),
            (Some(local), Some(chosen)) => {
                (some(quote!((#local, #chosen))), some(quote!((#packed, #chosen))))
            }
        };
        let none = none();
        // rustc points at these when a binding borrows from a temporary.
        let at = span_at(self.e.chart[rule].site().end);
        let pattern = respan_deep(pattern, at);
        let value = respan_deep(value, at);
        let none = respan_shallow(none, at);
        let tokens = quote_spanned!(at=> let #pattern = match () { #allow () if #guard => #value, () => #none });
        Guard { tokens, has_let: true }
    }

    /// The `Option` of a state id that a choice's `goto` names.
    fn goto_id(&self, choice: ChoiceId) -> Option<TokenStream> {
        let Goal::Goto(id) = &self.e.chart[choice].goal else { return None };
        let at = span_at(id.source.site.start);
        let rt = respan_shallow(&self.e.rt, at);
        let ty = &self.e.names.id;
        let value = self.tested(id);
        let chosen = quote_spanned!(at=> #rt::Chosen::<#ty>::chosen(#value));
        // The `let` drops the temporaries, which a `let` condition would keep.
        Some(if id.source.may_leave_temporaries {
            quote!({ let id = #chosen; id })
        } else {
            chosen
        })
    }

    /// A `let` condition that binds `chosen`.
    pub(super) fn names_a_child(&self, choice: ChoiceId) -> TokenStream {
        let chart = self.e.chart;
        let children = chart.goto_targets(chart[choice.0].state).map(|child| self.e.id_of(child));
        let pattern = some(quote!(chosen @ (#(#children)|*)));
        let was_evaluated = chart[choice].arm.is_some() && self.ends_head_early(choice.0);
        let id = if was_evaluated { Some(quote!(chosen)) } else { self.goto_id(choice) };
        quote!(let #pattern = #id)
    }

    /// `=> match`, with the operations of each arm.
    pub(super) fn choose(&mut self, rule: RuleId, arms: &[Ops]) -> TokenStream {
        let bodies: Vec<_> = arms.iter().map(|ops| self.nested(ops)).collect();
        if !self.ends_head_early(rule) {
            return self.users_match(rule, &bodies);
        }
        let chart = self.e.chart;
        let none = none();
        let carriers: Vec<_> =
            chart.choices(rule).map(|choice| self.head_carrier(choice)).collect();
        let numbers: Vec<_> = (1..=arms.len()).map(Literal::usize_unsuffixed).collect();
        let notes =
            chart.choices(rule).zip(&carriers).zip(&numbers).map(|((choice, carrier), number)| {
                let id = self.goto_id(choice).into_iter();
                let local = carrier.iter().map(|carrier| &carrier.local);
                let packed = carrier.iter().map(Carrier::packed);
                quote!(#(chosen = #id;)* #(#local = #packed;)* #number)
            });
        let matched = self.users_match(rule, &notes.collect::<Vec<_>>());
        let has_goto = chart[rule].choices.iter().any(|it| matches!(it.goal, Goal::Goto(_)));
        let chosen = has_goto.then(|| format_ident!("chosen"));
        let locals = carriers.iter().flatten().map(|carrier| &carrier.local).chain(&chosen);
        let unpack = self.condition_carrier(rule).map(|carrier| carrier.unpack());
        // rustc must see that one of the arms runs, since each may have moved the payload.
        let (last, bodies) = bodies.split_last().unzip();
        let numbers = &numbers[..arms.len() - 1];
        let bodies = bodies.unwrap_or_default();
        quote! {
            #(#[allow(unused_assignments)] let mut #locals = #none;)*
            let arm = { #unpack #matched };
            match arm { #(#numbers => { #bodies })* _ => { #last } }
        }
    }

    /// The `match` as the user wrote it, with these bodies.
    fn users_match(&self, rule: RuleId, bodies: &[TokenStream]) -> TokenStream {
        let e = self.e;
        let arms = e.chart.choices(rule).zip(bodies).filter_map(|(choice, body)| {
            let arm = e.chart[choice].arm.as_ref()?;
            let allow = Carrier::allow_unused_mut(self.carrier(choice).as_ref());
            let pattern = &arm.pattern.tokens;
            let guard = arm.condition.iter().map(|code| e.spliced(code));
            Some(quote!(#allow #pattern #(if #guard)* => { #body }))
        });
        let subject = e.chart[rule].subject.as_ref().map(|subject| e.spliced(subject));
        let warn = e.warn("unreachable_patterns");
        let matched = quote!(match #subject { #(#arms)* });
        // In a block's last expression, temporaries would outlive the condition's bindings.
        if self.ends_head_early(rule) {
            quote!(#warn let arm = #matched; arm)
        } else {
            quote!(#warn #matched)
        }
    }
}
