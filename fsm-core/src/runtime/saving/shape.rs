//! A checksum of the names and types in a value, which a compact format does not keep.
//!
//! Saves hold these numbers, so no tag and no step may ever change.

use core::fmt::{Display, Error};

use serde_core::ser::{self, Serialize, Serializer};

use super::old_shape::{self, Guess};

/// A value that cannot be serialised has none, and its own serialiser will say why.
pub(super) fn of<T: Serialize + ?Sized>(value: &T) -> u32 {
    value.serialize(Shape::new(None)).unwrap_or(0)
}

pub(super) fn in_version_1<T: Serialize + ?Sized>(value: &T, guess: &Guess<'_>) -> u32 {
    value.serialize(Shape::new(Some(guess))).unwrap_or(0)
}

/// Whether a value that has been loaded has the shape that it was saved with, in any version.
pub fn fits<T: Serialize + ?Sized>(value: &T, saved: u32) -> bool {
    of(value) == saved || old_shape::fits(value, saved)
}

/// 32-bit FNV-1a.
#[derive(Clone, Copy)]
struct Shape<'a> {
    sum: u32,
    /// The sum before the `Some`s that it ends in, if it ends in any.
    outside_some: Option<u32>,
    /// Set for a shape of format version 1.
    guess: Option<&'a Guess<'a>>,
}

impl<'a> Shape<'a> {
    #[inline]
    fn new(guess: Option<&'a Guess<'a>>) -> Self {
        Self { sum: 0x811c_9dc5, outside_some: None, guess }
    }

    #[inline]
    fn with_sum(self, sum: u32) -> Self {
        Self { sum, outside_some: None, ..self }
    }

    #[inline]
    fn bytes(self, bytes: &[u8]) -> Self {
        let mix = |sum: u32, byte: &u8| (sum ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
        self.with_sum(bytes.iter().fold(self.sum, mix))
    }

    #[inline]
    fn word(self, word: &str) -> Self {
        self.bytes(word.as_bytes()).bytes(&[0xff])
    }

    /// `Some(None)` and `Some(())` count as `None`, since that is how most formats load them.
    #[inline]
    fn null(self, word: &str) -> Self {
        match self.outside_some {
            Some(sum) if self.guess.is_none() => self.with_sum(sum).word("none"),
            _ => self.word(word),
        }
    }

    #[inline]
    fn unordered(self, word: &str) -> Unordered<'a> {
        Unordered { before: self.word(word), key: Self::new(self.guess), sum: 0 }
    }

    #[inline]
    fn variant(self, name: &str) -> Self {
        self.word("variant").word(name)
    }
}

macro_rules! primitives {
    ($($method:ident($ty:ty) $tag:literal,)*) => {$(
        #[inline]
        fn $method(self, _: $ty) -> Result<u32, Error> {
            Ok(self.word($tag).sum)
        }
    )*};
}

impl<'a> Serializer for Shape<'a> {
    type Ok = u32;
    type Error = Error;
    type SerializeSeq = Unordered<'a>;
    type SerializeMap = Unordered<'a>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    primitives! {
        serialize_bool(bool) "bool",
        serialize_i8(i8) "i8",
        serialize_i16(i16) "i16",
        serialize_i32(i32) "i32",
        serialize_i64(i64) "i64",
        serialize_i128(i128) "i128",
        serialize_u8(u8) "u8",
        serialize_u16(u16) "u16",
        serialize_u32(u32) "u32",
        serialize_u64(u64) "u64",
        serialize_u128(u128) "u128",
        serialize_f32(f32) "f32",
        serialize_f64(f64) "f64",
        serialize_char(char) "char",
        serialize_str(&str) "str",
        serialize_bytes(&[u8]) "bytes",
        serialize_unit_struct(&'static str) "unit",
    }

    fn collect_str<T: Display + ?Sized>(self, _: &T) -> Result<u32, Error> {
        self.serialize_str("")
    }

    fn serialize_unit(self) -> Result<u32, Error> {
        Ok(self.null("unit").sum)
    }

    fn serialize_none(self) -> Result<u32, Error> {
        let shape = match self.guess {
            Some(guess) => guess.next_none().iter().fold(self, |shape, word| shape.word(word)),
            None => self.null("none"),
        };
        Ok(shape.sum)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<u32, Error> {
        let outside_some = self.outside_some.or(Some(self.sum));
        value.serialize(Self { outside_some, ..self.word("some") })
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Result<u32, Error> {
        Ok(self.variant(name).sum)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<u32, Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Result<u32, Error> {
        value.serialize(self.variant(name))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Unordered<'a>, Error> {
        Ok(self.unordered("seq"))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Unordered<'a>, Error> {
        Ok(self.unordered("map"))
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Error> {
        Ok(self.word("tuple"))
    }

    fn serialize_tuple_struct(self, _: &str, len: usize) -> Result<Self, Error> {
        self.serialize_tuple(len)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &str, _: usize) -> Result<Self, Error> {
        Ok(self.variant(name).word("tuple"))
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self.word("struct"))
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Result<Self, Error> {
        Ok(self.variant(name).word("struct"))
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! in_order {
    ($($compound:ident::$method:ident($($name:ident)?),)*) => {$(
        impl ser::$compound for Shape<'_> {
            type Ok = u32;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &str,)? value: &T) -> Result<(), Error> {
                $(*self = self.word($name);)?
                self.sum = value.serialize(*self)?;
                Ok(())
            }

            #[inline]
            fn end(self) -> Result<u32, Error> {
                Ok(self.word("end").sum)
            }
        }
    )*};
}
in_order! {
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(name),
    SerializeStructVariant::serialize_field(name),
}

/// Adds its elements up, because a hash map or set changes their order when it is loaded.
struct Unordered<'a> {
    before: Shape<'a>,
    key: Shape<'a>,
    sum: u32,
}

impl ser::SerializeSeq for Unordered<'_> {
    type Ok = u32;
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.sum = self.sum.wrapping_add(value.serialize(self.key)?);
        Ok(())
    }

    fn end(self) -> Result<u32, Error> {
        Ok(self.before.bytes(&self.sum.to_le_bytes()).sum)
    }
}

impl ser::SerializeMap for Unordered<'_> {
    type Ok = u32;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.key.sum = key.serialize(Shape::new(self.key.guess))?;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        ser::SerializeSeq::serialize_element(self, value)
    }

    fn end(self) -> Result<u32, Error> {
        ser::SerializeSeq::end(self)
    }
}
