//! Which features a chart uses, and how densely.

use fastrand::Rng;

use super::second_dice;

bitflags::bitflags! {
    /// What a random chart may use. With none, it is flat, and has only `on Event => State;` rules.
    ///
    /// Without `CONDITIONS` and `CODE`, events and time steps alone decide what it does.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u32 {
        /// States in states, `initial` and `reenter`.
        const NESTING = 1 << 0;
        /// Regions and forks.
        const REGIONS = 1 << 1;
        /// Bodies and `do` blocks that log.
        const CODE = 1 << 2;
        /// Conditions, and whatever else lets the world decide.
        const CONDITIONS = 1 << 3;
        /// `active!`, which alone among conditions needs no `CONDITIONS`.
        const ACTIVE = 1 << 4;
        /// Arguments and locals.
        const DATA = 1 << 5;
        /// Values that are not `Clone`, and `move`.
        const MOVES = 1 << 6;
        /// Events with fields.
        const PAYLOADS = 1 << 7;
        /// `raise!` and signals.
        const RAISES = 1 << 8;
        /// `first on`
        const FIRST = 1 << 9;
        /// `always`
        const ALWAYS = 1 << 10;
        /// `when`, `then` and `update`.
        const FRAMES = 1 << 11;
        /// `while`
        const WHILE = 1 << 12;
        /// `clock`, `after`, `every` and `elapsed!`.
        const TIME = 1 << 13;
        /// `history` and `deep history`.
        const HISTORY = 1 << 14;
        /// `previous`
        const PREVIOUS = 1 << 15;
        /// `final` and `done`.
        const FINALS = 1 << 16;
        /// `match` and `goto`.
        const CHOICES = 1 << 17;
        /// `defer`
        const DEFER = 1 << 18;
        /// `error` and `catch`.
        const ERRORS = 1 << 19;
        /// Machines inside machines.
        const EMBEDDING = 1 << 20;
        /// `async machine`
        const ASYNC = 1 << 21;
        /// serde's derives.
        const SAVING = 1 << 22;
        /// Expressions, patterns and blocks that a `macro_rules!` can pass in.
        const FRAGMENTS = 1 << 23;
        /// Constants and bindings in any case, and associated constants as events.
        const CONSTANTS = 1 << 24;
        /// Standard macros, and closures, async blocks and functions that keep to themselves.
        const EXPRESSIONS = 1 << 25;
        /// Macros, closures, loops and `cfg` around `raise!`, `return` and `?`.
        const WRAPPERS = 1 << 26;
        /// Guards in rules' heads and in arguments, and logs that count them.
        const LOCKS = 1 << 27;
    }
}

impl Features {
    /// The features that vary the Rust in a chart, and not its states and rules.
    pub const RUST: Self = Self::FRAGMENTS
        .union(Self::CONSTANTS)
        .union(Self::EXPRESSIONS)
        .union(Self::WRAPPERS)
        .union(Self::LOCKS);
}

/// The compiler picks other shapes where order cannot be observed, so sparse charts matter too.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub allowed: Features,
    pub features: Features,
    /// Roughly how many states there are.
    pub size: usize,
    /// The percentage of possible bodies that are written.
    pub bodies: u32,
    /// The percentage of rules with a `do` block.
    pub blocks: u32,
    /// The percentage of rules with a condition that they could do without.
    pub conditions: u32,
}

impl Style {
    pub fn choose(rng: &mut Rng, allowed: Features) -> Self {
        let richness = [0, 10, 25, 40, 55, 70, 90][rng.usize(..7)];
        let odds = |feature| match feature {
            Features::NESTING => 85,
            Features::REGIONS => 25 + richness / 2,
            Features::CODE => 45 + richness,
            Features::CONDITIONS => 15 + richness * 3 / 2,
            Features::SAVING => 25,
            Features::ASYNC => 10,
            Features::EMBEDDING => richness / 2,
            _ => richness,
        };
        let structure = (allowed - Features::RUST).iter();
        let mut features: Features = structure.filter(|&f| rng.u32(..100) < odds(f)).collect();
        let mut dice = second_dice(rng);
        features.extend((allowed & Features::RUST).iter().filter(|_| dice.bool()));
        if !features.contains(Features::CONDITIONS) {
            features -= Features::WHILE | Features::CHOICES | Features::ERRORS;
        }
        if !features.contains(Features::CODE) {
            features -= Features::MOVES | Features::LOCKS;
        }
        let size = rng.usize(3..=14);
        let mut density = |choices: [u32; 4]| choices[rng.usize(..4)];
        Self {
            allowed,
            features,
            size,
            bodies: density([5, 20, 50, 90]),
            blocks: density([0, 15, 50, 90]),
            conditions: density([5, 15, 35, 60]),
        }
    }
}
