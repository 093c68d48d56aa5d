//! Writes rules and their targets.

use super::code::number;
use super::fragments::{fragment, grouped};
use super::{indent, join, list, parenthesise};
use crate::model::{
    Caught, Goal, Machine, Path, Pattern, Rule, Spelling, Statement, Test, Trigger, Variable,
};

impl Machine {
    pub(super) fn rule(&self, rule: &Rule) -> String {
        let mut text = self.trigger(&rule.trigger);
        text += &match rule.trigger {
            Trigger::When | Trigger::While(..) => format!(" {}", self.condition(&rule.condition)),
            _ => self.guard(&rule.condition),
        };
        if let Some(variable) = rule.moves {
            text += &format!(" move {}", self.variable(variable));
        }
        if !matches!(rule.goal, Goal::Stay) {
            text += &format!(" => {}", self.goal(&rule.goal));
        }
        if let Trigger::While(_, Some(otherwise)) = &rule.trigger {
            text += &format!(" else {}", self.goal(otherwise));
        }
        text + &self.end(&rule.block)
    }

    pub(super) fn history(&self, state: usize, index: usize) -> String {
        let history = &self.states[state].histories[index];
        let depth = if history.is_deep { "deep " } else { "" };
        let rest = match &history.default {
            Some((paths, block)) => format!(" => {}{}", self.target(paths), self.end(block)),
            None => self.end(&[]),
        };
        format!("{depth}history {}{rest}", history_name(state, index))
    }

    fn end(&self, block: &[Statement]) -> String {
        if block.is_empty() { ";\n".to_owned() } else { format!(" do {}\n", self.block(block)) }
    }

    fn guard(&self, tests: &[Test]) -> String {
        if tests.is_empty() { String::new() } else { format!(" if {}", self.condition(tests)) }
    }

    fn trigger(&self, trigger: &Trigger) -> String {
        match trigger {
            Trigger::Initial => "initial".to_owned(),
            Trigger::On(pattern) => format!("on {}", self.pattern(pattern)),
            Trigger::FirstOn(pattern) => format!("first on {}", self.pattern(pattern)),
            Trigger::Defer(pattern) => format!("defer {}", self.pattern(pattern)),
            Trigger::When => "when".to_owned(),
            Trigger::While(..) => "while".to_owned(),
            Trigger::Always => "always".to_owned(),
            Trigger::Then => "then".to_owned(),
            Trigger::After(delay) => format!("after {}", self.delay(delay)),
            Trigger::Every(delay) => format!("every {}", self.delay(delay)),
            Trigger::Done(None) => "done".to_owned(),
            Trigger::Done(Some((last, bound))) => {
                format!("done S{last}{}", parenthesise(bound.iter().map(|&b| self.variable(b))))
            }
            Trigger::Catch(Caught::Minor) => "catch Minor".to_owned(),
            Trigger::Catch(Caught::Major(bound)) => {
                format!("catch Major({})", self.variable(*bound))
            }
            Trigger::Catch(Caught::Any(bound)) => format!("catch {}", self.variable(*bound)),
        }
    }

    fn pattern(&self, pattern: &Pattern) -> String {
        match *pattern {
            Pattern::Any => "_".to_owned(),
            Pattern::Among(ref names) => join(names.iter().map(ToString::to_string), " | "),
            Pattern::Bind(name, bound) if self.variables[bound] == Variable::BorrowedToken => {
                self.variant(name, &format!("ref {}", self.variable(bound)))
            }
            Pattern::Bind(name, bound) => self.variant(name, &self.variable(bound)),
            Pattern::Equal(name, payload, spelling) => {
                self.variant(name, &number(payload, spelling))
            }
            Pattern::BindEven(name, bound) => self
                .variant(name, &format!("{} @ {}", self.variable(bound), grouped("pat", "0 | 2"))),
            Pattern::Constant(event) => self.usual(event),
            Pattern::Fragment(ref inner) => fragment("pat", &self.pattern(inner)),
        }
    }

    fn goal(&self, goal: &Goal) -> String {
        match goal {
            Goal::Stay => "stay".to_owned(),
            Goal::Previous => "previous".to_owned(),
            Goal::Target(paths, false) => self.target(paths),
            Goal::Target(paths, true) => format!("reenter {}", self.target(paths)),
            Goal::Goto(site, states) => {
                let ids =
                    list(states.iter().map(|state| format!("{}StateId::S{state}", self.name)));
                format!("goto([{ids}][{}])", self.choice(*site, states.len(), Spelling::Literal))
            }
            Goal::Match(site, spelling, arms) => {
                let mut text = String::new();
                for (position, arm) in arms.iter().enumerate() {
                    let is_last = position + 1 == arms.len();
                    text += &if is_last { "_".into() } else { number(position as u32, *spelling) };
                    text += &format!("{} => {}", self.guard(&arm.guard), self.goal(&arm.goal));
                    if !arm.block.is_empty() {
                        text += &format!(" do {}", self.block(&arm.block));
                    }
                    text += ",\n";
                }
                format!(
                    "match {} {{\n{}}}",
                    self.choice(*site, arms.len(), *spelling),
                    indent(&text)
                )
            }
        }
    }

    fn target(&self, paths: &[Path]) -> String {
        match paths {
            [path] => self.path(path),
            fork => parenthesise(fork.iter().map(|path| self.path(path))),
        }
    }

    /// Names are unique, so a path need only start at the first state that takes arguments.
    fn path(&self, path: &Path) -> String {
        let start = path.arguments.first().map(|(state, _)| *state);
        let start = start.unwrap_or(path.state + usize::from(path.history.is_some()));
        let named: Vec<_> = self.lineage(path.state).take_while(|&state| state >= start).collect();
        let segments = named.into_iter().rev().map(|state| {
            let given = path.arguments.iter().filter(|(owner, _)| *owner == state);
            let values = given.flat_map(|(_, values)| values).zip(&self.states[state].arguments);
            format!("S{state}{}", parenthesise(values.map(|(v, &to)| self.value_for(to, v))))
        });
        join(segments.chain(path.history.map(|index| history_name(path.state, index))), "::")
    }
}

fn history_name(state: usize, index: usize) -> String {
    format!("H{state}x{index}")
}
