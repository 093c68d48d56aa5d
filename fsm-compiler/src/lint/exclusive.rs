//! Whether two conditions look as if they cannot both hold. A lint about both then keeps quiet.

use std::cmp::Ordering;

use super::overlap::{covered_by, may_overlap};
use crate::model::{Chart, Code, Formula, StateId};
use crate::syntax::Comparison;

/// One operand of a condition.
enum Fact {
    Active(StateId),
    /// The text of a value, and what is asked of it.
    Compares(String, Comparison),
    Unknown,
}

/// A condition, and whether it is meant to hold or to fail.
type Side<'a> = (&'a Formula<Fact>, bool);

pub fn are_exclusive(chart: &Chart, one: Option<&Code>, other: Option<&Code>) -> bool {
    exclude(chart, (&facts(one), true), (&facts(other), true))
}

/// Whether a condition is false while a state is active.
pub fn is_false_in(chart: &Chart, condition: Option<&Code>, state: StateId) -> bool {
    exclude(chart, (&facts(condition), true), (&Formula::In(Fact::Active(state)), true))
}

fn facts(condition: Option<&Code>) -> Formula<Fact> {
    let Some(code) = condition else { return Formula::All(Vec::new()) };
    code.source.logic().map(&|operand| match (code.asked_state(operand), operand) {
        (Some(state), _) => Fact::Active(state),
        (None, crate::syntax::Operand::Rust(question)) => {
            let (subject, comparison) = question.comparison();
            Fact::Compares(subject, comparison)
        }
        _ => Fact::Unknown,
    })
}

fn exclude(chart: &Chart, one: Side<'_>, other: Side<'_>) -> bool {
    let with_other = |part, holds| exclude(chart, (part, holds), other);
    match (one, other) {
        ((Formula::Not(inner), holds), _) => with_other(inner, !holds),
        ((Formula::All(parts), holds @ false) | (Formula::Any(parts), holds @ true), _) => {
            parts.iter().all(|part| with_other(part, holds))
        }
        ((Formula::All(parts) | Formula::Any(parts), holds), _) => {
            parts.iter().any(|part| with_other(part, holds))
        }
        ((Formula::In(fact), holds), (Formula::In(other), other_holds)) => {
            contradict(chart, (fact, holds), (other, other_holds))
        }
        ((Formula::In(_), _), _) => exclude(chart, other, one),
    }
}

fn contradict(chart: &Chart, one: (&Fact, bool), other: (&Fact, bool)) -> bool {
    use Comparison::{Matches, Orders};
    match (one, other) {
        ((Fact::Active(state), true), (Fact::Active(other), true)) => {
            !chart.can_coexist(*state, *other)
        }
        ((Fact::Active(inner), true), (Fact::Active(outer), false))
        | ((Fact::Active(outer), false), (Fact::Active(inner), true)) => {
            chart.contains(*outer, *inner)
        }
        ((Fact::Compares(subject, asked), holds), (Fact::Compares(same, also), also_holds))
            if subject == same =>
        {
            match ((asked, holds), (also, also_holds)) {
                ((Matches(one), true), (Matches(other), true)) => !may_overlap(one, other),
                ((Matches(inner), true), (Matches(outer), false))
                | ((Matches(outer), false), (Matches(inner), true)) => {
                    covered_by(inner, [outer].into_iter()).is_some()
                }
                ((Orders(orders, bound), _), (Orders(others, other_bound), _)) => {
                    let accepts = |order| orders.contains(&order) == holds;
                    let also_accepts = |order| others.contains(&order) == also_holds;
                    bounds_exclude(bound, &accepts, other_bound, &also_accepts)
                }
                _ => false,
            }
        }
        _ => false,
    }
}

/// Whether no value stands in an accepted order to both bounds.
fn bounds_exclude(
    bound: &str,
    accepts: &dyn Fn(Ordering) -> bool,
    other_bound: &str,
    also_accepts: &dyn Fn(Ordering) -> bool,
) -> bool {
    use Ordering::{Equal, Greater, Less};
    // Each place where the value can be, as its order to the first bound and to the second.
    let first_is_less =
        [(Less, Less), (Equal, Less), (Greater, Less), (Greater, Equal), (Greater, Greater)];
    let places = match number(bound).zip(number(other_bound)).map(|(a, b)| a.total_cmp(&b)) {
        _ if bound == other_bound => vec![(Less, Less), (Equal, Equal), (Greater, Greater)],
        Some(Equal) => vec![(Less, Less), (Equal, Equal), (Greater, Greater)],
        Some(Less) => first_is_less.to_vec(),
        Some(Greater) => first_is_less.map(|(one, other)| (other, one)).to_vec(),
        // Named bounds may lie either way round, so only places beyond both are sure to exist.
        None => vec![(Less, Less), (Greater, Greater)],
    };
    !places.into_iter().any(|(one, other)| accepts(one) && also_accepts(other))
}

fn number(text: &str) -> Option<f64> {
    let digits = match syn::parse_str(text).ok()? {
        syn::Lit::Int(number) => number.base10_digits().to_owned(),
        syn::Lit::Float(number) => number.base10_digits().to_owned(),
        _ => return None,
    };
    digits.parse().ok()
}
