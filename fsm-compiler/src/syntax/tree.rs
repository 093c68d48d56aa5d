//! A chart as it was written. The names follow the grammar in the language reference.
#![allow(missing_docs)]

use proc_macro2::{Ident, Span, TokenTree};
use syn::{Attribute, Generics, Type, Variant, Visibility};

use super::{Code, Pattern};
use crate::diagnostic::Site;

pub struct Machine {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub is_async: bool,
    pub name: Ident,
    pub generics: Generics,
    pub params: Vec<Field>,
    pub settings: Settings,
    pub items: Vec<Item>,
}

#[derive(Default)]
pub struct Settings {
    pub context: Vec<Field>,
    pub events: Option<Events>,
    pub signals: Option<Vec<Variant>>,
    pub clock: Option<Field>,
    pub error: Option<Type>,
    pub asserts: Vec<Assert>,
}

#[derive(Clone)]
pub struct Field {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub name: Ident,
    pub ty: Type,
}

pub enum Events {
    Declared { attrs: Vec<Attribute>, variants: Vec<Variant> },
    Named(Box<Type>),
}

pub struct Item {
    pub attrs: Vec<Attribute>,
    /// The keyword.
    pub span: Span,
    pub kind: ItemKind,
}

pub enum ItemKind {
    State(Box<State>),
    History { name: Ident, deep: bool, default: Option<Box<Rule>> },
    Local { field: Box<Field>, value: Code },
    Body(BodyKind, Code),
    Rule(Box<Rule>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    State,
    Region,
    Final,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    Enter,
    Exit,
    Update,
}

pub struct State {
    pub kind: StateKind,
    pub name: Ident,
    pub params: Vec<Field>,
    pub embed: Option<Embed>,
    pub items: Vec<Item>,
}

pub struct Embed {
    pub is_async: bool,
    pub machine: Type,
    pub site: Site,
    pub args: Vec<Code>,
    pub context: Vec<Code>,
}

pub struct Rule {
    pub trigger: Trigger,
    pub condition: Option<Code>,
    pub moves: Vec<Ident>,
    pub action: Action,
    pub code: Option<Code>,
    /// From the keyword to the end of the condition.
    pub head: Vec<TokenTree>,
    /// From there to the `do` or `;`.
    pub tail: Vec<TokenTree>,
    /// Part of it was malformed and has been left out.
    pub damaged: bool,
}

impl Rule {
    /// Whether its condition, its goal or its blocks mention a name.
    pub fn mentions(&self, name: &Ident) -> bool {
        let word = super::unraw(name);
        let in_code = |code: &Code| code.words.contains_key(&word);
        let in_goal = |goal: &Goal| match goal {
            Goal::Target { paths, .. } => {
                let segments = paths.iter().flat_map(|path| &path.0);
                segments.flat_map(|segment| &segment.args).flatten().any(in_code)
            }
            Goal::Goto(id) => in_code(id),
            Goal::Stay | Goal::Previous(_) => false,
        };
        let in_arm =
            |arm: &Arm| arm.condition.iter().chain(&arm.code).any(in_code) || in_goal(&arm.goal);
        self.condition.iter().chain(&self.code).any(in_code)
            || match &self.action {
                Action::Goal(goal) => in_goal(goal),
                Action::Match { subject, arms } => in_code(subject) || arms.iter().any(in_arm),
            }
    }
}

pub enum Trigger {
    On { pattern: Pattern, first: bool },
    Defer(Pattern),
    Catch(Pattern),
    Done(Option<Pattern>),
    When,
    While { otherwise: Option<Goal> },
    Always,
    Then,
    After(Code),
    Every(Code),
    Initial,
    HistoryDefault,
}

pub enum Action {
    Goal(Goal),
    Match { subject: Code, arms: Vec<Arm> },
}

pub struct Arm {
    pub pattern: Pattern,
    pub condition: Option<Code>,
    pub goal: Goal,
    pub code: Option<Code>,
}

pub enum Goal {
    Stay,
    Target { paths: Vec<Path>, reenter: bool, site: Site },
    Previous(Span),
    Goto(Code),
}

#[derive(Clone)]
pub struct Path(pub Vec<Segment>);

#[derive(Clone)]
pub struct Segment {
    pub name: Ident,
    pub args: Option<Vec<Code>>,
}

pub struct Assert {
    pub kind: ClaimKind,
    pub formula: Formula<Path>,
    /// Everything before the `;`.
    pub tokens: Vec<TokenTree>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimKind {
    Never,
    Reachable,
    AlwaysReachable,
}

pub enum Formula<State> {
    In(State),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}
