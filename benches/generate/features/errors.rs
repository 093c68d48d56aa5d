//! Rules that can fail. The machine catches one kind of error, and returns the other.

use fastrand::Rng;
use quote::quote;

use crate::chart::Chart;
use crate::subject::{Contender, Subject};
use crate::{by_hand, with_fsm};

pub fn draw(rng: &mut Rng, size: usize) -> Subject {
    let chart = Chart::flat(rng, size);
    let step = quote!(if machine.handle(input, log).is_err() {
        log.add(3)
    });
    let states = with_fsm::each_state(&chart, |leaf| {
        let rules = chart.states[leaf].rules.iter().map(|rule| {
            let code = rule.code;
            with_fsm::rule_doing(&chart, rule, quote!(#code log.check()?))
        });
        rules.collect()
    });
    let machine = with_fsm::machine(quote!(error: Fault; catch Minor do { log.flip(5) } #states));

    let declaration = by_hand::state_enum(&chart, quote!(State));
    let arms = by_hand::arms(&chart, &quote!(State), quote!(Ok(())), |_, transition| {
        let (code, target) = (&transition.code, chart.name(transition.target));
        quote!(#(#code)* *self = State::#target; log.check())
    });
    let items = quote! {
        #declaration
        impl State {
            #[inline]
            fn handle(&mut self, event: Event, log: &mut Log) -> Result<(), Fault> {
                let result = match *self { #arms };
                if let Err(Fault::Minor) = result {
                    log.flip(5);
                    return Ok(());
                }
                result
            }
        }
    };
    let start = quote!(Chart::new(log).expect("starting runs no code"));
    let contenders = vec![
        Contender { start, step: step.clone(), ..with_fsm::contender(machine) },
        Contender { step, ..by_hand::contender(items, quote!(State::S000)) },
    ];
    Subject::new(quote!(Event), &chart, contenders)
}
