//! A machine's header and settings.

use proc_macro2::{Delimiter, Span, TokenStream};
use syn::parse::Parse;
use syn::punctuated::Punctuated;
use syn::{Attribute, Generics, Token, Variant, VisRestricted, Visibility, WhereClause};

use super::cursor::{Cursor, is};
use super::{Events, Machine, Settings};
use crate::diagnostic::{Checked, Diagnostics, suggest};

/// How deep states may nest.
pub const MAX_DEPTH: usize = 100;

/// Splits off the path of the run time, which the `fsm!` wrapper puts before a `;`.
pub fn split_runtime(input: TokenStream) -> (TokenStream, TokenStream) {
    let mut tokens = input.into_iter();
    let runtime = tokens.by_ref().take_while(|token| !is(token, ';')).collect();
    (runtime, tokens.collect())
}

/// Each machine with its own errors. `None` stands for one without even a name.
pub(crate) fn parse(input: TokenStream) -> Vec<(Option<Machine>, Diagnostics)> {
    let mut errors = Diagnostics::default();
    let mut cursor = Cursor::new(input, Span::call_site(), &mut errors);
    let mut machines = Vec::new();
    loop {
        let machine = cursor.machine();
        if machine.is_err() {
            cursor.until(|cursor| cursor.at_group(0, Delimiter::Brace));
            cursor.skip(1);
            cursor.until(|cursor| {
                cursor.at("#") || matches!(cursor.word(0), Some("pub" | "async" | "machine"))
            });
        }
        machines.push((machine.ok(), std::mem::take(cursor.errors)));
        while cursor.eat(";") {}
        if cursor.is_empty() {
            return machines;
        }
    }
}

impl Cursor<'_> {
    fn machine(&mut self) -> Checked<Machine> {
        const SHAPE: &str = "a chart is `machine Name { … }`";
        let (attrs, mut vis) = (self.attributes(), self.visibility());
        // Lints take an item that starts with the user's own `pub` for one that the user wrote.
        if let Visibility::Public(token)
        | Visibility::Restricted(VisRestricted { pub_token: token, .. }) = &mut vis
        {
            token.span = Span::call_site();
        }
        let is_async = self.eat_word("async");
        if !self.eat_word("machine") {
            let help = suggest(self.word(0).unwrap_or_default(), ["machine"], SHAPE);
            let reported = self.expected("`machine`", &help);
            match (self.word(0), self.word(1)) {
                (Some(_), Some(_)) => self.skip(1),
                (Some(_), None) => {}
                _ => return Err(reported),
            }
        }
        let name = self.name("the machine's name", SHAPE)?;
        let at_body = |cursor: &Self| cursor.at_group(0, Delimiter::Brace);
        let mut generics = Generics::default();
        if self.at("<") {
            let tokens = self.until_outside_angles(|cursor| {
                at_body(cursor)
                    || cursor.at_group(0, Delimiter::Parenthesis)
                    || cursor.at_word("where")
            });
            generics = self.rust(Generics::parse, &tokens)?;
        }
        let params = self.params();
        if self.at_word("where") {
            let tokens = self.until_outside_angles(at_body);
            generics.where_clause = self.rust(WhereClause::parse, &tokens).ok();
        }
        if !at_body(self) {
            self.expected("`{`", SHAPE);
            self.until(at_body);
        }
        let mut settings = Settings::default();
        let items = match self.group(Delimiter::Brace) {
            Some(body) => self.inside(&body).items(Some(&mut settings), 0),
            None => Vec::new(),
        };
        Ok(Machine { attrs, vis, is_async, name, generics, params, settings, items })
    }

    pub fn setting(
        &mut self,
        keyword: &str,
        attrs: Vec<Attribute>,
        settings: &mut Settings,
    ) -> Checked<()> {
        let (span, start) = (self.span(), self.position);
        self.skip(1);
        let is_enum = self.at_group(0, Delimiter::Brace);
        if !(keyword == "events" && is_enum) {
            self.refuse_attributes(&attrs, &format!("`{keyword}`"));
        }
        let repeated = match keyword {
            "context" => loop {
                settings.context.push(self.field(Vec::new(), Visibility::Inherited)?);
                if !self.eat(",") || self.at(";") {
                    break false;
                }
            },
            "events" if is_enum => {
                let variants = self.variants()?;
                settings.events.replace(Events::Declared { attrs, variants }).is_some()
            }
            "events" => {
                self.expect(":", "write `events { A, B }` or `events: Type;`")?;
                settings.events.replace(Events::Named(Box::new(self.ty()?))).is_some()
            }
            "signals" => settings.signals.replace(self.variants()?).is_some(),
            "clock" => {
                settings.clock.replace(self.field(Vec::new(), Visibility::Inherited)?).is_some()
            }
            "error" => {
                self.expect(":", "write `error: Type;`")?;
                settings.error.replace(self.ty()?).is_some()
            }
            _ => {
                settings.asserts.push(self.assert(start)?);
                false
            }
        };
        if repeated {
            self.errors.error(span, format!("`{keyword}` is set twice"), "keep one, or merge them");
        }
        if is_enum { Ok(()) } else { self.semicolon() }
    }

    /// Keeps the variants that parse, so that rules which name them get no errors of their own.
    fn variants(&mut self) -> Checked<Vec<Variant>> {
        let Some(group) = self.group(Delimiter::Brace) else {
            return Err(self.expected("`{`", "list them as in an enum: `{ A, B(u8) }`"));
        };
        let mut inner = self.inside(&group);
        let mut variants = Vec::new();
        while !inner.is_empty() {
            let tokens = inner.until(|cursor| cursor.at(","));
            inner.skip(1);
            let parser = Punctuated::<Variant, Token![,]>::parse_terminated;
            match inner.rust(parser, &tokens) {
                Ok(parsed) => variants.extend(parsed),
                Err(_) => variants
                    .extend(tokens.into_iter().filter_map(|token| syn::parse2(token.into()).ok())),
            }
        }
        Ok(variants)
    }

    /// Comments are welcome anywhere; other attributes would silently do nothing.
    fn refuse_attributes(&mut self, attrs: &[Attribute], place: &str) {
        for attr in attrs.iter().filter(|attr| !attr.path().is_ident("doc")) {
            let message = format!("an attribute has no effect on {place}");
            self.errors.error(attr.bracket_token.span.join(), message, "remove it");
        }
    }
}
