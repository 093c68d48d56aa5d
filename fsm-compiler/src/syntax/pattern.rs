//! Patterns, read just far enough to know which variants they match and which names they bind.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};

use super::cursor::{as_group, is, is_name, starts_with};
use super::unraw;
use crate::diagnostic::Site;

/// A Rust pattern.
#[derive(Clone)]
pub struct Pattern {
    /// As written.
    pub tokens: TokenStream,
    /// The parts between `|`s.
    pub alternatives: Vec<Alternative>,
}

/// One part of a pattern between `|`s.
#[derive(Clone)]
pub struct Alternative {
    /// `name @`, or nothing.
    pub binder: Vec<TokenTree>,
    /// What follows the binder, as written.
    pub tokens: Vec<TokenTree>,
    /// What that is.
    pub shape: Shape,
    /// Where it is.
    pub site: Site,
}

/// The outermost form of an [`Alternative`].
#[derive(Clone)]
pub enum Shape {
    /// `_`
    Any,
    /// `Name`, `Name(…)` or `path::Name { … }`
    Named {
        /// The segment before the name.
        qualifier: Option<Ident>,
        /// The last segment.
        name: Ident,
        /// The brackets after it.
        fields: Option<Group>,
    },
    /// A literal, a range, a tuple or the like.
    Other,
}

impl Pattern {
    pub(super) fn new(tokens: &[TokenTree]) -> Self {
        let mut alternatives = Vec::new();
        split(tokens, &[], &mut alternatives);
        Self { tokens: tokens.iter().cloned().collect(), alternatives }
    }

    /// The names that it binds, read as plain Rust.
    pub fn bindings(&self) -> Vec<Ident> {
        let mut names = Vec::new();
        bindings(&self.tokens.clone().into_iter().collect::<Vec<_>>(), &mut names);
        names
    }

    /// Whether it is `_` or a lone binding, read as plain Rust.
    pub fn matches_anything(&self) -> bool {
        self.alternatives.iter().any(|alternative| match &alternative.shape {
            Shape::Named { qualifier: None, name, fields: None } => binds(name),
            shape => matches!(shape, Shape::Any),
        })
    }

    /// Whether braces that could hold a variant's fields hold code instead.
    pub(super) fn looks_like_statements(block: &Group) -> bool {
        let tokens: Vec<_> = block.stream().into_iter().collect();
        tokens.iter().enumerate().any(|(index, token)| {
            let in_range = tokens[..index].last().is_some_and(|before| is(before, '.'))
                || starts_with(&tokens[index..], "..");
            let is_call = index == 1 && as_group(token, Delimiter::Parenthesis).is_some();
            is(token, ';')
                || is(token, '!')
                || is_call
                || (!in_range && (is(token, '.') || is(token, '=')))
        })
    }
}

impl Alternative {
    /// The names that it binds, where a name at the top is a variant.
    pub fn bindings(&self, names: &mut Vec<Ident>) {
        bindings(&self.binder, names);
        match &self.shape {
            Shape::Named { fields: None, .. } => {}
            _ => bindings(&self.tokens, names),
        }
    }

    /// Whether it says more than a variant's name or `_`.
    pub fn has_fields(&self) -> bool {
        matches!(self.shape, Shape::Other | Shape::Named { fields: Some(_), .. })
    }

    /// Whether its fields match any value.
    pub fn is_total(&self) -> bool {
        match &self.shape {
            Shape::Any => true,
            Shape::Named { fields, .. } => fields.as_ref().is_none_or(only_binds),
            Shape::Other => false,
        }
    }

    /// For `done Won(a, _, ..)`: the name in each place, and whether `..` ends the list.
    pub fn plain_names(fields: &Group) -> Option<(Vec<Option<Ident>>, bool)> {
        let tokens: Vec<_> = fields.stream().into_iter().collect();
        let (mut names, mut open) = (Vec::new(), false);
        for place in tokens.split(|token| is(token, ',')).filter(|place| !place.is_empty()) {
            match place {
                [TokenTree::Ident(name)] if !open => names.push(binds(name).then(|| name.clone())),
                [_, _] if starts_with(place, "..") => open = true,
                _ => return None,
            }
        }
        (fields.delimiter() == Delimiter::Parenthesis && only_binds(fields))
            .then_some((names, open))
    }
}

fn split(tokens: &[TokenTree], outer_binder: &[TokenTree], into: &mut Vec<Alternative>) {
    for part in tokens.split(|token| is(token, '|')).filter(|part| !part.is_empty()) {
        let site = Site::of(part, part[0].span());
        let (binder, rest) =
            part.split_at(part.iter().position(|token| is(token, '@')).map_or(0, |at| at + 1));
        let binder = [outer_binder, binder].concat();
        if let [TokenTree::Group(group)] = rest
            && matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None)
            && let inner = group.stream().into_iter().collect::<Vec<_>>()
            && !inner.is_empty()
            && !inner.iter().any(|token| is(token, ','))
        {
            split(&inner, &binder, into);
        } else {
            into.push(Alternative { binder, tokens: rest.to_vec(), shape: Shape::of(rest), site });
        }
    }
}

impl Shape {
    pub(super) fn of(tokens: &[TokenTree]) -> Self {
        let (path, fields) = match tokens {
            [TokenTree::Ident(name)] if name == "_" => return Self::Any,
            [path @ .., TokenTree::Group(fields)] => (path, Some(fields.clone())),
            path => (path, None),
        };
        match path {
            [TokenTree::Ident(name)] if is_name(&name.to_string()) => {
                Self::Named { qualifier: None, name: name.clone(), fields }
            }
            [.., TokenTree::Ident(qualifier), _, _, TokenTree::Ident(name)]
                if path
                    .iter()
                    .all(|token| matches!(token, TokenTree::Ident(_)) || is(token, ':')) =>
            {
                Self::Named { qualifier: Some(qualifier.clone()), name: name.clone(), fields }
            }
            _ => Self::Other,
        }
    }
}

/// By Rust's naming habits, whether a lone name in a pattern is a binding.
pub(super) fn binds(name: &Ident) -> bool {
    is_name(&name.to_string()) && !unraw(name).starts_with(char::is_uppercase)
}

pub(super) fn bindings(tokens: &[TokenTree], names: &mut Vec<Ident>) {
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                bindings(&group.stream().into_iter().collect::<Vec<_>>(), names)
            }
            TokenTree::Ident(name) if binds(name) && !names.contains(name) => {
                let in_path = index >= 2 && starts_with(&tokens[index - 2..], "::");
                let leads = tokens.get(index + 1).is_some_and(|next| {
                    matches!(next, TokenTree::Group(_)) || is(next, ':') || is(next, '!')
                });
                if !in_path && !leads {
                    names.push(name.clone());
                }
            }
            _ => {}
        }
    }
}

fn only_binds(fields: &Group) -> bool {
    let tokens: Vec<_> = fields.stream().into_iter().collect();
    tokens.iter().enumerate().all(|(index, token)| match token {
        TokenTree::Ident(name) => {
            binds(name) || ["_", "ref", "mut"].iter().any(|word| name == word)
        }
        TokenTree::Punct(_) => !is(token, '!') && !starts_with(&tokens[index..], "::"),
        TokenTree::Group(group) => group.delimiter() == Delimiter::Parenthesis && only_binds(group),
        TokenTree::Literal(_) => false,
    })
}
