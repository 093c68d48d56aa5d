//! What a chart demands of its user's types, as traits whose errors say how to mend them.

use super::Span;
use crate::{Clock, Machine};

/// Goes by way of the machine, so that a type which is no clock is reported only where it is set.
#[inline(always)]
pub fn step<M: Machine>(step: M::Clock) -> Span {
    step.step()
}

/// [`step`], for a machine that has no use for its length.
#[inline(always)]
pub fn check_step<M: Machine>(step: M::Clock) {
    step.check();
}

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
