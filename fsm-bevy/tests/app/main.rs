//! Machines on a real, headless `App`.

mod context;
mod events;
mod frames;
mod generic;
mod house;
mod lifecycle;
mod markers;
mod problems;
