//! A chart as plain data. States and variables are named by their index in the [`Machine`].

mod code;
mod rule;
mod spelling;
mod tree;

use std::collections::BTreeSet;

pub use code::{Block, Statement, Test, Value, Variable};
pub use rule::{Arm, Caught, Delay, Goal, Message, Name, Path, Pattern, Payload, Rule, Trigger};
pub use spelling::{Disguise, Inert, Nested, Operation, Raised, Returned, Spelling, Wrapper};
pub use tree::Scope;

/// The index of the machine itself among its states.
pub const ROOT: usize = 0;

/// What the events carry that associated constants stand for.
pub const USUAL_PAYLOAD: u32 = 1;

/// One `machine`.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// The name of its type.
    pub name: String,
    /// The machine itself, then its states in written order.
    pub states: Vec<State>,
    /// Every argument, local and binding.
    pub variables: Vec<Variable>,
    /// The variables whose names have no case.
    pub caseless: BTreeSet<usize>,
    /// Whether its code may leave a name unused that has no underscore.
    pub has_unused_names: bool,
    /// The sites that read the world through a guard.
    pub locked: BTreeSet<u32>,
    /// What each event carries.
    pub events: Vec<Payload>,
    /// What each signal carries.
    pub signals: Vec<Payload>,
    /// Where its event type is declared.
    pub event_source: EventSource,
    /// Whether that type has an associated constant for each event.
    pub has_event_constants: bool,
    /// The type of its time step.
    pub clock: Option<&'static str>,
    /// Whether it is lent a [`World`](crate::world::World).
    pub has_context: bool,
    /// Whether it declares `error`.
    pub is_fallible: bool,
    /// Whether it is an `async machine`.
    pub is_async: bool,
    /// Whether it derives serde's traits.
    pub is_saved: bool,
    /// Its `deferred` setting.
    pub kept_limit: Option<usize>,
}

/// Where an event type is declared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum EventSource {
    /// In `events { … }`.
    #[default]
    Chart,
    /// In an enum beside the chart, whose variants `fsm!` cannot see.
    Enum,
    /// By the host, under this name.
    Host(String),
}

/// The keyword that declares a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// `state`, or the machine.
    #[default]
    State,
    /// `region`
    Region,
    /// `final`
    Final,
}

/// A state, a region, a final or the machine.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// Its keyword.
    pub kind: Kind,
    /// Only the machine has none.
    pub parent: Option<usize>,
    /// In written order.
    pub children: Vec<usize>,
    /// The variables that it is entered with.
    pub arguments: Vec<usize>,
    /// The variables that it declares, with their first values.
    pub locals: Vec<(usize, Value)>,
    /// Empty where there is no `enter` body.
    pub enter: Block,
    /// Empty where there is no `exit` body.
    pub exit: Block,
    /// Empty where there is no `update` body.
    pub update: Block,
    /// Its histories.
    pub histories: Vec<History>,
    /// Its `initial`, `while` and `defer` items too, in written order.
    pub rules: Vec<Rule>,
    /// The machine that it embeds, with the arguments for that.
    pub embedded: Option<(Machine, Vec<Value>)>,
    /// Whether its children are written before its other items.
    pub children_first: bool,
}

impl State {
    /// Its arguments and locals.
    pub fn data(&self) -> Vec<usize> {
        self.arguments.iter().copied().chain(self.locals.iter().map(|local| local.0)).collect()
    }

    /// The data that its `as_…` method shows. That of a host shows the child instead.
    pub fn shown_data(&self) -> Vec<usize> {
        if self.embedded.is_some() { Vec::new() } else { self.data() }
    }
}

/// A `history` or `deep history`.
#[derive(Clone, Debug)]
pub struct History {
    /// Whether it restores every level.
    pub is_deep: bool,
    /// Where it goes before the first visit.
    pub default: Option<(Vec<Path>, Block)>,
}
