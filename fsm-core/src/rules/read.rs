//! Reads text into lists of rules, and finds every wrong name, type and shape on the way.

use std::prelude::v1::*;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::Fault;
use super::node::{Name, Node};
use super::{
    Condition, MAX_CONDITIONS_IN_A_RULE, MAX_RULES_IN_A_LIST, RuleScope, serde_node, stray_keys,
};
use crate::StateId;

const A_RULE: &str = "a rule, as `{ when = [ … ], next = \"State\" }`";

/// A file's rules as they are written.
pub(super) struct Lists<State, C> {
    pub global: List<State, C>,
    pub entry: List<State, C>,
    pub states: Vec<(State, List<State, C>)>,
    pub states_offset: usize,
}

pub(super) struct List<State, C> {
    pub offset: usize,
    pub rules: Vec<WrittenRule<State, C>>,
}

pub(super) struct WrittenRule<State, C> {
    pub offset: usize,
    pub when: Vec<C>,
    pub next: State,
    pub enabled: bool,
}

pub(super) fn lists<State: StateId, C: Condition>(
    text: &str,
    scope: &RuleScope<State>,
) -> Result<Lists<State, C>, Vec<Fault>> {
    let root = DeTable::parse(text).map_err(|error| {
        let message = format!("this is not valid TOML: {}", error.message());
        vec![Fault { offset: error.span().map(|span| span.start), message }]
    })?;
    let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
    let mut reader = Reader { text, scope, faults: Vec::new(), has_sections: false };
    reader.file(Node(&root)).filter(|_| reader.faults.is_empty()).ok_or(reader.faults)
}

fn condition<C: Condition>(node: Node<'_>) -> Result<C, Fault> {
    let condition = serde_node::condition(node)?;
    stray_keys::check(node, &condition)?;
    Ok(condition)
}

/// A method returns `None` only after recording a fault.
struct Reader<'a, State> {
    text: &'a str,
    scope: &'a RuleScope<State>,
    faults: Vec<Fault>,
    /// Whether a list is written as `[[…]]` sections, where no bracket shows that it is complete.
    has_sections: bool,
}

impl<State: StateId> Reader<'_, State> {
    fn file<C: Condition>(&mut self, root: Node<'_>) -> Option<Lists<State, C>> {
        let [global, entry, states, end] =
            self.fields(root, "a table", ["global", "entry", "states", "end"])?;
        // A misspelt key has been reported, and is not missing as well.
        if self.faults.is_empty() {
            let parts =
                [(global, "global = [ … ]"), (entry, "entry = [ … ]"), (states, "[states]")];
            for (_, missing) in parts.iter().filter(|(part, _)| part.is_none()) {
                let message = format!("`{missing}` is missing; is the file complete?");
                self.faults.push(Fault::unplaced(message));
            }
        }
        let global = global.and_then(|node| self.list(node));
        let entry = entry.and_then(|node| self.list(node));
        let lists = states.and_then(|node| self.state_lists(node));
        self.ending(end);
        Some(Lists {
            global: global?,
            entry: entry?,
            states: lists?,
            states_offset: states?.offset(),
        })
    }

    fn ending(&mut self, end: Option<Node<'_>>) {
        let is_blank = |line: &str| line.trim().is_empty() || line.trim().starts_with('#');
        match end {
            Some(end) if !self.text[end.0.span().end..].lines().all(is_blank) => {
                self.faults.push(Fault::at(end.offset(), "`[end]` must be the last line"));
            }
            None if self.has_sections => {
                let message = "a file with `[[…]]` sections must close with the line `[end]`, \
                               which shows that it is complete";
                self.faults.push(Fault::at(self.text.trim_end().len(), message));
            }
            _ => {}
        }
    }

    fn state_lists<C: Condition>(
        &mut self,
        node: Node<'_>,
    ) -> Option<Vec<(State, List<State, C>)>> {
        let mut lists = Vec::new();
        for (name, node) in self.note(node.entries("a `[states]` section"))? {
            let state = self.note(self.scope.resolve(name));
            let (Some(state), Some(list)) = (state, self.list(node)) else { continue };
            if lists.iter().any(|(earlier, _)| *earlier == state) {
                self.repeated(name, state.name());
            } else {
                lists.push((state, List { offset: name.offset, ..list }));
            }
        }
        Some(lists)
    }

    fn list<C: Condition>(&mut self, node: Node<'_>) -> Option<List<State, C>> {
        let items = self.items(node, "rules", MAX_RULES_IN_A_LIST)?;
        self.has_sections |= items.first().is_some_and(|first| first.offset() == node.offset());
        let rules = items.into_iter().filter_map(|item| self.rule(item)).collect();
        Some(List { offset: node.offset(), rules })
    }

    fn rule<C: Condition>(&mut self, node: Node<'_>) -> Option<WrittenRule<State, C>> {
        let faults_before = self.faults.len();
        let [when, next, enabled] = self.fields(node, A_RULE, ["when", "next", "enabled"])?;
        if next.is_none() && self.faults.len() == faults_before {
            self.faults.push(Fault::at(node.offset(), "this rule needs `next = \"State\"`"));
        }
        let when = when.map_or(Some(Vec::new()), |node| self.conditions(node));
        let enabled = enabled.map_or(Some(true), |node| self.note(node.switch()));
        let next = self.note(self.target(next?))?;
        Some(WrittenRule { offset: node.offset(), when: when?, next, enabled: enabled? })
    }

    fn conditions<C: Condition>(&mut self, node: Node<'_>) -> Option<Vec<C>> {
        let items = self.items(node, "conditions", MAX_CONDITIONS_IN_A_RULE)?;
        Some(items.into_iter().filter_map(|item| self.note(condition(item))).collect())
    }

    fn target(&self, node: Node<'_>) -> Result<State, Fault> {
        let state = self.scope.resolve(node.name("a state's name in quotes")?)?;
        if state.info().takes_arguments {
            let message = format!("`{state}` takes arguments, so only the program can enter it");
            return Err(Fault::at(node.offset(), message));
        }
        Ok(state)
    }

    fn items<'n>(&mut self, node: Node<'n>, kind: &str, limit: usize) -> Option<Vec<Node<'n>>> {
        let items = self.note(node.items(&format!("a list of {kind} in `[ ]`")))?;
        if let Some(extra) = items.get(limit) {
            let message = format!("a list can have at most {limit} {kind}");
            return self.note(Err(Fault::at(extra.offset(), message)));
        }
        Some(items)
    }

    /// The value of each of `keys`, in a table that has no others.
    fn fields<'n, const N: usize>(
        &mut self,
        node: Node<'n>,
        expected: &str,
        keys: [&str; N],
    ) -> Option<[Option<Node<'n>>; N]> {
        let mut fields = [None; N];
        for (key, value) in self.note(node.entries(expected))? {
            if let Some(index) = self.note(key.among("key", &keys))
                && fields[index].replace(value).is_some()
            {
                self.repeated(key, keys[index]);
            }
        }
        Some(fields)
    }

    fn repeated(&mut self, key: Name<'_>, name: &str) {
        self.faults
            .push(Fault::at(key.offset, format!("`{name}` is here twice, spelt in two ways")));
    }

    fn note<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.faults.push(fault)).ok()
    }
}
