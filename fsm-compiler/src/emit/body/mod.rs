//! Prints the lowered procedures as private methods.

mod children;
mod entering;
mod heads;
mod inlining;
mod ops;
mod rules;
mod scope;
mod table;
mod timers;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;

use super::Emitter;
use super::diagnostics::{respan_shallow, span_at};
use super::names::ident;
use crate::model::Subject;
use crate::model::{ChoiceId, Code, Name, ROOT, RuleId, StateId, Trigger};
use crate::program::{
    BodyKind, ChildCommand, Flag, Op, Proc, ProcId, Program, Signature, Test, Value, any, visit,
};

use crate::syntax::is_certainly_lent;

const TRANSITIONED: Value = Value::Picked(crate::program::Outcome::Transitioned);

/// Writes one procedure, and tracks what is in scope.
struct Body<'a> {
    e: &'a Emitter<'a>,
    program: &'a Program,
    proc: &'a Proc,
    /// Whether there is a local `outcome`.
    has_outcome: bool,
    /// Whether its many transitions end by leaving one block.
    has_shared_return: bool,
    /// An arm for the first `match`, which refuses a poisoned machine.
    opening_check: Option<TokenStream>,
    /// The choices that are picked first and run later.
    staged: Vec<ChoiceId>,
    /// The rule being written.
    rule: Option<RuleId>,
    /// The states whose storage is already in locals.
    held: Vec<StateId>,
    /// The users' names that are already bound.
    bound: Vec<Name>,
}

fn subject_name(subject: Subject) -> Ident {
    ident(match subject {
        Subject::Event => "event",
        Subject::Signal => "signal",
        Subject::Error => "error",
    })
}

