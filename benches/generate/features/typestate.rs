//! Typed views. Events arrive at run time here, so both contenders keep their types in an enum.

use fastrand::Rng;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::chart::{Chart, event_name};
use crate::subject::{Contender, Subject, identifier};
use crate::{by_hand, with_fsm};

pub fn draw(rng: &mut Rng, size: usize) -> Subject {
    let chart = Chart::flat(rng, size);
    let (leaves, states) = (chart.leaf_names(), with_fsm::states(&chart));
    let types: Vec<_> = leaves.iter().map(|leaf| format_ident!("Chart{leaf}")).collect();
    let method = |event| identifier(&event_name(event).to_string());
    let arms = (0..size).map(|leaf| {
        by_hand::event_arms(&chart, leaf, |transition| {
            let (target, method) = (chart.name(transition.target), method(transition.event));
            quote!(Any::#target(view.#method(log)))
        })
    });
    let any = quote! {
        #[derive(Clone, Copy)]
        enum Any { #(#leaves(#types)),* }
        impl Any {
            #[inline]
            fn handle(&mut self, event: Event, log: &mut Log) {
                *self = match *self { #(Any::#leaves(view) => match event { #arms _ => return },)* }
            }
        }
    };

    let machine = quote! {
        fsm::fsm! {
            #[fsm(typestate)]
            #[derive(Clone, Copy)]
            machine Chart { context log: &mut Log; events { E0, E1, E2, E3 } #states }
        }
        #any
    };
    let structs = types.iter().enumerate().map(|(leaf, ty)| {
        let methods = chart.states[leaf].rules.iter().map(|rule| {
            let (method, target, code) = (method(rule.event), &types[rule.target], rule.code);
            quote!(#[inline] fn #method(self, log: &mut Log) -> #target { #code #target })
        });
        quote!(#[derive(Clone, Copy)] struct #ty; impl #ty { #(#methods)* })
    });
    let structs: TokenStream = structs.collect();
    let contenders = vec![
        Contender { start: quote!(Any::S000(ChartS000::new(log))), ..with_fsm::contender(machine) },
        by_hand::contender(quote!(#structs #any), quote!(Any::S000(ChartS000))),
    ];
    Subject::new(quote!(Event), &chart, contenders)
}
