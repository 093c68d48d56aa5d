//! Raised and deferred events.

use super::moment::{Item, Local};
use super::{Abandoned, Driver, Evaluator, Flow, Remark, Reply};
use crate::model::{Message, Subject};
use crate::program::{Op, Ops, ProcId, Raised};

impl<D: Driver> Evaluator<'_, D> {
    /// Abandons the call if the queue is full, since the real machine would panic.
    pub(super) fn enqueue(&mut self, item: Item) -> Result<(), Abandoned> {
        if self.now.queue.len() == self.abstraction.chart.options.queue {
            return Err(Abandoned);
        }
        self.now.queue.push(item);
        Ok(())
    }

    pub(super) fn has_room_to_defer(&self) -> bool {
        self.now.machine.deferred.len() < self.abstraction.chart.options.deferred
    }

    pub(super) fn dispatch(&mut self, proc: ProcId) -> Result<(), Abandoned> {
        let reply = self.call(proc)?;
        self.now.add(Local::Dispatched(reply));
        let (Reply::Deferred, Some(item @ Item::Message(event))) = (reply, self.now.subject())
        else {
            return Ok(());
        };
        // A raised event is this procedure's own subject. One from outside is the caller's.
        let was_raised = self.now.has(Local::Subject(item));
        if self.has_room_to_defer() {
            self.now.machine.deferred.push(event);
        } else if was_raised {
            // `try_handle` gives its event back, but a raised one has nowhere to go.
            return Err(Abandoned);
        }
        Ok(())
    }

    pub(super) fn next_raised(&mut self, arms: &[(Raised, Ops)]) -> Flow {
        if self.now.queue.is_empty() {
            return Ok(());
        }
        let item = self.now.queue.remove(0);
        let kind = match item {
            Item::Message(Message::Signal(_)) => Raised::Subject(Subject::Signal),
            Item::Message(Message::Event(_) | Message::AnyEvent) => Raised::Subject(Subject::Event),
            Item::Error => Raised::Subject(Subject::Error),
            Item::Done(state) => Raised::Done(state),
        };
        self.with_subject(item, |this| {
            let flow = this.run_arm(arms, Some(kind)).unwrap_or(Ok(()));
            if let Item::Message(message) = item
                && this.now.has(Local::Dispatched(Reply::Missed))
            {
                this.driver.remark(Remark::Unheard(message));
            }
            flow
        })
    }

    pub(super) fn next_deferred(&mut self, proc: ProcId, ops: &[Op]) -> Flow {
        self.now.has_moved = false;
        if self.now.to_offer.is_empty() {
            // Reset the empty range, so that moments which are otherwise equal compare equal.
            self.now.to_offer = 0..0;
            return Ok(());
        }
        let index = self.now.to_offer.start;
        let event = self.now.machine.deferred.remove(index);
        self.now.to_offer.end -= 1;
        self.driver.remark(Remark::Offered(event));
        if self.with_subject(Item::Message(event), |this| this.call(proc))? == Reply::Deferred {
            self.now.machine.deferred.insert(index, event);
            self.now.to_offer = index + 1..self.now.to_offer.end + 1;
        }
        self.branch(0, ops)
    }
}
