//! For each feature, a chart that uses it and the same behaviour written by hand.

pub mod deferring;
pub mod embedding;
pub mod errors;
pub mod frames;
pub mod history;
pub mod observer;
pub mod regions;
pub mod state_data;
pub mod typestate;
