//! The run time of `fsm!`: what generated machines are built from, and the traits they share.
//!
//! Depend on `fsm-dsl`, which re-exports all of this.
#![no_std]

#[cfg(feature = "messages")]
extern crate alloc;
#[cfg(feature = "rules")]
#[macro_use]
extern crate std;

mod chart;
mod clock;
mod crowd;
mod machine;
mod observer;
mod outcome;
#[cfg(feature = "messages")]
mod post;
#[cfg(feature = "rules")]
mod rules;
#[doc(hidden)]
pub mod runtime;

pub use chart::{Chart, StateId, StateInfo, StateKind, UnknownState};
pub use clock::{Clock, Seconds};
pub use crowd::{for_each_by_state, for_each_by_state_of};
pub use machine::{Create, CreateAsync, Machine, NoEvent, Run, RunAsync, TakesArguments};
#[cfg(feature = "tracing")]
pub use observer::Tracing;
pub use observer::{Observer, Step};
pub use outcome::{Failed, Outcome, Refusal, Refused};
#[cfg(feature = "messages")]
pub use post::*;
#[cfg(feature = "rules")]
pub use rules::*;
