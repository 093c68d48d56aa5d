//! The parts of a chart that are plain Rust.

use std::collections::HashMap;

use fsm_compiler::syntax::{
    Action, Code, Events, Field, Goal, Item, ItemKind, Machine, Rule, Trigger,
};
use quote::ToTokens;

/// What sort of Rust a fragment is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Attribute,
    Block,
    Condition,
    Expression,
    Generics,
    /// A `let`, up to its `;`.
    Local,
    Pattern,
    Type,
    /// Without its attributes.
    Variant,
    Where,
}

/// Each fragment's sort and last byte, by its first byte.
#[derive(Default)]
pub struct Fragments(pub HashMap<usize, (Sort, usize)>);

pub fn of(machines: &[Machine]) -> Fragments {
    let mut found = Fragments::default();
    for Machine { generics, params, settings, items, .. } in machines {
        found.rust(Sort::Generics, generics);
        found.rust(Sort::Where, &generics.where_clause);
        found.fields(params.iter().chain(&settings.context).chain(&settings.clock));
        found.rust(Sort::Type, &settings.error);
        let mut variants: Vec<_> = settings.signals.iter().flatten().collect();
        match &settings.events {
            Some(Events::Declared { variants: events, .. }) => variants.extend(events),
            Some(Events::Named(ty)) => found.rust(Sort::Type, ty),
            None => {}
        }
        for variant in variants {
            found.rust(Sort::Variant, syn::Variant { attrs: Vec::new(), ..variant.clone() });
        }
        items.iter().for_each(|item| found.item(item));
    }
    found
}

impl Fragments {
    fn rust(&mut self, sort: Sort, rust: impl ToTokens) {
        let tokens: Vec<_> = rust.into_token_stream().into_iter().collect();
        if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
            self.0.insert(first.span().byte_range().start, (sort, last.span().byte_range().end));
        }
    }

    fn code<'a>(&mut self, sort: Sort, code: impl IntoIterator<Item = &'a Code>) {
        for Code { site, .. } in code {
            self.0.insert(site.start.byte_range().start, (sort, site.end.byte_range().end));
        }
    }

    fn fields<'a>(&mut self, fields: impl IntoIterator<Item = &'a Field>) {
        fields.into_iter().for_each(|field| self.rust(Sort::Type, &field.ty));
    }

    fn item(&mut self, item: &Item) {
        match &item.kind {
            ItemKind::State(state) => {
                self.fields(&state.params);
                if let Some(embed) = &state.embed {
                    self.rust(Sort::Type, &embed.machine);
                    self.code(Sort::Expression, embed.args.iter().chain(&embed.context));
                }
                state.items.iter().for_each(|item| self.item(item));
            }
            ItemKind::History { default, .. } => default.iter().for_each(|rule| self.rule(rule)),
            ItemKind::Local { value, .. } => {
                let end = value.site.end.byte_range().end;
                self.0.insert(item.span.byte_range().start, (Sort::Local, end));
            }
            ItemKind::Body(_, code) => self.code(Sort::Block, [code]),
            ItemKind::Rule(rule) => self.rule(rule),
        }
    }

    fn rule(&mut self, rule: &Rule) {
        match &rule.trigger {
            Trigger::On { pattern, .. }
            | Trigger::Defer(pattern)
            | Trigger::Catch(pattern)
            | Trigger::Done(Some(pattern)) => self.rust(Sort::Pattern, &pattern.tokens),
            Trigger::After(delay) | Trigger::Every(delay) => self.code(Sort::Expression, [delay]),
            Trigger::While { otherwise: Some(goal) } => self.goal(goal),
            _ => {}
        }
        self.code(Sort::Condition, &rule.condition);
        self.code(Sort::Block, &rule.code);
        match &rule.action {
            Action::Goal(goal) => self.goal(goal),
            Action::Match { subject, arms } => {
                self.code(Sort::Expression, [subject]);
                for arm in arms {
                    self.rust(Sort::Pattern, &arm.pattern.tokens);
                    self.code(Sort::Condition, &arm.condition);
                    self.code(Sort::Block, &arm.code);
                    self.goal(&arm.goal);
                }
            }
        }
    }

    fn goal(&mut self, goal: &Goal) {
        match goal {
            Goal::Target { paths, .. } => {
                let segments = paths.iter().flat_map(|path| &path.0);
                self.code(Sort::Expression, segments.flat_map(|segment| &segment.args).flatten());
            }
            Goal::Goto(id) => self.code(Sort::Expression, [id]),
            Goal::Stay | Goal::Previous(_) => {}
        }
    }
}
