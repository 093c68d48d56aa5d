//! Looking at what kind of item comes next, and still handing it to the type that wants it.
//!
//! These wrap one level only. A wrapper that went all the way down would never finish compiling
//! for a machine that has machines of its own type among its data.

use core::fmt;
use core::marker::PhantomData;

use serde_core::de::value::{SeqAccessDeserializer, StrDeserializer};
use serde_core::de::{
    DeserializeSeed, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use serde_core::{Deserializer, forward_to_deserialize_any};

/// Takes the next item, whatever it is.
pub(super) trait Receiver<'de> {
    type Value;

    fn scalar<E: Error>(self, scalar: Scalar<'_, 'de>) -> Result<Self::Value, E>;
    fn map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error>;
    fn seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Self::Value, A::Error>;
}

/// Reads an item for a [`Receiver`]. The format must be self-describing.
pub(super) struct Peek<R>(pub R);

impl<'de, R: Receiver<'de>> DeserializeSeed<'de> for Peek<R> {
    type Value = R::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<R::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident($ty:ty) => $variant:ident,)*) => {$(
        fn $method<E: Error>(self, value: $ty) -> Result<R::Value, E> {
            self.0.scalar(Scalar::$variant(value))
        }
    )*};
}

impl<'de, R: Receiver<'de>> Visitor<'de> for Peek<R> {
    type Value = R::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved value")
    }

    visit_scalars! {
        visit_bool(bool) => Bool,
        visit_u64(u64) => Unsigned,
        visit_i64(i64) => Signed,
        visit_f64(f64) => Float,
        visit_str(&str) => Str,
        visit_borrowed_str(&'de str) => BorrowedStr,
        visit_bytes(&[u8]) => Bytes,
        visit_borrowed_bytes(&'de [u8]) => BorrowedBytes,
    }

    fn visit_unit<E: Error>(self) -> Result<R::Value, E> {
        self.0.scalar(Scalar::Null)
    }

    fn visit_none<E: Error>(self) -> Result<R::Value, E> {
        self.visit_unit()
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<R::Value, A::Error> {
        self.0.map(map)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<R::Value, A::Error> {
        self.0.seq(seq)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Scalar<'a, 'de> {
    Null,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Str(&'a str),
    BorrowedStr(&'de str),
    Bytes(&'a [u8]),
    BorrowedBytes(&'de [u8]),
}

pub(super) fn scalar<'de, E: Error>(scalar: Scalar<'_, 'de>) -> impl Deserializer<'de, Error = E> {
    let is_null = matches!(scalar, Scalar::Null);
    Replay { item: ScalarDeserializer(scalar, PhantomData), is_null }
}

pub(super) fn map<'de, A: MapAccess<'de>>(map: A) -> impl Deserializer<'de, Error = A::Error> {
    Replay { item: MapDeserializer(map), is_null: false }
}

pub(super) fn seq<'de, A: SeqAccess<'de>>(seq: A) -> impl Deserializer<'de, Error = A::Error> {
    Replay { item: SeqAccessDeserializer::new(seq), is_null: false }
}

/// One type for all scalars, so that the user's types are compiled once for them.
struct ScalarDeserializer<'a, 'de, E>(Scalar<'a, 'de>, PhantomData<E>);

impl<'de, E: Error> Deserializer<'de> for ScalarDeserializer<'_, 'de, E> {
    type Error = E;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.0 {
            Scalar::Null => visitor.visit_unit(),
            Scalar::Bool(value) => visitor.visit_bool(value),
            Scalar::Unsigned(value) => visitor.visit_u64(value),
            Scalar::Signed(value) => visitor.visit_i64(value),
            Scalar::Float(value) => visitor.visit_f64(value),
            Scalar::Str(value) => visitor.visit_str(value),
            Scalar::BorrowedStr(value) => visitor.visit_borrowed_str(value),
            Scalar::Bytes(value) => visitor.visit_bytes(value),
            Scalar::BorrowedBytes(value) => visitor.visit_borrowed_bytes(value),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, E> {
        match self.0 {
            Scalar::Str(name) | Scalar::BorrowedStr(name) => {
                visitor.visit_enum(StrDeserializer::new(name))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    /// Does not call the visitor, which would compile nine ways to fail for each state's data.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        _: &[&str],
        _: V,
    ) -> Result<V::Value, E> {
        Err(E::custom(format_args!("expected the fields of `{name}`")))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map identifier ignored_any
    }
}

/// Unlike serde's own, it reads a struct variant from a list, as compact MessagePack writes it.
struct MapDeserializer<A>(A);

impl<'de, A: MapAccess<'de>> Deserializer<'de> for MapDeserializer<A> {
    type Error = A::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, A::Error> {
        visitor.visit_map(self.0)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        visitor.visit_enum(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl<'de, A: MapAccess<'de>> EnumAccess<'de> for MapDeserializer<A> {
    type Error = A::Error;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(
        mut self,
        seed: V,
    ) -> Result<(V::Value, Self), A::Error> {
        let variant = self.0.next_key_seed(seed)?;
        Ok((variant.ok_or_else(|| Error::invalid_length(0, &"a variant"))?, self))
    }
}

impl<'de, A: MapAccess<'de>> VariantAccess<'de> for MapDeserializer<A> {
    type Error = A::Error;

    fn unit_variant(mut self) -> Result<(), A::Error> {
        self.0.next_value()
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(
        mut self,
        seed: T,
    ) -> Result<T::Value, A::Error> {
        self.0.next_value_seed(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, A::Error> {
        self.newtype_variant_seed(Any(visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, A::Error> {
        self.newtype_variant_seed(Any(visitor))
    }
}

/// Reads whatever comes next with a visitor.
struct Any<V>(V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Any<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_any(self.0)
    }
}

/// Adds options, newtypes and unit structs, for which binary formats have no marks of their own.
struct Replay<D> {
    item: D,
    is_null: bool,
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Replay<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.item.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        if self.is_null { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        visitor.visit_unit()
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.item.deserialize_enum(name, variants, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.item.deserialize_struct(name, fields, visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit seq tuple tuple_struct map identifier ignored_any
    }
}
