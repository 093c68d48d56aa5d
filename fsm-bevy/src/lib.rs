#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod component;
mod context;
mod driver;
mod events;
mod markers;
mod plugin;
mod runner;
mod time;
mod warning;
mod wiring;

pub use component::{Fsm, Storable};
pub use context::{Context, Data, Param};
pub use events::{SendEvent, StateChanged};
pub use plugin::{MachinePlugin, MachineSystems};
pub use warning::Warning;
pub use wiring::ContextFor;
