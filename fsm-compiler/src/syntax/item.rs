//! The items of a state: substates, histories, locals and bodies.

use proc_macro2::Delimiter;
use syn::parse::Parse;
use syn::{Attribute, Type, Visibility};

use super::cursor::{Cursor, KEYWORDS, is_variable};
use super::{BodyKind, Embed, Item, ItemKind, MAX_DEPTH, Settings, State, StateKind};
use crate::diagnostic::{Checked, Site, UNKNOWN_ITEM, nearest};

/// Picks the words that an item which could not be read may have declared.
fn declared_by(keyword: &str) -> fn(&str) -> bool {
    match keyword {
        "context" | "clock" | "let" => is_variable,
        UNKNOWN_ITEM | "state" | "region" | "final" | "deep" | "history" | "events" | "signals" => {
            |_| true
        }
        _ => |_| false,
    }
}

impl Cursor<'_> {
    /// `settings` is there only for the machine's own items.
    pub fn items(&mut self, mut settings: Option<&mut Settings>, depth: usize) -> Vec<Item> {
        let mut items = Vec::new();
        loop {
            while self.eat(";") {}
            if self.is_empty() {
                return items;
            }
            let start = self.position;
            let mut keyword = UNKNOWN_ITEM;
            match self.item(settings.as_deref_mut(), depth, &mut keyword) {
                Ok(item) => items.extend(item),
                Err(_) => {
                    self.recover(start);
                    self.errors.leave_out(keyword);
                    self.leave_out(start, declared_by(keyword));
                }
            }
        }
    }

    /// Sets `read` to the keyword, once that is known.
    fn item(
        &mut self,
        settings: Option<&mut Settings>,
        depth: usize,
        read: &mut &str,
    ) -> Checked<Option<Item>> {
        let mut attrs = self.attributes();
        let vis_span = self.span();
        let vis = self.visibility();
        let span = self.span();
        let keyword = self.keyword()?;
        *read = keyword;
        if keyword != "let" && !matches!(vis, Visibility::Inherited) {
            let help = "remove it: states and events have the machine's visibility";
            self.errors.error(vis_span, format!("`{keyword}` cannot be `pub`"), help);
        }
        let kind = match keyword {
            "context" | "events" | "signals" | "clock" | "error" | "assert" => {
                let Some(settings) = settings else {
                    let help = "move it out of the state, to the top of the machine";
                    return Err(self.errors.error(
                        span,
                        format!("`{keyword}` belongs to the machine"),
                        help,
                    ));
                };
                return self.setting(keyword, attrs, settings).map(|()| None);
            }
            "state" => self.state(StateKind::State, depth)?,
            "region" => self.state(StateKind::Region, depth)?,
            "final" => self.state(StateKind::Final, depth)?,
            "deep" | "history" => self.history(keyword == "deep")?,
            "let" => self.local(std::mem::take(&mut attrs), vis)?,
            "enter" => self.body(BodyKind::Enter, keyword)?,
            "exit" => self.body(BodyKind::Exit, keyword)?,
            "update" => self.body(BodyKind::Update, keyword)?,
            _ => ItemKind::Rule(Box::new(self.rule(keyword)?)),
        };
        Ok(Some(Item { attrs, span, kind }))
    }

    /// The keyword here. A near miss is reported and then read as what was meant.
    fn keyword(&mut self) -> Checked<&'static str> {
        const ITEMS: &str = "a state holds `state`, `region`, `final`, `let`, `enter`, `exit`, `update`, and rules such as `on` and `when`";
        let word = self.word(0).unwrap_or_default().to_owned();
        if let Some(keyword) = KEYWORDS.iter().find(|keyword| **keyword == word) {
            return Ok(keyword);
        }
        if let Some(help) = self.item_help() {
            return Err(self.expected("an item", &help));
        }
        if word.starts_with(char::is_uppercase) && self.word(1).is_none() && !self.at("=>") {
            return Err(self.expected("an item", &format!("did you mean `state {word}`?")));
        }
        let meant = match word.as_str() {
            "entry" | "on_enter" | "on_entry" => Some("enter"),
            "on_exit" | "leave" => Some("exit"),
            "if" => Some("when"),
            "parallel" => Some("region"),
            _ if word.len() > 1 && self.word(1) != Some("do") => nearest(&word, KEYWORDS).copied(),
            _ => None,
        };
        let Some(meant) = meant else { return Err(self.expected("an item", ITEMS)) };
        self.expected("an item", &format!("did you mean `{meant}`?"));
        Ok(meant)
    }

    fn state(&mut self, kind: StateKind, depth: usize) -> Checked<ItemKind> {
        self.skip(1);
        if kind == StateKind::Final && self.at_word("state") && self.word(1).is_some() {
            self.errors.error(self.span(), "`final` takes the place of `state`", "remove `state`");
            self.skip(1);
        }
        let name = self.name("the state's name", "write `state Name;` or `state Name { … }`")?;
        let params = self.params();
        let embed = self.eat("=").then(|| self.embed()).transpose();

        let mut items = Vec::new();
        if embed.is_err() || (!self.at_group(0, Delimiter::Brace) && self.semicolon().is_err()) {
            // It may embed a machine, whose finals are unknown.
            self.errors.leave_out("final");
            self.until(|cursor| {
                cursor.at(";") || cursor.at_item() || cursor.at_group(0, Delimiter::Brace)
            });
        }
        let ended = self.previous().is_some_and(|token| super::cursor::is(token, ';'));
        if depth == MAX_DEPTH {
            let message = format!("states nest more than {MAX_DEPTH} deep");
            self.errors.error(
                &name,
                message,
                "flatten the chart, or embed part of it as a machine of its own",
            );
            let start = self.position;
            self.group(Delimiter::Brace);
            self.leave_out(start, |_| true);
        } else if !ended && let Some(body) = self.group(Delimiter::Brace) {
            items = self.inside(&body).items(None, depth + 1);
        }
        Ok(ItemKind::State(Box::new(State {
            kind,
            name,
            params,
            embed: embed.unwrap_or(None),
            items,
        })))
    }

    fn embed(&mut self) -> Checked<Embed> {
        const SHAPE: &str = "write `state Name = Machine(arguments) with (context);`";
        let is_async = self.eat_word("async");
        let tokens = self.until_outside_angles(|cursor| {
            cursor.at_word("with")
                || cursor.at_item()
                || cursor.at_group(0, Delimiter::Parenthesis)
                || cursor.at_group(0, Delimiter::Brace)
        });
        if tokens.is_empty() {
            return Err(self.expected("a machine", SHAPE));
        }
        let machine = self.rust(Type::parse, &tokens, "type", SHAPE)?;
        let site = Site::of(&tokens, self.span());
        let args = self.arguments().unwrap_or_default();
        let mut context = Vec::new();
        if self.eat_word("with") {
            let arguments = self.arguments();
            context = arguments.ok_or_else(|| self.expected("`(`", "write `with (a, b)`"))?;
        }
        Ok(Embed { is_async, machine, site, args, context })
    }

    fn history(&mut self, deep: bool) -> Checked<ItemKind> {
        const SHAPE: &str = "write `history Name;` or `deep history Name;`";
        self.skip(1);
        if deep && !self.eat_word("history") {
            return Err(self.expected("`history`", SHAPE));
        }
        let name = self.name("the history's name", SHAPE)?;
        let default = if self.eat(";") { None } else { Some(Box::new(self.history_default())) };
        Ok(ItemKind::History { name, deep, default })
    }

    fn local(&mut self, attrs: Vec<Attribute>, vis: Visibility) -> Checked<ItemKind> {
        self.skip(1);
        let field = Box::new(self.field(attrs, vis)?);
        let mut tokens = Vec::new();
        let help = format!("give it a first value: `let {}: … = value;`", field.name);
        if self.expect("=", &help).is_ok() {
            tokens = self.expression_until(|cursor| cursor.at(";") || cursor.at_item());
            if tokens.is_empty() {
                self.expected("a value", &help);
            } else {
                let _ = self.semicolon();
            }
        }
        Ok(ItemKind::Local { field, value: self.code(&tokens) })
    }

    fn body(&mut self, kind: BodyKind, keyword: &str) -> Checked<ItemKind> {
        self.skip(1);
        let has_params = self.at_group(0, Delimiter::Parenthesis);
        let hint = if has_params {
            "; it sees the machine's `context` and `clock` by their names"
        } else {
            ""
        };
        self.block(&format!("write `{keyword} {{ … }}`{hint}"))
            .map(|code| ItemKind::Body(kind, code))
    }

    /// A `;` that is only missing is reported, and parsing goes on with the next item.
    pub fn semicolon(&mut self) -> Checked<()> {
        if self.eat(";") {
            return Ok(());
        }
        let at_next = self.is_empty()
            || self.at("#")
            || self.word(0).is_some_and(|word| KEYWORDS.contains(&word));
        match self.previous() {
            Some(last) if at_next => {
                let span = last.span();
                self.errors.error(span, "expected `;` after this", "end the item with `;`");
                Ok(())
            }
            _ => Err(self.expected("`;`", "end the item with `;`")),
        }
    }
}
