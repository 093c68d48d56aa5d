//! States that keep the events for which they have no rule.

use fastrand::Rng;
use quote::quote;

use crate::chart::{Chart, EVENTS, event_name};
use crate::subject::{Contender, Subject};
use crate::{by_hand, with_fsm};

pub fn draw(rng: &mut Rng, size: usize) -> Subject {
    let mut chart = Chart::flat(rng, size);
    // The usual script has only events that are taken at once.
    chart.script.fill_with(|| rng.usize(..EVENTS));
    let states = with_fsm::each_state(&chart, |leaf| {
        let rules = &chart.states[leaf].rules;
        let kept = (0..EVENTS).filter(|event| rules.iter().all(|rule| rule.event != *event));
        let (rules, kept) =
            (rules.iter().map(|rule| with_fsm::rule(&chart, rule)), kept.map(event_name));
        quote!(#(#rules)* #(defer #kept;)*)
    });
    let step = quote!(let _ = machine.try_handle(input, log));

    let declaration = by_hand::state_enum(&chart, quote!(State));
    let arms = by_hand::arms(&chart, &quote!(State), quote!(false), |_, transition| {
        let (code, target) = (&transition.code, chart.name(transition.target));
        quote!(#(#code)* self.state = State::#target; true)
    });
    let items = quote! {
        #declaration
        struct Machine { state: State, kept: arrayvec::ArrayVec<Event, 8> }
        impl Machine {
            #[inline]
            fn handle(&mut self, event: Event, log: &mut Log) {
                if !self.take(event, log) {
                    let _ = self.kept.try_push(event);
                    return;
                }
                let mut next = 0;
                while let Some(&event) = self.kept.get(next) {
                    if self.take(event, log) {
                        self.kept.remove(next);
                        next = 0;
                    } else {
                        next += 1;
                    }
                }
            }

            #[inline]
            fn take(&mut self, event: Event, log: &mut Log) -> bool { match self.state { #arms } }
        }
    };
    let machine = with_fsm::machine_with(&quote!(#[fsm(deferred = 8)]), states);
    let contenders = vec![
        Contender { step, ..with_fsm::contender(machine) },
        by_hand::contender(items, quote!(Machine { state: State::S000, kept: Default::default() })),
    ];
    Subject::new(quote!(Event), &chart, contenders)
}
