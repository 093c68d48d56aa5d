//! Whole frames of a Bevy `App` with 100,000 sheep, some of which are hit in each frame.

mod by_hand;
mod chart;
mod field;
mod seldom;

use field::{Field, Flock, SHEEP};

use crate::harness::{Bench, Contenders};

pub fn run(bench: &mut Bench) {
    for (place, side) in [("meadow", 200.0), ("pen", 40.0)] {
        let (frames, unit) = (16, "sheep and frame");
        bench.compare(&format!("bevy: {place}, by hand"), (SHEEP * frames, unit), |contenders| {
            let field = Field { side, frames };
            // Short rounds, so that some of them run undisturbed.
            contenders.rounds = 49;
            enter(contenders, "hand-written", field, by_hand::flock(field));
            enter(contenders, "fsm-bevy, `&mut Body`", field, chart::flock(field));
            enter(contenders, "fsm-bevy, `Mut<Body>`", field, chart::exact_flock(field));
            enter(contenders, "hand-written, `fold`", field, by_hand::tuned_flock(field));
        });

        let frames = 8;
        bench.compare(
            &format!("bevy: {place}, seldom_state"),
            (SHEEP * frames, unit),
            |contenders| {
                let field = Field { side, frames };
                enter(contenders, "fsm-bevy", field, chart::flock(field));
                enter(contenders, "fsm-bevy with markers", field, chart::marked_flock(field));
                enter(contenders, "seldom_state", field, seldom::flock(field));
            },
        );
    }
}

fn enter(contenders: &mut Contenders, name: &str, field: Field, flock: impl Flock + 'static) {
    let mut round = field.rounds(flock);
    // Systems are set up in their first frames, which are not measured.
    round();
    contenders.add(name, round);
}
