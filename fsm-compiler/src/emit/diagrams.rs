//! The transition table for rustdoc, and the constants of `#[fsm(diagram)]`.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use crate::diagram;

impl Emitter<'_> {
    /// This documents the machine's `impl`, where nothing in the user's own docs can run into it.
    pub(super) fn transition_table(&self) -> TokenStream {
        let doc = format!("# Transitions\n\n{}", diagram::table(self.chart));
        quote!(#[doc = #doc])
    }

    pub(super) fn diagrams(&self) -> Option<TokenStream> {
        let chart = self.chart;
        let vis = &self.chart.vis;
        let (mermaid, dot) =
            chart.options.diagram.then(|| (diagram::mermaid(chart), diagram::dot(chart)))?;
        Some(quote! {
            /// The chart as a Mermaid state diagram.
            #vis const MERMAID: &'static str = #mermaid;
            /// The chart in the DOT language of Graphviz.
            #vis const DOT: &'static str = #dot;
        })
    }
}
