//! The table of states that the run time saves by, and the names that timers have in it.

use std::collections::HashMap;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use super::number;
use crate::emit::Emitter;
use crate::model::{Chart, Goal, ROOT, Rule, StateId, TargetNode, Trigger};
use crate::syntax::unraw;

impl Emitter<'_> {
    pub(super) fn plan(&self) -> TokenStream {
        let Self { chart, fsm, label, .. } = self;
        let places = chart.state_ids().map(|state| self.place(state));
        let keeps_time = chart
            .state_ids()
            .any(|state| chart[state].has_stopwatch || chart.timers(state).next().is_some());
        let mut by_path: Vec<_> = chart.state_ids().skip(1).collect();
        by_path.sort_by_cached_key(|state| chart.path(*state));
        let by_path = by_path.into_iter().map(number);
        let memorable = self.memorable().map(number);
        let plan = quote! {
            const PLAN: &'static __saving::Plan = &__saving::Plan {
                machine: #label,
                unit: <<Self as #fsm::Machine>::Clock as #fsm::Clock>::UNIT,
                keeps_time: #keeps_time,
                places: &[#(#places),*],
                by_path: &[#(#by_path),*],
                memorable: &[#(#memorable),*],
            };
        };
        self.implement_trait(&quote!(__saving::Planned), &[], &plan)
    }

    /// The states that a save can have memory of. That includes an only child, which the machine
    /// does not record.
    pub(super) fn memorable(&self) -> impl Iterator<Item = StateId> {
        let chart = self.chart;
        let memory = &self.layout.memory;
        chart.state_ids().skip(1).filter(move |&state| {
            memory.records_child(chart, state)
                || memory.has_way_back(state)
                || self.names.saved.contains_key(&state)
                || (memory.is_restored_inside(state) && chart[state].children.len() == 1)
        })
    }

    fn place(&self, state: StateId) -> TokenStream {
        let chart = self.chart;
        let memory = &self.layout.memory;
        let own = &self.chart[state];
        let facts = [
            (quote!(has_regions), chart.is_parallel(state)),
            (quote!(has_data), !own.data.is_empty()),
            (quote!(has_stopwatch), own.has_stopwatch),
            (quote!(embeds), own.embed.is_some()),
            (quote!(takes_arguments), own.arity > 0),
            (quote!(keeps_arguments), self.names.saved.contains_key(&state)),
            (quote!(has_history), !own.histories.is_empty()),
            (quote!(has_deep_history), own.histories.iter().any(|history| chart[*history].deep)),
            (quote!(has_way_back), memory.has_way_back(state)),
            (quote!(is_returned_to), memory.is_returned_to(state)),
        ];
        let facts = facts.into_iter().filter(|(_, holds)| *holds).map(|(fact, _)| fact);
        let path = chart.path(state);
        let parent = number(own.parent.unwrap_or(ROOT));
        let end = number(own.end);
        let timers = timer_names(chart, state);
        quote!(__saving::Place { path: #path, parent: #parent, end: #end, timers: &[#(#timers),*], #(#facts: true,)* ..__saving::Place::PLAIN })
    }
}

/// `after 1.5s => Gun::Ready`, and `every 1s #2` for a repeat. Saves hold these, so they may never change.
fn timer_names(chart: &Chart, state: StateId) -> Vec<String> {
    let mut repeats = HashMap::<_, usize>::new();
    let names = chart.rules_of(state).filter_map(|(_, rule)| {
        let mut head = String::new();
        squeeze(rule.delay()?.source.tokens.clone(), &mut head);
        let keyword = if matches!(rule.trigger, Trigger::Every(_)) { "every" } else { "after" };
        let goal = goal_name(chart, rule).map(|goal| format!(" => {goal}")).unwrap_or_default();
        let count = repeats.entry((keyword, head.clone(), goal.clone())).or_default();
        *count += 1;
        let repeat = if *count > 1 { format!(" #{count}") } else { String::new() };
        Some(format!("{keyword} {head}{repeat}{goal}"))
    });
    names.collect()
}

/// Targets go by their whole paths, because a new cousin changes how they must be written.
fn goal_name(chart: &Chart, rule: &Rule) -> Option<String> {
    let node_name = |end: &TargetNode| match *end {
        TargetNode::State(state) => chart.path(state),
        TargetNode::History(id) => {
            format!("{}::{}", chart.path(chart[id].parent), unraw(&chart[id].name))
        }
    };
    if rule.subject.is_some() {
        return Some("match".to_owned());
    }
    match &rule.choices.first()?.goal {
        Goal::Target(target) => {
            let mut ends: Vec<_> = target.nodes.iter().map(node_name).collect();
            ends.sort();
            Some(ends.join(", "))
        }
        Goal::Previous(_) => Some("previous".to_owned()),
        Goal::Goto(_) => Some("goto".to_owned()),
        Goal::Stay | Goal::Defer | Goal::Start => None,
    }
}

/// Tokens without spaces, which neither rustc's printing nor the user's layout can change.
fn squeeze(tokens: TokenStream, text: &mut String) {
    for token in tokens {
        let TokenTree::Group(group) = token else {
            text.extend(token.to_string().split_whitespace());
            continue;
        };
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::None => ("", ""),
        };
        text.push_str(open);
        squeeze(group.stream(), text);
        text.push_str(close);
    }
}
