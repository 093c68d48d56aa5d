//! Finds the keys of a condition that serde passes over in silence.
//!
//! Under `tag`, `untagged` and `flatten`, serde reads a table from a copy of its own and drops the
//! keys that it does not know. A misspelt optional field would then get its default. The names of
//! the fields cannot be had, so the condition is read again with one key spoilt: if it comes out
//! the same, nothing reads that key.

use std::prelude::v1::*;

use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use super::error::Fault;
use super::node::Node;
use super::{Condition, names, serde_node};

/// Each trial reads the whole condition, so a huge one is checked only in part.
const MAX_TRIALS: usize = 128;

/// No field or variant has this name.
const NONSENSE: &str = "\0";

/// `condition` is what `node` was read as.
pub(super) fn check<C: Condition>(node: Node<'_>, condition: &C) -> Result<(), Fault> {
    Trials { root: node, condition, path: Vec::new(), left: MAX_TRIALS }.visit(node)
}

enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

struct Trials<'a, C> {
    root: Node<'a>,
    condition: &'a C,
    /// Leads from the root to the node that is being visited.
    path: Vec<Step<'a>>,
    left: usize,
}

impl<'a, C: Condition> Trials<'a, C> {
    fn visit(&mut self, node: Node<'a>) -> Result<(), Fault> {
        let children: Vec<_> = match node.value() {
            DeValue::Array(items) => (0..).map(Step::Index).zip(items.iter()).collect(),
            DeValue::Table(table) => {
                self.check_table(node)?;
                table.iter().map(|(key, value)| (Step::Key(key.get_ref()), value)).collect()
            }
            _ => Vec::new(),
        };
        for (step, child) in children {
            self.path.push(step);
            self.visit(Node(child))?;
            self.path.pop();
        }
        Ok(())
    }

    fn check_table(&mut self, node: Node<'a>) -> Result<(), Fault> {
        let text = DeValue::String(NONSENSE.into());
        if !self.is_same_with(NONSENSE, &text) {
            return Ok(());
        }
        // A field either refuses this list, or holds another value after it.
        let list = DeValue::Array(DeArray::from_iter([unplaced(text.clone())]));
        let keys = node.entries("a table")?.into_iter().map(|(key, _)| key);
        let (stray, read): (Vec<_>, Vec<_>) =
            keys.partition(|key| self.is_same_with(key.text, &list));
        let Some(stray) = stray.first() else { return Ok(()) };
        // With `#[serde(other)]`, the program has asked for conditions that it does not know.
        if read.iter().any(|key| self.is_same_with(key.text, &text)) || self.left == 0 {
            return Ok(());
        }
        let key = names::quote(stray.text);
        Err(Fault::at(stray.offset, format!("unknown key {key}; its spelling must be exact here")))
    }

    /// Whether the condition stays the same when the table that is being visited gets this entry.
    fn is_same_with(&mut self, key: &'a str, value: &DeValue<'a>) -> bool {
        let Some(left) = self.left.checked_sub(1) else { return false };
        self.left = left;
        let mut root = self.root.0.clone();
        let Some(table) = table_at(&mut root, &self.path) else { return false };
        table.insert(unplaced(key.into()), unplaced(value.clone()));
        serde_node::condition::<C>(Node(&root)).is_ok_and(|other| other == *self.condition)
    }
}

fn table_at<'t, 'a>(
    node: &'t mut Spanned<DeValue<'a>>,
    path: &[Step<'_>],
) -> Option<&'t mut DeTable<'a>> {
    match (node.get_mut(), path) {
        (DeValue::Table(table), []) => Some(table),
        (DeValue::Table(table), [Step::Key(key), rest @ ..]) => {
            table_at(table.get_mut(*key)?, rest)
        }
        (DeValue::Array(items), [Step::Index(index), rest @ ..]) => {
            table_at(items.get_mut(*index)?, rest)
        }
        _ => None,
    }
}

fn unplaced<T>(value: T) -> Spanned<T> {
    Spanned::new(0..0, value)
}
