//! The public operations, and the settling that follows each step.

use super::leaving::Walk;
use super::lowering::{Lowering, is_done, when};
use super::select::Cause;
use super::timers::if_due;
use super::{
    ChildCommand, EntryPoints, Flag, Label, Op, Ops, ProcId, Raised, Signature, Subject, Test,
    Value,
};
use crate::model::{Ending, Events, ROOT, StateId, Trigger};

impl Lowering<'_> {
    pub fn entry_points(&mut self) -> EntryPoints {
        let chart = self.chart;
        let create = self.create();
        let on_event = if matches!(chart.events, Events::None) {
            None
        } else {
            self.step(Cause::Subject(Subject::Event))
        };
        self.settle = self.settling(on_event);
        let start = [self.begin_inside(ROOT, &[], None), self.settle.clone()].concat();
        let start = self.phase("begin", Signature::Plain, start);
        let catch_up = self.catch_up();
        let opening: Ops =
            catch_up.iter().map(|it| Op::If(Test::AnyEndUnheard, vec![Op::Call(*it)])).collect();
        let handle = on_event.map(|on_event| self.handle(&opening, on_event));
        let mut stop = self.exit(ROOT, Walk { known: ROOT, inline: false });
        stop.extend(when(self.layout.has_queue && !stop.is_empty(), || Op::Discard));
        let stop = self.phase("stop", Signature::Plain, stop);
        let (poll, act, then) = (self.poll(), self.act_phase(), self.then());
        let (tick, earliest) = (self.tick(), self.earliest());
        let fire = earliest.map(|earliest| self.fire(earliest));
        let fire_all = fire.map(|fire| self.fire_all(fire));
        let update = self.frame(poll, act, then, fire_all);
        let update = self.operation("update", &opening, update);
        let advance = [tick.map(Op::Call), fire_all.map(if_due)].into_iter().flatten().collect();
        let advance = self.operation("advance", &opening, advance);
        EntryPoints {
            create,
            start,
            handle,
            update,
            advance,
            stop,
            catch_up,
            poll,
            act,
            then,
            tick,
            earliest,
            fire,
        }
    }

    fn catch_up(&mut self) -> Option<ProcId> {
        let mut ops = self.walk("catch_up", Signature::Plain, ROOT, &mut |this, state| {
            if this.chart[state].embed.is_none() {
                return Ops::new();
            }
            let announce = this.announce_done(state);
            let mut ops = when(!announce.is_empty(), || {
                Op::If(Test::ChildEndUnheard(state), announce.clone())
            });
            ops.push(Op::Child(state, ChildCommand::CatchUp, announce));
            ops
        });
        if ops.is_empty() {
            return None;
        }
        ops.extend(self.settle_after(&ops));
        let running = self.unless_finished(Op::Return(Value::Missed));
        self.phase("catch_up", Signature::Plain, [running, ops].concat())
    }

    /// `update` or `advance`, which do nothing once the machine has finished.
    fn operation(&mut self, verb: &str, opening: &[Op], ops: Ops) -> Option<ProcId> {
        let running = if ops.is_empty() {
            Ops::new()
        } else {
            self.unless_finished(Op::Return(Value::Missed))
        };
        self.phase(verb, Signature::Plain, [opening, &running, &ops].concat())
    }

    fn handle(&mut self, opening: &[Op], on_event: ProcId) -> ProcId {
        let chart = self.chart;
        // A final has no rules, so only what is around it could still take an event.
        let could_react = !chart[ROOT].rules.is_empty() || chart.is_parallel(ROOT);
        let mut ops = opening.to_vec();
        if could_react {
            ops.extend(self.unless_finished(Op::Return(Value::Missed)));
        }
        let settle = self.settle_after(&[Op::Call(on_event)]);
        if ops.is_empty() && settle.is_empty() && !self.layout.has_defer {
            return on_event;
        }
        let ops = [ops, vec![Op::Dispatch(on_event)], settle, vec![Op::Return(Value::Dispatched)]]
            .concat();
        self.proc("offer", ROOT, Signature::Offers(Subject::Event), ops)
    }

    /// Settles, unless `ops` can leave nothing to settle.
    pub fn settle_after(&self, ops: &[Op]) -> Ops {
        if self.has_always || self.effects(ops).unsettles {
            self.settle.clone()
        } else {
            Ops::new()
        }
    }

    fn settling(&mut self, on_event: Option<ProcId>) -> Ops {
        let layout = self.layout;
        let always = self.step(Cause::Always);
        self.has_always = always.is_some();
        let again = || vec![Op::CountStep, Op::Continue];
        let mut round: Ops =
            always.iter().map(|always| Op::If(Test::Call(*always), again())).collect();
        if layout.has_queue {
            let arms = self
                .raised(on_event)
                .into_iter()
                .map(|(raised, ops)| (raised, [ops, again()].concat()));
            round.push(Op::NextRaised(arms.collect()));
        }
        round.extend(
            on_event.filter(|_| layout.has_defer).map(|on_event| Op::NextKept(on_event, again())),
        );
        if round.is_empty() {
            return Ops::new();
        }
        let mut finish = when(layout.has_queue || layout.has_defer, || Op::Discard);
        finish.push(Op::Break(Label::Loop));
        let finished =
            when(self.chart.can_finish(ROOT), || Op::If(is_done(self.chart, ROOT), finish));
        let ops = vec![Op::Loop([finished, round, vec![Op::Break(Label::Loop)]].concat())];
        let settle = Op::Call(self.proc("settle", ROOT, Signature::Plain, ops));
        if self.has_always {
            return vec![settle];
        }
        let reasons =
            [(layout.has_queue, Test::Queued), (layout.has_defer, Test::Flag(Flag::Moved))];
        vec![Op::If(
            Test::Any(
                reasons.into_iter().filter(|(applies, _)| *applies).map(|(_, test)| test).collect(),
            ),
            vec![settle],
        )]
    }

    /// What to do with each kind of item that can be queued.
    fn raised(&mut self, on_event: Option<ProcId>) -> Vec<(Raised, Ops)> {
        let chart = self.chart;
        let on_signal = if chart.signals.is_empty() {
            None
        } else {
            self.step(Cause::Subject(Subject::Signal))
        };
        let subjects = [
            (Subject::Event, chart.raises_events(), on_event),
            (Subject::Signal, !chart.signals.is_empty(), on_signal),
            (Subject::Error, self.layout.has_catch, self.step(Cause::Subject(Subject::Error))),
        ];
        let queued = subjects.into_iter().filter(|(_, is_queued, _)| *is_queued);
        let mut arms: Vec<_> = queued
            .map(|(subject, _, proc)| {
                (Raised::Subject(subject), proc.map(Op::Dispatch).into_iter().collect())
            })
            .collect();
        for state in chart.state_ids().filter(|state| chart.awaits_done(*state)) {
            arms.push((
                Raised::Done(state),
                vec![Op::If(is_done(chart, state), vec![Op::Call(self.on_done(state))])],
            ));
        }
        arms
    }

    fn on_done(&mut self, state: StateId) -> ProcId {
        let mut ops = Ops::new();
        for (id, rule) in self.chart.rules_of(state) {
            let Trigger::Done(endings) = &rule.trigger else { continue };
            let tried = Op::Try(vec![self.arm(id, |this, choice| {
                [this.run(choice), vec![Op::Return(Value::Missed)]].concat()
            })]);
            let own = endings.iter().filter_map(|ending| {
                if let Ending::Own(state) = ending { Some(Test::Active(*state)) } else { None }
            });
            ops.push(match endings.first() {
                None => tried,
                Some(Ending::Own(_)) => Op::If(Test::Any(own.collect()), vec![tried]),
                Some(Ending::Embedded { .. }) => {
                    Op::If(Test::ChildFinished(state, Some(id)), vec![tried])
                }
            });
        }
        self.proc("on_done", state, Signature::Plain, ops)
    }
}
