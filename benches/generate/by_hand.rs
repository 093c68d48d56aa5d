//! Charts as a careful programmer writes them: an enum, and a `match` on the state and then the event.

use proc_macro2::TokenStream;
use quote::quote;

use crate::chart::{Chart, Transition};
use crate::subject::Contender;

/// `items` declares a `Machine` whose `handle` takes the input and the log.
pub fn contender(items: TokenStream, start: TokenStream) -> Contender {
    let step = quote!(machine.handle(input, log));
    Contender { name: "hand-written", items, start, step, position: None }
}

/// Nesting is flattened away, which is as fast as a `match` can be.
pub fn plain(chart: &Chart) -> Contender {
    let (input, (asyncness, wait)) = (chart.input(), chart.asyncness());
    let (declaration, dispatch) =
        (state_enum(chart, quote!(State)), stepping(chart, quote!(State), quote!(*self)));
    let items = quote! {
        #declaration
        impl State {
            #[inline]
            #asyncness fn handle(&mut self, event: #input, log: &mut Log) { #dispatch }
        }
    };
    Contender {
        step: quote!(machine.handle(input, log) #wait),
        ..contender(items, quote!(State::S000))
    }
    .with_position(chart, quote!(*machine), |leaf| quote!(State::#leaf))
}

pub fn state_enum(chart: &Chart, name: TokenStream) -> TokenStream {
    let leaves = chart.leaf_names();
    quote!(#[derive(Clone, Copy)] enum #name { #(#leaves),* })
}

/// Takes the transition for `event`, from the state of type `ty` that is in `place`.
pub fn stepping(chart: &Chart, ty: TokenStream, place: TokenStream) -> TokenStream {
    let arms = arms(chart, &ty, quote!({}), |_, transition| {
        let (code, target) = (chart.statements(&transition.code), chart.name(transition.target));
        quote!(#code #place = #ty::#target;)
    });
    quote!(match #place { #arms })
}

/// For each state, a `match` on `event` that runs what `taken` gives for a leaf's transition.
pub fn arms(
    chart: &Chart,
    ty: &TokenStream,
    otherwise: TokenStream,
    taken: impl Fn(usize, &Transition) -> TokenStream,
) -> TokenStream {
    let arms = (0..chart.leaves).map(|leaf| {
        let (name, events) = (chart.name(leaf), event_arms(chart, leaf, |own| taken(leaf, own)));
        quote!(#ty::#name => match event { #events _ => #otherwise, },)
    });
    arms.collect()
}

pub fn event_arms(
    chart: &Chart,
    leaf: usize,
    taken: impl Fn(&Transition) -> TokenStream,
) -> TokenStream {
    let arms = chart.transitions(leaf).into_iter().map(|transition| {
        let (input, pattern) = (chart.input(), chart.pattern(transition.event));
        let (guard, body) = (chart.guard(transition.event).into_iter(), taken(&transition));
        quote!(#input::#pattern #(if #guard)* => { #body })
    });
    arms.collect()
}
