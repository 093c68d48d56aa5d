//! Items in places where they can do nothing.

use crate::diagnostic::{Diagnostics, UNKNOWN_ITEM};
use crate::model::{
    Chart, Goal, Kind, OwnHistory, ROOT, Rule, StateId, TargetNode, TransitionScope, Trigger,
};

pub fn check(chart: &Chart, errors: &mut Diagnostics) {
    for state in chart.state_ids() {
        if chart[state].kind == Kind::Final {
            check_final(chart, state, errors);
            continue;
        }
        check_embed(chart, state, errors);
        check_histories(chart, state, errors);
        for (_, rule) in chart.rules_of(state) {
            check_trigger(chart, rule, errors);
            check_goals(chart, rule, errors);
        }
    }
}

fn check_final(chart: &Chart, id: StateId, errors: &mut Diagnostics) {
    let state = &chart[id];
    let name = &state.name;
    let rules = chart.rules_of(id).filter(|(_, rule)| !matches!(rule.trigger, Trigger::LetGo(_)));
    let found = rules
        .map(|(_, rule)| (rule.site(), "rules"))
        .chain(state.children.iter().map(|child| ((&chart[*child].name).into(), "substates")))
        .chain(state.histories.iter().map(|history| ((&chart[*history].name).into(), "a history")))
        .chain(state.embed.iter().map(|embed| (embed.site, "an embedded machine")));
    for (site, what) in found {
        let help = format!("make it `state {name}`, or leave it with a `done` rule on its parent");
        errors.error(site, format!("the final state `{name}` cannot have {what}"), help);
    }
}

fn check_embed(chart: &Chart, id: StateId, errors: &mut Diagnostics) {
    let Some(embed) = &chart[id].embed else { return };
    if let Some(child) = chart[id].children.first() {
        let message =
            format!("`{}` embeds a machine, so it cannot have substates too", chart[id].name);
        errors.error(&chart[*child].name, message, "give each a region of its own");
    }
    if embed.is_async && !chart.is_async {
        errors.lacks(
            "async",
            embed.site,
            "only an async machine can embed an async one",
            format!("write `async machine {}`", chart.name()),
        );
    }
}

fn check_histories(chart: &Chart, state: StateId, errors: &mut Diagnostics) {
    for history in chart[state].histories.iter().map(|history| &chart[*history]) {
        if state == ROOT {
            let help =
                "put it in a state that holds the states to remember, or write `=> previous`";
            errors.error(&history.name, "the machine is never left, so it has no history", help);
        } else if chart.is_leaf(state) {
            let message =
                format!("`{}` has no substates for a history to remember", chart[state].name);
            errors.error(
                &history.name,
                message,
                "move the history to the parent of the states to remember",
            );
        }
        if let Some(choice) = history.default.map(|rule| &chart[rule].choices[0])
            && let Goal::Target(target) = &choice.goal
            && target.nodes.iter().any(
                |end| matches!(end, TargetNode::History(other) if chart[*other].parent == state),
            )
        {
            errors.error(
                choice.site,
                "a history cannot default to a history of the same state",
                "name a substate",
            );
        }
    }
}

