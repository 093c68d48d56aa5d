//! Prints a program as indented text, for tests and for whoever works on the compiler.

use super::{
    Arguments, Cell, Entry, Flag, Label, Observed, Op, Ops, Poll, ProcId, Program, Raised,
    Remembered, Slot, Table, Test, TimerId, Value, WayBack, ZoneId,
};
use crate::model::{Chart, ChoiceId, RuleId, StateId};

impl Program {
    /// All its procedures, callers first.
    pub fn to_text(&self, chart: &Chart) -> String {
        let mut printer = Printer { chart, program: self, text: String::new(), depth: 0 };
        for id in self.proc_ids().rev() {
            printer.block(&format!("proc {}", printer.proc(id)), &self[id].ops);
            printer.text.push('\n');
        }
        printer.text
    }
}

struct Printer<'a> {
    chart: &'a Chart,
    program: &'a Program,
    text: String,
    depth: usize,
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    fn block(&mut self, heading: &str, ops: &[Op]) {
        self.line(&format!("{heading}:"));
        self.depth += 1;
        ops.iter().for_each(|op| self.op(op));
        self.depth -= 1;
    }

    fn arms<Key: Copy>(
        &mut self,
        heading: &str,
        arms: &[(Key, Ops)],
        name: fn(&Self, Key) -> String,
    ) {
        self.line(heading);
        self.depth += 1;
        for (key, ops) in arms {
            self.block(&name(self, *key), ops);
        }
        self.depth -= 1;
    }

    fn op(&mut self, op: &Op) {
        let line = match op {
            Op::Switch(zone, arms) => {
                return self.arms(&format!("switch {}", self.zone(*zone)), arms, Self::state);
            }
            Op::If(test, ops) => return self.block(&format!("if {}", self.test(test)), ops),
            Op::Block(label, ops) => return self.block(&self.label(*label), ops),
            Op::Loop(ops) => return self.block("loop", ops),
            Op::TryRules(arms) => return self.arms("try", arms, Self::rule),
            Op::Lookup(table) => return self.table(table),
            Op::Choose(rule, arms) => {
                let arms: Vec<_> = self.chart.choices(*rule).zip(arms.iter().cloned()).collect();
                return self.arms("choose", &arms, Self::choice);
            }
            Op::Goto(_, arms) => return self.arms("goto", arms, Self::state),
            Op::Recall(remembered, arms, otherwise) => {
                let what = match remembered {
                    Remembered::LastChild(state) => self.slot(Slot::LastChild(*state)),
                    Remembered::GivenWayBack(_) => "the given way back".to_owned(),
                };
                self.arms(&format!("recall {what}"), arms, Self::state);
                return self.block("otherwise", otherwise);
            }
            Op::RunStaged(phase, zone, arms) => {
                let heading = format!("phase {phase:?} of what is staged in {}", self.zone(*zone));
                return self.arms(&heading, arms, Self::choice);
            }
            Op::NextRaised(arms) => return self.arms("take from the queue", arms, Self::raised),
            Op::NextDeferred(proc, ops) => {
                return self.block(&format!("offer a deferred event to {}", self.proc(*proc)), ops);
            }
            Op::NextTimer(proc, arms) => {
                let heading = format!("fire what {} finds due", self.proc(*proc));
                return self.arms(&heading, arms, Self::timer);
            }
            Op::Child(state, command, on_finish) => {
                let line = format!("tell the child of {} to {command:?}", self.state(*state));
                if !on_finish.is_empty() {
                    return self.block(&format!("{line}, and if it finishes"), on_finish);
                }
                line
            }

            Op::Call(proc) => format!("call {}", self.proc(*proc)),
            Op::Delegate(proc) => format!("delegate to {}", self.proc(*proc)),
            Op::Dispatch(proc) => format!("dispatch to {}", self.proc(*proc)),
            Op::Break(label) => format!("break {}", self.label(*label)),
            Op::Continue => "continue".to_owned(),
            Op::Return(Value::Picked(outcome)) => format!("return {outcome:?}"),
            Op::Return(Value::WayBack(from)) => {
                format!("return the way from {}", self.state(*from))
            }
            Op::Return(value) => format!("return {value:?}"),
            Op::Stage(choice) => format!("stage {}", self.choice(*choice)),
            Op::NoteOutcome(outcome) => format!("note {outcome:?}"),
            Op::SetFlag(flag) => format!("set {}", self.flag(*flag)),
            Op::ClearFlag(flag) => format!("clear {}", self.flag(*flag)),
            Op::Enter(proc, arguments) => {
                let arguments = match arguments {
                    Arguments::None => "",
                    Arguments::Given(_) => " with the rule's arguments",
                    Arguments::Saved => " with its saved arguments",
                };
                format!("call {}{arguments}", self.proc(*proc))
            }
            Op::InitLocals(state) => format!("initialise the locals of {}", self.state(*state)),
            Op::Store(state) => format!("store {}", self.state(*state)),
            Op::SetPosition(state) => format!("go to {}", self.state(*state)),
            Op::Clear(Cell::Position(zone)) => format!("clear {}", self.zone(*zone)),
            Op::Clear(Cell::Inner(zone, depth)) => {
                format!("clear depth {depth} of {}", self.zone(*zone))
            }
            Op::Body(state, kind) => format!("run the {kind:?} body of {}", self.state(*state)),
            Op::RunActions(choice) => format!("run the actions of {}", self.choice(*choice)),
            Op::Record(slot, Some(state)) => {
                format!("record {} as {}", self.state(*state), self.slot(*slot))
            }
            Op::Record(slot, None) => format!("forget {}", self.slot(*slot)),
            Op::SaveArguments(state) => format!("save the arguments of {}", self.state(*state)),
            Op::SetWayBack(state, way) => {
                let source = match way {
                    WayBack::From(sibling) => self.state(*sibling),
                    WayBack::FoundBy(proc) => self.proc(*proc),
                };
                format!("set {} from {source}", self.slot(Slot::WayBack(*state)))
            }
            Op::GoBack(state, proc) => {
                format!("call {} with {}", self.proc(*proc), self.slot(Slot::WayBack(*state)))
            }
            Op::QueueDone(state) => format!("queue {}", self.raised(Raised::Done(*state))),
            Op::DiscardPending => "discard what is pending".to_owned(),
            Op::CountStep => "count a microstep".to_owned(),
            Op::StartTimer(timer) => format!("start {}", self.timer(*timer)),
            Op::RestartAfterMiss(timer) => format!("restart or spend {}", self.timer(*timer)),
            Op::SpendTimer(timer) => format!("spend {}", self.timer(*timer)),
            Op::Tick(state) => format!("tick {}", self.state(*state)),
            Op::OfferTimer(timer) => format!("offer {}", self.timer(*timer)),
            Op::CountTimer => "count a timer".to_owned(),
            Op::StartChild(state) => format!("start the child of {}", self.state(*state)),
            Op::Observe(observed) => format!("observe {}", self.observed(*observed)),
            Op::Unreachable => "unreachable".to_owned(),
        };
        self.line(&line);
    }

    fn table(&mut self, table: &Table) {
        self.line(&format!("look up {}", self.zone(table.zone)));
        for row in &table.rows {
            let entries = row.iter().map(|entry| match entry {
                Entry::Goes(state) => self.state(*state),
                Entry::Unhandled | Entry::Handled | Entry::RunsCode => format!("({entry:?})"),
            });
            self.line(&format!("    {}", entries.collect::<Vec<_>>().join(" ")));
        }
        if !table.fallback.is_empty() {
            self.block("where that runs code", &table.fallback);
        }
    }

    fn test(&self, test: &Test) -> String {
        let joined = |tests: &[Test], word: &str| {
            let tests: Vec<_> = tests.iter().map(|test| self.test(test)).collect();
            if let [only] = &tests[..] { only.clone() } else { format!("({})", tests.join(word)) }
        };
        match test {
            Test::Active(state) => format!("in {}", self.state(*state)),
            Test::ChildFinished(state, None) => {
                format!("the child of {} has finished", self.state(*state))
            }
            Test::ChildFinished(_, Some(rule)) => format!("the end fits {}", self.rule(*rule)),
            Test::ChildEndUnheard(state) => {
                format!("the child of {} was finished from outside", self.state(*state))
            }
            Test::AnyEndUnheard => "any child was finished from outside".to_owned(),
            Test::HasRoomToDefer => "there is room to defer".to_owned(),
            Test::GotoNamesChild(_) => "the id names a child".to_owned(),
            Test::Call(proc) => format!("{} picks", self.proc(*proc)),
            Test::Flag(flag) => self.flag(*flag),
            Test::NothingPicked => "nothing is picked".to_owned(),
            Test::Queued => "anything is queued".to_owned(),
            Test::FirstPoll(poll) => match self.program.polls[poll.0] {
                Poll::Rules(state) => format!("first poll of {}", self.state(state)),
                Poll::Child(state) => format!("first poll of the child of {}", self.state(state)),
            },
            Test::Reserve(zones) => {
                let zones: Vec<_> = zones.iter().map(|zone| self.zone(*zone)).collect();
                format!("it can reserve {}", zones.join(", "))
            }
            Test::Not(test) => format!("not {}", self.test(test)),
            Test::All(tests) => joined(tests, " and "),
            Test::Any(tests) => joined(tests, " or "),
        }
    }

    fn proc(&self, id: ProcId) -> String {
        self.program[id].name(self.chart)
    }

    fn state(&self, state: StateId) -> String {
        self.chart[state].id_name.to_string()
    }

    fn zone(&self, zone: ZoneId) -> String {
        self.state(self.program.layout[zone].owner)
    }

    fn rule(&self, rule: RuleId) -> String {
        format!("`{}`", self.chart[rule].brief())
    }

    fn choice(&self, ChoiceId(rule, arm): ChoiceId) -> String {
        match self.chart[rule].subject {
            Some(_) => format!("arm {} of {}", arm + 1, self.rule(rule)),
            None => self.rule(rule),
        }
    }

    fn timer(&self, id: TimerId) -> String {
        let timer = &self.program.layout[id];
        let what = timer.rule().map_or_else(|| "the child".to_owned(), |rule| self.rule(rule));
        format!("timer {}, {what} in {}", id.0, self.state(timer.state))
    }

    fn label(&self, label: Label) -> String {
        match label {
            Label::Loop => "loop".to_owned(),
            Label::State(state) => format!("'rules of {}", self.state(state)),
            Label::Zone(zone) => format!("'pick in {}", self.zone(zone)),
            Label::Picking => "'picking".to_owned(),
        }
    }

    fn flag(&self, flag: Flag) -> String {
        match flag {
            Flag::Reaches(state) => format!("Reaches({})", self.state(state)),
            Flag::ChildTook(state) => format!("ChildTook({})", self.state(state)),
            Flag::ChildLent(state) => format!("ChildLent({})", self.state(state)),
            Flag::FirstRan | Flag::Settled | Flag::Deferring | Flag::Moved | Flag::Due => {
                format!("{flag:?}")
            }
        }
    }

    fn slot(&self, slot: Slot) -> String {
        match slot {
            Slot::LastChild(state) => format!("the last child of {}", self.state(state)),
            Slot::WayBack(state) => format!("the way back of {}", self.state(state)),
        }
    }

    fn raised(&self, raised: Raised) -> String {
        match raised {
            Raised::Subject(subject) => format!("{subject:?}"),
            Raised::Done(state) => format!("Done({})", self.state(state)),
        }
    }

    fn observed(&self, observed: Observed) -> String {
        match observed {
            Observed::Rule(rule) => self.rule(rule),
            Observed::Exit(state) => format!("Exit({})", self.state(state)),
            Observed::Enter(state) => format!("Enter({})", self.state(state)),
            Observed::Event | Observed::Signal | Observed::Deferred | Observed::Unhandled => {
                format!("{observed:?}")
            }
        }
    }
}
