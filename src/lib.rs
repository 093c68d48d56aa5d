#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(doctest)]
mod manual;

pub use fsm_core::*;
#[doc(hidden)]
pub use fsm_macros::{compile as __compile, document as __document};

/// Compiles statecharts to enums and `match`.
#[doc = include_str!("../docs/language.md")]
#[macro_export]
macro_rules! fsm {
    // Passing `$crate` lets the dependency be renamed or re-exported.
    ($($chart:tt)*) => {
        #[cfg(not(doc))]
        $crate::__compile! { $crate; $($chart)* }
        // Only rustdoc pays for the transition tables.
        #[cfg(doc)]
        $crate::__document! { $crate; $($chart)* }
    };
}
