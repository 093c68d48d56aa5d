//! What a post office hands out.

use alloc::vec::{self, Vec};
use core::fmt::{self, Debug, Display};
use core::ops::{Deref, Range};
use core::time::Duration;

use crate::clock::Span;

/// A message with its envelope.
#[cfg(feature = "messages")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letter<Address, Message, Clock = Duration> {
    /// The sender.
    pub from: Address,
    /// The receiver.
    pub to: Address,
    /// When it is due, on the clock of [`PostOffice::now`](super::PostOffice::now).
    pub due: Clock,
    /// What was sent.
    pub message: Message,
}

/// Names one letter, to [`cancel`](super::PostOffice::cancel) it. Tickets sort in delivery order.
#[cfg(feature = "messages")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ticket {
    pub(super) due: Span,
    pub(super) serial: u64,
}

/// The tickets of a broadcast, one for each receiver.
#[cfg(feature = "messages")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tickets {
    pub(super) due: Span,
    pub(super) serials: Range<u64>,
}

impl Iterator for Tickets {
    type Item = Ticket;

    fn next(&mut self) -> Option<Ticket> {
        self.serials.next().map(|serial| Ticket { due: self.due, serial })
    }
}

/// A letter that nobody took.
#[cfg(feature = "messages")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReturnedLetter<Address, Message, Clock = Duration> {
    /// The letter, untouched.
    pub letter: Letter<Address, Message, Clock>,
    /// Why it came back.
    pub reason: ReturnReason,
}

/// Why a letter was returned.
#[cfg(feature = "messages")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ReturnReason {
    /// No rule of the receiver matched.
    Unhandled,
    /// Nobody has that address, or has it any longer.
    NoReceiver,
}

impl<Address: Debug, Message: Debug, Clock> Display for ReturnedLetter<Address, Message, Clock> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Letter { from, to, message, .. } = &self.letter;
        let fate = match self.reason {
            ReturnReason::Unhandled => "was not handled",
            ReturnReason::NoReceiver => "found nobody at that address",
        };
        write!(f, "{message:?} from {from:?} to {to:?} {fate}")
    }
}

/// The letters that nobody took in one delivery, in the order in which they were offered.
#[cfg(feature = "messages")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "these letters were not handled; log them, or ignore them with `let _ =`"]
pub struct ReturnedLetters<Address, Message, Clock = Duration>(
    pub(super) Vec<ReturnedLetter<Address, Message, Clock>>,
);

impl<Address, Message, Clock> Deref for ReturnedLetters<Address, Message, Clock> {
    type Target = [ReturnedLetter<Address, Message, Clock>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<Address, Message, Clock> IntoIterator for ReturnedLetters<Address, Message, Clock> {
    type Item = ReturnedLetter<Address, Message, Clock>;
    type IntoIter = vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// A delivery was stopped, because agents kept answering each other without a delay.
///
/// The letters that were not delivered are still in the post office.
#[cfg(feature = "messages")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "agents keep answering each other within one frame, most recently {from:?} to {to:?}; \
     delay a reply with `send_after`, or, if the exchange does end, raise `set_reply_limit` \
     from {limit}"
)]
#[non_exhaustive]
pub struct EndlessReplies<Address> {
    /// The sender of the reply that passed the limit.
    pub from: Address,
    /// Its receiver.
    pub to: Address,
    /// The limit that was set.
    pub limit: u32,
}
