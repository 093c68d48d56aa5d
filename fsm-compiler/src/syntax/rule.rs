//! Rules: a trigger, a condition, a goal and a `do` block.

use proc_macro2::{Delimiter, Ident, TokenTree};

use super::cursor::{Cursor, as_group, is_word};
use super::{Action, Arm, Code, Goal, Path, Pattern, Rule, Segment, Trigger};
use crate::diagnostic::{Checked, Reported, Site};

const TARGET: &str = "a target is a state, as in `=> Idle`, `=> Chase(id)` or `=> (Left, Right)`";

impl Cursor<'_> {
    pub fn rule(&mut self, keyword: &str) -> Checked<Rule> {
        let start = self.position;
        self.skip(1);
        let trigger = match keyword {
            "first" if !self.eat_word("on") => {
                return Err(self.expected("`on`", "only `on` rules can be `first`"));
            }
            "on" | "first" => Trigger::On {
                pattern: self.trigger_pattern("an event")?,
                first: keyword == "first",
            },
            "defer" => Trigger::Defer(self.trigger_pattern("an event")?),
            "catch" => Trigger::Catch(self.trigger_pattern("a pattern for the error")?),
            "done"
                if self.at_code_end()
                    || self.at_word("if")
                    || self.at_group(0, Delimiter::Brace) =>
            {
                Trigger::Done(None)
            }
            "done" => Trigger::Done(Some(self.trigger_pattern("a final state")?)),
            "after" => Trigger::After(self.delay()?),
            "every" => Trigger::Every(self.delay()?),
            "always" => Trigger::Always,
            "then" => Trigger::Then,
            "initial" => Trigger::Initial,
            "while" => Trigger::While { otherwise: None },
            _ => Trigger::When,
        };
        let has_condition =
            matches!(trigger, Trigger::When | Trigger::While { .. }) || self.eat_word("if");
        let condition = if has_condition { Some(self.condition()?) } else { None };
        Ok(self.finish_rule(trigger, condition, start))
    }

    pub fn history_default(&mut self) -> Rule {
        self.finish_rule(Trigger::HistoryDefault, None, self.position - 1)
    }

    /// Keeps the head of a rule whose tail is malformed, so that an editor still understands it.
    fn finish_rule(&mut self, trigger: Trigger, condition: Option<Code>, start: usize) -> Rule {
        let head = self.since(start).to_vec();
        let action = Action::Goal(Goal::Stay);
        let moves = Vec::new();
        let tail = Vec::new();
        let mut rule =
            Rule { trigger, condition, moves, action, code: None, head, tail, damaged: false };
        if self.tail(&mut rule).is_err() {
            rule.damaged = true;
            self.recover(start);
        }
        rule
    }

    fn tail(&mut self, rule: &mut Rule) -> Checked<()> {
        let start = self.position;
        if self.eat_word("move") {
            rule.moves = self.moved_names()?;
        }
        let has_goal = self.arrow();
        if has_goal {
            rule.action =
                if self.eat_word("match") { self.choice()? } else { Action::Goal(self.goal()?) };
        }
        if let Trigger::While { otherwise } = &mut rule.trigger
            && self.eat_word("else")
        {
            *otherwise = Some(self.goal()?);
        }
        rule.tail = self.since(start).to_vec();
        if self.at_word("if") {
            let help = "move it before the arrow: `on Event if condition => Target;`";
            return Err(self.errors.error(
                self.span(),
                "the condition must come before the target",
                help,
            ));
        }
        if has_goal && self.at_fields() {
            rule.action = Action::Goal(Goal::Stay);
            let help = "pass them in order: `=> Target(a, b)`";
            return Err(self.errors.error(
                self.span(),
                "a state's arguments go in parentheses",
                help,
            ));
        }
        rule.code = self.do_block()?;
        if rule.code.is_some() && self.at("=>") {
            let help = "write `=> Target do { … }`";
            return Err(self.errors.error(
                self.span(),
                "the target must come before the `do` block",
                help,
            ));
        }
        if rule.code.is_none() && !has_goal && !self.at(";") {
            let help = match rule.trigger {
                Trigger::Initial => "write `initial => Name;`, apart from the state's declaration",
                _ if self.at_word("when") => {
                    "start a condition with `if`, or end the rule with `;`"
                }
                _ => "a rule is `trigger => Target;` or `trigger do { … }`",
            };
            return Err(self.expected("`=>`, `do` or `;`", help));
        }
        if rule.code.is_none() && !matches!(rule.action, Action::Match { .. }) {
            self.semicolon()?;
        }
        let form = self.check_form(rule, has_goal);
        if form.is_err() {
            (rule.moves, rule.action) = (Vec::new(), Action::Goal(Goal::Stay));
        }
        form
    }

    /// `initial`, `while`, `defer` and a history's default allow less than other rules.
    fn check_form(&mut self, rule: &Rule, has_goal: bool) -> Checked<()> {
        let paths = match &rule.action {
            Action::Goal(Goal::Target { paths, reenter: false, .. }) => paths.as_slice(),
            _ => &[],
        };
        let is_goto = matches!(rule.action, Action::Goal(Goal::Goto(_)));
        let (fits, form) = match &rule.trigger {
            Trigger::Initial => {
                (!paths.is_empty() || is_goto, "initial if condition => Target do { … }")
            }
            Trigger::HistoryDefault => (!paths.is_empty(), "history Name => Target do { … }"),
            Trigger::Defer(_) => {
                (!has_goal && rule.code.is_none() && rule.condition.is_none(), "defer Event;")
            }
            Trigger::While { otherwise } => {
                let is_child = matches!(paths, [Path(segments)] if segments.len() == 1);
                let can_let_go = !matches!(otherwise, Some(Goal::Goto(_) | Goal::Stay));
                (
                    is_child && can_let_go && rule.code.is_none(),
                    "while condition => Child else Target;",
                )
            }
            _ => return Ok(()),
        };
        if fits && rule.moves.is_empty() {
            return Ok(());
        }
        let keyword = form.split(' ').next().unwrap_or_default();
        let site =
            Site::of(if rule.tail.is_empty() { &rule.head } else { &rule.tail }, self.span());
        Err(self.errors.error(
            site,
            format!("`{keyword}` cannot take this form"),
            format!("its fullest form is `{form}`"),
        ))
    }

    fn moved_names(&mut self) -> Checked<Vec<Ident>> {
        let mut names = Vec::new();
        loop {
            names.push(self.name("a name to move", "write `move a, b`")?);
            if !self.eat(",") || self.at_code_end() {
                return Ok(names);
            }
        }
    }

    fn arrow(&mut self) -> bool {
        let start = self.position;
        if self.eat("->") {
            self.errors.error(
                self.site_since(start),
                "expected `=>`, found `->`",
                "a rule points at its target with `=>`",
            );
            return true;
        }
        self.eat("=>")
    }

    fn do_block(&mut self) -> Checked<Option<Code>> {
        if self.at_group(0, Delimiter::Brace) {
            self.missing_do(self.span());
        } else if !self.eat_word("do") {
            return Ok(None);
        }
        self.block("write `do { … }`").map(Some)
    }

    fn missing_do(&mut self, block: proc_macro2::Span) -> Reported {
        self.errors.error(block, "a rule's block needs `do` before it", "write `do { … }`")
    }

    fn goal(&mut self) -> Checked<Goal> {
        self.open_fragment();
        let span = self.span();
        if self.eat_word("previous") {
            return Ok(Goal::Previous(span));
        }
        if self.eat_word("stay") {
            return Ok(Goal::Stay);
        }
        if self.eat_word("goto") {
            let id = self
                .arguments()
                .filter(|arguments| arguments.len() == 1)
                .and_then(|mut id| id.pop());
            return id.map(Goal::Goto).ok_or_else(|| {
                self.errors.error(span, "`goto` takes one state id", "write `goto(id)`")
            });
        }
        let reenter = self.eat_word("reenter");
        let start = self.position;
        let mut paths = Vec::new();
        if let Some(fork) = self.group(Delimiter::Parenthesis) {
            let mut inner = self.inside(&fork);
            while paths.is_empty() || !inner.is_empty() {
                paths.push(inner.path(TARGET)?);
                if !inner.is_empty() {
                    inner.expect(",", TARGET)?;
                }
            }
        } else {
            paths.push(self.path(self.target_help().unwrap_or(TARGET))?);
        }
        Ok(Goal::Target { paths, reenter, site: self.site_since(start) })
    }

    fn path(&mut self, help: &str) -> Checked<Path> {
        let mut segments = Vec::new();
        while segments.is_empty() || self.eat("::") {
            if self.at_item() {
                return Err(self.expected("a state", help));
            }
            segments.push(Segment { name: self.name("a state", help)?, args: self.arguments() });
        }
        Ok(Path(segments))
    }

    /// A path that only names a state, and does not enter it.
    pub fn bare_path(&mut self, help: &str) -> Checked<Path> {
        let path = self.path(help)?;
        match path.0.iter().find(|segment| segment.args.is_some()) {
            Some(Segment { name, .. }) => Err(self.errors.error(
                name,
                format!("`{name}` takes no arguments here"),
                "name the state alone",
            )),
            None => Ok(path),
        }
    }

    /// What follows `=> match`.
    fn choice(&mut self) -> Checked<Action> {
        const SHAPE: &str = "write `=> match value { pattern => Target, _ => stay }`";
        let start = self.position;
        let tokens = self.expression_until(|cursor| {
            (cursor.position > start && cursor.at_group(0, Delimiter::Brace))
                || cursor.at(";")
                || cursor.at_item()
        });
        let subject = self.code(&tokens);
        let Some(group) = self.group(Delimiter::Brace) else {
            return Err(self.expected("`{`", SHAPE));
        };
        let mut inner = self.inside(&group);
        let mut arms = Vec::new();
        while !inner.is_empty() {
            let tokens = inner.until(|cursor| cursor.at_code_end() || cursor.at_word("if"));
            if tokens.is_empty() {
                return Err(inner.expected("a pattern", SHAPE));
            }
            let condition = if inner.eat_word("if") { Some(inner.condition()?) } else { None };
            if !inner.arrow() {
                return Err(inner.expected("`=>`", SHAPE));
            }
            let goal = inner.goal()?;
            let code = inner.do_block()?;
            if !inner.eat(",") && code.is_none() && !inner.is_empty() {
                return Err(inner.expected("`,`", "separate the arms with commas"));
            }
            arms.push(Arm { pattern: Pattern::new(&tokens), condition, goal, code });
        }
        if arms.is_empty() {
            return Err(self.errors.error(group.span(), "this `match` has no arms", SHAPE));
        }
        Ok(Action::Match { subject, arms })
    }

    fn at_code_end(&self) -> bool {
        let at_body = matches!(self.word(0), Some("enter" | "exit" | "update"))
            && self.at_group(1, Delimiter::Brace)
            && !self
                .previous()
                .is_some_and(|token| is_word(token, "if") || is_word(token, "match"));
        self.is_empty()
            || self.at("=>")
            || self.at("->")
            || self.at(";")
            || self.at_word("do")
            || (self.at_word("move") && self.word(1).is_some())
            || self.at_item()
            || at_body
    }

    fn trigger_pattern(&mut self, what: &str) -> Checked<Pattern> {
        let mut tokens = self.until(|cursor| cursor.at_code_end() || cursor.at_word("if"));
        if let [.., before, last] = tokens.as_slice()
            && let Some(block) = as_group(last, Delimiter::Brace)
            && (!matches!(before, TokenTree::Ident(_)) || Pattern::looks_like_statements(&block))
        {
            tokens.pop();
            self.position -= 1;
        }
        if tokens.is_empty() {
            const NAME_IT: &str = "name what the rule responds to, or write `_` for anything";
            let help = self.word(0).and_then(super::body_help);
            return Err(self.expected(what, help.as_deref().unwrap_or(NAME_IT)));
        }
        Ok(Pattern::new(&tokens))
    }

    fn condition(&mut self) -> Checked<Code> {
        self.expression("a condition", "write what would follow Rust's `if`", |_| false)
    }

    fn delay(&mut self) -> Checked<Code> {
        let start = self.position;
        self.expression("a delay", "write something like `after 250ms => Idle;`", |cursor| {
            // An `if` that follows an operand starts the rule's condition.
            let follows_operand = cursor.previous().is_some_and(|token| {
                !matches!(token, TokenTree::Punct(_)) && !is_word(token, "else")
            });
            cursor.at_word("if") && cursor.position > start && follows_operand
        })
    }

    fn expression(
        &mut self,
        what: &str,
        help: &str,
        stop: impl Fn(&Self) -> bool,
    ) -> Checked<Code> {
        let mut tokens = self.expression_until(|cursor| cursor.at_code_end() || stop(cursor));
        let owns_block =
            |token: &TokenTree| ["if", "match", "unsafe"].iter().any(|word| is_word(token, word));
        // A block that ends the rule and belongs to no expression lacks its `do`.
        if let [.., before, last] = tokens.as_slice()
            && as_group(last, Delimiter::Brace).is_some()
            && !matches!(before, TokenTree::Punct(_))
            && (self.is_empty()
                || self.at(";")
                || self.word(0).is_some_and(|word| !["do", "move", "if"].contains(&word)))
            && !tokens.iter().any(owns_block)
        {
            tokens.pop();
            self.position -= 1;
        }
        if tokens.is_empty() { Err(self.expected(what, help)) } else { Ok(self.code(&tokens)) }
    }
}
