//! A list of entries in the order sent, whose memory follows its length.

use alloc::vec::Vec;
use core::mem;

use super::Ticket;

/// An item that waits for its time.
#[derive(Clone)]
pub(super) struct Entry<T> {
    pub ticket: Ticket,
    /// `None` once cancelled. The entry stays until a sweep, so that cancelling moves nothing.
    pub item: Option<T>,
}

/// Stored in chunks of one size, which are never copied to grow and which the allocator reuses.
#[derive(Clone)]
pub(super) struct Bucket<T> {
    full: Vec<Vec<Entry<T>>>,
    last: Vec<Entry<T>>,
}

impl<T> Default for Bucket<T> {
    fn default() -> Self {
        Self { full: Vec::new(), last: Vec::new() }
    }
}

impl<T> Bucket<T> {
    const CHUNK_LEN: usize = 2048_usize.div_ceil(size_of::<Entry<T>>());

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.last.is_empty()
    }

    #[inline]
    pub fn push(&mut self, entry: Entry<T>) {
        if self.last.len() == self.last.capacity() {
            self.start_chunk();
        }
        self.last.push(entry);
    }

    #[cold]
    fn start_chunk(&mut self) {
        let filled = mem::replace(&mut self.last, Vec::with_capacity(Self::CHUNK_LEN));
        if !filled.is_empty() {
            self.full.push(filled);
        }
    }

    pub fn find(&mut self, ticket: Ticket) -> Option<&mut Entry<T>> {
        let ends_before =
            |chunk: &Vec<Entry<T>>| chunk.last().is_some_and(|e| e.ticket.serial < ticket.serial);
        let earlier = self.full.partition_point(ends_before);
        let chunk = self.full.get_mut(earlier).unwrap_or(&mut self.last);
        let index = chunk.binary_search_by_key(&ticket.serial, |entry| entry.ticket.serial).ok()?;
        Some(&mut chunk[index]).filter(|entry| entry.ticket == ticket)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        self.full.iter().flatten().chain(&self.last)
    }

    #[inline]
    pub fn into_chunks(self) -> impl Iterator<Item = Vec<Entry<T>>> {
        self.full.into_iter().chain([self.last])
    }
}
