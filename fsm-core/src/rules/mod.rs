//! Transition rules that designers write in TOML.
//!
//! Text is `read` into lists of rules, which are `check`ed and then become a `table`.

mod check;
mod condition;
mod error;
mod file;
mod names;
mod node;
mod read;
mod scope;
mod serde_node;
mod stray_keys;
mod table;

pub use condition::{Condition, Meaning};
pub use error::{RuleError, RuleProblem};
pub use file::RuleFile;
pub use scope::RuleScope;
pub use table::Rules;

/// With these limits, no file takes long to check.
const MAX_BYTES: usize = 256 * 1024;
const MAX_RULES_IN_A_LIST: usize = 256;
const MAX_CONDITIONS_IN_A_RULE: usize = 32;
