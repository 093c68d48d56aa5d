//! Messages between machines.
//!
//! A [`PostOffice`] keeps its letters in a `schedule`, which keeps the distant ones in a timing
//! `wheel` of `bucket`s. A bucket whose earliest letter is cancelled finds the next in a `ranking`.

mod bucket;
mod letter;
mod occupied;
mod office;
mod ranking;
#[cfg(feature = "serde")]
mod saving;
mod schedule;
mod wheel;

pub use letter::{
    EndlessReplies, Letter, ReturnReason, ReturnedLetter, ReturnedLetters, Ticket, Tickets,
};
pub use office::PostOffice;
