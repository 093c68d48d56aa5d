//! The compiler of the `fsm!` language. To use the macro, depend on `fsm-dsl` instead.
//!
//! Each stage uses only those before it: [`syntax`] reads tokens, [`model`] resolves names, `check`
//! finds errors, [`lower`] decides what runs when, [`verify`] decides claims by running that,
//! `lint` finds likely mistakes, and `emit` writes Rust. [`diagram`] draws the model.

mod check;
pub mod diagnostic;
pub mod diagram;
mod emit;
mod lint;
pub mod lower;
pub mod model;
pub mod syntax;
pub mod verify;

use std::collections::BTreeSet;

use proc_macro2::TokenStream;

use diagnostic::{Diagnostic, Diagnostics};
use lower::Program;
use model::Chart;
use verify::Successors;

/// Who reads an expansion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// The Rust compiler.
    Rustc,
    /// rustdoc, which gets what the compiler does and the transition table.
    Rustdoc,
    /// An editor, which needs each name defined once and all code kept, but nothing that runs.
    Editor,
}

/// One machine, as far as it could be compiled.
pub struct Compiled {
    /// `None` if not even its name could be read.
    pub chart: Option<Chart>,
    /// `None` if the chart cannot be run.
    pub program: Option<Program>,
    /// Its errors and warnings, in written order.
    pub diagnostics: Vec<Diagnostic>,
    /// The words of whatever its errors have kept out of `chart`.
    left_out: BTreeSet<String>,
    typestate: Option<Successors>,
    /// What `unhandled_event` leaves to rustc.
    coverage: Vec<lint::Coverage>,
}

/// Compiles the contents of one `fsm! { … }`.
pub fn compile(charts: TokenStream) -> Vec<Compiled> {
    compile_for(charts, Reader::Rustc)
}

fn compile_for(charts: TokenStream, reader: Reader) -> Vec<Compiled> {
    let machines = syntax::parse(charts).into_iter().map(|(machine, mut errors)| {
        let chart = machine.map(|machine| model::build(machine, &mut errors));
        chart.iter().for_each(|chart| check::check(chart, &mut errors));
        let program = chart.as_ref().filter(|_| !errors.has_errors()).map(lower::lower);
        let mut coverage = Vec::new();
        if let (Some(chart), Some(program)) = (&chart, &program) {
            check::check_program(chart, program, &mut errors);
            coverage = lint::check(chart, program, &mut errors);
            // A proof can take seconds, and an editor expands at every keystroke.
            if reader == Reader::Rustc {
                verify::check_claims(chart, program, &mut errors);
            }
        }
        let typestate =
            chart.as_ref().and_then(|chart| typestate(chart, program.as_ref(), &mut errors));
        errors.shown.sort_by_key(|diagnostic| diagnostic.site.start.start());
        Compiled {
            chart,
            program,
            diagnostics: errors.shown,
            left_out: errors.left_out,
            typestate,
            coverage,
        }
    });
    machines.collect()
}

fn typestate(
    chart: &Chart,
    program: Option<&Program>,
    errors: &mut Diagnostics,
) -> Option<Successors> {
    let setting = chart.options.typestate?;
    let applies = check::typestate::applies(chart, setting, errors);
    let exact = program
        .filter(|_| applies)
        .and_then(|program| Successors::of(chart, program, setting, errors));
    let successors = exact.unwrap_or_else(|| Successors::sketch(chart));
    check::typestate::names_are_distinct(chart, successors.forks(), errors).then_some(successors)
}

/// Expands the path of the run time, a `;` and the contents of one `fsm! { … }`.
pub fn expand(input: TokenStream, reader: Reader) -> TokenStream {
    let (runtime, charts) = syntax::split_runtime(input);
    if let Some(ways) = syntax::both_ways(&charts) {
        return emit::either(&ways, &runtime);
    }
    compile_for(charts, reader)
        .iter()
        .map(|compiled| emit::emit(compiled, &runtime, reader))
        .collect()
}
