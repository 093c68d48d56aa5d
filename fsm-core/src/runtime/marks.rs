//! Sets of bits that last for one frame or one step.

/// Sets a bit, and tells whether it was clear.
#[inline(always)]
pub(super) fn mark(words: &mut [u64], index: usize) -> bool {
    let (word, bit) = (&mut words[index / 64], 1 << (index % 64));
    let was_clear = *word & bit == 0;
    *word |= bit;
    was_clear
}

/// The states that have been polled in this frame.
pub struct Polled<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Polled<WORDS> {
    #[inline(always)]
    #[must_use]
    pub fn none() -> Self {
        Self([0; WORDS])
    }

    /// Marks a state, and tells whether this is its first time.
    #[inline(always)]
    pub fn insert(&mut self, state: usize) -> bool {
        mark(&mut self.0, state)
    }
}

/// The regions that the rules picked so far in a step will leave.
pub struct Leaving<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Leaving<WORDS> {
    pub const NONE: Self = Self([0; WORDS]);

    /// Marks the regions, unless one of them is marked already.
    #[inline(always)]
    pub fn claim(&mut self, regions: [u64; WORDS]) -> bool {
        let is_free = self.0.iter().zip(regions).all(|(marked, wanted)| marked & wanted == 0);
        if is_free {
            self.0.iter_mut().zip(regions).for_each(|(marked, wanted)| *marked |= wanted);
        }
        is_free
    }
}
