//! The clocks that states keep.
//!
//! `late` is how long ago the timer that is being handled was due, and zero at other times.

use super::{NEVER, Span};
use crate::Clock;

/// The time left on an `after` or `every` rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timer(pub Span);

impl Timer {
    pub const SPENT: Self = Self(NEVER);

    #[inline]
    #[must_use]
    pub fn after(delay: Span, late: Span) -> Self {
        Self(if delay == NEVER { NEVER } else { delay - late })
    }

    /// # Panics
    /// If the period is zero.
    #[inline]
    #[must_use]
    pub fn every(period: Span, late: Span, machine: &str) -> Self {
        assert!(period > 0, "the period of an `every` rule in `{machine}` must be more than zero");
        Self::after(period, late)
    }

    /// For an `every` that has come due and was not enabled. A period of zero switches it off.
    #[inline]
    #[must_use]
    pub fn after_miss(period: Span, late: Span) -> Self {
        if period > 0 { Self::after(period, late) } else { Self::SPENT }
    }

    /// Tells whether the timer is now due.
    #[inline]
    pub fn tick(&mut self, step: Span) -> bool {
        self.0 != NEVER && self.count_down(step)
    }

    /// As [`tick`](Self::tick), for a timer that is never spent.
    #[inline]
    pub fn count_down(&mut self, step: Span) -> bool {
        self.0 = self.0.wrapping_sub(step);
        self.0 <= 0
    }
}

/// The time spent in a state, for `elapsed!()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stopwatch(pub Span);

impl Stopwatch {
    #[inline]
    pub fn tick(&mut self, step: Span) {
        self.0 = self.0.saturating_add(step);
    }

    #[inline]
    #[must_use]
    pub fn read<C: Clock>(&self, late: Span) -> C {
        C::from_span((self.0 - late).max(0))
    }
}

/// The timer that is due first. Of equals, the one with the lowest number wins.
#[derive(Clone, Copy)]
pub struct Earliest {
    pub left: Span,
    pub timer: usize,
}

impl Earliest {
    pub const NONE: Self = Self { left: NEVER, timer: 0 };

    #[inline]
    pub fn offer(&mut self, timer: usize, left: Span) {
        if left < self.left || (left == self.left && timer < self.timer) {
            *self = Self { left, timer };
        }
    }
}
