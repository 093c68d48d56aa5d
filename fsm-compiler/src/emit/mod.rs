//! Writes Rust. This is the only stage that makes tokens, and no chart can make it fail.
//!
//! Tokens from `quote!` carry the hygiene of the `fsm!` wrapper, so users' code cannot see
//! generated variables. Users' names are bound with the token that declares them.

mod api;
mod assumptions;
mod body;
mod child_types;
mod diagnostics;
mod diagrams;
mod generics;
mod ids;
mod interruption;
mod messages;
mod names;
mod outline;
mod queries;
mod saving;
mod stand_in;
mod storage;
mod traits;
mod typestate;
mod user_code;
mod views;
mod warnings;

use std::cell::OnceCell;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Visibility};

use crate::compile::{Compiled, Reader};
use crate::model::{Chart, ROOT, StateId};
use crate::program::{Layout, Program};
use crate::syntax::BothWays;
use names::Names;

/// Everything that the parts of the output are written from.
struct Emitter<'a> {
    chart: &'a Chart,
    layout: &'a Layout,
    /// `None` for a chart with errors, whose methods get signatures and no bodies.
    program: Option<&'a Program>,
    names: Names,
    reader: Reader,
    /// The path of the `fsm` library.
    fsm: &'a TokenStream,
    /// The path of its `runtime` module.
    rt: TokenStream,
    /// The machine's name, for messages.
    label: String,
    /// The type of what lasts for one call, if anything does.
    work: OnceCell<Option<TokenStream>>,
    /// Which states share the check of their embedded machine.
    first_hosts: OnceCell<Vec<Option<StateId>>>,
    /// Whether `const INITIAL` exists.
    is_constant: bool,
}

/// Calls the macro again, with the charts that the condition picks.
pub(crate) fn either(
    BothWays { condition, holds, fails }: &BothWays,
    fsm: &TokenStream,
) -> TokenStream {
    quote! {
        #[cfg(#condition)]
        #fsm::fsm! { #holds }
        #[cfg(not(#condition))]
        #fsm::fsm! { #fails }
    }
}

pub(crate) fn emit(compiled: &Compiled, fsm: &TokenStream, reader: Reader) -> TokenStream {
    let diagnostics = diagnostics::emit(&compiled.diagnostics);
    let Some(chart) = &compiled.chart else {
        // Here the unknown names are the ones that the chart would have defined.
        return compiled.diagnostics.iter().map(diagnostics::one).collect();
    };
    let has_table = reader == Reader::Rustdoc;
    let reader = if has_table { Reader::Rustc } else { reader };
    let mut own_layout = None;
    let layout = compiled
        .program
        .as_ref()
        .map_or_else(|| &*own_layout.insert(Layout::of(chart)), |program| &program.layout);
    let doubt = stand_in::cause(compiled).filter(|_| reader == Reader::Rustc);
    let program = compiled.program.as_ref().filter(|_| reader == Reader::Rustc && doubt.is_none());
    let emitter = Emitter {
        chart,
        layout,
        program,
        names: Names::new(chart, layout, program),
        reader,
        fsm,
        rt: quote!(#fsm::runtime),
        label: crate::syntax::unraw(chart.name()),
        work: OnceCell::new(),
        first_hosts: OnceCell::new(),
        is_constant: compiled
            .program
            .as_ref()
            .map_or(!Layout::stores(chart, ROOT), |program| program.constant_start.is_some()),
    };
    if let Some(cause) = doubt {
        return [diagnostics, emitter.stand_in(compiled, cause)].into_iter().collect();
    }
    let behaviour = match program {
        Some(program) => emitter
            .assumptions(&compiled.coverage)
            .into_iter()
            .chain([emitter.procs(program)])
            .collect(),
        None => emitter.outline(),
    };
    // To complete, rust-analyzer expands twice, with and without a word at the cursor, and needs
    // the two to agree up to there. So the code comes first, and the errors last.
    let (outline, behaviour) = match reader {
        Reader::Editor => (emitter.implement(&behaviour), TokenStream::new()),
        Reader::Rustc | Reader::Rustdoc => (TokenStream::new(), behaviour),
    };
    let parts = [
        outline,
        emitter.machine(),
        emitter.event_enum(),
        emitter.views(),
        emitter.storage_types(),
        emitter.work_types(),
        if has_table { emitter.transition_table() } else { TokenStream::new() },
        emitter.implement(&emitter.api()),
        emitter.implement(&[behaviour, emitter.private_queries()].into_iter().collect()),
        emitter.ids(),
        emitter.traits(),
        emitter.saving(),
        compiled.typestate.iter().map(|successors| emitter.typestate(successors)).collect(),
        diagnostics,
    ];
    parts.into_iter().collect()
}

impl Emitter<'_> {
    fn implement(&self, items: &TokenStream) -> TokenStream {
        self.implement_for(self.chart.name(), items)
    }

    fn implement_for(&self, name: &proc_macro2::Ident, items: &TokenStream) -> TokenStream {
        let (params, arguments, bounds) = self.chart.generics.split_for_impl();
        let is_lint = |attr: &&Attribute| {
            ["allow", "warn", "deny", "forbid"].iter().any(|level| attr.path().is_ident(level))
        };
        let lints = self.chart.attrs.iter().filter(is_lint);
        let conditions = self.conditions();
        quote! {
            #conditions
            #[allow(dead_code, unreachable_code, unreachable_patterns, clippy::ptr_arg, clippy::redundant_pattern, clippy::too_many_arguments, clippy::too_many_lines)]
            #(#lints)*
            impl #params #name #arguments #bounds { #items }
        }
    }

    /// The machine's `#[cfg]`s, which everything that names it needs too.
    fn conditions(&self) -> TokenStream {
        let conditions = self.chart.attrs.iter().filter(|attr| attr.path().is_ident("cfg"));
        quote!(#(#conditions)*)
    }

    /// The attributes that were written, with a line of docs if `missing_docs` would ask for one.
    fn documented(&self, attrs: &[Attribute], otherwise: impl FnOnce() -> String) -> TokenStream {
        let is_missing = matches!(self.chart.vis, Visibility::Public(_))
            && !attrs.iter().any(|attr| attr.path().is_ident("doc"));
        let doc = is_missing.then(|| format!(" {}", otherwise())).into_iter();
        quote!(#(#[doc = #doc])* #(#attrs)*)
    }
}

fn some(value: impl quote::ToTokens) -> TokenStream {
    quote!(::core::option::Option::Some(#value))
}

fn none() -> TokenStream {
    quote!(::core::option::Option::None)
}

fn option(ty: impl quote::ToTokens) -> TokenStream {
    quote!(::core::option::Option<#ty>)
}
