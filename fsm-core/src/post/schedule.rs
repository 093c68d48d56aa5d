//! Items in the order of their tickets: by due time, then as sent.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use super::Ticket;
use super::bucket::{Bucket, Entry};
use super::wheel::Wheel;
use crate::clock::{NEVER, Span};

/// The number of unused entries that is not worth the work of freeing.
const SLACK: usize = 1024;

/// The low bits of a sort key hold an index, and the high ones a time within a slot.
const INDEX_BITS: u32 = 40;

#[derive(Clone)]
pub(super) struct Schedule<T> {
    now: Span,
    len: usize,
    /// Due already, in order. The last is never a cancelled one, so any entry means work to do.
    ready: VecDeque<Entry<T>>,
    /// Due later in the slot that `now` is in.
    near: BTreeMap<Ticket, T>,
    /// Due in later slots.
    wheel: Wheel<T>,
    cancelled_since_sweep: usize,
    /// Room to sort a slot in.
    keys: Vec<u64>,
}

impl<T> Schedule<T> {
    pub const fn new(slot_bits: u32) -> Self {
        assert!(slot_bits + INDEX_BITS <= u64::BITS);
        Self {
            now: 0,
            len: 0,
            ready: VecDeque::new(),
            near: BTreeMap::new(),
            wheel: Wheel::new(slot_bits),
            cancelled_since_sweep: 0,
            keys: Vec::new(),
        }
    }

    #[inline]
    pub fn now(&self) -> Span {
        self.now
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// How many items are due, counting some that were cancelled.
    #[inline]
    pub fn backlog(&self) -> usize {
        self.ready.len()
    }

    /// Tickets that are due must come in order, and others by rising serial number.
    #[inline(always)]
    pub fn insert(&mut self, ticket: Ticket, item: T) {
        self.len += 1;
        if self.wheel.covers(ticket.due) {
            self.wheel.insert(Entry { ticket, item: Some(item) });
        } else if ticket.due <= self.now {
            self.ready.push_back(Entry { ticket, item: Some(item) });
        } else {
            self.insert_near(ticket, item);
        }
    }

    #[cold]
    fn insert_near(&mut self, ticket: Ticket, item: T) {
        self.near.insert(ticket, item);
    }

    /// Takes the first item that is due.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Ticket, T)> {
        loop {
            if let Entry { ticket, item: Some(item) } = self.ready.pop_front()? {
                self.len -= 1;
                return Some((ticket, item));
            }
        }
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<T> {
        let item = if self.wheel.covers(ticket.due) {
            self.wheel.cancel(ticket)
        } else if ticket.due <= self.now {
            let index = self.ready.binary_search_by_key(&ticket, |entry| entry.ticket).ok()?;
            let item = self.ready[index].item.take();
            self.trim_ready();
            item
        } else {
            self.near.remove(&ticket)
        }?;
        self.len -= 1;
        self.cancelled_since_sweep += 1;
        self.free_unused();
        Some(item)
    }

    #[inline]
    pub fn advance(&mut self, step: Span) {
        self.now = self.now.saturating_add(step).min(NEVER - 1);
        while let Some(first) = self.near.first_entry()
            && first.key().due <= self.now
        {
            let (ticket, item) = first.remove_entry();
            self.ready.push_back(Entry { ticket, item: Some(item) });
        }
        while let Some(slot) = self.wheel.next_slot(self.now) {
            self.append_sorted(slot);
        }
        self.trim_ready();
    }

    /// Makes `ready` end with an item that is due and not cancelled.
    #[inline]
    fn trim_ready(&mut self) {
        while let Some(Entry { ticket, item }) =
            self.ready.pop_back_if(|entry| entry.ticket.due > self.now || entry.item.is_none())
        {
            self.near.extend(item.map(|item| (ticket, item)));
        }
    }

    /// The first time, from now on, at which an item is due.
    pub fn next_due(&self) -> Option<Span> {
        if !self.ready.is_empty() {
            return Some(self.now);
        }
        let near = self.near.first_key_value().map(|(ticket, _)| ticket.due);
        near.or_else(|| self.wheel.first_due())
    }

    /// Every item, in no useful order.
    pub fn iter(&self) -> impl Iterator<Item = (Ticket, &T)> {
        let near = self.near.iter().map(|(&ticket, item)| (ticket, item));
        let distant = self.wheel.buckets().flat_map(Bucket::iter).filter_map(pending);
        self.ready.iter().filter_map(pending).chain(near).chain(distant)
    }

    /// Frees memory once most of it is unused, so that the cost for each item stays constant.
    #[inline]
    pub fn free_unused(&mut self) {
        if self.cancelled_since_sweep > self.len + SLACK {
            self.cancelled_since_sweep = 0;
            self.ready.retain(|entry| entry.item.is_some());
            self.wheel.drop_cancelled();
        }
        self.wheel.spares.limit(self.len / 16 + SLACK);
        if self.ready.capacity() > 4 * (self.len + SLACK) {
            self.ready.shrink_to(self.len + SLACK);
            self.keys = Vec::new();
        }
    }

    fn append_sorted(&mut self, slot: Bucket<T>) {
        if self.wheel.has_unit_slots() || slot.iter().is_sorted_by_key(|entry| entry.ticket.due) {
            for mut chunk in slot.into_chunks() {
                self.ready.extend(chunk.iter_mut().map(Entry::take));
                self.wheel.spares.put(chunk);
            }
            return;
        }
        let mut chunks = slot.into_chunks();
        let mut entries = chunks.next().unwrap_or_default();
        chunks.for_each(|chunk| entries.extend(chunk));

        // Sorting integers and then moving each entry once is faster than sorting the entries.
        let key = |(entry, index): (&Entry<T>, u64)| {
            entry.ticket.due.cast_unsigned() << INDEX_BITS | index
        };
        self.keys.clear();
        self.keys.extend(entries.iter().zip(0..).map(key));
        self.keys.sort_unstable();
        self.ready.extend(self.keys.iter().map(|key| {
            let entry = &mut entries[(key % (1 << INDEX_BITS)) as usize];
            Entry { ticket: entry.ticket, item: entry.item.take() }
        }));
        self.wheel.spares.put(entries);
    }
}

fn pending<T>(entry: &Entry<T>) -> Option<(Ticket, &T)> {
    Some((entry.ticket, entry.item.as_ref()?))
}
