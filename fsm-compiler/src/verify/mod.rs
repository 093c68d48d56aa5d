//! Decides `assert` claims by running the lowered program, with users' code going every way it can.
//!
//! `slice` picks the regions that matter, `run` makes one call in all its ways, `search` follows
//! the calls outward from the start, and `story` tells how a claim was broken.

mod model;
mod run;
mod search;
mod slice;
mod snapshot;
mod story;
mod successors;

use std::collections::HashSet;

use crate::diagnostic::Diagnostics;
use crate::lower::Program;
use crate::model::{Chart, Claim, ClaimKind, StateId};
use model::Model;
pub use search::TooLarge;
use search::{Limit, Search};
pub(crate) use successors::Successors;

/// Every set of active states in which a call can end, as far as `watched` can tell them apart.
pub fn configurations(
    chart: &Chart,
    program: &Program,
    watched: &[StateId],
    most_steps: usize,
) -> Result<HashSet<Vec<StateId>>, TooLarge> {
    let model = Model::new(chart, program, watched);
    let mut search = Search::new(&model, Limit { steps: most_steps, ..Limit::STATED });
    search.finish()?;
    let active = search.snapshots().map(|snapshot| {
        watched.iter().copied().filter(|state| model.is_active(snapshot, *state)).collect()
    });
    Ok(active.collect())
}

/// Whether a brief search proves that two states are never active together.
pub(crate) fn are_never_together(chart: &Chart, program: &Program, states: [StateId; 2]) -> bool {
    let model = Model::new(chart, program, &states);
    let are_together = |snapshot: &_| states.iter().all(|state| model.is_active(snapshot, *state));
    Search::new(&model, Limit::BRIEF).find(are_together) == Ok(None)
}

/// Those of some states whose `update` bodies a brief search proves never to run.
pub(crate) fn never_updated(chart: &Chart, program: &Program, states: &[StateId]) -> Vec<StateId> {
    if states.is_empty() {
        return Vec::new();
    }
    let model = Model::new(chart, program, states);
    let mut search = Search::new(&model, Limit::BRIEF);
    let is_complete = search.finish().is_ok();
    states.iter().copied().filter(|state| is_complete && !search.runner.updated[state.0]).collect()
}

pub(crate) fn check_claims(chart: &Chart, program: &Program, errors: &mut Diagnostics) {
    let mut has_refused = false;
    for claim in &chart.claims {
        let watched: Vec<_> = claim.formula.operands().into_iter().copied().collect();
        let model = Model::new(chart, program, &watched);
        // The build has failed by then, so the other large claims need not hold it up.
        let limit = if has_refused { Limit::BRIEF } else { Limit::STATED };
        let (message, help) = match decide(&model, claim, limit) {
            Ok(Some(failure)) => failure,
            Err(reason) if !has_refused => {
                has_refused = true;
                story::refusal(&model, claim, reason)
            }
            Ok(None) | Err(_) => continue,
        };
        errors.error(claim.site, message, help);
    }
}

/// The message and the help, if the claim is false.
fn decide(
    model: &Model,
    claim: &Claim,
    limit: Limit,
) -> Result<Option<(String, String)>, TooLarge> {
    let holds = |snapshot: &_| {
        claim.formula.value(&|state| Some(model.is_active(snapshot, *state))) == Some(true)
    };
    let mut search = Search::new(model, limit);
    let Some(witness) = search.find(holds)? else {
        return Ok((claim.kind != ClaimKind::Never).then(|| story::unreachable(&search, claim)));
    };
    Ok(match claim.kind {
        ClaimKind::Never => Some(story::reached(model, claim, &search.shortest(witness, holds))),
        ClaimKind::Reachable => None,
        ClaimKind::AlwaysReachable => {
            let traps = search.traps(holds)?;
            let is_trap = |snapshot: &_| search.number(snapshot).is_some_and(|found| traps[found]);
            let first = traps.iter().position(|is_trap| *is_trap);
            first.map(|first| story::trapped(model, claim, &search.shortest(first, is_trap)))
        }
    })
}
