//! Cuts a call short at any point of its code.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::task::{Context, Poll, Waker};

/// How a call was cut short. It is the payload of the unwinding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interruption {
    /// A panic in a body, a `do` block or an argument, as it was about to log.
    PanicInLog,
    /// A panic in a condition, or in other code that only reads the world.
    PanicInRead,
    /// The call's future was dropped while it waited.
    DroppedFuture,
}

/// Counts down the points at which a call could be interrupted. The default never blows.
#[derive(Clone, Debug, Default)]
pub struct Fuse(Option<Arc<AtomicU32>>);

impl Fuse {
    /// A fuse that lets so many points pass, and blows at the next.
    pub fn after(points: u32) -> Self {
        Self(Some(Arc::new(points.into())))
    }

    /// Runs a future to its end, unless the fuse blows while it waits.
    pub fn drive<F: Future>(&self, future: F) -> F::Output {
        let mut future = Box::pin(future);
        loop {
            match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(output) => return output,
                Poll::Pending if self.blows() => break,
                Poll::Pending => {}
            }
        }
        // An executor drops a future while the thread is not panicking.
        drop(future);
        resume_unwind(Box::new(Interruption::DroppedFuture))
    }

    /// Panics, without a message, if the fuse blows here.
    pub(super) fn pass(&self, point: Interruption) {
        if self.blows() {
            resume_unwind(Box::new(point));
        }
    }

    fn blows(&self) -> bool {
        self.0.as_ref().is_some_and(|left| left.fetch_sub(1, Ordering::Relaxed) == 0)
    }
}