fn check_trigger(chart: &Chart, rule: &Rule, errors: &mut Diagnostics) {
    let name = &chart[rule.state].name;
    match &rule.trigger {
        Trigger::Done(_) if rule.state == ROOT => {
            let help = "ask `is_finished()`, use the final's `enter` body, or wrap the states in one that has the `done` rule";
            errors.error(
                rule.span(),
                "a machine that is done has finished, so it cannot have a `done` rule",
                help,
            );
        }
        Trigger::Done(_)
            if !chart.can_finish(rule.state)
                && !rule.damaged
                && ["final", UNKNOWN_ITEM].iter().all(|word| !errors.left_out.contains(*word)) =>
        {
            let mut regions =
                chart[rule.state].children.iter().filter(|_| chart.is_parallel(rule.state));
            let lacking = regions
                .find(|region| !chart.can_finish(**region))
                .map_or(name, |region| &chart[*region].name);
            errors.error(
                rule.span(),
                format!("`{name}` can never be done"),
                format!("give `{lacking}` a `final` child"),
            );
        }
        Trigger::Catch(_) if chart.error.is_none() => {
            errors.lacks(
                "error",
                rule.span(),
                "`catch` needs the machine to have an error type",
                "add `error: YourError;` to the machine",
            );
        }
        Trigger::Every(period)
            if period.time_literal() == Some(0)
                || (period.delay_literal() == Some(0) && rule.is_unconditional()) =>
        {
            errors.error(
                period.source.site,
                "the period of `every` must be more than zero",
                "to act in every frame, write an `update` body",
            );
        }
        Trigger::While(child) => check_held(chart, *child, errors),
        Trigger::LetGo(child) if always_lets_go_to(chart, rule, *child) => {
            let message = format!(
                "this `while` would let go of `{0}` only to enter `{0}` again",
                chart[*child].name
            );
            errors.error(
                rule.choices[0].site,
                message,
                "write another state first, or say where to go with `else Other`",
            );
        }
        _ => {}
    }
    if matches!(rule.choices[0].goal, Goal::Defer) {
        for matcher in rule.matchers().iter().filter(|matcher| matcher.message.is_signal()) {
            errors.error(
                matcher.source.site,
                "a signal lasts for one call, so it cannot be deferred",
                "make it an event",
            );
        }
    }
}

fn always_lets_go_to(chart: &Chart, rule: &Rule, child: StateId) -> bool {
    let is_child = |goal: &Goal| matches!(goal, Goal::Target(target) if chart.contains(child, chart.anchor(target.nodes[0])));
    if !matches!(rule.choices[0].goal, Goal::Start) {
        return is_child(&rule.choices[0].goal);
    }
    // The state stays active, so its own history counts as empty.
    let first_rule =
        |own_history| chart.default_entry(rule.state, own_history).rules.first().copied();
    let mut start = first_rule(OwnHistory::Empty);
    let certain = start.map(|id| &chart[id]).filter(|initial| initial.is_unconditional());
    if let Some(history) = certain.and_then(|initial| chart.own_history(initial)) {
        start = chart[history].default.or_else(|| first_rule(OwnHistory::Skipped));
    }
    match start.map(|id| &chart[id]) {
        Some(initial) => initial.is_unconditional() && is_child(&initial.choices[0].goal),
        None => chart.default_child(rule.state) == Some(child),
    }
}

/// While the condition holds, the parent would pull the machine straight back.
fn check_held(chart: &Chart, held: StateId, errors: &mut Diagnostics) {
    let parent = chart.parent_of(TargetNode::State(held));
    let rules = chart.subtree(held).flat_map(|state| chart.rules_of(state));
    for choice in rules
        .flat_map(|(_, rule)| &rule.choices)
        .filter(|choice| choice.scopes == [TransitionScope::Inside(parent)])
    {
        if !matches!(&choice.goal, Goal::Target(target) if chart.contains(held, chart.anchor(target.nodes[0])))
        {
            let message = format!(
                "`{}` is held by a `while`, so its rules cannot go to a sibling",
                chart[held].name
            );
            errors.error(
                choice.site,
                message,
                "make the condition false instead, and say where to go with `else`",
            );
        }
    }
}

fn check_goals(chart: &Chart, rule: &Rule, errors: &mut Diagnostics) {
    if ["state", UNKNOWN_ITEM].iter().any(|word| errors.left_out.contains(*word)) {
        return;
    }
    let has_targets =
        || !chart.is_parallel(rule.state) && chart.goto_targets(rule.state).next().is_some();
    for choice in
        rule.choices.iter().filter(|choice| matches!(choice.goal, Goal::Goto(_)) && !has_targets())
    {
        let message = format!(
            "`goto` chooses among the child states of `{}` that take no arguments, and it has none",
            chart[rule.state].name
        );
        errors.error(
            choice.site,
            message,
            "move the rule to the parent of the states that it chooses among",
        );
    }
}

/// For a machine whose start is not a constant.
pub fn check_default(chart: &Chart, errors: &mut Diagnostics) {
    if let Some(derive) = chart.derives.default.as_ref().and_then(|path| path.segments.last())
        && !chart.starts_unaided()
    {
        let message = format!(
            "`{}` has no default: starting it takes arguments or context, can fail, or is async",
            chart.name()
        );
        errors.error(&derive.ident, message, "remove the derive, and call `new`");
    }
}
