//! The chart, its states and their data.

use std::ops::{Index, IndexMut};

use proc_macro2::Ident;
use syn::{Attribute, Generics, Type, Variant, Visibility};

use super::{Assumptions, ClaimKind, Code, Derives, Events, Field, Formula, Lints, Options, Rule};
use crate::diagnostic::Site;
use crate::syntax::BodyKind;

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident indexes $field:ident: $item:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub usize);

        impl Index<$id> for Chart {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0]
            }
        }

        impl IndexMut<$id> for Chart {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0]
            }
        }
    )*};
}

ids! {
    /// States are numbered in written order, so a state's descendants follow it directly.
    StateId indexes states: State;
    /// Rules are numbered in written order.
    RuleId indexes rules: Rule;
    /// A `history`.
    HistoryId indexes histories: History;
    /// An argument or a local.
    DataId indexes data: Data;
}

/// The machine itself, as the outermost state.
pub const ROOT: StateId = StateId(0);

/// One `machine`.
pub struct Chart {
    /// Its visibility, which all generated items share.
    pub vis: Visibility,
    /// Attributes for the struct, without derives and our own.
    pub attrs: Vec<Attribute>,
    /// What it derives.
    pub derives: Derives,
    /// `#[fsm(…)]`
    pub options: Options,
    /// Whether it is an `async machine`.
    pub is_async: bool,
    /// Its generic parameters and `where` clause.
    pub generics: Generics,
    /// `context`
    pub context: Vec<Field>,
    /// `clock`
    pub clock: Option<Field>,
    /// `error`
    pub error: Option<Type>,
    /// `events`
    pub events: Events,
    /// `signals`
    pub signals: Vec<Variant>,
    /// Who is told of each step.
    pub observer: Option<Observer>,
    /// Indexed by [`StateId`].
    pub states: Vec<State>,
    /// Indexed by [`RuleId`].
    pub rules: Vec<Rule>,
    /// Indexed by [`HistoryId`].
    pub histories: Vec<History>,
    /// Indexed by [`DataId`].
    pub data: Vec<Data>,
    /// `assert`
    pub claims: Vec<Claim>,
    /// What it takes names in patterns to be.
    pub assumptions: Assumptions,
    /// Every state or history that a rule or claim names, with the token that names it.
    pub references: Vec<(super::TargetNode, Ident)>,
    /// Names that should be a state's and are not, for an editor to complete.
    pub unknown_states: Vec<Ident>,
    /// The same for events and signals.
    pub unknown_messages: Vec<Ident>,
}

/// Who is told of each step.
pub enum Observer {
    /// `#[fsm(observer = …)]`
    Given(Box<Code>),
    /// `#[fsm(trace)]`
    Tracing(proc_macro2::Span),
}

/// The keyword that declares a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `machine`
    Machine,
    /// `state`
    State,
    /// `region`
    Region,
    /// `final`
    Final,
}

/// A state, a region, a final or the machine.
pub struct State {
    /// As written.
    pub name: Ident,
    /// Its variant of the id enum: the name, prefixed by its parents' until it is unique.
    pub id_name: Ident,
    /// Its keyword.
    pub kind: Kind,
    /// Its doc comments.
    pub docs: Vec<Attribute>,
    /// Its own lint levels.
    pub lints: Lints,
    /// `None` for the machine.
    pub parent: Option<StateId>,
    /// In written order.
    pub children: Vec<StateId>,
    /// The first id after its descendants.
    pub end: StateId,
    /// How many rules are written before it.
    pub rules_before: usize,
    /// Its arguments, then its locals.
    pub data: Vec<DataId>,
    /// How many arguments it takes.
    pub arity: usize,
    /// `enter`
    pub enter: Option<Code>,
    /// `exit`
    pub exit: Option<Code>,
    /// `update`
    pub update: Option<Code>,
    /// The rules that it holds, `initial` among them, in written order.
    pub rules: Vec<RuleId>,
    /// The histories that it holds.
    pub histories: Vec<HistoryId>,
    /// The machine inside it.
    pub embed: Option<Embed>,
    /// Whether its code uses `elapsed!()`.
    pub has_stopwatch: bool,
}

impl State {
    /// One of its bodies.
    pub fn body(&self, kind: BodyKind) -> Option<&Code> {
        match kind {
            BodyKind::Enter => self.enter.as_ref(),
            BodyKind::Exit => self.exit.as_ref(),
            BodyKind::Update => self.update.as_ref(),
        }
    }
}

/// `= Machine(arguments) with (context)`
pub struct Embed {
    /// `= async Machine`
    pub is_async: bool,
    /// The machine's type.
    pub machine: Type,
    /// Where that is written.
    pub site: Site,
    /// Its arguments.
    pub args: Vec<Code>,
    /// Its context.
    pub context: Vec<Code>,
}

/// A `history`.
pub struct History {
    /// As written.
    pub name: Ident,
    /// The state that it remembers the inside of.
    pub parent: StateId,
    /// `deep history`
    pub deep: bool,
    /// Where it goes before the first visit.
    pub default: Option<RuleId>,
}

/// An argument or a local.
pub struct Data {
    /// The state that it lives in.
    pub owner: StateId,
    /// Its name and type.
    pub field: Field,
    /// A local's first value.
    pub value: Option<Code>,
}

/// An `assert`.
pub struct Claim {
    /// `never`, `reachable` or `always reachable`.
    pub kind: ClaimKind,
    /// What it is about.
    pub formula: Formula<StateId>,
    /// As written.
    pub text: String,
    /// Where it is.
    pub site: Site,
}
