//! A position in a list of tokens, and the steps that every parser takes.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use syn::parse::Parser;

use super::{PRIMITIVES, words_in};
use crate::diagnostic::{Checked, Diagnostics, Reported, Site};

/// Words that start an item or a setting.
pub const KEYWORDS: &[&str] = &[
    "state", "region", "final", "history", "deep", "initial", "let", "enter", "exit", "update",
    "on", "first", "when", "while", "always", "then", "after", "every", "done", "catch", "defer",
    "context", "events", "signals", "clock", "error", "assert",
];

pub struct Cursor<'a> {
    tokens: Vec<TokenTree>,
    /// Each identifier's text, because asking the compiler for it again and again is slow.
    words: Vec<Option<String>>,
    pub position: usize,
    end: Span,
    pub errors: &'a mut Diagnostics,
}

impl<'a> Cursor<'a> {
    pub fn new(
        tokens: impl IntoIterator<Item = TokenTree>,
        end: Span,
        errors: &'a mut Diagnostics,
    ) -> Self {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let word = |token: &TokenTree| match token {
            TokenTree::Ident(ident) => Some(ident.to_string()),
            _ => None,
        };
        Self { words: tokens.iter().map(word).collect(), tokens, position: 0, end, errors }
    }

    pub fn inside(&mut self, group: &Group) -> Cursor<'_> {
        Cursor::new(group.stream(), group.span_close(), self.errors)
    }

    pub fn is_empty(&self) -> bool {
        self.position >= self.tokens.len()
    }

    pub fn token(&self, ahead: usize) -> Option<&TokenTree> {
        self.tokens.get(self.position + ahead)
    }

    pub fn word(&self, ahead: usize) -> Option<&str> {
        self.words.get(self.position + ahead)?.as_deref()
    }

    pub fn previous(&self) -> Option<&TokenTree> {
        self.tokens.get(self.position.checked_sub(1)?)
    }

    pub fn span(&self) -> Span {
        self.token(0).map_or(self.end, TokenTree::span)
    }

    pub fn since(&self, start: usize) -> &[TokenTree] {
        &self.tokens[start..self.position]
    }

    pub fn site_since(&self, start: usize) -> Site {
        Site::of(self.since(start), self.span())
    }

    pub fn skip(&mut self, count: usize) {
        self.position = (self.position + count).min(self.tokens.len());
    }

    pub fn at_word(&self, word: &str) -> bool {
        self.word(0) == Some(word)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        self.skip(found.into());
        found
    }

    pub fn at(&self, symbol: &str) -> bool {
        starts_with(&self.tokens[self.position..], symbol)
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.at(symbol);
        self.skip(if found { symbol.len() } else { 0 });
        found
    }

    pub fn expect(&mut self, symbol: &str, help: &str) -> Checked<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"), help)) }
    }

    pub fn expected(&mut self, what: &str, help: &str) -> Reported {
        let found = match self.token(0) {
            Some(TokenTree::Group(group)) => match group.delimiter() {
                Delimiter::Brace => ", found `{`".to_owned(),
                Delimiter::Bracket => ", found `[`".to_owned(),
                Delimiter::Parenthesis => ", found `(`".to_owned(),
                Delimiter::None => String::new(),
            },
            Some(_)
                if let Some(symbol) = ["=>", "->", "::"].iter().find(|symbol| self.at(symbol)) =>
            {
                format!(", found `{symbol}`")
            }
            Some(token) => format!(", found `{token}`"),
            None => String::new(),
        };
        // At the end of the input, the last token is the nearest one that the user wrote.
        let span = self.token(0).or(self.previous()).map_or(self.end, TokenTree::span);
        self.errors.error(span, format!("expected {what}{found}"), help)
    }

    pub fn name(&mut self, what: &str, help: &str) -> Checked<Ident> {
        self.open_fragment();
        match self.token(0).cloned() {
            Some(TokenTree::Ident(name)) if is_name(self.word(0).unwrap_or_default()) => {
                self.skip(1);
                Ok(name)
            }
            _ => Err(self.expected(what, help)),
        }
    }

    /// Replaces a `macro_rules!` fragment such as `$name:path` by its tokens.
    pub fn open_fragment(&mut self) {
        while let Some(TokenTree::Group(group)) = self.token(0)
            && group.delimiter() == Delimiter::None
        {
            let place = self.position..=self.position;
            let inner = Cursor::new(group.stream(), self.end, self.errors);
            self.words.splice(place.clone(), inner.words);
            self.tokens.splice(place, inner.tokens);
        }
    }

    pub fn at_group(&self, ahead: usize, delimiter: Delimiter) -> bool {
        self.token(ahead).and_then(|token| as_group(token, delimiter)).is_some()
    }

    pub fn group(&mut self, delimiter: Delimiter) -> Option<Group> {
        let group = as_group(self.token(0)?, delimiter)?;
        self.skip(1);
        Some(group)
    }

    /// Takes tokens up to the first place where `stop` holds.
    pub fn until(&mut self, mut stop: impl FnMut(&Self) -> bool) -> Vec<TokenTree> {
        let start = self.position;
        while !self.is_empty() && !stop(self) {
            self.skip(1);
        }
        self.since(start).to_vec()
    }

    /// As [`until`](Self::until), but never stops between `<` and `>`, except at a `;`.
    pub fn until_outside_angles(&mut self, stop: impl Fn(&Self) -> bool) -> Vec<TokenTree> {
        let mut depth = 0_usize;
        self.until(|cursor| {
            if cursor.at(";") || (depth == 0 && stop(cursor)) {
                return true;
            }
            if cursor.at("<") {
                depth += 1;
            } else if cursor.at(">") && !cursor.previous().is_some_and(|token| is(token, '-')) {
                depth = depth.saturating_sub(1);
            }
            false
        })
    }

    /// Whether these tokens start an item and could not be the middle of a Rust expression.
    pub fn at_item(&self) -> bool {
        let Some(word) = self.word(0) else {
            return self.at("#") && self.at_group(1, Delimiter::Bracket);
        };
        if !KEYWORDS.contains(&word) {
            return false;
        }
        if word == "let" || self.at_group(1, Delimiter::Brace) {
            return self.follows_operand();
        }
        match self.token(1) {
            Some(TokenTree::Ident(_)) => {
                !matches!(self.word(1), Some("as" | "if" | "do" | "move" | "else" | "in" | "with"))
            }
            Some(TokenTree::Literal(_)) => true,
            _ => false,
        }
    }

    /// Whether the last token ends a piece of Rust, so that no word can continue it.
    fn follows_operand(&self) -> bool {
        let before = &self.tokens[..self.position];
        let last = self.position.saturating_sub(1);
        match before {
            [.., tick, _] if is(tick, '\'') => false,
            [.., TokenTree::Ident(_)] => self.words[last].as_deref().is_some_and(|word| {
                (is_name(word) || word == "true" || word == "false")
                    && !KEYWORDS.contains(&word)
                    && word != "reenter"
            }),
            [.., TokenTree::Literal(_) | TokenTree::Group(_)] => true,
            _ => false,
        }
    }

    /// Notes the words from `start` to here that `matters` picks as left out of the chart.
    pub fn leave_out(&mut self, start: usize, matters: fn(&str) -> bool) {
        let mut words = BTreeSet::new();
        self.since(start).iter().for_each(|token| words_in(token, &mut words));
        let words = words.iter().map(|word| word.trim_start_matches("r#"));
        words.filter(|word| matters(word)).for_each(|word| self.errors.leave_out(word));
    }

    /// After an error, moves to where the next item seems to start.
    pub fn recover(&mut self, item_start: usize) {
        if self.position == item_start {
            self.skip(1);
        }
        self.until(|cursor| {
            let after_end = cursor
                .previous()
                .is_some_and(|token| is(token, ';') || as_group(token, Delimiter::Brace).is_some());
            let at_keyword = cursor.word(0).is_some_and(|word| KEYWORDS.contains(&word));
            cursor.at_item()
                || (after_end && at_keyword)
                || cursor.previous().is_some_and(|token| is(token, ';'))
        });
    }

    /// Runs a `syn` parser over plain Rust syntax.
    pub fn rust<P: Parser>(
        &mut self,
        parser: P,
        tokens: &[TokenTree],
        what: &str,
        help: &str,
    ) -> Checked<P::Output> {
        let parsed = parser.parse2(tokens.iter().cloned().collect::<TokenStream>());
        let site = Site::of(tokens, self.span());
        parsed.map_err(|_| self.errors.error(site, format!("this is not a valid {what}"), help))
    }
}

