//! The set of values that a pattern matches, as far as its syntax shows.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Expr, Lit, Pat, RangeLimits, Token, UnOp};

use crate::syntax::spell;

/// What a pattern matches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Values {
    /// Everything.
    Any,
    /// Everything if the name is a binding, and one value if it is a constant.
    Name(Ident),
    /// `true` or `false`.
    Bool(bool),
    /// Whole numbers, bytes or characters, with both ends included.
    Range(i128, i128),
    /// A variant or a struct with this path, or a tuple, whose listed fields all match.
    Fields(Option<String>, Vec<(String, Values)>),
    /// `A | B`
    Either(Vec<Values>),
    /// Some values, known only by the pattern's text.
    Opaque(String),
}

impl Values {
    pub(super) fn of(pattern: &Pat) -> Self {
        let text = |tokens: &dyn ToTokens| spell(tokens.to_token_stream());
        let known = match pattern {
            Pat::Wild(_) => Some(Self::Any),
            Pat::Ident(binding) => Some(match &binding.subpat {
                Some((_, inner)) => Self::of(inner),
                None if binding.by_ref.is_some() || binding.mutability.is_some() => Self::Any,
                None => Self::Name(binding.ident.clone()),
            }),
            Pat::Paren(paren) => Some(Self::of(&paren.pat)),
            Pat::Reference(reference) => Some(Self::of(&reference.pat)),
            Pat::Or(or) => Some(Self::Either(or.cases.iter().map(Self::of).collect())),
            Pat::Lit(literal) if let Lit::Bool(truth) = &literal.lit => {
                Some(Self::Bool(truth.value))
            }
            Pat::Lit(literal) => literal_number(&literal.lit).map(|it| Self::Range(it, it)),
            Pat::Range(range) => Self::of_range(range),
            Pat::Tuple(tuple) => Some(Self::Fields(None, numbered(&tuple.elems))),
            Pat::TupleStruct(tuple) => {
                Some(Self::Fields(Some(text(&tuple.path)), numbered(&tuple.elems)))
            }
            Pat::Struct(record) => {
                let fields = record.fields.iter().map(|it| (text(&it.member), Self::of(&it.pat)));
                Some(Self::Fields(Some(text(&record.path)), fields.collect()))
            }
            _ => None,
        };
        known.unwrap_or_else(|| Self::Opaque(text(pattern)))
    }

    fn of_range(range: &syn::PatRange) -> Option<Self> {
        let first = range.start.as_deref().map_or(Some(i128::MIN), number)?;
        let last = match (&range.end, range.limits) {
            (None, _) => i128::MAX,
            (Some(end), RangeLimits::Closed(_)) => number(end)?,
            (Some(end), RangeLimits::HalfOpen(_)) => number(end)?.checked_sub(1)?,
        };
        Some(Self::Range(first, last))
    }

    /// Decides each lone name: it matches everything if it is taken for a binding.
    #[must_use]
    pub fn with_bindings(&self, is_binding: &dyn Fn(&Ident) -> bool) -> Self {
        match self {
            Self::Name(name) if is_binding(name) => Self::Any,
            Self::Name(name) => Self::Opaque(name.to_string()),
            Self::Fields(path, fields) => {
                let fields =
                    fields.iter().map(|(key, it)| (key.clone(), it.with_bindings(is_binding)));
                Self::Fields(path.clone(), fields.collect())
            }
            Self::Either(cases) => {
                Self::Either(cases.iter().map(|case| case.with_bindings(is_binding)).collect())
            }
            other => other.clone(),
        }
    }

    /// The fields of a variant's pattern, for comparing payloads once the variant is known.
    #[must_use]
    pub fn payload(&self) -> Self {
        match self {
            Self::Fields(_, fields) => Self::Fields(None, fields.clone()),
            other => other.clone(),
        }
    }

    /// Whether it certainly matches everything.
    pub fn is_total(&self) -> bool {
        match self {
            Self::Any => true,
            Self::Fields(None, fields) => fields.iter().all(|(_, field)| field.is_total()),
            Self::Either(cases) => cases.iter().any(Self::is_total),
            _ => false,
        }
    }

    /// The one number that it matches, if it is a literal.
    pub fn literal(&self) -> Option<i128> {
        match self {
            Self::Bool(truth) => Some((*truth).into()),
            Self::Range(first, last) if first == last => Some(*first),
            _ => None,
        }
    }
}

/// Fields after a `..` are counted from the end, since their number is not known.
fn numbered(fields: &Punctuated<Pat, Token![,]>) -> Vec<(String, Values)> {
    let rest = fields.iter().position(|field| matches!(field, Pat::Rest(_)));
    let listed = fields.iter().enumerate().filter(|(index, _)| Some(*index) != rest);
    let keyed = listed.map(|(index, field)| {
        let is_after_rest = rest.is_some_and(|rest| index > rest);
        let key =
            if is_after_rest { format!("-{}", fields.len() - index) } else { index.to_string() };
        (key, Values::of(field))
    });
    keyed.collect()
}

fn number(expression: &Expr) -> Option<i128> {
    match expression {
        Expr::Lit(literal) => literal_number(&literal.lit),
        Expr::Group(group) => number(&group.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
            number(&unary.expr)?.checked_neg()
        }
        _ => None,
    }
}

fn literal_number(literal: &Lit) -> Option<i128> {
    match literal {
        Lit::Int(number) => number.base10_parse().ok(),
        Lit::Char(character) => Some(u32::from(character.value()).into()),
        Lit::Byte(byte) => Some(byte.value().into()),
        _ => None,
    }
}
