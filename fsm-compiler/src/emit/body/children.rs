//! Driving embedded machines.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::Body;
use crate::emit::diagnostics::{respan_shallow, span_at};
use crate::emit::names::Part;
use crate::emit::{Emitter, some};
use crate::model::{Embed, Name, ROOT, Rule, RuleId, StateId};
use crate::program::{Cell, ChildCommand, Flag, Ops, Test};

/// Generated tokens that errors will show at the embedded machine's name.
fn at(embed: &Embed) -> Span {
    span_at(embed.site.start)
}

fn waiting(embed: &Embed) -> Option<TokenStream> {
    embed.is_async.then(|| quote_spanned!(at(embed)=> .await))
}

impl Emitter<'_> {
    /// The finals that a `done` rule names, as patterns.
    fn endings_of(&self, rule: &Rule) -> Vec<TokenStream> {
        let finals = self.of_child(rule.state, quote!(Final));
        rule.embedded_endings().map(|name| quote!(<#finals>::#name)).collect()
    }

    pub(in crate::emit) fn child_finished(
        &self,
        state: StateId,
        rule: Option<RuleId>,
    ) -> TokenStream {
        let get_ending = self.of_child(state, quote!(ending));
        let endings = rule.iter().flat_map(|rule| self.endings_of(&self.chart[*rule]));
        let ending = some(if rule.is_some() { quote!(#(#endings)|*) } else { quote!(_) });
        self.child_is(state, |child| quote!(::core::matches!(#get_ending(#child), #ending)))
    }

    /// Whether a state is active, and its embedded machine passes a test.
    fn child_is(&self, state: StateId, test: impl FnOnce(&Ident) -> TokenStream) -> TokenStream {
        let (Some(cell), Some(_)) = (self.layout.cell_of(state), &self.chart[state].embed) else {
            return quote!(false);
        };
        let place = self.cell(cell);
        let variant = self.variant(cell, state);
        let child = self.names.part(state, Part::Child);
        let test = test(&child);
        quote!(::core::matches!(&#place, #variant { #child, .. } if #test))
    }

    /// Whether a state's embedded machine has finished, and no `done` has been queued for that.
    pub(in crate::emit) fn child_end_unheard(&self, state: StateId) -> TokenStream {
        let was_lent = self.names.lent_children.get(&state).into_iter();
        let has_finished = self.child_finished(state, None);
        quote!(#(self.#was_lent &&)* #has_finished)
    }

    /// `Machine::has_unheard_end`. One `match` for each cell keeps it quick in a large chart.
    pub(in crate::emit) fn unheard_end_method(&self) -> Option<TokenStream> {
        self.program?.entry.catch_up?;
        let of_cells = self.layout.cells().filter_map(|cell| {
            let hosts =
                self.layout.occupants(cell).iter().filter(|it| self.chart[**it].embed.is_some());
            let arms: Vec<_> = hosts.map(|state| self.unheard_end_arm(cell, *state)).collect();
            let place = self.cell(cell);
            (!arms.is_empty()).then(|| quote!((match &#place { #(#arms)* _ => false })))
        });
        let is_running = self.chart.can_finish(ROOT).then(|| {
            let is_finished = self.is_finished();
            quote!(&& !(#is_finished))
        });
        Some(quote! {
            #[inline]
            #[allow(unused_parens)]
            fn has_unheard_end(&self) -> bool { (#(#of_cells)||*) #is_running }
        })
    }

    fn unheard_end_arm(&self, cell: Cell, state: StateId) -> TokenStream {
        let variant = self.variant(cell, state);
        let child = self.names.part(state, Part::Child);
        let deeper = self.of_child(state, quote!(has_unheard_end));
        let own = self.chart.is_awaited(state).then(|| {
            let was_lent = self.names.lent_children.get(&state).into_iter();
            let ending = self.of_child(state, quote!(ending));
            quote!(|| #(self.#was_lent &&)* #ending(#child).is_some())
        });
        quote!(#variant { #child, .. } => #deeper(#child) #own,)
    }
}

impl Body<'_> {
    /// Defines the names that the child's context and `arguments` mention. A tuple would move a
    /// `&mut`, so context is borrowed anew too.
    fn lend(&self, state: StateId, embed: &Embed, with_arguments: bool) -> TokenStream {
        let codes: Vec<_> =
            embed.args.iter().filter(|_| with_arguments).chain(&embed.context).collect();
        let mut needs = self.needs(codes.iter().copied());
        needs.entry(state).or_default().insert(Part::Child);
        let mut prelude = self.prelude_with(&codes, &needs);
        let mut lent: Vec<_> = codes
            .iter()
            .flat_map(|code| &code.uses)
            .filter(|used| matches!(used.name, Name::Context(_)))
            .collect();
        lent.retain(|used| {
            self.e.lent(used.name).0 == Some(&used.ident)
                && self.e.lent(used.name).1.is_some_and(crate::syntax::is_mutable_reference)
        });
        lent.sort_by_key(|used| used.name);
        lent.dedup_by_key(|used| used.name);
        prelude.extend(
            lent.into_iter()
                .map(|used| &used.ident)
                .map(|name| quote!(#[allow(unused_variables)] let #name = &mut *#name;)),
        );
        prelude
    }

    /// The child's arguments, with no temporary left alive while its `enter` bodies run.
    fn arguments(&self, state: StateId, embed: &Embed) -> TokenStream {
        let fsm = self.e.fsm;
        let ty = self.e.child_type(state);
        // `Create` would need the type of the context, which `impl Trait` leaves open here.
        let takes = respan_shallow(quote!(#fsm::TakesArguments<_>), at(embed));
        let values = embed.args.iter().map(|code| self.e.spliced(code));
        quote_spanned!(at(embed)=> let arguments = <#ty as #takes>::arguments((#(#values,)*));)
    }

    /// Statements to come first, and the child's context. One call checks it everywhere, so that a
    /// mistake in it shows once.
    ///
    /// A value that may leave temporaries gets a `let`, which keeps only those that it borrows.
    fn context(&self, state: StateId, embed: &Embed) -> (TokenStream, TokenStream) {
        let mut statements = TokenStream::new();
        let values = embed.context.iter().enumerate().map(|(index, code)| {
            let value = self.e.spliced(code);
            if !code.source.may_leave_temporaries {
                return value;
            }
            let local =
                format_ident!("context_{}", index + 1, span = span_at(code.source.site.start));
            statements.extend(quote!(let #local = #value;));
            local.into_token_stream()
        });
        let values: Vec<_> = values.collect();
        let create = self.creator(state, embed);
        (statements, quote_spanned!(at(embed)=> #create::lend((#(#values,)*))))
    }

    fn creator(&self, state: StateId, embed: &Embed) -> TokenStream {
        let fsm = self.e.fsm;
        let ty = self.e.child_type(state);
        let create = if embed.is_async { quote!(CreateAsync) } else { quote!(Create) };
        let create = respan_shallow(quote!(#fsm::#create<_, _>), at(embed));
        quote_spanned!(at(embed)=> <#ty as #create>)
    }

    fn escalate(&self, failure: &TokenStream, embed: &Embed) -> TokenStream {
        let rt = respan_shallow(&self.e.rt, at(embed));
        let failure = respan_shallow(failure, at(embed));
        let Some(error) = &self.e.chart.error else {
            return quote_spanned!(at(embed)=> #rt::CannotFail::cannot_fail(#failure););
        };
        let pattern = some(quote!(error));
        let fail = self.e.fail();
        quote_spanned!(at(embed)=> if let #pattern = #rt::Escalate::<#error>::escalate(#failure) { #fail })
    }

    pub(super) fn start_child(&self, state: StateId) -> TokenStream {
        let embed = self.e.chart[state].embed.as_ref().expect("only a host starts a child");
        let rt = &self.e.rt;
        let child = self.handle(state, Part::Child);
        let prelude = self.lend(state, embed, true);
        let wait = waiting(embed);
        let create = self.creator(state, embed);
        let arguments = self.arguments(state, embed);
        let (before_context, context) = self.context(state, embed);
        let start = quote_spanned!(at(embed)=> #create::start(arguments, #context));
        let escalate = self.escalate(&quote!(failure), embed);
        let coverage = self.coverage(state, embed);
        let catch_up = self.e.layout.keeps_time.then(|| {
            let perform = self.perform(state, embed, &quote!(#rt::Command::Tick(work.late)));
            quote!(work.due = true; if work.late > 0 { #perform; })
        });
        quote! {
            let (mut #child, failure) = { #prelude #arguments #before_context #start #wait };
            #escalate #coverage #catch_up
        }
    }

    /// A `match` that rustc refuses unless the `done` rules cover all the child's finals.
    fn coverage(&self, state: StateId, embed: &Embed) -> Option<TokenStream> {
        let chart = self.e.chart;
        let child = self.handle(state, Part::Child);
        let get_ending = self.e.of_child(state, quote!(ending));
        if chart.accepts_any_ending(state) {
            return None;
        }
        let covered = chart.rules_of(state).flat_map(|(_, rule)| self.e.endings_of(rule));
        let pattern = some(quote!(ending));
        let rt = respan_shallow(&self.e.rt, at(embed));
        let check = quote_spanned!(at(embed)=> match #rt::NoDoneRuleFor(ending) { #(#rt::NoDoneRuleFor(#covered) => {})* });
        Some(quote!(if let #pattern = #get_ending(&#child) { #check }))
    }

    /// An expression that runs a command and gives its `Handling`.
    fn perform(&self, state: StateId, embed: &Embed, command: &TokenStream) -> TokenStream {
        let fsm = self.e.fsm;
        let ty = self.e.child_type(state);
        let late = self.late();
        let work = self.e.child_work(state);
        let run = if embed.is_async { quote!(RunAsync) } else { quote!(Run) };
        let wait = waiting(embed);
        let prelude = self.lend(state, embed, false);
        let (before_context, context) = self.context(state, embed);
        let child = self.handle(state, Part::Child);
        let child = if self.is_entering(state) { quote!(&mut #child) } else { quote!(#child) };
        let escalate = self.escalate(&quote!(reply.failure), embed);
        let run = respan_shallow(quote!(#fsm::#run<_>), at(embed));
        let child = respan_shallow(child, at(embed));
        let call = quote_spanned!(at(embed)=> <#ty as #run>::perform(#child, #command, #late, &mut work.#work, context));
        let due = self.e.layout.keeps_time.then(|| quote!(work.due |= reply.due;));
        // The context is checked first, so that rustc finds nothing to add about the call.
        quote!({
            #prelude #before_context
            let reply = match #context { context => #call #wait };
            #escalate #due
            reply.handling
        })
    }

    pub(super) fn child(
        &mut self,
        state: StateId,
        command: ChildCommand,
        on_finish: &Ops,
    ) -> TokenStream {
        let e = self.e;
        let embed = e.chart[state].embed.as_ref().expect("only a host drives a child");
        let fsm = e.fsm;
        let rt = &e.rt;
        self.unbind(&embed.context);
        self.bound.retain(|name| !matches!(name, Name::Ending(_)));
        let (dt, step, clock) = match e.names.step.as_ref().zip(e.chart.clock.as_ref()) {
            Some((dt, clock)) => (quote!(#dt), quote!(step), clock.ty.to_token_stream()),
            None => (quote!(()), quote!(0), quote!(())),
        };
        let own_clock = e.of_child(state, quote!(Clock));
        let dt = quote_spanned!(at(embed)=> <#own_clock as #rt::Follows<#clock>>::follow(#dt));
        let sent = match command {
            ChildCommand::Hand | ChildCommand::Share => quote!(Handle(given)),
            ChildCommand::Poll => quote!(Poll(#dt)),
            ChildCommand::Act => quote!(Act(#dt, #step)),
            ChildCommand::Then => quote!(Then(#dt)),
            ChildCommand::Tick => quote!(Tick(#step)),
            ChildCommand::Fire => quote!(FireTimer),
            ChildCommand::Stop => quote!(Stop),
            ChildCommand::CatchUp => quote!(CatchUp),
        };
        let perform = self.perform(state, embed, &quote!(#rt::Command::#sent));
        if command == ChildCommand::Stop {
            return quote!(#perform;);
        }
        let finished = self.test(&Test::ChildFinished(state, None));
        let on_finish = (!on_finish.is_empty()).then(|| self.nested(on_finish)).into_iter();
        let run = quote!(let handling = #perform; #(if #finished { #on_finish })*);
        let took = self.flag(Flag::ChildTook(state));
        let note = quote!(#rt::Handling::Taken(taken) if taken != #fsm::Outcome::Unhandled => (outcome, #took) = (outcome.and(taken), true),);
        let host_event = e.event_type();
        let child_event = e.of_child(state, quote!(Event));
        let route = quote! {
            use #rt::{ByConversion as _, ByIdentity as _, ByIgnoring as _};
            let route = (&&&#rt::Routes::<#host_event, #child_event>::ANY).route();
        };
        let located = quote_spanned!(at(embed)=> route);
        let there = respan_shallow(rt, at(embed));
        let types = quote!(::<#host_event, #child_event>::);
        let split = quote_spanned!(at(embed)=> #there::Route #types split(#located, event));
        let join = quote_spanned!(at(embed)=> #there::Route #types join(#located, given, rest));
        let share = quote_spanned!(at(embed)=> #there::Share #types share(#located, &event));
        let statements = match command {
            ChildCommand::Hand => quote! {
                #route
                event = match #split {
                    ::core::result::Result::Ok((given, rest)) => {
                        #run
                        match handling.map(|given| #join) {
                            #rt::Handling::Unhandled(event) => event,
                            taken => return taken,
                        }
                    }
                    ::core::result::Result::Err(event) => event,
                };
            },
            ChildCommand::Share => quote! {
                #route
                if let ::core::option::Option::Some(given) = #share {
                    #run
                    match handling { #note #rt::Handling::Full(_, machine) => return #rt::Handling::Full(event, machine), _ => {} }
                }
            },
            ChildCommand::Then => quote!(#run match handling { #note _ => {} }),
            ChildCommand::CatchUp => {
                let has_unheard_end = e.of_child(state, quote!(has_unheard_end));
                let test = e.child_is(state, |child| quote!(#has_unheard_end(#child)));
                quote!(if #test { #run })
            }
            _ => run,
        };
        quote!(if !#finished { #statements })
    }
}
