//! A hierarchical timing wheel, which hands out entries one slot of time after another.
//!
//! An entry's level is the highest digit in which its slot differs from the cursor, and its bucket
//! is that digit. A bucket is spread over the levels below only when they are empty, so every
//! bucket stays in the order sent, and a ticket alone says where its entry is.

use alloc::vec::Vec;
use core::mem;

use super::Ticket;
use super::bucket::{Bucket, Chunk, Entry, Spares};
use super::occupied::Occupied;
use crate::clock::Span;

const DIGIT_BITS: u32 = 9;
const DIGITS: usize = 1 << DIGIT_BITS;
const MOST_LEVELS: usize = (Span::BITS - 1).div_ceil(DIGIT_BITS) as usize;
const _: () = assert!(MOST_LEVELS * DIGITS < Occupied::CAPACITY);

#[derive(Clone)]
pub(super) struct Wheel<T> {
    /// A slot spans `1 << slot_bits` units of time.
    slot_bits: u32,
    /// Every entry is in a later slot than this.
    cursor: u64,
    /// Level after level, as many as have been needed.
    buckets: Vec<Bucket<T>>,
    /// The buckets with an entry that is not cancelled. The lowest is due first.
    occupied: Occupied,
    pub spares: Spares<T>,
}

impl<T> Wheel<T> {
    pub const fn new(slot_bits: u32) -> Self {
        Self {
            slot_bits,
            cursor: 0,
            buckets: Vec::new(),
            occupied: Occupied::NONE,
            spares: Spares::NONE,
        }
    }

    /// Whether this time lies in a slot that has yet to be handed out.
    #[inline]
    pub fn covers(&self, due: Span) -> bool {
        self.slot(due) > self.cursor
    }

    /// Whether a slot is a single unit of time, so that its entries need no sorting.
    #[inline]
    pub fn has_unit_slots(&self) -> bool {
        self.slot_bits == 0
    }

    /// Adds an entry whose time the wheel [`covers`](Self::covers).
    #[inline(always)]
    pub fn insert(&mut self, entry: Entry<T>) {
        let due = entry.ticket.due;
        self.tail(self.index(due), due).push(entry);
    }

    /// The chunk to which an entry for this bucket and time must now be pushed.
    #[inline(always)]
    fn tail(&mut self, index: usize, due: Span) -> &mut Chunk<T> {
        if index >= self.buckets.len() {
            self.add_levels(index);
            // Checking here spares the usual path a second bounds check.
            assert!(index < self.buckets.len());
        }
        let bucket = &mut self.buckets[index];
        // `is_empty` would do, but this test is free because the bucket makes it too.
        if bucket.needs_chunk() {
            self.occupied.insert(index);
        }
        bucket.tail(due, &mut self.spares)
    }

    pub fn cancel(&mut self, ticket: Ticket) -> Option<T> {
        let index = self.index(ticket.due);
        let bucket = self.buckets.get_mut(index)?;
        let item = bucket.cancel(ticket, &mut self.spares)?;
        if bucket.is_empty() {
            self.take(index);
        }
        Some(item)
    }

    /// The earliest due time that is not cancelled.
    pub fn first_due(&self) -> Option<Span> {
        Some(self.buckets[self.occupied.first()?].earliest())
    }

    /// Hands out the next slot that has entries and starts by `now`, or else moves on to `now`.
    pub fn next_slot(&mut self, now: Span) -> Option<Bucket<T>> {
        let target = self.slot(now);
        while self.cursor < target
            && let Some(index) = self.occupied.first()
            && self.first_slot(index) <= target
        {
            self.cursor = self.first_slot(index);
            let bucket = self.take(index);
            let slot = match index / DIGITS {
                0 => bucket,
                // Most entries pass through here, and only one level is left for them to go to.
                1 => self.spread(bucket, |wheel, due| wheel.slot(due) as usize % DIGITS),
                _ => self.spread(bucket, Self::index),
            };
            if !slot.is_empty() {
                return Some(slot);
            }
        }
        self.cursor = target;
        None
    }

    /// The buckets that have entries, earliest first.
    pub fn buckets(&self) -> impl Iterator<Item = &Bucket<T>> {
        self.buckets.iter().filter(|bucket| !bucket.is_empty())
    }

    pub fn drop_cancelled(&mut self) {
        for index in 0..self.buckets.len() {
            if !self.buckets[index].is_empty() {
                let entries = self.take(index).into_chunks().flatten();
                entries.filter(|entry| entry.item.is_some()).for_each(|entry| self.insert(entry));
            }
        }
    }

    /// Moves pending entries to lower levels, and returns those of the cursor's own slot.
    fn spread(&mut self, bucket: Bucket<T>, index: impl Fn(&Self, Span) -> usize) -> Bucket<T> {
        let mut current = Bucket::default();
        for mut chunk in bucket.into_chunks() {
            for entry in &mut chunk {
                let Some(due) = entry.pending_due() else { continue };
                if self.covers(due) {
                    self.tail(index(self, due), due).push(entry.take());
                } else {
                    current.tail(due, &mut self.spares).push(entry.take());
                }
            }
            self.spares.put(chunk);
        }
        current
    }

    fn take(&mut self, index: usize) -> Bucket<T> {
        self.occupied.remove(index);
        mem::take(&mut self.buckets[index])
    }

    #[cold]
    fn add_levels(&mut self, index: usize) {
        let count = (index + 1).next_multiple_of(DIGITS);
        self.buckets.resize_with(count, Bucket::default);
        self.occupied.grow_to(count);
    }

    #[inline]
    fn slot(&self, time: Span) -> u64 {
        time.cast_unsigned() >> self.slot_bits
    }

    #[inline]
    fn index(&self, due: Span) -> usize {
        let slot = self.slot(due);
        let level = ((slot ^ self.cursor) | 1).ilog2() / DIGIT_BITS;
        level as usize * DIGITS + (slot >> (level * DIGIT_BITS)) as usize % DIGITS
    }

    fn first_slot(&self, index: usize) -> u64 {
        let shift = (index / DIGITS) as u32 * DIGIT_BITS;
        let higher_digits = self.cursor >> shift >> DIGIT_BITS << DIGIT_BITS;
        (higher_digits | (index % DIGITS) as u64) << shift
    }
}
