//! The Rust inside a chart. This is the only place that reads it, and it does so with syn.
//!
//! A macro sees syntax and nothing else. It cannot tell a binding from a constant, or what another
//! macro expands to. So each fact recorded here is one of three kinds:
//!
//! - certain from the syntax;
//! - a "may", which is true whenever there is doubt, as for code that does not parse;
//! - an assumption, which the expansion makes rustc check wherever it matters.

mod code;
mod condition;
mod extent;
mod flow;
mod fragments;
mod macros;
mod pattern;
mod pieces;
mod time;
mod values;

pub use code::{Code, CodeKind, Helper, Mention, Piece, Raise, Timing};
pub use condition::{Comparison, Operand, Question};
pub use pattern::{Alternative, Binding, Pattern, Shape, is_screaming_case, is_snake_case};
pub use values::Values;
