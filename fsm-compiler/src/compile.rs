//! Takes each machine through the stages that can find fault with it.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::lint::{self, Coverage};
use crate::model::{self, Chart};
use crate::passes::{self, Tuning};
use crate::program::Program;
use crate::verify::{self, Successors};
use crate::{check, lower, syntax};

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
    pub(crate) left_out: BTreeSet<String>,
    /// Where each typestate method can end, if the chart has those.
    pub(crate) typestate: Option<Successors>,
    /// What `unhandled_event` leaves to rustc.
    pub(crate) coverage: Vec<Coverage>,
}

/// Compiles the contents of one `fsm! { … }`, up to the simplified program.
pub fn compile_for(charts: TokenStream, reader: Reader, tuning: &Tuning) -> Vec<Compiled> {
    let machines = syntax::parse(charts).into_iter();
    machines.map(|(machine, errors)| compile_one(machine, errors, reader, tuning)).collect()
}

fn compile_one(
    machine: Option<syntax::Machine>,
    mut errors: Diagnostics,
    reader: Reader,
    tuning: &Tuning,
) -> Compiled {
    let chart = machine.map(|machine| model::build(machine, &mut errors));
    let mut program = None;
    let mut coverage = Vec::new();
    let mut successors = None;
    if let Some(chart) = &chart {
        program = runnable_program(chart, tuning, &mut errors);
        if let Some(program) = &program {
            if program.constant_start.is_none() {
                check::check_default(chart, &mut errors);
            }
            coverage = lint::check(chart, program, &mut errors);
            // A proof can take seconds, and an editor expands at every keystroke.
            if reader == Reader::Rustc {
                verify::check_claims(chart, program, &mut errors);
            }
        }
        successors = typestate(chart, program.as_ref(), &mut errors);
    }
    let Diagnostics { shown: mut diagnostics, left_out, .. } = errors;
    diagnostics.sort_by_key(|diagnostic| diagnostic.site.start.start());
    Compiled { chart, program, diagnostics, left_out, typestate: successors, coverage }
}

/// `None` if the chart has errors.
fn runnable_program(chart: &Chart, tuning: &Tuning, errors: &mut Diagnostics) -> Option<Program> {
    check::check(chart, errors);
    if errors.has_errors() {
        return None;
    }
    let mut program = lower::lower(chart);
    passes::simplify(chart, &mut program, tuning);
    verify::check_endless_cycles(chart, &program, errors);
    (!errors.has_errors()).then_some(program)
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
