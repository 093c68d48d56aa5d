//! The subcommands.

mod check;
mod diagram;
mod fmt;

pub use check::Check;
pub use diagram::Diagram;
pub use fmt::Fmt;
