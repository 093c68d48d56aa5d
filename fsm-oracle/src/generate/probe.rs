//! Makes charts whose active states tell exactly what one piece of code has done.
//!
//! An ordinary random chart can reach most of its configurations in many ways, so a verifier that
//! misreads some code seldom rules out a wrong one. Here there is only one way to each.

use fastrand::Rng;

use super::rules::plain;
use super::style::Style;
use super::targets::bare;
use super::{Features, Generator};
use crate::model::{Goal, Kind, Machine, Name, Pattern, Payload, ROOT, Rule, Test, Trigger};

/// How many raises in a row the recorder tells apart.
const MEMORY: usize = 2;

/// A chart with two regions, named `Chart`. In one, each of a few random rules leads to a state of
/// its own. The other records what the rule has raised. The last event resets both.
pub fn probe(seed: u64, features: Features) -> Machine {
    let mut rng = Rng::with_seed(seed);
    let features = features | Features::RAISES | Features::ACTIVE;
    let style = Style { features, conditions: 50, ..Style::choose(&mut rng, features) };
    let mut generator = Generator::new(rng, style, "Chart".to_owned());
    generator.choose_settings();
    generator.chart.events.truncate(2);
    generator.build_probe();
    generator.chart
}

impl Generator {
    fn build_probe(&mut self) {
        self.add_state(None, Kind::State);
        let actor = self.add_state(Some(ROOT), Kind::Region);
        let ready = self.add_state(Some(actor), Kind::State);
        let ends = [(); 3].map(|()| self.add_state(Some(actor), Kind::State));
        // Signals come later, since none can arrive while these rules listen.
        let mut places = ends.map(|_| self.place(ready));
        let patterns = places.each_mut().map(|place| self.pattern(place, false));
        self.chart.signals = vec![Payload::None; 2];

        let recorder = self.add_state(Some(ROOT), Kind::Region);
        let blank = self.add_record(recorder, ready, MEMORY);
        for ((end, mut place), pattern) in ends.into_iter().zip(places).zip(patterns) {
            let trigger = self.vary_trigger(Trigger::On(pattern.expect("there are events")));
            place.sees_states = true;
            let condition = self.optional_condition(&mut place);
            let raises = if self.chance(25) { 1 } else { MEMORY };
            let mut block = Vec::from_iter((0..raises).filter_map(|_| self.raise(&place)));
            if self.sometimes(Features::ERRORS, 40) {
                block.push(self.attempt());
            }
            self.rng.shuffle(&mut block);
            let block = self.vary_block(block);
            self.chart.states[ready].rules.push(Rule {
                condition,
                block,
                ..plain(trigger, towards(&[end]))
            });
        }

        let reset = Pattern::Among(vec![Name::Event(self.chart.events.len())]);
        self.chart.events.push(Payload::None);
        self.chart.states[ROOT]
            .rules
            .push(plain(Trigger::FirstOn(reset), towards(&[ready, blank])));
    }

    /// Adds the state for one sequence of raises, and those for all longer ones.
    fn add_record(&mut self, recorder: usize, ready: usize, room: usize) -> usize {
        let state = self.add_state(Some(recorder), Kind::State);
        if room == 0 {
            return state;
        }
        for name in [Name::Signal(0), Name::Signal(1), Name::Event(0)] {
            let longer = self.add_record(recorder, ready, room - 1);
            let rule = plain(Trigger::On(Pattern::Among(vec![name])), towards(&[longer]));
            // Otherwise the host could write the start of any record itself.
            let condition = vec![Test::Active(ready, false)];
            self.chart.states[state].rules.push(Rule { condition, ..rule });
        }
        state
    }
}

fn towards(states: &[usize]) -> Goal {
    Goal::Target(states.iter().copied().map(bare).collect(), false)
}
