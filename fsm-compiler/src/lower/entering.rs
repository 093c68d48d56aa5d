//! Entering states: toward a target, by default, and from memory.

use super::lowering::{Lowering, is_done, when};
use super::{
    Arguments, BodyKind, Flag, Layout, Observed, Op, Ops, ProcId, Signature, Slot, Test, Value,
};
use crate::model::{ChoiceId, End, Goal, HistoryId, Kind, ROOT, RuleId, StateId, Unit};

/// What an `initial` rule does that targets its own state's history.
#[derive(Clone, Copy, PartialEq)]
enum OwnHistory {
    Resumed,
    /// Followed as on a first visit.
    Empty,
    Skipped,
}

impl Lowering<'_> {
    /// Builds what a state stores and runs its `enter`.
    fn construction(&self, state: StateId) -> Ops {
        let (chart, stores) = (self.chart, state == ROOT || Layout::stores(self.chart, state));
        let mut ops = when(stores, || Op::Init(state));
        ops.extend(chart[state].enter.iter().map(|_| Op::Body(state, BodyKind::Enter)));
        ops.extend(chart[state].embed.iter().map(|_| Op::StartChild(state)));
        ops.extend(chart.timers(state).map(Op::Arm));
        ops.extend(when(stores, || Op::Store(state)));
        ops
    }

    pub fn create(&mut self) -> ProcId {
        // So that the code of a state that nothing enters is still compiled.
        self.chart.state_ids().skip(1).for_each(|state| drop(self.enter(state, Arguments::None)));
        let ops = self.construction(ROOT);
        self.proc("create", ROOT, Signature::Enters(ROOT), ops)
    }

    /// Enters one state, and nothing inside it.
    fn enter(&mut self, state: StateId, arguments: Arguments) -> Ops {
        let (chart, layout) = (self.chart, self.layout);
        let mut ops = self.once("enter", state.0, |this| {
            let zone = &layout[layout.zone_of(state)];
            let is_position = zone.is_stored() && zone.positions.binary_search(&state).is_ok();
            let mut ops = this.observe(Observed::Enter(state));
            ops.extend(when(is_position && layout.cell_of(state).is_none(), || {
                Op::SetPosition(state)
            }));
            let construction = this.construction(state);
            if !construction.is_empty() {
                ops.push(Op::Enter(
                    this.proc("enter", state, Signature::Enters(state), construction),
                    Arguments::None,
                ));
            }
            if chart[state].kind == Kind::Final {
                ops.extend(this.announce_done(chart.parent_of(End::State(state))));
            } else if chart[state].embed.is_some()
                && let done = this.announce_done(state)
                && !done.is_empty()
            {
                ops.push(Op::If(Test::ChildFinished(state, None), done));
            }
            ops
        });
        for op in ops.iter_mut().filter(|_| chart[state].arity > 0) {
            if let Op::Enter(_, source) = op {
                *source = arguments;
            }
        }
        ops
    }

    /// Queues the `done` of a state that has just become done, and of those that it completes.
    pub fn announce_done(&self, state: StateId) -> Ops {
        let awaited = self.chart.completed_by(state).filter(|outer| self.chart.awaits_done(*outer));
        let mut ops =
            when(self.chart.outlives_its_child(state), || Op::Set(Flag::ChildLent(state), false));
        ops.extend(awaited.map(|outer| match outer == state {
            true => Op::QueueDone(state),
            false => Op::If(is_done(self.chart, outer), vec![Op::QueueDone(outer)]),
        }));
        ops
    }

    /// Fills a unit that a choice has emptied.
    pub fn enter_unit(&mut self, unit: Unit, choice: ChoiceId) -> Ops {
        let (chart, state) = (self.chart, unit.state());
        match (&chart[choice].goal, unit) {
            (Goal::Target(target), Unit::Region(_)) => {
                self.enter_toward(state, &target.ends, Some(choice))
            }
            (Goal::Target(target), Unit::Inside(_)) => {
                self.enter_children(state, &target.ends, Some(choice))
            }
            (Goal::Goto(_), _) => {
                let arms = chart
                    .goto_targets(state)
                    .map(|child| (child, self.enter_toward(child, &[], None)));
                vec![Op::Goto(choice, arms.collect())]
            }
            (Goal::Previous(interrupter), _) => self.go_back(*interrupter, state),
            (Goal::Start, _) => self.restart(state),
            (Goal::Stay | Goal::Defer, _) => Ops::new(),
        }
    }

    /// Enters a state afresh, and goes on to whichever of `ends` lie inside it.
    fn enter_toward(&mut self, state: StateId, ends: &[End], choice: Option<ChoiceId>) -> Ops {
        let mut ops = self.enter(state, choice.map_or(Arguments::None, Arguments::Given));
        ops.extend(self.begin_inside(state, ends, choice));
        ops
    }

    pub fn begin_inside(&mut self, state: StateId, ends: &[End], choice: Option<ChoiceId>) -> Ops {
        let chart = self.chart;
        let resumes = match ends.iter().any(|end| chart.contains(state, chart.parent_of(*end))) {
            true => ends.iter().any(|end| end.state().is_none() && chart.anchor(*end) == state),
            false => self.may_start_from_history(state),
        };
        let mut ops = if resumes { Ops::new() } else { self.forget(state) };
        ops.extend(self.enter_children(state, ends, choice));
        ops
    }

    fn enter_children(&mut self, state: StateId, ends: &[End], choice: Option<ChoiceId>) -> Ops {
        let chart = self.chart;
        let inside = ends.iter().find(|end| chart.contains(state, chart.parent_of(**end)));
        match inside {
            None => self.start(state),
            Some(End::History(history)) if chart[*history].parent == state => self.resume(*history),
            Some(_) if chart.is_parallel(state) => self
                .each_active_child(state, |this, region| this.enter_toward(region, ends, choice)),
            Some(end) => chart
                .child_toward(state, chart.anchor(*end))
                .map_or_else(Ops::new, |child| self.enter_toward(child, ends, choice)),
        }
    }

    fn may_start_from_history(&self, state: StateId) -> bool {
        self.chart.initial_rules(state).any(|(_, rule)| self.chart.resumes_own_state(rule))
    }

    /// Empties the ways back of a state's children.
    fn forget(&mut self, state: StateId) -> Ops {
        self.shared("forget", state, |this| {
            let children = this.chart[state]
                .children
                .iter()
                .filter(|child| this.layout.memory.has_way_back(**child));
            children.map(|child| Op::Record(Slot::Back(*child), None)).collect()
        })
    }

    /// Enters a state's initial children.
    fn start(&mut self, state: StateId) -> Ops {
        self.shared("start", state, |this| this.initial_children(state, OwnHistory::Resumed))
    }

    /// The same for a state that has stayed active. Its history may hold the very child just left.
    fn restart(&mut self, state: StateId) -> Ops {
        if !self.may_start_from_history(state) {
            return self.start(state);
        }
        self.shared("restart", state, |this| this.initial_children(state, OwnHistory::Empty))
    }

    fn initial_children(&mut self, state: StateId, history: OwnHistory) -> Ops {
        let chart = self.chart;
        // Where a history may be wanted, the caller could not forget the ways back.
        let must_forget = history == OwnHistory::Resumed && self.may_start_from_history(state);
        let forget = if must_forget { self.forget(state) } else { Ops::new() };
        let mut ops = Ops::new();
        for (id, rule) in chart
            .initial_rules(state)
            .filter(|(_, rule)| history != OwnHistory::Skipped || !chart.resumes_own_state(rule))
        {
            let mut entry = if chart.resumes_own_state(rule) { Ops::new() } else { forget.clone() };
            match chart.own_history(rule).filter(|_| history == OwnHistory::Empty) {
                Some(own) => {
                    entry.extend([self.act(ChoiceId(id, 0)), self.first_visit(own)].concat())
                }
                None => entry.extend(self.follow(id)),
            }
            if rule.is_unconditional() {
                ops.extend(entry);
                return ops;
            }
            entry.push(Op::Return(Value::Missed));
            ops.push(Op::Try(vec![(id, self.if_enabled(ChoiceId(id, 0), entry))]));
        }
        ops.extend(forget);
        let count = if chart.is_parallel(state) { usize::MAX } else { 1 };
        for child in chart[state].children.iter().take(count) {
            ops.extend(self.enter_toward(*child, &[], None));
        }
        ops
    }

    /// Runs an `initial` rule or a history's default.
    fn follow(&mut self, rule: RuleId) -> Ops {
        let choice = ChoiceId(rule, 0);
        let mut ops = self.act(choice);
        ops.extend(self.enter_unit(Unit::Inside(self.chart[rule].state), choice));
        ops
    }

    fn resume(&mut self, id: HistoryId) -> Ops {
        self.once("resume", id.0, |this| {
            let (chart, history) = (this.chart, &this.chart[id]);
            let parent = history.parent;
            let arms = match chart.is_parallel(parent) {
                true => vec![(
                    parent,
                    this.each_active_child(parent, |this, region| {
                        this.restore(region, history.deep)
                    }),
                )],
                false => chart[parent]
                    .children
                    .iter()
                    .map(|child| (*child, this.restore(*child, history.deep)))
                    .collect(),
            };
            let mut first_visit = this.forget(parent);
            first_visit.extend(this.first_visit(id));
            vec![Op::Call(this.proc(
                "resume",
                parent,
                Signature::Plain,
                vec![Op::Recall(Slot::Last(parent), arms, first_visit)],
            ))]
        })
    }

    fn first_visit(&mut self, id: HistoryId) -> Ops {
        let parent = self.chart[id].parent;
        match self.chart[id].default {
            Some(rule) => self.follow(rule),
            None if self.may_start_from_history(parent) => {
                self.shared("first_visit", parent, |this| {
                    this.initial_children(parent, OwnHistory::Skipped)
                })
            }
            None => self.start(parent),
        }
    }

    fn go_back(&mut self, interrupter: StateId, parent: StateId) -> Ops {
        self.shared("return_from", interrupter, |this| {
            let siblings = this.chart[parent].children.iter().copied();
            let siblings = siblings.filter(|sibling| {
                *sibling != interrupter && this.layout.memory.is_returned_to(*sibling)
            });
            let arms = siblings
                .collect::<Vec<_>>()
                .into_iter()
                .map(|sibling| (sibling, this.restore(sibling, true)))
                .collect();
            let start_over = [this.forget(parent), this.restart(parent)].concat();
            vec![Op::Recall(Slot::Back(interrupter), arms, start_over)]
        })
    }

    /// Enters a state with the arguments that it had and, if `deep`, all that was inside it.
    fn restore(&mut self, state: StateId, deep: bool) -> Ops {
        let mut ops = self.enter(state, Arguments::Saved);
        ops.extend(match deep {
            false => self.begin_inside(state, &[], None),
            true => self.shared("restore", state, |this| {
                let children = &this.chart[state].children;
                let arms: Vec<_> =
                    children.iter().map(|child| (*child, this.restore(*child, true))).collect();
                if children.len() <= 1 || this.chart.is_parallel(state) {
                    return arms.into_iter().flat_map(|(_, ops)| ops).collect();
                }
                vec![Op::Recall(Slot::Last(state), arms, vec![Op::Broken])]
            }),
        });
        ops
    }
}
