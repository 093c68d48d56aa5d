//! Work that one event pauses, and that any other resumes where it was.

use fastrand::Rng;
use quote::quote;

use crate::chart::{Chart, EVENTS};
use crate::subject::Subject;
use crate::{by_hand, with_fsm};

pub fn draw(rng: &mut Rng, size: usize) -> Subject {
    let mut chart = Chart::flat_on(rng, size, EVENTS - 1);
    pause_now_and_then(&mut chart);
    let states = with_fsm::states(&chart);
    let machine = with_fsm::machine(quote! {
        state Working { history Resume; on E3 => Paused do { log.add(1) } #states }
        state Paused { on E0 | E1 | E2 => Resume do { log.flip(2) } }
    });

    let leaves = chart.leaf_names();
    let arms = (0..size).map(|leaf| {
        by_hand::event_arms(&chart, leaf, |transition| {
            let (code, target) = (&transition.code, chart.name(transition.target));
            quote!(#(#code)* self.state = State::#target;)
        })
    });
    let items = quote! {
        #[derive(Clone, Copy)]
        enum State { #(#leaves,)* Paused }
        struct Machine { state: State, resume: State }
        impl Machine {
            #[inline]
            fn handle(&mut self, event: Event, log: &mut Log) {
                match self.state {
                    #(State::#leaves => match event { #arms Event::E3 => self.pause(log), _ => {} },)*
                    State::Paused => if event != Event::E3 {
                        log.flip(2);
                        self.state = self.resume;
                    },
                }
            }

            #[inline]
            fn pause(&mut self, log: &mut Log) {
                log.add(1);
                self.resume = std::mem::replace(&mut self.state, State::Paused);
            }
        }
    };
    let by_hand =
        by_hand::contender(items, quote!(Machine { state: State::S000, resume: State::S000 }));
    Subject::new(quote!(Event), &chart, vec![with_fsm::contender(machine), by_hand])
}

/// Adds the last event and the first to the script, after every fourth.
pub fn pause_now_and_then(chart: &mut Chart) {
    chart.script =
        chart.script.chunks(4).flat_map(|events| [events, &[EVENTS - 1, 0]].concat()).collect();
}
