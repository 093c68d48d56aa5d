//! What keeps a call finite, and the panics when it cannot go on.

use super::Span;

#[cold]
pub(super) fn exceeded(machine: &str, what: &str, setting: &str) -> ! {
    panic!("`{machine}` {what}; if that is intended, raise `#[fsm({setting} = …)]`")
}

/// For a typestate view, whose machine can be elsewhere only if an older chart saved it.
#[cold]
#[track_caller]
pub fn unforeseen(machine: &str) -> ! {
    panic!(
        "`{machine}` is in a state that its chart rules out here; was it saved by another chart?"
    )
}

/// A value for the outline that stands in for a chart with errors, which is never run.
#[must_use]
pub const fn any<T>() -> T {
    panic!("this chart has errors")
}

/// Counts the steps that a machine takes without coming to rest.
pub struct Steps<const LIMIT: u32> {
    taken: u32,
    late: Span,
}

impl<const LIMIT: u32> Steps<LIMIT> {
    pub const NONE: Self = Self { taken: 0, late: -1 };

    #[inline]
    pub fn count(&mut self, machine: &str) {
        if self.taken == LIMIT {
            exceeded(machine, "took too many steps without settling", "steps");
        }
        self.taken += 1;
    }

    /// Counts a timer, starting afresh if time has passed since the last one.
    #[inline]
    pub fn count_timer(&mut self, late: Span, machine: &str) {
        if late != self.late {
            *self = Self { taken: 0, late };
        }
        self.count(machine);
    }
}
