//! Writes a chart as `fsm!` source, which names what is in [`crate::world`].

mod blocks;
mod code;
mod events;
mod fragments;
mod rules;

use crate::model::{Kind, Machine, ROOT, Variable};
pub use fragments::{Fragment, Template};

const SERDE: &str = "serde::Serialize, serde::Deserialize";

impl Machine {
    /// The items of a module: this machine and all that it embeds, each in its `fsm!`.
    pub fn source(&self) -> String {
        self.module(Self::invocation)
    }

    /// As [`Self::source`], but each machine that has fragments is written by a `macro_rules!`.
    pub fn source_with_macros(&self) -> String {
        self.module(|machine| {
            let template = machine.template();
            if template.fragments.is_empty() {
                return machine.invocation();
            }
            let variables = (0..machine.variables.len()).map(|index| machine.variable(index));
            template.definition_and_call(variables.chain(["w".into(), "dt".into()]).collect())
        })
    }

    /// What goes inside `fsm! { … }` for this machine alone, with its fragments in their places.
    pub fn declaration(&self) -> String {
        fragments::inline(&self.marked_declaration())
    }

    /// As [`Self::declaration`], with its fragments apart.
    pub fn template(&self) -> Template {
        Template::lift(&self.marked_declaration())
    }

    fn module(&self, write: fn(&Self) -> String) -> String {
        let mut source = write(self) + &self.event_items();
        for (child, _) in self.states.iter().filter_map(|state| state.embedded.as_ref()) {
            source += &child.module(write);
            if child.has_own_events() {
                source += &self.conversion(child);
            }
        }
        source
    }

    fn invocation(&self) -> String {
        format!("fsm! {{\n{}}}\n", indent(&self.declaration()))
    }

    fn marked_declaration(&self) -> String {
        let mut head = String::from("#[allow(fsm::all)]\n");
        if self.has_unused_names {
            head += "#[allow(unused_variables)]\n";
        }
        if let Some(limit) = self.kept_limit {
            head += &format!("#[fsm(deferred = {limit})]\n");
        }
        if self.is_saved {
            head += &format!("#[derive({SERDE})]\n");
        }
        let keyword = if self.is_async { "async machine" } else { "machine" };
        let items = indent(&(self.settings() + &self.items(ROOT)));
        format!("{head}pub {keyword} {}{} {{\n{items}}}\n", self.name, self.parameters(ROOT))
    }

    fn settings(&self) -> String {
        let mut settings = String::new();
        if self.has_context {
            settings += "context w: &mut World;\n";
        }
        if let Some(clock) = self.clock {
            settings += &format!("clock dt: {clock};\n");
        }
        if self.is_fallible {
            settings += "error: Fault;\n";
        }
        settings + &self.event_settings()
    }

    fn declare(&self, variable: usize) -> String {
        let is_token = self.variables[variable] == Variable::Token;
        format!("{}: {}", self.variable(variable), if is_token { "Token" } else { "u32" })
    }

    fn parameters(&self, state: usize) -> String {
        parenthesise(self.states[state].arguments.iter().map(|&variable| self.declare(variable)))
    }

    fn state(&self, state: usize) -> String {
        let keyword = match self.states[state].kind {
            Kind::State => "state",
            Kind::Region => "region",
            Kind::Final => "final",
        };
        let mut head = format!("{keyword} S{state}{}", self.parameters(state));
        if let Some((child, arguments)) = &self.states[state].embedded {
            let arguments = parenthesise(arguments.iter().map(|value| self.value(value)));
            let mode = if child.is_async { "async " } else { "" };
            let context = if child.has_context { " with (w)" } else { "" };
            head += &format!(" = {mode}{}{arguments}{context}", child.name);
        }
        match self.items(state) {
            items if items.is_empty() => format!("{head};\n"),
            items => format!("{head} {{\n{}}}\n", indent(&items)),
        }
    }

    fn items(&self, state: usize) -> String {
        let own = &self.states[state];
        let mut items = String::new();
        for &(variable, ref value) in &own.locals {
            items +=
                &format!("let {} = {};\n", self.declare(variable), self.value_for(variable, value));
        }
        for (keyword, body) in [("enter", &own.enter), ("exit", &own.exit), ("update", &own.update)]
        {
            if !body.is_empty() {
                items += &format!("{keyword} {}\n", self.block(body));
            }
        }
        items.extend((0..own.histories.len()).map(|history| self.history(state, history)));
        items.extend(own.rules.iter().map(|rule| self.rule(rule)));
        let children: String = own.children.iter().map(|&child| self.state(child)).collect();
        if own.children_first { children + &items } else { items + &children }
    }
}

fn indent(lines: &str) -> String {
    lines.lines().map(|line| format!("    {line}\n")).collect()
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

fn list(parts: impl Iterator<Item = String>) -> String {
    join(parts, ", ")
}

/// A list in parentheses, or nothing if it is empty.
fn parenthesise(parts: impl Iterator<Item = String>) -> String {
    let list = list(parts);
    if list.is_empty() { list } else { format!("({list})") }
}
