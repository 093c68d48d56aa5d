//! A random chart of states, rules and scraps of code, apart from how it is written.

use std::collections::{HashMap, VecDeque};

use fastrand::Rng;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

pub const EVENTS: usize = 4;

pub fn event_name(event: usize) -> Ident {
    format_ident!("E{event}")
}

pub fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// One call on the `Log`. There are several methods so that no table can stand in for the code.
#[derive(Clone, Copy)]
pub struct Code {
    method: &'static str,
    pub value: usize,
}

impl Code {
    pub fn draw(rng: &mut Rng) -> Self {
        Self { method: ["add", "flip", "subtract"][rng.usize(..3)], value: rng.usize(1..10_000) }
    }
}

impl ToTokens for Code {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (method, value) = (format_ident!("{}", self.method), number(self.value));
        tokens.extend(quote!(log.#method(#value);));
    }
}

#[derive(Clone)]
pub struct Rule {
    pub event: usize,
    /// A leaf outside the rule's state.
    pub target: usize,
    pub code: Option<Code>,
}

pub struct State {
    pub name: Ident,
    pub parent: Option<usize>,
    pub enter: Option<Code>,
    pub exit: Option<Code>,
    pub rules: Vec<Rule>,
}

/// All that an event does to a leaf.
pub struct Transition {
    pub event: usize,
    pub target: usize,
    pub code: Vec<Code>,
}

pub struct Chart {
    /// The leaves come first, in written order.
    pub states: Vec<State>,
    pub leaves: usize,
    /// Events to repeat, all of which are taken and which lead back to the first leaf.
    pub script: Vec<usize>,
    /// Each event carries an `amount`, which rules test and log.
    pub has_payloads: bool,
    /// Each rule awaits something that is ready.
    pub is_async: bool,
}

impl Chart {
    fn with_states(parents: Vec<Option<usize>>, leaves: usize) -> Self {
        let states = parents.into_iter().enumerate().map(|(index, parent)| State {
            name: format_ident!("S{index:03}"),
            parent,
            enter: None,
            exit: None,
            rules: Vec::new(),
        });
        let states = states.collect();
        Self { states, leaves, script: Vec::new(), has_payloads: false, is_async: false }
    }

    /// Code on every rule.
    pub fn flat(rng: &mut Rng, size: usize) -> Self {
        Self::flat_on(rng, size, EVENTS)
    }

    /// Each event permutes the states, so machines that differ never fall into step. The first
    /// moves every state, and the others three in four.
    pub fn flat_on(rng: &mut Rng, size: usize, events: usize) -> Self {
        let mut chart = Self::with_states(vec![None; size], size);
        for event in 0..events {
            let mut cycle: Vec<_> = (0..size).collect();
            rng.shuffle(&mut cycle);
            cycle.truncate(if event == 0 { size } else { size * 3 / 4 });
            for (&from, &target) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                chart.states[from].rules.push(Rule { event, target, code: Some(Code::draw(rng)) });
            }
        }
        chart.write_script(rng)
    }

    /// Four levels, with entry and exit code and rules on each.
    pub fn deep(rng: &mut Rng, size: usize) -> Self {
        let widths = if size < 500 { [16, 8, 4, 2] } else { [400, 80, 16, 4] };
        let mut parents = Vec::new();
        for pair in widths.windows(2) {
            let above = parents.len() + pair[0];
            parents.extend((0..pair[0]).map(|index| Some(above + index * pair[1] / pair[0])));
        }
        parents.resize(size, None);
        let mut chart = Self::with_states(parents, widths[0]);
        for state in 0..size {
            // Short and long transitions are equally likely.
            let scope = rng.choice(
                chart
                    .lineage(state)
                    .into_iter()
                    .skip(1)
                    .map(Some)
                    .chain([None])
                    .collect::<Vec<_>>(),
            );
            let is_target = |leaf: &usize| {
                let lineage = chart.lineage(*leaf);
                !lineage.contains(&state)
                    && scope.flatten().is_none_or(|outer| lineage.contains(&outer))
            };
            let targets: Vec<_> = (0..chart.leaves).filter(is_target).collect();
            let onward = (state < chart.leaves).then_some((0, (state + 1) % chart.leaves));
            let random = (rng.usize(1..EVENTS), targets[rng.usize(..targets.len())]);
            let rules = onward.into_iter().chain([random]);
            let own = &mut chart.states[state];
            own.rules = rules.map(|(event, target)| Rule { event, target, code: None }).collect();
            (own.enter, own.exit) = (Some(Code::draw(rng)), Some(Code::draw(rng)));
        }
        chart.write_script(rng)
    }

