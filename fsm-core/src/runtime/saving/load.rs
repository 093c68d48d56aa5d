//! Reading a machine: keys come in any order, so its parts gather in a draft that is checked at the end.

use core::fmt;
use core::marker::PhantomData;

use serde_core::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde_core::{Deserialize, Deserializer};

use super::VERSION;
use super::memory::{Memory, Recall};
use super::names::{Keys, Lookup, Map, empty_map};
use super::plan::{Plan, Planned};
use super::record::Reader;
use crate::StateId;
use crate::runtime::Kept;

#[allow(clippy::missing_errors_doc, reason = "they pass on the deserialiser's")]
pub trait Load<'de, Draft>: Planned {
    fn load_record<D: Deserializer<'de>>(
        draft: &mut Draft,
        state: usize,
        from: Reader<D>,
    ) -> Result<(), D::Error>;
    fn load_arguments<D: Deserializer<'de>>(
        draft: &mut Draft,
        state: usize,
        from: D,
    ) -> Result<(), D::Error>;
    fn load_deferred<D: Deserializer<'de>>(draft: &mut Draft, from: D) -> Result<(), D::Error>;
    /// `None` unless the machine's own record has been loaded.
    fn assemble(draft: Draft, notes: &[Notes]) -> Option<Self>;
}

/// What the save has said about one state.
#[derive(Clone, Copy)]
pub struct Notes {
    has_record: bool,
    is_active: bool,
    is_remembered: bool,
    memory: Memory,
}

impl Notes {
    pub const NONE: Self =
        Self { has_record: false, is_active: false, is_remembered: false, memory: Memory::NONE };

    #[must_use]
    pub fn last<Id: StateId>(&self) -> Option<Id> {
        self.memory.last.map(|state| Id::ALL[state - 1])
    }

    #[must_use]
    pub fn previous<Id: StateId>(&self) -> Option<Id> {
        self.memory.previous.map(|state| Id::ALL[state - 1])
    }
}

/// `notes` has room for the machine and each state.
///
/// # Errors
/// If the save does not describe a machine that this chart could be in.
pub fn load<'de, M: Load<'de, Draft>, Draft, D: Deserializer<'de>>(
    mut draft: Draft,
    notes: &mut [Notes],
    deserializer: D,
) -> Result<M, D::Error> {
    let mut loading = Loading { draft: &mut draft, notes, machine: PhantomData::<M> };
    deserializer.deserialize_map(Whole(&mut loading))?;
    M::assemble(draft, notes).ok_or_else(|| Error::missing_field("machine"))
}

struct Loading<'a, M, Draft> {
    draft: &'a mut Draft,
    notes: &'a mut [Notes],
    machine: PhantomData<M>,
}

struct Whole<'l, 'a, M, Draft>(&'l mut Loading<'a, M, Draft>);

impl<'de, M: Load<'de, Draft>, Draft> Visitor<'de> for Whole<'_, '_, M, Draft> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a saved `{}`", M::PLAN.machine)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (plan, loading) = (M::PLAN, self.0);
        let (mut has_version, mut has_active) = (false, false);
        let mut keys = Keys::new(&["version", "clock", "machine", "active", "memory", "deferred"]);
        while let Some(key) = keys.next(&mut map)? {
            match key {
                "version" => check_version(plan, map.next_value()?)?,
                "clock" => map.next_value_seed(Lookup {
                    unknown: format_args!(
                        "cannot load `{}`: its clock does not count",
                        plan.machine
                    ),
                    find: |unit: &str| (unit == plan.unit).then_some(()),
                })?,
                "machine" => map.next_value_seed(Part(loading, Kind::Record(0)))?,
                "active" => map.next_value_seed(Map(ByPath { loading, is_memory: false }))?,
                "memory" => map.next_value_seed(Map(ByPath { loading, is_memory: true }))?,
                _ => map.next_value_seed(Part(loading, Kind::Deferred))?,
            }
            has_version |= key == "version";
            has_active |= key == "active";
        }
        if !has_version || !has_active {
            return Err(Error::missing_field(if has_version { "active" } else { "version" }));
        }
        check_configuration(plan, loading.notes)?;
        for state in 0..plan.places.len() {
            if loading.notes[state].is_active && !loading.notes[state].has_record {
                Part(loading, Kind::Record(state)).deserialize(empty_map())?;
            }
        }
        let recall = Recall { plan, of: &|state| loading.notes[state].memory };
        recall.check().map_err(|gap| plan.refuse(gap))
    }
}

fn check_version<E: Error>(plan: Plan, version: u32) -> Result<(), E> {
    if version == VERSION {
        return Ok(());
    }
    Err(plan.refuse(format_args!(
        "the save has format version {version}, and this release of `fsm!` reads version {VERSION}"
    )))
}

