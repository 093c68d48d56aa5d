//! Writes events and signals, and the Rust items that go with them.

use super::{SERDE, indent, list};
use crate::model::{EventSource, Machine, Name, Payload, USUAL_PAYLOAD};

impl Machine {
    /// The type that `handle` takes.
    pub fn event_type(&self) -> String {
        match &self.event_source {
            EventSource::Host(name) => name.clone(),
            EventSource::Chart | EventSource::Enum => format!("{}Event", self.name),
        }
    }

    /// A variant as an expression, given the source of its `u32` payload.
    pub fn construct(&self, name: Name, payload: &str) -> String {
        match self.payload(name) {
            Payload::Token => self.variant(name, &format!("Token({payload})")),
            _ => self.variant(name, payload),
        }
    }

    pub(super) fn variant(&self, name: Name, field: &str) -> String {
        match self.payload(name) {
            Payload::None => name.to_string(),
            Payload::Tuple | Payload::Token => format!("{name}({field})"),
            Payload::Named => format!("{name} {{ n: {field} }}"),
        }
    }

    /// The associated constant that stands for an event.
    pub(super) fn usual(&self, event: usize) -> String {
        format!("{}::USUAL_{event}", self.event_type())
    }

    pub(super) fn has_own_events(&self) -> bool {
        !matches!(self.event_source, EventSource::Host(_)) && !self.events.is_empty()
    }

    /// The `events` and `signals` settings.
    pub(super) fn event_settings(&self) -> String {
        let mut settings = match self.event_source {
            _ if self.events.is_empty() => String::new(),
            EventSource::Chart => self.event_enum("events"),
            EventSource::Enum | EventSource::Host(_) => format!("events: {};\n", self.event_type()),
        };
        if !self.signals.is_empty() {
            settings += &format!("signals {{ {} }}\n", self.variants(Name::Signal, &self.signals));
        }
        settings
    }

    /// What stands beside the chart: its enum of events, and that one's constants.
    pub(super) fn event_items(&self) -> String {
        let mut items = String::new();
        if self.event_source == EventSource::Enum {
            items += &self.event_enum(&format!("pub enum {}", self.event_type()));
        }
        if self.has_event_constants && self.has_own_events() {
            let constants = (0..self.events.len()).map(|event| {
                let value = self.construct(Name::Event(event), &USUAL_PAYLOAD.to_string());
                format!("pub const USUAL_{event}: Self = Self::{value};\n")
            });
            let constants = indent(&constants.collect::<String>());
            items += &format!("impl {} {{\n{constants}}}\n", self.event_type());
        }
        items
    }

    fn event_enum(&self, head: &str) -> String {
        let mut text = String::new();
        if self.states.iter().any(|state| state.embedded.is_some()) {
            text += "#[derive(Clone)]\n";
        }
        if self.has_event_constants {
            text += "#[derive(PartialEq)]\n";
        }
        if self.is_saved {
            text += &format!("#[derive({SERDE})]\n");
        }
        text + &format!("{head} {{ {} }}\n", self.variants(Name::Event, &self.events))
    }

    fn variants(&self, name: fn(usize) -> Name, payloads: &[Payload]) -> String {
        list(payloads.iter().enumerate().map(|(index, &payload)| {
            self.variant(name(index), if payload == Payload::Token { "Token" } else { "u32" })
        }))
    }

    /// Lets a child hear the first few of this machine's events.
    pub(super) fn conversion(&self, child: &Self) -> String {
        let host = self.event_type();
        let arms = (0..self.events.len()).map(|index| {
            let name = Name::Event(index);
            if index < child.events.len() {
                format!("{host}::{0} => Ok(Self::{0}),\n", self.variant(name, "payload"))
            } else {
                format!("{host}::{name} {{ .. }} => Err(()),\n")
            }
        });
        let body = format!("match *event {{\n{}}}\n", indent(&arms.collect::<String>()));
        let method =
            format!("fn try_from(event: &{host}) -> Result<Self, ()> {{\n{}}}\n", indent(&body));
        let items = indent(&format!("type Error = ();\n{method}"));
        format!("impl TryFrom<&{host}> for {} {{\n{items}}}\n", child.event_type())
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Event(index) => write!(f, "E{index}"),
            Self::Signal(index) => write!(f, "G{index}"),
        }
    }
}
