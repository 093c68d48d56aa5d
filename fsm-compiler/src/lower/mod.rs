//! The semantics: turns a checked chart into a small program for the emitter and the verifier.
//!
//! No other stage knows in what order things happen.

mod chains;
mod constant;
mod effects;
mod entering;
mod frame;
mod layout;
mod leaving;
mod lowering;
mod program;
mod select;
mod settle;
mod staging;
mod table;
mod timers;
mod transition;
mod usage;

pub use chains::LARGE;
pub use effects::Effects;
pub use layout::{Cell, Layout, Zone, ZoneId};
pub use lowering::is_done;
pub use program::*;
pub use table::{Entry, Table};
pub use timers::{always_runs, waits};
pub use usage::visit_emitted;

use crate::model::Chart;

/// Lowers a chart that has no errors.
pub fn lower(chart: &Chart) -> Program {
    let layout = Layout::of(chart);
    let mut lowering = lowering::Lowering::new(chart, &layout);
    let entry = lowering.entry_points();
    let (procs, polled) = (lowering.procs, lowering.polled);
    let initial = constant::initial_positions(chart, &procs, &entry);
    Program { layout, procs, entry, polled, initial }
}
