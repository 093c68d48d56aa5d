//! One Rust statement for each operation.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::{Body, TRANSITIONED, subject_name};
use crate::emit::diagnostics::{respan_shallow, span_at};
use crate::emit::{none, some};
use crate::model::Subject;
use crate::model::{Observer, ROOT, StateId};
use crate::program::{
    BodyKind, Cell, Label, Observed, Op, Ops, ProcId, Raised, Remembered, Signature, Slot, Test,
    Value, ZoneId, visit,
};
use crate::syntax::unraw;

impl Body<'_> {
    pub(super) fn ops(&mut self, ops: &[Op]) -> TokenStream {
        // A `move` leaves the arguments in locals, which last only as long as its `Act` does.
        let is_saved_by_act = |before: &Op, op: &Op| {
            matches!((before, op), (Op::RunActions(_) | Op::SaveArguments(_), Op::SaveArguments(_)))
        };
        let statements = ops.chunk_by(is_saved_by_act).map(|run| match run {
            [Op::RunActions(choice), saves @ ..] if !self.e.chart[choice.0].moves.is_empty() => {
                self.act(*choice, saves)
            }
            _ => run.iter().map(|op| self.op_ending_borrows(op)).collect(),
        });
        statements.collect()
    }

    /// What a condition held must be borrowed anew after anything that borrows it too, in any branch.
    fn op_ending_borrows(&mut self, op: &Op) -> TokenStream {
        let chart = self.e.chart;
        let statement = self.op(op);
        if !self.held.is_empty() || !self.bound.is_empty() {
            visit(std::slice::from_ref(op), &mut |op| match op {
                Op::Call(_) | Op::SetWayBack(..) => {
                    (self.held, self.bound) = (Vec::new(), Vec::new())
                }
                Op::Body(state, BodyKind::Exit) => self.unbind(chart[*state].body(BodyKind::Exit)),
                Op::Child(state, ..) => {
                    self.unbind(chart[*state].embed.iter().flat_map(|embed| &embed.context));
                }
                _ => {}
            });
        }
        statement
    }

    /// The contents of a branch.
    pub(super) fn nested(&mut self, ops: &[Op]) -> TokenStream {
        self.scoped(|this| this.ops(ops))
    }

    fn arms<'o, K: 'o>(
        &mut self,
        arms: impl IntoIterator<Item = &'o (K, Ops)>,
        pattern: impl Fn(&K) -> TokenStream,
    ) -> TokenStream {
        let arms = arms.into_iter().map(|(key, ops)| {
            let pattern = pattern(key);
            let body = self.nested(ops);
            quote!(#pattern => { #body })
        });
        arms.collect()
    }

    fn op(&mut self, op: &Op) -> TokenStream {
        let e = self.e;
        let rt = &e.rt;
        let label = &e.label;
        let statement = |expression: TokenStream| quote!(#expression;);
        let assign = |place: TokenStream, value: TokenStream| quote!(#place = #value;);
        match op {
            Op::Call(proc) => statement(self.call(*proc)),
            Op::Delegate(proc) => self.return_unless_missed(&self.call(*proc)),
            Op::Dispatch(proc) => self.dispatch(*proc),
            Op::Switch(zone, arms) if arms.iter().any(|(_, ops)| delegated(ops).is_some()) => {
                self.delegating_switch(*zone, arms)
            }
            Op::Switch(zone, arms) => self.switch(*zone, arms),
            Op::If(test, ops) => {
                let test = self.test(test);
                let body = self.nested(ops);
                quote!(if #test { #body })
            }
            Op::Block(name, ops) => {
                let name = self.label(*name);
                let body = self.nested(ops);
                quote!(#name: { #body })
            }
            Op::Loop(ops) => match ops.split_first() {
                Some((Op::If(Test::Not(test), otherwise), rest))
                    if otherwise[..] == [Op::Break(Label::Loop)] =>
                {
                    let test = self.test(test);
                    let body = self.nested(rest);
                    quote!(while #test { #body })
                }
                _ => {
                    let body = self.nested(ops);
                    quote!(loop { #body })
                }
            },
            Op::Break(name) => {
                let name = self.label(*name);
                quote!(break #name;)
            }
            Op::Continue => quote!(continue;),
            Op::Return(TRANSITIONED) if self.has_shared_return => quote!(break 'transitioned;),
            Op::Return(value) => {
                let value = self.value(*value);
                quote!(return #value;)
            }

            Op::TryRules(arms) => self.try_rules(arms),
            Op::Lookup(table) => self.lookup(table),
            Op::Choose(rule, arms) => self.choose(*rule, arms),
            Op::Goto(choice, arms) => self.goto(*choice, arms),
            Op::Recall(remembered, arms, otherwise) => {
                let held = match remembered {
                    Remembered::LastChild(state) => {
                        let field = &e.names.slots[&Slot::LastChild(*state)];
                        quote!(self.#field)
                    }
                    Remembered::GivenWayBack(_) => quote!(way_back),
                };
                let arms = self.arms(arms, |state| some(e.id_of(*state)));
                let otherwise = self.nested(otherwise);
                quote!(match #held { #arms _ => { #otherwise } })
            }
            Op::Stage(choice) => self.pick(*choice),
            Op::RunStaged(_, zone, arms) => self.picked(*zone, arms),
            Op::NoteOutcome(outcome) => {
                let noted = self.outcome(*outcome);
                assign(
                    quote!(outcome),
                    if *outcome == crate::program::Outcome::Transitioned {
                        noted
                    } else {
                        quote!(outcome.and(#noted))
                    },
                )
            }
            Op::SetFlag(flag) => assign(self.flag(*flag), quote!(true)),
            Op::ClearFlag(flag) => assign(self.flag(*flag), quote!(false)),

            Op::Enter(proc, arguments) => self.enter(*proc, *arguments),
            Op::InitLocals(state) => self.init(*state),
            Op::Store(state) => self.store(*state),
            Op::SetPosition(state) => {
                let cell = Cell::Position(e.layout.zone_of(*state));
                e.set_cell(cell, &e.variant(cell, *state))
            }
            Op::Clear(cell) => e.set_cell(*cell, &e.blank(*cell)),
            Op::Body(state, kind) => match (e.chart[*state].body(*kind), kind) {
                (Some(code), BodyKind::Exit) => self.exit(*state, code),
                (code, _) => code.map(|code| self.block(code)).unwrap_or_default(),
            },
            Op::RunActions(choice) => self.act(*choice, &[]),

            Op::Record(slot, state) => {
                let field = &e.names.slots[slot];
                assign(quote!(self.#field), state.map_or_else(none, |state| some(e.id_of(state))))
            }
            Op::SaveArguments(state) => self.save_arguments(*state),
            Op::SetWayBack(state, way) => self.set_way_back(*state, *way),
            Op::GoBack(state, proc) => {
                let field = &e.names.slots[&Slot::WayBack(*state)];
                statement(e.call(*proc, &quote!(self.), quote!(self.#field,)))
            }

            Op::QueueDone(state) => {
                let raised = &e.names.raised;
                let id = e.id_of(*state);
                quote!(work.raised.push(#raised::Done(#id), #label);)
            }
            Op::NextRaised(arms) => {
                let arms = self.arms(arms, |raised| some(raised_pattern(e, *raised)));
                // A raised event that is deferred has been offered since the last transition.
                let find_due = e.layout.has_defer.then(|| self.find_due_events());
                quote!(#find_due match work.raised.pop() { #arms _ => {} })
            }
            Op::NextDeferred(proc, ops) => {
                let kept = &e.names.deferred;
                let call = self.call(*proc);
                let body = self.nested(ops);
                let event = some(quote!(event));
                let find_due = (!e.layout.has_queue).then(|| self.find_due_events());
                quote! {
                    #find_due
                    if let #event = self.#kept.take(&due) {
                        let handling = #call;
                        self.#kept.put_back(&mut due, handling);
                        #body
                    }
                }
            }
            Op::DiscardPending => self.discard(),
            Op::CountStep => quote!(steps.count(#label);),

            Op::StartTimer(rule) => self.arm(*rule),
            Op::RestartAfterMiss(rule) => self.arm_after_miss(*rule),
            Op::SpendTimer(rule) => self.set_timer(*rule, &quote!(#rt::Timer::SPENT)),
            Op::Tick(state) => self.tick(*state),
            Op::OfferTimer(timer) => self.offer_timer(*timer),
            Op::NextTimer(earliest, arms) => self.next_timer(*earliest, arms),
            Op::CountTimer => quote!(steps.count_timer(work.late, #label);),

            Op::StartChild(state) => self.start_child(*state),
            Op::Child(state, command, on_finish) => self.child(*state, *command, on_finish),
            Op::Observe(observed) => self.observe(*observed),
            Op::Unreachable => statement(e.interrupted()),
        }
    }

    pub(super) fn test(&self, test: &Test) -> TokenStream {
        let fsm = self.e.fsm;
        self.e.test_with(test, &mut |test| match test {
            Test::GotoNamesChild(choice) => self.names_a_child(*choice),
            Test::Call(proc) => self.call(*proc),
            Test::Flag(flag) => self.flag(*flag),
            Test::NothingPicked => quote!(outcome == #fsm::Outcome::Unhandled),
            Test::Queued => quote!(!work.raised.is_empty()),
            Test::AnyEndUnheard => quote!(#fsm::Machine::has_unheard_end(self)),
            Test::HasRoomToDefer => {
                let kept = &self.e.names.deferred;
                quote!(self.#kept.has_room())
            }
            Test::FirstPoll(number) => {
                let number = Literal::usize_unsuffixed(number.0);
                quote!(polled.insert(#number))
            }
            Test::Reserve(zones) => self.reserve(zones),
            Test::Active(_)
            | Test::ChildFinished(..)
            | Test::ChildEndUnheard(_)
            | Test::Not(_)
            | Test::All(_)
            | Test::Any(_) => unreachable!("`test_with` writes the tests that need no locals"),
        })
    }

    fn reserve(&self, zones: &[ZoneId]) -> TokenStream {
        let mut masks = vec![0; self.e.layout.zones.len().div_ceil(64)];
        zones.iter().for_each(|zone| masks[zone.0 / 64] |= 1 << (zone.0 % 64));
        let words = masks.into_iter().map(Literal::u64_unsuffixed);
        quote!(leaving.claim([#(#words),*]))
    }

    fn label(&self, label: Label) -> Option<syn::Lifetime> {
        let name = match label {
            Label::Loop => return None,
            Label::State(state) => format!("'{}_rules", self.e.names.states[state.0].snake),
            Label::Zone(zone) => {
                format!("'{}_rules", self.e.names.states[self.e.layout[zone].owner.0].snake)
            }
            Label::Picking => "'picking".to_owned(),
        };
        Some(syn::Lifetime::new(&name, Span::call_site()))
    }

    pub(super) fn scrutinee(&self, zone: ZoneId) -> TokenStream {
        match (self.reads_given_state(), self.e.is_numbered(zone)) {
            (true, true) => quote!(state as usize),
            (true, false) => quote!(state),
            (false, _) => self.e.scrutinee(zone),
        }
    }

    fn switch(&mut self, zone: ZoneId, arms: &[(StateId, Ops)]) -> TokenStream {
        let e = self.e;
        let poisoned = self.opening_check.take();
        let (ticks, others) = self.alike_ticks(zone, arms);
        let position = self.scrutinee(zone);
        if let [(state, ops)] = others[..]
            && ticks.is_empty()
            && poisoned.is_none()
        {
            let pattern = e.position_pattern(*state);
            let body = self.nested(ops);
            return quote!(if let #pattern = #position { #body });
        }
        let arms = self.arms(others, |state| e.position_pattern(*state));
        quote!(match #position { #ticks #arms #poisoned _ => {} })
    }

    /// Looks at the results of all the arms in one place.
    fn delegating_switch(&mut self, zone: ZoneId, arms: &[(StateId, Ops)]) -> TokenStream {
        let e = self.e;
        let missed = self.plain_value(Value::Missed);
        let poisoned = self.opening_check.take();
        let arms = arms.iter().map(|(state, ops)| {
            let pattern = e.position_pattern(*state);
            let result = delegated(ops).map(|proc| self.call(proc)).unwrap_or_else(|| {
                let body = self.nested(ops);
                quote!({ #body #missed })
            });
            quote!(#pattern => #result,)
        });
        let (arms, cell): (TokenStream, _) = (arms.collect(), self.scrutinee(zone));
        let check = self.return_unless_missed(&quote!(picked));
        quote!(let picked = match #cell { #arms #poisoned _ => #missed }; #check)
    }

    fn return_unless_missed(&self, call: &TokenStream) -> TokenStream {
        let rt = &self.e.rt;
        let Signature::Offers(subject) = self.proc.signature else {
            let picked = self.sealed(quote!(true));
            return quote!(if #call { return #picked; });
        };
        let subject = subject_name(subject);
        let noted = self.has_outcome.then(|| quote!(#rt::Handling::Taken(taken) => return #rt::Handling::Taken(taken.and(outcome)),));
        quote!(#subject = match #call { #rt::Handling::Unhandled(#subject) => #subject, #noted taken => return taken };)
    }

    fn dispatch(&self, proc: ProcId) -> TokenStream {
        let rt = &self.e.rt;
        let label = &self.e.label;
        let kept = &self.e.names.deferred;
        let call = self.call(proc);
        match self.program[proc].signature {
            Signature::Offers(Subject::Event) => {
                let store = self
                    .e
                    .layout
                    .has_defer
                    .then(|| quote!(let handling = self.#kept.store(handling, #label);));
                // A raised event has no caller to go back to, so a full store panics here.
                let finish =
                    (self.proc.signature == Signature::Plain).then(|| quote!(handling.outcome();));
                quote!(let handling = #call; #store #finish)
            }
            Signature::Offers(Subject::Error) => {
                quote!(if let #rt::Handling::Unhandled(error) = #call { work.error.get_or_insert(error); })
            }
            _ => quote!(#call;),
        }
    }

    /// After a transition, all that is kept by now is to be offered again.
    fn find_due_events(&self) -> TokenStream {
        let kept = &self.e.names.deferred;
        quote!(if ::core::mem::take(&mut work.moved) { due = 0..self.#kept.as_slice().len(); })
    }

    fn discard(&self) -> TokenStream {
        let layout = self.e.layout;
        let kept = &self.e.names.deferred;
        let item = some(quote!(raised));
        let error = layout.has_catch.then(|| self.e.raised_variant(Subject::Error)).into_iter();
        let queue = layout.has_queue.then(|| quote!(while let #item = work.raised.pop() { #(if let #error(error) = raised { work.error.get_or_insert(error); })* }));
        let kept = layout.has_defer.then(|| quote!(self.#kept.clear();));
        quote!(#queue #kept)
    }

    fn observe(&mut self, observed: Observed) -> TokenStream {
        let e = self.e;
        let fsm = self.e.fsm;
        let step = match observed {
            Observed::Event => quote!(Event(&event)),
            Observed::Deferred => quote!(Deferred(&event)),
            Observed::Unhandled => quote!(Unhandled(&event)),
            Observed::Signal => {
                let ty = &e.names.signal;
                let variants = e.chart.signals.iter().map(|signal| &signal.ident);
                let names = variants.clone().map(unraw);
                quote!(Signal(match signal { #(#ty::#variants { .. } => #names,)* }))
            }
            Observed::Rule(rule) => {
                let rule = &e.chart[rule];
                let state = if rule.state == ROOT { none() } else { some(e.id_of(rule.state)) };
                let text = rule.text();
                let line = Literal::usize_unsuffixed(rule.span().start().line);
                // `file!()` would name the outermost macro call, which may be in another file.
                let file = rule.span().file();
                quote!(Rule { state: #state, text: #text, file: #file, line: #line })
            }
            Observed::Exit(state) => {
                let id = e.id_of(state);
                quote!(Exit(#id))
            }
            Observed::Enter(state) => {
                let id = e.id_of(state);
                quote!(Enter(#id))
            }
        };
        match &e.chart.observer {
            Some(Observer::Given(code)) => {
                self.unbind([&**code]);
                let prelude = self.prelude(code);
                let observer = e.spliced(code);
                let at = span_at(code.source.site.start);
                let observe = respan_shallow(quote!(#fsm::Observer::<Self>::observe), at);
                quote_spanned!(at=> { #prelude #observe(#observer, #fsm::Step::#step); })
            }
            Some(Observer::Tracing(span)) => {
                quote_spanned!(span_at(*span)=> #fsm::__trace!(#fsm::Step::#step);)
            }
            None => TokenStream::new(),
        }
    }
}

fn delegated(ops: &[Op]) -> Option<ProcId> {
    if let [Op::Delegate(proc)] = ops { Some(*proc) } else { None }
}

fn raised_pattern(e: &crate::emit::Emitter<'_>, raised: Raised) -> TokenStream {
    match raised {
        Raised::Subject(subject) => {
            let variant = e.raised_variant(subject);
            let name = subject_name(subject);
            quote!(#variant(#name))
        }
        Raised::Done(state) => {
            let ty = &e.names.raised;
            let id = e.id_of(state);
            quote!(#ty::Done(#id))
        }
    }
}
