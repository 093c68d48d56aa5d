//! Events that wait: raised ones on the stack, deferred ones in the machine.

use core::ops::Range;

use arrayvec::ArrayVec;

use super::Handling;
use super::limits::exceeded;
use crate::Outcome;

/// Raised items, oldest first. There is seldom more than one, so the oldest stands apart.
pub struct Queue<T, const N: usize> {
    /// `None` only if the queue is empty.
    oldest: Option<T>,
    /// A ring whose slots are written only when first used, so that an unused one costs nothing.
    slots: ArrayVec<Option<T>, N>,
    head: u32,
    behind: u32,
}

impl<T, const N: usize> Default for Queue<T, N> {
    #[inline]
    fn default() -> Self {
        Self { oldest: None, slots: ArrayVec::new(), head: 0, behind: 0 }
    }
}

impl<T, const N: usize> Queue<T, N> {
    #[inline(always)]
    pub fn push(&mut self, item: T, machine: &str) {
        match self.oldest {
            None => self.oldest = Some(item),
            Some(_) => self.push_behind(item, machine),
        }
    }

    #[inline]
    fn push_behind(&mut self, item: T, machine: &str) {
        if self.behind as usize + 1 == N {
            exceeded(machine, "raised too many events at once", "queue");
        }
        match self.slots.get_mut((self.head + self.behind) as usize % N) {
            Some(slot) => *slot = Some(item),
            None => self.slots.push(Some(item)),
        }
        self.behind += 1;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        let item = self.oldest.take()?;
        if self.behind > 0 {
            self.oldest = self.slots.get_mut(self.head as usize).and_then(Option::take);
            (self.head, self.behind) = ((self.head + 1) % N as u32, self.behind - 1);
        }
        Some(item)
    }

    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.oldest.is_none()
    }
}

/// Deferred events, oldest first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kept<Event, const N: usize>(ArrayVec<Event, N>);

impl<Event, const N: usize> Kept<Event, N> {
    pub const EMPTY: Self = Self(ArrayVec::new_const());

    /// Stores the event if that is what the rules chose.
    #[inline]
    pub fn store(
        &mut self,
        handling: Handling<Event, impl Into<&'static str>>,
        machine: &'static str,
    ) -> Handling<Event> {
        let Handling::Keep(event) = handling else { return handling.named() };
        match self.0.try_push(event) {
            Ok(()) => Handling::Taken(Outcome::Deferred),
            Err(full) => Handling::Full(full.element(), machine),
        }
    }

    #[inline]
    #[must_use]
    pub fn has_room(&self) -> bool {
        !self.0.is_full()
    }

    /// Removes the oldest event that is `due`, to offer it again.
    #[inline]
    pub fn take(&mut self, due: &Range<usize>) -> Option<Event> {
        if due.is_empty() { None } else { self.0.pop_at(due.start) }
    }

    /// Puts an event that was deferred again back in its place, and moves past it.
    #[inline]
    pub fn put_back(
        &mut self,
        due: &mut Range<usize>,
        handling: Handling<Event, impl Into<&'static str>>,
    ) {
        if let Handling::Keep(event) = handling {
            self.0.insert(due.start, event);
            due.start += 1;
        } else {
            due.end -= 1;
            handling.outcome();
        }
    }

    /// Adds an event from a save, and tells whether there was room.
    pub(super) fn restore(&mut self, event: Event) -> bool {
        self.0.try_push(event).is_ok()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[must_use]
    pub fn as_slice(&self) -> &[Event] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::Queue;

    #[test]
    fn a_queue_keeps_order_as_it_wraps() {
        let mut queue = Queue::<u32, 3>::default();
        queue.push(0, "M");
        for next in (1..20).step_by(2) {
            queue.push(next, "M");
            queue.push(next + 1, "M");
            assert_eq!([queue.pop(), queue.pop()], [Some(next - 1), Some(next)]);
        }
        assert_eq!([queue.pop(), queue.pop()], [Some(20), None]);
    }
}