/// By Rust's naming habits, whether a word can be a variable.
pub fn is_variable(word: &str) -> bool {
    !word.starts_with(char::is_uppercase) && is_name(word) && !PRIMITIVES.contains(&word)
}

pub fn is(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub fn starts_with(tokens: &[TokenTree], symbol: &str) -> bool {
    symbol.chars().enumerate().all(|(index, expected)| match tokens.get(index) {
        Some(TokenTree::Punct(punct)) => {
            punct.as_char() == expected
                && (index + 1 == symbol.len() || punct.spacing() == Spacing::Joint)
        }
        _ => false,
    })
}

/// Sees through a `macro_rules!` fragment such as `$body:block`.
pub fn as_group(token: &TokenTree, delimiter: Delimiter) -> Option<Group> {
    let TokenTree::Group(group) = token else { return None };
    if group.delimiter() == delimiter {
        return Some(group.clone());
    }
    let mut inner = (group.delimiter() == Delimiter::None).then(|| group.stream().into_iter())?;
    let only = inner.next().filter(|_| inner.next().is_none())?;
    as_group(&only, delimiter)
}

/// Whether Rust lets a word name a variable or a variant in every edition.
pub fn is_name(word: &str) -> bool {
    const RESERVED: &[&str] = &[
        "Self", "_", "abstract", "as", "async", "await", "become", "box", "break", "const",
        "continue", "crate", "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for",
        "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override",
        "priv", "pub", "ref", "return", "self", "static", "struct", "super", "trait", "true",
        "try", "type", "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
    ];
    RESERVED.binary_search(&word).is_err() && !word.starts_with('$')
}

pub fn ends_with(tokens: &[TokenTree], symbol: &str) -> bool {
    tokens
        .len()
        .checked_sub(symbol.len())
        .is_some_and(|start| starts_with(&tokens[start..], symbol))
}
