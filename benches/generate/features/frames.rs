//! Charts that frames drive: conditions, timers, and both with data.
//!
//! The hand-written timers keep the same promises as `fsm!`'s: they fire in deadline order, and the
//! next state starts with the time left over.

use fastrand::Rng;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::chart::{Chart, Code, Rule, number};
use crate::subject::{Contender, Subject};
use crate::{by_hand, with_fsm};

/// Every state has this rule, so its target and code serve for the state's timer too.
fn onward(chart: &Chart, leaf: usize) -> &Rule {
    &chart.states[leaf].rules[0]
}

/// A number below `limit` that differs from rule to rule.
fn scatter(rule: &Rule, limit: usize) -> usize {
    rule.code.map_or(0, |code| code.value % limit)
}

/// In ticks. A frame is two or three on average.
fn delay(chart: &Chart, leaf: usize) -> Literal {
    number(8 + scatter(onward(chart, leaf), 32))
}

pub fn event_and_frame() -> TokenStream {
    quote! {
        if let Some(event) = input.event { machine.handle(event, log); }
        machine.update(input.ticks.into(), log)
    }
}

/// Each state counts something in `update`, and logs it when its time is up.
pub fn timed_states(chart: &Chart) -> TokenStream {
    with_fsm::each_state(chart, |leaf| {
        let rules = chart.states[leaf].rules.iter().map(|rule| with_fsm::rule(chart, rule));
        let (delay, Rule { target, code, .. }) = (delay(chart, leaf), onward(chart, leaf));
        let target = chart.name(*target);
        quote! {
            let heat: u32 = 0;
            update { *heat = heat.wrapping_add(dt); #code }
            after #delay => #target do { log.add((*heat).into()) }
            #(#rules)*
        }
    })
}

pub fn data_and_timers(rng: &mut Rng, size: usize) -> Subject {
    let chart = Chart::flat(rng, size);
    let states = timed_states(&chart);
    let machine = with_fsm::machine(quote!(clock dt: u32; #states));

    let leaves = chart.leaf_names();
    let entered = |leaf: usize, late: TokenStream| {
        let (name, delay) = (chart.name(leaf), delay(&chart, leaf));
        quote!(*self = State::#name { heat: 0, left: #delay #late };)
    };
    let arms = (0..size).map(|leaf| {
        by_hand::event_arms(&chart, leaf, |transition| {
            let (code, entered) = (&transition.code, entered(transition.target, quote!()));
            quote!(#(#code)* #entered)
        })
    });
    let bodies = (0..size).map(|leaf| onward(&chart, leaf).code);
    let timeouts = (0..size).map(|leaf| entered(onward(&chart, leaf).target, quote!(+ *left)));
    let items = quote! {
        enum State { #(#leaves { heat: u32, left: i64 }),* }
        impl State {
            #[inline]
            fn handle(&mut self, event: Event, log: &mut Log) {
                match self { #(State::#leaves { .. } => match event { #arms _ => {} },)* }
            }

            #[inline]
            fn update(&mut self, dt: u32, log: &mut Log) {
                let left = match self {
                    #(State::#leaves { heat, left } => { *heat = heat.wrapping_add(dt); #bodies left })*
                };
                *left -= i64::from(dt);
                if *left > 0 { return; }
                loop {
                    match self {
                        #(State::#leaves { heat, left } if *left <= 0 => { log.add((*heat).into()); #timeouts })*
                        _ => return,
                    }
                }
            }
        }
    };
    let first = delay(&chart, 0);
    let contenders = [
        with_fsm::contender(machine),
        by_hand::contender(items, quote!(State::S000 { heat: 0, left: #first })),
    ];
    let contenders = contenders.map(|contender| Contender { step: event_and_frame(), ..contender });
    Subject::new(quote!(Frame), &chart, contenders.into())
}

/// Each state has an `after` and an `every`.
pub fn advance(rng: &mut Rng, size: usize) -> Subject {
    let chart = Chart::flat(rng, size);
    let beats: Vec<_> = (0..size).map(|_| (number(rng.usize(5..20)), Code::draw(rng))).collect();
    let states = with_fsm::each_state(&chart, |leaf| {
        let (delay, Rule { target, code, .. }) = (delay(&chart, leaf), onward(&chart, leaf));
        let (target, (period, beat)) = (chart.name(*target), &beats[leaf]);
        quote!(after #delay => #target do { #code } every #period do { #beat })
    });
    let machine =
        quote!(fsm::fsm! { machine Chart { context log: &mut Log; clock dt: u32; #states } });

    let entered = |leaf: usize, late: TokenStream| {
        let (name, delay, (period, _)) = (chart.name(leaf), delay(&chart, leaf), &beats[leaf]);
        quote!(Machine { state: State::#name, leave: #delay #late, beat: #period #late })
    };
    let (declaration, leaves) = (by_hand::state_enum(&chart, quote!(State)), chart.leaf_names());
    let timeouts = (0..size).map(|leaf| {
        let Rule { target, code, .. } = onward(&chart, leaf);
        let entered = entered(*target, quote!(+ self.leave));
        quote!(#code *self = #entered;)
    });
    let repeats = beats.iter().map(|(period, code)| quote!(#code self.beat += #period;));
    let items = quote! {
        #declaration
        struct Machine { state: State, leave: i64, beat: i64 }
        impl Machine {
            #[inline]
            fn advance(&mut self, dt: u32, log: &mut Log) {
                self.leave -= i64::from(dt);
                self.beat -= i64::from(dt);
                while self.leave.min(self.beat) <= 0 {
                    if self.leave <= self.beat {
                        match self.state { #(State::#leaves => { #timeouts })* }
                    } else {
                        match self.state { #(State::#leaves => { #repeats })* }
                    }
                }
            }
        }
    };
    let contenders =
        [with_fsm::contender(machine), by_hand::contender(items, entered(0, quote!()))];
    let step = quote!(machine.advance(input.ticks.into(), log));
    let contenders = contenders.map(|contender| Contender { step: step.clone(), ..contender });
    Subject::new(quote!(Frame), &chart, contenders.into())
}

/// Each state has up to two `when` rules and an `update` body. A state that is entered is polled
/// in the same frame, but none twice.
pub fn update(rng: &mut Rng, size: usize) -> Subject {
    let chart = Chart::flat_on(rng, size, 2);
    let bodies: Vec<_> = (0..size).map(|_| Code::draw(rng)).collect();
    let each_rule =
        |leaf: usize, write: &dyn Fn(TokenStream, &Rule) -> TokenStream| -> TokenStream {
            let rules = chart.states[leaf].rules.iter().map(|rule| {
                let seen = number(rule.event * 8 + scatter(rule, 8));
                write(quote!(sight == #seen), rule)
            });
            rules.collect()
        };
    let states = with_fsm::each_state(&chart, |leaf| {
        let body = bodies[leaf];
        let rules = each_rule(leaf, &|condition, Rule { target, code, .. }| {
            let target = chart.name(*target);
            quote!(when #condition => #target do { #code })
        });
        quote!(update { #body } #rules)
    });
    let machine = quote!(fsm::fsm! { machine Chart { context sight: u8, log: &mut Log; #states } });

    let (declaration, leaves) = (by_hand::state_enum(&chart, quote!(State)), chart.leaf_names());
    let polls = (0..size).map(|leaf| {
        each_rule(leaf, &|condition, Rule { target, code, .. }| {
            let target = chart.name(*target);
            quote!(if #condition { #code State::#target } else)
        })
    });
    let words = size.div_ceil(64);
    let items = quote! {
        #declaration
        impl State {
            #[inline]
            fn update(&mut self, sight: u8, log: &mut Log) {
                let mut polled = [0_u64; #words];
                let mark = |state: State| (state as usize / 64, 1 << (state as usize % 64));
                loop {
                    let next = match *self { #(State::#leaves => #polls { break },)* };
                    let (word, bit) = mark(std::mem::replace(self, next));
                    polled[word] |= bit;
                    let (word, bit) = mark(next);
                    if polled[word] & bit != 0 { break; }
                }
                match *self { #(State::#leaves => { #bodies })* }
            }
        }
    };
    let step = quote!(machine.update(input.sight, log));
    let contenders = vec![
        Contender {
            start: quote!(Chart::new(0, log)),
            step: step.clone(),
            ..with_fsm::contender(machine)
        },
        Contender { step, ..by_hand::contender(items, quote!(State::S000)) },
    ];
    Subject::new(quote!(Frame), &chart, contenders)
}
