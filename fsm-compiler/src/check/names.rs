//! Different states that would generate the same public item.

use std::collections::HashMap;

use crate::diagnostic::Diagnostics;
use crate::model::{Chart, StateId};

pub fn check(chart: &Chart, errors: &mut Diagnostics) {
    let machine = crate::syntax::unraw(chart.name());
    let mut owners: HashMap<String, Option<StateId>> =
        ["Event", "State", "StateId"].map(|suffix| (format!("{machine}{suffix}"), None)).into();
    for state in chart.state_ids().skip(1) {
        for item in chart.public_items(state) {
            let other = match owners.insert(item.clone(), Some(state)) {
                None => continue,
                Some(None) => "the machine".to_owned(),
                Some(Some(other)) => format!("`{}`", chart.path(other)),
            };
            errors.error(
                &chart[state].name,
                format!("`{}` and {other} would both generate `{item}`", chart.path(state)),
                "rename one of them",
            );
            break;
        }
    }
}
