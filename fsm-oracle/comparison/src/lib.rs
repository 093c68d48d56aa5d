//! Drives a compiled chart and the interpreter with the same random calls, and compares them.

mod interrupted;
mod run;
mod subject;
mod verifier;
mod wander;

pub use run::{compare, interrupt};
pub use subject::{Call, Format, Start, Subject, numbers, numbers_in_view, outcome, sendable};
pub use verifier::{allowed, compile};
pub use wander::{Configurations, Sightings};
