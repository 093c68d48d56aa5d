//! Users' code with its names and helpers resolved.

use proc_macro2::{Ident, Span};

use super::build::Builder;
use super::{DataId, Message, StateId};
use crate::syntax::{self, Binding, Timing, unraw};

/// A block or an expression, and what it touches.
#[derive(Clone)]
pub struct Code {
    /// As written.
    pub source: syntax::Code,
    /// The innermost state that it can see.
    pub state: StateId,
    /// The chart's names that it mentions.
    pub uses: Vec<Use>,
    /// One for each of the source's helpers.
    pub helpers: Vec<Helper>,
    /// Whether it has an error, or may name something that an error has left out.
    pub damaged: bool,
}

/// A name of the chart that some code mentions.
#[derive(Clone)]
pub struct Use {
    /// What it stands for.
    pub name: Name,
    /// The token that declares it.
    pub ident: Ident,
    /// Where the code first mentions it.
    pub mention: Span,
    /// Whether the code certainly reads it.
    pub is_read: bool,
}

/// What a name in code stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    /// An index into the chart's context.
    Context(usize),
    /// The time step.
    TimeStep,
    /// An argument or a local.
    Data(DataId),
    /// An argument of an embedded machine's final, by position.
    Ending(usize),
}

/// A resolved helper.
#[derive(Clone, Copy)]
pub enum Helper {
    /// `raise!`
    Raise {
        /// What is raised.
        message: Message,
        /// Whether its argument lacks the name of its enum.
        needs_path: bool,
        /// When it runs.
        timing: Timing,
    },
    /// `active!`
    Active(StateId),
    /// `elapsed!()`
    Elapsed,
    /// `child!()`
    Child,
    /// `elapsed!(child)`
    ChildElapsed,
    /// A time literal, in nanoseconds.
    Time(i64),
    /// A `return` without a value.
    Return {
        /// Whether it must give `Ok(())`, because it ends a block that can fail.
        gives_ok: bool,
    },
    /// One whose mistake has been reported.
    Invalid,
}

impl Code {
    /// What it may raise, in written order, and whether each is certain.
    pub fn raises(&self) -> impl Iterator<Item = (Message, bool)> {
        self.helpers.iter().filter_map(|helper| match helper {
            Helper::Raise { message, timing, .. } => Some((*message, *timing == Timing::Certain)),
            _ => None,
        })
    }

    /// The states that it asks `active!` about.
    pub fn actives(&self) -> impl Iterator<Item = StateId> {
        self.helpers.iter().filter_map(|helper| match helper {
            Helper::Active(state) => Some(*state),
            _ => None,
        })
    }

    /// Whether it uses `elapsed!()`.
    pub fn reads_stopwatch(&self) -> bool {
        self.helpers.iter().any(|helper| matches!(helper, Helper::Elapsed))
    }

    /// Whether it uses `child!()`.
    pub fn names_child(&self) -> bool {
        self.helpers.iter().any(|helper| matches!(helper, Helper::Child))
    }

    /// Whether it uses `elapsed!(child)`.
    pub fn times_child(&self) -> bool {
        self.helpers.iter().any(|helper| matches!(helper, Helper::ChildElapsed))
    }

    /// The nanoseconds, if it is one time literal.
    pub fn time_literal(&self) -> Option<i64> {
        match (self.source.pieces.as_slice(), self.helpers.as_slice()) {
            ([syntax::Piece::Helper(_)], [Helper::Time(nanos)]) => Some(*nanos),
            _ => None,
        }
    }

    /// The nanoseconds or ticks, if it is one time literal or whole number.
    pub fn delay_literal(&self) -> Option<i64> {
        let ticks =
            || syn::parse2::<syn::LitInt>(self.source.tokens.clone()).ok()?.base10_parse().ok();
        self.time_literal().or_else(ticks)
    }

    /// The value, if it is `true` or `false`.
    pub fn constant(&self) -> Option<bool> {
        match self.source.pieces.as_slice() {
            [syntax::Piece::Plain(proc_macro2::TokenTree::Ident(word))] => {
                word.to_string().parse().ok()
            }
            _ => None,
        }
    }
}

/// Where code stands, which decides what it may do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// `enter`, `exit` or `do`.
    Block,
    Update,
    /// Evaluated while rules are picked.
    Condition,
    /// Any other expression.
    Value,
}

