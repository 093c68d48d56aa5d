//! A chart as Mermaid, as Graphviz DOT and as a Markdown table.
//!
//! `step` puts each rule into words, `picture` decides what is drawn, and each format only prints.

mod dot;
mod mermaid;
mod picture;
mod step;
mod table;

pub use dot::dot;
pub use mermaid::mermaid;
pub use table::table;
