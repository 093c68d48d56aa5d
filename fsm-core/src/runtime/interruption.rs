//! A panic or a dropped future leaves a step half run, so the machine then refuses all further use.

use core::fmt::{self, Debug};

use crate::Machine;

/// One call to a machine. If it is dropped before its [`end`](Self::end), the machine is poisoned.
///
/// Only unwinding and a dropped future run the destructor, so a call that ends does no work here.
pub struct Call<'a, M: Machine> {
    pub machine: &'a mut M,
}

impl<'a, M: Machine> Call<'a, M> {
    #[inline(always)]
    pub fn begin(machine: &'a mut M) -> Self {
        Self { machine }
    }

    #[inline(always)]
    pub fn end(self) {
        core::mem::forget(self);
    }
}

impl<M: Machine> Drop for Call<'_, M> {
    #[inline(always)]
    fn drop(&mut self) {
        self.machine.poison();
    }
}

/// # Panics
/// If the machine was interrupted.
#[inline(always)]
pub fn check_usable<M: Machine>(machine: &M) {
    if machine.is_interrupted() {
        interrupted(M::CHART.name)
    }
}

#[cold]
#[track_caller]
pub fn interrupted(machine: &str) -> ! {
    panic!("`{machine}` cannot be used again: a panic or a dropped future interrupted it")
}

/// A state that can be lost. The mark is a spare value of the enum, so it takes no space.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Poisonable<State>(Option<State>);

impl<State> Poisonable<State> {
    #[inline(always)]
    pub const fn new(state: State) -> Self {
        Self(Some(state))
    }

    #[inline(always)]
    pub fn set(&mut self, state: State) {
        self.0 = Some(state);
    }

    /// Each public method checks the machine first, so the optimiser drops this test.
    #[inline(always)]
    pub fn get(&self) -> State
    where
        State: Copy,
    {
        match self.0 {
            Some(state) => state,
            None => lost(),
        }
    }

    #[inline(always)]
    pub fn poison(&mut self) {
        self.0 = None;
    }

    #[inline(always)]
    pub fn is_poisoned(&self) -> bool {
        self.0.is_none()
    }
}

#[cold]
fn lost() -> ! {
    panic!("a machine cannot be used again: a panic or a dropped future interrupted it")
}

impl<State: Debug> Debug for Poisonable<State> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(state) => state.fmt(f),
            None => f.write_str("<interrupted>"),
        }
    }
}