impl Emitter<'_> {
    pub(super) fn procs(&self, program: &Program) -> TokenStream {
        let procs = program.procs.iter().enumerate().rev();
        let procs = procs.map(|(id, proc)| {
            let mut staged = Vec::new();
            visit(&proc.ops, &mut |op| {
                staged.extend(if let Op::Stage(choice) = op { Some(*choice) } else { None })
            });
            let has_outcome = any(&proc.ops, |op| {
                matches!(
                    op,
                    Op::NoteOutcome(_)
                        | Op::Lookup(_)
                        | Op::If(Test::NothingPicked, _)
                        | Op::Child(_, ChildCommand::Share | ChildCommand::Then, _)
                )
            });
            Body {
                e: self,
                program,
                proc,
                has_outcome,
                has_shared_return: false,
                opening_check: self.poisoned_arm(ProcId(id)),
                staged,
                rule: None,
                held: Vec::new(),
                bound: Vec::new(),
            }
            .function(&self.names.procs[id])
        });
        procs
            .chain(self.chart.state_ids().filter_map(|state| {
                Some(self.exit_function(state, self.chart[state].body(BodyKind::Exit)?))
            }))
            .collect()
    }

    /// What context or the time step is passed as.
    fn lent(&self, name: Name) -> (Option<&Ident>, Option<&syn::Type>) {
        match name {
            Name::Context(index) => (
                self.names.context.get(index),
                self.chart.context.get(index).map(|field| &field.ty),
            ),
            _ => (self.names.step.as_ref(), self.chart.clock.as_ref().map(|field| &field.ty)),
        }
    }

    /// Passes context on. Where it may not be `Copy`, that is reported at its type, once.
    fn lend_on(&self, name: Name) -> TokenStream {
        match (name, self.lent(name)) {
            (Name::Context(_), (lent, Some(ty))) if !is_certainly_lent(ty) => {
                let at = span_at(ty.span());
                let rt = respan_shallow(&self.rt, at);
                quote_spanned!(at=> #rt::Lent::lend(&(#lent)))
            }
            (_, (lent, _)) => lent.to_token_stream(),
        }
    }

    pub(super) fn lent_param(&self, name: Name, is_read: bool) -> TokenStream {
        let (name, ty) = self.lent(name);
        let allow = allow_unused(is_read);
        quote!(#allow #name: #ty,)
    }

    /// `receiver` ends in `.` or `::`, and `first` in a comma.
    pub(super) fn call(
        &self,
        id: ProcId,
        receiver: &TokenStream,
        first: TokenStream,
    ) -> TokenStream {
        let program = self.program.expect("a procedure is called only where there is a program");
        let Proc { effects, signature, .. } = &program[id];
        let name = &self.names.procs[id.0];
        let lent = effects.lent.keys().map(|name| self.lend_on(*name));
        let step = effects.ticks.then(|| quote!(step,));
        let polled = (effects.polls && *signature == Signature::Picks).then(|| quote!(polled,));
        let work = effects.uses_work.then(|| quote!(work,));
        let wait = effects.waits.then(|| quote!(.await));
        let has_result = matches!(signature, Signature::Picks | Signature::Enters(ROOT));
        let unseal = (has_result && effects.trusts_macro).then(|| quote!(.0));
        quote!(#receiver #name(#first #(#lent,)* #step #polled #work) #wait #unseal)
    }

    /// The result type that refuses a hidden `return`. rustc points at it, so it stands at the
    /// machine's name instead of covering the whole chart.
    fn sealed_type(&self, result: &TokenStream) -> TokenStream {
        let rt = &self.rt;
        respan_shallow(quote!(#rt::NoEarlyReturn<#result>), self.chart.name().span())
    }

    /// Whether a block raises or can fail.
    fn needs_work(&self, code: &Code) -> bool {
        code.raises().next().is_some() || (code.source.may_exit && self.chart.error.is_some())
    }

    /// An `exit` body has many callers, and takes only what it mentions so that they can hold the rest.
    fn exit_function(&self, state: StateId, code: &Code) -> TokenStream {
        let chart = self.chart;
        let params = code.uses.iter().map(|used| {
            let ty = match used.name {
                Name::Data(data) => {
                    let ty = &chart[data].field.ty;
                    quote!(&mut #ty)
                }
                lent => self.lent(lent).1.to_token_stream(),
            };
            let allow = allow_unused(used.is_read);
            let name = &used.ident;
            quote!(#allow #name: #ty,)
        });
        let elapsed = chart.clock.iter().filter(|_| code.reads_stopwatch()).map(|clock| &clock.ty);
        let work = self.work_type().filter(|_| self.needs_work(code)).into_iter();
        let asyncness = (chart.is_async && code.source.may_wait).then(|| quote!(async));
        let name = self.names.about("exit", state);
        let statements = self.statements(code);
        let rt = &self.rt;
        let (result, body) = if code.source.trusts_macro {
            let sealed = self.sealed_type(&quote!(()));
            (quote!(-> #sealed), quote!({ #statements } #rt::NoEarlyReturn(())))
        } else {
            (TokenStream::new(), statements)
        };
        quote!(#[inline] #asyncness fn #name(#(#params)* #(elapsed: #elapsed,)* #(work: &mut #work)*) #result { #body })
    }
}

fn allow_unused(is_read: bool) -> Option<TokenStream> {
    (!is_read).then(|| quote!(#[allow(unused_variables)]))
}

impl Body<'_> {
    fn function(mut self, name: &Ident) -> TokenStream {
        let e = self.e;
        let Proc { signature, ops, effects, .. } = self.proc;
        let rt = &e.rt;
        let (first, result) = match *signature {
            Signature::Plain => (quote!(&mut self,), None),
            Signature::Picks => (quote!(&mut self,), Some(quote!(bool))),
            Signature::FindsTimer => (quote!(&self,), Some(quote!(#rt::Earliest))),
            Signature::FindsWayBack => (quote!(&mut self,), Some(super::option(&e.names.id))),
            Signature::FollowsWayBack => {
                let ty = super::option(&e.names.id);
                (quote!(&mut self, way_back: #ty,), None)
            }
            Signature::Offers(subject) => {
                let name = subject_name(subject);
                let ty = e.subject_type(subject);
                let may_be_full = subject == Subject::Event
                    && (e.layout.has_child
                        || (e.layout.has_defer && any(ops, |op| matches!(op, Op::Dispatch(_)))));
                let never_full = (!may_be_full).then(|| quote!(, #rt::NeverFull));
                let mutability = any(ops, |op| match op {
                    Op::Delegate(_) | Op::Child(_, ChildCommand::Hand, _) => true,
                    Op::TryRules(arms) => {
                        arms.iter().any(|(rule, _)| e.chart[*rule].borrows_subject_mutably())
                    }
                    _ => false,
                })
                .then(|| quote!(#[allow(unused_mut)] mut));
                let view = self.is_given_state().then_some(&e.names.views[0]).into_iter();
                (
                    quote!(&mut self, #mutability #name: #ty, #(#[allow(unused_variables)] state: #view,)*),
                    Some(quote!(#rt::Handling<#ty #never_full>)),
                )
            }
            Signature::Enters(ROOT) => (self.argument_params(ROOT), Some(quote!(Self))),
            Signature::Enters(state) => {
                ([quote!(&mut self,), self.argument_params(state)].into_iter().collect(), None)
            }
        };
        let result = match result {
            Some(result) if self.is_sealed() => Some(e.sealed_type(&result)),
            None if self.is_sealed() => Some(e.sealed_type(&quote!(()))),
            result => result,
        };
        // To rustc, code behind a rule that always runs, or behind a `panic!`, reads nothing.
        // A table leaves such rules out.
        let is_certain = |(rule, _): &(RuleId, _)| {
            matches!(e.chart[*rule].trigger, Trigger::Always | Trigger::Then | Trigger::Done(_))
                && e.chart[*rule].is_unconditional()
        };
        let may_shadow = effects.may_diverge
            || any(ops, |op| match op {
                Op::TryRules(arms) => arms.iter().any(is_certain),
                op => matches!(op, Op::Lookup(_)),
            });
        let lent =
            effects.lent.iter().map(|(name, is_read)| e.lent_param(*name, *is_read && !may_shadow));
        let step = effects.ticks.then(|| quote!(step: #rt::Span,));
        let words = Literal::usize_unsuffixed(self.program.polls.len().div_ceil(64));
        let is_pass = effects.polls && *signature == Signature::Picks;
        let polled = is_pass.then(|| quote!(polled: &mut #rt::Polled<#words>,));
        let work = effects.uses_work.then(|| e.work_type()).flatten().into_iter();
        let inline = self.inlining();
        let asyncness = effects.waits.then(|| quote!(async));
        let result = result.into_iter();
        let locals = self.locals();
        let mut transitions = 0;
        visit(ops, &mut |op| transitions += usize::from(*op == Op::Return(TRANSITIONED)));
        self.has_shared_return = transitions > 2 && matches!(signature, Signature::Offers(_));
        let (mut statements, mut tail) = match ops.split_last() {
            Some((Op::Return(value), rest)) => (self.ops(rest), self.value(*value)),
            _ => (self.ops(ops), self.value(Value::Missed)),
        };
        if self.has_shared_return {
            statements = quote!('transitioned: { #statements return #tail; });
            tail = self.value(TRANSITIONED);
        }
        quote! {
            #inline
            #asyncness fn #name(#first #(#lent)* #step #polled #(work: &mut #work)*) #(-> #result)* { #locals #statements #tail }
        }
    }

    fn locals(&self) -> TokenStream {
        let e = self.e;
        let ops = &self.proc.ops;
        let fsm = e.fsm;
        let rt = &e.rt;
        let limit = Literal::u32_unsuffixed(e.chart.options.steps);
        let words = Literal::usize_unsuffixed(e.layout.zones.len().div_ceil(64));
        let starts_poll = |op: &Op| matches!(op, Op::If(Test::Call(pass), _) if self.program[*pass].effects.polls);
        let mut locals: TokenStream = [
            self.has_outcome.then(|| quote!(let mut outcome = #fsm::Outcome::Unhandled;)),
            (self.proc.signature == Signature::FindsTimer)
                .then(|| quote!(let mut earliest = #rt::Earliest::NONE;)),
            any(ops, |op| matches!(op, Op::CountStep | Op::CountTimer))
                .then(|| quote!(let mut steps = #rt::Steps::<#limit>::NONE;)),
            any(ops, |op| matches!(op, Op::NextDeferred(..))).then(|| quote!(let mut due = 0..0;)),
            any(ops, |op| matches!(op, Op::If(Test::Reserve(_), _)))
                .then(|| quote!(let mut leaving = #rt::Leaving::<#words>::NONE;)),
            any(ops, starts_poll).then(|| quote!(let polled = &mut #rt::Polled::none();)),
        ]
        .into_iter()
        .flatten()
        .collect();
        let mut flags = Vec::new();
        visit(ops, &mut |op| {
            let flag = match op {
                Op::SetFlag(flag)
                    if !matches!(flag, Flag::Moved | Flag::Due | Flag::ChildLent(_)) =>
                {
                    *flag
                }
                Op::Child(state, ChildCommand::Share | ChildCommand::Then, _) => {
                    Flag::ChildTook(*state)
                }
                _ => return,
            };
            flags.extend((!flags.contains(&flag)).then_some(flag));
        });
        let flags = flags.into_iter().map(|flag| self.flag(flag));
        locals.extend([quote!(#(let mut #flags = false;)*), self.staging_locals()]);
        locals
    }

    fn flag(&self, flag: Flag) -> TokenStream {
        match flag {
            Flag::Reaches(state) => self.e.names.about("reaches", state).into_token_stream(),
            Flag::ChildTook(state) => self.e.names.about("taken_in", state).into_token_stream(),
            Flag::ChildLent(state) => {
                let field = &self.e.names.lent_children[&state];
                quote!(self.#field)
            }
            Flag::FirstRan => quote!(first_ran),
            Flag::Settled => quote!(settled),
            Flag::Deferring => quote!(deferring),
            Flag::Moved => quote!(work.moved),
            Flag::Due => quote!(work.due),
        }
    }

    /// Whether the result is wrapped, so that a `return` hidden in a macro does not compile. No
    /// macro of the user's can make a `Handling`, so that needs no wrapping.
    fn is_sealed(&self) -> bool {
        self.proc.effects.trusts_macro && !matches!(self.proc.signature, Signature::Offers(_))
    }

    /// A value as the procedure returns it.
    fn sealed(&self, value: TokenStream) -> TokenStream {
        let rt = &self.e.rt;
        match self.is_sealed() {
            true if value.is_empty() => quote!(#rt::NoEarlyReturn(())),
            true => quote!(#rt::NoEarlyReturn(#value)),
            false => value,
        }
    }

    fn value(&self, value: Value) -> TokenStream {
        // The machine's own `Store` is the last expression, and gives the machine.
        if self.is_entering(ROOT) {
            return TokenStream::new();
        }
        self.sealed(self.plain_value(value))
    }

    fn plain_value(&self, value: Value) -> TokenStream {
        let fsm = self.e.fsm;
        let rt = &self.e.rt;
        match (self.proc.signature, value) {
            (Signature::Offers(subject), Value::Missed) => {
                let subject = subject_name(subject);
                quote!(#rt::Handling::Unhandled(#subject))
            }
            (Signature::Offers(_), Value::Picked(outcome)) => {
                let picked = self.outcome(outcome);
                let noted = (self.has_outcome && outcome != crate::program::Outcome::Transitioned)
                    .then(|| quote!(.and(outcome)));
                quote!(#rt::Handling::Taken(#picked #noted))
            }
            (Signature::Offers(_), Value::Noted) => quote!(#rt::Handling::Taken(outcome)),
            (Signature::Offers(_), Value::Deferred) => quote!(#rt::Handling::Keep(event)),
            (Signature::Offers(_), Value::Dispatched) => quote!(handling),
            (Signature::Picks, Value::Missed) => quote!(false),
            (Signature::Picks, Value::Noted) => quote!(outcome != #fsm::Outcome::Unhandled),
            (Signature::Picks, _) => quote!(true),
            (Signature::FindsTimer, _) => quote!(earliest),
            (Signature::FindsWayBack, Value::WayBack(sibling)) => self.way_back_from(sibling),
            (Signature::FindsWayBack, _) => super::none(),
            (Signature::Offers(_), Value::WayBack(_)) => {
                unreachable!("only a procedure that finds a way back returns one")
            }
            (Signature::Plain | Signature::Enters(_) | Signature::FollowsWayBack, _) => {
                TokenStream::new()
            }
        }
    }

    fn outcome(&self, outcome: crate::program::Outcome) -> TokenStream {
        let fsm = self.e.fsm;
        match outcome {
            crate::program::Outcome::Transitioned => quote!(#fsm::Outcome::Transitioned),
            crate::program::Outcome::Handled => quote!(#fsm::Outcome::Handled),
        }
    }

    /// Calls a procedure, passing on the event, signal or error if it takes one.
    fn call(&self, proc: ProcId) -> TokenStream {
        let receiver = quote!(self.);
        let first = match self.program[proc].signature {
            Signature::Offers(Subject::Event) if self.is_given_state() => quote!(event, state,),
            Signature::Offers(Subject::Event) => self.e.event_arguments(&receiver),
            Signature::Offers(subject) => {
                let subject = subject_name(subject);
                quote!(#subject,)
            }
            Signature::Plain
            | Signature::Picks
            | Signature::FindsTimer
            | Signature::FindsWayBack => TokenStream::new(),
            Signature::Enters(_) | Signature::FollowsWayBack => {
                unreachable!("only `Op::Enter` and `Op::GoBack` have the arguments for this call")
            }
        };
        self.e.call(proc, &receiver, first)
    }

    /// How long ago the timer that is being handled was due.
    fn late(&self) -> TokenStream {
        if self.e.layout.keeps_time { quote!(work.late) } else { quote!(0) }
    }
}
