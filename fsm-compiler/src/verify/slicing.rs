//! Finds the regions that can influence some states. Leaving out the rest changes no verdict.

use std::collections::HashSet;

use crate::evaluate::{Cue, Slice};
use crate::model::{Chart, Code, Goal, Message, ROOT, Rule, StateId, Trigger};
use crate::program::{Layout, ZoneId};

fn cues_of(rule: &Rule) -> Vec<Cue> {
    match &rule.trigger {
        Trigger::Catch(_) => vec![Cue::Error],
        Trigger::Always => vec![Cue::Always],
        Trigger::Then => vec![Cue::Then],
        _ => rule.matchers().iter().map(|matcher| Cue::Message(matcher.message)).collect(),
    }
}

/// An embedded machine may take any of these.
const EMBEDDED: [Cue; 2] = [Cue::Message(Message::AnyEvent), Cue::Then];

pub fn slice_around(chart: &Chart, layout: &Layout, watched: &[StateId]) -> Slice {
    let mut slicer = Slicer::new(chart, layout);
    slicer.wanted.extend(watched.iter().chain([&ROOT]));
    slicer.take_in_wanted();
    if slicer.any_move_may_release_an_event() {
        slicer.wanted.extend(layout.zones.iter().map(|zone| zone.owner));
        slicer.take_in_wanted();
    }
    Slice { zones: slicer.zones, heard: Some(slicer.heard) }
}

struct Slicer<'a> {
    chart: &'a Chart,
    layout: &'a Layout,
    /// The slice so far.
    zones: Vec<bool>,
    heard: HashSet<Cue>,
    /// States whose zones are yet to be taken in.
    wanted: Vec<StateId>,
    /// For each zone, its states.
    members: Vec<Vec<StateId>>,
    /// For each zone, the states whose rules can change its position.
    movers: Vec<Vec<StateId>>,
    /// The states in regions that can make a cue happen, or keep it from everyone else.
    sources: Vec<(Cue, StateId)>,
    /// The states in regions that can take a cue.
    listeners: Vec<(Cue, StateId)>,
}

impl<'a> Slicer<'a> {
    fn new(chart: &'a Chart, layout: &'a Layout) -> Self {
        let mut members = vec![Vec::new(); layout.zones.len()];
        let mut movers = members.clone();
        let mut sources = Vec::new();
        let mut listeners = Vec::new();
        for state in chart.state_ids() {
            members[layout.zone_of(state).0].push(state);
            if chart[state].embed.is_some() {
                sources.push((Cue::Error, state));
                listeners.extend(EMBEDDED.map(|cue| (cue, state)));
            }
        }
        for code in chart.all_code() {
            sources.extend(code.raises().map(|(message, _)| (Cue::Message(message), code.state)));
            sources.extend(code.source.may_exit.then_some((Cue::Error, code.state)));
        }
        for id in chart.rule_ids() {
            let rule = &chart[id];
            for scope in rule.choices.iter().flat_map(|choice| &choice.scopes) {
                movers[layout.zone_of(scope.state()).0].push(rule.state);
            }
            let takes = rule.is_first()
                && (rule.choices.iter().any(|choice| choice.has_target())
                    || chart.may_change_payload(id));
            let list = if takes || rule.defers() { &mut sources } else { &mut listeners };
            list.extend(cues_of(rule).into_iter().map(|cue| (cue, rule.state)));
        }
        for list in [&mut sources, &mut listeners] {
            list.retain(|(_, state)| layout.zone_of(*state) != ZoneId(0));
        }
        Self {
            chart,
            layout,
            zones: vec![false; layout.zones.len()],
            heard: HashSet::new(),
            wanted: Vec::new(),
            members,
            movers,
            sources,
            listeners,
        }
    }

    /// Takes in the wanted zones, and whatever can influence them in turn.
    fn take_in_wanted(&mut self) {
        while let Some(state) = self.wanted.pop() {
            let zone = self.layout.zone_of(state);
            if !std::mem::replace(&mut self.zones[zone.0], true) {
                self.wanted.extend(self.chart[self.layout[zone].owner].parent);
                self.wanted.append(&mut self.movers[zone.0]);
                std::mem::take(&mut self.members[zone.0]).into_iter().for_each(|s| self.state(s));
            }
        }
    }

