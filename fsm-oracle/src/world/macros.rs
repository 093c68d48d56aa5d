//! Macros whose calls do not show what they do.

/// Returns, perhaps with a value, unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($holds:expr $(, $value:expr)?) => {
        if !$holds {
            return $($value)?;
        }
    };
}

/// Applies `?`.
#[macro_export]
macro_rules! propagate {
    ($result:expr) => {
        $result?
    };
}

/// Runs statements so many times.
#[macro_export]
macro_rules! repeat {
    ($times:literal; $($statements:tt)*) => {
        for _ in 0..$times {
            $($statements)*
        }
    };
}

/// The same macros under the names of standard ones, which neither return nor repeat.
pub mod my {
    pub use crate::{ensure as assert, propagate as dbg, repeat as vec};
}
