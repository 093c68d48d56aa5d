//! Writing a machine. Every level is a map with string keys, so compact formats keep the names too.

use serde_core::ser::{Error, SerializeMap};
use serde_core::{Serialize, Serializer};

use super::memory::{Memory, Recall};
use super::plan::{Place, Planned, count};
use super::time::Left;
use super::{Checked, VERSION};
use crate::StateId;
use crate::runtime::{Stopwatch, Timer};

#[allow(clippy::missing_errors_doc, reason = "they pass on the serialiser's")]
pub trait Save: Planned {
    fn is_interrupted(&self) -> bool;
    fn memory(&self, state: usize) -> Memory;
    fn has_deferred(&self) -> bool;
    fn save_record<M: SerializeMap>(&self, state: usize, to: Writer<'_, M>)
    -> Result<(), M::Error>;
    fn save_arguments<M: SerializeMap>(
        &self,
        state: usize,
        to: Writer<'_, M>,
    ) -> Result<(), M::Error>;
    fn save_deferred<M: SerializeMap>(&self, to: Writer<'_, M>) -> Result<(), M::Error>;
}

/// Adds entries to the map about one state.
pub struct Writer<'a, M> {
    place: &'static Place,
    map: &'a mut M,
}

#[allow(clippy::missing_errors_doc, reason = "they pass on the serialiser's")]
impl<M: SerializeMap> Writer<'_, M> {
    pub fn data(&mut self, data: &impl Serialize) -> Result<(), M::Error> {
        self.map.serialize_entry("data", &Checked(data))
    }

    pub fn timers(&mut self, timers: &[Timer]) -> Result<(), M::Error> {
        self.map.serialize_entry("timers", &Timers(self.place.timers, timers))
    }

    pub fn stopwatch(&mut self, stopwatch: &Stopwatch) -> Result<(), M::Error> {
        self.map.serialize_entry("elapsed", &stopwatch.0)
    }

    pub fn child<Child: Serialize>(&mut self, child: &Child) -> Result<(), M::Error> {
        self.map.serialize_entry("embedded", child)
    }

    pub fn arguments(&mut self, arguments: &impl Serialize) -> Result<(), M::Error> {
        self.map.serialize_entry("arguments", &Checked(arguments))
    }

    pub fn deferred(&mut self, events: &[impl Serialize]) -> Result<(), M::Error> {
        self.map.serialize_entry("deferred", &Events(events))
    }
}

struct Timers<'a>(&'a [&'a str], &'a [Timer]);

impl Serialize for Timers<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(self.1.iter().copied().map(Left)))
    }
}

struct Events<'a, Event>(&'a [Event]);

impl<Event: Serialize> Serialize for Events<'_, Event> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(Checked))
    }
}

/// # Errors
/// If the machine was interrupted between two states, or the serialiser fails.
pub fn save<M: Save, S: Serializer>(machine: &M, serializer: S) -> Result<S::Ok, S::Error> {
    let plan = M::PLAN;
    let recall = &Recall { plan, of: &|state| machine.memory(state) };
    if machine.is_interrupted() || recall.check().is_err() {
        return Err(Error::custom(format_args!(
            "cannot save `{}`: a panic or a dropped future interrupted it between two states",
            plan.machine
        )));
    }
    let is_listed = |state: usize| {
        (plan.is_leaf(state) || plan.places[state].parts() > 0)
            && machine.is_in(M::StateId::ALL[state - 1])
    };
    let is_remembered = |state: usize| recall.in_full(state) != Memory::NONE;
    let keeps_time =
        plan.places.iter().any(|place| place.has_stopwatch || !place.timers.is_empty());
    let (has_record, has_memory) = (plan.places[0].parts() > 0, plan.states().any(is_remembered));

    let optional = count([keeps_time, has_record, has_memory, machine.has_deferred()]);
    let mut map = serializer.serialize_map(Some(2 + optional))?;
    map.serialize_entry("version", &VERSION)?;
    if keeps_time {
        map.serialize_entry("clock", plan.unit)?;
    }
    if has_record {
        map.serialize_entry("machine", &Stored(machine, 0))?;
    }
    let stored = |state| Stored(machine, state);
    map.serialize_entry("active", &ByPath { places: plan.places, has: is_listed, value: stored })?;
    if has_memory {
        let value = |state| Remembered(machine, state, recall.in_full(state));
        map.serialize_entry("memory", &ByPath { places: plan.places, has: is_remembered, value })?;
    }
    if machine.has_deferred() {
        machine.save_deferred(Writer { place: &plan.places[0], map: &mut map })?;
    }
    map.end()
}

/// A map from the paths of some states.
struct ByPath<Has, Value> {
    places: &'static [Place],
    has: Has,
    value: Value,
}

impl<Has: Fn(usize) -> bool, Value: Fn(usize) -> T, T: Serialize> Serialize for ByPath<Has, Value> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let states = || (1..self.places.len()).filter(|state| (self.has)(*state));
        let mut map = serializer.serialize_map(Some(states().count()))?;
        for state in states() {
            map.serialize_entry(self.places[state].path, &(self.value)(state))?;
        }
        map.end()
    }
}

struct Stored<'a, M>(&'a M, usize);

impl<M: Save> Serialize for Stored<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let place = &M::PLAN.places[self.1];
        let mut map = serializer.serialize_map(Some(place.parts()))?;
        self.0.save_record(self.1, Writer { place, map: &mut map })?;
        map.end()
    }
}

struct Remembered<'a, M>(&'a M, usize, Memory);

impl<M: Save> Serialize for Remembered<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(machine, state, Memory { last, previous, has_arguments }) = *self;
        let (places, entries) =
            (M::PLAN.places, count([last.is_some(), previous.is_some(), has_arguments]));
        let mut map = serializer.serialize_map(Some(entries))?;
        match last {
            Some(last) if last == state => map.serialize_entry("visited", &true)?,
            Some(child) => map.serialize_entry("last", places[child].name())?,
            None => {}
        }
        if let Some(sibling) = previous {
            map.serialize_entry("previous", places[sibling].name())?;
        }
        machine.save_arguments(state, Writer { place: &places[state], map: &mut map })?;
        map.end()
    }
}
