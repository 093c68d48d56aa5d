//! What the checks know about a user's conditions.

use core::ops::RangeInclusive;

use serde::de::DeserializeOwned;

/// The enum of the questions that a designer's rules may ask.
///
/// An empty `impl` is enough.
#[cfg(feature = "rules")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the conditions of designer rules",
    label = "derive `Deserialize` and `PartialEq`, and add `impl fsm::Condition for {Self} {{}}`"
)]
pub trait Condition: DeserializeOwned + PartialEq {
    /// Helps loading to find the rules that can never fire. It has no effect on running them.
    fn meaning(&self) -> Meaning {
        Meaning::Fact
    }
}

/// What a [`Condition`] asks. Comparisons name their quantity, such as `"health"`.
#[cfg(feature = "rules")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Meaning {
    /// Something that has the same answer whenever it is asked within a frame.
    Fact,
    /// Something that may fail and then hold, such as a roll of dice.
    Chance,
    /// `quantity < value`
    Below(&'static str, f64),
    /// `quantity <= value`
    AtMost(&'static str, f64),
    /// `quantity >= value`
    AtLeast(&'static str, f64),
    /// `quantity > value`
    Above(&'static str, f64),
}

impl Meaning {
    fn range(self) -> Option<(&'static str, RangeInclusive<f64>)> {
        Some(match self {
            Self::Fact | Self::Chance => return None,
            Self::Below(quantity, value) => (quantity, f64::NEG_INFINITY..=value.next_down()),
            Self::AtMost(quantity, value) => (quantity, f64::NEG_INFINITY..=value),
            Self::AtLeast(quantity, value) => (quantity, value..=f64::INFINITY),
            Self::Above(quantity, value) => (quantity, value.next_up()..=f64::INFINITY),
        })
    }
}

/// The values that each allows, if both compare the same quantity.
fn ranges<C: Condition>(a: &C, b: &C) -> Option<[RangeInclusive<f64>; 2]> {
    let ((quantity_a, a), (quantity_b, b)) = (a.meaning().range()?, b.meaning().range()?);
    (quantity_a == quantity_b).then_some([a, b])
}

/// Whether `b` is certain to hold when `a` does.
pub(super) fn implies<C: Condition>(a: &C, b: &C) -> bool {
    match ranges(a, b) {
        Some([a, b]) => b.contains(a.start()) && b.contains(a.end()),
        None => a == b && a.meaning() != Meaning::Chance,
    }
}

/// Whether it is certain that they never hold together.
pub(super) fn excludes<C: Condition>(a: &C, b: &C) -> bool {
    ranges(a, b).is_some_and(|[a, b]| a.end() < b.start() || b.end() < a.start())
}
