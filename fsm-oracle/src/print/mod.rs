//! Writes a chart as `fsm!` source, which names what is in [`crate::world`].

mod code;
mod rules;

use crate::model::{Kind, Machine, Name, Payload, ROOT, Variable};

const SERDE: &str = "serde::Serialize, serde::Deserialize";

impl Machine {
    /// The items of a module: this machine and all that it embeds, each in its `fsm!`.
    pub fn source(&self) -> String {
        let mut source = format!("fsm! {{\n{}}}\n", indent(&self.declaration()));
        for (child, _) in self.states.iter().filter_map(|state| state.embedded.as_ref()) {
            source += &child.source();
            if child.declares_events() {
                source += &self.conversion(child);
            }
        }
        source
    }

    /// What goes inside `fsm! { … }` for this machine alone.
    pub fn declaration(&self) -> String {
        let mut head = String::from("#[allow(fsm::all)]\n");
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

    /// The type that `handle` takes.
    pub fn event_type(&self) -> String {
        self.inherited_events.clone().unwrap_or_else(|| format!("{}Event", self.name))
    }

    /// A variant as an expression, given the source of its `u32` payload.
    pub fn construct(&self, name: Name, payload: &str) -> String {
        match self.payload(name) {
            Payload::Token => self.variant(name, &format!("Token({payload})")),
            _ => self.variant(name, payload),
        }
    }

    fn variant(&self, name: Name, field: &str) -> String {
        match self.payload(name) {
            Payload::None => name.to_string(),
            Payload::Tuple | Payload::Token => format!("{name}({field})"),
            Payload::Named => format!("{name} {{ n: {field} }}"),
        }
    }

    fn declares_events(&self) -> bool {
        self.inherited_events.is_none() && !self.events.is_empty()
    }

    fn settings(&self) -> String {
        let variants = |name: fn(usize) -> Name, payloads: &[Payload]| {
            list(payloads.iter().enumerate().map(|(index, &payload)| {
                self.variant(name(index), if payload == Payload::Token { "Token" } else { "u32" })
            }))
        };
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
        if let Some(inherited) = &self.inherited_events {
            settings += &format!("events: {inherited};\n");
        }
        if self.declares_events() {
            if self.states.iter().any(|state| state.embedded.is_some()) {
                settings += "#[derive(Clone)]\n";
            }
            if self.is_saved {
                settings += &format!("#[derive({SERDE})]\n");
            }
            settings += &format!("events {{ {} }}\n", variants(Name::Event, &self.events));
        }
        if !self.signals.is_empty() {
            settings += &format!("signals {{ {} }}\n", variants(Name::Signal, &self.signals));
        }
        settings
    }

    /// Lets a child hear the first few of this machine's events.
    fn conversion(&self, child: &Self) -> String {
        let host = self.event_type();
        let arms = (0..self.events.len()).map(|index| {
            let name = Name::Event(index);
            if index < child.events.len() {
                format!("{host}::{0} => Ok(Self::{0}),\n", self.variant(name, "payload"))
            } else {
                format!("{host}::{name} {{ .. }} => Err(()),\n")
            }
        });
        let body = format!("match *event {{\n{}}}\n", indent(&arms.collect::<String>()));
        let method =
            format!("fn try_from(event: &{host}) -> Result<Self, ()> {{\n{}}}\n", indent(&body));
        let items = indent(&format!("type Error = ();\n{method}"));
        format!("impl TryFrom<&{host}> for {} {{\n{items}}}\n", child.event_type())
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
            let arguments = parenthesise(arguments.iter().map(|&value| self.value(value)));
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
        for &(variable, value) in &own.locals {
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

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Event(index) => write!(f, "E{index}"),
            Self::Signal(index) => write!(f, "G{index}"),
        }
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
