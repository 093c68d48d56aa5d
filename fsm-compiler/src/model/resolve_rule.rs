//! Resolves the trigger, condition and goal of a rule.

use proc_macro2::{Ident, Span};

use super::build::Builder;
use super::code::{Place, Scope};
use super::{
    Arm, Choice, Code, DataId, Ending, Goal, Lints, Name, ROOT, Rule, RuleId, StateId,
    TransitionScope, Trigger,
};
use crate::diagnostic::{ARGUMENTS, Checked, Site, one_of, suggest};
use crate::syntax::{self, Action, Alternative, Binding, Pattern, Shape, is_snake_case, unraw};

/// The names in a `catch` or `done` pattern that the rest of the rule mentions.
fn mentioned_in_trigger(rule: &syntax::Rule) -> Vec<Ident> {
    let (syntax::Trigger::Catch(pattern) | syntax::Trigger::Done(Some(pattern))) = &rule.trigger
    else {
        return Vec::new();
    };
    pattern.bindings().map(|binding| binding.name.clone()).filter(|it| rule.mentions(it)).collect()
}

impl Builder<'_> {
    /// Adds a rule; for a `while`, its letting go follows it.
    pub fn rule(&mut self, state: StateId, source: syntax::Rule, lints: Lints) -> RuleId {
        let assumed = self.assume_bindings(&source);
        let mentioned = mentioned_in_trigger(&source);
        let syntax::Rule { trigger, condition, moves, action, code, head, tail, damaged } = source;
        let errors_before = self.errors.met;
        let span = Site::of(&head, Span::call_site()).start;
        let mut scope = Scope { assumed, ..Scope::of(state) };
        scope.has_step = matches!(
            trigger,
            syntax::Trigger::When | syntax::Trigger::While { .. } | syntax::Trigger::Then
        );
        let is_defer = matches!(trigger, syntax::Trigger::Defer(_));
        let (mut trigger, otherwise) = self.trigger(trigger, span, &mentioned, &mut scope);
        let is_entry = matches!(trigger, Trigger::Initial | Trigger::HistoryDefault);
        let condition = self.condition(condition, is_entry, &mut scope);
        let bindings = scope.bound.clone();
        let moves = moves
            .into_iter()
            .filter_map(|name| Some((self.moved(&name, &scope).ok()?, name)))
            .collect();
        let has_sound_scope = !damaged && self.errors.met == errors_before;
        let (subject, mut choices) = match action {
            Action::Goal(goal) => (None, vec![self.choice(goal, None, is_entry, span, &scope)]),
            Action::Match { subject, arms } => {
                let subject = self.code(subject, Place::Condition, &scope);
                (
                    Some(subject),
                    arms.into_iter().map(|arm| self.arm(arm, span, scope.clone())).collect(),
                )
            }
        };
        if is_defer {
            choices[0].goal = Goal::Defer;
        }
        let held = otherwise
            .as_ref()
            .filter(|_| !damaged)
            .and_then(|_| self.held_child(state, &choices[0]));
        if let Some(child) = held {
            trigger = Trigger::While(child);
        }
        let code = code.map(|code| self.code(code, Place::Block, &scope));
        let damaged = damaged || self.errors.met > errors_before;
        let id = RuleId(self.chart.rules.len());
        let aliases = scope.aliases;
        self.chart.rules.push(Rule {
            state,
            trigger,
            condition,
            moves,
            subject,
            choices,
            code,
            bindings,
            aliases,
            lints,
            head,
            tail,
            damaged,
            has_sound_scope,
        });
        if let (Some(child), Some(otherwise)) = (held, otherwise) {
            self.let_go(id, child, otherwise);
        }
        id
    }

    /// For a `while`, also gives its `else`.
    fn trigger(
        &mut self,
        trigger: syntax::Trigger,
        span: Span,
        mentioned: &[Ident],
        scope: &mut Scope,
    ) -> (Trigger, Option<Option<syntax::Goal>>) {
        let trigger = match trigger {
            syntax::Trigger::On { pattern, first } => self.on(pattern, first, scope),
            syntax::Trigger::Defer(pattern) => {
                let trigger = self.on(pattern, false, scope);
                let is_binding = |it: &&Binding| it.is_certain || is_snake_case(&it.name);
                if let Some(Binding { name, .. }) = scope.bound.iter().find(is_binding) {
                    self.errors.error(
                        name,
                        "`defer` keeps the event whole, so it cannot bind a name",
                        "write `_` or `..` instead",
                    );
                }
                trigger
            }
            syntax::Trigger::Catch(pattern) => Trigger::Catch(self.error_matchers(
                pattern,
                &scope.assumed,
                mentioned,
                &mut scope.bound,
            )),
            syntax::Trigger::Done(pattern) => {
                let alternatives = pattern.map(|pattern| pattern.alternatives).unwrap_or_default();
                let is_alone = alternatives.len() == 1;
                let named = alternatives
                    .iter()
                    .filter(|alternative| !matches!(alternative.shape, Shape::Any));
                let endings = named.map(|alternative| self.ending(alternative, is_alone, scope));
                let endings = endings.collect::<Checked<_>>().unwrap_or_default();
                let aliases = scope.aliases.iter().map(|(alias, _)| alias.clone());
                let unused = aliases.filter(|alias| !mentioned.contains(alias));
                self.chart.assumptions.unused_aliases.extend(unused);
                Trigger::Done(endings)
            }
            syntax::Trigger::After(delay) => Trigger::After(self.delay(delay, span, scope)),
            syntax::Trigger::Every(delay) => Trigger::Every(self.delay(delay, span, scope)),
            syntax::Trigger::While { otherwise } => return (Trigger::When, Some(otherwise)),
            syntax::Trigger::When => Trigger::When,
            syntax::Trigger::Always => Trigger::Always,
            syntax::Trigger::Then => Trigger::Then,
            syntax::Trigger::Initial => Trigger::Initial,
            syntax::Trigger::HistoryDefault => Trigger::HistoryDefault,
        };
        (trigger, None)
    }

    fn on(&mut self, pattern: Pattern, first: bool, scope: &mut Scope) -> Trigger {
        let matchers = self.matchers(pattern, &scope.assumed, &mut scope.bound);
        Trigger::On { matchers: matchers.unwrap_or_default(), first }
    }

    fn delay(&mut self, delay: syntax::Code, span: Span, scope: &Scope) -> Code {
        let _ = self.need_clock(span, "a timer");
        self.code(delay, Place::Value, scope)
    }

    fn condition(
        &mut self,
        condition: Option<syntax::Code>,
        is_entry: bool,
        scope: &mut Scope,
    ) -> Option<Code> {
        let condition =
            self.code(condition?, if is_entry { Place::Value } else { Place::Condition }, scope);
        scope.bound.extend(condition.source.bindings.iter().cloned());
        Some(condition)
    }

    fn arm(&mut self, arm: syntax::Arm, span: Span, mut scope: Scope) -> Choice {
        let outer = scope.bound.len();
        scope.bound.extend(arm.pattern.bindings().cloned());
        let is_total = arm.pattern.alternatives.iter().any(|alternative| {
            alternative.values.with_bindings(&|name| scope.assumed.contains(name)).is_total()
        });
        let condition = self.condition(arm.condition, false, &mut scope);
        let code = arm.code.map(|code| self.code(code, Place::Block, &scope));
        let resolved = Arm {
            pattern: arm.pattern,
            is_total,
            condition,
            code,
            bindings: scope.bound[outer..].to_vec(),
        };
        self.choice(arm.goal, Some(resolved), false, span, &scope)
    }

    fn choice(
        &mut self,
        goal: syntax::Goal,
        arm: Option<Arm>,
        is_entry: bool,
        span: Span,
        scope: &Scope,
    ) -> Choice {
        let state = scope.state;
        let mut unplaced = Vec::new();
        let (site, resolved) = match goal {
            syntax::Goal::Stay => (span.into(), Ok((Goal::Stay, Vec::new()))),
            syntax::Goal::Previous(span) => (span.into(), self.previous(state, span)),
            syntax::Goal::Goto(id) => {
                let id =
                    self.code(id, if is_entry { Place::Value } else { Place::Condition }, scope);
                let scopes =
                    if is_entry { Vec::new() } else { vec![TransitionScope::Inside(state)] };
                (id.source.site, Ok((Goal::Goto(Box::new(id)), scopes)))
            }
            syntax::Goal::Target { paths, reenter, site } => {
                let arguments =
                    paths.iter().flat_map(|path| &path.0).flat_map(|segment| &segment.args);
                let arguments = arguments.flatten().map(|code| code.tokens.clone()).collect();
                let resolved = self.target(paths, reenter, is_entry, site, scope);
                if resolved.is_err() {
                    unplaced = arguments;
                }
                (site, resolved.map(|(target, scopes)| (Goal::Target(target), scopes)))
            }
        };
        let (goal, scopes) = resolved.unwrap_or((Goal::Stay, Vec::new()));
        Choice { arm, goal, scopes, site, unplaced }
    }

    fn previous(&mut self, state: StateId, span: Span) -> Checked<(Goal, Vec<TransitionScope>)> {
        match self.chart[state].parent {
            Some(parent) if !self.chart.is_parallel(parent) => {
                Ok((Goal::Previous(state), vec![TransitionScope::Inside(parent)]))
            }
            _ => {
                let what = if state == ROOT { "the machine" } else { "a region" };
                let help = "`previous` returns to a sibling state; move the rule to the state that interrupts";
                Err(self.errors.error(span, format!("{what} has no previous state"), help))
            }
        }
    }

    fn held_child(&mut self, state: StateId, choice: &Choice) -> Option<StateId> {
        let Goal::Target(target) = &choice.goal else { return None };
        let chart = &self.chart;
        let child = target.nodes[0]
            .state()
            .filter(|child| chart[*child].parent == Some(state) && !chart.is_parallel(state));
        if child.is_none() {
            let message =
                format!("the target of `while` must be a child state of `{}`", chart[state].name);
            self.errors.error(
                choice.site,
                message,
                "move the `while` to the target's parent, or use `when`",
            );
        }
        child
    }

    fn let_go(&mut self, held_by: RuleId, child: StateId, otherwise: Option<syntax::Goal>) {
        let Rule { state, head, tail, lints, .. } = &self.chart[held_by];
        let state = *state;
        let head = head.clone();
        let tail = tail.clone();
        let lints = lints.clone();
        let site = self.chart[held_by].site();
        let inside = |goal, site| Choice {
            arm: None,
            goal,
            scopes: vec![TransitionScope::Inside(state)],
            site,
            unplaced: Vec::new(),
        };
        let errors_before = self.errors.met;
        let choice = match otherwise {
            None => inside(Goal::Start, site),
            Some(syntax::Goal::Previous(span)) => inside(Goal::Previous(child), span.into()),
            Some(goal) => self.choice(
                goal,
                None,
                false,
                site.start,
                &Scope { has_step: true, ..Scope::of(state) },
            ),
        };
        self.chart.rules.push(Rule {
            state,
            trigger: Trigger::LetGo(child),
            condition: None,
            moves: Vec::new(),
            subject: None,
            choices: vec![choice],
            code: None,
            bindings: Vec::new(),
            aliases: Vec::new(),
            lints,
            head,
            tail,
            damaged: self.errors.met > errors_before,
            has_sound_scope: true,
        });
    }

    fn moved(&mut self, name: &Ident, scope: &Scope) -> Checked<DataId> {
        let word = unraw(name);
        let visible = self.visible(scope);
        let (why, help) = match visible.iter().find(|(ident, _)| unraw(ident) == word) {
            _ if scope.bound.iter().any(|bound| unraw(&bound.name) == word) => (
                "the rule binds it",
                "remove `move`: a binding is the rule's own already".to_owned(),
            ),
            Some((_, Name::Data(data))) => return Ok(*data),
            Some((_, Name::Ending(_))) => (
                "it belongs to the embedded machine",
                "clone it, or use `core::mem::take`".to_owned(),
            ),
            Some(_) => (
                "it is only lent to the machine",
                "`move` is for a state's arguments and locals".to_owned(),
            ),
            None => {
                self.errors.unless_left_out(&word)?;
                let data = visible
                    .iter()
                    .filter(|(_, name)| matches!(name, Name::Data(_)))
                    .map(|(ident, _)| unraw(ident));
                (
                    "no argument or local here has that name",
                    suggest(&word, data, "`move` is for a state's arguments and locals"),
                )
            }
        };
        Err(self.errors.error(name, format!("`{word}` cannot be moved: {why}"), help))
    }

    fn ending(
        &mut self,
        pattern: &Alternative,
        is_alone: bool,
        scope: &mut Scope,
    ) -> Checked<Ending> {
        const SHAPE: &str =
            "write `done Won` or `done Won(score, _)`, and test the values with `if`";
        let (Shape::Named { name, fields, .. }, []) = (&pattern.shape, pattern.binder.as_slice())
        else {
            return Err(self.errors.error(
                pattern.site,
                "`done` takes the name of a final state",
                SHAPE,
            ));
        };
        let (names, open) = match fields.as_ref().map(|_| pattern.plain_names()) {
            None => (Vec::new(), true),
            Some(Some(names)) => names,
            Some(None) => {
                return Err(self.errors.error(
                    pattern.site,
                    "a `done` pattern only names a final's arguments",
                    SHAPE,
                ));
            }
        };
        let aliases =
            names.iter().enumerate().filter_map(|(index, alias)| Some((alias.clone()?, index)));
        if let (false, Some((alias, _))) = (is_alone, aliases.clone().next()) {
            return Err(self.errors.error(
                &alias,
                "a `done` rule with several finals cannot name their arguments",
                "write one rule for each final",
            ));
        }
        let chart = &self.chart;
        let state = scope.state;
        if chart[state].embed.is_some() {
            scope.aliases.extend(aliases.map(|(alias, index)| (alias, Name::Ending(index))));
            return Ok(Ending::Embedded {
                name: name.clone(),
                fields: fields.as_ref().map(|_| (names.len(), open)),
            });
        }
        let Some(found) =
            chart.finals(state).find(|child| unraw(&chart[*child].name) == unraw(name))
        else {
            self.errors.unless_left_out("final")?;
            self.errors.unless_left_out(&unraw(name))?;
            let finals: Vec<_> =
                chart.finals(state).map(|child| unraw(&chart[child].name)).collect();
            let otherwise = if finals.is_empty() {
                "write `done` alone, or add that `final`".to_owned()
            } else {
                format!("use {}", one_of(&finals))
            };
            let message = format!("`{}` has no final named `{name}`", chart[state].name);
            return Err(self.errors.error(
                name,
                message,
                suggest(&unraw(name), &finals, otherwise),
            ));
        };
        let arguments = chart.arguments(found);
        if names.len() > arguments.len() || (names.len() < arguments.len() && !open) {
            self.errors.unless_left_out(ARGUMENTS)?;
            let message = format!(
                "`{name}` has {}, but the pattern lists {}",
                super::target::count_arguments(arguments.len()),
                names.len()
            );
            return Err(self.errors.error(
                pattern.site,
                message,
                format!("write `done {}`", chart.signature(found)),
            ));
        }
        scope.aliases.extend(aliases.map(|(alias, index)| (alias, Name::Data(arguments[index]))));
        self.chart.references.push((super::TargetNode::State(found), name.clone()));
        Ok(Ending::Own(found))
    }
}
