//! Tokens as a person would type them, for messages, docs and diagrams.

use proc_macro2::{Delimiter, Ident, Spacing, TokenTree};

use super::cursor::is_name;

/// A name without its `r#`.
pub fn unraw(name: &Ident) -> String {
    let text = name.to_string();
    text.strip_prefix("r#").map(str::to_owned).unwrap_or(text)
}

/// One line of text, the same inside and outside a macro.
pub fn spell(tokens: impl IntoIterator<Item = TokenTree>) -> String {
    let mut text = String::new();
    // Whether the last token ended an operand, and whether the next one must touch it.
    let mut after_operand = false;
    let mut glued = true;
    let mut open_angles = 0;
    let mut in_closure_head = false;
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let is_first = text.is_empty();
        let (word, touches_last, touches_next, ends_operand) = match token {
            TokenTree::Ident(name) => {
                let word = name.to_string();
                let is_keyword = [
                    "on",
                    "when",
                    "after",
                    "every",
                    "done",
                    "catch",
                    "defer",
                    "reenter",
                    "never",
                    "reachable",
                ]
                .contains(&word.as_str())
                    && (is_first
                        || ["on", "reenter", "never", "reachable"].contains(&word.as_str()))
                    && !text.ends_with('.')
                    && !matches!(tokens.peek(), Some(TokenTree::Punct(next)) if next.as_char() == '.');
                let is_operand = is_name(&word)
                    || ["self", "Self", "true", "false", "await", "_"].contains(&word.as_str());
                (word, false, false, is_operand && !is_keyword)
            }
            TokenTree::Literal(literal) => (literal.to_string(), false, false, true),
            TokenTree::Group(group) => {
                let inner = spell(group.stream());
                match group.delimiter() {
                    Delimiter::Parenthesis => (format!("({inner})"), after_operand, false, true),
                    Delimiter::Bracket => (format!("[{inner}]"), after_operand, false, true),
                    Delimiter::Brace if inner.is_empty() => ("{}".to_owned(), false, false, true),
                    Delimiter::Brace => (format!("{{ {inner} }}"), false, false, true),
                    Delimiter::None => (inner, false, false, true),
                }
            }
            TokenTree::Punct(mut punct) => {
                let mut symbol = punct.as_char().to_string();
                while punct.spacing() == Spacing::Joint
                    && let Some(TokenTree::Punct(next)) =
                        tokens.next_if(|next| continues(&symbol, next))
                {
                    symbol.push(next.as_char());
                    punct = next;
                }
                let after_type = text.ends_with("::")
                    || text.rsplit(|c: char| !c.is_alphanumeric()).next().is_some_and(is_type_name);
                let (before, after, operand) = match symbol.as_str() {
                    "." | "::" | ".." | "..=" => (after_operand, true, false),
                    "," | ";" | ":" => (true, false, false),
                    "?" => (true, false, true),
                    "!" => (after_operand, true, false),
                    "<" if after_type => {
                        open_angles += 1;
                        (true, true, false)
                    }
                    ">" | ">>" if open_angles > 0 => {
                        open_angles -= symbol.len().min(open_angles);
                        (true, false, true)
                    }
                    "|" if in_closure_head || !after_operand => {
                        in_closure_head = !in_closure_head;
                        (!in_closure_head, in_closure_head, false)
                    }
                    "&" | "&&" | "*" | "-" => (false, !after_operand, false),
                    "'" | "#" | "$" => (false, true, false),
                    _ => (false, false, false),
                };
                (symbol, before, after, operand)
            }
        };
        if !glued && !touches_last {
            text.push(' ');
        }
        text.push_str(&word);
        (after_operand, glued) = (ends_operand, touches_next);
    }
    text
}

fn is_type_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase)
}

fn continues(symbol: &str, next: &TokenTree) -> bool {
    const OPERATORS: &[&str] = &[
        "::", "=>", "->", "==", "!=", "<=", ">=", "&&", "||", "..", "..=", "<<", ">>", "+=", "-=",
        "*=", "/=", "%=", "^=", "&=", "|=", "<<=", ">>=",
    ];
    matches!(next, TokenTree::Punct(next) if OPERATORS.contains(&format!("{symbol}{}", next.as_char()).as_str()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn usual_code_is_spelled_as_typed() {
        for text in [
            "when !world.sees(body, *target) && *rounds > -1 => Gun::Idle",
            "on Hit { damage, .. } | Burn(1..=3) if damage * 2 >= MAX => (A, B)",
            "when let Some(&x) = list.iter().find(|x| x.ok()) => reenter Chase(x)",
            "when active!(Firing) || Vec::<u8>::new()[0] < 3",
            "&mut Option<&'a str>",
        ] {
            assert_eq!(super::spell(text.parse::<proc_macro2::TokenStream>().unwrap()), text);
        }
    }
}
