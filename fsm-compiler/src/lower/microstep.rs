//! One microstep: picking the rules for an event, a signal, an error, `always` or `then`.
//!
//! `first on` rules are tried from the outside in, then embedded machines are asked, and then each
//! zone searches from its active leaf outward. A rule without rivals runs where it is found. The
//! others are staged, and run together at the end.

use std::collections::{HashMap, HashSet};

use super::builder::{Lowering, labelled, only_if};
use super::schedule::{RuleSchedule, schedules};
use crate::model::{Cause, ChoiceId, Goal, ROOT, RuleId, StateId, Subject};
use crate::program::{
    ChildCommand, Flag, Label, Observed, Op, Ops, Outcome, ProcId, Purpose, Signature, Test, Value,
    ZoneId, any,
};

/// The microstep that is being lowered.
struct Microstep {
    cause: Cause,
    schedules: HashMap<RuleId, RuleSchedule>,
    /// The states that hold a rule for the cause, other than a `first on`, or that embed a machine.
    listeners: Vec<StateId>,
    /// The states whose embedded machine does not end the microstep by picking a rule. That is all
    /// of them for `then`, and otherwise those with a rival listener.
    non_exclusive_embeds: HashSet<StateId>,
    /// The choices that have been staged so far.
    staged: Vec<ChoiceId>,
}

