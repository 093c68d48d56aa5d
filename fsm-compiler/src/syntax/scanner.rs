//! Goes once through users' Rust, to pick out its helpers and note what it mentions and does.

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenTree};

use super::code::{Code, Helper, Mention, Piece, Raise};
use super::cursor::{Cursor, ends_with, is, is_name, is_word, starts_with};
use super::pattern::{self, Shape};
use super::repetition::Repetition;
use super::{divergence, habits, unraw};
use crate::diagnostic::{Diagnostics, Site};

/// Macros that are known to hide no `return`, `?` or `.await`, and to use their arguments.
const PLAIN_MACROS: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "eprint",
    "eprintln",
    "format",
    "format_args",
    "matches",
    "panic",
    "print",
    "println",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

/// Fills in `code` from its tokens.
pub fn scan(code: Code, tokens: &[TokenTree], errors: &mut Diagnostics) -> Code {
    let mut scanner =
        Scanner { code, errors, seen_closure: false, seen_unknown_macro: false, repeats: false };
    scanner.code.pieces = scanner.pieces(tokens, Place::Top);
    scanner.code
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Top,
    CallArguments,
    Elsewhere,
}

struct Scanner<'a> {
    code: Code,
    errors: &'a mut Diagnostics,
    /// From here on, `return`, `?` and `.await` may belong to something inner.
    seen_closure: bool,
    seen_unknown_macro: bool,
    /// Whether the brackets being read may run more than once.
    repeats: bool,
}

