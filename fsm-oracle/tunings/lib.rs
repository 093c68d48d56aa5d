//! The macro behind `fsm!`, with other thresholds for the compiler's passes.

use fsm_compiler::{Reader, Tuning, expand_with};
use proc_macro::TokenStream;

/// Emits the program as it was lowered.
#[proc_macro]
pub fn off(input: TokenStream) -> TokenStream {
    expand_with(input.into(), Reader::Rustc, &Tuning::OFF).into()
}

/// Has every pass act, however small the chart is.
#[proc_macro]
pub fn forced(input: TokenStream) -> TokenStream {
    expand_with(input.into(), Reader::Rustc, &Tuning::FORCED).into()
}
