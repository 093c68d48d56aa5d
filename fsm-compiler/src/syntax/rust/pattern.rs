//! Patterns: which variants they name, which values they match and which names they may bind.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::visit::{self, Visit};
use syn::{Pat, PatIdent};

use super::Values;
use crate::diagnostic::Site;
use crate::syntax::cursor::{as_group, is, is_name, starts_with};
use crate::syntax::{spell, unraw};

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
    /// What it matches, read as plain Rust.
    pub values: Values,
    /// The names that it may bind, read as plain Rust.
    pub bindings: Vec<Binding>,
    /// Where it is.
    pub site: Site,
}

/// The outermost form of an [`Alternative`], or of the argument of `raise!`.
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

/// A name that a pattern may bind. Standing alone, it could also be a constant.
///
/// A capitalised name that stands alone is never listed. If it is a binding after all, rustc
/// misses it wherever that matters.
#[derive(Clone)]
pub struct Binding {
    /// As written.
    pub name: Ident,
    /// `mut name`
    pub is_mut: bool,
    /// `ref mut name`
    pub is_ref_mut: bool,
    /// Whether `ref`, `mut` or `@` shows that it is no constant.
    pub is_certain: bool,
}

impl Pattern {
    pub(in crate::syntax) fn new(tokens: &[TokenTree]) -> Self {
        let mut alternatives = Vec::new();
        split(tokens, &[], &mut alternatives);
        Self { tokens: detached(tokens).into_iter().collect(), alternatives }
    }

    /// The names that it may bind, read as plain Rust.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.alternatives.iter().flat_map(|alternative| &alternative.bindings)
    }

    /// Whether braces that could hold a variant's fields hold code instead, for a rule that lacks
    /// its `do`.
    pub(in crate::syntax) fn looks_like_statements(block: &Group) -> bool {
        let tokens: Vec<_> = block.stream().into_iter().collect();
        let has_code = tokens.iter().enumerate().any(|(index, token)| {
            let in_range = tokens[..index].last().is_some_and(|before| is(before, '.'))
                || starts_with(&tokens[index..], "..");
            let is_call = index == 1 && as_group(token, Delimiter::Parenthesis).is_some();
            is(token, ';')
                || is(token, '!')
                || is_call
                || (!in_range && (is(token, '.') || is(token, '=')))
        });
        has_code && parse(quote::quote!(Variant #block)).is_none()
    }
}

impl Alternative {
    fn new(binder: Vec<TokenTree>, tokens: &[TokenTree], site: Site) -> Self {
        let parsed = parse(binder.iter().chain(tokens).cloned().collect());
        let mut bindings = Vec::new();
        parsed.iter().for_each(|pattern| find_bindings(pattern, &mut bindings));
        let values = match &parsed {
            Some(pattern) => Values::of(pattern),
            None => Values::Opaque(spell(tokens.iter().cloned())),
        };
        Self { binder, tokens: detached(tokens), shape: Shape::of(tokens), values, bindings, site }
    }

    /// The name, if that is all that follows the binder.
    pub fn bare_name(&self) -> Option<&Ident> {
        match &self.shape {
            Shape::Named { qualifier: None, name, fields: None } => Some(name),
            _ => None,
        }
    }

    /// Whether it says more than a variant's name or `_`.
    pub fn has_fields(&self) -> bool {
        matches!(self.shape, Shape::Other | Shape::Named { fields: Some(_), .. })
    }

    /// For `done Won(a, _, ..)`: the name in each place, and whether `..` ends the list.
    pub fn plain_names(&self) -> Option<(Vec<Option<Ident>>, bool)> {
        let Pat::TupleStruct(pattern) = parse(self.tokens.iter().cloned().collect())? else {
            return None;
        };
        let mut fields: Vec<_> = pattern.elems.into_iter().collect();
        let is_open = fields.pop_if(|last| matches!(last, Pat::Rest(_))).is_some();
        let names = fields.iter().map(|field| match (field, Values::of(field)) {
            (Pat::Wild(_), _) => Some(None),
            (Pat::Ident(_), Values::Name(name)) if !is_capitalised(&name) => Some(Some(name)),
            _ => None,
        });
        Some((names.collect::<Option<_>>()?, is_open))
    }
}

/// In `on 128..;` the last dot is joined to what follows. Before a generated `=>` it would make `..=`.
fn detached(tokens: &[TokenTree]) -> Vec<TokenTree> {
    let mut tokens = tokens.to_vec();
    if let Some(TokenTree::Punct(last)) = tokens.last_mut() {
        let span = last.span();
        *last = Punct::new(last.as_char(), Spacing::Alone);
        last.set_span(span);
    }
    tokens
}

fn parse(tokens: TokenStream) -> Option<Pat> {
    Pat::parse_multi_with_leading_vert.parse2(tokens).ok()
}

/// Outside brackets, a `|` in a pattern always separates alternatives.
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
            into.push(Alternative::new(binder, rest, site));
        }
    }
}

