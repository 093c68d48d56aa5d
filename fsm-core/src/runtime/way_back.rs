//! Going back, by a history or by `previous`.

use crate::StateId;

/// Whether following ways back from `start` reaches `state`.
#[inline]
pub fn leads_back_to<Id: StateId>(
    state: Id,
    start: Option<Id>,
    way_back: impl Fn(Id) -> Option<Id>,
) -> bool {
    // A machine never makes a loop, but an edited save could hold one.
    core::iter::successors(start, |at| way_back(*at)).take(Id::ALL.len()).any(|at| at == state)
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` must be `Clone`, because a history or `previous` enters this state again with it",
    label = "derive `Clone` for it, or make it a local, which starts afresh"
)]
pub trait Remembered: Sized {
    fn again(value: &Self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Clone> Remembered for T {
    #[inline]
    fn again(value: &T) -> T {
        value.clone()
    }
}
