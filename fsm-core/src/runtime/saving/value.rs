//! The user's own values. A binary format gets each with its [shape](super::shape).

use core::fmt;
use core::marker::PhantomData;

use serde_core::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde_core::ser::SerializeStruct;
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

use super::names::{Key, Keys, keys};
use super::{Form, shape, unknown_form};

keys!(Field { Shape = "shape", Value = "value" });

/// Compares a loaded value with its saved shape. `None` for a type that lacks `Serialize`.
pub type HasShape<T> = Option<fn(&T, u32) -> bool>;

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
        read_lone_value(Some(shape::fits::<T>), deserializer).map(Self)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ByName<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_lone_value(None, deserializer).map(Self)
    }
}

/// Reads a value that is no part of a saved machine, and so has no version to tell its form.
fn read_lone_value<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    has_shape: HasShape<T>,
    deserializer: D,
) -> Result<T, D::Error> {
    let form = Form::of_value(&deserializer);
    Shaped { seed: PhantomData, has_shape, form }.deserialize(deserializer)
}

/// Reads what [`Checked`] wrote.
pub(super) struct Shaped<Seed, T> {
    pub seed: Seed,
    pub has_shape: HasShape<T>,
    pub form: Form,
}

impl<Seed, T> Shaped<Seed, T> {
    /// Passes a value that was read by position, if its type is still the same.
    fn check<E: Error>(&self, value: T, shape: u32) -> Result<T, E> {
        let has_shape = self.has_shape.ok_or_else(|| {
            E::custom("to load from a compact format, the machine must derive `Serialize` too")
        })?;
        if !has_shape(&value, shape) {
            return Err(E::custom("the fields, variants or types of saved data have changed"));
        }
        Ok(value)
    }
}

impl<'de, Seed: DeserializeSeed<'de, Value = T> + Copy, T> DeserializeSeed<'de>
    for Shaped<Seed, T>
{
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        match self.form.given(&deserializer) {
            Form::Text => self.seed.deserialize(deserializer),
            Form::Binary => deserializer.deserialize_struct("Checked", Field::NAMES, self),
            Form::Unknown => match unknown_form::read(self.seed, deserializer)? {
                (value, Some(shape)) => self.check(value, shape),
                (value, None) => Ok(value),
            },
        }
    }
}

impl<'de, Seed: DeserializeSeed<'de, Value = T> + Copy, T> Visitor<'de> for Shaped<Seed, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value with its shape")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<T, A::Error> {
        let shape: u32 = seq.next_element()?.ok_or_else(|| Error::missing_field("shape"))?;
        let value =
            seq.next_element_seed(self.seed)?.ok_or_else(|| Error::missing_field("value"))?;
        self.check(value, shape)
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
