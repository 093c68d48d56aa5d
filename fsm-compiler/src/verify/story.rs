//! Tells why a claim failed, call by call.

use super::search::{Search, TooLarge};
use crate::evaluate::{Abstraction, Call, Remark, Source};
use crate::model::{Chart, Claim, Message, ROOT, RuleId, StateId, Trigger};
use crate::program::{BodyKind, ChildCommand};
use crate::syntax::spell;

/// One call on the way to a configuration.
pub struct ToldCall {
    pub call: Call,
    pub remarks: Vec<Remark>,
    pub leaves: Vec<StateId>,
}

/// A longer story loses its middle.
const MOST_LINES: usize = 120;

pub fn reached(abstraction: &Abstraction, claim: &Claim, calls: &[ToldCall]) -> (String, String) {
    let message = format!("`{}` can happen:\n{}", formula(claim), tell(abstraction.chart, calls));
    let has = |test: fn(&Remark) -> bool| calls.iter().flat_map(|told| &told.remarks).any(test);
    let help = if has(|remark| matches!(remark, Remark::Skipped(..))) {
        "a `raise!` is certain only as a top-level statement, before any `return`, `?` or macro that could hide one"
    } else {
        "close this path, for one with a signal or with `active!` in a condition; any other condition counts as able to go either way"
    };
    (message, help.to_owned())
}

pub fn trapped(abstraction: &Abstraction, claim: &Claim, calls: &[ToldCall]) -> (String, String) {
    let formula = formula(claim);
    let story = tell(abstraction.chart, calls);
    let message = format!("`{formula}` can get out of reach for good:\n{story}");
    let help = "add a rule that leads back from there, or name that state in the claim with `||`";
    (message, help.to_owned())
}

pub fn unreachable(search: &Search, claim: &Claim) -> (String, String) {
    let abstraction = search.abstraction;
    let formula = formula(claim);
    let is_ever_active = |state: StateId| {
        search.configurations().any(|machine| abstraction.is_active(machine, state))
    };
    let help = match claim.formula.operands().into_iter().find(|state| !is_ever_active(**state)) {
        Some(state) => format!("no call ends with `{}` active; add a rule that leads there and lets it stay", abstraction.chart.path(*state)),
        None => "each of these states can be active, but not in this combination; look at the rules that move them together".to_owned(),
    };
    (format!("`{formula}` cannot happen, whatever the events and conditions"), help)
}

pub fn refusal(abstraction: &Abstraction, claim: &Claim, reason: TooLarge) -> (String, String) {
    let message = format!("`{}` is too large to decide: {reason}", claim.text);
    let regions = match abstraction.zones.len() - 1 {
        0 | 1 => String::new(),
        count => format!("{count} regions can influence it; "),
    };
    let kept =
        if abstraction.program.layout.has_defer { ", lower `#[fsm(deferred = …)]`" } else { "" };
    (
        message,
        format!(
            "{regions}make a claim about less{kept}, or move part of the chart into an embedded machine"
        ),
    )
}

impl std::fmt::Display for TooLarge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Configurations(most) => write!(f, "there are more than {most} configurations"),
            Self::Steps(most) => {
                write!(f, "exploring takes more than {} million steps", most / 1_000_000)
            }
        }
    }
}

fn formula(claim: &Claim) -> &str {
    let words = ["assert", "never", "always", "reachable"];
    words.iter().fold(claim.text.as_str(), |text, word| {
        let rest = text.strip_prefix(word).filter(|rest| rest.starts_with([' ', '(', '!']));
        rest.unwrap_or(text).trim_start()
    })
}

fn tell(chart: &Chart, calls: &[ToldCall]) -> String {
    let mut lines = Vec::new();
    for (index, told) in calls.iter().enumerate() {
        let call = match told.call {
            Call::New => "the machine starts".to_owned(),
            Call::Handle(event) => format!("it handles {}", message(chart, event)),
            Call::Advance => "time passes".to_owned(),
            Call::Update => "a frame runs".to_owned(),
            Call::CatchUp => "its owner reaches an embedded machine with `as_…_mut()`".to_owned(),
        };
        lines.push(format!("{:>2}. {call}", index + 1));
        let first = lines.len();
        for remark in &told.remarks {
            match (sentence(chart, *remark), lines[first..].last_mut()) {
                (Some(clause), Some(line)) if clause.starts_with(',') => line.push_str(&clause),
                (sentence, _) => lines.extend(sentence.map(|sentence| format!("      {sentence}"))),
            }
        }
        let leaves: Vec<_> = told.leaves.iter().map(|leaf| name(chart, *leaf)).collect();
        lines.push(format!("      now in {}", leaves.join(" and ")));
    }
    if lines.len() > MOST_LINES {
        let middle = MOST_LINES / 2..lines.len() - MOST_LINES / 2;
        lines.splice(middle.clone(), [format!("    … {} more lines …", middle.len())]);
    }
    let is_silent = |remark: &Remark| matches!(remark, Remark::Declined { rule, .. } if is_polled(chart, *rule));
    if calls.iter().flat_map(|told| &told.remarks).any(is_silent) {
        lines.push("    (conditions that are not shown were false)".to_owned());
    }
    lines.join("\n")
}

