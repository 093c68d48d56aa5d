//! Each thing that a rule can do, in words.

use proc_macro2::TokenTree;
use quote::ToTokens;

use crate::model::{
    Chart, Choice, ChoiceId, Code, Goal, Message, Rule, StateId, TargetNode, Trigger,
};
use crate::syntax::{spell, unraw};

/// A rule, or one arm of its `match`. Each text is one line.
pub struct Step<'a> {
    pub id: ChoiceId,
    pub rule: &'a Rule,
    pub choice: &'a Choice,
    /// Where it starts.
    pub from: TargetNode,
    /// `on Hit { damage }`, `when` or `after 1.5s`.
    pub trigger: String,
    /// What follows `if`, `when` or `while`.
    pub condition: Option<String>,
    /// `speed is 0`
    pub arm: Option<String>,
}

/// The steps of a state and of its histories, in written order.
pub fn steps(chart: &Chart, state: StateId) -> impl Iterator<Item = Step<'_>> {
    let defaults = chart[state]
        .histories
        .iter()
        .filter_map(|history| Some((chart[*history].default?, TargetNode::History(*history))));
    let rules = chart.rules_of(state).map(move |(id, rule)| match rule.trigger {
        Trigger::LetGo(child) => (id, TargetNode::State(child)),
        _ => (id, TargetNode::State(state)),
    });
    defaults
        .chain(rules)
        .flat_map(move |(rule, from)| chart.choices(rule).map(move |id| Step::new(chart, id, from)))
}

impl<'a> Step<'a> {
    fn new(chart: &'a Chart, id: ChoiceId, from: TargetNode) -> Self {
        let rule = &chart[id.0];
        let choice = &chart[id];
        let (trigger, condition) = match rule.trigger {
            Trigger::HistoryDefault => ("first visit".to_owned(), None),
            Trigger::LetGo(_) => ("no longer".to_owned(), Some(line(rule.head[1..].to_vec()))),
            _ => (trigger(rule), rule.condition.as_ref().map(code)),
        };
        let arm = rule.subject.as_ref().zip(choice.arm.as_ref()).map(|(subject, arm)| {
            let guard = arm.condition.as_ref().map(|guard| format!(" if {}", code(guard)));
            let pattern = line(arm.pattern.tokens.clone());
            format!("{} is {pattern}{}", code(subject), guard.unwrap_or_default())
        });
        Self { id, rule, choice, from, trigger, condition, arm }
    }

    /// Whether its goal is written with `reenter`.
    pub fn reenters(&self) -> bool {
        matches!(&self.choice.goal, Goal::Target(target) if target.reenter)
    }
}

fn trigger(rule: &Rule) -> String {
    let condition =
        rule.condition.as_ref().map_or(0, |code| code.source.tokens.clone().into_iter().count());
    let before = &rule.head[..rule.head.len().saturating_sub(condition)];
    match before {
        [rest @ .., TokenTree::Ident(word)] if word == "if" => line(rest.to_vec()),
        _ => line(before.to_vec()),
    }
}

/// The names of what some blocks can raise, each once.
pub fn raised<'a>(chart: &Chart, blocks: impl IntoIterator<Item = &'a Code>) -> Option<String> {
    let mut names = Vec::new();
    for (message, _) in blocks.into_iter().flat_map(Code::raises) {
        let name = match message {
            Message::Event(index) => unraw(chart.event_names()[index]),
            Message::Signal(index) => unraw(&chart.signals[index].ident),
            Message::AnyEvent => "an event".to_owned(),
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    (!names.is_empty()).then(|| format!("raise {}", names.join(", ")))
}

/// The type of the machine that a state embeds.
pub fn embedded(chart: &Chart, state: StateId) -> Option<String> {
    chart[state].embed.as_ref().map(|embed| line(embed.machine.to_token_stream()))
}

pub fn code(code: &Code) -> String {
    line(code.source.tokens.clone())
}

/// A string literal can hold line breaks and other control characters, which no format could.
fn line(tokens: impl IntoIterator<Item = TokenTree>) -> String {
    let is_unprintable =
        |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    let mut text = String::new();
    // rustc reads a Windows line ending as `\n` before a macro sees it.
    for c in spell(tokens).replace("\r\n", "\n").chars() {
        if is_unprintable(c) { text.extend(c.escape_default()) } else { text.push(c) }
    }
    text
}
