//! Lookups, for charts whose rules run little code.

use crate::Outcome;

/// Where one event leads from each of up to 16 states, packed into one integer.
#[derive(Clone, Copy)]
pub struct Row<const STATES: usize>(u64);

impl<const STATES: usize> Row<STATES> {
    const BITS: usize = 4;
    /// The narrowest mask may spare a range check.
    const MASK: u64 = STATES.next_power_of_two() as u64 - 1;

    #[must_use]
    pub const fn new(next: [u8; STATES]) -> Self {
        let (mut packed, mut state) = (0, 0);
        while state < STATES {
            packed |= (next[state] as u64) << (state * Self::BITS);
            state += 1;
        }
        Self(packed)
    }

    #[inline(always)]
    #[must_use]
    pub const fn get(self, state: usize) -> u8 {
        (self.0 >> (state * Self::BITS) & Self::MASK) as u8
    }
}

/// Reads `t`, `a` or `_`, which were chosen because their low bits are the outcome's own.
#[inline(always)]
#[must_use]
pub const fn outcome_of(mark: u8) -> Outcome {
    match mark & 3 {
        0 => Outcome::Transitioned,
        1 => Outcome::Handled,
        2 => Outcome::Deferred,
        _ => Outcome::Unhandled,
    }
}

#[cold]
pub fn outside_table() -> ! {
    unreachable!("a row holds only the numbers of states")
}
