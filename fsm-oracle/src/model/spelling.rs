//! The ways to write one thing in Rust. Each variant shows the code that it stands for.

use super::Block;

/// How a pattern names 0, 1 or 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `1`
    Literal,
    /// `ONE`
    Upper,
    /// `kOne`
    Mixed,
    /// `just_one`
    Snake,
    /// `壹`
    Caseless,
    /// `左`, `kMiddle` or `far_right`. No payload has their type.
    Variant,
    /// `kOne` as a `$p:pat`.
    Fragment,
}

/// How `raise!` names what it raises. A signal is always a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raised {
    /// `raise!(E0(2))`
    Variant,
    /// `raise!(ChartEvent::USUAL_0)`
    Constant,
    /// `let event = ChartEvent::E0(2); raise!(event)`
    Value,
}

/// What is done to a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// `$n * 2 % 100`, where `$n` is `value + 3`.
    Double,
    /// `$n.min(40)`, where `$n` is `value + 3`.
    Cap,
    /// Through `format!` and back.
    Format,
    /// Through a closure that says `return`.
    Closure,
}

/// Whether a `return` or a `?` can be seen where it takes effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disguise {
    /// It is written out.
    None,
    /// `ensure!(…)` or `propagate!(…)`
    Macro,
    /// `my::assert!(…)` or `my::dbg!(…)`
    StandardName,
}

/// What follows `return`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returned {
    /// `return;`
    Nothing,
    /// `return Ok(());`
    Ok,
}

/// A statement that does nothing, and after which a `raise!` is still certain.
#[derive(Clone, Copy, Debug)]
pub enum Inert {
    /// `assert!(matches!(…));`
    Assert,
    /// `let _ = format!(…);`
    Format,
    /// A closure that says `?` and `return`.
    Closure,
    /// An async block that says `return`.
    Async,
    /// A function that says `return`.
    Function,
}

/// Statements inside another.
#[derive(Clone, Debug)]
pub struct Nested {
    /// What they stand in.
    pub wrapper: Wrapper,
    /// How often they run, unless they end the block. Only some wrappers can repeat or skip.
    pub times: u32,
    /// The statements.
    pub block: Block,
}

/// What statements can stand in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapper {
    /// `$b:block`
    Fragment,
    /// `for _ in 0..times { … }`
    Loop,
    /// `#[cfg(all())]`, or `#[cfg(any())]` for no times.
    Cfg,
    /// `repeat!(times; …)`
    Macro,
    /// `my::vec![times; …]`
    StandardName,
    /// `assert!({ …; true })`
    StandardMacro,
    /// A `macro_rules!` at the start of the enclosing block, called here. The site names it.
    LocalMacro(u32),
    /// `(0..times).for_each(|_| { … })`
    Closure,
    /// A closure that returns a `Result`, which is ignored.
    TryClosure,
    /// An async block that does the same.
    Async,
    /// A function of the world that does the same. The site names it.
    Function(u32),
}

impl Wrapper {
    /// Whether `return` and `?` end only the statements inside it.
    pub fn catches_returns(self) -> bool {
        matches!(self, Self::Closure | Self::TryClosure | Self::Async | Self::Function(_))
    }
}
