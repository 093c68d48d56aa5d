//! Sending and delivering.

use alloc::vec::Vec;
use core::fmt::{self, Debug};
use core::marker::PhantomData;
use core::mem;
use core::time::Duration;

use super::schedule::Schedule;
use super::{
    EndlessReplies, Letter, ReturnReason, ReturnedLetter, ReturnedLetters, Ticket, Tickets,
};
use crate::clock::{NEVER, Span};
use crate::{Clock, Outcome};

/// Replies that a delivery allows for each letter that it starts with, so that crowds need no tuning.
const REPLIES_PER_LETTER: u64 = 8;

/// Holds messages between agents until they are due.
///
/// Machines take it as context and send; the frame loop calls [`advance`](Self::advance) and
/// [`deliver`](Self::deliver). Letters arrive by due time, then in the order sent.
///
/// Saving one needs the feature `serde` as well.
///
/// ```
/// # use fsm_core as fsm;
/// let mut post = fsm::PostOffice::new();
/// post.send_after(1.5, "oven", "cook", "ready");
///
/// post.advance(1.0);
/// assert_eq!(post.receive()?, None);
/// post.advance(0.5);
/// assert_eq!(post.receive()?.map(|letter| letter.message), Some("ready"));
/// # Ok::<(), fsm::EndlessReplies<&str>>(())
/// ```
#[cfg(feature = "messages")]
#[derive(Clone)]
pub struct PostOffice<Address, Message, C = Duration> {
    pub(super) schedule: Schedule<Envelope<Address, Message>>,
    pub(super) sent: u64,
    pub(super) reply_limit: u32,
    /// Kept here until a delivery ends well, so that an error or a panic loses none.
    pub(super) returned: Vec<(Span, Envelope<Address, Message>, ReturnReason)>,
    delivery: Delivery<Address>,
    clock: PhantomData<C>,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Envelope<Address, Message> {
    from: Address,
    to: Address,
    message: Message,
}

impl<Address, Message> Envelope<Address, Message> {
    #[inline]
    fn dated<C: Clock>(self, due: Span) -> Letter<Address, Message, C> {
        Letter { from: self.from, to: self.to, due: C::from_span(due), message: self.message }
    }

    fn as_ref(&self) -> Envelope<&Address, &Message> {
        Envelope { from: &self.from, to: &self.to, message: &self.message }
    }
}

type Due<Address, Message> = (Ticket, Envelope<Address, Message>);

#[derive(Clone)]
enum Delivery<Address> {
    Idle,
    Running { replies_left: u64 },
    Overrun(EndlessReplies<Address>),
}

impl<Address, Message, C: Clock> PostOffice<Address, Message, C> {
    /// An empty post office at time zero. It allocates nothing until something is sent.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            schedule: Schedule::new(C::SLOT_BITS),
            sent: 0,
            reply_limit: 1_000_000,
            returned: Vec::new(),
            delivery: Delivery::Idle,
            clock: PhantomData,
        }
    }

    /// The sum of the steps so far.
    #[must_use]
    pub fn now(&self) -> C {
        C::from_span(self.schedule.now())
    }

    /// The number of letters that are pending, due or not.
    #[must_use]
    pub fn len(&self) -> usize {
        self.schedule.len()
    }

    /// Whether no letter is pending.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The time until the next letter is due, for hosts that sleep.
    #[must_use]
    pub fn next_deadline(&self) -> Option<C> {
        let due = self.schedule.next_due().filter(|&due| due != NEVER)?;
        Some(C::covering(due - self.schedule.now()))
    }

    /// Lets time pass. Nothing is delivered until it is asked for. A negative step counts as zero.
    ///
    /// # Panics
    /// If the step is infinite or NaN.
    #[inline]
    pub fn advance(&mut self, step: C) {
        self.schedule.advance(step.step());
        self.delivery = Delivery::Idle;
    }

    /// Takes a letter back. `None` if it has been delivered or cancelled.
    pub fn cancel(&mut self, ticket: Ticket) -> Option<Letter<Address, Message, C>> {
        Some(self.schedule.remove(ticket)?.dated(ticket.due))
    }

    /// Cancels every pending letter that `unwanted` picks, and tells how many there were.
    pub fn cancel_if(
        &mut self,
        mut unwanted: impl FnMut(Letter<&Address, &Message, C>) -> bool,
    ) -> usize {
        let picked = |(ticket, envelope): (Ticket, &Envelope<_, _>)| {
            unwanted(envelope.as_ref().dated(ticket.due)).then_some(ticket)
        };
        let tickets: Vec<_> = self.schedule.iter().filter_map(picked).collect();
        tickets.into_iter().filter_map(|ticket| self.schedule.remove(ticket)).count()
    }

    /// Sets how many letters may be sent without a delay during one delivery, beyond eight for
    /// each letter that was due at its start. The default is a million.
    pub fn set_reply_limit(&mut self, limit: u32) {
        self.reply_limit = limit;
    }

    /// Takes the next letter that is due. A delivery lasts until this returns `None` or an error.
    ///
    /// Use it in place of [`deliver`](Self::deliver) to own the message, to `.await`, or to use `?`.
    ///
    /// # Errors
    /// If the delivery has passed the [reply limit](Self::set_reply_limit).
    #[inline(always)]
    pub fn receive(
        &mut self,
    ) -> Result<Option<Letter<Address, Message, C>>, EndlessReplies<Address>> {
        Ok(self.next_due()?.map(|(ticket, envelope)| envelope.dated(ticket.due)))
    }

    /// Offers each letter that is due to `hand_over`, replies included, and returns those that
    /// nobody took.
    ///
    /// `hand_over` returns what the receiver's `handle` did, or `None` if there is no receiver.
    ///
    /// # Errors
    /// If the delivery passes the [reply limit](Self::set_reply_limit). The letters that nobody
    /// took then come with the next delivery that ends.
    #[inline]
    pub fn deliver(
        &mut self,
        mut hand_over: impl FnMut(&Letter<Address, Message, C>, &mut Self) -> Option<Outcome>,
    ) -> Result<ReturnedLetters<Address, Message, C>, EndlessReplies<Address>> {
        while let Some((ticket, envelope)) = self.next_due()? {
            let letter = envelope.dated(ticket.due);
            let reason = match hand_over(&letter, self) {
                Some(Outcome::Unhandled) => ReturnReason::Unhandled,
                None => ReturnReason::NoReceiver,
                Some(_) => continue,
            };
            let Letter { from, to, message, .. } = letter;
            self.returned.push((ticket.due, Envelope { from, to, message }, reason));
        }
        let returned = mem::take(&mut self.returned).into_iter();
        let returned = returned
            .map(|(due, envelope, reason)| ReturnedLetter { letter: envelope.dated(due), reason });
        Ok(ReturnedLetters(returned.collect()))
    }

    #[inline(always)]
    fn next_due(&mut self) -> Result<Option<Due<Address, Message>>, EndlessReplies<Address>> {
        if !matches!(self.delivery, Delivery::Running { .. }) {
            self.start_delivery()?;
        }
        let next = self.schedule.pop();
        if next.is_none() {
            self.delivery = Delivery::Idle;
            self.schedule.free_unused();
        }
        Ok(next)
    }

    fn start_delivery(&mut self) -> Result<(), EndlessReplies<Address>> {
        if let Delivery::Overrun(error) = mem::replace(&mut self.delivery, Delivery::Idle) {
            return Err(error);
        }
        let earned = self.schedule.backlog() as u64 * REPLIES_PER_LETTER;
        self.delivery = Delivery::Running { replies_left: earned + u64::from(self.reply_limit) };
        Ok(())
    }
}

