//! The patterns of `on`, `defer` and `catch` rules, and what is assumed about the names in them.

use proc_macro2::Ident;

use super::build::Builder;
use super::{Chart, Events, Level, Lint, Message};
use crate::diagnostic::Checked;
use crate::syntax::{
    self, Action, Alternative, Binding, Pattern, Shape, Values, is_screaming_case, is_snake_case,
    type_name, unraw,
};

/// One alternative of an `on` or `defer` pattern.
#[derive(Clone)]
pub struct Matcher {
    /// What it can match.
    pub message: Message,
    /// The payloads of that which it matches; for [`Message::AnyEvent`], the whole events.
    pub values: Values,
    /// Whether it matches all of that, given the chart's [`Assumptions`].
    pub is_total: bool,
    /// As written.
    pub source: Alternative,
}

/// One alternative of a `catch` pattern.
pub struct ErrorMatcher {
    /// Whether it names a variant of the error type without saying which type.
    pub needs_path: bool,
    /// The errors that it matches.
    pub values: Values,
    /// As written.
    pub source: Alternative,
}

/// What the chart takes some names in patterns to be. The expansion has rustc check each.
#[derive(Default)]
pub struct Assumptions {
    /// Names that count as bindings in proofs and lints. How the machine runs never depends on it.
    pub bindings: Vec<Ident>,
    /// Names in `done` patterns that no code mentions. A constant there would be ignored.
    pub unused_aliases: Vec<Ident>,
    /// Bare names at the top of `on` patterns. As bindings, they would match every event.
    pub constants: Vec<Ident>,
}

impl Matcher {
    /// Whether it can match a signal, or one of the chart's [kinds of event](Chart::event_kinds).
    pub fn matches_kind(&self, kind: Message) -> bool {
        self.message == kind || (self.message == Message::AnyEvent && !kind.is_signal())
    }

    /// As [`is_total`](Self::is_total), but whatever the names in it turn out to be.
    pub fn is_surely_total(&self) -> bool {
        written_values(&self.source, self.message).is_total()
    }
}

impl Chart {
    /// Whether something that it guarantees depends on [`Assumptions::bindings`].
    pub fn relies_on_bindings(&self) -> bool {
        let mut levels = self.states.iter().map(|state| state.lints.level(Lint::UnhandledEvent));
        !self.claims.is_empty()
            || self.options.typestate.is_some()
            || levels.any(|level| level == Some(Level::Deny))
    }
}

fn written_values(source: &Alternative, message: Message) -> Values {
    match (&source.shape, message) {
        (_, Message::AnyEvent) => source.values.clone(),
        (Shape::Named { fields: None, .. }, _) => Values::Any,
        _ => source.values.payload(),
    }
}

/// The names that a pattern may bind, where a bare name at its top is not one of them.
fn bindings_below_top(source: &Alternative) -> impl Iterator<Item = Binding> {
    let is_top = |binding: &&Binding| !binding.is_certain && source.bare_name().is_some();
    source.bindings.iter().filter(move |binding| !is_top(binding)).cloned()
}