/// These are tried so often that their misses would bury the story.
fn is_polled(chart: &Chart, rule: RuleId) -> bool {
    matches!(
        chart[rule].trigger,
        Trigger::When | Trigger::While(_) | Trigger::Always | Trigger::Then
    )
}

/// One that starts with a comma continues the line before.
fn sentence(chart: &Chart, remark: Remark) -> Option<String> {
    let quoted =
        |rule: RuleId| format!("in {}, `{}`", name(chart, chart[rule].state), chart[rule].brief());
    Some(match remark {
        Remark::Picked { rule, assumes_match, assumes_condition } => {
            let assumption = match (assumes_match, assumes_condition) {
                (false, false) => "",
                (true, false) => ", assuming that its pattern matches",
                (false, true) => ", assuming that its condition holds",
                (true, true) => ", assuming that its pattern matches and its condition holds",
            };
            format!("{} fires{assumption}", quoted(rule))
        }
        Remark::Declined { rule, .. }
            if is_polled(chart, rule) && !matches!(chart[rule].trigger, Trigger::While(_)) =>
        {
            return None;
        }
        Remark::Declined { rule, is_assumed } => {
            let why = if is_assumed { "assuming that" } else { "because" };
            format!("{} does not fire, {why} its condition is false", quoted(rule))
        }
        Remark::Mismatched(rule) => {
            format!("{} does not fire, assuming that its pattern does not match", quoted(rule))
        }
        Remark::Chose(choice) => {
            format!(", by the arm `{}`", spell(chart[choice].arm.as_ref()?.pattern.tokens.clone()))
        }
        Remark::Named(Some(state)) => format!(", with the id of {}", name(chart, state)),
        Remark::Named(None) => ", but the id names no child".to_owned(),
        Remark::Dropped => ", but is dropped for an earlier rule".to_owned(),
        Remark::Raised { source: by, message: raised, is_certain } => {
            let verb = if is_certain { "raises" } else { "is assumed to raise" };
            format!("{} {verb} {}", source(chart, by), message(chart, raised))
        }
        Remark::Skipped(by, raised) => {
            format!("{} is assumed not to raise {}", source(chart, by), message(chart, raised))
        }
        Remark::Failed(by) => format!("{} is assumed to fail", source(chart, by)),
        Remark::Unheard(unheard) => format!("no rule takes {}", message(chart, unheard)),
        Remark::Offered(event) => {
            format!("the deferred {} is offered again", message(chart, event))
        }
        Remark::ChildTook(state, command) => {
            let what =
                if command == ChildCommand::Then { "run a `then` rule" } else { "take the event" };
            format!("{} is assumed to {what}", source(chart, Source::Child(state)))
        }
        Remark::ChildReplaced(state) => {
            format!(
                "{} is assumed to be replaced by a new one",
                source(chart, Source::Child(state))
            )
        }
        Remark::ChildFinished(state, ending) => {
            let ending = chart.embedded_endings(state)[ending].map(|name| format!(" in {name}"));
            format!(
                "{} is assumed to finish{}",
                source(chart, Source::Child(state)),
                ending.unwrap_or_default()
            )
        }
    })
}

fn name(chart: &Chart, state: StateId) -> String {
    let own = &chart[state];
    if state == ROOT || own.name == own.id_name { own.name.to_string() } else { chart.path(state) }
}

fn message(chart: &Chart, message: Message) -> String {
    match message {
        Message::Event(index) => format!("`{}`", chart.event_names()[index]),
        Message::Signal(index) => format!("`{}`", chart.signals[index].ident),
        Message::AnyEvent => "an event".to_owned(),
    }
}

fn source(chart: &Chart, source: Source) -> String {
    match source {
        Source::Body(state, kind) => {
            let keyword = match kind {
                BodyKind::Enter => "enter",
                BodyKind::Exit => "exit",
                BodyKind::Update => "update",
            };
            format!("the `{keyword}` of {}", name(chart, state))
        }
        Source::Rule(rule) => format!("the `do` of `{}`", chart[rule].brief()),
        Source::Child(state) => format!("the machine in {}", name(chart, state)),
    }
}
