//! What generated code calls. Not for direct use: it changes with the macro.
#![allow(missing_docs)]

mod command;
mod demands;
mod embedding;
mod interruption;
mod limits;
mod marks;
mod queue;
pub mod saving;
mod table;
mod timer;
mod way_back;

pub use crate::clock::{NEVER, Span};
pub use crate::machine::TakesArguments;
pub use command::{Command, Failure, Handling, NeverFull, Reply};
pub use demands::{Chosen, Lent, NoEarlyReturn, checked_step, step};
pub use embedding::{
    Async, ByConversion, ByIdentity, ByIgnoring, CannotFail, Checked, Escalate, Follows,
    NoDoneRuleFor, NotAsync, Route, Routes, Share, fits,
};
pub use interruption::{Call, Poisonable, check_usable, interrupted};
pub use limits::{Steps, any, unforeseen};
pub use marks::{Leaving, Polled};
pub use queue::{Kept, Queue};
pub use table::{Row, outcome_of, outside_table};
pub use timer::{Earliest, Stopwatch, Timer};
pub use way_back::{Remembered, leads_back_to};
