//! The user's own values. A binary format gets each with its [shape](super::shape).

use core::fmt;
use core::marker::PhantomData;

use serde_core::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde_core::ser::SerializeStruct;
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

use super::names::{Key, Keys, keys};
use super::shape;

keys!(Field { Shape = "shape", Value = "value" });

/// Refuses to load by position into a type that has changed.
pub struct Checked<T>(pub T);

/// Refuses to load by position at all: without `Serialize`, a shape cannot be checked.
pub struct ByName<T>(pub T);

impl<T: Serialize> Serialize for Checked<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return self.0.serialize(serializer);
        }
        let mut fields = serializer.serialize_struct("Checked", Field::NAMES.len())?;
        fields.serialize_field("shape", &shape::of(&self.0))?;
        fields.serialize_field("value", &self.0)?;
        fields.end()
    }
}

impl<'de, T: Serialize + Deserialize<'de>> Deserialize<'de> for Checked<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Shaped { seed: PhantomData, shape_of: Some(shape::of::<T>) }
            .deserialize(deserializer)
            .map(Self)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ByName<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Shaped { seed: PhantomData, shape_of: None }.deserialize(deserializer).map(Self)
    }
}

/// Reads what [`Checked`] wrote.
pub(super) struct Shaped<Seed, T> {
    pub seed: Seed,
    pub shape_of: Option<fn(&T) -> u32>,
}

impl<'de, Seed: DeserializeSeed<'de, Value = T> + Copy, T> DeserializeSeed<'de>
    for Shaped<Seed, T>
{
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        if deserializer.is_human_readable() {
            return self.seed.deserialize(deserializer);
        }
        deserializer.deserialize_struct("Checked", Field::NAMES, self)
    }
}

impl<'de, Seed: DeserializeSeed<'de, Value = T> + Copy, T> Visitor<'de> for Shaped<Seed, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value with its shape")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<T, A::Error> {
        let shape_of = self.shape_of.ok_or_else(|| {
            Error::custom("to load from a compact format, the machine must derive `Serialize` too")
        })?;
        let shape: u32 = seq.next_element()?.ok_or_else(|| Error::missing_field("shape"))?;
        let value =
            seq.next_element_seed(self.seed)?.ok_or_else(|| Error::missing_field("value"))?;
        if shape_of(&value) != shape {
            return Err(Error::custom("the fields, variants or types of saved data have changed"));
        }
        Ok(value)
    }

    /// A format that has kept these two names has kept those in the value too.
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let (mut keys, mut value) = (Keys::NONE, None);
        while let Some(key) = keys.next(&mut map)? {
            match key {
                Field::Value => value = Some(map.next_value_seed(self.seed)?),
                Field::Shape => drop(map.next_value::<u32>()?),
            }
        }
        value.ok_or_else(|| Error::missing_field("value"))
    }
}
