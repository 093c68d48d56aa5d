// The pages link by label, as in `[text][proofs.md]`, and end with the files that the labels stand
// for on GitHub. Markdown takes the first definition of a label, so rustdoc is given its own first.
// Doc tests go without them, to keep their line numbers.
#![cfg_attr(all(doc, not(doctest)), doc = include_str!("links.md"))]
#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(doc)]
pub mod manual;

pub use fsm_core::*;
#[doc(hidden)]
pub use fsm_macros::{compile as __compile, document as __document};

/// Compiles statecharts to enums and `match`.
///
#[cfg_attr(all(doc, not(doctest)), doc = include_str!("links.md"))]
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
