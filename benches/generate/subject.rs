//! One chart in all its spellings, and the module that compares them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::chart::{Chart, event_name, number};
use crate::{by_hand, peers, with_fsm};

/// One way to write a chart.
pub struct Contender {
    pub name: &'static str,
    pub items: TokenStream,
    /// Makes the machine, and may borrow `log`.
    pub start: TokenStream,
    /// Gives `input` to `machine`.
    pub step: TokenStream,
    /// The number of `machine`'s state, for a chart with too little code to tell.
    pub position: Option<TokenStream>,
}

pub struct Subject {
    input: TokenStream,
    script: Vec<usize>,
    contenders: Vec<Contender>,
    is_async: bool,
    is_crowd: bool,
}

pub fn identifier(name: &str) -> Ident {
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format_ident!("{}", words.join("_").to_lowercase())
}

impl Contender {
    /// `state` is an expression, and `variant` gives the pattern for a leaf.
    pub fn with_position(
        self,
        chart: &Chart,
        state: TokenStream,
        variant: impl Fn(&Ident) -> TokenStream,
    ) -> Self {
        let (patterns, numbers) = (chart.leaf_names().into_iter().map(variant), (0..).map(number));
        let position =
            chart.is_quiet().then(|| quote!(match #state { #(#patterns => #numbers,)* }));
        Self { position, ..self }
    }
}

impl Subject {
    pub fn new(input: TokenStream, chart: &Chart, contenders: Vec<Contender>) -> Self {
        let (script, is_async) = (chart.script.clone(), chart.is_async);
        Self { input, script, contenders, is_async, is_crowd: false }
    }

    /// A chart that most peers can express.
    pub fn plain(chart: &Chart) -> Self {
        let own = [with_fsm::plain(chart), by_hand::plain(chart)];
        Self::new(chart.input(), chart, own.into_iter().chain(peers::all(chart)).collect())
    }

    /// Each event goes to many machines.
    pub fn crowd(chart: &Chart) -> Self {
        Self { is_crowd: true, ..Self::plain(chart) }
    }

    pub fn only(mut self, is_wanted: impl Fn(&str) -> bool) -> Self {
        self.contenders.retain(|contender| is_wanted(contender.name));
        self
    }

    pub fn module(&self, name: &str) -> TokenStream {
        let names: Vec<_> = self.contenders.iter().map(|contender| contender.name).collect();
        let modules: Vec<_> =
            names.iter().map(|name| identifier(&format!("with {name}"))).collect();
        let items = self.contenders.iter().map(|contender| &contender.items);
        let runs = self.contenders.iter().map(|contender| self.run(contender));
        let contenders = quote!(&[#((#names, #modules::run)),*]);
        let script = self.script.iter().map(|event| event_name(*event));
        let compare = if self.is_crowd {
            quote!(compare_crowds(bench, #name, #contenders))
        } else {
            quote!(compare_machines(bench, #name, &[#(Event::#script),*], #contenders))
        };
        quote! {
            use crate::suites::charts::*;

            pub fn compare(bench: &mut crate::harness::Bench) { #compare }

            #(mod #modules { use super::*; #items #runs })*
        }
    }

    fn run(&self, Contender { start, step, position, .. }: &Contender) -> TokenStream {
        if self.is_crowd {
            return quote! {
                pub fn run() -> Box<dyn FnMut() -> u64> {
                    crowd(|| { let log = &mut Log::default(); #start }, |machine, input| {
                        let log = &mut Log::default();
                        #step;
                    }, |machine| #position)
                }
            };
        }
        let (input, position) = (&self.input, position.iter());
        let mut body = quote! {
            let (mut log, mut positions) = (Log::default(), Log::default());
            let log = &mut log;
            let machine = &mut #start;
            for inputs in inputs.chunks(STRETCH) {
                for &input in inputs { #step; }
                #(positions.add(#position);)*
            }
            log.sum ^ positions.sum
        };
        if self.is_async {
            body = quote!(pollster::block_on(async { #body }));
        }
        quote!(pub fn run(inputs: &[#input]) -> u64 { #body })
    }
}
