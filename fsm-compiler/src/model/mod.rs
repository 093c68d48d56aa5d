//! A chart with every name resolved: what the checks, the lowering and the diagrams read.

mod attributes;
mod build;
mod chart;
mod code;
mod entry;
mod logic;
mod matcher;
mod memory;
mod message;
mod microstep;
mod naming;
mod resolve_rule;
mod rule;
mod stored;
mod target;
mod tree;

pub use attributes::{Derives, Level, Lint, Lints, Options};
pub(crate) use build::build;
pub use chart::*;
pub use code::{Code, Helper, Name, Use};
pub use entry::{DefaultEntry, Descent, OwnHistory};
pub use logic::Logic;
pub use matcher::{Assumptions, ErrorMatcher, Matcher};
pub use memory::Memory;
pub use message::{Events, Message};
pub use microstep::{Cause, Followers, Subject};
pub use naming::snake_case;
pub use rule::{Arm, Choice, ChoiceId, Ending, Goal, Rule, Trigger};
pub use target::{Target, TargetNode, TransitionScope};

pub use crate::syntax::{ClaimKind, Field, Formula};
