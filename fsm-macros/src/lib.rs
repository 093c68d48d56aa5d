//! The procedural macro behind `fsm!`.
//!
//! Its API is unstable, and may change in any release. Depend on `fsm-dsl` instead.

use fsm_compiler::Reader;
use proc_macro::TokenStream;

/// Takes the path of the run time, a `;` and the charts.
#[proc_macro]
pub fn compile(input: TokenStream) -> TokenStream {
    fsm_compiler::expand(input.into(), reader()).into()
}

/// rust-analyzer loads macros into a program of its own. Unlike a `cfg` or a variable of the
/// environment, that program's name can never reach a real build.
fn reader() -> Reader {
    let host = std::env::current_exe().unwrap_or_default();
    let name = host.file_name().and_then(|name| name.to_str());
    if name.is_some_and(|name| name.starts_with("rust-analyzer")) {
        Reader::Editor
    } else {
        Reader::Rustc
    }
}

/// As [`compile!`], with each machine's transition table in its documentation.
#[proc_macro]
pub fn document(input: TokenStream) -> TokenStream {
    fsm_compiler::expand(input.into(), Reader::Rustdoc).into()
}