impl Builder<'_> {
    /// The lone names in a rule's patterns that are taken for bindings.
    ///
    /// A snake-case name that the rule never mentions is more likely a constant than an unused
    /// binding, so it stays undecided. The exceptions are `catch error`, which is how people write
    /// a catch-all, and typestate, whose types must not depend on whether a payload is used.
    pub fn assume_bindings(&mut self, rule: &syntax::Rule) -> Vec<Ident> {
        let mut candidates: Vec<Binding> = match &rule.trigger {
            syntax::Trigger::On { pattern, .. } => {
                pattern.alternatives.iter().flat_map(bindings_below_top).collect()
            }
            syntax::Trigger::Catch(pattern) => pattern.bindings().cloned().collect(),
            _ => Vec::new(),
        };
        if let Action::Match { arms, .. } = &rule.action {
            candidates.extend(arms.iter().flat_map(|arm| arm.pattern.bindings()).cloned());
        }
        let has_typestate = self.chart.options.typestate.is_some();
        let names_the_error = |name: &Ident| match &rule.trigger {
            syntax::Trigger::Catch(pattern) => {
                pattern.alternatives.iter().any(|source| source.bare_name() == Some(name))
            }
            _ => false,
        };
        let is_assumed = |name: &Ident| {
            let is_meant = unraw(name).starts_with('_') || rule.mentions(name);
            is_snake_case(name) && (is_meant || has_typestate || names_the_error(name))
        };
        let uncertain = candidates.into_iter().filter(|binding| !binding.is_certain);
        let assumed: Vec<_> = uncertain.map(|binding| binding.name).filter(is_assumed).collect();
        self.chart.assumptions.bindings.extend(assumed.iter().cloned());
        assumed
    }

    /// Adds what the pattern may bind to `bound`.
    pub fn matchers(
        &mut self,
        pattern: Pattern,
        assumed: &[Ident],
        bound: &mut Vec<Binding>,
    ) -> Checked<Vec<Matcher>> {
        bound.extend(pattern.alternatives.iter().flat_map(bindings_below_top));
        let matchers: Vec<_> =
            pattern.alternatives.into_iter().map(|source| self.matcher(source, assumed)).collect();
        matchers.into_iter().collect()
    }

    fn matcher(&mut self, source: Alternative, assumed: &[Ident]) -> Checked<Matcher> {
        self.refuse_changing_the_event(&source)?;
        let has_event_type = matches!(self.chart.events, Events::Values(_) | Events::Enum { .. });
        let message = match (&source.shape, source.bare_name()) {
            (_, Some(name))
                if has_event_type
                    && is_snake_case(name)
                    && !self.messages.contains_key(&unraw(name)) =>
            {
                let message = "a bare name in a pattern is never a binding";
                let help = format!(
                    "write `{name} @ _` to bind the event, or `self::{name}` for a constant"
                );
                return Err(self.errors.error(name, message, help));
            }
            (Shape::Named { qualifier, name, .. }, _) => {
                self.message_named(qualifier.as_ref(), name)?
            }
            _ if matches!(self.chart.events, Events::None) => {
                return Err(self.no_events(source.site.start));
            }
            _ => Message::AnyEvent,
        };
        if message == Message::AnyEvent {
            self.chart.assumptions.constants.extend(source.bare_name().cloned());
        }
        let values = written_values(&source, message).with_bindings(&|name| assumed.contains(name));
        Ok(Matcher { message, is_total: values.is_total(), values, source })
    }

    /// Such a rule could turn the event into another variant while later rules wait for it.
    fn refuse_changing_the_event(&mut self, source: &Alternative) -> Checked<()> {
        let at_top = source.binder.iter().chain(&source.tokens).take(2);
        let [first, second] = at_top.collect::<Vec<_>>()[..] else { return Ok(()) };
        if first.to_string() != "ref" || second.to_string() != "mut" {
            return Ok(());
        }
        Err(self.errors.error(
            source.site,
            "`ref mut` can borrow a payload, but not the whole event",
            "borrow the payload, as in `on Data(ref mut bytes)`",
        ))
    }

    /// Adds what the pattern may bind to `bound`.
    pub fn error_matchers(
        &self,
        pattern: Pattern,
        assumed: &[Ident],
        mentioned: &[Ident],
        bound: &mut Vec<Binding>,
    ) -> Vec<ErrorMatcher> {
        let error_name = self.chart.error.as_ref().and_then(type_name);
        let matchers = pattern.alternatives.into_iter().map(|source| {
            let needs_path = match &source.shape {
                // An associated constant cannot be matched with `{ .. }`.
                Shape::Named { qualifier: Some(_), name, .. } if is_screaming_case(name) => false,
                Shape::Named { name, fields, .. } => {
                    let word = unraw(name);
                    // Some scripts have no case. Such a name binds if the rule uses it.
                    let is_variant = word.starts_with(char::is_uppercase)
                        || (!word.starts_with(|c: char| c.is_lowercase() || c == '_')
                            && (fields.is_some() || !mentioned.contains(name)));
                    is_variant && error_name.as_ref().is_some_and(|error| error != name)
                }
                Shape::Any | Shape::Other => false,
            };
            if needs_path {
                bound.extend(bindings_below_top(&source));
            } else {
                bound.extend(source.bindings.iter().cloned());
            }
            let values = source.values.with_bindings(&|name| assumed.contains(name));
            ErrorMatcher { needs_path, values, source }
        });
        matchers.collect()
    }
}
