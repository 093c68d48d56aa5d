//! Reading what one active state stores.

use core::fmt;

use serde_core::de::{Error, IgnoredAny, MapAccess, Visitor};

use super::load::{Load, Loading, Part, Wanted};
use super::names::{Keys, Map, empty_map, keys};
use super::plan::{Place, Plan};
use super::time::Timers;
use crate::runtime::{Stopwatch, Timer};

/// Has exactly the parts that its state stores.
pub struct Record<'a, Value> {
    pub data: Option<Value>,
    pub child: Option<Value>,
    pub is_end_unheard: bool,
    pub stopwatch: Stopwatch,
    pub timers: Found<'a>,
}

/// The timers of a record, none of which is missing.
pub struct Found<'a>(&'a [Option<Timer>]);

impl Found<'_> {
    #[must_use]
    pub fn get(&self, index: usize) -> Timer {
        self.0[index].unwrap_or(Timer::SPENT)
    }
}

keys!(Key { Data = "data", Timers = "timers", Elapsed = "elapsed", Embedded = "embedded", Unheard = "unheard" });

/// Reads the record of a state into the draft.
pub(super) struct Parts<'l, 'a, 'de, M: Load<'de, Value>, Value> {
    pub loading: &'l mut Loading<'a, 'de, M, Value>,
    pub state: usize,
}

impl<'de, M: Load<'de, Value>, Value> Visitor<'de> for Parts<'_, '_, 'de, M, Value> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "what {} stores", M::PLAN.places[self.state])
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (plan, Self { loading, state }) = (M::PLAN, self);
        let place = &plan.places[state];
        let form = loading.form;
        let timers = &mut loading.timers[..place.timers.len()];
        timers.fill(None);
        let (mut data, mut child, mut elapsed, mut keys) = (None, None, None, Keys::NONE);
        let mut is_end_unheard = false;
        while let Some(key) = keys.next(&mut map)? {
            match key {
                Key::Data if place.has_data => {
                    let wanted = Wanted::<M, _>::checked(Part::Data(state), form);
                    data = Some(map.next_value_seed(wanted)?);
                }
                // Data that a chart no longer has is passed over, as an unknown field is.
                Key::Data => _ = map.next_value::<IgnoredAny>()?,
                Key::Timers => {
                    map.next_value_seed(Map(Timers { plan, place, form, found: timers }))?
                }
                Key::Unheard => is_end_unheard = map.next_value()?,
                Key::Elapsed => elapsed = Some(map.next_value()?),
                Key::Embedded if place.embeds => {
                    child = Some(map.next_value_seed(Wanted::<M, _>::new(Part::Child(state)))?);
                }
                Key::Embedded => return Err(plan.refuse(format_args!("{place} embeds no machine"))),
            }
        }
        check(plan, place, timers, elapsed, child.is_some())?;
        if place.has_data && data.is_none() {
            // An empty map lets `#[serde(default)]` fill in the first data that a state is given.
            let refuse =
                |error: A::Error| plan.refuse(format_args!("{place} has no data: {error}"));
            data = Some(M::load_value(Part::Data(state), empty_map()).map_err(refuse)?);
        }
        let (stopwatch, timers) = (Stopwatch(elapsed.unwrap_or(0)), Found(timers));
        M::keep_record(
            &mut loading.draft,
            state,
            Record { data, child, is_end_unheard, stopwatch, timers },
        );
        Ok(())
    }
}

fn check<E: Error>(
    plan: &Plan,
    place: &Place,
    timers: &[Option<Timer>],
    elapsed: Option<i64>,
    has_child: bool,
) -> Result<(), E> {
    if let Some(index) = timers.iter().position(Option::is_none) {
        let name = place.timers[index];
        return Err(plan.refuse(format_args!("the timer `{name}` of {place} is missing")));
    }
    let (what, fault) = match elapsed {
        Some(..0) => ("the time elapsed in", "negative"),
        None if place.has_stopwatch => ("the time elapsed in", "missing"),
        _ if place.embeds && !has_child => ("the machine embedded in", "missing"),
        _ => return Ok(()),
    };
    Err(plan.refuse(format_args!("{what} {place} is {fault}")))
}
