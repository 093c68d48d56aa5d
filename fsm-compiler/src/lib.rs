//! The compiler of the `fsm!` language.

/// Who reads the expansion.
pub enum Reader {
    /// The Rust compiler.
    Rustc,
}

/// Expands charts.
pub fn expand(_: proc_macro2::TokenStream, _: Reader) -> proc_macro2::TokenStream {
    quote::quote!(::core::compile_error!("no machine can be compiled");)
}
