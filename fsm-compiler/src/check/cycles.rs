//! Cycles of `always` rules and raises that are certain never to end.
//!
//! This follows one leaf at a time, and only while every step is certain: nothing conditional, no
//! other region that could step in. What it cannot be sure of is left to the `steps` limit.

use std::collections::{HashMap, VecDeque};

use crate::diagnostic::Diagnostics;
use crate::model::{
    Chart, ChoiceId, Code, End, Goal, Kind, Message, ROOT, Rule, RuleId, StateId, Trigger,
};

/// The active leaf and the raised messages that wait.
type Moment = (StateId, VecDeque<Message>);

/// A queue that grows past this is left to the `queue` limit.
const LONGEST_QUEUE: usize = 8;

pub fn check(chart: &Chart, errors: &mut Diagnostics) {
    if chart.rules.iter().any(|rule| rule.damaged) {
        return;
    }
    let cycles = Cycles { chart, regions_interact: std::cell::OnceCell::new() };
    let mut raised: Vec<_> = chart
        .all_code()
        .flat_map(Code::raises)
        .filter(|(_, certain)| *certain)
        .map(|(message, _)| message)
        .collect();
    raised.sort();
    raised.dedup();
    // For each moment, the walk that first met it and its place in that walk.
    let mut seen: HashMap<Moment, (usize, usize)> = HashMap::new();
    let mut reported = Vec::new();
    let starts = chart.state_ids().filter(|state| chart.is_leaf(*state)).flat_map(|leaf| {
        let rules =
            || chart.lineage(leaf).flat_map(|state| chart.rules_of(state)).map(|(_, rule)| rule);
        let heard = rules()
            .flat_map(Rule::matchers)
            .map(|matcher| matcher.message)
            .filter(|message| raised.binary_search(message).is_ok());
        let has_always = rules().any(|rule| matches!(rule.trigger, Trigger::Always));
        heard
            .map(|message| VecDeque::from([message]))
            .chain(has_always.then(VecDeque::new))
            .map(|queue| (leaf, queue))
            .collect::<Vec<_>>()
    });
    for (walk, mut moment) in starts.enumerate() {
        let mut rules = Vec::new();
        loop {
            if let Some(&(first_walk, place)) = seen.get(&moment) {
                if first_walk == walk {
                    report(chart, &rules[place..], &mut reported, errors);
                }
                break;
            }
            seen.insert(moment.clone(), (walk, rules.len()));
            let Some(rule) = cycles.step(&mut moment) else { break };
            rules.push(rule);
        }
    }
}

fn report(
    chart: &Chart,
    cycle: &[Option<RuleId>],
    reported: &mut Vec<RuleId>,
    errors: &mut Diagnostics,
) {
    let rules: Vec<_> = cycle.iter().flatten().copied().collect();
    let Some(first) = rules.iter().min().filter(|first| !reported.contains(first)) else { return };
    reported.extend(&rules);
    let steps: Vec<_> = rules
        .iter()
        .take(8)
        .map(|rule| format!("`{}` in `{}`", chart[*rule].text(), chart[chart[*rule].state].name))
        .collect();
    let message = format!(
        "the machine would never settle: it runs {}, and then starts over",
        steps.join(", then ")
    );
    errors.error(
        chart[*first].site(),
        message,
        "give one of these rules a condition, or a target outside the cycle",
    );
}

struct Cycles<'a> {
    chart: &'a Chart,
    regions_interact: std::cell::OnceCell<bool>,
}

impl Cycles<'_> {
    /// `None` if the machine settles here or anything is in doubt; `Some(None)` if a message went unheard.
    fn step(&self, (leaf, queue): &mut Moment) -> Option<Option<RuleId>> {
        let chart = self.chart;
        let rules = || chart.lineage(*leaf).flat_map(|state| chart.rules_of(state));
        let in_doubt =
            |state: StateId| chart[state].kind == Kind::Final || chart[state].embed.is_some();
        if in_doubt(*leaf) || queue.len() > LONGEST_QUEUE || self.can_be_disturbed(*leaf) {
            return None;
        }
        let (id, rule) = match rules().find(|(_, rule)| matches!(rule.trigger, Trigger::Always)) {
            Some(found) => found,
            None => {
                let message = queue.pop_front().filter(|message| *message != Message::AnyEvent)?;
                let hearing = || rules().filter(|(_, rule)| rule.can_match(message));
                let Some((id, rule)) = hearing().next() else { return Some(None) };
                let is_total = rule
                    .matchers()
                    .iter()
                    .any(|matcher| matcher.is_total && matcher.message.overlaps(message));
                let has_first = hearing()
                    .any(|(_, rule)| matches!(rule.trigger, Trigger::On { first: true, .. }));
                (is_total && !has_first).then_some((id, rule))?
            }
        };
        let choice = ChoiceId(id, 0);
        if !rule.is_unconditional() || rule.subject.is_some() {
            return None;
        }
        let next = match &chart[choice].goal {
            Goal::Stay => *leaf,
            Goal::Target(target) => self.first_leaf(&target.ends)?,
            _ => return None,
        };
        let crossed = |leaf| {
            chart
                .lineage(leaf)
                .take_while(|state| chart.leaves(&chart[choice].units, *state))
                .collect::<Vec<_>>()
        };
        let (left, entered) = (crossed(*leaf), crossed(next));
        if left.iter().chain(&entered).any(|state| {
            chart.is_parallel(*state)
                || chart.initial_rules(*state).any(|(_, rule)| rule.code.is_some())
        }) {
            return None;
        }
        let exits = left.iter().flat_map(|state| &chart[*state].exit);
        let enters = entered.iter().rev().flat_map(|state| &chart[*state].enter);
        for code in exits.chain(chart.blocks(choice)).chain(enters) {
            if code.source.may_exit && chart.error.is_some() {
                return None;
            }
            for (message, certain) in code.raises() {
                queue.push_back(certain.then_some(message)?);
            }
        }
        *leaf = next;
        Some(Some(id))
    }

    fn first_leaf(&self, ends: &[End]) -> Option<StateId> {
        let [End::State(state)] = *ends else { return None };
        match (self.chart.initial_rules(state).next(), self.chart[state].children.first()) {
            (Some((_, rule)), _) => match &rule.choices[0].goal {
                Goal::Target(target) if rule.is_unconditional() => self.first_leaf(&target.ends),
                _ => None,
            },
            (None, Some(child)) => self.first_leaf(&[End::State(*child)]),
            (None, None) => Some(state),
        }
    }

    /// Whether another region could take the machine out of this leaf's region, or raise into it.
    fn can_be_disturbed(&self, leaf: StateId) -> bool {
        let chart = self.chart;
        let could_step_in = || {
            chart.all_code().any(|code| code.raises().next().is_some())
                || chart.can_finish(ROOT)
                || chart.rules.iter().filter(|rule| matches!(rule.trigger, Trigger::Always)).any(
                    |rule| {
                        let region = chart.region_of(rule.state);
                        let mut units = rule.choices.iter().flat_map(|choice| &choice.units);
                        units.any(|unit| {
                            !chart.contains(region, unit.state())
                                || chart.subtree(rule.state).any(|state| chart.is_parallel(state))
                        })
                    },
                )
        };
        chart.region_of(leaf) != ROOT && *self.regions_interact.get_or_init(could_step_in)
    }
}
