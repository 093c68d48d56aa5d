//! Errors and warnings, in the forms that stable Rust lets a macro show.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use crate::diagnostic::{Diagnostic, Severity};

pub fn emit(diagnostics: &[Diagnostic]) -> TokenStream {
    // Directly in a module, an error would hide every unknown name in that module.
    let each = diagnostics.iter().map(one);
    quote!(#(const _: () = { #each };)*)
}

pub fn one(diagnostic: &Diagnostic) -> TokenStream {
    let text = diagnostic.to_string();
    let site = diagnostic.site;
    match diagnostic.severity {
        // rustc underlines a macro call from its first token to its last.
        Severity::Error => {
            let arguments = quote_spanned!(site.end=> { #text });
            quote_spanned!(site.start=> ::core::compile_error! #arguments)
        }
        Severity::Warning => {
            // Of all that can be deprecated, a macro is named without a path.
            let name = quote_spanned!(site.start=> fsm_warning);
            quote!(#[deprecated(note = #text)] macro_rules! #name { () => {} } #name!();)
        }
    }
}

/// The span for generated tokens whose errors should show at one of the user's.
pub fn span_at(user: Span) -> Span {
    Span::call_site().located_at(user)
}

/// Moves generated tokens to `user`. An error in an expression that starts or ends anywhere else
/// would underline the whole chart, and the same error in two places is shown only once.
pub fn respan_shallow(tokens: impl ToTokens, user: Span) -> TokenStream {
    let place = |mut token: TokenTree| {
        token.set_span(span_at(user));
        token
    };
    tokens.into_token_stream().into_iter().map(place).collect()
}

/// As [`respan_shallow`], but at every depth, and each token keeps its meaning, so some may be the user's.
pub fn respan_deep(tokens: TokenStream, user: Span) -> TokenStream {
    let locate = |mut token: TokenTree| {
        let span = token.span().located_at(user);
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), respan_deep(group.stream(), user)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(locate).collect()
}
