//! An observer that logs each event, exit and entry.

use fastrand::Rng;
use quote::quote;

use crate::chart::{Chart, number};
use crate::subject::{Contender, Subject};
use crate::{by_hand, with_fsm};

pub fn draw(rng: &mut Rng, size: usize) -> Subject {
    let chart = Chart::flat(rng, size);
    let states = with_fsm::states(&chart);
    let machine = with_fsm::machine_with(&quote!(#[fsm(observer = log)]), states);
    let observed = quote! {
        #machine
        impl fsm::Observer<Chart> for Log {
            #[inline]
            fn observe(&mut self, step: fsm::Step<'_, Chart>) {
                match step {
                    fsm::Step::Event(event) => self.add(*event as u64),
                    fsm::Step::Exit(state) => self.flip(state as u64),
                    fsm::Step::Enter(state) => self.subtract(state as u64),
                    _ => {}
                }
            }
        }
    };

    let declaration = by_hand::state_enum(&chart, quote!(State));
    let arms = by_hand::arms(&chart, &quote!(State), quote!({}), |leaf, transition| {
        let (code, target) = (&transition.code, chart.name(transition.target));
        let (from, to) = (number(leaf), number(transition.target));
        quote!(log.flip(#from); #(#code)* log.subtract(#to); *self = State::#target;)
    });
    let items = quote! {
        #declaration
        impl State {
            #[inline]
            fn handle(&mut self, event: Event, log: &mut Log) {
                log.add(event as u64);
                match *self { #arms }
            }
        }
    };
    let contenders = vec![
        Contender {
            start: quote!(Chart::new(&mut Log::default())),
            ..with_fsm::contender(observed)
        },
        by_hand::contender(items, quote!(State::S000)),
    ];
    Subject::new(quote!(Event), &chart, contenders)
}
