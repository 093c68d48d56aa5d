//! Builds the model in two passes: declare every name, then resolve the code and the rules.

use std::collections::HashMap;

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::Attribute;

use super::attributes::{self, Lints};
use super::code::{Place, Scope};
use super::{
    Assumptions, Chart, Claim, Data, DataId, Embed, Events, Field, Formula, History, HistoryId,
    Kind, Observer, ROOT, RuleId, State, StateId, TargetNode,
};
use crate::diagnostic::{ARGUMENTS, Checked, Diagnostics, Site};
use crate::syntax::{self, BodyKind, CodeKind, Item, ItemKind, StateKind, Trigger, spell, unraw};

pub(super) struct Builder<'a> {
    pub chart: Chart,
    pub errors: &'a mut Diagnostics,
    /// States and histories by name, in written order.
    pub by_name: HashMap<String, Vec<TargetNode>>,
    /// Events and signals by name.
    pub messages: HashMap<String, super::Message>,
    pending: Vec<(StateId, Pending)>,
}

/// What waits until every name is declared.
enum Pending {
    Begin,
    Value(DataId, syntax::Code),
    Body(BodyKind, Span, syntax::Code),
    Embed(Box<syntax::Embed>),
    Rule(Box<syntax::Rule>, Lints),
    Default(HistoryId, Box<syntax::Rule>),
}

/// Always gives a chart, leaving out what it reports, so that the types can still be generated.
pub(crate) fn build(machine: syntax::Machine, errors: &mut Diagnostics) -> Chart {
    let syntax::Machine { attrs, vis, is_async, name, generics, params, settings, items } = machine;
    let mut sorted = attributes::sort(attrs, errors);
    let (options, derives) = attributes::take_settings(&mut sorted.rest, errors);
    let chart = Chart {
        vis,
        attrs: sorted.rest,
        derives,
        options,
        is_async,
        generics,
        context: Vec::new(),
        clock: None,
        error: settings.error,
        events: Events::None,
        signals: Vec::new(),
        observer: None,
        states: Vec::new(),
        rules: Vec::new(),
        histories: Vec::new(),
        data: Vec::new(),
        claims: Vec::new(),
        assumptions: Assumptions::default(),
        references: Vec::new(),
        unknown_states: Vec::new(),
        unknown_messages: Vec::new(),
    };
    let mut builder = Builder {
        chart,
        errors,
        by_name: HashMap::new(),
        messages: HashMap::new(),
        pending: Vec::new(),
    };
    for field in settings.context {
        if builder.is_free(&field.name, None) {
            builder.chart.context.push(field);
        }
    }
    builder.chart.clock = settings.clock.filter(|field| builder.is_clock(field));
    builder.declare_messages(settings.events, settings.signals.unwrap_or_default());
    builder.add_state(name, Kind::Machine, None, sorted.docs, sorted.lints);
    builder.declare(ROOT, params, items);
    builder.name_ids();
    // A rule may be written before the embedding state that it names.
    builder.pending.sort_by_key(|(_, pending)| !matches!(pending, Pending::Embed(_)));
    for (state, pending) in std::mem::take(&mut builder.pending) {
        builder.resolve(state, pending);
    }
    builder.resolve_observer();
    for assert in settings.asserts {
        if let Ok(formula) = builder.formula(assert.formula) {
            let site = Site::of(&assert.tokens, Span::call_site());
            builder.chart.claims.push(Claim {
                kind: assert.kind,
                formula,
                text: spell(assert.tokens),
                site,
            });
        }
    }
    builder.chart
}

