//! Finds a large bucket's earliest entry again after a cancellation, without reading them all.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

use super::bucket::Entry;
use crate::clock::Span;

/// Where an entry is in its bucket. Entries do not move while the bucket lasts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    chunk: u32,
    offset: u32,
}

/// A heap over the entries of one bucket. It catches up when asked, so sending never touches it.
#[derive(Clone, Default)]
pub(super) struct Ranking {
    /// A cancelled entry stays until it comes to the top.
    heap: BinaryHeap<Reverse<(Span, Place)>>,
    /// The entries from here on are not in the heap yet.
    unranked: Place,
}

impl Ranking {
    /// The earliest due time that is not cancelled. `chunk` gives the bucket's chunks by index.
    pub fn earliest<'a, T: 'a>(
        &mut self,
        chunk: impl Fn(usize) -> Option<&'a [Entry<T>]>,
    ) -> Option<Span> {
        let mut next = self.unranked;
        while let Some(entries) = chunk(next.chunk as usize) {
            let new = entries[next.offset as usize..].iter().zip(next.offset..);
            self.heap.extend(new.filter_map(|(entry, offset)| {
                Some(Reverse((entry.pending_due()?, Place { offset, ..next })))
            }));
            self.unranked = Place { offset: entries.len() as u32, ..next };
            next = Place { chunk: next.chunk + 1, offset: 0 };
        }
        loop {
            let &Reverse((due, place)) = self.heap.peek()?;
            if chunk(place.chunk as usize)?[place.offset as usize].item.is_some() {
                return Some(due);
            }
            self.heap.pop();
        }
    }
}
