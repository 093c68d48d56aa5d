//! The transition table, in the Markdown that rustdoc and GitHub read.

use super::step::{Step, code, embedded, steps};
use crate::model::{Chart, Goal, ROOT, StateId, TargetNode, Trigger};
use crate::syntax::unraw;

/// A row for each rule and each arm of a `match`, under the names that the id enum uses.
pub fn table(chart: &Chart) -> String {
    let mut table = String::from("| State | Trigger | Condition | Next state |\n");
    table += "| --- | --- | --- | --- |\n";
    let mut row = |cells: [String; 4]| table += &format!("| {} |\n", cells.join(" | "));
    for state in chart.state_ids() {
        if let Some(next) = starts(chart, state) {
            let has_rules = chart.initial_rules(state).next().is_some();
            let condition = if has_rules { "*no* `initial` *rule applies*" } else { "" };
            row([
                name(chart, TargetNode::State(state)),
                "*start*".to_owned(),
                condition.to_owned(),
                next,
            ]);
        }
        for step in steps(chart, state) {
            let trigger = match step.rule.trigger {
                Trigger::HistoryDefault | Trigger::LetGo(_) => format!("*{}*", step.trigger),
                _ => span(&step.trigger),
            };
            let conditions: Vec<_> = step.condition.iter().chain(&step.arm).map(span).collect();
            row([name(chart, step.from), trigger, conditions.join(" and "), next(chart, &step)]);
        }
    }
    table
}

/// What entering a state enters too, unless an `initial` rule says otherwise.
fn starts(chart: &Chart, state: StateId) -> Option<String> {
    if let Some(machine) = embedded(chart, state) {
        return Some(format!("*the machine* {}", span(machine)));
    }
    let children = match chart.is_parallel(state) {
        true => chart[state].children.clone(),
        false => vec![chart.default_child(state)?],
    };
    Some(names(chart, children.into_iter().map(TargetNode::State)))
}

fn next(chart: &Chart, step: &Step<'_>) -> String {
    match &step.choice.goal {
        Goal::Stay => "*stays*".to_owned(),
        Goal::Defer => "*stays, and keeps the event*".to_owned(),
        Goal::Previous(_) => "*the previous state*".to_owned(),
        Goal::Start => {
            format!("*the start of* {}", name(chart, TargetNode::State(step.rule.state)))
        }
        Goal::Goto(id) => span(format!("goto({})", code(id))),
        Goal::Target(target) => {
            let prefix = if step.reenters() { "*reenter* " } else { "" };
            format!("{prefix}{}", names(chart, target.nodes.iter().copied()))
        }
    }
}

fn names(chart: &Chart, ends: impl Iterator<Item = TargetNode>) -> String {
    ends.map(|end| name(chart, end)).collect::<Vec<_>>().join(" and ")
}

fn name(chart: &Chart, end: TargetNode) -> String {
    match end {
        TargetNode::State(ROOT) => "*the machine*".to_owned(),
        TargetNode::State(state) => span(unraw(&chart[state].id_name)),
        TargetNode::History(history) => {
            let history = &chart[history];
            let name = span(unraw(&history.name));
            let parent = TargetNode::State(history.parent);
            let depth = if history.deep { "deep " } else { "" };
            format!("{name}, *the {depth}history of* {}", self::name(chart, parent))
        }
    }
}

/// Inside a code span nothing is a link or HTML. Only `|` still means something, to the table.
fn span(text: impl AsRef<str>) -> String {
    let text = text.as_ref();
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 { " " } else { "" };
    format!("{fence}{pad}{}{pad}{fence}", text.replace('|', "\\|"))
}
