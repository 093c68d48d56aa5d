//! Drives a compiled chart and the interpreter with the same random calls, and compares them.

mod run;
mod subject;
mod wander;

pub use run::compare;
pub use subject::{
    Call, Format, Sight, Start, Subject, numbers, numbers_in_view, outcome, sendable,
};
pub use wander::{Configurations, Sightings, allowed, compile};
