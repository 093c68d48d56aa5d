//! Reading a machine: keys come in any order, so its parts gather in a draft that is checked at the end.

use core::fmt;
use core::marker::PhantomData;

use serde_core::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_core::{Deserialize, Deserializer};

use super::memory::{Memory, Recall};
use super::names::{Empty, Keys, Lookup, Map, empty_map, keys};
use super::plan::{Plan, Planned};
use super::record::{Parts, Record};
use super::set::Set;
use super::value::{HasShape, Shaped};
use super::{Form, VERSION, configuration};
use crate::runtime::{Kept, Timer};

/// A value of a state, whose type only generated code knows.
#[derive(Clone, Copy)]
pub enum Part {
    Data(usize),
    Arguments(usize),
    Child(usize),
}

/// `Value` is an enum with a variant for each [`Part`] of the chart.
#[allow(clippy::missing_errors_doc, reason = "they pass on the deserialiser's")]
pub trait Load<'de, Value>: Planned {
    type Draft;
    const BLANK: Self::Draft;
    const HAS_SHAPE: HasShape<Value>;

    fn load_value<D: Deserializer<'de>>(part: Part, from: D) -> Result<Value, D::Error>;
    fn load_deferred<D: Deserializer<'de>>(
        draft: &mut Self::Draft,
        form: Form,
        from: D,
    ) -> Result<(), D::Error>;
    fn keep_record(draft: &mut Self::Draft, state: usize, record: Record<'_, Value>);
    fn keep_arguments(draft: &mut Self::Draft, arguments: Value);
    /// `memory` is that of the memorable states. `None` unless the machine's own record was kept.
    fn assemble(draft: Self::Draft, memory: &[Memory]) -> Option<Self>;
}

/// The constants make room for a set of states, the memorable states, and the timers of one state.
///
/// # Errors
/// If the save does not describe a machine that this chart could be in.
pub fn load<
    'de,
    M: Load<'de, Value>,
    Value,
    D: Deserializer<'de>,
    const WORDS: usize,
    const MEMORABLE: usize,
    const TIMERS: usize,
>(
    deserializer: D,
) -> Result<M, D::Error> {
    let mut loading = Loading::<M, Value> {
        draft: M::BLANK,
        form: Form::of(&deserializer),
        recorded: Set(&mut [0; WORDS]),
        remembered: Set(&mut [0; WORDS]),
        memory: &mut [Memory::NONE; MEMORABLE],
        timers: &mut [None; TIMERS],
    };
    deserializer.deserialize_map(Whole(&mut loading))?;
    M::assemble(loading.draft, loading.memory).ok_or_else(|| Error::missing_field("machine"))
}

/// Not inlined, because the optimiser is slow on one function that reads the data of every state.
///
/// # Errors
/// If the deserialiser fails.
#[inline(never)]
pub fn load_value<'de, T: Deserialize<'de>, Value, D: Deserializer<'de>>(
    deserializer: D,
    variant: fn(T) -> Value,
) -> Result<Value, D::Error> {
    match T::deserialize(deserializer) {
        Ok(value) => Ok(variant(value)),
        Err(error) => Err(error),
    }
}

pub(super) struct Loading<'a, 'de, M: Load<'de, Value>, Value> {
    pub draft: M::Draft,
    pub form: Form,
    /// The states in `active`, and the machine if it has a record.
    recorded: Set<'a>,
    /// The states in `memory`.
    remembered: Set<'a>,
    memory: &'a mut [Memory],
    /// Room for the record that is being read.
    pub timers: &'a mut [Option<Timer>],
}

/// Reads one part.
pub(super) struct Wanted<M, Value>(Part, PhantomData<(M, Value)>);

impl<'de, M: Load<'de, Value>, Value> Wanted<M, Value> {
    pub fn new(part: Part) -> Self {
        Self(part, PhantomData)
    }

    pub fn checked(part: Part, form: Form) -> Shaped<Self, Value> {
        Shaped { seed: Self::new(part), has_shape: M::HAS_SHAPE, form }
    }
}

// A derive would ask the same traits of the parameters.
impl<M, Value> Copy for Wanted<M, Value> {}

impl<M, Value> Clone for Wanted<M, Value> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'de, M: Load<'de, Value>, Value> DeserializeSeed<'de> for Wanted<M, Value> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        M::load_value(self.0, deserializer)
    }
}

keys!(Section {
    Version = "version",
    Clock = "clock",
    Machine = "machine",
    Active = "active",
    Memory = "memory",
    Deferred = "deferred",
    TextEnd = "ver2",
});

struct Whole<'l, 'a, 'de, M: Load<'de, Value>, Value>(&'l mut Loading<'a, 'de, M, Value>);

impl<'de, M: Load<'de, Value>, Value> Visitor<'de> for Whole<'_, '_, 'de, M, Value> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a saved `{}`", M::PLAN.machine)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (plan, loading, mut keys) = (M::PLAN, self.0, Keys::NONE);
        while let Some(key) = keys.next(&mut map)? {
            match key {
                Section::Version => {
                    // Since version 2, only a binary save has this key.
                    if check_version(plan, map.next_value()?)? > 1 {
                        if loading.form == Form::Text && has_values(&keys) {
                            return Err(plan.refuse("a binary save must begin with its `version`"));
                        }
                        loading.form = Form::Binary;
                    }
                }
                Section::TextEnd => map.next_value_seed(Map(Empty))?,
                Section::Clock => map.next_value_seed(Lookup {
                    unknown: format_args!(
                        "cannot load `{}`: its clock does not count",
                        plan.machine
                    ),
                    find: |unit: &str| (unit == plan.unit).then_some(()),
                })?,
                Section::Machine => {
                    loading.recorded.insert(0);
                    map.next_value_seed(Map(Parts { loading, state: 0 }))?;
                }
                Section::Active => {
                    map.next_value_seed(Map(ByPath { loading, is_memory: false }))?
                }
                Section::Memory => map.next_value_seed(Map(ByPath { loading, is_memory: true }))?,
                Section::Deferred => map.next_value_seed(Deferred(loading))?,
            }
        }
        if !keys.has(Section::Version) && !keys.has(Section::TextEnd) {
            return Err(plan.refuse("the save is cut short, or has lost its version"));
        }
        if !keys.has(Section::Active) {
            return Err(Error::missing_field("active"));
        }
        configuration::check(plan, &loading.recorded).map_err(|conflict| plan.refuse(conflict))?;
        let mut next = Some(0);
        while let Some(state) = next {
            if !loading.recorded.contains(state) {
                empty_map().deserialize_map(Parts { loading, state })?;
            }
            next = configuration::active_after(plan, &loading.recorded, state);
        }
        let of = |state| plan.memory_index(state).map_or(Memory::NONE, |at| loading.memory[at]);
        Recall { plan, of: &of }.check().map_err(|gap| plan.refuse(gap))
    }
}

