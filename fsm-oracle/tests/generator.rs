//! The generator keeps the promises that its users rely on.

use fastrand::Rng;
use fsm_oracle::model::ROOT;
use fsm_oracle::world::World;
use fsm_oracle::{Features, Interpreter, Seen, generate};

fn exercise(seed: u64, allowed: Features) -> Seen {
    let chart = generate(seed, allowed);
    let arguments = vec![0; chart.states[ROOT].arguments.len()];
    let mut rng = Rng::with_seed(seed);
    let (mut machine, _) = Interpreter::start(&chart, &arguments, World::default());
    for _ in 0..60 {
        let _ = machine.handle(rng.usize(..chart.events.len()), 1, World::new(rng.u64(..), 3));
        let _ = machine.update(rng.u32(..4), World::new(rng.u64(..), 3));
    }
    machine.seen()
}

#[test]
fn every_call_ends_and_every_feature_occurs() {
    let seen: Seen = (0..400).map(|seed| exercise(seed, Features::all())).collect();
    assert_eq!(Seen::all() - seen, Seen::empty());
}

#[test]
fn a_feature_that_is_not_allowed_is_not_written() {
    let words = [
        (Features::CODE | Features::CONDITIONS, "w."),
        (Features::CONDITIONS | Features::ACTIVE, "if "),
        (Features::REGIONS, "region"),
        (Features::RAISES, "raise!"),
        (Features::TIME, "clock"),
        (Features::HISTORY, "history"),
        (Features::FINALS, "final"),
        (Features::DEFER, "defer"),
        (Features::EMBEDDING, "ChartIn"),
    ];
    for (features, word) in words {
        let occurs = |allowed| (0..200).any(|seed| generate(seed, allowed).source().contains(word));
        assert!(occurs(Features::all()) && !occurs(Features::all() - features), "{word}");
    }
}
