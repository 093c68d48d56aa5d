//! Reading a value that may or may not come with its shape: see [`Form::Unknown`].
//!
//! Both occur in one format, because serde also buffers the variants of a flattened enum while it
//! writes them, and that buffer asks for the text form.
//!
//! There is no allocator with which to try one form and then the other. So the user's type reads
//! the value as if it were bare, while a [`Watch`] looks at the items that go by. If they turn out
//! to be a shape and a value, that reading is dropped and the type reads the second item instead.
//!
//! [`Form::Unknown`]: super::Form::Unknown

use arrayvec::ArrayString;
use serde_core::Deserializer;
use serde_core::de::value::StrDeserializer;
use serde_core::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess};

use super::names::Lookup;
use super::replay::{self, Peek, Receiver, Scalar};

/// In a list, a smaller number is far more likely to be a field than a 32-bit checksum.
const LEAST_LIKELY_SHAPE: u32 = 1 << 16;

type FieldName = ArrayString<256>;

/// A value, and its shape if it had one and was read by position.
type Found<T> = (T, Option<u32>);

pub(super) fn read<'de, Seed: DeserializeSeed<'de> + Copy, D: Deserializer<'de>>(
    seed: Seed,
    deserializer: D,
) -> Result<Found<Seed::Value>, D::Error> {
    Peek(EitherForm(seed)).deserialize(deserializer)
}

struct EitherForm<Seed>(Seed);

impl<'de, Seed: DeserializeSeed<'de> + Copy> Receiver<'de> for EitherForm<Seed> {
    type Value = Found<Seed::Value>;

    fn scalar<E: Error>(self, scalar: Scalar<'_, 'de>) -> Result<Self::Value, E> {
        Ok((self.0.deserialize(replay::scalar(scalar))?, None))
    }

    fn map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        let watch = Watch::new(self.0, map.size_hint(), 0);
        let mut entries = Entries { map, key: None, watch };
        entries.read_key()?;
        let bare = self.0.deserialize(replay::map(&mut entries));

        // The type may have given up before the watch had seen enough.
        if entries.watch.stage == Stage::BeforeShape {
            entries.next_value::<IgnoredAny>()?;
        }
        entries.read_key()?;
        if entries.watch.stage == Stage::BeforeValue {
            entries.watch.value = Some(entries.map.next_value_seed(self.0)?);
        }
        Ok((entries.watch.value.map_or(bare, Ok)?, None))
    }

    fn seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Self::Value, A::Error> {
        let watch = Watch::new(self.0, seq.size_hint(), LEAST_LIKELY_SHAPE);
        let mut elements = Elements { seq, watch };
        let bare = self.0.deserialize(replay::seq(&mut elements));

        // The type may have given up before the watch had seen enough.
        if elements.watch.stage == Stage::BeforeShape {
            elements.next_element::<IgnoredAny>()?;
        }
        let Elements { mut seq, mut watch } = elements;
        if watch.stage == Stage::AfterShape {
            watch.value = seq.next_element_seed(self.0)?;
        }
        match watch.value {
            Some(value) => Ok((value, Some(watch.shape))),
            None => Ok((bare?, None)),
        }
    }
}

/// How much of a shape and a value has gone by.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    BeforeShape,
    AfterShape,
    /// In a map, the key `value` has been read too.
    BeforeValue,
    /// The value has been found, or there is no shape.
    Done,
}

struct Watch<'de, Seed: DeserializeSeed<'de>> {
    seed: Seed,
    stage: Stage,
    least_shape: u32,
    shape: u32,
    value: Option<Seed::Value>,
}

impl<'de, Seed: DeserializeSeed<'de>> Watch<'de, Seed> {
    fn new(seed: Seed, len: Option<usize>, least_shape: u32) -> Self {
        let stage = if len == Some(2) { Stage::BeforeShape } else { Stage::Done };
        Self { seed, stage, least_shape, shape: 0, value: None }
    }
}

/// Reads one item for the bare reading, unless it is the value after a shape.
struct Item<'a, 'de, Seed: DeserializeSeed<'de>, Field> {
    watch: &'a mut Watch<'de, Seed>,
    field: Field,
}

