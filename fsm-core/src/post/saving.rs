//! A post office is saved as its time and a list of its letters, with no trace of the wheel.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::office::Envelope;
use super::{PostOffice, ReturnReason, Ticket};
use crate::Clock;
use crate::clock::{NEVER, Span};

/// Binary formats notice a cut by themselves, so they still get the first version.
const BINARY_VERSION: u32 = 1;
/// Adds the field `whole`.
const TEXT_VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename = "PostOffice")]
struct Saved<Envelope> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    clock: Cow<'static, str>,
    now: Span,
    sent: u64,
    reply_limit: u32,
    pending: Vec<(Ticket, Envelope)>,
    returned: Vec<(Span, Envelope, ReturnReason)>,
    /// Shows that nothing is cut off, since part of a YAML file is still valid. Version 1 lacks it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "read_end", serialize_with = "write_end")]
    whole: Option<End>,
}

/// Takes no bytes in postcard and bincode, which would otherwise read past the end of version 1.
#[derive(Serialize, Deserialize)]
struct End {}

fn write_end<S: Serializer>(_: &Option<End>, serializer: S) -> Result<S::Ok, S::Error> {
    End {}.serialize(serializer)
}

fn read_end<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<End>, D::Error> {
    if deserializer.is_human_readable() {
        // Once serde has buffered it, RON's empty struct is a unit, which `End` would refuse.
        IgnoredAny::deserialize(deserializer)?;
    } else {
        End::deserialize(deserializer)?;
    }
    Ok(Some(End {}))
}

/// Checked as soon as it is read, since what follows may have another shape.
fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        version @ BINARY_VERSION..=TEXT_VERSION => Ok(version),
        other => Err(D::Error::custom(format_args!(
            "the saved post office has format version {other}, and this release reads 1 to {TEXT_VERSION}"
        ))),
    }
}

impl<Envelope> Saved<Envelope> {
    /// Expects the letters by serial number.
    fn check(&self) -> Result<(), &'static str> {
        let tickets = || self.pending.iter().map(|(ticket, _)| ticket);
        let returned = self.returned.iter().map(|&(due, ..)| due);
        let mut dues = tickets().map(|ticket| ticket.due).chain(returned);
        if self.version == TEXT_VERSION && self.whole.is_none() {
            Err("the saved post office is cut short: its last field, `whole`, is missing")
        } else if !(0..NEVER).contains(&self.now) || dues.any(|due| due < 0) {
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
        let whole = serializer.is_human_readable().then_some(End {});
        let saved = Saved {
            version: if whole.is_some() { TEXT_VERSION } else { BINARY_VERSION },
            clock: C::UNIT.into(),
            now: self.schedule.now(),
            sent: self.sent,
            reply_limit: self.reply_limit,
            pending,
            returned: returned.collect(),
            whole,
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
