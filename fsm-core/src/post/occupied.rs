//! The set of a wheel's buckets that hold something.

use alloc::vec::Vec;

const WORD_BITS: usize = u64::BITS as usize;

/// A set of bucket indices that finds its lowest without a search.
#[derive(Clone)]
pub(super) struct Occupied {
    words: Vec<u64>,
    /// A bit for each word that is not zero.
    summary: u64,
}

impl Occupied {
    pub const NONE: Self = Self { words: Vec::new(), summary: 0 };
    pub const CAPACITY: usize = WORD_BITS * WORD_BITS;

    pub fn grow_to(&mut self, buckets: usize) {
        self.words.resize(buckets.div_ceil(WORD_BITS), 0);
    }

    #[inline]
    pub fn insert(&mut self, index: usize) {
        self.words[index / WORD_BITS] |= 1 << (index % WORD_BITS);
        self.summary |= 1 << (index / WORD_BITS);
    }

    /// Removes an index that is in the set.
    #[inline]
    pub fn remove(&mut self, index: usize) {
        let word = &mut self.words[index / WORD_BITS];
        *word &= !(1 << (index % WORD_BITS));
        self.summary ^= u64::from(*word == 0) << (index / WORD_BITS);
    }

    #[inline]
    pub fn first(&self) -> Option<usize> {
        let word = self.summary.trailing_zeros() as usize;
        Some(word * WORD_BITS + self.words.get(word)?.trailing_zeros() as usize)
    }
}
