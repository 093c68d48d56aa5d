//! `move`s of data that something else still needs.

use proc_macro2::Ident;

use crate::diagnostic::Diagnostics;
use crate::model::{Chart, Choice, Code, DataId, Memory, Name, Rule, RuleId, Trigger};

pub fn check(chart: &Chart, memory: &Memory, errors: &mut Diagnostics) {
    for id in chart.rule_ids().filter(|id| !chart[*id].damaged) {
        let rule = &chart[id];
        for (index, (data, name)) in rule.moves.iter().enumerate() {
            let owner = chart[*data].owner;
            let owner_name = &chart[owner].name;
            if rule.moves[..index].iter().any(|(earlier, _)| earlier == data) {
                errors.error(name, format!("`{name}` is moved twice"), "name it once");
            } else if !rule.choices.iter().all(|choice| chart.leaves(&choice.scopes, owner)) {
                let message = format!(
                    "`{name}` cannot be moved, because this rule does not leave `{owner_name}`"
                );
                errors.error(name, message, format!("use `{name}` as `&mut`, with `core::mem::take` or `replace` to get the value"));
            } else if memory.is_restored(owner) && chart.arguments(owner).contains(data) {
                let message = format!(
                    "`{name}` cannot be moved, because a history or `previous` enters `{owner_name}` again with it"
                );
                errors.error(name, message, format!("use `{name}.clone()` instead"));
            } else {
                check_companions(chart, id, *data, name, errors);
            }
        }
    }
}

/// A rule with a target would conflict with the moving one, so only those without can run beside it.
fn check_companions(
    chart: &Chart,
    id: RuleId,
    moved: DataId,
    name: &Ident,
    errors: &mut Diagnostics,
) {
    let mover = &chart[id];
    let is_gone = |state| {
        chart.contains(state, mover.state)
            && mover.choices.iter().any(|choice: &Choice| chart.leaves(&choice.scopes, state))
    };
    let others = chart.coexisting_states(mover.state).flat_map(|state| &chart[state].rules);
    for other in others.copied().filter(|other| can_share_step(chart, mover, &chart[*other])) {
        let runs_later = chart.rank(chart[other].state) > chart.rank(mover.state);
        let is_taken = |name: Name| matches!(name, Name::Data(data) if data == moved || (runs_later && is_gone(chart[data].owner)));
        let needs_it = |code: &Code| {
            let reads_stopwatch = runs_later && code.reads_stopwatch() && is_gone(code.state);
            reads_stopwatch || code.uses.iter().any(|used| is_taken(used.name))
        };
        let staying = chart.choices(other).filter(|choice| !chart[*choice].has_target());
        if staying.flat_map(|choice| chart.blocks(choice)).any(needs_it) {
            let text = chart[other].text();
            let state = &chart[chart[other].state].name;
            let message = format!(
                "`{name}` cannot be moved, because `{text}` in `{state}` can run in the same step and uses the data that this rule takes apart"
            );
            errors.error(
                name,
                message,
                "clone it instead, or give the two rules different triggers",
            );
            return;
        }
    }
}

/// For two rules whose states can be active together.
fn can_share_step(chart: &Chart, a: &Rule, b: &Rule) -> bool {
    let same_trigger = match (&a.trigger, &b.trigger) {
        (Trigger::On { matchers, first: false }, Trigger::On { first: false, .. }) => {
            matchers.iter().any(|matcher| b.can_match(matcher.message))
        }
        (Trigger::Always, Trigger::Always)
        | (Trigger::Then, Trigger::Then)
        | (Trigger::Catch(_), Trigger::Catch(_)) => true,
        _ => false,
    };
    same_trigger && chart.region_of(a.state) != chart.region_of(b.state)
}