/// Marks the ancestors of the listed states as active, and checks that the whole is legal.
fn check_configuration<E: Error>(plan: Plan, notes: &mut [Notes]) -> Result<(), E> {
    let places = plan.places;
    notes[0].is_active = true;
    for state in plan.states().rev() {
        notes[state].is_active |= notes[state].has_record;
        notes[places[state].parent].is_active |= notes[state].is_active;
    }
    let is_active = |state: &usize| notes[*state].is_active;
    for state in (0..places.len()).filter(|state| is_active(state) && !plan.is_leaf(*state)) {
        let (place, mut active) = (&places[state], plan.children(state).filter(is_active));
        if place.has_regions {
            let Some(region) = plan.children(state).find(|region| !is_active(region)) else {
                continue;
            };
            return Err(plan.refuse(format_args!("the region {} is missing", places[region])));
        }
        let Some(first) = active.next() else {
            return Err(plan.refuse(format_args!("no state in {place} is active")));
        };
        if let Some(second) = active.next() {
            let (first, second) = (&places[first], &places[second]);
            return Err(plan.refuse(format_args!("{first} and {second} cannot both be active")));
        }
    }
    Ok(())
}

/// The parts whose types only generated code knows.
enum Kind {
    Record(usize),
    Arguments(usize),
    Deferred,
}

struct Part<'l, 'a, M, Draft>(&'l mut Loading<'a, M, Draft>, Kind);

impl<'de, M: Load<'de, Draft>, Draft> DeserializeSeed<'de> for Part<'_, '_, M, Draft> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let (plan, Loading { draft, notes, .. }) = (M::PLAN, self.0);
        match self.1 {
            Kind::Record(state) => {
                notes[state].has_record = true;
                let reader = Reader { plan, place: &plan.places[state], deserializer };
                M::load_record(draft, state, reader)
            }
            Kind::Arguments(state) => {
                notes[state].memory.has_arguments = true;
                M::load_arguments(draft, state, deserializer)
            }
            Kind::Deferred => M::load_deferred(draft, deserializer),
        }
    }
}

/// `active` or `memory`.
struct ByPath<'l, 'a, M, Draft> {
    loading: &'l mut Loading<'a, M, Draft>,
    is_memory: bool,
}

impl<'de, M: Load<'de, Draft>, Draft> Visitor<'de> for ByPath<'_, '_, M, Draft> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a map from the states of `{}`", M::PLAN.machine)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (plan, Self { loading, is_memory }) = (M::PLAN, self);
        let unknown = format_args!("cannot load `{}`: it has no state", plan.machine);
        let find = |path: &str| plan.find(path);
        while let Some(state) = map.next_key_seed(Lookup { unknown, find })? {
            let notes = &mut loading.notes[state];
            let is_seen = if is_memory { &mut notes.is_remembered } else { &mut notes.has_record };
            if core::mem::replace(is_seen, true) {
                return Err(plan.refuse(format_args!("{} is listed twice", plan.places[state])));
            }
            if is_memory {
                map.next_value_seed(Map(Remembered(loading, state)))?;
            } else {
                map.next_value_seed(Part(loading, Kind::Record(state)))?;
            }
        }
        Ok(())
    }
}

struct Remembered<'l, 'a, M, Draft>(&'l mut Loading<'a, M, Draft>, usize);

impl<'de, M: Load<'de, Draft>, Draft> Visitor<'de> for Remembered<'_, '_, M, Draft> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "what is remembered of {}", M::PLAN.places[self.1])
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (plan, Self(loading, state)) = (M::PLAN, self);
        let place = &plan.places[state];
        let child_of = |parent: usize, map: &mut A| {
            let (machine, place) = (plan.machine, &plan.places[parent]);
            map.next_value_seed(Lookup {
                unknown: format_args!("cannot load `{machine}`: {place} has no child state"),
                find: |name: &str| plan.child_named(parent, name).filter(|_| !place.has_regions),
            })
        };
        let mut keys = Keys::new(&["last", "visited", "previous", "arguments"]);
        while let Some(key) = keys.next(&mut map)? {
            let memory = &mut loading.notes[state].memory;
            match key {
                "last" => memory.last = Some(child_of(state, &mut map)?),
                "previous" => memory.previous = Some(child_of(place.parent, &mut map)?),
                "arguments" => map.next_value_seed(Part(loading, Kind::Arguments(state)))?,
                _ if place.has_regions => memory.last = map.next_value::<bool>()?.then_some(state),
                _ => return Err(plan.refuse(format_args!("{place} has no regions to remember"))),
            }
        }
        Ok(())
    }
}

/// Reads each event as a `Saved`, and keeps what `unwrap` makes of it.
///
/// # Errors
/// If there are more than the machine can keep.
pub fn load_deferred<'de, Saved: Deserialize<'de>, Event, D: Deserializer<'de>, const N: usize>(
    plan: Plan,
    unwrap: fn(Saved) -> Event,
    deserializer: D,
) -> Result<Kept<Event, N>, D::Error> {
    deserializer.deserialize_seq(Events { plan, unwrap })
}

struct Events<Saved, Event, const N: usize> {
    plan: Plan,
    unwrap: fn(Saved) -> Event,
}

impl<'de, Saved: Deserialize<'de>, Event, const N: usize> Visitor<'de> for Events<Saved, Event, N> {
    type Value = Kept<Event, N>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of deferred events")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let mut kept = Kept::EMPTY;
        while let Some(event) = seq.next_element()? {
            if !kept.restore((self.unwrap)(event)) {
                let why =
                    format_args!("the save has more deferred events than the {N} it can keep");
                return Err(self.plan.refuse(why));
            }
        }
        Ok(kept)
    }
}
