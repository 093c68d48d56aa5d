//! statig, with its own nesting and entry and exit actions.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::chart::Chart;
use crate::subject::{Contender, identifier};

pub fn method(chart: &Chart, state: usize) -> Ident {
    identifier(&chart.name(state).to_string())
}

/// `initial` is the first state, and `methods` are the handlers.
pub fn contender(chart: &Chart, initial: &str, methods: TokenStream) -> Contender {
    let (_, wait) = chart.asyncness();
    let items = quote! {
        use statig::prelude::*;
        struct Chart;
        #[state_machine(initial = #initial, context_identifier = "log")]
        impl Chart { #methods }
    };
    Contender {
        name: "statig",
        items,
        start: quote!(Chart.uninitialized_state_machine().init_with_context(&mut Log::default()) #wait),
        step: quote!(machine.handle_with_context(&input, log) #wait),
        position: None,
    }
}

pub fn plain(chart: &Chart) -> Contender {
    let methods = (0..chart.states.len()).map(|state| handlers(chart, state)).collect();
    contender(chart, "State::s000()", methods).with_position(
        chart,
        quote!(machine.state()),
        |leaf| quote!(State::#leaf {}),
    )
}

fn handlers(chart: &Chart, index: usize) -> TokenStream {
    let (state, name, input) = (&chart.states[index], method(chart, index), chart.input());
    let parent = state.parent.map(|parent| method(chart, parent).to_string()).into_iter();
    let (mut options, mut actions) = (quote!(#(superstate = #parent,)*), TokenStream::new());
    for (option, code) in [("entry_action", state.enter), ("exit_action", state.exit)] {
        let Some(code) = code else { continue };
        let (option, action) = (format_ident!("{option}"), format_ident!("{option}_{name}"));
        let text = action.to_string();
        options.extend(quote!(#option = #text,));
        actions.extend(quote!(#[action] fn #action(log: &mut Log) { #code }));
    }
    let arms = state.rules.iter().map(|rule| {
        let (pattern, guard) = (chart.pattern(rule.event), chart.guard(rule.event).into_iter());
        let (code, target) = (chart.statements(rule.code.as_slice()), method(chart, rule.target));
        quote!(#input::#pattern #(if #guard)* => { #code Transition(State::#target()) })
    });
    let kind = if index < chart.leaves { quote!(state) } else { quote!(superstate) };
    let (asyncness, _) = chart.asyncness();
    quote! {
        #[#kind(#options)]
        #asyncness fn #name(log: &mut Log, event: &#input) -> Outcome<State> {
            match *event { #(#arms)* _ => Super }
        }
        #actions
    }
}
