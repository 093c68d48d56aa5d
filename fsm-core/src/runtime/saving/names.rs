//! Reading names without an allocator. They are strings in every format, never indices.

use core::fmt::{self, Arguments};
use core::marker::PhantomData;

use serde_core::de::value::MapAccessDeserializer;
use serde_core::de::{DeserializeSeed, Error, MapAccess, Visitor};
use serde_core::ser::SerializeMap;
use serde_core::{Deserializer, Serialize, Serializer};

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

/// One of the fixed keys of a map.
pub(super) trait Key: Copy {
    const NAMES: &[&str];
    fn named(name: &str) -> Option<Self>;
    fn index(self) -> usize;
}

/// Declares an enum that is a [`Key`].
macro_rules! keys {
    ($keys:ident { $($key:ident = $name:literal),* $(,)? }) => {
        #[derive(Clone, Copy)]
        enum $keys { $($key),* }

        impl super::names::Key for $keys {
            const NAMES: &[&str] = &[$($name),*];

            #[inline]
            fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$key),)* _ => None }
            }

            #[inline]
            fn index(self) -> usize {
                self as usize
            }
        }
    };
}
pub(super) use keys;

/// The keys that have been read. Each may come once, in any order.
pub(super) struct Keys<K>(u32, PhantomData<K>);

impl<K: Key> Keys<K> {
    pub const NONE: Self = Self(0, PhantomData);

    #[inline]
    pub fn next<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<Option<K>, A::Error> {
        let unknown = format_args!("a saved machine has the unknown key");
        let Some(key) = map.next_key_seed(Lookup { unknown, find: K::named })? else {
            return Ok(None);
        };
        if self.has(key) {
            return Err(Error::duplicate_field(K::NAMES[key.index()]));
        }
        self.0 |= 1 << key.index();
        Ok(Some(key))
    }

    pub fn has(&self, key: K) -> bool {
        self.0 & 1 << key.index() != 0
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

/// The value of a key that says all by being there.
pub(super) struct Empty;

impl Serialize for Empty {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_map(Some(0))?.end()
    }
}

impl<'de> Visitor<'de> for Empty {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an empty map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let unknown = format_args!("a saved machine has the unknown key");
        map.next_key_seed(Lookup { unknown, find: |_: &str| None::<()> }).map(drop)
    }
}

/// Stands in for a map that a save leaves out.
pub(super) fn empty_map<'de, E: Error>() -> impl Deserializer<'de, Error = E> {
    MapAccessDeserializer::new(NoEntries(PhantomData))
}

/// Unlike an empty `MapDeserializer`, it compiles no code to read the keys and values that it lacks.
struct NoEntries<E>(PhantomData<E>);

impl<'de, E: Error> MapAccess<'de> for NoEntries<E> {
    type Error = E;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, _: K) -> Result<Option<K::Value>, E> {
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, _: V) -> Result<V::Value, E> {
        Err(E::custom("an empty map has no values"))
    }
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
