//! The `squad` example's two ways of cooperating, on the same incidents.

#[path = "../../../examples/squad/battle.rs"]
mod battle;
#[path = "../../../examples/squad/blackboard.rs"]
mod blackboard;
#[path = "../../../examples/squad/messages.rs"]
mod messages;

use std::time::Duration;

use battle::{Army, Incident, SQUAD_SIZE};
use fastrand::Rng;

use crate::harness::{Bench, mix};

const FRAME: Duration = Duration::from_millis(16);
const UPDATES: usize = 6_000_000;

pub fn run(bench: &mut Bench) {
    for period in [600, 60, 1] {
        for squads in [1, 100, 3_334, 33_334] {
            let soldiers = squads * SQUAD_SIZE;
            let frames = (UPDATES / soldiers).max(60);
            let name = format!("squads: {soldiers} soldiers, an incident every {period} frames");
            bench.compare(&name, (frames * soldiers, "soldier and frame"), |contenders| {
                contenders.add("messages", fight::<messages::ByMessages>(squads, frames, period));
                contenders
                    .add("blackboard", fight::<blackboard::ByBlackboard>(squads, frames, period));
            });
        }
    }
}

/// Once in `period` frames in each squad, by turns, a random soldier is killed and his recruit arrives.
fn fight<A: Army>(squads: usize, frames: usize, period: usize) -> impl FnMut() -> u64 {
    let (mut army, mut rng) = (A::muster(squads), Rng::with_seed(1));
    for squad in 0..squads {
        army.tell(squad * SQUAD_SIZE + rng.usize(..SQUAD_SIZE), Incident::SeesPlayer);
    }
    army.frame(FRAME);
    let mut vacant = vec![None; squads];
    let mut turns = (0..period).cycle();
    move || {
        let mut checksum = 0;
        for turn in turns.by_ref().take(frames) {
            for squad in (turn..squads).step_by(period) {
                if let Some(seat) = vacant[squad].take() {
                    army.tell(seat, Incident::Arrived);
                } else {
                    let seat = vacant[squad].insert(squad * SQUAD_SIZE + rng.usize(..SQUAD_SIZE));
                    army.tell(*seat, Incident::Killed);
                }
            }
            for &(seat, act) in army.frame(FRAME) {
                checksum = mix(checksum, (seat * 3 + act as usize) as u64);
            }
        }
        let states = (0..squads * SQUAD_SIZE).step_by(7).flat_map(|seat| army.doing(seat).bytes());
        states.fold(checksum, |checksum, byte| mix(checksum, byte.into()))
    }
}
