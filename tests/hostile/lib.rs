//! Generated code must give none of these settings anything to say.
#![no_std]
#![no_implicit_prelude]
#![forbid(unsafe_code, missing_docs)]
#![deny(warnings, clippy::pedantic, unused_qualifications, unused_results, unreachable_pub)]

extern crate library;

/// Anything that can be told what happened.
pub trait Log {
    /// Tells it.
    fn note(&mut self, code: u8);
}

/// A value that is not `Clone`.
#[derive(Debug)]
pub struct Token(pub u8);

/// What goes wrong.
#[derive(Clone, Copy, Debug)]
pub struct Fault;

/// What a machine can look at.
#[derive(Clone, Copy, Debug)]
pub struct World<'a> {
    /// Who is near.
    pub near: &'a [u8],
}

fn check(code: u8) -> ::core::result::Result<(), Fault> {
    if code == 0 {
        ::core::result::Result::Err(Fault)
    } else {
        ::core::result::Result::Ok(())
    }
}

::core::include!("chart.rs");

charts!();

/// The same charts, inside a function.
#[allow(unreachable_pub, clippy::too_many_lines)]
pub fn inside_a_function() {
    charts!();
}
