//! Errors and warnings, in the forms that stable Rust lets a macro show.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::diagnostic::{Diagnostic, Severity};

pub fn emit(diagnostics: &[Diagnostic]) -> TokenStream {
    diagnostics.iter().map(one).collect()
}

fn one(diagnostic: &Diagnostic) -> TokenStream {
    let (text, site) = (diagnostic.to_string(), diagnostic.site);
    match diagnostic.severity {
        // rustc underlines a macro call from its first token to its last.
        Severity::Error => {
            let arguments = quote_spanned!(site.end=> { #text });
            quote_spanned!(site.start=> ::core::compile_error! #arguments)
        }
        Severity::Warning => {
            // Of all that can be deprecated, a macro is named without a path.
            let name = quote_spanned!(site.start=> fsm_warning);
            quote!(const _: () = { #[deprecated(note = #text)] macro_rules! #name { () => {} } #name!(); };)
        }
    }
}
