//! The part of a chart that is evaluated. The rules and code of other zones are passed over.

use std::collections::HashSet;

use crate::model::Message;
use crate::program::Layout;

/// Something that rules can be picked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cue {
    Message(Message),
    Error,
    Always,
    Then,
}

impl Cue {
    /// Whether one microstep can be for both.
    pub fn overlaps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Message(message), Self::Message(other)) => message.overlaps(other),
            _ => self == other,
        }
    }
}

pub struct Slice {
    /// For each zone, whether it is in the slice.
    pub zones: Vec<bool>,
    /// What can change anything in the slice. `None` stands for everything.
    pub heard: Option<HashSet<Cue>>,
}

impl Slice {
    pub fn whole(layout: &Layout) -> Self {
        Self { zones: vec![true; layout.zones.len()], heard: None }
    }

    /// Whether a cue can change anything in the slice.
    pub fn hears(&self, cue: Cue) -> bool {
        let Some(heard) = &self.heard else { return true };
        let any_event = Cue::Message(Message::AnyEvent);
        match cue {
            Cue::Message(Message::AnyEvent) => heard.iter().any(|other| other.overlaps(cue)),
            Cue::Message(Message::Event(_)) => heard.contains(&cue) || heard.contains(&any_event),
            _ => heard.contains(&cue),
        }
    }
}
