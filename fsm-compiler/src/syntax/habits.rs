//! What people write out of habits from Rust or other state machine libraries, and what to write instead.

use proc_macro2::{Delimiter, TokenTree};

use super::cursor::{Cursor, as_group, is_variable, starts_with};

/// For a word such as `entry`, taken for an event or a method.
pub fn body_help(word: &str) -> Option<String> {
    let body = match word {
        "enter" | "entry" | "on_enter" | "on_entry" => "enter",
        "exit" | "leave" | "on_exit" => "exit",
        "update" | "on_update" => "update",
        _ => return None,
    };
    Some(format!("for a body, write just `{body} {{ … }}`"))
}

/// The unit of time that a word stands for.
pub fn unit_meant(word: &str) -> Option<&'static str> {
    Some(match word {
        "ns" | "nanos" => "ns",
        "us" | "micros" => "us",
        "ms" | "msec" | "millis" | "milliseconds" => "ms",
        "s" | "sec" | "secs" | "second" | "seconds" => "s",
        "m" | "min" | "mins" | "minute" | "minutes" => "min",
        "h" | "hr" | "hour" | "hours" => "h",
        _ => return None,
    })
}

/// Whether tokens start as the field of a struct does.
fn is_field(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Ident(name), rest @ ..]
        if is_variable(&name.to_string()) && starts_with(rest, ":") && !starts_with(rest, "::"))
}

impl Cursor<'_> {
    /// For a Rust item, a field or a comma where an item of the chart should be.
    pub(super) fn item_help(&self) -> Option<String> {
        const RUST_ITEMS: [&str; 9] =
            ["const", "enum", "fn", "impl", "static", "struct", "trait", "type", "use"];
        if self.at(",") {
            return Some("remove it: no comma stands between items".to_owned());
        }
        let word = self.word(0)?;
        if RUST_ITEMS.contains(&word) {
            let outside = || "move it out of `fsm!`; the chart's code can still use it".to_owned();
            return Some(self.word(1).and_then(body_help).unwrap_or_else(outside));
        }
        let ahead: Vec<_> = (0..3).filter_map(|ahead| self.token(ahead).cloned()).collect();
        is_field(&ahead).then(|| {
            format!("write `let {word}: Type = value;`, or take it as an argument: `state Name({word}: Type)`")
        })
    }

    pub(super) fn target_help(&self) -> Option<&'static str> {
        match self.word(0)? {
            "if" => {
                Some("write one rule for each case, or `=> match value { true => A, false => B }`")
            }
            "self" | "Self" => {
                Some("name the state to enter it again, or leave out the arrow to stay in it")
            }
            _ => None,
        }
    }

    /// Whether the braces here hold fields, and not statements.
    pub(super) fn at_fields(&self) -> bool {
        let block = self.token(0).and_then(|token| as_group(token, Delimiter::Brace));
        block.is_some_and(|block| is_field(&block.stream().into_iter().collect::<Vec<_>>()))
    }
}
