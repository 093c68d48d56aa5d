//! States with an argument and a local, which pass a value on to the next.

use fastrand::Rng;
use proc_macro2::TokenStream;
use quote::quote;

use crate::chart::{Chart, EVENTS, event_name};
use crate::peers::statig;
use crate::subject::{Contender, Subject};
use crate::{by_hand, with_fsm};

pub fn draw(rng: &mut Rng, size: usize) -> Subject {
    let (chart, contenders) = deriving(rng, size, TokenStream::new());
    Subject::new(quote!(Event), &chart, contenders.into())
}

/// After each event the machine is saved and loaded again. In JSON a derive names the state too.
pub fn saved(rng: &mut Rng, size: usize) -> Subject {
    let derives = quote!(#[derive(serde::Serialize, serde::Deserialize)]);
    let (chart, [with_fsm, by_hand, _]) = deriving(rng, size, derives);
    let step = quote!(machine.handle(input, log); *machine = reloaded(machine));
    let contenders =
        [with_fsm, by_hand].map(|contender| Contender { step: step.clone(), ..contender });
    Subject::new(quote!(Event), &chart, contenders.into())
}

fn deriving(rng: &mut Rng, size: usize, derives: TokenStream) -> (Chart, [Contender; 3]) {
    let mut chart = Chart::flat_on(rng, size, EVENTS - 1);
    chart.script =
        chart.script.chunks(2).flat_map(|events| [events, &[EVENTS - 1]].concat()).collect();
    let (leaves, passed) = (chart.leaf_names(), quote!(total.wrapping_add(*hits)));
    let count = quote!(*hits = hits.wrapping_add(1); log.add((*total).into()););

    let rules = chart.states.iter().map(|state| {
        let rules = state.rules.iter().map(|rule| {
            let (event, target, code) =
                (event_name(rule.event), chart.name(rule.target), rule.code);
            quote!(on #event => #target(#passed) do { #code })
        });
        quote!(#(#rules)*)
    });
    let machine = with_fsm::machine_with(
        &derives,
        quote! {
            initial => S000(0);
            #(state #leaves(total: u32) { let hits: u32 = 0; on E3 do { #count } #rules })*
        },
    );

    let arms = (0..size).map(|leaf| {
        by_hand::event_arms(&chart, leaf, |transition| {
            let (code, target) = (&transition.code, chart.name(transition.target));
            quote!(#(#code)* *self = State::#target { total: #passed, hits: 0 };)
        })
    });
    let items = quote! {
        #derives
        enum State { #(#leaves { total: u32, hits: u32 }),* }
        impl State {
            #[inline]
            fn handle(&mut self, event: Event, log: &mut Log) {
                match self {
                    #(State::#leaves { total, hits } => match event { #arms Event::E3 => { #count } _ => {} },)*
                }
            }
        }
    };

    let handlers = (0..size).map(|leaf| {
        let name = statig::method(&chart, leaf);
        let arms = by_hand::event_arms(&chart, leaf, |transition| {
            let (code, target) = (&transition.code, statig::method(&chart, transition.target));
            quote!(#(#code)* Transition(State::#target(#passed, 0)))
        });
        quote! {
            #[state]
            fn #name(total: &mut u32, hits: &mut u32, log: &mut Log, event: &Event) -> Outcome<State> {
                match event { #arms Event::E3 => { #count Handled } _ => Super }
            }
        }
    });
    let contenders = [
        with_fsm::contender(machine),
        by_hand::contender(items, quote!(State::S000 { total: 0, hits: 0 })),
        statig::contender(&chart, "State::s000(0, 0)", handlers.collect()),
    ];
    (chart, contenders)
}
