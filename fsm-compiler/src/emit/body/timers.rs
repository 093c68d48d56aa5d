//! Starting, advancing and firing timers.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::Body;
use super::scope::Needs;
use crate::emit::diagnostics::{respan_shallow, span_at};
use crate::emit::names::Part;
use crate::model::{ROOT, StateId};
use crate::program::{Cell, Op, Ops, ProcId, TimerId, TimerKind, ZoneId};

type Arm = (StateId, Ops);

impl Body<'_> {
    pub(super) fn arm(&mut self, timer: TimerId) -> TokenStream {
        let e = self.e;
        let rt = &e.rt;
        let label = &e.label;
        let late = self.late();
        // An `every` with a condition may have a period of zero, and is then due at once.
        if e.layout[timer].repeats() && !e.layout[timer].may_miss {
            return self
                .start_timer(timer, |period| quote!(#rt::Timer::every(#period, #late, #label)));
        }
        let start = self.start_timer(timer, |delay| quote!(#rt::Timer::after(#delay, #late)));
        // No tick comes between a `then` rule and the timers, so none would notice this one.
        let due = (!e.layout[timer].has_positive_delay).then(|| quote!(work.due = true;));
        quote!(#start #due)
    }

    pub(super) fn arm_after_miss(&mut self, timer: TimerId) -> TokenStream {
        let rt = &self.e.rt;
        let late = self.late();
        self.start_timer(timer, |period| quote!(#rt::Timer::after_miss(#period, #late)))
    }

    /// `make` makes the timer from the length of its delay.
    fn start_timer(
        &mut self,
        timer: TimerId,
        make: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        // The rule's own transition may have changed the storage that its condition held.
        self.scoped(|this| {
            (this.held, this.bound) = (Vec::new(), Vec::new());
            let e = this.e;
            let fsm = e.fsm;
            let clock = e.chart.clock.as_ref().map(|clock| &clock.ty);
            let delay = e.layout[timer].delay(e.chart).map(|delay| {
                match delay.time_literal().map(Literal::i64_unsuffixed) {
                    Some(nanos) => quote!(<#clock as #fsm::Seconds>::exact(#nanos)),
                    None => {
                        let at = span_at(delay.source.site.start);
                        let delay = this.expression(delay);
                        let fsm = respan_shallow(fsm, at);
                        quote_spanned!(at=> <#clock as #fsm::Clock>::delay(#delay))
                    }
                }
            });
            this.set_timer(timer, &make(quote!(#delay)))
        })
    }

    pub(super) fn set_timer(&self, timer: TimerId, value: &TokenStream) -> TokenStream {
        let state = self.e.layout[timer].state;
        let part = Part::Timer(timer);
        let timer = self.part(state, part);
        let borrow = self.borrow(&Needs::from([(state, [part].into())]));
        match (self.is_entering(state), state) {
            (true, _) => quote!(let #timer = #value;),
            (false, ROOT) => quote!(#timer = #value;),
            (false, _) => quote!({ let timer = #value; #borrow *#timer = timer; }),
        }
    }

    fn clocks(&self, state: StateId) -> BTreeSet<Part> {
        let parts = self.e.names.states[state.0].parts.iter().map(|(part, _)| *part);
        parts.filter(|part| matches!(part, Part::Timer(_) | Part::Stopwatch)).collect()
    }

    /// Advances a state's clocks, each of which `place` reaches.
    fn advance(&self, state: StateId, place: impl Fn(Part) -> TokenStream) -> TokenStream {
        let ticks = self.clocks(state).into_iter().map(|part| {
            let clock = place(part);
            match part {
                Part::Timer(timer) if self.e.layout[timer].always_runs => {
                    quote!(work.due |= #clock.count_down(step);)
                }
                Part::Timer(_) => quote!(work.due |= #clock.tick(step);),
                _ => quote!(#clock.tick(step);),
            }
        });
        ticks.collect()
    }

    pub(super) fn tick(&self, state: StateId) -> TokenStream {
        let borrow = self.borrow(&Needs::from([(state, self.clocks(state))]));
        let ticks = self.advance(state, |part| self.part(state, part));
        quote!(#borrow #ticks)
    }

    /// One arm for each set of positions that only tick, and tick alike; and the other arms.
    /// Where those are all of a zone, the optimiser then needs no jump on the state.
    pub(super) fn alike_ticks<'o>(
        &self,
        zone: ZoneId,
        arms: &'o [Arm],
    ) -> (TokenStream, Vec<&'o Arm>) {
        let e = self.e;
        let cell = Cell::Position(zone);
        let mut alike = Vec::new();
        let mut places = HashMap::new();
        let mut others = Vec::new();
        for arm in arms {
            let state = match arm.1[..] {
                [Op::Tick(state)] if state == arm.0 && e.layout.cell_of(state) == Some(cell) => {
                    state
                }
                _ => {
                    others.push(arm);
                    continue;
                }
            };
            let field = |part| e.names.part(state, part).into_token_stream();
            let variant = e.variant(cell, state);
            let fields = self.clocks(state).into_iter().map(field);
            let ticks = self.advance(state, field);
            let place = *places.entry(ticks.to_string()).or_insert(alike.len());
            alike.extend((place == alike.len()).then(|| (ticks, Vec::new())));
            alike[place].1.push(quote!(#variant { #(ref mut #fields,)* .. }));
        }
        let ticks = alike.into_iter().map(|(ticks, patterns)| quote!(#(#patterns)|* => { #ticks }));
        (ticks.collect(), others)
    }

    pub(super) fn offer_timer(&self, timer: TimerId) -> TokenStream {
        let e = self.e;
        let number = Literal::usize_unsuffixed(timer.0);
        let state = e.layout[timer].state;
        let part =
            if e.layout[timer].kind == TimerKind::Child { Part::Child } else { Part::Timer(timer) };
        let borrow = self.open(state, &[part].into(), &TokenStream::new(), |cell| {
            [quote!(&), e.cell(cell)].into_iter().collect()
        });
        let holder = self.part(state, part);
        let left = if part == Part::Child {
            let time_left = e.of_child(state, quote!(time_left));
            quote!(#time_left(#holder))
        } else {
            quote!(#holder.0)
        };
        quote!(#borrow earliest.offer(#number, #left);)
    }

    pub(super) fn next_timer(&mut self, earliest: ProcId, arms: &[(TimerId, Ops)]) -> TokenStream {
        let e = self.e;
        let rt = &self.e.rt;
        let numbers = |ops: &[Op]| -> Option<Vec<usize>> {
            let number =
                |op: &Op| if let Op::OfferTimer(timer) = op { Some(timer.0) } else { None };
            ops.iter().map(number).collect()
        };
        // Where one state holds all the running timers, one `match` both finds and fires the first.
        if let [guard @ .., Op::Switch(zone, states)] = &self.program[earliest].ops[..]
            && guard.iter().all(|op| matches!(op, Op::If(..)))
            && let Some(offered) =
                states.iter().map(|(_, ops)| numbers(ops)).collect::<Option<Vec<_>>>()
        {
            let guard = self.ops(guard);
            let cell = self.scrutinee(*zone);
            let states = states.iter().zip(offered).map(|((state, offers), offered)| {
                let pattern = e.position_pattern(*state);
                let offers = self.nested(offers);
                let fire = self.fire_earliest(offered.into_iter().map(|number| &arms[number]));
                quote!(#pattern => { let mut earliest = #rt::Earliest::NONE; #offers #fire })
            });
            return quote!(#guard match #cell { #(#states)* _ => {} });
        }
        let earliest = self.call(earliest);
        let fire = self.fire_earliest(arms.iter());
        quote!(let earliest = #earliest; #fire)
    }

    fn fire_earliest<'o>(
        &mut self,
        arms: impl ExactSizeIterator<Item = &'o (TimerId, Ops)>,
    ) -> TokenStream {
        let is_alone = arms.len() == 1;
        let (numbers, bodies): (Vec<_>, Vec<_>) =
            arms.map(|(timer, ops)| (Literal::usize_unsuffixed(timer.0), self.nested(ops))).unzip();
        let fire = match is_alone {
            true => quote!(#(#bodies)*),
            false => quote!(match earliest.timer { #(#numbers => { #bodies })* _ => {} }),
        };
        quote!(if earliest.left <= 0 { work.late = -earliest.left; #fire })
    }
}
