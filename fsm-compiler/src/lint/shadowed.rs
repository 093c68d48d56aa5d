//! `shadowed_rule`: rules whose every case another rule is certain to take first.

use std::collections::HashMap;

use super::{Item, Linter};
use crate::model::{Chart, Choice, Ending, Lint, Message, ROOT, Rule, RuleId, StateId, Trigger};
use crate::syntax::{Alternative, spell};

/// Something that rules compete for. A pattern's text narrows it.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Case {
    Message(Message, Option<String>),
    Error(Option<String>),
    Always,
    Then,
    Done(Option<String>),
    When,
    Initial,
}

impl Case {
    fn of(chart: &Chart, rule: &Rule) -> Vec<Self> {
        let text = |pattern: &Alternative| spell(pattern.tokens.clone());
        match &rule.trigger {
            Trigger::On { matchers, .. } => matchers
                .iter()
                .map(|matcher| {
                    Self::Message(
                        matcher.message,
                        (!matcher.is_total).then(|| text(&matcher.source)),
                    )
                })
                .collect(),
            Trigger::Catch(pattern) if pattern.matches_anything() => vec![Self::Error(None)],
            Trigger::Catch(pattern) => pattern
                .alternatives
                .iter()
                .map(|pattern| Self::Error(Some(text(pattern))))
                .collect(),
            Trigger::Done(endings) if endings.is_empty() => vec![Self::Done(None)],
            Trigger::Done(endings) => {
                let names = endings.iter().map(|ending| match ending {
                    Ending::Own(state) => &chart[*state].name,
                    Ending::Embedded { name, .. } => name,
                });
                names.map(|name| Self::Done(Some(name.to_string()))).collect()
            }
            Trigger::Always => vec![Self::Always],
            Trigger::Then => vec![Self::Then],
            Trigger::When | Trigger::While(_) => vec![Self::When],
            Trigger::Initial => vec![Self::Initial],
            Trigger::LetGo(_) | Trigger::After(_) | Trigger::Every(_) | Trigger::HistoryDefault => {
                Vec::new()
            }
        }
    }

    /// The next case that includes this one.
    fn wider(&self) -> Option<Self> {
        match self {
            Self::Message(message, Some(_)) => Some(Self::Message(*message, None)),
            Self::Message(Message::Event(_), None) => Some(Self::Message(Message::AnyEvent, None)),
            Self::Error(Some(_)) => Some(Self::Error(None)),
            Self::Done(Some(_)) => Some(Self::Done(None)),
            _ => None,
        }
    }

    /// Whether a state's rule for it hides its ancestors' rules.
    fn bubbles(&self) -> bool {
        matches!(self, Self::Message(..) | Self::Error(_) | Self::Always | Self::Then)
    }
}

/// The cases that are certain to be taken, each with a rule that takes it.
#[derive(Default)]
struct Taken(HashMap<Case, RuleId>);

impl Taken {
    fn by(&self, case: &Case) -> Option<RuleId> {
        std::iter::successors(Some(case.clone()), Case::wider)
            .find_map(|case| self.0.get(&case).copied())
    }

    fn add(&mut self, cases: Vec<Case>, rule: RuleId) {
        for case in cases {
            self.0.entry(case).or_insert(rule);
        }
    }

    fn shared_with(&self, other: &Self) -> Self {
        let own = self.0.iter().filter(|(case, _)| other.by(case).is_some());
        let others = other.0.iter().filter(|(case, _)| self.by(case).is_some());
        Self(others.chain(own).map(|(case, rule)| (case.clone(), *rule)).collect())
    }
}

/// Whether nothing after it is tried once it matches.
fn ends_the_search(chart: &Chart, rule: &Rule) -> bool {
    rule.is_unconditional()
        && match rule.trigger {
            Trigger::On { first: true, .. } | Trigger::When | Trigger::While(_) => {
                rule.choices.iter().all(Choice::has_target)
            }
            // A first visit passes over it.
            Trigger::Initial => !chart.resumes_own_state(rule),
            _ => true,
        }
}

impl Linter<'_> {
    pub(super) fn shadowed_rules(&mut self) {
        self.shadowed_within(ROOT, &mut Vec::new());
    }

    /// `firsts` has what each ancestor's `first on` rules take. Returns what this state hides from them.
    fn shadowed_within(&mut self, state: StateId, firsts: &mut Vec<Taken>) -> Taken {
        let chart = self.chart;
        let (first, ordinary): (Vec<_>, Vec<_>) =
            chart.rules_of(state).partition(|(_, rule)| rule.is_first());
        let mut taken = Taken::default();
        first.into_iter().for_each(|(id, _)| self.compete(id, firsts, &mut taken));
        firsts.push(taken);
        let children =
            chart[state].children.iter().map(|child| self.shadowed_within(*child, firsts));
        let mut taken = children.reduce(|all, one| all.shared_with(&one)).unwrap_or_default();
        ordinary.into_iter().for_each(|(id, _)| self.compete(id, firsts, &mut taken));
        taken.0.extend(firsts.pop().unwrap_or_default().0);
        taken.0.retain(|case, _| case.bubbles());
        taken
    }

    fn compete(&mut self, id: RuleId, firsts: &[Taken], taken: &mut Taken) {
        let (chart, rule) = (self.chart, &self.chart[id]);
        let cases = Case::of(chart, rule);
        let winner = |case| firsts.iter().chain([&*taken]).find_map(|taken| taken.by(case));
        let winners: Option<Vec<_>> = cases.iter().map(winner).collect();
        if let Some((reason, help)) =
            self.why_shadowed(id, winners.and_then(|all| all.first().copied()))
        {
            let message = format!("this rule can never run, because {reason}");
            self.report(Lint::ShadowedRule, Item::Rule(id), rule.site(), message, help);
        }
        if ends_the_search(chart, rule) {
            taken.add(cases, id);
        }
    }

    fn why_shadowed(&self, id: RuleId, winner: Option<RuleId>) -> Option<(String, &'static str)> {
        let (chart, rule) = (self.chart, &self.chart[id]);
        if let Some(winner) = winner {
            let (quoted, holder) = (self.quote(winner), chart[winner].state);
            return Some(if chart.encloses(rule.state, holder) {
                let help = "make it a `first on` rule if it must see an event first, remove it";
                let help =
                    if rule.matchers().is_empty() || rule.defers() { "remove it" } else { help };
                (format!("every substate has a rule that hides it, such as {quoted}"), help)
            } else if holder == rule.state && chart[winner].is_first() == rule.is_first() {
                (
                    format!("{quoted} always comes first"),
                    "move this rule above that one, give that one a condition",
                )
            } else {
                (
                    format!("{quoted} always comes first"),
                    "give that rule a condition, remove this one",
                )
            });
        }
        let needs_rest = !matches!(
            rule.trigger,
            Trigger::Always | Trigger::Initial | Trigger::HistoryDefault | Trigger::LetGo(_)
        );
        let exit = self.exits[rule.state.0].filter(|_| needs_rest)?;
        Some((
            format!("{} always moves on first", self.quote(exit)),
            "give that rule a condition, remove this one",
        ))
    }
}
