//! Compiles and runs the code in the manual's pages.

#[doc = include_str!("../docs/cargo-fsm.md")]
mod cargo_fsm {}
#[doc = include_str!("../docs/crowds.md")]
mod crowds {}
#[doc = include_str!("../docs/designer-rules.md")]
mod designer_rules {}
#[doc = include_str!("../docs/diagrams.md")]
mod diagrams {}
#[doc = include_str!("../docs/messages.md")]
mod messages {}
#[doc = include_str!("../docs/proofs.md")]
mod proofs {}
#[doc = include_str!("../docs/tutorial.md")]
mod tutorial {}
#[doc = include_str!("../docs/async-and-errors.md")]
mod async_and_errors {}
#[doc = include_str!("../docs/embedding.md")]
mod embedding {}
#[doc = include_str!("../docs/saving.md")]
mod saving {}
#[doc = include_str!("../docs/tracing.md")]
mod tracing {}
#[doc = include_str!("../docs/typestate.md")]
mod typestate {}
