//! Decides whether a frame's poll must be explored to its end.

use super::explorer::Polling;
use crate::evaluate::Abstraction;
use crate::model::{Logic, Trigger};

/// If a frame can always pass without a change, then whatever several `when` rules do in one frame
/// they can also do in a frame each.
pub fn sufficient_polling(abstraction: &Abstraction<'_>) -> Polling {
    let chart = abstraction.chart;
    let bodies = chart.states.iter().flat_map(|state| &state.update);
    let mut raises =
        bodies.filter(|code| abstraction.has(code.state)).flat_map(|code| code.raises());
    let must_raise = raises.any(|(_, is_certain)| is_certain);
    let mut rules = chart.rule_ids().filter(|rule| abstraction.has(chart[*rule].state));
    let rules_can_rest = rules.all(|rule| {
        let possible = || Possible::values_of(&abstraction.rule(rule).condition);
        match chart[rule].trigger {
            Trigger::When | Trigger::Then => possible().can_fail,
            // A `while` acts when its condition changes, either way.
            Trigger::While(_) => possible().can_fail && possible().can_hold,
            _ => true,
        }
    });
    if rules_can_rest && !must_raise { Polling::UntilFirstChange } else { Polling::Whole }
}

/// The values that a condition can have whatever states are active.
#[derive(Clone, Copy)]
struct Possible {
    can_hold: bool,
    can_fail: bool,
}

impl Possible {
    fn values_of(logic: &Logic) -> Self {
        let of_each = |parts: &[Logic]| parts.iter().map(Self::values_of).collect::<Vec<_>>();
        match logic {
            Logic::In(state) => Self { can_hold: state.is_none(), can_fail: state.is_none() },
            Logic::Not(inner) => {
                let inner = Self::values_of(inner);
                Self { can_hold: inner.can_fail, can_fail: inner.can_hold }
            }
            Logic::All(parts) => {
                let parts = of_each(parts);
                Self {
                    can_hold: parts.iter().all(|part| part.can_hold),
                    can_fail: parts.iter().any(|part| part.can_fail),
                }
            }
            Logic::Any(parts) => {
                let parts = of_each(parts);
                Self {
                    can_hold: parts.iter().any(|part| part.can_hold),
                    can_fail: parts.iter().all(|part| part.can_fail),
                }
            }
        }
    }
}
