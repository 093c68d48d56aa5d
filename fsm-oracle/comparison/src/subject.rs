//! A compiled chart behind one interface, and what its glue needs.

use std::fmt::Debug;

use fsm_oracle::Outcome;
use fsm_oracle::world::{Fault, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Calls `new` with as many of the arguments as it takes.
pub type Start = fn(&[u32], &mut World) -> Result<Box<dyn Subject>, Fault>;

/// A compiled machine.
pub trait Subject {
    /// Calls one method. Only an event has an outcome.
    fn call(&mut self, call: Call, world: &mut World) -> Result<Option<Outcome>, Fault>;
    /// Calls `stop`.
    fn stop(self: Box<Self>, world: &mut World) -> Result<(), Fault>;
    /// Replaces the machine with a saved and loaded copy, if it can be saved.
    fn reload(&mut self, format: Format);
    /// Saves it in JSON, if it can be saved.
    fn save(&self) -> Option<serde_json::Result<String>>;
    /// The states for which `is_in` holds. A state is the number in its name.
    fn active(&self) -> Vec<usize>;
    /// Calls `leaves`.
    fn leaves(&self) -> Vec<usize>;
    /// The variants that `state` returns.
    fn view(&self) -> Vec<usize>;
    /// An argument or local, by its state's `as_…` method.
    fn read(&self, variable: usize) -> Option<u32>;
    /// Calls `next_deadline`, if there is a clock, and counts in ticks.
    fn next_deadline(&self) -> Option<u32>;
    /// Calls `is_finished`.
    fn is_finished(&self) -> bool;
    /// Calls `is_interrupted`.
    fn is_interrupted(&self) -> bool;
}

/// A method with its arguments: an event's index and payload, or a number of ticks.
#[derive(Clone, Copy, Debug)]
pub enum Call {
    /// `handle`
    Handle(usize, u32),
    /// `try_handle`
    TryHandle(usize, u32),
    /// `update`
    Update(u32),
    /// `advance`
    Advance(u32),
}

/// A format to save in.
#[derive(Clone, Copy, Debug)]
pub enum Format {
    /// One that describes itself.
    Json,
    /// One that does not.
    Postcard,
}

impl Format {
    /// Saves and loads.
    pub fn round_trip<M: Serialize + DeserializeOwned>(self, machine: &M) -> M {
        match self {
            Self::Json => {
                let save = serde_json::to_string(machine).expect("a machine saves");
                serde_json::from_str(&save).unwrap_or_else(|error| panic!("{error}: {save}"))
            }
            Self::Postcard => {
                let save = postcard::to_allocvec(machine).expect("a machine saves");
                postcard::from_bytes(&save).unwrap_or_else(|error| panic!("{error}: {save:?}"))
            }
        }
    }
}

/// The interpreter's name for what `try_handle` returns.
pub fn outcome(tried: Result<fsm::Outcome, fsm::Refusal>) -> Outcome {
    match tried {
        Ok(fsm::Outcome::Transitioned) => Outcome::Transitioned,
        Ok(fsm::Outcome::Handled) => Outcome::Handled,
        Ok(fsm::Outcome::Deferred) => Outcome::Deferred,
        Ok(fsm::Outcome::Unhandled) | Err(fsm::Refusal::Unhandled) => Outcome::Unhandled,
        Err(fsm::Refusal::DeferredFull) => Outcome::DeferredFull,
    }
}

/// The numbers of the names that are states'.
pub fn numbers(names: &mut dyn Iterator<Item = &str>) -> Vec<usize> {
    names.filter_map(|name| name.strip_prefix('S')?.parse().ok()).collect()
}

/// The states that a view's variants name.
pub fn numbers_in_view(view: &dyn Debug) -> Vec<usize> {
    numbers(&mut format!("{view:?}").split([' ', ',']))
}

/// Compiles only if the future is `Send`.
pub fn sendable<F: Future + Send>(future: F) -> F {
    future
}
