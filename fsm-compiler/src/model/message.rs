//! Events and signals, and finding the one that a pattern or a `raise!` names.

use std::collections::hash_map::Entry;

use proc_macro2::{Ident, Span};
use syn::{Attribute, Type, Variant};

use super::Chart;
use super::build::Builder;
use crate::diagnostic::{Checked, Reported, one_of, suggest};
use crate::syntax::{self, Pattern, Shape, is_screaming_case, is_snake_case, type_name, unraw};

/// What `handle` takes.
pub enum Events {
    /// Nothing.
    None,
    /// `events { … }`
    Declared {
        /// For the enum.
        attrs: Vec<Attribute>,
        /// In written order.
        variants: Vec<Variant>,
    },
    /// `events: Type;` for an enum, of which only the variants that the chart names are known.
    Enum {
        /// The enum.
        ty: Type,
        /// Those variants, in the order of their first mention.
        named: Vec<Ident>,
    },
    /// `events: Type;` for numbers, characters, tuples and the like.
    Values(Type),
}

/// What a pattern matches or a `raise!` raises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Message {
    /// An index into [`Chart::event_names`].
    Event(usize),
    /// An event whose variant is not known.
    AnyEvent,
    /// An index into [`Chart::signals`].
    Signal(usize),
}

impl Message {
    /// Whether it is a signal.
    pub fn is_signal(self) -> bool {
        matches!(self, Self::Signal(_))
    }

    /// Whether one event or signal can be both.
    pub fn overlaps(self, other: Self) -> bool {
        self == other
            || (!self.is_signal() && !other.is_signal() && [self, other].contains(&Self::AnyEvent))
    }
}

impl Chart {
    /// The known variants of the event type.
    pub fn event_names(&self) -> Vec<&Ident> {
        match &self.events {
            Events::Declared { variants, .. } => {
                variants.iter().map(|variant| &variant.ident).collect()
            }
            Events::Enum { named, .. } => named.iter().collect(),
            Events::None | Events::Values(_) => Vec::new(),
        }
    }

    /// Each kind of event that `handle` can get. [`Message::AnyEvent`] stands for all that have no name here.
    pub fn event_kinds(&self) -> Vec<Message> {
        let has_others = matches!(self.events, Events::Enum { .. } | Events::Values(_));
        let named = (0..self.event_names().len()).map(Message::Event);
        named.chain(has_others.then_some(Message::AnyEvent)).collect()
    }

    /// Whether any of its code raises an event, as opposed to a signal.
    pub fn raises_events(&self) -> bool {
        self.all_code().flat_map(super::Code::raises).any(|(message, _)| !message.is_signal())
    }

    /// The variants in `events { … }`.
    pub fn variants(&self) -> &[Variant] {
        if let Events::Declared { variants, .. } = &self.events { variants } else { &[] }
    }

    /// The declaration of a signal, or of an event in `events { … }`.
    pub fn variant(&self, message: Message) -> Option<&Variant> {
        match (message, &self.events) {
            (Message::Signal(index), _) => Some(&self.signals[index]),
            (Message::Event(index), Events::Declared { variants, .. }) => Some(&variants[index]),
            _ => None,
        }
    }
}