impl<'de, Seed: DeserializeSeed<'de> + Copy, Field: DeserializeSeed<'de>>
    Item<'_, 'de, Seed, Field>
{
    fn container<D: Deserializer<'de>>(self, container: D) -> Result<Field::Value, D::Error> {
        let Self { watch, field } = self;
        let is_value = watch.stage != Stage::BeforeShape && watch.shape >= watch.least_shape;
        watch.stage = Stage::Done;
        if !is_value {
            return field.deserialize(container);
        }
        watch.value = Some(watch.seed.deserialize(container)?);
        // Only stops the bare reading, whose result is then dropped.
        Err(Error::custom("the value is not bare"))
    }
}

impl<'de, Seed: DeserializeSeed<'de> + Copy, Field: DeserializeSeed<'de>> Receiver<'de>
    for Item<'_, 'de, Seed, Field>
{
    type Value = Field::Value;

    /// A type that has come as far as a second item is no scalar, so that item is one of its fields.
    fn scalar<E: Error>(self, scalar: Scalar<'_, 'de>) -> Result<Self::Value, E> {
        let number = match scalar {
            Scalar::Unsigned(number) => u32::try_from(number).ok(),
            Scalar::Signed(number) => u32::try_from(number).ok(),
            _ => None,
        };
        match number {
            Some(shape) if self.watch.stage == Stage::BeforeShape => {
                self.watch.shape = shape;
                self.watch.stage = Stage::AfterShape;
            }
            _ => self.watch.stage = Stage::Done,
        }
        self.field.deserialize(replay::scalar(scalar))
    }

    fn map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        self.container(replay::map(map))
    }

    fn seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Self::Value, A::Error> {
        self.container(replay::seq(seq))
    }
}

/// A map under watch.
struct Entries<'de, A, Seed: DeserializeSeed<'de>> {
    map: A,
    /// A key that has been read from the map, and not yet handed on.
    key: Option<FieldName>,
    watch: Watch<'de, Seed>,
}

impl<'de, A: MapAccess<'de>, Seed: DeserializeSeed<'de>> Entries<'de, A, Seed> {
    /// Reads the next key, if the watch needs to see it.
    fn read_key(&mut self) -> Result<(), A::Error> {
        let (expected, next) = match self.watch.stage {
            Stage::BeforeShape => ("shape", Stage::BeforeShape),
            Stage::AfterShape => ("value", Stage::BeforeValue),
            Stage::BeforeValue | Stage::Done => return Ok(()),
        };
        self.key = read_field_name(&mut self.map)?;
        self.watch.stage = if self.key.as_deref() == Some(expected) { next } else { Stage::Done };
        Ok(())
    }
}

fn read_field_name<'de, A: MapAccess<'de>>(map: &mut A) -> Result<Option<FieldName>, A::Error> {
    map.next_key_seed(Lookup {
        unknown: format_args!("a saved value has the overlong key"),
        find: |name: &str| FieldName::from(name).ok(),
    })
}

impl<'de, A: MapAccess<'de>, Seed: DeserializeSeed<'de> + Copy> MapAccess<'de>
    for Entries<'de, A, Seed>
{
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        if self.key.is_none() {
            self.read_key()?;
        }
        match self.key.take() {
            Some(key) => seed.deserialize(StrDeserializer::new(&key)).map(Some),
            None => self.map.next_key_seed(seed),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, field: V) -> Result<V::Value, A::Error> {
        if self.watch.stage == Stage::Done {
            return self.map.next_value_seed(field);
        }
        self.map.next_value_seed(Peek(Item { watch: &mut self.watch, field }))
    }
}

/// A list under watch.
struct Elements<'de, A, Seed: DeserializeSeed<'de>> {
    seq: A,
    watch: Watch<'de, Seed>,
}

impl<'de, A: SeqAccess<'de>, Seed: DeserializeSeed<'de> + Copy> SeqAccess<'de>
    for Elements<'de, A, Seed>
{
    type Error = A::Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        field: T,
    ) -> Result<Option<T::Value>, A::Error> {
        if self.watch.stage == Stage::Done {
            return self.seq.next_element_seed(field);
        }
        self.seq.next_element_seed(Peek(Item { watch: &mut self.watch, field }))
    }
}
