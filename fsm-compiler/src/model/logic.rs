//! What can be known of a condition without running it.

use proc_macro2::{Delimiter, TokenTree};

use super::{Code, Formula, Helper, StateId};
use crate::syntax::Piece;

/// A condition in terms of `active!`. `None` stands for any other Rust.
pub type Logic = Formula<Option<StateId>>;

impl<State> Formula<State> {
    /// Its value, unless that depends on an operand whose value is unknown.
    pub fn value(&self, operand: &impl Fn(&State) -> Option<bool>) -> Option<bool> {
        let (parts, decisive) = match self {
            Self::In(state) => return operand(state),
            Self::Not(formula) => return formula.value(operand).map(|value| !value),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
        };
        let mut result = Some(!decisive);
        for part in parts {
            match part.value(operand) {
                Some(value) if value == decisive => return Some(decisive),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    }

    /// Its operands, in written order.
    pub fn operands(&self) -> Vec<&State> {
        match self {
            Self::In(state) => vec![state],
            Self::Not(formula) => formula.operands(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::operands).collect(),
        }
    }
}

impl Logic {
    /// The logic of a condition. Where none is written, it is true.
    pub fn of(condition: Option<&Code>) -> Self {
        condition.map_or(Self::All(Vec::new()), |code| read(code, &code.source.pieces))
    }
}

fn read(code: &Code, pieces: &[Piece]) -> Logic {
    // The `&&` in `if a && b { … } else { … }` does not join the whole.
    let has_inner_head = pieces.iter().any(|piece| {
        matches!(piece, Piece::Plain(TokenTree::Ident(word))
            if ["if", "match", "while", "for"].contains(&word.to_string().as_str()))
    });
    if has_inner_head {
        return Formula::In(None);
    }
    let all =
        |part| Formula::All(split(part, '&').into_iter().map(|part| operand(code, part)).collect());
    Formula::Any(split(pieces, '|').into_iter().map(all).collect())
}

fn operand(code: &Code, pieces: &[Piece]) -> Logic {
    match pieces {
        [bang, rest @ ..] if is(bang, '!') => Formula::Not(Box::new(operand(code, rest))),
        [Piece::Group(Delimiter::Parenthesis | Delimiter::None, _, inner)] => read(code, inner),
        [Piece::Helper(index)] => match code.helpers[*index] {
            Helper::Active(state) => Formula::In(Some(state)),
            _ => Formula::In(None),
        },
        [Piece::Plain(TokenTree::Ident(word))] if word == "true" => Formula::All(Vec::new()),
        [Piece::Plain(TokenTree::Ident(word))] if word == "false" => Formula::Any(Vec::new()),
        _ => Formula::In(None),
    }
}

/// The parts between doubled `symbol`s.
fn split(mut pieces: &[Piece], symbol: char) -> Vec<&[Piece]> {
    let mut parts = Vec::new();
    while let Some(at) = pieces.windows(2).position(|two| two.iter().all(|piece| is(piece, symbol)))
    {
        parts.push(&pieces[..at]);
        pieces = &pieces[at + 2..];
    }
    parts.push(pieces);
    parts
}

fn is(piece: &Piece, symbol: char) -> bool {
    matches!(piece, Piece::Plain(TokenTree::Punct(punct)) if punct.as_char() == symbol)
}
