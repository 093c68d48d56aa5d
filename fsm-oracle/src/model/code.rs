//! The Rust in a chart. Each variant shows the code that it stands for; `w` is the world.

use super::{Disguise, Inert, Message, Nested, Operation, Raised, Returned, Spelling};
use crate::world::Hold;

/// A body or `do` block.
pub type Block = Vec<Statement>;

/// What a name in code refers to. Each holds a `u32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// An argument or local of type `u32`.
    Number,
    /// An argument or local of type `Token`.
    Token,
    /// A `u32` that a pattern binds.
    Bound,
    /// A `Token` that a pattern moves out of an event.
    BoundToken,
    /// A `Token` that a pattern binds with `ref`.
    BorrowedToken,
    /// A final's argument that a `done` pattern names.
    FinalArgument,
    /// An error that a `catch` pattern binds.
    Fault,
    /// A guard that a `let` condition binds.
    Guard(Hold),
}

/// An expression.
#[derive(Clone, Debug)]
pub enum Value {
    /// `7`
    Constant(u32),
    /// `*v3`
    Read(usize),
    /// `v3`, a token by value.
    Take(usize),
    /// `w.roll(site)`
    Roll(u32),
    /// `w.draw(site)`
    Draw(u32),
    /// `elapsed!().ticks()`
    Elapsed,
    /// `dt.ticks()`
    Step,
    /// `u32::from(active!(S3))`
    Active(usize),
    /// `format!("{v3}")`, parsed again.
    Captured(usize),
    /// `w.guards(hold)`, only where the reference says that none is alive.
    Guards(Hold),
    /// Another value, with something done to it.
    Through(Operation, Box<Value>),
}

impl Value {
    /// The variable that it reads and leaves in place.
    pub fn reads(&self) -> Option<usize> {
        match self {
            Self::Read(variable) | Self::Captured(variable) => Some(*variable),
            Self::Through(_, inner) => inner.reads(),
            _ => None,
        }
    }
}

/// One link in a condition's chain of `&&`.
#[derive(Clone, Debug)]
pub enum Test {
    /// `true`
    True,
    /// `w.test(site)`
    Chance(u32),
    /// `w.has_fuel()`
    Fuel,
    /// `active!(S3)`, or its negation.
    Active(usize, bool),
    /// `value & 1 == 0`
    Even(Value),
    /// `let Some(variable) = w.offer(site)`, or `w.try_lock` for a guard.
    Let(usize, u32),
    /// `elapsed!() >= ticks`
    Waited(u32),
    /// `let number = w.pick(site, 3)`
    Is(u32, u32, Spelling),
    /// `matches!(w.pick(site, 3), number)`
    Matches(u32, u32, Spelling),
    /// `one || other`, as a `$c:expr`.
    Any(Vec<Test>),
    /// `!test`
    Not(Box<Test>),
}

/// A statement.
#[derive(Clone, Debug)]
pub enum Statement {
    /// `w.log(site, &[values])`
    Log(u32, Vec<Value>),
    /// `*variable = value`
    Assign(usize, Value),
    /// `raise!(Name(payload))`, inside `if w.spend(site)` where there is a site.
    Raise(Message, Raised, Option<u32>),
    /// `w.attempt(site)?`
    Attempt(u32, Disguise),
    /// `if let Err(fault) = w.attempt(site) { return Err(fault) }`
    MaybeFail(u32),
    /// `if w.test(site) { return }`
    MaybeReturn(u32, Returned, Disguise),
    /// `w.burn()`
    Burn,
    /// `pause().await`
    Pause,
    /// Code without any effect.
    Inert(Inert),
    /// Statements in a macro, a closure or the like.
    Nested(Nested),
}

impl Statement {
    /// Whether it holds an `.await`.
    pub fn awaits(&self) -> bool {
        match self {
            Self::Nested(nested) => nested.block.iter().any(Self::awaits),
            other => matches!(other, Self::Pause),
        }
    }
}