impl Shape {
    /// Leaves the fields unparsed, so that the name is known while they are half typed.
    pub(super) fn of(tokens: &[TokenTree]) -> Self {
        let (path, fields) = match tokens {
            [TokenTree::Ident(name)] if name == "_" => return Self::Any,
            [path @ .., TokenTree::Group(fields)]
                if matches!(fields.delimiter(), Delimiter::Parenthesis | Delimiter::Brace) =>
            {
                (path, Some(fields.clone()))
            }
            path => (path, None),
        };
        if let [TokenTree::Ident(name)] = path
            && is_name(&name.to_string())
        {
            return Self::Named { qualifier: None, name: name.clone(), fields };
        }
        let Ok(syn::ExprPath { qself: None, path, .. }) =
            syn::parse2(path.iter().cloned().collect())
        else {
            return Self::Other;
        };
        let mut names = path.segments.into_iter().rev().map(|segment| segment.ident);
        match (names.next(), names.next()) {
            (Some(name), qualifier @ Some(_)) => Self::Named { qualifier, name, fields },
            _ => Self::Other,
        }
    }
}

/// Whether a name is written as Rust's variables are, such as `hit_points` or `_x`.
pub fn is_snake_case(name: &Ident) -> bool {
    let word = unraw(name);
    word.starts_with(|c: char| c.is_lowercase() || c == '_') && !word.contains(char::is_uppercase)
}

/// Whether a name is written as Rust's constants are, such as `OK` or `NOT_FOUND`.
pub fn is_screaming_case(name: &Ident) -> bool {
    let word = unraw(name);
    word.chars().filter(|c| c.is_uppercase()).count() > 1 && !word.contains(char::is_lowercase)
}

fn is_capitalised(name: &Ident) -> bool {
    unraw(name).starts_with(char::is_uppercase)
}

pub(super) fn find_bindings(pattern: &Pat, found: &mut Vec<Binding>) {
    BindingFinder(found).visit_pat(pattern);
}

struct BindingFinder<'a>(&'a mut Vec<Binding>);

impl<'ast> Visit<'ast> for BindingFinder<'_> {
    fn visit_pat_ident(&mut self, pattern: &'ast PatIdent) {
        let has_ref = pattern.by_ref.is_some();
        let has_mut = pattern.mutability.is_some();
        let is_certain = has_ref || has_mut || pattern.subpat.is_some();
        if is_certain || !is_capitalised(&pattern.ident) {
            self.0.push(Binding {
                name: pattern.ident.clone(),
                is_mut: has_mut && !has_ref,
                is_ref_mut: has_mut && has_ref,
                is_certain,
            });
        }
        visit::visit_pat_ident(self, pattern);
    }

    /// A macro in a pattern can bind only the names that it is given.
    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        let patterns = call.parse_body_with(|input: syn::parse::ParseStream<'_>| {
            input.parse_terminated(Pat::parse_multi, syn::Token![,])
        });
        patterns.iter().flatten().for_each(|pattern| find_bindings(pattern, self.0));
    }
}