impl Scanner<'_> {
    fn pieces(&mut self, tokens: &[TokenTree], place: Place) -> Vec<Piece> {
        let mut pieces = Vec::with_capacity(tokens.len());
        let (mut index, mut repetition) = (0, Repetition::within(self.repeats));
        while let Some(token) = tokens.get(index) {
            let (before, after) = (&tokens[..index], &tokens[index + 1..]);
            self.repeats = repetition.reaches(token, before);
            index += 1;
            let helper = match (token, after) {
                (TokenTree::Ident(name), [bang, TokenTree::Group(group), rest @ ..])
                    if is(bang, '!') && is_name(&name.to_string()) =>
                {
                    let is_statement = place == Place::Top
                        && before.last().is_none_or(|last| is(last, ';') || matches!(last, TokenTree::Group(block) if block.delimiter() == Delimiter::Brace))
                        && rest.first().is_none_or(|next| is(next, ';'));
                    let is_qualified = ends_with(before, "::");
                    let helper = self.invocation(name, group, is_statement, is_qualified);
                    index += if helper.is_some() { 2 } else { 0 };
                    helper
                }
                (TokenTree::Ident(name), [dot, ..])
                    if is(dot, '.') && name == "self" && self.is_outermost() =>
                {
                    let help = "use the name alone: data as `*name`, and context as it is declared";
                    self.errors.error(name, "a chart's code has no `self`", help);
                    Some(Helper::Malformed)
                }
                (TokenTree::Literal(literal), _)
                    if let Some(length) = self.misspelt_time(literal, after) =>
                {
                    index += length;
                    Some(Helper::Malformed)
                }
                (TokenTree::Ident(name), _) => {
                    self.word(name, before, after, place);
                    None
                }
                (TokenTree::Literal(literal), _) => self.literal(literal),
                (TokenTree::Punct(punct), _) => {
                    self.seen_closure |= punct.as_char() == '|';
                    self.code.has_sequence |= punct.as_char() == ';' && !after.is_empty();
                    if punct.as_char() == '?'
                        && !after.first().is_some_and(|next| is_word(next, "Sized"))
                    {
                        self.note_exit(punct.span());
                        if self.is_outermost() {
                            self.code.question.get_or_insert(punct.span());
                        }
                    }
                    None
                }
                (TokenTree::Group(group), _) => {
                    pieces.push(self.group(group, before));
                    continue;
                }
            };
            pieces.push(match helper {
                Some(helper) => {
                    self.code.helpers.push((helper, token.span()));
                    Piece::Helper(self.code.helpers.len() - 1)
                }
                None => Piece::Plain(token.clone()),
            });
        }
        pieces
    }

    fn group(&mut self, group: &Group, before: &[TokenTree]) -> Piece {
        let is_call = group.delimiter() == Delimiter::Parenthesis
            && matches!(before.last(), Some(TokenTree::Ident(name)) if pattern::binds(name));
        let helpers = self.code.helpers.len();
        let tokens: Vec<_> = group.stream().into_iter().collect();
        let pieces =
            self.pieces(&tokens, if is_call { Place::CallArguments } else { Place::Elsewhere });
        if self.code.helpers.len() == helpers {
            return Piece::Plain(group.clone().into());
        }
        Piece::Group(group.delimiter(), group.span(), pieces)
    }

    fn invocation(
        &mut self,
        name: &Ident,
        group: &Group,
        is_statement: bool,
        is_qualified: bool,
    ) -> Option<Helper> {
        let tokens: Vec<_> = group.stream().into_iter().collect();
        let tokens = match tokens.as_slice() {
            [tokens @ .., last] if is(last, ',') => tokens,
            tokens => tokens,
        };
        let malformed = |errors: &mut Diagnostics, message: &str, help: &str| {
            errors.error(group.span(), message, help);
            Helper::Malformed
        };
        Some(match name.to_string().as_str() {
            "raise" if !is_qualified && tokens.is_empty() => malformed(
                self.errors,
                "`raise!` needs an event or a signal",
                "write `raise!(Name)`",
            ),
            "raise" if !is_qualified => {
                let may_repeat = self.repeats;
                let pieces = self.pieces(tokens, Place::Elsewhere);
                let shape = match tokens {
                    [TokenTree::Group(fragment)] if fragment.delimiter() == Delimiter::None => {
                        Shape::of(&fragment.stream().into_iter().collect::<Vec<_>>())
                    }
                    _ => Shape::of(tokens),
                };
                let certain = is_statement && !self.code.may_exit && !may_repeat;
                Helper::Raise(Raise { shape, pieces, certain, may_repeat })
            }
            "active" if !is_qualified => {
                const SHAPE: &str = "write `active!(State)`, and join several with `&&` or `||`";
                let mut inner = Cursor::new(tokens.to_vec(), group.span(), self.errors);
                match inner.bare_path(SHAPE) {
                    Ok(path) if inner.is_empty() => Helper::Active(path),
                    Ok(_) => malformed(self.errors, "`active!` takes one state", SHAPE),
                    Err(_) => Helper::Malformed,
                }
            }
            "elapsed" if !is_qualified && tokens.is_empty() => Helper::Elapsed,
            "elapsed" if !is_qualified && matches!(tokens, [word] if is_word(word, "child")) => {
                Helper::ChildElapsed
            }
            "elapsed" if !is_qualified => malformed(
                self.errors,
                "`elapsed!` takes nothing, or the word `child`",
                "`elapsed!()` is the time spent in the enclosing state, and `elapsed!(child)` in its active child",
            ),
            "child" if !is_qualified && tokens.is_empty() => Helper::Child,
            other => {
                self.code.may_diverge |= divergence::is_diverging_macro(other);
                if !PLAIN_MACROS.contains(&other) {
                    (self.code.may_exit, self.code.may_wait, self.seen_unknown_macro) =
                        (true, true, true);
                }
                return None;
            }
        })
    }

    fn word(&mut self, name: &Ident, before: &[TokenTree], after: &[TokenTree], place: Place) {
        let is_member = ends_with(before, ".") && !ends_with(before, "..");
        match name.to_string().as_str() {
            "return" => self.note_exit(name.span()),
            "async" | "fn" => self.seen_closure = true,
            "await" if is_member => {
                self.code.may_wait = true;
                if self.is_outermost() {
                    self.code.wait.get_or_insert(name.span());
                }
            }
            "break" | "continue" | "loop" => self.code.may_diverge = true,
            _ if is_member || ends_with(before, "::") || starts_with(after, "::") => {}
            // A field's name, or a variable that is being declared with a type.
            _ if starts_with(after, ":") => {}
            _ => {
                let is_whole = before.last().is_none_or(|last| is(last, ','))
                    && after.first().is_none_or(|next| is(next, ','));
                let is_read = ends_with(before, "*")
                    || starts_with(after, ".")
                    || (is_whole && place != Place::Elsewhere);
                self.mention(unraw(name), name.span(), is_read && !self.seen_unknown_macro);
            }
        }
    }

    fn mention(&mut self, word: String, span: Span, is_read: bool) {
        self.code.words.entry(word).or_insert(Mention { span, is_read });
    }

    fn is_outermost(&self) -> bool {
        !self.seen_closure && !self.seen_unknown_macro
    }

    fn note_exit(&mut self, span: Span) {
        if self.is_outermost() {
            self.code.exit.get_or_insert(span);
        }
        self.code.may_exit = true;
    }

    /// Reports `5m` or `2 seconds`, and tells how many of the tokens `after` belong to it.
    fn misspelt_time(&mut self, literal: &Literal, after: &[TokenTree]) -> Option<usize> {
        let text = literal.to_string();
        let number = text.trim_end_matches(char::is_alphabetic);
        let (word, length) = match after.first() {
            Some(TokenTree::Ident(word)) if number == text => (word.to_string(), 1),
            _ => (text[number.len()..].to_owned(), 0),
        };
        let unit = habits::unit_meant(&word).filter(|unit| length == 1 || *unit != word)?;
        // An unknown macro may have units of its own.
        if self.seen_unknown_macro || number.replace('_', "").parse::<f64>().is_err() {
            return None;
        }
        let site = Site {
            start: literal.span(),
            end: after[..length].last().map_or(literal.span(), TokenTree::span),
        };
        self.errors.error(
            site,
            "this is not how a time is written",
            format!("write `{number}{unit}`"),
        );
        Some(length)
    }

    fn literal(&mut self, literal: &Literal) -> Option<Helper> {
        let text = literal.to_string();
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            return time_in_nanos(&text).map(Helper::Time);
        }
        // A format string captures `{name}` and `{:name$}`.
        for placeholder in text.split('{').skip(1) {
            let placeholder = placeholder.split('}').next().unwrap_or_default();
            for word in placeholder.split(|c: char| !c.is_alphanumeric() && c != '_') {
                self.mention(word.to_owned(), literal.span(), false);
            }
        }
        None
    }
}

fn time_in_nanos(literal: &str) -> Option<i64> {
    const UNITS: [(&str, f64); 7] = [
        ("ns", 1.0),
        ("us", 1e3),
        ("µs", 1e3),
        ("ms", 1e6),
        ("s", 1e9),
        ("min", 6e10),
        ("h", 3.6e12),
    ];
    UNITS.iter().find_map(|(unit, nanos)| {
        let number: f64 = literal.strip_suffix(unit)?.replace('_', "").parse().ok()?;
        Some((number * nanos).round() as i64)
    })
}
