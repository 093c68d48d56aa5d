//! One module for each subject. A comparison's name starts with its module's.

#[cfg(feature = "bevy")]
mod bevy;
pub mod charts;
mod crowds;
mod messages;
mod sizes;
mod squads;

use crate::harness::Bench;

pub fn run(bench: &mut Bench) {
    #[cfg(feature = "bevy")]
    bevy::run(bench);
    charts::run(bench);
    crowds::run(bench);
    messages::run(bench);
    sizes::run(bench);
    squads::run(bench);
}
