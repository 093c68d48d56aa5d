//! A machine inside another, beside the same chart written as one machine.

use fastrand::Rng;
use proc_macro2::TokenStream;
use quote::quote;

use super::frames::timed_states;
use super::history::pause_now_and_then;
use crate::chart::{Chart, EVENTS};
use crate::subject::{Contender, Subject};
use crate::{by_hand, with_fsm};

/// The embedded form and the inline one. The last event leaves the inner states.
fn both_ways(settings: TokenStream, states: TokenStream) -> [Contender; 2] {
    let (leave, paused) = (
        quote!(on E3 => Paused do { log.add(1) }),
        quote!(state Paused { on E0 | E1 | E2 => Working; }),
    );
    let child = quote!(
        fsm::fsm! { machine Child { context log: &mut Log; events: Event; #settings #states } }
    );
    let host =
        with_fsm::machine(quote!(#settings state Working = Child with (log) { #leave } #paused));
    let inline = with_fsm::machine(quote!(#settings state Working { #leave #states } #paused));
    [
        with_fsm::contender(quote!(#child #host)),
        Contender { name: "`fsm!`, inline", ..with_fsm::contender(inline) },
    ]
}

pub fn events(rng: &mut Rng, size: usize) -> Subject {
    let mut chart = Chart::flat_on(rng, size, EVENTS - 1);
    pause_now_and_then(&mut chart);
    let [embedded, inline] = both_ways(TokenStream::new(), with_fsm::states(&chart));

    let declaration = by_hand::state_enum(&chart, quote!(Child));
    let arms = by_hand::arms(&chart, &quote!(Child), quote!(false), |_, transition| {
        let (code, target) = (&transition.code, chart.name(transition.target));
        quote!(#(#code)* *self = Child::#target; true)
    });
    let items = quote! {
        #declaration
        impl Child {
            #[inline]
            fn handle(&mut self, event: Event, log: &mut Log) -> bool { match *self { #arms } }
        }
        enum Host { Working(Child), Paused }
        impl Host {
            #[inline]
            fn handle(&mut self, event: Event, log: &mut Log) {
                match self {
                    Host::Working(child) => if !child.handle(event, log) && event == Event::E3 {
                        log.add(1);
                        *self = Host::Paused;
                    },
                    Host::Paused => if event != Event::E3 { *self = Host::Working(Child::S000) },
                }
            }
        }
    };
    let by_hand = by_hand::contender(items, quote!(Host::Working(Child::S000)));
    Subject::new(quote!(Event), &chart, vec![embedded, by_hand, inline])
}

pub fn frames(rng: &mut Rng, size: usize) -> Subject {
    let chart = Chart::flat_on(rng, size, EVENTS - 1);
    let contenders = both_ways(quote!(clock dt: u32;), timed_states(&chart));
    let contenders = contenders
        .map(|contender| Contender { step: super::frames::event_and_frame(), ..contender });
    Subject::new(quote!(Frame), &chart, contenders.into())
}