/// The names that some code can see.
#[derive(Clone)]
pub(super) struct Scope {
    pub state: StateId,
    pub has_step: bool,
    /// For a local's value: it and the locals after it do not exist yet.
    pub before: Option<DataId>,
    /// Names from a `done` pattern.
    pub aliases: Vec<(Ident, Name)>,
    /// Names that patterns have bound, which hide the chart's.
    pub bound: Vec<Binding>,
    /// The lone names in the rule's patterns that are taken for bindings.
    pub assumed: Vec<Ident>,
}

impl Scope {
    pub fn of(state: StateId) -> Self {
        Self {
            state,
            has_step: false,
            before: None,
            aliases: Vec::new(),
            bound: Vec::new(),
            assumed: Vec::new(),
        }
    }
}

impl Builder<'_> {
    pub fn values(&mut self, values: Vec<syntax::Code>, scope: &Scope) -> Vec<Code> {
        values.into_iter().map(|value| self.code(value, Place::Value, scope)).collect()
    }

    /// The names in scope, innermost first.
    pub fn visible(&self, scope: &Scope) -> Vec<(Ident, Name)> {
        let chart = &self.chart;
        let data = chart.lineage(scope.state).flat_map(|state| chart[state].data.iter().copied());
        let exists = |data: &DataId| {
            chart[*data].owner != scope.state || scope.before.is_none_or(|before| *data < before)
        };
        let context = chart
            .context
            .iter()
            .enumerate()
            .map(|(index, field)| (field.name.clone(), Name::Context(index)));
        let step = chart
            .clock
            .iter()
            .filter(|_| scope.has_step)
            .map(|field| (field.name.clone(), Name::TimeStep));
        let data =
            data.filter(exists).map(|data| (chart[data].field.name.clone(), Name::Data(data)));
        scope.aliases.iter().cloned().chain(data).chain(context).chain(step).collect()
    }

    pub fn code(&mut self, source: syntax::Code, place: Place, scope: &Scope) -> Code {
        let mut taken: Vec<_> = scope.bound.iter().map(|bound| unraw(&bound.name)).collect();
        let mut uses = Vec::new();
        let errors_before = self.errors.met;
        for (ident, name) in self.visible(scope) {
            let word = unraw(&ident);
            if let Some(mention) = source.words.get(&word)
                && !taken.contains(&word)
            {
                uses.push(Use { name, ident, mention: mention.span, is_read: mention.is_read });
                taken.push(word);
            }
        }
        if let Some(clock) = &self.chart.clock
            && let word = unraw(&clock.name)
            && let Some(mention) =
                source.words.get(&word).filter(|mention| mention.is_read && !taken.contains(&word))
        {
            let help = "it is there in `update` bodies and in `when`, `while` and `then` rules";
            self.errors.error(mention.span, format!("there is no time step `{word}` here"), help);
        }
        self.check_exits(&source, place);
        let helpers: Vec<_> = source
            .helpers
            .iter()
            .map(|(helper, span)| self.helper(helper, *span, place, scope.state))
            .collect();
        let damaged = self.errors.met > errors_before
            || source.has_error
            || helpers.iter().any(|helper| matches!(helper, Helper::Invalid))
            || source.words.keys().any(|word| self.errors.left_out.contains(word));
        Code { source, state: scope.state, uses, helpers, damaged }
    }

    fn check_exits(&mut self, source: &syntax::Code, place: Place) {
        if let (Some(exit), Place::Condition | Place::Value) = (source.exit, place) {
            let help = "move the work into a body or a `do` block, or test the result with `let Ok(value) = …`";
            self.errors.error(exit, "`?` and `return` work only in bodies and `do` blocks", help);
        } else if let (Some(question), None) = (source.question, &self.chart.error) {
            self.errors.lacks(
                "error",
                question,
                "`?` needs the machine to have an error type",
                "add `error: YourError;` to the machine",
            );
        }
        if let (Some(wait), false) = (source.wait, self.chart.is_async) {
            self.errors.lacks(
                "async",
                wait,
                "`.await` needs an async machine",
                format!("write `async machine {}`", self.chart.name()),
            );
        }
    }

    fn helper(
        &mut self,
        helper: &syntax::Helper,
        span: Span,
        place: Place,
        state: StateId,
    ) -> Helper {
        let resolved = match helper {
            syntax::Helper::Raise(_) if matches!(place, Place::Condition | Place::Value) => {
                Err(self.errors.error(
                    span,
                    "`raise!` works only in bodies and `do` blocks",
                    "move it into one",
                ))
            }
            syntax::Helper::Raise(raise) => {
                self.raised(&raise.shape, span).map(|(message, needs_path)| Helper::Raise {
                    message,
                    needs_path,
                    timing: raise.timing,
                })
            }
            syntax::Helper::Return { ends_block } => {
                Ok(Helper::Return { gives_ok: *ends_block && self.chart.error.is_some() })
            }
            syntax::Helper::Active(_) if matches!(place, Place::Block | Place::Value) => {
                let help = "this code runs between states; ask in the rule's `if` instead";
                Err(self.errors.error(
                    span,
                    "`active!` works only in rule conditions and `update` bodies",
                    help,
                ))
            }
            syntax::Helper::Active(path) => self.state_named(state, path).map(Helper::Active),
            syntax::Helper::Elapsed => self.need_clock(span, "`elapsed!()`").map(|()| {
                self.chart[state].has_stopwatch = true;
                Helper::Elapsed
            }),
            syntax::Helper::Child => {
                self.need_child(span, "`child!()`", place, state).map(|()| Helper::Child)
            }
            syntax::Helper::ChildElapsed => self
                .need_child(span, "`elapsed!(child)`", place, state)
                .and_then(|()| self.need_clock(span, "`elapsed!(child)`"))
                .map(|()| {
                    for child in self.chart[state].children.clone() {
                        self.chart[child].has_stopwatch = true;
                    }
                    Helper::ChildElapsed
                }),
            syntax::Helper::Time(nanos) => self.need_seconds(span).map(|()| Helper::Time(*nanos)),
            syntax::Helper::Malformed => return Helper::Invalid,
        };
        resolved.unwrap_or(Helper::Invalid)
    }

    /// Checks that the state has exactly one active child while this code runs.
    fn need_child(
        &mut self,
        span: Span,
        what: &str,
        place: Place,
        state: StateId,
    ) -> crate::diagnostic::Checked<()> {
        let name = &self.chart[state].name;
        let (message, help) = if matches!(place, Place::Block | Place::Value) {
            (
                format!("{what} works only in rule conditions and `update` bodies"),
                "this code runs between states; ask in the rule's `if` instead",
            )
        } else if self.chart.is_leaf(state) {
            (format!("{what} needs child states, and `{name}` has none"), "move this to the parent")
        } else if self.chart.is_parallel(state) {
            (
                format!("{what} is ambiguous, because `{name}` has regions"),
                "move this into one of them",
            )
        } else {
            return Ok(());
        };
        Err(self.errors.error(span, message, help))
    }

    pub fn need_clock(&mut self, span: Span, what: &str) -> crate::diagnostic::Checked<()> {
        if self.chart.clock.is_some() {
            return Ok(());
        }
        Err(self.errors.lacks(
            "clock",
            span,
            format!("{what} needs a clock"),
            "add `clock dt: f32;` or `clock dt: Duration;` to the machine",
        ))
    }

    fn need_seconds(&mut self, span: Span) -> crate::diagnostic::Checked<()> {
        self.need_clock(span, "a time literal")?;
        match self.chart.clock.as_ref().and_then(|clock| syntax::type_name(&clock.ty)) {
            Some(name) if name == "u32" || name == "u64" => {
                let help = "write a number of ticks, or use a `Duration`, `f32` or `f64` clock";
                Err(self.errors.error(
                    span,
                    format!("a `{name}` clock counts ticks, which have no length in seconds"),
                    help,
                ))
            }
            _ => Ok(()),
        }
    }
}

impl super::Chart {
    /// Every block and expression in the chart.
    pub fn all_code(&self) -> std::vec::IntoIter<&Code> {
        let of_states = self.states.iter().flat_map(|state| {
            let embed =
                state.embed.iter().flat_map(|embed| embed.args.iter().chain(&embed.context));
            [&state.enter, &state.exit, &state.update].into_iter().flatten().chain(embed)
        });
        let of_rules = self.rules.iter().flat_map(|rule| {
            let of_choices = rule.choices.iter().flat_map(|choice| {
                let arguments = choice.arguments().iter().flat_map(|(_, values)| values);
                choice.arm.iter().flat_map(|arm| &arm.code).chain(arguments)
            });
            rule.delay().into_iter().chain(rule.tests()).chain(&rule.code).chain(of_choices)
        });
        let of_data = self.data.iter().flat_map(|data| &data.value);
        // Collected here, or the whole chain would be compiled again for each caller.
        let mut all = Vec::new();
        of_states.chain(of_rules).chain(of_data).for_each(|code| all.push(code));
        all.into_iter()
    }
}