fn check_version<E: Error>(plan: &'static Plan, version: u32) -> Result<u32, E> {
    if (1..=VERSION).contains(&version) {
        return Ok(version);
    }
    Err(plan.refuse(format_args!(
        "the save has format version {version}, and this release of `fsm!` reads 1 to {VERSION}"
    )))
}

fn has_values(keys: &Keys<Section>) -> bool {
    [Section::Machine, Section::Active, Section::Memory, Section::Deferred]
        .into_iter()
        .any(|section| keys.has(section))
}

struct Deferred<'l, 'a, 'de, M: Load<'de, Value>, Value>(&'l mut Loading<'a, 'de, M, Value>);

impl<'de, M: Load<'de, Value>, Value> DeserializeSeed<'de> for Deferred<'_, '_, 'de, M, Value> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        M::load_deferred(&mut self.0.draft, self.0.form, deserializer)
    }
}

/// `active` or `memory`.
struct ByPath<'l, 'a, 'de, M: Load<'de, Value>, Value> {
    loading: &'l mut Loading<'a, 'de, M, Value>,
    is_memory: bool,
}

impl<'de, M: Load<'de, Value>, Value> Visitor<'de> for ByPath<'_, '_, 'de, M, Value> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a map from the states of `{}`", M::PLAN.machine)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (plan, Self { loading, is_memory }) = (M::PLAN, self);
        let unknown = format_args!("cannot load `{}`: it has no state", plan.machine);
        let find = |path: &str| plan.find(path);
        while let Some(state) = map.next_key_seed(Lookup { unknown, find })? {
            let seen = if is_memory { &mut loading.remembered } else { &mut loading.recorded };
            if !seen.insert(state) {
                return Err(plan.refuse(format_args!("{} is listed twice", plan.places[state])));
            }
            if is_memory {
                map.next_value_seed(Map(Remembered(loading, state)))?;
            } else {
                map.next_value_seed(Map(Parts { loading, state }))?;
            }
        }
        Ok(())
    }
}

keys!(Fact { Last = "last", Visited = "visited", Previous = "previous", Arguments = "arguments" });

struct Remembered<'l, 'a, 'de, M: Load<'de, Value>, Value>(
    &'l mut Loading<'a, 'de, M, Value>,
    usize,
);

impl<'de, M: Load<'de, Value>, Value> Visitor<'de> for Remembered<'_, '_, 'de, M, Value> {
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
        let (mut memory, mut keys) = (Memory::NONE, Keys::NONE);
        while let Some(key) = keys.next(&mut map)? {
            match key {
                Fact::Last => memory.last = Some(child_of(state, &mut map)?),
                Fact::Previous => memory.previous = Some(child_of(place.parent, &mut map)?),
                Fact::Arguments if place.keeps_arguments => {
                    let arguments = Wanted::<M, _>::checked(Part::Arguments(state), loading.form);
                    M::keep_arguments(&mut loading.draft, map.next_value_seed(arguments)?);
                    memory.has_arguments = true;
                }
                Fact::Arguments => _ = map.next_value::<IgnoredAny>()?,
                Fact::Visited if place.has_regions => {
                    memory.last = map.next_value::<bool>()?.then_some(state);
                }
                Fact::Visited => {
                    return Err(plan.refuse(format_args!("{place} has no regions to remember")));
                }
            }
        }
        if let Some(index) = plan.memory_index(state) {
            loading.memory[index] = memory;
        }
        Ok(())
    }
}

/// # Errors
/// If there are more than the machine can keep.
pub fn load_deferred<'de, Event: Deserialize<'de>, D: Deserializer<'de>, const N: usize>(
    plan: &'static Plan,
    has_shape: HasShape<Event>,
    form: Form,
    deserializer: D,
) -> Result<Kept<Event, N>, D::Error> {
    deserializer.deserialize_seq(Events { plan, has_shape, form })
}

struct Events<Event, const N: usize> {
    plan: &'static Plan,
    has_shape: HasShape<Event>,
    form: Form,
}

impl<'de, Event: Deserialize<'de>, const N: usize> Visitor<'de> for Events<Event, N> {
    type Value = Kept<Event, N>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of deferred events")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let mut kept = Kept::EMPTY;
        let seed = || Shaped { seed: PhantomData, has_shape: self.has_shape, form: self.form };
        while let Some(event) = seq.next_element_seed(seed())? {
            if !kept.restore(event) {
                let why =
                    format_args!("the save has more deferred events than the {N} it can keep");
                return Err(self.plan.refuse(why));
            }
        }
        Ok(kept)
    }
}
