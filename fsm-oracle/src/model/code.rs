//! The Rust in a chart. Each variant shows the code that it stands for; `w` is the world.

use super::Name;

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
}

/// An expression.
#[derive(Clone, Copy, Debug)]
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
}

/// One link in a condition's chain of `&&`.
#[derive(Clone, Copy, Debug)]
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
    /// `let Some(variable) = w.offer(site)`
    Let(usize, u32),
    /// `elapsed!() >= ticks`
    Waited(u32),
}

/// A statement.
#[derive(Clone, Debug)]
pub enum Statement {
    /// `w.log(site, &[values])`
    Log(u32, Vec<Value>),
    /// `*variable = value`
    Assign(usize, Value),
    /// `raise!(Name(payload))`, inside `if w.spend(site)` where there is a site.
    Raise(Name, u32, Option<u32>),
    /// `w.attempt(site)?`
    Attempt(u32),
    /// `if w.test(site) { return }`
    MaybeReturn(u32),
    /// `w.burn()`
    Burn,
    /// `pause().await`
    Pause,
}
