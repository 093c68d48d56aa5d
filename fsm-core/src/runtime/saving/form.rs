//! Whether a save was written for a text format or a binary one.
//!
//! A deserialiser normally says which it is. But under `tag`, `untagged` and `flatten`, serde reads
//! the input into a buffer first, and that buffer calls itself human-readable whatever it holds.

use core::any::type_name;

use serde_core::Deserializer;

/// Parts of the crate names of text formats.
const TEXT_FORMATS: [&str; 5] = ["json", "toml", "yaml", "yml", "ron::"];

/// How the values and timers of a save are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Values are bare, and a spent timer is `"never"`.
    Text,
    /// Values come with their shapes, and a timer is an `Option`.
    Binary,
    /// Only the values themselves can tell.
    Unknown,
}

impl Form {
    /// What can be told before reading. A binary save settles it with its first key, since version 2.
    #[inline]
    pub(super) fn of<'de, D: Deserializer<'de>>(deserializer: &D) -> Self {
        if !deserializer.is_human_readable() {
            Self::Binary
        } else if is_buffer::<D>() && !names_text_format(type_name::<D>()) {
            Self::Unknown
        } else {
            Self::Text
        }
    }

    /// The form in which a deserialiser reads part of a save. Asking it again lets the optimiser
    /// drop the forms that it never has.
    #[inline]
    pub(super) fn given<'de, D: Deserializer<'de>>(self, deserializer: &D) -> Self {
        match self {
            _ if !deserializer.is_human_readable() => Self::Binary,
            Self::Unknown if !is_buffer::<D>() => Self::Text,
            form => form,
        }
    }

    /// As [`Form::of`], for a lone value. One that is flattened was written bare in every format.
    #[inline]
    pub(super) fn of_value<'de, D: Deserializer<'de>>(deserializer: &D) -> Self {
        match Self::of(deserializer) {
            Self::Unknown if type_name::<D>().contains("FlatMap") => Self::Text,
            form => form,
        }
    }
}

/// Whether this is serde's buffer, or our own replay of it. Serde has no way to ask but the name.
#[inline]
fn is_buffer<D>() -> bool {
    let name = type_name::<D>();
    name.starts_with("serde::") || name.starts_with("fsm_core::")
}

/// The name of a buffer's type includes the error type of the real format.
fn names_text_format(name: &str) -> bool {
    TEXT_FORMATS.iter().any(|format| name.contains(format))
}
