//! A list of entries in the order sent, whose memory follows its length.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::hint::black_box;
use core::{iter, mem};

use super::Ticket;
use super::ranking::Ranking;
use crate::clock::{NEVER, Span};

const CHUNK_BYTES: usize = 2048;
const CACHE_LINE_BYTES: usize = 64;
const PREFETCHED_CHUNKS: usize = 16;

/// An item that waits for its time.
#[derive(Clone)]
pub(super) struct Entry<T> {
    pub ticket: Ticket,
    /// `None` once cancelled. The entry stays until a sweep, so that cancelling moves nothing.
    pub item: Option<T>,
}

impl<T> Entry<T> {
    /// Moving entries with this is faster than `drain`, which copies each in overlapping pieces.
    #[inline]
    pub fn take(&mut self) -> Self {
        Self { ticket: self.ticket, item: self.item.take() }
    }

    /// Its due time, unless it has been cancelled.
    pub fn pending_due(&self) -> Option<Span> {
        self.item.is_some().then_some(self.ticket.due)
    }
}

pub(super) type Chunk<T> = Vec<Entry<T>>;

/// Emptied chunks. The latest is used first, because it is still in the cache.
pub(super) struct Spares<T>(Vec<Chunk<T>>);

impl<T> Clone for Spares<T> {
    fn clone(&self) -> Self {
        Self::NONE
    }
}

impl<T> Spares<T> {
    pub const NONE: Self = Self(Vec::new());
    const CHUNK_LEN: usize = CHUNK_BYTES.div_ceil(size_of::<Entry<T>>());

    #[inline]
    pub fn put(&mut self, mut emptied: Chunk<T>) {
        emptied.clear();
        if emptied.capacity() == Self::CHUNK_LEN {
            self.0.push(emptied);
        }
    }

    /// Frees the chunks beyond those that hold this many entries.
    #[inline]
    pub fn limit(&mut self, entries: usize) {
        self.0.truncate(entries / Self::CHUNK_LEN);
    }

    #[inline]
    fn take(&mut self) -> Chunk<T> {
        self.0.pop().unwrap_or_else(|| Vec::with_capacity(Self::CHUNK_LEN))
    }
}

/// Stored in chunks of one size, so that growing copies nothing.
#[derive(Clone)]
pub(super) struct Bucket<T> {
    full: Vec<Chunk<T>>,
    last: Chunk<T>,
    /// The earliest due time that is not cancelled.
    earliest: Span,
    /// Made when the earliest entry is cancelled, if there is more than one chunk.
    ranking: Option<Box<Ranking>>,
}

impl<T> Default for Bucket<T> {
    fn default() -> Self {
        Self { full: Vec::new(), last: Vec::new(), earliest: NEVER, ranking: None }
    }
}

impl<T> Bucket<T> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.last.is_empty()
    }

    pub fn earliest(&self) -> Span {
        self.earliest
    }

    /// Whether the next entry starts a chunk, as the first one does.
    #[inline(always)]
    pub fn needs_chunk(&self) -> bool {
        self.last.len() == self.last.capacity()
    }

    /// The chunk to push to, which has room. The caller must push an entry that is due at `due`.
    #[inline(always)]
    pub fn tail(&mut self, due: Span, spares: &mut Spares<T>) -> &mut Chunk<T> {
        if self.needs_chunk() {
            self.start_chunk(spares);
        }
        self.earliest = self.earliest.min(due);
        &mut self.last
    }

    #[cold]
    fn start_chunk(&mut self, spares: &mut Spares<T>) {
        let filled = mem::replace(&mut self.last, spares.take());
        if !filled.is_empty() {
            self.full.push(filled);
        }
    }

    /// Takes an entry's item. Cancelling the last pending one leaves the bucket empty.
    pub fn cancel(&mut self, ticket: Ticket, spares: &mut Spares<T>) -> Option<T> {
        let item = self.find(ticket)?.item.take()?;
        if ticket.due == self.earliest {
            match self.find_earliest() {
                Some(due) => self.earliest = due,
                None => spares.put(mem::take(self).last),
            }
        }
        Some(item)
    }

    fn find_earliest(&mut self) -> Option<Span> {
        if self.full.is_empty() {
            return self.last.iter().filter_map(Entry::pending_due).min();
        }
        let chunk = |index| self.full.iter().chain([&self.last]).nth(index).map(Vec::as_slice);
        self.ranking.get_or_insert_default().earliest(chunk)
    }

    fn find(&mut self, ticket: Ticket) -> Option<&mut Entry<T>> {
        let ends_before =
            |chunk: &Chunk<T>| chunk.last().is_some_and(|e| e.ticket.serial < ticket.serial);
        let earlier = self.full.partition_point(ends_before);
        let chunk = self.full.get_mut(earlier).unwrap_or(&mut self.last);
        let index = chunk.binary_search_by_key(&ticket.serial, |entry| entry.ticket.serial).ok()?;
        Some(&mut chunk[index]).filter(|entry| entry.ticket == ticket)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        self.full.iter().flatten().chain(&self.last)
    }

    #[inline]
    pub fn into_chunks(self) -> impl Iterator<Item = Chunk<T>> {
        let mut full = self.full.into_iter();
        let mut fetched = 0;
        let next = move || {
            if fetched == 0 {
                fetched = full.len().min(PREFETCHED_CHUNKS);
                prefetch(full.as_slice().get(..fetched.max(1))?);
            }
            fetched -= 1;
            full.next()
        };
        iter::from_fn(next).chain([self.last])
    }
}

/// Reads from every cache line, across the chunks, so that the waits for memory overlap.
fn prefetch<T>(chunks: &[Chunk<T>]) {
    let per_line = (CACHE_LINE_BYTES / size_of::<Entry<T>>()).max(1);
    let mut sum = 0;
    for index in (0..Spares::<T>::CHUNK_LEN).step_by(per_line) {
        for chunk in chunks {
            sum ^= chunk.get(index).map_or(0, |entry| entry.ticket.serial);
        }
    }
    black_box(sum);
}
