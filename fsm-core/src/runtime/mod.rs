//! What generated code calls. Not for direct use: it changes with the macro.
#![allow(missing_docs)]

mod command;
mod embedding;
mod limits;
mod queue;
mod timer;

pub use crate::clock::{NEVER, Span};
pub use command::{Command, Failure, Handling, Reply};
pub use embedding::{
    ByConversion, ByIdentity, ByIgnoring, CannotFail, Escalate, Follows, Route, Routes, Share,
};
pub use limits::{Polled, Steps, any, interrupted};
pub use queue::{Kept, Queue};
pub use timer::{Earliest, Stopwatch, Timer};
