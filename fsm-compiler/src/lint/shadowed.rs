//! `shadowed_rule`: rules whose every case another rule is certain to take first.

use std::collections::BTreeMap;

use super::overlap::covered_by;
use super::{Item, Linter};
use crate::model::{Chart, Choice, Ending, Lint, Message, ROOT, Rule, RuleId, StateId, Trigger};
use crate::syntax::Values;

/// Something that rules compete for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Occasion {
    Message(Message),
    Error,
    Always,
    Then,
    Done,
    When,
    Initial,
}

impl Occasion {
    /// Whether a state's rule for it hides its ancestors' rules.
    fn bubbles(self) -> bool {
        matches!(self, Self::Message(_) | Self::Error | Self::Always | Self::Then)
    }
}

/// An occasion, narrowed by a pattern.
type Case = (Occasion, Values);

fn cases(chart: &Chart, rule: &Rule) -> Vec<Case> {
    let whole = |occasion| vec![(occasion, Values::Any)];
    match &rule.trigger {
        Trigger::On { matchers, .. } => {
            matchers.iter().map(|it| (Occasion::Message(it.message), it.values.clone())).collect()
        }
        Trigger::Catch(errors) => {
            errors.iter().map(|it| (Occasion::Error, it.values.clone())).collect()
        }
        Trigger::Done(endings) if endings.is_empty() => whole(Occasion::Done),
        Trigger::Done(endings) => {
            let names = endings.iter().map(|ending| match ending {
                Ending::Own(state) => &chart[*state].name,
                Ending::Embedded { name, .. } => name,
            });
            names.map(|name| (Occasion::Done, Values::Opaque(name.to_string()))).collect()
        }
        Trigger::Always => whole(Occasion::Always),
        Trigger::Then => whole(Occasion::Then),
        Trigger::When | Trigger::While(_) => whole(Occasion::When),
        Trigger::Initial => whole(Occasion::Initial),
        Trigger::LetGo(_) | Trigger::After(_) | Trigger::Every(_) | Trigger::HistoryDefault => {
            Vec::new()
        }
    }
}

/// The cases that are certain to be taken, each with a rule that takes it.
#[derive(Default)]
struct Taken(BTreeMap<Occasion, Vec<(Values, RuleId)>>);

impl Taken {
    /// The rule that takes the last of a case, if all of it is taken.
    fn by(&self, (occasion, values): &Case) -> Option<RuleId> {
        let taken = |occasion| self.0.get(&occasion).map_or(&[][..], Vec::as_slice);
        let alike = taken(*occasion);
        if let Some(index) = covered_by(values, alike.iter().map(|(values, _)| values)) {
            return Some(alike[index].1);
        }
        let Occasion::Message(Message::Event(_)) = occasion else { return None };
        let mut of_any_event = taken(Occasion::Message(Message::AnyEvent)).iter();
        of_any_event.find(|(values, _)| values.is_total()).map(|(_, rule)| *rule)
    }

    fn add(&mut self, (occasion, values): Case, rule: RuleId) {
        self.0.entry(occasion).or_default().push((values, rule));
    }

    fn entries(&self) -> impl Iterator<Item = (Case, RuleId)> {
        self.0.iter().flat_map(|(occasion, taken)| {
            taken.iter().map(|(values, rule)| ((*occasion, values.clone()), *rule))
        })
    }

    fn shared_with(&self, other: &Self) -> Self {
        let own = self.entries().filter(|(case, _)| other.by(case).is_some());
        let others = other.entries().filter(|(case, _)| self.by(case).is_some());
        let mut shared = Self::default();
        for (case, rule) in own.chain(others) {
            if shared.by(&case).is_none() {
                shared.add(case, rule);
            }
        }
        shared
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
        first.into_iter().for_each(|(id, _)| self.compete(id, firsts.iter(), &mut taken));
        firsts.push(taken);
        let children =
            chart[state].children.iter().map(|child| self.shadowed_within(*child, firsts));
        let mut taken = children.reduce(|all, one| all.shared_with(&one)).unwrap_or_default();
        // A `defer` without room gives way to the later rules of its state, and to no others.
        let mut deferred = Taken::default();
        for (id, rule) in ordinary {
            if rule.defers() {
                self.compete(id, firsts.iter().chain([&taken]), &mut deferred);
            } else {
                self.compete(id, firsts.iter(), &mut taken);
            }
        }
        let own_firsts = firsts.pop().unwrap_or_default();
        deferred.entries().chain(own_firsts.entries()).for_each(|(case, id)| taken.add(case, id));
        taken.0.retain(|occasion, _| occasion.bubbles());
        taken
    }

    fn compete<'t>(
        &mut self,
        id: RuleId,
        before: impl Iterator<Item = &'t Taken> + Clone,
        taken: &mut Taken,
    ) {
        let chart = self.chart;
        let rule = &self.chart[id];
        let cases = cases(chart, rule);
        let winner = |case| before.clone().find_map(|it| it.by(case)).or_else(|| taken.by(case));
        let winners: Option<Vec<_>> = cases.iter().map(winner).collect();
        if let Some((reason, help)) =
            self.why_shadowed(id, winners.and_then(|all| all.first().copied()))
        {
            let message = format!("this rule can never run, because {reason}");
            self.report(Lint::ShadowedRule, Item::Rule(id), rule.site(), message, help);
        }
        if ends_the_search(chart, rule) {
            cases.into_iter().for_each(|case| taken.add(case, id));
        }
    }

    fn why_shadowed(&self, id: RuleId, winner: Option<RuleId>) -> Option<(String, &'static str)> {
        let chart = self.chart;
        let rule = &self.chart[id];
        if let Some(winner) = winner {
            let quoted = self.quote(winner);
            let holder = chart[winner].state;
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
