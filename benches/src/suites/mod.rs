//! One module for each subject. A comparison's name starts with its module's.

pub mod charts;
mod crowds;
mod messages;
mod squads;

use crate::harness::Bench;

pub fn run(bench: &mut Bench) {
    charts::run(bench);
    crowds::run(bench);
    messages::run(bench);
    squads::run(bench);
}
