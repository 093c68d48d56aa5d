//! One step: picking rules for an event, a signal, an error, `always` or `then`, and running them.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::lowering::{Lowering, labelled, level_by_level, when};
use super::staging::{Manner, forks};
use super::transition::Transition;
use super::{
    ChildCommand, Flag, LARGE, Label, Observed, Op, Ops, Outcome, ProcId, Signature, Subject, Test,
    Value, ZoneId, any,
};
use crate::model::{ChoiceId, Goal, Message, Name, ROOT, Rule, RuleId, StateId, Trigger};

/// What a step is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Subject(Subject),
    Always,
    Then,
}

struct Step {
    cause: Cause,
    verb: &'static str,
    signature: Signature,
    manners: HashMap<RuleId, Manner>,
    /// The embedded machines that share the step with other regions.
    sharing: Vec<StateId>,
    staged: Vec<ChoiceId>,
    /// Whether a rule staged so far has bindings. They may borrow from the event or the machine,
    /// which a procedure would take whole.
    holds_bindings: bool,
}

impl Cause {
    fn concerns(self, rule: &Rule) -> bool {
        match (self, &rule.trigger) {
            (Self::Subject(Subject::Event), _) => {
                rule.matchers().iter().any(|matcher| !matcher.message.is_signal())
            }
            (Self::Subject(Subject::Signal), _) => {
                rule.matchers().iter().any(|matcher| matcher.message.is_signal())
            }
            (Self::Subject(Subject::Error), Trigger::Catch(_))
            | (Self::Always, Trigger::Always)
            | (Self::Then, Trigger::Then) => true,
            _ => false,
        }
    }
}

