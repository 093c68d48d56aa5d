//! Regions that ignore each other, that must move in step, and that signal each other.

use fastrand::Rng;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::chart::{Chart, Code, event_name};
use crate::peers::tables;
use crate::subject::{Contender, Subject, identifier};
use crate::{by_hand, with_fsm};

struct Region {
    name: Ident,
    field: Ident,
    chart: Chart,
}

fn draw<const COUNT: usize>(rng: &mut Rng, size: usize) -> [Region; COUNT] {
    std::array::from_fn(|index| {
        let name = ["Legs", "Arms", "Head"][index];
        let chart = Chart::flat(rng, (size + index) / COUNT).prefixed(name);
        Region { name: format_ident!("{name}"), field: identifier(name), chart }
    })
}

fn as_regions(regions: &[Region]) -> Contender {
    let names = regions.iter().map(|region| &region.name);
    let states = regions.iter().map(|region| with_fsm::states(&region.chart));
    let items = with_fsm::machine(quote!(#(region #names { #states })*));
    Contender { start: quote!(Chart::new(&mut Log::default())), ..with_fsm::contender(items) }
}

/// A struct with an enum for each region.
fn as_fields(regions: &[Region], handle: TokenStream) -> Contender {
    let enums =
        regions.iter().map(|Region { name, chart, .. }| by_hand::state_enum(chart, quote!(#name)));
    let (fields, names): (Vec<_>, Vec<_>) =
        regions.iter().map(|own| (&own.field, &own.name)).unzip();
    let firsts = regions.iter().map(|region| region.chart.name(0));
    let items = quote! {
        #(#enums)*
        struct Machine { #(#fields: #names),* }
        impl Machine {
            #[inline]
            fn handle(&mut self, event: Event, log: &mut Log) { #handle }
        }
    };
    by_hand::contender(items, quote!(Machine { #(#fields: #names::#firsts),* }))
}

fn stepping(Region { name, field, chart }: &Region) -> TokenStream {
    by_hand::stepping(chart, quote!(#name), quote!(self.#field))
}

/// With code only on the rules, each region can take its turn.
pub fn independent(rng: &mut Rng, size: usize) -> Subject {
    let regions = draw::<3>(rng, size);
    let contenders = vec![
        as_regions(&regions),
        as_fields(&regions, regions.iter().map(stepping).collect()),
        tables::sml(&regions.each_ref().map(|region| &region.chart)),
    ];
    Subject::new(quote!(Event), &regions[0].chart, contenders)
}

/// With exit and entry code, all regions leave their states before any enters its next.
pub fn in_step(rng: &mut Rng, size: usize) -> Subject {
    let mut regions = draw::<3>(rng, size);
    let mut phases = [const { Vec::new() }; 3];
    for Region { name, field, chart } in &mut regions {
        for state in &mut chart.states {
            (state.enter, state.exit) = (Some(Code::draw(rng)), Some(Code::draw(rng)));
            state.rules.iter_mut().for_each(|rule| rule.code = None);
        }
        let next = by_hand::arms(chart, &quote!(#name), quote!(None), |_, transition| {
            let target = chart.name(transition.target);
            quote!(Some(#name::#target))
        });
        let states = chart.leaf_names();
        let (enters, exits): (Vec<_>, Vec<_>) =
            chart.states.iter().map(|own| (own.enter, own.exit)).unzip();
        phases[0].push(quote!(let #field = match self.#field { #next };));
        phases[1].insert(
            0,
            quote!(if #field.is_some() { match self.#field { #(#name::#states => { #exits })* } }),
        );
        phases[2].push(quote! {
            if let Some(next) = #field {
                self.#field = next;
                match next { #(#name::#states => { #enters })* }
            }
        });
    }
    let by_hand = as_fields(&regions, phases.into_iter().flatten().collect());
    Subject::new(quote!(Event), &regions[0].chart, vec![as_regions(&regions), by_hand])
}

/// Half the rules of one region raise a signal, and the other region hears only those.
pub fn signals(rng: &mut Rng, size: usize) -> Subject {
    let regions = draw::<2>(rng, size);
    let [legs, arms] = regions.each_ref().map(|region| &region.chart);
    let raised = |leaf: usize, event: usize| {
        (leaf + event).is_multiple_of(2).then_some((leaf + event) / 2 % 4)
    };
    let signal = |number: usize| format_ident!("Signal{number}");

    let raising = with_fsm::each_state(legs, |leaf| {
        let rules = legs.states[leaf].rules.iter().map(|rule| {
            let (code, signal) = (rule.code, raised(leaf, rule.event).map(signal).into_iter());
            with_fsm::rule_doing(legs, rule, quote!(#code #(raise!(#signal))*))
        });
        rules.collect()
    });
    let hearing = with_fsm::each_state(arms, |leaf| {
        let rules = arms.states[leaf].rules.iter().map(|rule| {
            let (signal, target, code) = (signal(rule.event), arms.name(rule.target), rule.code);
            quote!(on #signal => #target do { #code })
        });
        rules.collect()
    });
    let signals = (0..4).map(signal);
    let machine = with_fsm::machine(quote! {
        signals { #(#signals),* }
        region Legs { #raising }
        region Arms { #hearing }
    });

    let first = by_hand::arms(legs, &quote!(Legs), quote!(None), |leaf, transition| {
        let (code, target) = (&transition.code, legs.name(transition.target));
        let signal = raised(leaf, transition.event).map(event_name);
        let signal = signal.map_or(quote!(None), |signal| quote!(Some(Event::#signal)));
        quote!(#(#code)* self.legs = Legs::#target; #signal)
    });
    let second = stepping(&regions[1]);
    let handle = quote! {
        let signal = match self.legs { #first };
        if let Some(event) = signal { #second }
    };
    Subject::new(
        quote!(Event),
        legs,
        vec![with_fsm::contender(machine), as_fields(&regions, handle)],
    )
}