impl Builder<'_> {
    fn add_state(
        &mut self,
        name: Ident,
        kind: Kind,
        parent: Option<StateId>,
        docs: Vec<Attribute>,
        lints: Lints,
    ) -> StateId {
        let id = StateId(self.chart.states.len());
        self.chart.states.push(State {
            id_name: name.clone(),
            name,
            kind,
            docs,
            lints,
            parent,
            children: Vec::new(),
            end: id,
            rules_before: 0,
            data: Vec::new(),
            arity: 0,
            enter: None,
            exit: None,
            update: None,
            rules: Vec::new(),
            histories: Vec::new(),
            embed: None,
            has_stopwatch: false,
        });
        self.pending.push((id, Pending::Begin));
        id
    }

    fn declare(&mut self, id: StateId, params: Vec<Field>, items: Vec<Item>) {
        for param in params {
            self.declare_data(id, param);
        }
        self.chart[id].arity = self.chart[id].data.len();
        for Item { attrs, span, kind } in items {
            if !matches!(kind, ItemKind::State(_) | ItemKind::Rule(_)) {
                let attrs: Vec<_> =
                    attrs.iter().filter(|attr| !attr.path().is_ident("doc")).cloned().collect();
                attributes::refuse(&attrs, "a body or a history", self.errors);
            }
            match kind {
                ItemKind::State(state) => self.declare_child(id, *state, attrs),
                ItemKind::History { name, deep, default } => {
                    let history = HistoryId(self.chart.histories.len());
                    if self.claim_name(id, &name, TargetNode::History(history)) {
                        self.chart.histories.push(History {
                            name,
                            parent: id,
                            deep,
                            default: None,
                        });
                        self.chart[id].histories.push(history);
                        self.pending
                            .extend(default.map(|rule| (id, Pending::Default(history, rule))));
                    }
                }
                ItemKind::Local { field, value } => {
                    let data = self.declare_data(id, *field);
                    self.pending.extend(data.map(|data| (id, Pending::Value(data, value))));
                }
                ItemKind::Body(kind, code) => {
                    self.pending.push((id, Pending::Body(kind, span, code)))
                }
                ItemKind::Rule(rule) => {
                    let sorted = attributes::sort(attrs, self.errors);
                    attributes::refuse(&sorted.rest, "a rule", self.errors);
                    if let Trigger::On { pattern, .. } | Trigger::Defer(pattern) = &rule.trigger {
                        self.learn_variants(pattern);
                    }
                    self.pending.push((id, Pending::Rule(rule, sorted.lints)));
                }
            }
        }
        self.chart[id].end = StateId(self.chart.states.len());
    }

    fn declare_child(&mut self, parent: StateId, state: syntax::State, attrs: Vec<Attribute>) {
        let sorted = attributes::sort(attrs, self.errors);
        attributes::refuse(&sorted.rest, "a state", self.errors);
        if !self.claim_name(
            parent,
            &state.name,
            TargetNode::State(StateId(self.chart.states.len())),
        ) {
            return self.leave_out_inside(&state);
        }
        let mut kind = match state.kind {
            StateKind::State => Kind::State,
            StateKind::Region => Kind::Region,
            StateKind::Final => Kind::Final,
        };
        let has_regions = self.chart.is_parallel(parent);
        if !self.chart.is_leaf(parent) && has_regions != (kind == Kind::Region) {
            let message =
                format!("`{}` has both states and regions as children", self.chart[parent].name);
            let (help, same_kind) = match has_regions {
                true => {
                    (format!("make `{}` a region, or move it into one", state.name), Kind::Region)
                }
                false => (
                    format!(
                        "make `{}` a state, or put the regions in a state of their own",
                        state.name
                    ),
                    Kind::State,
                ),
            };
            self.errors.error(&state.name, message, help);
            kind = same_kind;
        }
        let id = self.add_state(state.name, kind, Some(parent), sorted.docs, sorted.lints);
        self.chart[parent].children.push(id);
        self.pending.extend(state.embed.map(|embed| (id, Pending::Embed(Box::new(embed)))));
        self.declare(id, state.params, state.items);
    }

    fn leave_out_inside(&mut self, state: &syntax::State) {
        for item in &state.items {
            match &item.kind {
                ItemKind::State(child) => {
                    self.errors.leave_out(unraw(&child.name));
                    self.leave_out_inside(child);
                }
                ItemKind::History { name, .. } => self.errors.leave_out(unraw(name)),
                _ => {}
            }
        }
    }

    /// Only rustc can judge a type that has a name of its own.
    fn is_clock(&mut self, Field { name, ty, .. }: &Field) -> bool {
        let written = spell(ty.to_token_stream());
        let is_wrong = written.starts_with('&')
            || (syntax::PRIMITIVES.contains(&written.as_str())
                && !["f32", "f64", "u32", "u64"].contains(&written.as_str()));
        if is_wrong {
            let tokens: Vec<_> = ty.to_token_stream().into_iter().collect();
            let help = "use `Duration`, `f32` or `f64` (seconds), or `u32` or `u64` (ticks)";
            self.errors.error(
                Site::of(&tokens, name.span()),
                format!("`{written}` cannot be a clock"),
                help,
            );
        }
        let is_usable = !is_wrong && self.is_free(name, None);
        if !is_usable {
            self.errors.leave_out("clock");
            self.errors.leave_out(unraw(name));
        }
        is_usable
    }

    fn claim_name(&mut self, parent: StateId, name: &Ident, end: TargetNode) -> bool {
        let namesakes = self.by_name.entry(unraw(name)).or_default();
        if namesakes.iter().any(|other| self.chart.parent_of(*other) == parent) {
            let message =
                format!("`{}` already has a child named `{name}`", self.chart[parent].name);
            self.errors.error(
                name,
                message,
                "rename one; only states with different parents may share a name",
            );
            return false;
        }
        namesakes.push(end);
        true
    }

    fn declare_data(&mut self, owner: StateId, mut field: Field) -> Option<DataId> {
        let conditional: Vec<_> =
            field.attrs.extract_if(.., |attr| attr.path().is_ident("cfg")).collect();
        attributes::refuse(&conditional, "an argument or a local", self.errors);
        self.refuse_short_borrow(&mut field);
        self.is_free(&field.name, Some(owner)).then(|| {
            let id = DataId(self.chart.data.len());
            self.chart.data.push(Data { owner, field, value: None });
            self.chart[owner].data.push(id);
            id
        })
    }

    /// A state's data may shadow an outer state's, but not its own, the context or the clock.
    fn is_free(&mut self, name: &Ident, owner: Option<StateId>) -> bool {
        let chart = &self.chart;
        let own =
            owner.iter().flat_map(|owner| &chart[*owner].data).map(|data| &chart[*data].field);
        let taken = chart
            .context
            .iter()
            .chain(&chart.clock)
            .chain(own)
            .any(|field| unraw(&field.name) == unraw(name));
        if taken {
            self.errors.error(
                name,
                format!("the name `{name}` is already in use here"),
                "rename one of the two",
            );
            self.errors.leave_out(unraw(name));
            self.errors.leave_out(ARGUMENTS);
        }
        !taken
    }

    /// Namesakes take their parents' names as a prefix until they differ.
    fn name_ids(&mut self) {
        let chart = &mut self.chart;
        for namesakes in self.by_name.values().filter(|namesakes| namesakes.len() > 1) {
            let states = namesakes.iter().filter_map(|end| end.state());
            let mut open: Vec<_> = states
                .map(|state| (state, unraw(&chart[state].name), chart[state].parent))
                .collect();
            while !open.is_empty() {
                let mut counts = HashMap::<String, usize>::new();
                open.iter().for_each(|(_, name, _)| *counts.entry(name.clone()).or_default() += 1);
                open.retain_mut(|(state, name, next)| {
                    match next.filter(|next| *next != ROOT && counts[name.as_str()] > 1) {
                        Some(prefix) => {
                            name.insert_str(0, &unraw(&chart[prefix].name));
                            *next = chart[prefix].parent;
                            chart[*state].id_name = Ident::new(name, chart[*state].name.span());
                            true
                        }
                        None => false,
                    }
                });
            }
        }
    }

    fn resolve(&mut self, state: StateId, pending: Pending) {
        let mut scope = Scope::of(state);
        match pending {
            Pending::Begin => self.chart[state].rules_before = self.chart.rules.len(),
            Pending::Value(data, code) => {
                scope.before = Some(data);
                self.chart[data].value = Some(self.code(code, Place::Value, &scope));
            }
            Pending::Body(kind, span, code) => {
                scope.has_step = kind == BodyKind::Update;
                let code = self.code(
                    code,
                    if scope.has_step { Place::Update } else { Place::Block },
                    &scope,
                );
                let (body, keyword) = match kind {
                    BodyKind::Enter => (&mut self.chart[state].enter, "enter"),
                    BodyKind::Exit => (&mut self.chart[state].exit, "exit"),
                    BodyKind::Update => (&mut self.chart[state].update, "update"),
                };
                if body.replace(code).is_some() {
                    let message =
                        format!("`{}` already has an `{keyword}` body", self.chart[state].name);
                    self.errors.error(span, message, "merge the two");
                }
            }
            Pending::Embed(embed) => {
                let syntax::Embed { is_async, machine, site, args, context } = *embed;
                if self.embeds_itself(&machine, site) {
                    return;
                }
                let args = self.values(args, &scope);
                let context = self.values(context, &scope);
                self.chart[state].embed = Some(Embed { is_async, machine, site, args, context });
            }
            Pending::Rule(rule, lints) => {
                let first = self.chart.rules.len();
                self.rule(state, *rule, lints);
                let added = (first..self.chart.rules.len()).map(RuleId);
                self.chart[state].rules.extend(added);
            }
            Pending::Default(history, rule) => {
                self.chart[history].default = Some(self.rule(state, *rule, Lints::default()))
            }
        }
    }

    fn resolve_observer(&mut self) {
        let given = self.chart.options.observer.take();
        let trace = self.chart.options.trace;
        if let (Some(_), Some(trace)) = (&given, trace) {
            self.errors.error(
                trace,
                "a machine has one observer, and `trace` is one",
                "remove `trace`, and call `fsm::Tracing` from your observer",
            );
        }
        self.chart.observer = trace.map(Observer::Tracing);
        if let Some(tokens) = given {
            let site = Site::of(&tokens, Span::call_site());
            let code = syntax::Code::new(&tokens, CodeKind::Expression, site, self.errors);
            self.chart.observer =
                Some(Observer::Given(Box::new(self.code(code, Place::Value, &Scope::of(ROOT)))));
        }
    }

    fn formula(&mut self, formula: Formula<syntax::Path>) -> Checked<Formula<StateId>> {
        let mut each = |parts: Vec<_>| {
            let parts: Vec<_> = parts.into_iter().map(|part| self.formula(part)).collect();
            parts.into_iter().collect::<Checked<Vec<_>>>()
        };
        Ok(match formula {
            Formula::All(parts) => Formula::All(each(parts)?),
            Formula::Any(parts) => Formula::Any(each(parts)?),
            Formula::Not(part) => Formula::Not(Box::new(self.formula(*part)?)),
            Formula::In(path) => Formula::In(self.state_named(ROOT, &path)?),
        })
    }
}
