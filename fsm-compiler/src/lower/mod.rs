//! The semantics: turns a checked chart into a [`Program`].
//!
//! No other stage decides in what order things happen. The program says only what the chart
//! means, and leaves making it fast to [`passes`](crate::passes).

mod builder;
mod entering;
mod frame;
mod leaving;
mod microstep;
mod operations;
mod remembering;
mod schedule;
mod settle;
mod staged;
mod timers;
mod transition;

use crate::model::Chart;
use crate::program::{Layout, Program};
use builder::Lowering;

/// Lowers a chart that has no errors.
pub fn lower(chart: &Chart) -> Program {
    let layout = Layout::of(chart);
    let mut lowering = Lowering::new(chart, &layout);
    let entry = lowering.entry_points();
    let Lowering { procs, polls, .. } = lowering;
    Program { layout, procs, entry, polls, constant_start: None }
}
