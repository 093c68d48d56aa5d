//! Tokens to a tree. This is the only stage that reads raw tokens.
//!
//! Users' Rust stays as tokens, and parsing recovers item by item, so one slip hides nothing else.

mod claim;
mod conditional;
mod cursor;
mod habits;
mod item;
mod machine;
mod rule;
mod rust;
mod spelling;
mod tree;
mod types;

pub(crate) use conditional::{BothWays, both_ways};
pub use cursor::is_name;
pub(crate) use habits::body_help;
pub(crate) use machine::parse;
pub use machine::{MAX_DEPTH, read, split_runtime};
pub use rust::*;
pub use spelling::{spell, unraw};
pub use tree::*;
pub use types::{
    PRIMITIVES, is_certainly_lent, is_mutable_reference, name_anonymous_types, type_name,
    type_path, words_in,
};
