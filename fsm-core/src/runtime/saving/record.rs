//! Reading what one active state stores.

use core::fmt;
use core::marker::PhantomData;

use serde_core::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde_core::{Deserialize, Deserializer};

use super::names::{Keys, Map, empty_map};
use super::plan::{Place, Plan};
use super::time::Timers;
use crate::runtime::{Stopwatch, Timer};

pub struct Record<Data, Child, const TIMERS: usize> {
    pub data: Data,
    pub timers: [Timer; TIMERS],
    pub stopwatch: Stopwatch,
    pub child: Child,
}

/// Data that a chart no longer has is passed over, as serde passes over an unknown field.
pub type NoData = IgnoredAny;

/// Never read from a save.
pub type NoMachine = IgnoredAny;

/// A saved record, to be read once its types are known.
pub struct Reader<D> {
    pub(super) plan: Plan,
    pub(super) place: &'static Place,
    pub(super) deserializer: D,
}

impl<'de, D: Deserializer<'de>> Reader<D> {
    /// # Errors
    /// If the record lacks something that the state stores.
    pub fn read<Data: Deserialize<'de>, Child: Deserialize<'de>, const TIMERS: usize>(
        self,
    ) -> Result<Record<Data, Child, TIMERS>, D::Error> {
        let Self { plan, place, deserializer } = self;
        deserializer.deserialize_map(Parts { plan, place, record: PhantomData })
    }
}

struct Parts<Record> {
    plan: Plan,
    place: &'static Place,
    record: PhantomData<Record>,
}

impl<'de, Data: Deserialize<'de>, Child: Deserialize<'de>, const TIMERS: usize> Visitor<'de>
    for Parts<Record<Data, Child, TIMERS>>
{
    type Value = Record<Data, Child, TIMERS>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "what {} stores", self.place)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let Self { plan, place, .. } = self;
        let (mut data, mut child, mut elapsed, mut found) = (None, None, None, [None; TIMERS]);
        let mut keys = Keys::new(&["data", "timers", "elapsed", "embedded"]);
        while let Some(key) = keys.next(&mut map)? {
            match key {
                "data" => data = Some(map.next_value()?),
                "timers" => map.next_value_seed(Map(Timers { plan, place, found: &mut found }))?,
                "elapsed" => elapsed = Some(map.next_value()?),
                _ if place.embeds => child = Some(map.next_value()?),
                _ => return Err(plan.refuse(format_args!("{place} embeds no machine"))),
            }
        }
        check(plan, place, &found, elapsed, child.is_some())?;
        // An empty map lets `#[serde(default)]` fill in the first data that a state is given.
        let no_data = |error: A::Error| plan.refuse(format_args!("{place} has no data: {error}"));
        Ok(Record {
            data: data.map_or_else(|| Data::deserialize(empty_map()).map_err(no_data), Ok)?,
            child: child.map_or_else(|| Child::deserialize(empty_map()), Ok)?,
            timers: found.map(|timer| timer.unwrap_or(Timer::SPENT)),
            stopwatch: Stopwatch(elapsed.unwrap_or(0)),
        })
    }
}

fn check<E: Error>(
    plan: Plan,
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
