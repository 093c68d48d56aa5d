//! Makes valid charts at random.
//!
//! Every call to such a chart ends. A rule that can set itself off again within one call either
//! burns the world's fuel, moves on to a later sibling, or has no target and raises nothing for free.

mod code;
mod probe;
mod rules;
mod states;
mod style;
mod targets;
mod variations;
mod wrappers;

use fastrand::Rng;

use crate::model::{EventSource, Machine, Payload, ROOT, Variable};
pub use probe::probe;
pub use style::Features;
use style::Style;

/// From this seed on, charts have over 128 states, where the compiler writes other code.
const FIRST_LARGE_SEED: u64 = 1_000_000;

/// The chart for a seed, named `Chart`. It uses a random part of the `allowed` features.
pub fn generate(seed: u64, allowed: Features) -> Machine {
    let mut rng = Rng::with_seed(seed);
    let mut style = Style::choose(&mut rng, allowed);
    if seed >= FIRST_LARGE_SEED {
        style.size += 150;
    }
    let mut generator = Generator::new(rng, style, "Chart".to_owned());
    generator.choose_settings();
    generator.finish()
}

/// Dice that follow from others, and leave those as they are.
fn second_dice(rng: &Rng) -> Rng {
    Rng::with_seed(!rng.get_seed())
}

struct Generator {
    rng: Rng,
    /// Dice for variations, so that a seed keeps its states and rules when a new one is added.
    variations: Rng,
    style: Style,
    chart: Machine,
    /// The last site handed out.
    site: u32,
    /// The states whose children may use `previous` and `while`.
    interruptible: Vec<usize>,
    /// Whether the first event, like a signal, may be raised without burning fuel.
    echoes: bool,
}

impl Generator {
    fn new(mut rng: Rng, style: Style, name: String) -> Self {
        let echoes = style.features.contains(Features::RAISES) && rng.bool();
        let has_event_constants = style.features.contains(Features::CONSTANTS);
        let chart = Machine { name, has_event_constants, ..Machine::default() };
        Self {
            variations: second_dice(&rng),
            rng,
            style,
            chart,
            site: 0,
            interruptible: Vec::new(),
            echoes,
        }
    }

    fn choose_settings(&mut self) {
        self.chart.events = (0..self.rng.usize(2..=5)).map(|_| self.payload()).collect();
        if self.varies(Features::CONSTANTS, 40) {
            self.chart.event_source = EventSource::Enum;
        }
        self.chart.has_context =
            self.style.features.intersects(Features::CODE | Features::CONDITIONS);
        self.chart.is_fallible = self.uses(Features::ERRORS);
        self.chart.is_async = self.uses(Features::ASYNC);
        self.chart.is_saved = self.uses(Features::SAVING);
        if self.uses(Features::TIME) {
            self.chart.clock = self.rng.choice(["u32", "u64", "f32", "f64", "Duration"]);
        }
    }

    fn finish(mut self) -> Machine {
        if self.uses(Features::RAISES) {
            self.chart.signals = (0..self.rng.usize(..3)).map(|_| self.payload()).collect();
        }
        if self.sometimes(Features::DEFER, 50) {
            self.chart.kept_limit = Some(self.rng.usize(2..=4));
        }
        self.grow(None, crate::model::Kind::State, self.style.size);
        let states = ROOT..self.chart.states.len();
        states.clone().for_each(|state| self.add_memory(state));
        states.clone().for_each(|state| self.add_data(state));
        states.for_each(|state| self.add_behaviour(state));
        self.chart
    }

    /// A machine that the state can embed.
    fn child(&mut self, state: usize) -> Machine {
        let mut style = self.style;
        style.size = self.rng.usize(2..=style.size.clamp(3, 6));
        style.features.set(Features::EMBEDDING, self.chance(30));
        style
            .features
            .set(Features::FINALS, style.allowed.contains(Features::FINALS) && self.chance(85));
        style.features.set(Features::ERRORS, self.chart.is_fallible && self.chance(75));
        style.features.set(Features::TIME, self.chart.clock.is_some() && self.chance(75));
        // A shared event may have to be `Clone`.
        style.features.remove(Features::MOVES);
        let mut child = Self::new(self.rng.fork(), style, format!("{}In{state}", self.chart.name));
        child.site = self.rng.u32(1..100) * 1000;
        let host = &self.chart;
        child.chart.has_context = host.has_context;
        child.chart.is_saved = host.is_saved;
        child.chart.is_async = host.is_async && self.rng.bool();
        child.chart.is_fallible = child.uses(Features::ERRORS);
        child.chart.clock = host.clock.filter(|_| child.uses(Features::TIME));
        match self.rng.u32(..10) {
            _ if host.events.is_empty() => {}
            0 => {}
            1..4 => {
                child.chart.events = host.events[..self.rng.usize(1..=host.events.len())].into()
            }
            _ => {
                child.chart.events = host.events.clone();
                child.chart.event_source = EventSource::Host(host.event_type());
            }
        }
        child.finish()
    }

    fn payload(&mut self) -> Payload {
        if !self.sometimes(Features::PAYLOADS, 50) {
            Payload::None
        } else if !self.uses(Features::EMBEDDING) && self.sometimes(Features::MOVES, 40) {
            Payload::Token
        } else {
            self.one_of(&[Payload::Tuple, Payload::Named])
        }
    }

    fn uses(&self, features: Features) -> bool {
        self.style.features.contains(features)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn sometimes(&mut self, features: Features, percent: u32) -> bool {
        self.uses(features) && self.chance(percent)
    }

    /// Makes something with the dice for variations.
    fn aside<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let rng = std::mem::replace(&mut self.rng, self.variations.fork());
        let made = make(self);
        self.rng = rng;
        made
    }

    /// As `sometimes`, with the dice for variations.
    fn varies(&mut self, features: Features, percent: u32) -> bool {
        self.aside(|this| this.sometimes(features, percent))
    }

    fn vary<T>(
        &mut self,
        features: Features,
        percent: u32,
        make: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.varies(features, percent).then(|| self.aside(make))
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn any_state(&mut self) -> usize {
        self.rng.usize(ROOT + 1..self.chart.states.len())
    }

    fn site(&mut self) -> u32 {
        self.site += 1;
        self.site
    }

    fn variable(&mut self, variable: Variable) -> usize {
        let index = self.chart.variables.len();
        self.chart.variables.push(variable);
        // At the top of a `catch`, only a name in lower case binds.
        let has_any_case =
            !matches!(variable, Variable::Number | Variable::Token | Variable::Fault);
        if has_any_case && self.varies(Features::CONSTANTS, 30) {
            self.chart.caseless.insert(index);
            self.chart.has_unused_names = true;
        }
        index
    }
}
