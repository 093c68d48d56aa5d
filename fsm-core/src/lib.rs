//! The run time of `fsm!`: what generated machines are built from, and the traits they share.
//!
//! Depend on `fsm-dsl`, which re-exports all of this.
//!
//! The module `runtime`, and everything else that is hidden from this documentation, is for
//! generated code. It is unstable, and may change in any release.
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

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
// The public items of these two repeat the module's `cfg`. Without that, their pages in `fsm-dsl`'s
// documentation would not name the feature.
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