impl Lowering<'_> {
    /// `None` if the microstep could never do anything.
    pub fn microstep(&mut self, cause: Cause) -> Option<ProcId> {
        let chart = self.chart;
        let listens = |state: &StateId| {
            chart[*state].embed.is_some()
                || chart.rules_of(*state).any(|(_, rule)| cause.concerns(rule) && !rule.is_first())
        };
        let mut step = Microstep {
            cause,
            schedules: schedules(chart, cause),
            listeners: chart.state_ids().filter(listens).collect(),
            non_exclusive_embeds: HashSet::new(),
            staged: Vec::new(),
        };
        let mut ops = match cause {
            Cause::Subject(Subject::Event) => self.observe(Observed::Event),
            Cause::Subject(Subject::Signal) => self.observe(Observed::Signal),
            Cause::Subject(Subject::Error) | Cause::Always | Cause::Then => Ops::new(),
        };
        ops.extend(self.each_active_state(ROOT, &mut |this, state| this.first_rules(state, cause)));
        if matches!(cause, Cause::EVENT | Cause::Then) {
            ops.extend(
                self.each_active_state(ROOT, &mut |this, state| {
                    this.ask_embedded(state, &mut step)
                }),
            );
        }
        ops.extend(self.pick_in_zone(ROOT, Ops::new(), &mut step));
        // An event always gets a procedure, since `handle` must answer something.
        if ops.is_empty() && cause != Cause::EVENT {
            return None;
        }
        ops.push(Op::If(Test::NothingPicked, self.nothing_picked(cause, &ops)));
        let mut ops = labelled(Label::Picking, ops);
        ops.extend(self.run_staged(&step.staged));
        ops.push(Op::Return(Value::Noted));
        let signature = match cause {
            Cause::Subject(subject) => Signature::Offers(subject),
            Cause::Always | Cause::Then => Signature::Picks,
        };
        Some(self.add_proc(Purpose::Microstep(cause), ROOT, signature, ops))
    }

    /// Ends a microstep in which `picking` has found no rule.
    fn nothing_picked(&self, cause: Cause, picking: &[Op]) -> Ops {
        let if_set = |flag: Flag, ops: Ops| {
            only_if(any(picking, |op| *op == Op::SetFlag(flag)), || Op::If(Test::Flag(flag), ops))
        };
        let mut ops = if_set(Flag::Deferring, self.defer());
        ops.extend(if_set(Flag::FirstRan, vec![Op::Return(Value::Picked(Outcome::Handled))]));
        if cause == Cause::EVENT {
            ops.extend(self.observe(Observed::Unhandled));
        }
        ops.push(Op::Return(Value::Missed));
        ops
    }

    fn defer(&self) -> Ops {
        [self.observe(Observed::Deferred), vec![Op::Return(Value::Deferred)]].concat()
    }

    fn first_rules(&mut self, state: StateId, cause: Cause) -> Ops {
        let chart = self.chart;
        let mut arms = Vec::new();
        for (id, rule) in chart.rules_of(state) {
            if !rule.is_first() || !cause.concerns(rule) {
                continue;
            }
            let is_last = self.is_last_to_match(id);
            arms.push(self.rule_arm(id, |this, choice| {
                let mut ops = this.run(choice);
                ops.push(if is_last || chart[choice].has_target() {
                    Op::Return(Value::Picked(this.outcome(choice)))
                } else {
                    Op::SetFlag(Flag::FirstRan)
                });
                ops
            }));
        }
        self.try_in_order(arms)
    }

    /// Whether nothing could see the event after this `first on` rule. The rule then returns, which
    /// lets it move the payload.
    fn is_last_to_match(&self, id: RuleId) -> bool {
        let chart = self.chart;
        let rule = &chart[id];
        let sees_it_later = |other: RuleId| {
            let is_later =
                !chart[other].is_first() || (chart[other].state, other) > (rule.state, id);
            is_later
                && rule.matchers().iter().any(|matcher| chart[other].can_match(matcher.message))
        };
        !chart.coexisting_states(rule.state).any(|state| {
            chart[state].embed.is_some() || chart[state].rules.iter().copied().any(sees_it_later)
        })
    }

    fn ask_embedded(&mut self, state: StateId, step: &mut Microstep) -> Ops {
        if self.chart[state].embed.is_none() {
            return Ops::new();
        }
        let command = if step.cause == Cause::Then {
            ChildCommand::Then
        } else if self.has_rival_listener(state, step) {
            ChildCommand::Share
        } else {
            ChildCommand::Hand
        };
        if command != ChildCommand::Hand {
            step.non_exclusive_embeds.insert(state);
        }
        vec![Op::Child(state, command, self.announce_done(state))]
    }

    /// Whether the event may be needed elsewhere even if this state's embedded machine takes it.
    fn has_rival_listener(&self, state: StateId, step: &Microstep) -> bool {
        let chart = self.chart;
        let mut ancestors = chart.lineage(state).skip(1);
        let Some(parent) = ancestors.find(|outer| chart.has_several_regions(*outer)) else {
            return false;
        };
        step.listeners.iter().any(|&other| {
            if chart.contains(other, state) {
                // A rule around the regions is still open to the leaves of the other ones.
                chart.contains(other, parent)
            } else {
                chart.can_coexist(state, other)
            }
        })
    }

    /// The search in the zone of the machine or of a region. `on_miss` runs if it finds no rule.
    fn pick_in_zone(&mut self, owner: StateId, on_miss: Ops, step: &mut Microstep) -> Ops {
        let label = Label::Zone(self.layout.zone_of(owner));
        let ops = [self.pick(owner, label, step), on_miss].concat();
        only_if(!ops.is_empty(), || Op::Block(label, ops))
    }

    /// Tries the rules from a state's active leaves up to the state. Picking one breaks out of
    /// `zone` or further, so running to the end means that some leaf has picked none.
    fn pick(&mut self, state: StateId, zone: Label, step: &mut Microstep) -> Ops {
        let chart = self.chart;
        let mut ops = if chart.has_several_regions(state) {
            self.pick_in_regions(state, zone, step)
        } else {
            self.each_active_child(state, |this, child| this.pick(child, zone, step))
        };
        if step.non_exclusive_embeds.contains(&state) {
            ops.push(Op::If(Test::Flag(Flag::ChildTook(state)), vec![Op::Break(zone)]));
        }
        let mut arms = Vec::new();
        let mut last_resorts = Vec::new();
        for (id, rule) in chart.rules_of(state) {
            if !step.cause.concerns(rule) || rule.is_first() {
                continue;
            }
            let (_, mut arm) = self.rule_arm(id, |this, choice| this.picked(choice, zone, step));
            // Without room, a `defer` gives way to the state's later rules. It is tried again after
            // them, so that an event which none of them takes is reported as an overflow.
            if chart.overflow_rules(id).next().is_some() {
                last_resorts.push((id, arm.clone()));
                arm = vec![Op::If(Test::HasRoomToDefer, arm)];
            }
            arms.push((id, arm));
        }
        arms.extend(last_resorts);
        ops.extend(self.try_in_order(arms));
        ops
    }

    fn pick_in_regions(&mut self, state: StateId, zone: Label, step: &mut Microstep) -> Ops {
        // The rules around the regions are tried only if some region has picked nothing.
        let is_tracked = self.regions_can_block_ancestors(state, step);
        let reached = Flag::Reaches(state);
        let mut ops = Ops::new();
        for &region in &self.chart[state].children {
            let on_miss = only_if(is_tracked, || Op::SetFlag(reached));
            ops.extend(self.pick_in_zone(region, on_miss, step));
        }
        ops.extend(only_if(is_tracked, || Op::If(!Test::Flag(reached), vec![Op::Break(zone)])));
        ops
    }

    fn regions_can_block_ancestors(&self, state: StateId, step: &Microstep) -> bool {
        let chart = self.chart;
        let mut inner_rules = chart.subtree(state).skip(1).flat_map(|inner| &chart[inner].rules);
        let mut outer_rules = chart.lineage(state).flat_map(|outer| chart.rules_of(outer));
        let blocks = |rule| step.schedules.get(rule).is_some_and(|it| it.blocks_ancestor_rules);
        let has_non_exclusive_embed =
            chart.subtree(state).any(|inner| step.non_exclusive_embeds.contains(&inner));
        inner_rules.any(blocks)
            || (has_non_exclusive_embed && outer_rules.any(|(_, rule)| step.cause.concerns(rule)))
    }

    /// What happens where a choice is picked.
    fn picked(&mut self, choice: ChoiceId, zone: Label, step: &mut Microstep) -> Ops {
        let schedule = step.schedules.get(&choice.0).copied().unwrap_or_default();
        let outcome = self.outcome(choice);
        if matches!(self.chart[choice].goal, Goal::Defer) {
            // The event is kept only if no other region takes it.
            let must_wait = schedule.has_rivals || !step.non_exclusive_embeds.is_empty();
            return if must_wait {
                vec![Op::SetFlag(Flag::Deferring), Op::Break(zone)]
            } else {
                self.defer()
            };
        }
        if !schedule.has_rivals {
            return [self.run(choice), vec![Op::Return(Value::Picked(outcome))]].concat();
        }
        step.staged.push(choice);
        let mut ops = vec![Op::Stage(choice), Op::NoteOutcome(outcome)];
        if schedule.may_conflict && outcome == Outcome::Transitioned {
            ops = vec![Op::If(Test::Reserve(self.zones_left(choice)), ops)];
        }
        // If no later rule can match, leave picking altogether. rustc then sees no further use of
        // the event, so this rule may move the payload.
        ops.push(Op::Break(if schedule.has_later_rules { zone } else { Label::Picking }));
        ops
    }

    fn zones_left(&self, choice: ChoiceId) -> Vec<ZoneId> {
        let mut zones = Vec::new();
        for scope in &self.chart[choice].scopes {
            zones.push(self.layout.zone_of(scope.state()));
            zones.extend(self.layout.zones_within(self.chart, scope.state()));
        }
        zones
    }
}
