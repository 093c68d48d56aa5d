//! The compiler of the `fsm!` language. To use the macro, depend on `fsm-dsl` instead.
//!
//! **This API is unstable.** It is public for `fsm-macros`, `cargo-fsm` and tests, and can change in
//! any release.
//!
//! Each module uses only those before it in this list:
//!
//! 1. [`diagnostic`] collects errors.
//! 2. [`syntax`] reads tokens.
//! 3. [`model`] resolves names.
//! 4. `check` finds the errors that need the whole chart.
//! 5. [`program`] defines what charts are lowered to.
//! 6. [`lower`] decides what runs when.
//! 7. `evaluate` runs a program at compile time.
//! 8. [`passes`] make it fast.
//! 9. [`verify`] decides claims.
//! 10. `lint` finds likely mistakes.
//! 11. `compile` takes a machine through all of these.
//! 12. [`diagram`] draws the model.
//! 13. `emit` writes Rust.

mod check;
mod compile;
pub mod diagnostic;
pub mod diagram;
mod emit;
mod evaluate;
mod lint;
pub mod lower;
pub mod model;
pub mod passes;
pub mod program;
pub mod syntax;
pub mod verify;

use proc_macro2::TokenStream;

use compile::compile_for;
pub use compile::{Compiled, Reader};
pub use passes::Tuning;

/// Compiles the contents of one `fsm! { … }`, without writing any Rust.
pub fn compile(charts: TokenStream) -> Vec<Compiled> {
    compile_for(charts, Reader::Rustc, &Tuning::DEFAULT)
}

/// Expands the path of the run time, a `;` and the contents of one `fsm! { … }`.
pub fn expand(input: TokenStream, reader: Reader) -> TokenStream {
    expand_with(input, reader, &Tuning::DEFAULT)
}

/// As [`expand`], with other thresholds for the passes.
pub fn expand_with(input: TokenStream, reader: Reader, tuning: &Tuning) -> TokenStream {
    let (runtime, charts) = syntax::split_runtime(input);
    if let Some(ways) = syntax::both_ways(&charts) {
        return emit::either(&ways, &runtime);
    }
    let mut expansion = TokenStream::new();
    for mut compiled in compile_for(charts, reader, tuning) {
        // An editor is given no procedures.
        if let (Some(chart), Some(program)) = (&compiled.chart, &mut compiled.program)
            && reader != Reader::Editor
        {
            passes::prepare_for_emitting(chart, program, tuning);
        }
        expansion.extend(emit::emit(&compiled, &runtime, reader));
    }
    expansion
}
