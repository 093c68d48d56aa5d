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
    ///
    /// Serde has no way to ask for its buffer, so it is known by the name of its type. That name
    /// includes the error type of the real format.
    #[inline]
    pub(super) fn of<'de, D: Deserializer<'de>>(deserializer: &D) -> Self {
        let name = type_name::<D>();
        if !deserializer.is_human_readable() {
            Self::Binary
        } else if name.starts_with("serde::") && !names_text_format(name) {
            Self::Unknown
        } else {
            Self::Text
        }
    }

    /// The form in which a deserialiser reads part of a save. Asking it again lets the optimiser
    /// drop the forms that a binary format never has.
    #[inline]
    pub(super) fn given<'de, D: Deserializer<'de>>(self, deserializer: &D) -> Self {
        if deserializer.is_human_readable() { self } else { Self::Binary }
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

fn names_text_format(name: &str) -> bool {
    TEXT_FORMATS.iter().any(|format| name.contains(format))
}
