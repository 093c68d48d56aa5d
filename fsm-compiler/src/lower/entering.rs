//! Entering states: toward a target, by default, and from memory.

use super::builder::{Lowering, only_if};
use crate::model::{
    ChoiceId, Descent, Goal, HistoryId, Kind, OwnHistory, ROOT, RuleId, StateId, TargetNode,
    TransitionScope,
};
use crate::program::{
    Arguments, BodyKind, Flag, Layout, Observed, Op, Ops, ProcId, Purpose, Remembered, Signature,
    Slot, Test, Value, is_done,
};

/// Where a transition is going, and where the states on the way get their arguments.
#[derive(Clone, Copy)]
struct Course<'t> {
    nodes: &'t [TargetNode],
    arguments: Arguments,
}

/// The course inside a state that is entered without a target.
const BY_DEFAULT: Course<'static> = Course { nodes: &[], arguments: Arguments::None };

impl Lowering<'_> {
    /// The procedure that builds the machine itself.
    pub fn create(&mut self) -> ProcId {
        // Lowering every state's entry gets its code compiled, even if nothing enters it.
        for state in self.chart.state_ids().skip(1) {
            self.enter_proc(state);
        }
        let ops = self.construction(ROOT);
        self.add_proc(Purpose::Create, ROOT, Signature::Enters(ROOT), ops)
    }

    fn enter_proc(&mut self, state: StateId) -> Option<ProcId> {
        let signature = Signature::Enters(state);
        self.shared_proc(Purpose::Enter, state, signature, |this| this.construction(state))
    }

    /// Builds what a state stores and runs its `enter`.
    fn construction(&self, state: StateId) -> Ops {
        let own = &self.chart[state];
        let stores = state == ROOT || Layout::stores(self.chart, state);
        let mut ops = only_if(stores, || Op::InitLocals(state));
        ops.extend(only_if(own.enter.is_some(), || Op::Body(state, BodyKind::Enter)));
        ops.extend(only_if(own.embed.is_some(), || Op::StartChild(state)));
        ops.extend(self.layout.own_timers(state).map(Op::StartTimer));
        ops.extend(only_if(stores, || Op::Store(state)));
        ops
    }

    /// Enters one state, and nothing inside it.
    fn enter(&mut self, state: StateId, arguments: Arguments) -> Ops {
        let chart = self.chart;
        let layout = self.layout;
        let mut ops = self.observe(Observed::Enter(state));
        // A position that stores something is set by storing that.
        let is_bare = chart.is_position(state) && layout.cell_of(state).is_none();
        if is_bare && layout[layout.zone_of(state)].is_stored() {
            ops.push(Op::SetPosition(state));
        }
        let arguments = if chart[state].arity == 0 { Arguments::None } else { arguments };
        ops.extend(self.enter_proc(state).map(|proc| Op::Enter(proc, arguments)));
        if chart[state].kind == Kind::Final {
            ops.extend(self.announce_done(chart.parent_of(TargetNode::State(state))));
        } else if chart[state].embed.is_some() {
            // An embedded machine can finish as it starts.
            let done = self.announce_done(state);
            ops.extend(only_if(!done.is_empty(), || {
                Op::If(Test::ChildFinished(state, None), done)
            }));
        }
        ops
    }

    /// Queues the `done` of a state that has just become done, and of those that it completes.
    pub fn announce_done(&self, state: StateId) -> Ops {
        let chart = self.chart;
        let mut ops =
            only_if(chart.outlives_its_child(state), || Op::ClearFlag(Flag::ChildLent(state)));
        for done in chart.completed_by(state).filter(|done| chart.awaits_done(*done)) {
            let queue = Op::QueueDone(done);
            ops.push(if done == state { queue } else { Op::If(is_done(chart, done), vec![queue]) });
        }
        ops
    }

    /// Enters the machine's initial states.
    pub fn enter_machine(&mut self) -> Ops {
        self.enter_inside(ROOT, BY_DEFAULT)
    }

    /// Fills a scope that a choice has emptied.
    pub fn enter_scope(&mut self, scope: TransitionScope, choice: ChoiceId) -> Ops {
        let chart = self.chart;
        let state = scope.state();
        match &chart[choice].goal {
            Goal::Target(target) => {
                let course = Course { nodes: &target.nodes, arguments: Arguments::Given(choice) };
                match scope {
                    TransitionScope::Region(_) => self.enter_toward(state, course),
                    TransitionScope::Inside(_) => self.enter_children(state, course),
                }
            }
            Goal::Goto(_) => {
                let children = chart.goto_targets(state);
                let arms = children.map(|child| (child, self.enter_toward(child, BY_DEFAULT)));
                vec![Op::Goto(choice, arms.collect())]
            }
            Goal::Previous(interrupter) => self.go_back(*interrupter, state),
            Goal::Start => self.restart(state),
            Goal::Stay | Goal::Defer => Ops::new(),
        }
    }

    /// Enters a state afresh, and then its children.
    fn enter_toward(&mut self, state: StateId, course: Course<'_>) -> Ops {
        [self.enter(state, course.arguments), self.enter_inside(state, course)].concat()
    }

    /// Enters the children of a state that has just been entered. Their ways back are from an
    /// earlier visit, and are forgotten unless a history brings that visit back.
    fn enter_inside(&mut self, state: StateId, course: Course<'_>) -> Ops {
        let may_resume = match self.chart.descent(state, course.nodes) {
            Descent::Default => self.chart.may_start_from_history(state),
            Descent::History(_) => true,
            Descent::Regions | Descent::Child(_) => false,
        };
        let mut ops = if may_resume { Ops::new() } else { self.forget(state) };
        ops.extend(self.enter_children(state, course));
        ops
    }

    fn enter_children(&mut self, state: StateId, course: Course<'_>) -> Ops {
        match self.chart.descent(state, course.nodes) {
            Descent::Default => self.start(state),
            Descent::History(history) => vec![Op::Call(self.resume(history))],
            Descent::Regions => {
                self.each_active_child(state, |this, region| this.enter_toward(region, course))
            }
            Descent::Child(child) => self.enter_toward(child, course),
        }
    }

    /// Empties the ways back of a state's children.
    fn forget(&mut self, state: StateId) -> Ops {
        self.call_shared(Purpose::Forget, state, |this| {
            let children = this.chart[state].children.iter().copied();
            let interrupters = children.filter(|child| this.layout.memory.has_way_back(*child));
            interrupters.map(|child| Op::Record(Slot::WayBack(child), None)).collect()
        })
    }

    fn start(&mut self, state: StateId) -> Ops {
        self.enter_by_default(state, OwnHistory::Resumed)
    }

    /// Enters the initial children of a state that has stayed active.
    fn restart(&mut self, state: StateId) -> Ops {
        self.enter_by_default(state, OwnHistory::Empty)
    }

    fn enter_by_default(&mut self, state: StateId, own_history: OwnHistory) -> Ops {
        // The three ways differ only for a state whose `initial` rule targets its own history.
        let matters = self.chart.may_start_from_history(state);
        let own_history = if matters { own_history } else { OwnHistory::Resumed };
        let purpose = match own_history {
            OwnHistory::Resumed => Purpose::Start,
            OwnHistory::Empty => Purpose::Restart,
            OwnHistory::Skipped => Purpose::FirstVisit,
        };
        self.call_shared(purpose, state, |this| this.default_entry(state, own_history))
    }

    fn default_entry(&mut self, state: StateId, own_history: OwnHistory) -> Ops {
        let chart = self.chart;
        let entry = chart.default_entry(state, own_history);
        // `enter_inside` could not tell whether the history would be taken, so it is done here.
        let must_forget = own_history == OwnHistory::Resumed && chart.may_start_from_history(state);
        let forget = if must_forget { self.forget(state) } else { Ops::new() };
        let mut ops = Ops::new();
        for rule in entry.rules {
            let choice = ChoiceId(rule, 0);
            let mut taken = match chart.own_history(&chart[rule]) {
                Some(history) if own_history == OwnHistory::Empty => {
                    [self.actions(choice), self.first_visit(history)].concat()
                }
                Some(_) => self.follow(rule),
                None => [forget.clone(), self.follow(rule)].concat(),
            };
            if chart[rule].is_unconditional() {
                ops.extend(taken);
            } else {
                taken.push(Op::Return(Value::Missed));
                ops.push(Op::TryRules(vec![(rule, self.if_target_exists(choice, taken))]));
            }
        }
        if let Some(children) = entry.children {
            ops.extend(forget);
            ops.extend(children.iter().flat_map(|child| self.enter_toward(*child, BY_DEFAULT)));
        }
        ops
    }

    /// Runs an `initial` rule or a history's default.
    fn follow(&mut self, rule: RuleId) -> Ops {
        let choice = ChoiceId(rule, 0);
        let scope = TransitionScope::Inside(self.chart[rule].state);
        [self.actions(choice), self.enter_scope(scope, choice)].concat()
    }

    /// The procedure that follows a history.
    fn resume(&mut self, id: HistoryId) -> ProcId {
        if let Some(proc) = self.resumptions.get(&id) {
            return *proc;
        }
        let chart = self.chart;
        let parent = chart[id].parent;
        let restore = if chart[id].deep { Self::restore_all } else { Self::restore_top };
        let arms = if chart.is_parallel(parent) {
            vec![(parent, self.each_active_child(parent, restore))]
        } else {
            chart[parent].children.iter().map(|child| (*child, restore(self, *child))).collect()
        };
        let first_visit = [self.forget(parent), self.first_visit(id)].concat();
        let ops = vec![Op::Recall(Remembered::LastChild(parent), arms, first_visit)];
        let proc = self.add_proc(Purpose::Resume, parent, Signature::Plain, ops);
        self.resumptions.insert(id, proc);
        proc
    }

    fn first_visit(&mut self, id: HistoryId) -> Ops {
        match self.chart[id].default {
            Some(rule) => self.follow(rule),
            None => self.enter_by_default(self.chart[id].parent, OwnHistory::Skipped),
        }
    }

    /// Follows the way back of one of a state's children. All of them share the procedure.
    fn go_back(&mut self, interrupter: StateId, parent: StateId) -> Ops {
        let signature = Signature::FollowsWayBack;
        let proc = self.shared_proc(Purpose::ReturnInto, parent, signature, |this| {
            let memory = &this.layout.memory;
            let children = this.chart[parent].children.iter().copied();
            let returned_to = children.filter(|child| memory.is_returned_to(*child));
            let arms = returned_to.map(|child| (child, this.restore_all(child))).collect();
            let start_over = [this.forget(parent), this.restart(parent)].concat();
            vec![Op::Recall(Remembered::GivenWayBack(parent), arms, start_over)]
        });
        proc.map(|proc| Op::GoBack(interrupter, proc)).into_iter().collect()
    }

    /// Enters a state with the arguments that it had, and its children by default.
    fn restore_top(&mut self, state: StateId) -> Ops {
        [self.enter(state, Arguments::Saved), self.enter_inside(state, BY_DEFAULT)].concat()
    }

    /// Enters a state with the arguments that it had, and all that was active inside it.
    fn restore_all(&mut self, state: StateId) -> Ops {
        let mut ops = self.enter(state, Arguments::Saved);
        ops.extend(self.call_shared(Purpose::Restore, state, |this| {
            let children = &this.chart[state].children;
            if children.len() <= 1 || this.chart.is_parallel(state) {
                return this.each_active_child(state, Self::restore_all);
            }
            let arms = children.iter().map(|child| (*child, this.restore_all(*child))).collect();
            vec![Op::Recall(Remembered::LastChild(state), arms, vec![Op::Unreachable])]
        }));
        ops
    }
}
