//! rust-fsm, whose transitions run no code but give an output for the caller to act on.

use quote::{format_ident, quote};

use crate::chart::{Chart, event_name};
use crate::subject::Contender;

pub fn plain(chart: &Chart) -> Option<Contender> {
    if chart.has_payloads || chart.is_async {
        return None;
    }
    let (mut rows, mut effects) = (Vec::new(), Vec::new());
    for leaf in 0..chart.leaves {
        for transition in chart.transitions(leaf) {
            let (from, event) = (chart.name(leaf), event_name(transition.event));
            let (target, code) = (chart.name(transition.target), &transition.code);
            let output = (!code.is_empty()).then(|| format_ident!("{from}{event}"));
            effects.extend(
                output
                    .iter()
                    .map(|output| quote!(Ok(Some(chart::Output::#output)) => { #(#code)* })),
            );
            let output = output.iter();
            rows.push(quote!(#from(#event) => #target #([#output])*));
        }
    }
    let contender = Contender {
        name: "rust-fsm",
        items: quote! {
            rust_fsm::state_machine! {
                #[state_machine(input(crate::suites::charts::Event))]
                chart(S000)
                #(#rows),*
            }
        },
        start: quote!(chart::StateMachine::new()),
        step: quote!(match machine.consume(&input) { #(#effects)* _ => {} }),
        position: None,
    };
    Some(contender.with_position(
        chart,
        quote!(machine.state()),
        |leaf| quote!(chart::State::#leaf),
    ))
}
