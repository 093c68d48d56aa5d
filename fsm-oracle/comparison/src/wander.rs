//! Random runs that only collect what happens, for testing what the compiler says cannot.

use std::collections::BTreeSet;

use fastrand::Rng;
use fsm_oracle::Interpreter;
use fsm_oracle::model::{Machine, ROOT};
use fsm_oracle::world::World;

use crate::run::{MOST_FUEL, random_call};
use crate::{Call, Start};

/// Sets of active states, without the machine itself.
pub type Configurations = BTreeSet<Vec<usize>>;

/// What some runs of one chart have shown.
#[derive(Default)]
pub struct Sightings {
    /// Where calls have ended.
    pub configurations: Configurations,
    /// The sites that have logged.
    pub sites: BTreeSet<u32>,
    /// Whether a run was cut short because it came near the `queue` or `steps` limit.
    pub has_overflowed: bool,
}

const CALLS: usize = 40;

impl Sightings {
    /// Adds a run of the compiled chart, or of the interpreter if there is none.
    pub fn wander(&mut self, chart: &Machine, compiled: Option<Start>, seed: u64) {
        let mut rng = Rng::with_seed(seed);
        let arguments: Vec<_> =
            chart.states[ROOT].arguments.iter().map(|_| rng.u32(..100)).collect();
        let new_world = |rng: &mut Rng| World::new(rng.u64(..), rng.u32(..=MOST_FUEL));
        let mut world = new_world(&mut rng);
        // The interpreter goes first, to spare the compiled chart the calls in which it would panic.
        let (mut oracle, started) = Interpreter::start(chart, &arguments, world.clone());
        self.has_overflowed |= oracle.has_overflowed();
        if started.is_err() || oracle.has_overflowed() {
            return;
        }
        let mut subject = compiled.map(|start| start(&arguments, &mut world).unwrap());
        // Only a burst of one event is likely to fill the store of deferred ones.
        let repeats = if seed % 4 == 3 { 85 } else { 0 };
        let mut call = random_call(chart, &mut rng);
        for _ in 0..CALLS {
            let mut active =
                subject.as_ref().map_or_else(|| oracle.active(), |subject| subject.active());
            active.retain(|state| *state != ROOT);
            self.configurations.insert(active);
            self.sites.extend(oracle.world().entries().iter().map(|(site, _)| site));

            if rng.u32(..100) >= repeats {
                call = random_call(chart, &mut rng);
            }
            let mut world = new_world(&mut rng);
            let _fault = match call {
                Call::Handle(event, payload) | Call::TryHandle(event, payload) => {
                    oracle.handle(event, payload, world.clone()).map(drop)
                }
                Call::Update(ticks) => oracle.update(ticks, world.clone()),
                Call::Advance(ticks) => oracle.advance(ticks, world.clone()),
            };
            self.has_overflowed |= oracle.has_overflowed();
            if oracle.has_overflowed() || (matches!(call, Call::Handle(..)) && oracle.was_full()) {
                return;
            }
            let _fault = subject.as_mut().map(|subject| subject.call(call, &mut world));
        }
    }
}