    fn state(&mut self, state: StateId) {
        let chart = self.chart;
        if chart.is_parallel(state)
            && chart.can_finish(state)
            && chart.completed_by(state).any(|outer| outer == ROOT || chart.awaits_done(outer))
        {
            self.wanted.extend(&chart[state].children);
        }
        if chart[state].embed.is_some() {
            EMBEDDED.into_iter().for_each(|cue| self.hear(cue));
        }
        // Whether there is room to defer depends on every region that defers.
        if chart.rules_of(state).any(|(id, _)| chart.overflow_rules(id).next().is_some()) {
            self.wanted.extend(chart.rules.iter().filter(|it| it.defers()).map(|it| it.state));
        }
        chart.rules_of(state).for_each(|(_, rule)| self.rule(rule));
    }

    fn rule(&mut self, rule: &Rule) {
        let Self { chart, layout, .. } = *self;
        let has_effect = |code: &Code| {
            code.raises().next().is_some() || (code.source.may_exit && layout.has_catch)
        };
        let arms = rule.choices.iter().flat_map(|choice| &choice.arm);
        let matters = rule.choices.iter().any(|choice| !matches!(choice.goal, Goal::Stay))
            || rule.code.iter().chain(arms.flat_map(|arm| &arm.code)).any(has_effect);
        // Even a rule that does nothing may hide one that does.
        self.wanted.extend(rule.tests().flat_map(Code::actives));
        if !matters {
            return;
        }
        if let Trigger::When | Trigger::While(_) = rule.trigger {
            // It hides the rules after it while its targets are active.
            for choice in &rule.choices {
                if let Goal::Target(target) = &choice.goal {
                    let inside = target.nodes.iter().map(|end| chart.anchor(*end));
                    self.wanted.extend(inside.filter(|end| chart.contains(rule.state, *end)));
                }
            }
        }
        let scopes: Vec<_> = rule.choices.iter().flat_map(|choice| choice.scopes.clone()).collect();
        let has_regions = |state| layout.zones_within(chart, state).next().is_some();
        let is_wide = rule.defers()
            || has_regions(rule.state)
            || scopes.iter().any(|scope| {
                has_regions(scope.state())
                    || layout.zone_of(scope.state()) != layout.zone_of(rule.state)
            });
        for cue in cues_of(rule) {
            self.hear(cue);
            // Their rules can hide this one, beat it in a conflict, or stop an event being kept.
            let can_meet = |(other, state): &mut (Cue, StateId)| {
                other.overlaps(cue)
                    && (rule.defers()
                        || chart.encloses(rule.state, *state)
                        || chart.leaves(&scopes, *state))
            };
            if is_wide {
                self.wanted.extend(self.listeners.extract_if(.., can_meet).map(|(_, state)| state));
            }
        }
    }

    fn hear(&mut self, cue: Cue) {
        if self.heard.insert(cue) {
            let sources = self.sources.extract_if(.., |(other, _)| other.overlaps(cue));
            self.wanted.extend(sources.map(|(_, state)| state));
        }
    }

    /// Every transition offers kept events again, which matters if the answer could differ.
    fn any_move_may_release_an_event(&self) -> bool {
        let chart = self.chart;
        let is_in = |state: StateId| self.zones[self.layout.zone_of(state).0];
        let rules = || chart.rules.iter().filter(|rule| is_in(rule.state));
        let deferred: Vec<_> = rules().filter(|rule| rule.defers()).flat_map(cues_of).collect();
        let may_differ = |rule: &Rule| {
            rule.is_first()
                || !rule.is_unconditional()
                || rule.matchers().iter().any(|matcher| !matcher.is_total)
        };
        let mut cues = rules().filter(|rule| may_differ(rule)).flat_map(cues_of);
        let embeds = chart.state_ids().any(|state| is_in(state) && chart[state].embed.is_some());
        (embeds && !deferred.is_empty())
            || cues.any(|cue| deferred.iter().any(|kept| kept.overlaps(cue)))
    }
}
