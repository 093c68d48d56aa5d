//! A set of states that needs no allocator, and passes over those outside it 64 at a time.

use crate::runtime::marks::mark;

const BITS: usize = u64::BITS as usize;

/// How many words a set needs for this many states.
#[must_use]
pub const fn words_for(states: usize) -> usize {
    states.div_ceil(BITS)
}

pub(super) struct Set<'a>(pub &'a mut [u64]);

impl Set<'_> {
    #[inline]
    pub fn contains(&self, state: usize) -> bool {
        self.0[state / BITS] >> (state % BITS) & 1 != 0
    }

    /// Whether it is new.
    #[inline]
    pub fn insert(&mut self, state: usize) -> bool {
        mark(self.0, state)
    }

    /// The least member in `start..end`.
    #[inline]
    pub fn first_in(&self, mut start: usize, end: usize) -> Option<usize> {
        while start < end {
            match self.0[start / BITS] >> (start % BITS) {
                0 => start = (start / BITS + 1) * BITS,
                rest => return Some(start + rest.trailing_zeros() as usize).filter(|at| *at < end),
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::{Set, words_for};

    #[test]
    fn members_are_found_across_words() {
        let (members, mut set) = ([1, 63, 64, 192], Set(&mut [0; words_for(193)]));
        assert!(members.iter().all(|member| set.insert(*member) && !set.insert(*member)));
        for (start, end) in (0..=193).flat_map(|start| (0..=193).map(move |end| (start, end))) {
            let least = members.into_iter().find(|member| (start..end).contains(member));
            assert_eq!(set.first_in(start, end), least, "{start}..{end}");
        }
    }
}
