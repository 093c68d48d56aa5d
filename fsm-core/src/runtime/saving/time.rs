//! The time left on timers, and how a saved timer finds its rule.

use core::fmt;

use serde_core::de::{DeserializeSeed, Error, MapAccess, Unexpected, Visitor};
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

use super::Form;
use super::names::Lookup;
use super::plan::{Place, Plan};
use crate::runtime::{NEVER, Span, Timer};

/// Text formats get `"never"` for a spent timer, since some have no null.
pub(super) struct Left(pub Timer);

impl Serialize for Left {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A timer stays overdue only in a machine that has finished or panicked.
        let left = (self.0 != Timer::SPENT).then_some(self.0.0.max(0));
        match left {
            _ if !serializer.is_human_readable() => left.serialize(serializer),
            Some(left) => serializer.serialize_i64(left),
            None => serializer.serialize_str("never"),
        }
    }
}

/// Reads what [`Left`] wrote.
struct TimeLeft(Form);

impl<'de> DeserializeSeed<'de> for TimeLeft {
    type Value = Timer;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Timer, D::Error> {
        let left = match self.0.given(&deserializer) {
            Form::Binary => Option::deserialize(deserializer)?.unwrap_or(NEVER),
            Form::Text | Form::Unknown => deserializer.deserialize_any(self)?,
        };
        Ok(Timer(left))
    }
}

impl Visitor<'_> for TimeLeft {
    type Value = Span;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the whole nanoseconds or ticks left on a timer, or \"never\"")
    }

    fn visit_i64<E: Error>(self, left: i64) -> Result<Span, E> {
        Ok(left)
    }

    fn visit_u64<E: Error>(self, left: u64) -> Result<Span, E> {
        left.try_into().map_err(|_| E::invalid_value(Unexpected::Unsigned(left), &self))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Span, E> {
        if text == "never" {
            Ok(NEVER)
        } else {
            Err(E::invalid_value(Unexpected::Str(text), &self))
        }
    }

    /// In text a null is no spent timer, but YAML that was cut off after the key.
    fn visit_unit<E: Error>(self) -> Result<Span, E> {
        match self.0 {
            Form::Text => Err(E::invalid_type(Unexpected::Unit, &self)),
            Form::Binary | Form::Unknown => Ok(NEVER),
        }
    }

    fn visit_none<E: Error>(self) -> Result<Span, E> {
        self.visit_unit()
    }
}

/// The timer with this name, or else the only one that differs from it just in its delay.
fn find_timer(timers: &[&str], name: &str) -> Option<usize> {
    fn without_delay(name: &str) -> (Option<&str>, Option<&str>) {
        (name.split(' ').next(), name.rsplit_once(" => ").map(|(_, goal)| goal))
    }
    timers.iter().position(|timer| *timer == name).or_else(|| {
        let mut alike =
            (0..timers.len()).filter(|index| without_delay(timers[*index]) == without_delay(name));
        alike.next().filter(|_| alike.next().is_none())
    })
}

/// Reads the timers of one state.
pub(super) struct Timers<'a> {
    pub plan: &'static Plan,
    pub place: &'static Place,
    pub form: Form,
    pub found: &'a mut [Option<Timer>],
}

impl<'de> Visitor<'de> for Timers<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the timers of {}", self.place)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self { plan, place, form, found } = self;
        let unknown = format_args!("cannot load `{}`: {place} has no timer", plan.machine);
        let find = |name: &str| find_timer(place.timers, name);
        while let Some(index) = map.next_key_seed(Lookup { unknown, find })? {
            let timer = map.next_value_seed(TimeLeft(form))?;
            let name = place.timers[index];
            if timer.0 < 0 {
                return Err(plan.refuse(format_args!("the timer `{name}` of {place} is negative")));
            }
            if found[index].replace(timer).is_some() {
                return Err(plan.refuse(format_args!("two saved timers fit `{name}` of {place}")));
            }
        }
        Ok(())
    }
}
