//! The errors that need the whole chart in view. A chart that passes them can be lowered.

mod cycles;
mod entries;
mod moves;
mod names;
mod structure;
pub(crate) mod typestate;

use crate::diagnostic::Diagnostics;
use crate::lower::Program;
use crate::model::{Chart, Memory};

pub(crate) fn check(chart: &Chart, errors: &mut Diagnostics) {
    structure::check(chart, errors);
    names::check(chart, errors);
    entries::check(chart, errors);
    moves::check(chart, &Memory::of(chart), errors);
    cycles::check(chart, errors);
}

/// The checks that need to know what the chart does.
pub(crate) fn check_program(chart: &Chart, program: &Program, errors: &mut Diagnostics) {
    structure::check_default(chart, program, errors);
}
