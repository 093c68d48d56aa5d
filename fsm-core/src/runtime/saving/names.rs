//! Reading names without an allocator. They are strings in every format, never indices.

use core::fmt::{self, Arguments};

use serde_core::Deserializer;
use serde_core::de::value::MapDeserializer;
use serde_core::de::{DeserializeSeed, Error, MapAccess, Visitor};

use crate::StateId;

/// Reads a name and looks it up.
pub(super) struct Lookup<'a, F> {
    /// The error, up to the name.
    pub unknown: Arguments<'a>,
    pub find: F,
}

impl<'de, T, F: FnOnce(&str) -> Option<T>> DeserializeSeed<'de> for Lookup<'_, F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> Option<T>> Visitor<'_> for Lookup<'_, F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<T, E> {
        (self.find)(name).ok_or_else(|| E::custom(format_args!("{} `{name}`", self.unknown)))
    }
}

/// The fixed keys of a map, each of which may come once, in any order.
pub(super) struct Keys {
    known: &'static [&'static str],
    seen: u32,
}

impl Keys {
    pub fn new(known: &'static [&'static str]) -> Self {
        Self { known, seen: 0 }
    }

    pub fn next<'de, A: MapAccess<'de>>(
        &mut self,
        map: &mut A,
    ) -> Result<Option<&'static str>, A::Error> {
        let find = |key: &str| self.known.iter().position(|known| *known == key);
        let unknown = format_args!("a saved machine has the unknown key");
        let Some(index) = map.next_key_seed(Lookup { unknown, find })? else { return Ok(None) };
        if self.seen & 1 << index != 0 {
            return Err(Error::duplicate_field(self.known[index]));
        }
        self.seen |= 1 << index;
        Ok(Some(self.known[index]))
    }
}

/// Reads a map with a visitor.
pub(super) struct Map<V>(pub V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Map<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_map(self.0)
    }
}

/// Stands in for a map that a save leaves out.
pub(super) fn empty_map<'de, E: Error>() -> impl Deserializer<'de, Error = E> {
    MapDeserializer::new(core::iter::empty::<(&str, ())>())
}

/// # Errors
/// If `find` does not know the name.
pub fn load_named<'de, T, D: Deserializer<'de>>(
    deserializer: D,
    ty: &str,
    find: fn(&str) -> Option<T>,
) -> Result<T, D::Error> {
    Lookup { unknown: format_args!("`{ty}` has no state"), find }.deserialize(deserializer)
}

/// # Errors
/// If no state has the name.
pub fn load_id<'de, Id: StateId, D: Deserializer<'de>>(deserializer: D) -> Result<Id, D::Error> {
    load_named(deserializer, Id::CHART.name, |name| name.parse().ok())
}
