//! Which states a save makes active, and whether they can be so together.

use core::iter;

use super::plan::{Place, Plan};
use super::set::Set;

#[derive(Debug, thiserror::Error)]
pub(super) enum Conflict {
    #[error("the region {0} is missing")]
    Region(&'static Place),
    #[error("no state in {0} is active")]
    Empty(&'static Place),
    #[error("{0} and {1} cannot both be active")]
    Both(&'static Place, &'static Place),
}

/// The next active state in written order. The listed states and their ancestors are active.
#[inline]
pub(super) fn active_after(plan: &Plan, listed: &Set<'_>, state: usize) -> Option<usize> {
    Some(plan.outermost_after(state, listed.first_in(state + 1, plan.places.len())?))
}

#[inline]
pub(super) fn check(plan: &Plan, listed: &Set<'_>) -> Result<(), Conflict> {
    let places = plan.places;
    let active = iter::successors(Some(0), |state| active_after(plan, listed, *state));
    for state in active.filter(|state| !plan.is_leaf(*state)) {
        let place = &places[state];
        if place.has_regions {
            let is_missing =
                |region: &usize| listed.first_in(*region, places[*region].end).is_none();
            let Some(region) = plan.children(state).find(is_missing) else { continue };
            return Err(Conflict::Region(&places[region]));
        }
        let child_from = |start| {
            listed
                .first_in(start, place.end)
                .map(|inner| &places[plan.outermost_after(state, inner)])
        };
        let first = child_from(state + 1).ok_or(Conflict::Empty(place))?;
        if let Some(second) = child_from(first.end) {
            return Err(Conflict::Both(first, second));
        }
    }
    Ok(())
}
