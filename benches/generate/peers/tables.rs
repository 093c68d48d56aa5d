//! smlang and stateforward-sml, which take nearly the same table of transitions.
//!
//! Both get nested charts flattened: smlang has no nesting, and stateforward-sml's skips some entry
//! and exit actions.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::chart::{Chart, EVENTS, event_name, number};
use crate::subject::{Contender, identifier};

/// The rows and the actions of a chart. `log` is how an action reaches the log.
fn table(
    chart: &Chart,
    params: &TokenStream,
    log: &TokenStream,
) -> (Vec<TokenStream>, TokenStream) {
    let (mut rows, mut methods) = (Vec::new(), TokenStream::new());
    let (asyncness, _) = chart.asyncness();
    let (payload, amount) =
        chart.has_payloads.then(|| (quote!((u32)), quote!(amount: u32))).unzip();
    for leaf in 0..chart.leaves {
        for transition in chart.transitions(leaf) {
            let (from, event) = (chart.name(leaf), event_name(transition.event));
            let (target, code) =
                (chart.name(transition.target), chart.statements(&transition.code));
            let name = identifier(&format!("{from} {event}"));
            let guard = chart.guard(transition.event).map(|guard| {
                let name = format_ident!("allows_{name}");
                methods.extend(quote! {
                    #[inline]
                    fn #name(&self, #params &amount: &u32) -> Result<bool, ()> { Ok(#guard) }
                });
                quote!([#name])
            });
            let action = (!code.is_empty()).then(|| {
                methods.extend(quote! {
                    #[inline]
                    #asyncness fn #name(&mut self, #params #amount) -> Result<(), ()> { #log #code Ok(()) }
                });
                quote!(/ #asyncness #name)
            });
            let initial = rows.is_empty().then(|| quote!(*));
            rows.push(quote!(#initial #from + #event #payload #guard #action = #target));
        }
    }
    (rows, methods)
}

/// Both declare their own events, in the same order as ours, so this costs nothing when optimised.
fn conversion(chart: &Chart) -> TokenStream {
    let (input, patterns) =
        (chart.input(), (0..EVENTS).map(|event| chart.pattern(event)).collect::<Vec<_>>());
    quote! {
        #[inline]
        fn convert(input: #input) -> Events { match input { #(#input::#patterns => Events::#patterns,)* } }
    }
}

pub fn smlang(chart: &Chart) -> Contender {
    let (rows, methods) = table(chart, &quote!(log: &mut Log,), &TokenStream::new());
    let (conversion, (_, wait)) = (conversion(chart), chart.asyncness());
    let contender = Contender {
        name: "smlang",
        items: quote! {
            smlang::statemachine! { temporary_context: &mut Log, transitions: { #(#rows,)* } }
            struct Actions;
            impl StateMachineContext for Actions { #methods }
            #conversion
        },
        start: quote!(StateMachine::new(Actions)),
        step: quote!(let _ = machine.process_event(log, convert(input)) #wait),
        position: None,
    };
    contender.with_position(chart, quote!(machine.state()), |leaf| quote!(States::#leaf))
}

/// Each chart is a region.
pub fn sml(regions: &[&Chart]) -> Contender {
    let chart = regions[0];
    // Its machines hide their context, and one that holds a borrow is no longer a single byte.
    let (context, start, log) = match chart.is_silent() {
        true => (quote!(()), quote!(()), TokenStream::new()),
        false => (quote!(&mut Log), quote!(&mut *log), quote!(let log = &mut **self;)),
    };
    let tables = regions.iter().map(|region| table(region, &TokenStream::new(), &log));
    let (rows, methods): (Vec<_>, TokenStream) = tables.unzip();
    let (rows, conversion, (_, wait)) = (rows.concat(), conversion(chart), chart.asyncness());
    // Its regions do not compile unless the table mentions the final state.
    let first = chart.name(0);
    let end = (regions.len() > 1).then(|| quote!(#first + NeverSent = X,));
    let (leaves, numbers) = (chart.leaf_names(), (0..).map(number));
    Contender {
        name: "stateforward-sml",
        items: quote! {
            sml::sml! { Chart { #(#rows,)* #end } }
            use {ChartEvents as Events, ChartStates as States};
            impl ChartStateMachineContext for #context { #methods }
            #conversion
        },
        start: quote!(ChartStateMachine::new(#start)),
        step: quote!(let _ = machine.process_event(convert(input)) #wait),
        position: chart.is_quiet().then(|| quote!({
            let mut position = 0;
            machine.visit_current_states(|state| position = match state { #(States::#leaves => #numbers,)* });
            position
        })),
    }
}
