//! Rewrites that make a program faster, smaller or quicker to compile. None changes what it means,
//! and each can be turned off by a [`Tuning`].

mod chains;
mod constant_start;
mod dead_stores;
mod flatten;
mod inline_calls;
mod inline_hints;
mod levels;
mod numbering;
mod split;
mod tables;
mod tidy;
mod tuning;
mod unstage;
mod unused;

pub use tuning::{InlineThresholds, TableThresholds, Tuning};

use crate::model::Chart;
use crate::program::Program;

/// The passes whose result proofs and lints read. They leave fewer operations to run.
pub fn simplify(chart: &Chart, program: &mut Program, tuning: &Tuning) {
    if tuning.unstage {
        unstage::run(chart, program);
    }
    inline_calls::run(program, tuning.inline_calls_up_to);
    if tuning.clean_up {
        flatten::run(program);
        dead_stores::run(program);
    }
    // This one is never off, because it decides whether the machine has a `const INITIAL`.
    program.constant_start = constant_start::find(chart, program);
}

/// The passes that shape a simplified program for rustc and LLVM.
pub fn prepare_for_emitting(chart: &Chart, program: &mut Program, tuning: &Tuning) {
    if chart.states.len() <= tuning.level_switches_up_to {
        levels::run(program);
    }
    if let Some(thresholds) = &tuning.tables {
        tables::run(chart, program, thresholds);
    }
    if chart.states.len() > tuning.share_chains_above {
        chains::run(chart, program);
    }
    split::run(chart, program, tuning);
    if tuning.clean_up {
        tidy::run(program);
    }
    numbering::run(&mut program.layout, tuning.number_positions_above);
    // The passes above leave procedures without callers, and effects that are out of date.
    unused::run(chart, program);
    if let Some(thresholds) = &tuning.inlining {
        inline_hints::run(chart, program, thresholds);
    }
}
