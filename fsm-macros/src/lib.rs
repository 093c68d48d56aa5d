//! The procedural macro behind `fsm!`. Depend on `fsm-dsl` instead.

use proc_macro::TokenStream;

/// Takes the path of the run time, a `;` and the charts.
#[proc_macro]
pub fn compile(input: TokenStream) -> TokenStream {
    fsm_compiler::expand(input.into(), fsm_compiler::Reader::Rustc).into()
}
