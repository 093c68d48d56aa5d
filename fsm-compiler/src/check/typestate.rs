//! Charts that cannot have a typestate view.

use std::collections::{HashMap, HashSet};

use proc_macro2::Span;

use crate::diagnostic::{Diagnostics, Site};
use crate::model::{Chart, Events, Kind, ROOT, StateId, Trigger, snake_case};
use crate::syntax::unraw;

/// A view's type is its state, so there must be one, and nothing but its methods may change it.
pub fn applies(chart: &Chart, setting: Span, errors: &mut Diagnostics) -> bool {
    let before = errors.met;
    let mut refuse = |site: Site, what: &str, help: &str| {
        errors.error(
            site,
            format!("`typestate` needs a machine {what}"),
            format!("{help}, or remove `typestate`"),
        );
    };
    if !matches!(chart.events, Events::Declared { .. }) {
        refuse(
            setting.into(),
            "that lists its events, which become methods",
            "declare them with `events { … }`",
        );
    }
    if chart.is_leaf(ROOT) {
        refuse(setting.into(), "with states", "add some");
    }
    if let Some(region) = chart.states.iter().find(|state| state.kind == Kind::Region) {
        refuse((&region.name).into(), "without regions", "make each region a machine of its own");
    }
    if let Some(embed) = chart.states.iter().find_map(|state| state.embed.as_ref()) {
        refuse(
            embed.site,
            "without embedded machines, whose events it cannot see",
            "write those states into this chart",
        );
    }
    for rule in &chart.rules {
        if rule.delay().is_some()
            || matches!(rule.trigger, Trigger::When | Trigger::While(_) | Trigger::Then)
        {
            refuse(rule.site(), "that only events move", "make this an `on` rule");
        }
    }
    for body in chart.states.iter().flat_map(|state| &state.update) {
        if body.raises().next().is_some() {
            refuse(body.source.site, "that only events move", "take the `raise!` out of `update`");
        }
    }
    errors.met == before
}

pub fn names_are_distinct(
    chart: &Chart,
    forks: impl Iterator<Item = (StateId, usize)>,
    errors: &mut Diagnostics,
) -> bool {
    let before = errors.met;
    let machine = unraw(chart.name());
    let mut types: HashSet<_> =
        ["Event", "State", "StateId"].map(|suffix| format!("{machine}{suffix}")).into();
    types.insert(chart.typed_name(ROOT));
    let with_data = chart.state_ids().skip(1).filter(|state| !chart[*state].data.is_empty());
    types.extend(with_data.map(|state| chart.data_name(state)));
    let leaves = chart.state_ids().skip(1).filter(|state| chart.is_leaf(*state));
    let views = leaves.map(|leaf| (leaf, chart.typed_name(leaf)));
    for (leaf, name) in views.chain(forks.map(|(leaf, event)| (leaf, chart.fork_name(leaf, event))))
    {
        if !types.insert(name.clone()) {
            errors.error(
                &chart[leaf].name,
                format!("`typestate` would generate a second `{name}` for this state"),
                "rename the state",
            );
        }
    }
    let mut methods = HashMap::new();
    for event in chart.variants().iter().map(|variant| &variant.ident) {
        let method = snake_case(&unraw(event));
        if let Some(other) = methods.insert(method.clone(), event) {
            errors.error(
                event,
                format!("`{event}` and `{other}` would both generate `{method}()`"),
                "rename one of them",
            );
        }
    }
    errors.met == before
}
