//! Constants and unit variants whose case does not tell them from bindings.

#![allow(missing_docs, reason = "each constant is the number that it names")]
#![allow(non_upper_case_globals, non_camel_case_types, reason = "the case is what is tested")]

pub use Side::*;

pub const ZERO: u32 = 0;
pub const ONE: u32 = 1;
pub const TWO: u32 = 2;

pub const kZero: u32 = 0;
pub const kOne: u32 = 1;
pub const kTwo: u32 = 2;

pub const just_zero: u32 = 0;
pub const just_one: u32 = 1;
pub const just_two: u32 = 2;

pub const 零: u32 = 0;
pub const 壹: u32 = 1;
pub const 贰: u32 = 2;

#[derive(Clone, Copy)]
pub enum Side {
    左,
    kMiddle,
    far_right,
}

/// The variants that stand for 0, 1 and 2.
pub const SIDES: [Side; 3] = [左, kMiddle, far_right];
