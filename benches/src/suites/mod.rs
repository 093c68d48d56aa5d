//! One module for each subject. A comparison's name starts with its module's.

mod messages;

use crate::harness::Bench;

pub fn run(bench: &mut Bench) {
    messages::run(bench);
}