impl Lowering<'_> {
    /// `None` if the step could never do anything.
    pub fn step(&mut self, cause: Cause) -> Option<ProcId> {
        let (verb, signature) = match cause {
            Cause::Subject(subject @ Subject::Event) => ("on_event", Signature::Offers(subject)),
            Cause::Subject(subject @ Subject::Signal) => ("on_signal", Signature::Offers(subject)),
            Cause::Subject(subject @ Subject::Error) => ("catch", Signature::Offers(subject)),
            Cause::Always => ("always", Signature::Picks),
            Cause::Then => ("then", Signature::Picks),
        };
        let manners = self.manners(&self.rules_by_trigger(cause));
        let mut step = Step {
            cause,
            verb,
            signature,
            manners,
            sharing: Vec::new(),
            staged: Vec::new(),
            holds_bindings: false,
        };
        let is_event = cause == Cause::Subject(Subject::Event);
        let mut ops = match cause {
            Cause::Subject(Subject::Event) => self.observe(Observed::Event),
            Cause::Subject(Subject::Signal) => self.observe(Observed::Signal),
            _ => Ops::new(),
        };
        ops.extend(
            self.walk("first_on", signature, ROOT, &mut |this, state| {
                this.first_rules(state, cause)
            }),
        );
        if is_event || cause == Cause::Then {
            ops.extend(
                self.walk(verb, signature, ROOT, &mut |this, state| {
                    this.ask_child(state, &mut step)
                }),
            );
        }
        ops.extend(self.pick_in_zone(ROOT, Label::Pick, false, &mut step));
        if ops.is_empty() && !is_event {
            return None;
        }
        let sets = |flag| any(&ops, |op| *op == Op::Set(flag, true));
        let observe = |observed| if is_event { self.observe(observed) } else { Ops::new() };
        let keep = [observe(Observed::Deferred), vec![Op::Return(Value::Keep)]].concat();
        let mut missed = when(sets(Flag::Deferring), || Op::If(Test::Flag(Flag::Deferring), keep));
        missed.extend(when(sets(Flag::FirstRan), || {
            Op::If(Test::Flag(Flag::FirstRan), vec![Op::Return(Value::Picked(Outcome::Handled))])
        }));
        missed.extend(observe(Observed::Unhandled));
        if step.sharing.is_empty() && !any(&ops, |op| matches!(op, Op::Note(_) | Op::Lookup(..))) {
            ops.extend(missed);
        } else {
            missed.push(Op::Return(Value::Missed));
            ops.push(Op::If(Test::NothingPicked, missed));
            ops = labelled(Label::Offer, ops);
            ops.extend(self.commit(&step.staged));
            ops.push(Op::Return(Value::Noted));
        }
        Some(self.proc(verb, ROOT, signature, ops))
    }

    fn rules_by_trigger(&self, cause: Cause) -> Vec<Vec<RuleId>> {
        let chart = self.chart;
        let rules = chart
            .rule_ids()
            .filter(|rule| cause.concerns(&chart[*rule]) && !chart[*rule].is_first());
        let messages = match cause {
            _ if self.layout.zones.len() == 1 => return Vec::new(),
            Cause::Subject(Subject::Event) => chart.event_kinds(),
            Cause::Subject(Subject::Signal) => {
                (0..chart.signals.len()).map(Message::Signal).collect()
            }
            _ => return vec![rules.collect()],
        };
        let matches = |rule: &RuleId, message| {
            chart[*rule].matchers().iter().any(|matcher| matcher.matches_kind(message))
        };
        messages
            .into_iter()
            .map(|message| rules.clone().filter(|rule| matches(rule, message)).collect())
            .collect()
    }

    fn first_rules(&mut self, state: StateId, cause: Cause) -> Ops {
        let chart = self.chart;
        let rules =
            chart.rules_of(state).filter(|(_, rule)| rule.is_first() && cause.concerns(rule));
        let arms = rules.map(|(id, _)| {
            let is_last = self.is_last_to_match(id);
            self.arm(id, |this, choice| {
                let mut ops = this.run(choice);
                let ends_step = is_last || chart[choice].has_target();
                ops.push(if ends_step {
                    Op::Return(Value::Picked(this.outcome(choice)))
                } else {
                    Op::Set(Flag::FirstRan, true)
                });
                ops
            })
        });
        let arms = arms.collect();
        self.in_turn(arms)
    }

    /// Whether nothing could see the event after this `first on` rule, which may then move its payload.
    fn is_last_to_match(&self, id: RuleId) -> bool {
        let (chart, rule) = (self.chart, &self.chart[id]);
        let is_later = |other: RuleId| {
            !chart[other].is_first() || (chart[other].state, other) > (rule.state, id)
        };
        let mut rivals = chart
            .rule_ids()
            .filter(|other| is_later(*other) && chart.can_coexist(rule.state, chart[*other].state));
        !rivals.any(|other| {
            rule.matchers().iter().any(|matcher| chart[other].can_match(matcher.message))
        }) && !chart
            .state_ids()
            .any(|state| chart[state].embed.is_some() && chart.can_coexist(rule.state, state))
    }

    fn ask_child(&mut self, state: StateId, step: &mut Step) -> Ops {
        let chart = self.chart;
        if chart[state].embed.is_none() {
            return Ops::new();
        }
        let listens = |other: StateId| {
            chart[other].embed.is_some()
                || chart
                    .rules_of(other)
                    .any(|(_, rule)| step.cause.concerns(rule) && !rule.is_first())
        };
        // A rule above a fork is still open to the leaves of the other regions.
        let fork = chart.lineage(state).skip(1).find(|outer| forks(chart, *outer));
        let is_rival = |other: StateId| match chart.contains(other, state) {
            true => fork.is_some_and(|fork| chart.contains(other, fork)),
            false => chart.can_coexist(state, other),
        };
        let command = match step.cause {
            Cause::Then => ChildCommand::Then,
            _ if chart.state_ids().any(|other| is_rival(other) && listens(other)) => {
                ChildCommand::Share
            }
            _ => ChildCommand::Hand,
        };
        step.sharing.extend((command != ChildCommand::Hand).then_some(state));
        vec![Op::Child(state, command, self.announce_done(state))]
    }

    /// Tries the rules from a state's active leaves up to the state. Running to the end means that
    /// some leaf has picked none; a rule that is picked leaves by `hidden`, if not further.
    fn pick(&mut self, state: StateId, hidden: Label, step: &mut Step) -> Ops {
        let chart = self.chart;
        let mut ops = if forks(chart, state) {
            self.pick_in_regions(state, hidden, step)
        } else {
            let mut below =
                self.each_active_child(state, |this, child| this.pick(child, hidden, step));
            // A large chart stays nested, so that it splits into few parts.
            if chart.states.len() <= LARGE {
                below = level_by_level(below);
            }
            if step.holds_bindings { below } else { self.split(step.verb, step.signature, below) }
        };
        ops.extend(when(step.sharing.contains(&state), || {
            Op::If(Test::Flag(Flag::ChildTook(state)), vec![Op::Break(hidden)])
        }));
        let cause = step.cause;
        let mut arms = Vec::new();
        let mut overflows = Vec::new();
        for (id, rule) in chart.rules_of(state) {
            if !cause.concerns(rule) || rule.is_first() {
                continue;
            }
            let (_, mut arm) = self.arm(id, |this, choice| this.picked(choice, hidden, step));
            // Without room, a `defer` gives way to the state's later rules, and is tried after them.
            if chart.overflow_rules(id).next().is_some() {
                overflows.push((id, arm.clone()));
                arm = vec![Op::If(Test::HasRoomToDefer, arm)];
            }
            arms.push((id, arm));
        }
        arms.extend(overflows);
        ops.extend(self.in_turn(arms));
        ops
    }

    /// With `can_hide`, tells the parent whether this region has left its rules open.
    fn pick_in_zone(
        &mut self,
        owner: StateId,
        label: Label,
        can_hide: bool,
        step: &mut Step,
    ) -> Ops {
        let mut ops = self.pick(owner, label, step);
        if let (true, Some(parent)) = (can_hide, self.chart[owner].parent) {
            ops.push(Op::Set(Flag::Open(parent), true));
        } else if step.cause == Cause::Subject(Subject::Event) {
            ops = self.tabulate(self.layout.zone_of(owner), ops, !step.holds_bindings);
        }
        labelled(label, ops)
    }

    fn pick_in_regions(&mut self, state: StateId, hidden: Label, step: &mut Step) -> Ops {
        let chart = self.chart;
        let mut rules = chart.subtree(state).skip(1).flat_map(|inner| &chart[inner].rules);
        let has_rules_above = chart
            .lineage(state)
            .flat_map(|outer| chart.rules_of(outer))
            .any(|(_, rule)| step.cause.concerns(rule));
        let can_hide = rules.any(|rule| step.manners.get(rule).is_some_and(|manner| manner.hides))
            || (has_rules_above && step.sharing.iter().any(|child| chart.contains(state, *child)));
        let mut ops = Ops::new();
        for &region in &chart[state].children {
            ops.extend(self.pick_in_zone(region, Label::State(region), can_hide, step));
        }
        ops.extend(when(can_hide, || {
            Op::If(!Test::Flag(Flag::Open(state)), vec![Op::Break(hidden)])
        }));
        ops
    }

    fn picked(&mut self, choice: ChoiceId, hidden: Label, step: &mut Step) -> Ops {
        let manner = step.manners.get(&choice.0).copied().unwrap_or_default();
        let outcome = self.outcome(choice);
        if matches!(self.chart[choice].goal, Goal::Defer) {
            if manner.has_leaders || !step.sharing.is_empty() {
                return vec![Op::Set(Flag::Deferring, true), Op::Break(hidden)];
            }
            return [self.observe(Observed::Deferred), vec![Op::Return(Value::Keep)]].concat();
        }
        if !manner.is_staged {
            let mut ops = self.run(choice);
            // The last rule that can match returns, so that it may move the payload.
            ops.extend(if manner.has_followers {
                vec![Op::Note(outcome), Op::Break(hidden)]
            } else {
                vec![Op::Return(Value::Picked(outcome))]
            });
            return ops;
        }
        step.staged.push(choice);
        let rule = &self.chart[choice.0];
        step.holds_bindings |= !rule.bindings.is_empty() || rule.can_borrow();
        let mut ops = vec![Op::Pick(choice), Op::Note(outcome)];
        if manner.is_contested && outcome == Outcome::Transitioned {
            ops = vec![Op::If(Test::Claim(self.zones_left(choice)), ops)];
        }
        ops.push(Op::Break(if manner.has_followers { hidden } else { Label::Offer }));
        ops
    }

    fn zones_left(&self, choice: ChoiceId) -> Vec<ZoneId> {
        let states = self.chart[choice].units.iter().map(|unit| unit.state());
        states
            .flat_map(|state| {
                std::iter::once(self.layout.zone_of(state))
                    .chain(self.layout.zones_within(self.chart, state))
            })
            .collect()
    }

    /// Runs the staged choices that were picked, phase by phase.
    fn commit(&mut self, staged: &[ChoiceId]) -> Ops {
        let (chart, layout) = (self.chart, self.layout);
        let zone_of = |choice: ChoiceId| layout.zone_of(chart[choice.0].state);
        // What one rule has borrowed from the machine is held while all of them leave.
        let has_borrower = staged.iter().any(|choice| {
            let rule = &chart[choice.0];
            let mut names = rule.tests().flat_map(|code| &code.uses);
            rule.can_borrow() && names.any(|used| matches!(used.name, Name::Data(_)))
        });
        let mut ranked: Vec<(ChoiceId, Transition)> =
            staged.iter().map(|choice| (*choice, self.transition(*choice, has_borrower))).collect();
        ranked.sort_by_key(|(choice, _)| {
            let owner = layout[zone_of(*choice)].owner;
            (chart[owner].end, Reverse(owner))
        });
        let by_rank = |phase: fn(&Transition) -> &Ops| {
            ranked
                .iter()
                .map(|(choice, transition)| (*choice, phase(transition).clone()))
                .collect::<Vec<_>>()
        };
        let by_place = |phase: fn(&Transition) -> &Vec<(StateId, Ops)>| {
            let mut units: Vec<_> = ranked
                .iter()
                .flat_map(|(choice, transition)| {
                    phase(transition).iter().map(|(state, ops)| (*state, *choice, ops.clone()))
                })
                .collect();
            units.sort_by_key(|(state, ..)| *state);
            units.into_iter().map(|(_, choice, ops)| (choice, ops)).collect::<Vec<_>>()
        };
        let exits = by_place(|transition| &transition.exits).into_iter().rev().collect();
        let phases = [
            by_rank(|t| &t.announce),
            exits,
            by_rank(|t| &t.act),
            by_rank(|t| &t.release),
            by_place(|t| &t.entries),
        ];
        let mut ops = Ops::new();
        for (choice, part) in phases.into_iter().flatten().filter(|(_, part)| !part.is_empty()) {
            match ops.last_mut() {
                // At most one choice is picked in a zone, so its parts in a row make one `match`.
                Some(Op::Picked(zone, arms)) if *zone == zone_of(choice) => {
                    match arms.iter_mut().find(|(other, _)| *other == choice) {
                        Some((_, earlier)) => earlier.extend(part),
                        None => arms.push((choice, part)),
                    }
                }
                _ => ops.push(Op::Picked(zone_of(choice), vec![(choice, part)])),
            }
        }
        ops
    }
}
