//! What can be known of a condition without running it.

use super::{Code, Formula, Helper, StateId};
use crate::syntax::Operand;

/// A condition in terms of `active!`. `None` stands for any other Rust.
pub type Logic = Formula<Option<StateId>>;

impl<State> Formula<State> {
    /// Its value, unless that depends on an operand whose value is unknown.
    pub fn value(&self, operand: &impl Fn(&State) -> Option<bool>) -> Option<bool> {
        let (parts, decisive) = match self {
            Self::In(state) => return operand(state),
            Self::Not(formula) => return formula.value(operand).map(|value| !value),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
        };
        let mut result = Some(!decisive);
        for part in parts {
            match part.value(operand) {
                Some(value) if value == decisive => return Some(decisive),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    }

    /// The same formula over other operands.
    pub fn map<Other>(&self, convert: &impl Fn(&State) -> Other) -> Formula<Other> {
        let each = |parts: &[Self]| parts.iter().map(|part| part.map(convert)).collect();
        match self {
            Self::In(state) => Formula::In(convert(state)),
            Self::Not(formula) => Formula::Not(Box::new(formula.map(convert))),
            Self::All(parts) => Formula::All(each(parts)),
            Self::Any(parts) => Formula::Any(each(parts)),
        }
    }

    /// Its operands, in written order.
    pub fn operands(&self) -> Vec<&State> {
        match self {
            Self::In(state) => vec![state],
            Self::Not(formula) => formula.operands(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::operands).collect(),
        }
    }
}

impl Logic {
    /// The logic of a condition. Where none is written, it is true.
    pub fn of(condition: Option<&Code>) -> Self {
        let Some(code) = condition else { return Self::All(Vec::new()) };
        code.source.logic().map(&|operand| code.asked_state(operand))
    }
}

impl Code {
    /// The state that an operand of this condition asks about, if it is an `active!`.
    pub fn asked_state(&self, operand: &Operand<'_>) -> Option<StateId> {
        match operand {
            Operand::Helper(index)
                if let Some(Helper::Active(state)) = self.helpers.get(*index) =>
            {
                Some(*state)
            }
            _ => None,
        }
    }
}