impl<Address: Clone, Message, C: Clock> PostOffice<Address, Message, C> {
    /// Sends a message for the delivery that is under way, or else the next.
    #[inline]
    pub fn send(&mut self, from: Address, to: Address, message: Message) -> Ticket {
        self.post(self.schedule.now(), Envelope { from, to, message })
    }

    /// Sends a message that is due `delay` from [`now`](Self::now). A negative delay counts as zero.
    ///
    /// # Panics
    /// If the delay is NaN.
    #[inline(always)]
    pub fn send_after(&mut self, delay: C, from: Address, to: Address, message: Message) -> Ticket {
        self.post(self.due_after(delay), Envelope { from, to, message })
    }

    /// Sends a copy of a message to each of `group` except the sender.
    pub fn broadcast(
        &mut self,
        from: Address,
        group: impl IntoIterator<Item = Address>,
        message: Message,
    ) -> Tickets
    where
        Address: PartialEq,
        Message: Clone,
    {
        self.broadcast_after(C::from_span(0), from, group, message)
    }

    /// A [`broadcast`](Self::broadcast) with the delay of [`send_after`](Self::send_after).
    pub fn broadcast_after(
        &mut self,
        delay: C,
        from: Address,
        group: impl IntoIterator<Item = Address>,
        message: Message,
    ) -> Tickets
    where
        Address: PartialEq,
        Message: Clone,
    {
        let (due, first) = (self.due_after(delay), self.sent);
        for to in group.into_iter().filter(|to| *to != from) {
            self.post(due, Envelope { from: from.clone(), to, message: message.clone() });
        }
        Tickets { due, serials: first..self.sent }
    }

    #[inline]
    fn due_after(&self, delay: C) -> Span {
        self.schedule.now().saturating_add(delay.delay())
    }

    #[inline(always)]
    fn post(&mut self, due: Span, envelope: Envelope<Address, Message>) -> Ticket {
        // Counting replies as they are sent, not as they arrive, also stops a storm of broadcasts.
        if due == self.schedule.now()
            && let Delivery::Running { replies_left } = &mut self.delivery
        {
            if let Some(left) = replies_left.checked_sub(1) {
                *replies_left = left;
            } else {
                let (from, to) = (envelope.from.clone(), envelope.to.clone());
                let error = EndlessReplies { from, to, limit: self.reply_limit };
                self.delivery = Delivery::Overrun(error);
            }
        }
        let ticket = Ticket { due, serial: self.sent };
        self.sent += 1;
        self.schedule.insert(ticket, envelope);
        ticket
    }
}

impl<Address, Message, C: Clock> Default for PostOffice<Address, Message, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Address, Message, C: Clock> Debug for PostOffice<Address, Message, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PostOffice")
            .field("now", &self.now())
            .field("pending", &self.len())
            .finish_non_exhaustive()
    }
}