impl Builder<'_> {
    pub fn declare_messages(&mut self, events: Option<syntax::Events>, signals: Vec<Variant>) {
        self.chart.events = match events {
            None => Events::None,
            Some(syntax::Events::Declared { attrs, variants }) => Events::Declared {
                attrs,
                variants: self.declare_variants(variants, Message::Event),
            },
            Some(syntax::Events::Named(ty)) => match type_name(&ty) {
                Some(name) if !syntax::PRIMITIVES.iter().any(|plain| name == plain) => {
                    Events::Enum { ty: *ty, named: Vec::new() }
                }
                _ => Events::Values(*ty),
            },
        };
        self.chart.signals = self.declare_variants(signals, Message::Signal);
    }

    fn declare_variants(
        &mut self,
        variants: Vec<Variant>,
        message: fn(usize) -> Message,
    ) -> Vec<Variant> {
        let mut declared = Vec::new();
        for mut variant in variants {
            let conditional: Vec<_> =
                variant.attrs.extract_if(.., |attr| attr.path().is_ident("cfg")).collect();
            super::attributes::refuse(&conditional, "an event or a signal", self.errors);
            let name = &variant.ident;
            if let Entry::Vacant(entry) = self.messages.entry(unraw(name)) {
                entry.insert(message(declared.len()));
                declared.push(variant);
            } else {
                self.errors.error(
                    name,
                    format!("there is already an event or a signal named `{name}`"),
                    "rename or remove one",
                );
            }
        }
        declared
    }

    /// For `events: Type;`, learns the variants that a pattern names. rustc checks that they are
    /// variants, because no constant can be matched with fields or with `{ .. }`.
    pub fn learn_variants(&mut self, pattern: &Pattern) {
        let enum_name = self.event_type_name();
        let Events::Enum { named, .. } = &mut self.chart.events else { return };
        for alternative in &pattern.alternatives {
            let Shape::Named { qualifier, name, fields } = &alternative.shape else { continue };
            let is_variant = match qualifier {
                Some(qualifier) => {
                    unraw(qualifier) == enum_name && (fields.is_some() || !is_screaming_case(name))
                }
                None => unraw(name) != enum_name && (fields.is_some() || !is_snake_case(name)),
            };
            if is_variant && let Entry::Vacant(entry) = self.messages.entry(unraw(name)) {
                entry.insert(Message::Event(named.len()));
                named.push(name.clone());
            }
        }
    }

    fn event_type_name(&self) -> String {
        match &self.chart.events {
            Events::Enum { ty, .. } | Events::Values(ty) => {
                type_name(ty).map(|name| unraw(&name)).unwrap_or_default()
            }
            Events::None | Events::Declared { .. } => format!("{}Event", unraw(self.chart.name())),
        }
    }

    /// What a `raise!` raises, and whether its argument lacks the name of its enum.
    pub fn raised(&mut self, shape: &Shape, span: Span) -> Checked<(Message, bool)> {
        let has_events = !matches!(self.chart.events, Events::None);
        let Shape::Named { qualifier, name, .. } = shape else {
            return if has_events {
                Ok((Message::AnyEvent, false))
            } else {
                Err(self.no_events(span))
            };
        };
        let word = unraw(name);
        let is_variable_or_call = word.starts_with(|c: char| c.is_lowercase() || c == '_')
            && !self.messages.contains_key(&word);
        if has_events && is_variable_or_call {
            return Ok((Message::AnyEvent, false));
        }
        // A name that no pattern has shown to be a variant may be an associated constant.
        let message = self.message_named(qualifier.as_ref(), name)?;
        let is_in_enum =
            matches!(self.chart.events, Events::Enum { .. }) && word != self.event_type_name();
        Ok((message, qualifier.is_none() && (message != Message::AnyEvent || is_in_enum)))
    }

    pub fn message_named(&mut self, qualifier: Option<&Ident>, name: &Ident) -> Checked<Message> {
        let word = unraw(name);
        if qualifier.is_some_and(|qualifier| unraw(qualifier) != self.event_type_name())
            && !matches!(self.chart.events, Events::None)
        {
            return Ok(Message::AnyEvent);
        }
        if let Some(message) = self.messages.get(&word) {
            return Ok(*message);
        }
        match &self.chart.events {
            Events::Enum { .. } | Events::Values(_) => Ok(Message::AnyEvent),
            Events::Declared { .. } if qualifier.is_some() && is_screaming_case(name) => {
                Ok(Message::AnyEvent)
            }
            Events::None | Events::Declared { .. } => {
                self.chart.unknown_messages.push(name.clone());
                self.errors.unless_left_out(&word)?;
                self.errors.unless_left_out("events")?;
                let signals = self.chart.signals.iter().map(|signal| &signal.ident);
                let known: Vec<_> =
                    self.chart.event_names().into_iter().chain(signals).map(unraw).collect();
                let otherwise = match known.is_empty() {
                    true => format!("declare it: `events {{ {word} }}`"),
                    false if word.starts_with(char::is_lowercase) => {
                        format!("write `{word} @ _` to bind any event")
                    }
                    false => format!("add it to `events`, or use {}", one_of(&known)),
                };
                let what = if self.chart.signals.is_empty() { "event" } else { "event or signal" };
                let is_state = self.by_name.contains_key(&word);
                let help = match syntax::body_help(&word) {
                    Some(help) if !known.iter().any(|name| name.eq_ignore_ascii_case(&word)) => {
                        help
                    }
                    _ if is_state => suggest(
                        &word,
                        &known,
                        format!(
                            "`{word}` is a state, which a rule goes to with `=> {word}`; or {otherwise}"
                        ),
                    ),
                    _ => suggest(&word, &known, otherwise),
                };
                Err(self.errors.error(name, format!("unknown {what} `{word}`"), help))
            }
        }
    }

    pub fn no_events(&mut self, span: Span) -> Reported {
        self.errors.lacks(
            "events",
            span,
            "this machine has no events",
            "declare them with `events { … }` or `events: Type;`",
        )
    }
}
