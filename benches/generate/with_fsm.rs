//! Charts written for `fsm!`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::chart::{Chart, Rule};
use crate::subject::Contender;

/// `items` declares a machine named `Chart` that borrows the log and handles the input.
pub fn contender(items: TokenStream) -> Contender {
    Contender {
        name: "`fsm!`",
        items,
        start: quote!(Chart::new(log)),
        step: quote!(machine.handle(input, log)),
        position: None,
    }
}

/// A machine that takes `Event`s.
pub fn machine(items: TokenStream) -> TokenStream {
    machine_with(&TokenStream::new(), items)
}

pub fn machine_with(attributes: &TokenStream, items: TokenStream) -> TokenStream {
    quote!(fsm::fsm! { #attributes machine Chart { context log: &mut Log; events: Event; #items } })
}

pub fn plain(chart: &Chart) -> Contender {
    let (input, states, (asyncness, wait)) = (chart.input(), states(chart), chart.asyncness());
    let items = quote! {
        fsm::fsm! { #[allow(fsm::all)] #asyncness machine Chart { context log: &mut Log; events: #input; #states } }
    };
    // The peers that have no entry code could not log the first entries.
    let start = quote!(Chart::new(&mut Log::default()) #wait);
    Contender { start, step: quote!(machine.handle(input, log) #wait), ..contender(items) }
        .with_position(chart, quote!(machine.state()), |leaf| quote!(ChartState::#leaf))
}

pub fn states(chart: &Chart) -> TokenStream {
    states_in(chart, None)
}

fn states_in(chart: &Chart, parent: Option<usize>) -> TokenStream {
    let children = chart.states.iter().enumerate().filter(|(_, state)| state.parent == parent);
    let children = children.map(|(index, state)| {
        let (name, enter, exit) = (&state.name, state.enter.iter(), state.exit.iter());
        let rules = state.rules.iter().map(|own| rule(chart, own));
        let inner = states_in(chart, Some(index));
        quote!(state #name { #(enter { #enter })* #(exit { #exit })* #(#rules)* #inner })
    });
    children.collect()
}

pub fn rule(chart: &Chart, rule: &Rule) -> TokenStream {
    rule_doing(chart, rule, chart.statements(rule.code.as_slice()))
}

pub fn rule_doing(chart: &Chart, rule: &Rule, code: TokenStream) -> TokenStream {
    let (pattern, guard) = (chart.pattern(rule.event), chart.guard(rule.event).into_iter());
    let (target, end) =
        (chart.name(rule.target), if code.is_empty() { quote!(;) } else { quote!(do { #code }) });
    quote!(on #pattern #(if #guard)* => #target #end)
}

/// The states of a flat chart, each with what `contents` gives for it.
pub fn each_state(chart: &Chart, contents: impl Fn(usize) -> TokenStream) -> TokenStream {
    let (names, contents) = (chart.leaf_names(), (0..chart.leaves).map(contents));
    quote!(#(state #names { #contents })*)
}
