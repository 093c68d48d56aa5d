//! Rules, and the events that they hear.

use super::{Block, Spelling, Test, Value};

/// A variant of the events or of the signals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    /// `E0`
    Event(usize),
    /// `G0`
    Signal(usize),
}

/// The fields of a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payload {
    /// `E0`
    None,
    /// `E0(u32)`
    Tuple,
    /// `E0 { n: u32 }`
    Named,
    /// `E0(Token)`
    Token,
}

/// An event or signal with its payload, which a variant without fields ignores.
#[derive(Clone, Copy, Debug)]
pub struct Message(pub Name, pub u32);

/// What follows `on` or `defer`.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// `_`
    Any,
    /// `E0 | E1`
    Among(Vec<Name>),
    /// `E0(variable)`
    Bind(Name, usize),
    /// `E0(2)`
    Equal(Name, u32, Spelling),
    /// `E0(variable @ $p)`, where `$p` is `0 | 2`.
    BindEven(Name, usize),
    /// `ChartEvent::USUAL_0`
    Constant(usize),
    /// Another pattern, as a `$p:pat`.
    Fragment(Box<Pattern>),
}

impl Pattern {
    /// Whether it can match this variant.
    pub fn hears(&self, name: Name) -> bool {
        match self {
            Self::Any => matches!(name, Name::Event(_)),
            Self::Among(names) => names.contains(&name),
            Self::Bind(own, _) | Self::BindEven(own, _) | Self::Equal(own, ..) => *own == name,
            Self::Constant(event) => Name::Event(*event) == name,
            Self::Fragment(inner) => inner.hears(name),
        }
    }

    /// How it writes the payload that it asks for.
    pub fn spelling(&self) -> Option<Spelling> {
        match self {
            Self::Equal(.., spelling) => Some(*spelling),
            Self::Fragment(inner) => inner.spelling(),
            _ => None,
        }
    }
}

/// What follows `catch`.
#[derive(Clone, Copy, Debug)]
pub enum Caught {
    /// `Minor`
    Minor,
    /// `Major(variable)`
    Major(usize),
    /// `variable`
    Any(usize),
}

/// What follows `after` or `every`.
#[derive(Clone, Debug)]
pub enum Delay {
    /// So many ticks.
    Literal(u32),
    /// `value % 4 + 1` ticks.
    Computed(Value),
    /// `$n * 2`, where `$n` is one tick plus so many.
    Doubled(u32),
    /// `w.period(site)` ticks.
    MaybeZero(u32),
}

/// The start of a rule.
#[derive(Clone, Debug)]
pub enum Trigger {
    /// `initial`
    Initial,
    /// `on`
    On(Pattern),
    /// `first on`
    FirstOn(Pattern),
    /// `defer`
    Defer(Pattern),
    /// `when`
    When,
    /// `while`, with its child and its `else`.
    While(usize, Option<Goal>),
    /// `always`
    Always,
    /// `then`
    Then,
    /// `after`
    After(Delay),
    /// `every`
    Every(Delay),
    /// `done`, perhaps with a final and variables for that one's arguments.
    Done(Option<(usize, Vec<usize>)>),
    /// `catch`
    Catch(Caught),
}

/// A rule.
#[derive(Clone, Debug)]
pub struct Rule {
    /// What it waits for.
    pub trigger: Trigger,
    /// All of these must hold.
    pub condition: Vec<Test>,
    /// The variable after `move`.
    pub moves: Option<usize>,
    /// What follows `=>`.
    pub goal: Goal,
    /// Empty where there is no `do`.
    pub block: Block,
}

/// Where a rule goes.
#[derive(Clone, Debug)]
pub enum Goal {
    /// Nowhere.
    Stay,
    /// A state or a fork, and whether it says `reenter`.
    Target(Vec<Path>, bool),
    /// `previous`
    Previous,
    /// `goto([states][w.pick(site, n)])`
    Goto(u32, Vec<usize>),
    /// `match w.pick(site, n) { arms }`, whose last arm is `_`.
    Match(u32, Spelling, Vec<Arm>),
}

impl Goal {
    /// Whether `previous` is among the places that it can go.
    pub fn may_go_back(&self) -> bool {
        match self {
            Self::Match(.., arms) => arms.iter().any(|arm| arm.goal.may_go_back()),
            goal => matches!(goal, Self::Previous),
        }
    }
}

/// An arm of a `match`, whose pattern is its position.
#[derive(Clone, Debug)]
pub struct Arm {
    /// All of these must hold.
    pub guard: Vec<Test>,
    /// Never another `match`.
    pub goal: Goal,
    /// Empty where there is no `do`.
    pub block: Block,
}

/// One target.
#[derive(Clone, Debug)]
pub struct Path {
    /// The state named, or the parent of the history named.
    pub state: usize,
    /// Which of that state's histories.
    pub history: Option<usize>,
    /// The states on the way that take arguments, outermost first.
    pub arguments: Vec<(usize, Vec<Value>)>,
}
