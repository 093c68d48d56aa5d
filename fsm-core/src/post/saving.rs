//! A post office is saved as its time and a list of its letters, with no trace of the wheel.

use alloc::string::String;
use alloc::vec::Vec;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::office::Envelope;
use super::{PostOffice, ReturnReason, Ticket};
use crate::Clock;
use crate::clock::{NEVER, Span};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "PostOffice")]
struct Saved<Envelope> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    clock: String,
    now: Span,
    sent: u64,
    reply_limit: u32,
    pending: Vec<(Ticket, Envelope)>,
    returned: Vec<(Span, Envelope, ReturnReason)>,
}

/// Checked as soon as it is read, since what follows may have another shape.
fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format_args!(
            "the saved post office has format version {other}, and this release reads version {VERSION}"
        ))),
    }
}

impl<Envelope> Saved<Envelope> {
    /// Expects the letters by serial number.
    fn check(&self) -> Result<(), &'static str> {
        let tickets = || self.pending.iter().map(|(ticket, _)| ticket);
        let returned = self.returned.iter().map(|&(due, ..)| due);
        let mut dues = tickets().map(|ticket| ticket.due).chain(returned);
        if !(0..NEVER).contains(&self.now) || dues.any(|due| due < 0) {
            Err("the saved post office has a time that is out of range")
        } else if !tickets().is_sorted_by(|earlier, later| earlier.serial < later.serial) {
            Err("the saved post office has two letters with the same serial number")
        } else if self.sent > u64::MAX / 2 || tickets().any(|ticket| ticket.serial >= self.sent) {
            Err("the saved post office's count of sent letters does not fit its letters")
        } else {
            Ok(())
        }
    }
}

impl<Address: Serialize, Message: Serialize, C: Clock> Serialize
    for PostOffice<Address, Message, C>
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut pending: Vec<_> = self.schedule.iter().collect();
        pending.sort_unstable_by_key(|&(ticket, _)| ticket);
        let returned = self.returned.iter().map(|(due, envelope, why)| (*due, envelope, *why));
        let saved = Saved {
            version: VERSION,
            clock: C::UNIT.into(),
            now: self.schedule.now(),
            sent: self.sent,
            reply_limit: self.reply_limit,
            pending,
            returned: returned.collect(),
        };
        saved.serialize(serializer)
    }
}

impl<'de, Address, Message, C> Deserialize<'de> for PostOffice<Address, Message, C>
where
    Address: Deserialize<'de>,
    Message: Deserialize<'de>,
    C: Clock,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut saved = Saved::<Envelope<Address, Message>>::deserialize(deserializer)?;
        if saved.clock != C::UNIT {
            let (saved, own) = (saved.clock.escape_debug(), C::UNIT);
            return Err(D::Error::custom(format_args!(
                "the saved post office counts {saved}, and this one counts {own}"
            )));
        }
        saved.pending.sort_unstable_by_key(|(ticket, _)| ticket.serial);
        saved.check().map_err(D::Error::custom)?;
        // The schedule takes what is due in delivery order, and the rest as it was sent.
        saved.pending.sort_by_key(|(ticket, _)| ticket.due.min(saved.now + 1));

        let mut office = Self::new();
        office.sent = saved.sent;
        office.reply_limit = saved.reply_limit;
        office.returned = saved.returned;
        office.schedule.advance(saved.now);
        for (ticket, envelope) in saved.pending {
            office.schedule.insert(ticket, envelope);
        }
        Ok(office)
    }
}
