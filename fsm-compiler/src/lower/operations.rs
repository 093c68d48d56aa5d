//! The procedures that the machine's public methods call.

use super::builder::{Lowering, calls, only_if};
use super::leaving::Departure;
use crate::model::{Cause, Events, ROOT, Subject};
use crate::program::{
    ChildCommand, EntryPoints, Flag, Op, Ops, ProcId, Purpose, Signature, Test, Value,
};

impl Lowering<'_> {
    pub fn entry_points(&mut self) -> EntryPoints {
        let create = Some(self.create());
        let has_events = !matches!(self.chart.events, Events::None);
        let on_event = if has_events { self.microstep(Cause::EVENT) } else { None };
        // Nearly everything below ends by settling, so that comes first.
        self.settle = self.settling(on_event);

        let start = [self.enter_machine(), self.settle.clone()].concat();
        let start = self.machine_proc(Purpose::Begin, Signature::Plain, start);
        let catch_up = self.catch_up();
        let opening = only_if(catch_up.is_some(), || Op::If(Test::AnyEndUnheard, calls(catch_up)));
        let handle = on_event.map(|on_event| self.handle(&opening, on_event));
        let stop = self.stop();

        let poll = self.poll();
        let act = self.act();
        let then = self.then();
        let tick = self.tick();
        let earliest = self.earliest_timer();
        let fire = earliest.map(|earliest| self.fire(earliest));
        let fire_all = fire.map(|fire| self.fire_all(fire));
        let timers = only_if(fire_all.is_some(), || Op::If(Test::Flag(Flag::Due), calls(fire_all)));

        let mut frame = [calls(act), calls(then), timers.clone()].concat();
        if poll.is_some() {
            frame = [calls(poll), self.unless_finished(frame)].concat();
        }
        let update = self.timed_operation(Purpose::Update, &opening, frame);
        let advance =
            self.timed_operation(Purpose::Advance, &opening, [calls(tick), timers].concat());
        #[rustfmt::skip]
        let entry = EntryPoints {
            create, start, handle, update, advance, stop, catch_up, poll, act, then, tick, earliest, fire,
        };
        entry
    }

    /// `update` or `advance`, which do nothing once the machine has finished.
    fn timed_operation(&mut self, purpose: Purpose, opening: &[Op], ops: Ops) -> Option<ProcId> {
        let ops = [opening, &self.unless_finished(ops)].concat();
        self.machine_proc(purpose, Signature::Plain, ops)
    }

    fn handle(&mut self, opening: &[Op], on_event: ProcId) -> ProcId {
        let mut ops = opening.to_vec();
        // A final has no rules, so a finished machine could react only with what is around it.
        if !self.chart[ROOT].rules.is_empty() || self.chart.is_parallel(ROOT) {
            ops.extend(self.if_finished(Op::Return(Value::Missed)));
        }
        let settle = self.settle_after(&[Op::Call(on_event)]);
        if ops.is_empty() && settle.is_empty() && !self.layout.has_defer {
            return on_event;
        }
        ops.push(Op::Dispatch(on_event));
        ops.extend(settle);
        ops.push(Op::Return(Value::Dispatched));
        self.add_proc(Purpose::Offer, ROOT, Signature::Offers(Subject::Event), ops)
    }

    fn stop(&mut self) -> Option<ProcId> {
        let mut ops = self.exit(ROOT, Departure::sharing_from(ROOT));
        // An error of an `exit` body waits in the queue, and must reach the caller.
        ops.extend(only_if(self.layout.has_queue && !ops.is_empty(), || Op::DiscardPending));
        self.machine_proc(Purpose::Stop, Signature::Plain, ops)
    }

    fn catch_up(&mut self) -> Option<ProcId> {
        let mut ops = self.each_active_state(ROOT, &mut |this, state| {
            if this.chart[state].embed.is_none() {
                return Ops::new();
            }
            let done = this.announce_done(state);
            let mut ops =
                only_if(!done.is_empty(), || Op::If(Test::ChildEndUnheard(state), done.clone()));
            ops.push(Op::Child(state, ChildCommand::CatchUp, done));
            ops
        });
        if ops.is_empty() {
            return None;
        }
        ops.extend(self.settle_after(&ops));
        self.machine_proc(Purpose::CatchUp, Signature::Plain, self.unless_finished(ops))
    }
}
