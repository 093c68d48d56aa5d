//! Decides `assert` claims by running the lowered program, with users' code going every way it can.
//!
//! `slicing` picks the regions that matter, `explorer` makes one call in all its ways, `search`
//! follows the calls outward from the start, and `story` tells how a claim was broken.

mod endless;
mod explorer;
mod idling;
mod search;
mod slicing;
mod story;
mod successors;

use std::collections::HashSet;

use crate::diagnostic::Diagnostics;
use crate::evaluate::Abstraction;
use crate::model::{Chart, Claim, ClaimKind, StateId};
use crate::program::Program;
pub(crate) use endless::check as check_endless_cycles;
pub use search::TooLarge;
use search::{Limit, Search};
pub(crate) use successors::Successors;

/// The part of a program that can influence some states.
fn abstraction_around<'a>(
    chart: &'a Chart,
    program: &'a Program,
    watched: &[StateId],
) -> Abstraction<'a> {
    Abstraction::new(chart, program, slicing::slice_around(chart, &program.layout, watched))
}

/// Every set of active states in which a call can end, as far as `watched` can tell them apart.
pub fn configurations(
    chart: &Chart,
    program: &Program,
    watched: &[StateId],
    most_steps: usize,
) -> Result<HashSet<Vec<StateId>>, TooLarge> {
    let abstraction = abstraction_around(chart, program, watched);
    let mut search = Search::new(&abstraction, Limit { steps: most_steps, ..Limit::STATED });
    search.finish()?;
    let active = search.configurations().map(|machine| {
        watched.iter().copied().filter(|state| abstraction.is_active(machine, *state)).collect()
    });
    Ok(active.collect())
}

/// Whether a brief search proves that two states are never active together.
pub(crate) fn are_never_together(chart: &Chart, program: &Program, states: [StateId; 2]) -> bool {
    let abstraction = abstraction_around(chart, program, &states);
    let are_together =
        |machine: &_| states.iter().all(|state| abstraction.is_active(machine, *state));
    Search::new(&abstraction, Limit::BRIEF).find(are_together) == Ok(None)
}

/// Those of some states whose `update` bodies a brief search proves never to run.
pub(crate) fn never_updated(chart: &Chart, program: &Program, states: &[StateId]) -> Vec<StateId> {
    if states.is_empty() {
        return Vec::new();
    }
    let abstraction = abstraction_around(chart, program, states);
    let mut search = Search::new(&abstraction, Limit::BRIEF);
    let is_complete = search.finish().is_ok();
    states
        .iter()
        .copied()
        .filter(|state| is_complete && !search.explorer.updated()[state.0])
        .collect()
}

pub(crate) fn check_claims(chart: &Chart, program: &Program, errors: &mut Diagnostics) {
    let mut has_refused = false;
    for claim in &chart.claims {
        let watched: Vec<_> = claim.formula.operands().into_iter().copied().collect();
        let abstraction = abstraction_around(chart, program, &watched);
        // The build has failed by then, so the other large claims need not hold it up.
        let limit = if has_refused { Limit::BRIEF } else { Limit::STATED };
        let (message, help) = match decide(&abstraction, claim, limit) {
            Ok(Some(failure)) => failure,
            Err(reason) if !has_refused => {
                has_refused = true;
                story::refusal(&abstraction, claim, reason)
            }
            Ok(None) | Err(_) => continue,
        };
        errors.error(claim.site, message, help);
    }
}

/// The message and the help, if the claim is false.
fn decide(
    abstraction: &Abstraction,
    claim: &Claim,
    limit: Limit,
) -> Result<Option<(String, String)>, TooLarge> {
    let holds = |machine: &_| {
        claim.formula.value(&|state| Some(abstraction.is_active(machine, *state))) == Some(true)
    };
    let mut search = Search::new(abstraction, limit);
    let Some(witness) = search.find(holds)? else {
        return Ok((claim.kind != ClaimKind::Never).then(|| story::unreachable(&search, claim)));
    };
    Ok(match claim.kind {
        ClaimKind::Never => {
            Some(story::reached(abstraction, claim, &search.shortest(witness, holds)))
        }
        ClaimKind::Reachable => None,
        ClaimKind::AlwaysReachable => {
            let traps = search.traps(holds)?;
            let is_trap = |machine: &_| search.number(machine).is_some_and(|found| traps[found]);
            let first = traps.iter().position(|is_trap| *is_trap);
            first.map(|first| story::trapped(abstraction, claim, &search.shortest(first, is_trap)))
        }
    })
}