    fn keep_code(mut self, keeps: impl Fn(usize) -> bool) -> Self {
        for (index, rule) in self.states.iter_mut().flat_map(|state| &mut state.rules).enumerate() {
            rule.code = rule.code.filter(|_| keeps(index));
        }
        self
    }

    pub fn without_code(self) -> Self {
        self.keep_code(|_| false)
    }

    /// Code on one rule in sixteen.
    pub fn with_little_code(self) -> Self {
        self.keep_code(|index| index % 16 == 1)
    }

    pub fn with_payloads(self) -> Self {
        Self { has_payloads: true, ..self }
    }

    pub fn awaiting(self) -> Self {
        Self { is_async: true, ..self }
    }

    /// Gives the states names that no other region has.
    pub fn prefixed(mut self, prefix: &str) -> Self {
        for state in &mut self.states {
            state.name = format_ident!("{prefix}{}", state.name);
        }
        self
    }

    pub fn name(&self, state: usize) -> &Ident {
        &self.states[state].name
    }

    pub fn leaf_names(&self) -> Vec<&Ident> {
        (0..self.leaves).map(|leaf| self.name(leaf)).collect()
    }

    /// Whether so little code runs that the checksum needs the states too.
    pub fn is_quiet(&self) -> bool {
        self.transitions(0).iter().any(|transition| transition.code.is_empty())
    }

    pub fn is_silent(&self) -> bool {
        (0..self.leaves).flat_map(|leaf| self.transitions(leaf)).all(|own| own.code.is_empty())
    }

    /// A state and its ancestors, innermost first.
    fn lineage(&self, state: usize) -> Vec<usize> {
        std::iter::successors(Some(state), |state| self.states[*state].parent).collect()
    }

    /// The chart flattened, as it must be for a library without nesting.
    pub fn transitions(&self, leaf: usize) -> Vec<Transition> {
        let from = self.lineage(leaf);
        let rules = || from.iter().flat_map(|state| &self.states[*state].rules);
        let picked = (0..EVENTS).filter_map(|event| rules().find(|rule| rule.event == event));
        let transitions = picked.map(|rule| {
            let to = self.lineage(rule.target);
            let left = from.iter().filter(|state| !to.contains(state));
            let entered = to.iter().rev().filter(|state| !from.contains(state));
            let code = left
                .map(|state| self.states[*state].exit)
                .chain([rule.code])
                .chain(entered.map(|state| self.states[*state].enter));
            Transition { event: rule.event, target: rule.target, code: code.flatten().collect() }
        });
        transitions.collect()
    }

    fn write_script(mut self, rng: &mut Rng) -> Self {
        let mut leaf = 0;
        for _ in 0..self.leaves.max(16) {
            let next = rng.choice(self.transitions(leaf)).expect("every leaf has a rule");
            self.script.push(next.event);
            leaf = next.target;
        }
        let (mut ways, mut frontier) =
            (HashMap::from([(leaf, Vec::new())]), VecDeque::from([leaf]));
        while let Some(from) = frontier.pop_front() {
            for Transition { event, target, .. } in self.transitions(from) {
                let way = [ways[&from].clone(), vec![event]].concat();
                ways.entry(target).or_insert_with(|| {
                    frontier.push_back(target);
                    way
                });
            }
        }
        self.script.extend(&ways[&0]);
        self
    }

    /// The type of the events.
    pub fn input(&self) -> TokenStream {
        if self.has_payloads { quote!(Packet) } else { quote!(Event) }
    }

    /// An event's variant, binding its payload.
    pub fn pattern(&self, event: usize) -> TokenStream {
        let (name, payload) = (event_name(event), self.has_payloads.then(|| quote!((amount))));
        quote!(#name #payload)
    }

    /// With payloads, the rules for the last event are conditional.
    pub fn guard(&self, event: usize) -> Option<TokenStream> {
        (self.has_payloads && event == EVENTS - 1).then(|| quote!(amount >= 100))
    }

    /// What a rule runs.
    pub fn statements(&self, code: &[Code]) -> TokenStream {
        let payload = self.has_payloads.then(|| quote!(log.add(amount.into());));
        let wait = self.is_async.then(|| quote!(log.flush().await;));
        quote!(#payload #(#code)* #wait)
    }

    /// `async` and `.await`, if the chart needs them.
    pub fn asyncness(&self) -> (Option<TokenStream>, Option<TokenStream>) {
        self.is_async.then(|| (quote!(async), quote!(.await))).unzip()
    }
}
