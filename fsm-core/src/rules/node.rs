//! A TOML value that knows its place in the file.

use std::prelude::v1::*;

use toml::Spanned;
use toml::de::DeValue;

use super::error::Fault;
use super::names;

#[derive(Clone, Copy)]
pub(super) struct Node<'a>(pub &'a Spanned<DeValue<'a>>);

/// A name, as a key or as a string.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub text: &'a str,
    pub offset: usize,
}

impl Name<'_> {
    /// The position of this name among those of a `kind` of thing.
    pub fn among(self, kind: &str, known: &[&str]) -> Result<usize, Fault> {
        names::find(self.text, known)
            .ok_or_else(|| Fault::at(self.offset, names::unknown(kind, self.text, known)))
    }
}

impl<'a> Node<'a> {
    pub fn value(self) -> &'a DeValue<'a> {
        self.0.get_ref()
    }

    pub fn offset(self) -> usize {
        self.0.span().start
    }

    pub fn is_not(self, expected: &str) -> Fault {
        let found = match self.value() {
            DeValue::String(text) => format!("the text {}", names::quote(text)),
            DeValue::Integer(number) => format!("the number {number}"),
            DeValue::Float(number) => format!("the number {number}"),
            DeValue::Boolean(switch) => format!("`{switch}`"),
            DeValue::Datetime(_) => "a date or time".to_owned(),
            DeValue::Array(_) => "a list".to_owned(),
            DeValue::Table(_) => "a table".to_owned(),
        };
        Fault::at(self.offset(), format!("expected {expected}, but found {found}"))
    }

    pub fn name(self, expected: &str) -> Result<Name<'a>, Fault> {
        let text = self.value().as_str().ok_or_else(|| self.is_not(expected))?;
        Ok(Name { text, offset: self.offset() })
    }

    pub fn switch(self) -> Result<bool, Fault> {
        self.value().as_bool().ok_or_else(|| self.is_not("`true` or `false`"))
    }

    pub fn items(self, expected: &str) -> Result<Vec<Self>, Fault> {
        let items = self.value().as_array().ok_or_else(|| self.is_not(expected))?;
        Ok(items.iter().map(Node).collect())
    }

    /// In written order.
    pub fn entries(self, expected: &str) -> Result<Vec<(Name<'a>, Self)>, Fault> {
        let table = self.value().as_table().ok_or_else(|| self.is_not(expected))?;
        let mut entries: Vec<_> = table
            .iter()
            .map(|(key, value)| {
                (Name { text: key.get_ref(), offset: key.span().start }, Node(value))
            })
            .collect();
        entries.sort_by_key(|(key, _)| key.offset);
        Ok(entries)
    }
}
