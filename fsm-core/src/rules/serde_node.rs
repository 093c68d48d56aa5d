//! Turns a node into the user's own type.
//!
//! Unlike `toml`'s deserializer, this one matches names loosely, refuses unknown keys, suggests
//! the nearest name, and takes `8.0` for `8`.

use core::fmt::Display;
use std::prelude::v1::*;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, VariantAccess, Visitor,
};
use toml::de::DeValue;

use super::error::Fault;
use super::names;
use super::node::{Name, Node};

/// Reads one condition.
pub(super) fn condition<C: de::DeserializeOwned>(node: Node<'_>) -> Result<C, Fault> {
    Reader { node, variants_are: "condition" }.feed(core::marker::PhantomData)
}

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self::unplaced(message.to_string())
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::unplaced(names::unknown("name", name, known))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::unplaced(names::unknown("key", name, known))
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    node: Node<'a>,
    /// What to call the variants of an enum in a message.
    variants_are: &'static str,
}

impl<'a> Reader<'a> {
    fn nested(node: Node<'a>) -> Self {
        Self { node, variants_are: "name" }
    }

    fn feed<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        self.placed(seed.deserialize(self))
    }

    fn placed<T>(self, result: Result<T, Fault>) -> Result<T, Fault> {
        result.map_err(|fault| fault.or_at(self.node.offset()))
    }

    fn integer(self) -> Option<i64> {
        let integer = self.node.value().as_integer()?;
        i64::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    /// No comparison with NaN holds, so a rule that has one could never fire.
    fn number(self) -> Result<f64, Fault> {
        let number = match self.node.value() {
            DeValue::Float(float) => float.as_str().parse().ok().filter(|n: &f64| !n.is_nan()),
            DeValue::Integer(_) => Some(self.whole_number()? as f64),
            _ => None,
        };
        number.ok_or_else(|| self.node.is_not("a number"))
    }

    fn whole_number(self) -> Result<i64, Fault> {
        match self.node.value() {
            DeValue::Integer(_) => {
                self.integer().ok_or_else(|| self.node.is_not("a smaller number"))
            }
            DeValue::Float(_)
                if let Ok(number) = self.number()
                    && number as i64 as f64 == number =>
            {
                Ok(number as i64)
            }
            _ => Err(self.node.is_not("a whole number")),
        }
    }

    fn visit_entries<'de, V: Visitor<'de>>(
        self,
        entries: impl IntoIterator<Item = (&'a str, Node<'a>)>,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let entries = entries.into_iter().map(|(key, node)| (key, Self::nested(node)));
        self.placed(MapDeserializer::new(entries).deserialize_any(visitor))
    }
}

impl IntoDeserializer<'_, Fault> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! scalars {
    ($read:ident => $visit:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            self.placed(visitor.$visit(self.$read()?))
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(match self.node.value() {
            DeValue::String(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
                Err(Fault::unplaced("this text has a damaged character; save the file as UTF-8"))
            }
            DeValue::String(text) => visitor.visit_str(text),
            DeValue::Integer(_) => self.deserialize_i64(visitor),
            DeValue::Float(_) => self.deserialize_f64(visitor),
            DeValue::Boolean(switch) => visitor.visit_bool(*switch),
            DeValue::Datetime(_) => Err(self.node.is_not("a number or text")),
            DeValue::Array(items) => {
                let items = items.iter().map(|item| Self::nested(Node(item)));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            DeValue::Table(_) => {
                let entries = self.node.entries("a table")?.into_iter();
                self.visit_entries(entries.map(|(key, node)| (key.text, node)), visitor)
            }
        })
    }

    scalars!(number => visit_f64: deserialize_f32 deserialize_f64);
    scalars!(whole_number => visit_i64:
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let entries = self.node.entries(&format!("a table with `{}`", fields.join("`, `")))?;
        let entries =
            entries.into_iter().map(|(key, node)| Ok((fields[key.among("key", fields)?], node)));
        self.visit_entries(entries.collect::<Result<Vec<_>, Fault>>()?, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let kind = self.variants_are;
        let expected = format!("a {kind}, as `\"name\"` or `{{ name = value }}`");
        let (name, value) = match self.node.name(&expected) {
            Ok(name) => (name, None),
            Err(_) => match self.node.entries(&expected)?[..] {
                [(name, value)] => (name, Some(Self::nested(value))),
                _ => {
                    let message = format!("each {kind} needs a pair of braces of its own");
                    return Err(Fault::at(self.node.offset(), message));
                }
            },
        };
        let name = Name { text: variants[name.among(kind, variants)?], ..name };
        self.placed(visitor.visit_enum(Variant { name, value }))
    }

    serde::forward_to_deserialize_any! {
        bool char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map identifier
        ignored_any
    }
}

struct Variant<'a> {
    name: Name<'a>,
    value: Option<Reader<'a>>,
}

impl<'a> Variant<'a> {
    fn value(self) -> Result<Reader<'a>, Fault> {
        let Name { text, offset } = self.name;
        let missing = || Fault::at(offset, format!("`{text}` needs a value: `{{ {text} = … }}`"));
        self.value.ok_or_else(missing)
    }
}

impl<'de> EnumAccess<'de> for Variant<'_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        let name: de::value::StrDeserializer<'_, Fault> = self.name.text.into_deserializer();
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        let Name { text, offset } = self.name;
        match self.value {
            Some(_) => {
                Err(Fault::at(offset, format!("`{text}` takes no value; write `\"{text}\"`")))
            }
            None => Ok(()),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        self.value()?.feed(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        self.value()?.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.value()?.deserialize_struct("", fields, visitor)
    }
}
