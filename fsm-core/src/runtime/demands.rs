//! What a chart demands of its user's types, as traits whose errors say how to mend them.

use super::Span;
use crate::{Clock, Machine};

/// Goes by way of the machine, so that a type which is no clock is reported only where it is set.
#[inline(always)]
pub fn step<M: Machine>(step: M::Clock) -> Span {
    step.step()
}

/// The time step as a chart's code sees it.
#[inline(always)]
pub fn checked_step<M: Machine>(step: M::Clock) -> M::Clock {
    step.checked()
}

/// The result of a function in which a macro of the user's stands outside any closure.
///
/// A `return` or `?` hidden in that macro would skip the rest of a step. With this result type,
/// it does not compile.
pub struct NoEarlyReturn<T>(pub T);

#[diagnostic::on_unimplemented(
    message = "context is lent to all of a chart's code, so `{Self}` must be `Copy`",
    label = "write `&{Self}` or `&mut {Self}`",
    note = "a `&mut` must be written in the chart itself, not behind a type alias"
)]
pub trait Lent: Sized {
    fn lend(value: &Self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Copy> Lent for T {
    #[inline(always)]
    fn lend(value: &T) -> T {
        *value
    }
}

#[diagnostic::on_unimplemented(
    message = "`goto` takes a `{Id}` or an `Option` of one, not `{Self}`",
    label = "name a state of this machine"
)]
pub trait Chosen<Id> {
    fn chosen(self) -> Option<Id>;
}

#[diagnostic::do_not_recommend]
impl<Id, T: Into<Option<Id>>> Chosen<Id> for T {
    #[inline(always)]
    fn chosen(self) -> Option<Id> {
        self.into()
    }
}
