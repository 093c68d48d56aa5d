//! Random charts, and a naive interpreter that says what they must do.
//!
//! This package follows the language reference and shares nothing with the compiler, so any test
//! may depend on it. The package in `comparison/` compiles its charts and runs both side by side.
//!
//! ```
//! use fsm_oracle::{Features, generate};
//!
//! let chart = generate(7, Features::all() - Features::CONDITIONS - Features::EMBEDDING);
//! assert!(chart.declaration().contains("machine Chart"));
//! ```

mod generate;
mod interpret;
pub mod model;
mod print;
pub mod world;

pub use generate::{Features, generate, probe};
pub use interpret::{Interpreter, Outcome, Seen};
pub use print::{Fragment, Template};
