//! Writing a machine. Every level is a map with string keys, so compact formats keep the names too.

use core::cell::Cell;

use serde_core::ser::{Error, SerializeMap};
use serde_core::{Serialize, Serializer};

use super::memory::{Memory, Recall};
use super::names::Empty;
use super::plan::{Place, Plan, Planned, count};
use super::time::Left;
use super::{Checked, VERSION};
use crate::StateId;
use crate::runtime::{Stopwatch, Timer};

#[allow(clippy::missing_errors_doc, reason = "they pass on the serialiser's")]
pub trait Save: Planned {
    fn memory(&self, state: usize) -> Memory;
    fn has_deferred(&self) -> bool;
    /// Whether a state's embedded machine was finished from outside, where nothing else shows that.
    fn is_end_unheard(&self, _state: usize) -> bool {
        false
    }
    fn save_data<S: Serializer>(&self, state: usize, to: S) -> Result<S::Ok, S::Error>;
    fn save_arguments<S: Serializer>(&self, state: usize, to: S) -> Result<S::Ok, S::Error>;
    /// All of a record but its data.
    fn save_record<M: SerializeMap>(&self, state: usize, to: Writer<'_, M>)
    -> Result<(), M::Error>;
    fn save_deferred<M: SerializeMap>(&self, to: Writer<'_, M>) -> Result<(), M::Error>;
}

/// Adds entries to the map about one state.
pub struct Writer<'a, M> {
    place: &'static Place,
    map: &'a mut M,
}

#[allow(clippy::missing_errors_doc, reason = "they pass on the serialiser's")]
impl<M: SerializeMap> Writer<'_, M> {
    pub fn timers(&mut self, timers: &[Timer]) -> Result<(), M::Error> {
        self.map.serialize_entry("timers", &Timers(self.place.timers, timers))
    }

    pub fn stopwatch(&mut self, stopwatch: &Stopwatch) -> Result<(), M::Error> {
        self.map.serialize_entry("elapsed", &stopwatch.0)
    }

    pub fn child<Child: Serialize>(&mut self, child: &Child) -> Result<(), M::Error> {
        self.map.serialize_entry("embedded", child)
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

/// The error for a machine whose storage lacks what its states should have.
#[cold]
#[must_use]
pub fn interrupted<E: Error>(plan: &Plan) -> E {
    E::custom(format_args!(
        "cannot save `{}`: a panic or a dropped future interrupted it",
        plan.machine
    ))
}

/// # Errors
/// If the machine was interrupted, or the serialiser fails.
pub fn save<M: Save, S: Serializer>(machine: &M, serializer: S) -> Result<S::Ok, S::Error> {
    let plan = M::PLAN;
    let recall = &Recall { plan, of: &|state| machine.memory(state) };
    if machine.is_interrupted() || recall.check().is_err() {
        return Err(interrupted(plan));
    }
    let records = || {
        let is_listed = |state: &usize| plan.is_leaf(*state) || plan.places[*state].parts() > 0;
        active(machine).filter(is_listed).map(|state| (state, Stored(machine, state)))
    };
    let memories = || {
        plan.memorable.iter().filter_map(|&state| {
            let memory = recall.in_full(state);
            (memory != Memory::NONE).then_some((state, Remembered(machine, state, memory)))
        })
    };
    let (has_record, has_memory) = (plan.places[0].parts() > 0, memories().next().is_some());

    let optional = count([plan.keeps_time, has_record, has_memory, machine.has_deferred()]);
    let mut map = serializer.serialize_map(Some(2 + optional))?;
    let first_key = FirstKey { is_binary: Cell::new(false) };
    map.serialize_key(&first_key)?;
    if first_key.is_binary.get() {
        map.serialize_value(&VERSION)?;
        map.serialize_key("active")?;
    }
    map.serialize_value(&ByPath { places: plan.places, entries: records })?;
    if plan.keeps_time {
        map.serialize_entry("clock", plan.unit)?;
    }
    if has_record {
        map.serialize_entry("machine", &Stored(machine, 0))?;
    }
    if has_memory {
        map.serialize_entry("memory", &ByPath { places: plan.places, entries: memories })?;
    }
    if machine.has_deferred() {
        machine.save_deferred(Writer { place: &plan.places[0], map: &mut map })?;
    }
    if !first_key.is_binary.get() {
        // Part of a YAML or TOML file is still valid, so text ends with a key that must be there.
        // The name sorts last, and the value is a map because TOML moves all else to the top.
        map.serialize_entry("ver2", &Empty)?;
    }
    map.end()
}

/// `version` in a binary format and `active` in text. It notes which it was.
///
/// The machine's own serialiser cannot be asked: under `tag` and `flatten` it claims to be
/// human-readable, and only keys and values reach the real one.
struct FirstKey {
    is_binary: Cell<bool>,
}

impl Serialize for FirstKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.is_binary.set(!serializer.is_human_readable());
        serializer.serialize_str(if self.is_binary.get() { "version" } else { "active" })
    }
}

/// The active states, in written order.
fn active<M: Save>(machine: &M) -> impl Iterator<Item = usize> {
    let (mut leaves, mut leaf, mut state) = (machine.leaves(), 0, 0);
    core::iter::from_fn(move || {
        if state == leaf {
            leaf = leaves.next()?.index() + 1;
        }
        state = M::PLAN.outermost_after(state, leaf);
        Some(state)
    })
}

/// A map from the paths of some states.
struct ByPath<Entries> {
    places: &'static [Place],
    entries: Entries,
}

impl<Entries: Fn() -> I, I: Iterator<Item = (usize, T)>, T: Serialize> Serialize
    for ByPath<Entries>
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some((self.entries)().count()))?;
        for (state, value) in (self.entries)() {
            map.serialize_entry(self.places[state].path, &value)?;
        }
        map.end()
    }
}

struct Data<'a, M>(&'a M, usize);

impl<M: Save> Serialize for Data<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.save_data(self.1, serializer)
    }
}

struct Arguments<'a, M>(&'a M, usize);

impl<M: Save> Serialize for Arguments<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.save_arguments(self.1, serializer)
    }
}

struct Stored<'a, M>(&'a M, usize);

impl<M: Save> Serialize for Stored<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let place = &M::PLAN.places[self.1];
        let is_end_unheard = self.0.is_end_unheard(self.1);
        let mut map =
            serializer.serialize_map(Some(place.parts() + usize::from(is_end_unheard)))?;
        if place.has_data {
            map.serialize_entry("data", &Checked(Data(self.0, self.1)))?;
        }
        self.0.save_record(self.1, Writer { place, map: &mut map })?;
        if is_end_unheard {
            map.serialize_entry("unheard", &true)?;
        }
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
        if has_arguments {
            map.serialize_entry("arguments", &Checked(Arguments(machine, state)))?;
        }
        map.end()
    }
}
