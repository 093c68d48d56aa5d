//! A machine's header and settings.

use proc_macro2::{Delimiter, Span, TokenStream};
use syn::parse::Parse;
use syn::punctuated::Punctuated;
use syn::{Attribute, Generics, Token, Variant, VisRestricted, Visibility, WhereClause};

use super::cursor::{Cursor, as_group, is, is_variable};
use super::{Events, Machine, Settings, unraw};
use crate::diagnostic::{Checked, Diagnostic, Diagnostics, suggest};

/// How deep states may nest.
pub const MAX_DEPTH: usize = 100;

/// Splits off the path of the run time, which the `fsm!` wrapper puts before a `;`.
pub fn split_runtime(input: TokenStream) -> (TokenStream, TokenStream) {
    let mut tokens = input.into_iter();
    let runtime = tokens.by_ref().take_while(|token| !is(token, ';')).collect();
    (runtime, tokens.collect())
}

/// The machines as they are written, or else their syntax errors.
pub fn read(input: TokenStream) -> Result<Vec<Machine>, Vec<Diagnostic>> {
    let (machines, errors): (Vec<_>, Vec<_>) = parse(input).into_iter().unzip();
    let errors: Vec<_> = errors.into_iter().flat_map(|errors| errors.shown).collect();
    if errors.is_empty() { Ok(machines.into_iter().flatten().collect()) } else { Err(errors) }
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
            cursor.until(Cursor::at_machine);
        }
        machines.push((machine.ok(), std::mem::take(cursor.errors)));
        while cursor.eat(";") {}
        if cursor.is_empty() {
            return machines;
        }
    }
}

impl Cursor<'_> {
    fn at_machine(&self) -> bool {
        self.at("#") || matches!(self.word(0), Some("pub" | "async" | "machine"))
    }

    fn machine(&mut self) -> Checked<Machine> {
        const SHAPE: &str = "a chart is `machine Name { … }`";
        let attrs = self.attributes();
        let mut vis = self.visibility();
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
        let (generics, params, settings, items) = Default::default();
        let mut machine = Machine { attrs, vis, is_async, name, generics, params, settings, items };
        if self.at("<") {
            let start = self.position;
            let tokens = self.until_outside_angles(|cursor| {
                at_body(cursor)
                    || cursor.at_group(0, Delimiter::Parenthesis)
                    || cursor.at_word("where")
            });
            // Without its `>`, the list has run on into the body.
            let is_body = |token: &_| as_group(token, Delimiter::Brace).is_some();
            let end = tokens.iter().position(is_body).filter(|_| self.is_empty() || self.at(";"));
            let tokens = &tokens[..end.unwrap_or(tokens.len())];
            match self.rust(Generics::parse, tokens, "list of generics", "write `<'a, T: Bound>`") {
                Ok(generics) => machine.generics = generics,
                Err(_) => {
                    self.position = start;
                    self.until(at_body);
                    self.skip(1);
                    self.leave_out(start, |_| true);
                    return Ok(machine);
                }
            }
        }
        machine.params = self.params();
        if self.at_word("where") {
            let tokens = self.until_outside_angles(at_body);
            let clause =
                self.rust(WhereClause::parse, &tokens, "`where` clause", "write `where T: Bound`");
            machine.generics.where_clause = clause.ok();
        }
        if !at_body(self) {
            self.expected("`{`", SHAPE);
            self.until(|cursor| at_body(cursor) || cursor.at_machine());
        }
        if let Some(body) = self.group(Delimiter::Brace) {
            machine.items = self.inside(&body).items(Some(&mut machine.settings), 0);
        } else {
            self.errors.leave_out(unraw(&machine.name));
        }
        Ok(machine)
    }

    pub fn setting(
        &mut self,
        keyword: &str,
        attrs: Vec<Attribute>,
        settings: &mut Settings,
    ) -> Checked<()> {
        let span = self.span();
        let start = self.position;
        self.skip(1);
        let is_enum = self.at_group(0, Delimiter::Brace);
        if !(keyword == "events" && is_enum) {
            self.refuse_attributes(&attrs, &format!("`{keyword}`"));
        }
        let is_set = match keyword {
            "events" => settings.events.is_some(),
            "signals" => settings.signals.is_some(),
            "clock" => settings.clock.is_some(),
            "error" => settings.error.is_some(),
            _ => false,
        };
        if is_set {
            let message = format!("`{keyword}` is set twice");
            return Err(self.errors.error(span, message, "keep one, or merge them"));
        }
        match keyword {
            "context" if is_enum || self.at(":") => {
                return Err(self.expected("a name", "write `context name: Type, other: Type;`"));
            }
            "clock" if self.at(":") => {
                return Err(self.expected("a name", "name the time step: `clock dt: f32;`"));
            }
            "context" => loop {
                settings.context.push(self.field(Vec::new(), Visibility::Inherited)?);
                if !self.eat(",") || self.at(";") {
                    break;
                }
            },
            "events" if is_enum => {
                settings.events = Some(Events::Declared { attrs, variants: self.variants()? });
            }
            "events" => {
                self.expect(":", "write `events { A, B }` or `events: Type;`")?;
                settings.events = Some(Events::Named(Box::new(self.ty()?)));
            }
            "signals" => settings.signals = Some(self.variants()?),
            "clock" => settings.clock = Some(self.field(Vec::new(), Visibility::Inherited)?),
            "error" => {
                self.expect(":", "write `error: Type;`")?;
                settings.error = Some(self.ty()?);
            }
            _ => settings.asserts.push(self.assert(start)?),
        }
        if is_enum { Ok(()) } else { self.semicolon() }
    }

    fn variants(&mut self) -> Checked<Vec<Variant>> {
        const SHAPE: &str = "list them as in an enum: `{ A, B(u8), C { n: u8 } }`";
        let Some(group) = self.group(Delimiter::Brace) else {
            return Err(self.expected("`{`", SHAPE));
        };
        let mut inner = self.inside(&group);
        let mut variants = Vec::new();
        while !inner.is_empty() {
            let start = inner.position;
            let tokens = inner.until(|cursor| cursor.at(","));
            inner.skip(1);
            let parser = Punctuated::<Variant, Token![,]>::parse_terminated;
            match inner.rust(parser, &tokens, "variant", SHAPE) {
                Ok(parsed) => variants.extend(parsed),
                Err(_) => inner.leave_out(start, |word| !is_variable(word)),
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
