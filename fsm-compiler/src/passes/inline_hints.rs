//! Tells LLVM what to inline. It takes each arm of a wide `match` for cold, and so by itself
//! inlines next to nothing there.

use super::InlineThresholds;
use crate::model::{Chart, Subject};
use crate::program::{Inlining, Proc, Program, Signature, size};

/// The set of what has been polled folds away only while it is a single word.
const POLLS_IN_ONE_WORD: usize = 64;

pub fn run(chart: &Chart, program: &mut Program, thresholds: &InlineThresholds) {
    let polls = program.polls.len();
    for proc in &mut program.procs {
        proc.inlining = choose(chart, proc, polls, thresholds);
    }
}

fn choose(chart: &Chart, proc: &Proc, polls: usize, thresholds: &InlineThresholds) -> Inlining {
    let size = size(&proc.ops);
    // A typestate method knows the state and the event, so nearly all of the copy folds away.
    let serves_typestate = chart.options.typestate.is_some()
        && proc.signature == Signature::Offers(Subject::Event)
        && chart.rules.len() <= thresholds.few_rules;
    let is_small_poll = proc.effects.polls
        && proc.signature == Signature::Picks
        && size <= thresholds.small_poll
        && polls <= POLLS_IN_ONE_WORD;
    // An observer's `match` on the step folds away only where LLVM inlines it, which it does in a
    // small function and not in a large one.
    let merges_parts =
        chart.states.len() <= thresholds.merge_parts_up_to && chart.observer.is_none();
    // The attribute of an `async fn` applies to making the future, and not to its body.
    let can_force = !proc.effects.waits;

    if serves_typestate && can_force {
        Inlining::AlwaysIfOptimised
    } else if proc.is_split_off && size > thresholds.small_part {
        Inlining::Never
    } else if can_force && (is_small_poll || (proc.is_split_off && merges_parts)) {
        Inlining::Always
    } else {
        Inlining::Hinted
    }
}
