//! The plain Rust parts of a chart: attributes, visibility, types and typed names.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parse;
use syn::{Attribute, Type, Visibility};

use super::Field;
use super::cursor::{Cursor, is, is_variable};
use crate::diagnostic::{ARGUMENTS, Checked, Diagnostics};

/// The names of Rust's own types.
pub const PRIMITIVES: &[&str] = &[
    "bool", "char", "str", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64",
    "i128", "isize", "f32", "f64",
];

impl Cursor<'_> {
    pub fn attributes(&mut self) -> Vec<Attribute> {
        let start = self.position;
        while self.at("#") && self.at_group(1, Delimiter::Bracket) {
            self.skip(2);
        }
        if self.position == start {
            return Vec::new();
        }
        let tokens = self.since(start).to_vec();
        self.rust(Attribute::parse_outer, &tokens, "attribute", "write `#[name]` or `#[name(…)]`")
            .unwrap_or_default()
    }

    pub fn visibility(&mut self) -> Visibility {
        self.open_fragment();
        let start = self.position;
        if !self.eat_word("pub") {
            return Visibility::Inherited;
        }
        self.group(Delimiter::Parenthesis);
        let tokens = self.since(start).to_vec();
        self.rust(Visibility::parse, &tokens, "visibility", "write `pub` or `pub(crate)`")
            .unwrap_or(Visibility::Inherited)
    }

    pub fn ty(&mut self) -> Checked<Type> {
        let tokens = self.until_outside_angles(|cursor| {
            cursor.at(",")
                || cursor.at("=")
                || cursor.at_item()
                || cursor.at_group(0, Delimiter::Brace)
                || cursor.at_group(1, Delimiter::Brace)
                    && matches!(cursor.word(0), Some("events" | "signals"))
        });
        if tokens.is_empty() {
            return Err(self.expected("a type", "write `name: Type`"));
        }
        self.rust(Type::parse, &tokens, "type", "write one Rust type, and then `,` or `;`")
    }

    /// `name: Type`
    pub fn field(&mut self, attrs: Vec<Attribute>, vis: Visibility) -> Checked<Field> {
        if self.at_word("mut") {
            self.errors.error(
                self.span(),
                "`mut` is not needed here",
                "remove it: code sees a state's data as `&mut T`",
            );
            self.skip(1);
        }
        let name = self.name("a name", "write `name: Type`")?;
        if !self.eat(":") {
            let help = format!("write `{name}: Type`; the machine cannot infer it");
            return Err(self.errors.error(&name, format!("`{name}` needs a type"), help));
        }
        Ok(Field { attrs, vis, name, ty: self.ty()? })
    }

    /// `(name: Type, …)`, if it is there.
    pub fn params(&mut self) -> Vec<Field> {
        let Some(group) = self.group(Delimiter::Parenthesis) else { return Vec::new() };
        let mut inner = self.inside(&group);
        let mut params = Vec::new();
        while !inner.is_empty() {
            let attrs = inner.attributes();
            let vis = inner.visibility();
            let read = inner.field(attrs, vis).map(|param| params.push(param));
            if read.is_err()
                || (!inner.is_empty()
                    && inner.expect(",", "separate arguments with commas").is_err())
            {
                inner.until(|_| false);
                inner.leave_out(0, is_variable);
                inner.errors.leave_out(ARGUMENTS);
            }
        }
        params
    }
}

/// Adds every identifier in some Rust to `words`; a lifetime's keeps its `'`.
pub fn words_in(rust: &impl ToTokens, words: &mut BTreeSet<String>) {
    let mut is_lifetime = false;
    for token in rust.to_token_stream() {
        match &token {
            TokenTree::Ident(word) => {
                words.insert(if is_lifetime { format!("'{word}") } else { word.to_string() });
            }
            TokenTree::Group(group) => words_in(&group.stream(), words),
            _ => {}
        }
        is_lifetime = is(&token, '\'');
    }
}

/// Gives a parameter, added to `params`, to each `impl Bounds` and each elided lifetime in a type.
pub fn name_anonymous_types(ty: TokenStream, params: &mut Vec<TokenStream>) -> TokenStream {
    let mut unused = Diagnostics::default();
    let mut cursor = Cursor::new(ty, Span::call_site(), &mut unused);
    let mut named = TokenStream::new();
    let lifetime = |params: &mut Vec<TokenStream>| {
        let name = syn::Lifetime::new(&format!("'lent{}", params.len()), Span::call_site());
        params.insert(0, name.to_token_stream());
        name
    };
    let at_end = |cursor: &Cursor<'_>| {
        cursor.at(",") || (cursor.at(">") && !cursor.previous().is_some_and(|token| is(token, '-')))
    };
    while let Some(token) = cursor.token(0).cloned() {
        if cursor.eat_word("impl") {
            let bounds = name_anonymous_types(
                cursor.until_outside_angles(at_end).into_iter().collect(),
                params,
            );
            let name = quote::format_ident!("Lent{}", params.len());
            params.push(quote::quote!(#name: #bounds));
            name.to_tokens(&mut named);
        } else if cursor.at("'") && cursor.word(1) == Some("_") {
            cursor.skip(2);
            lifetime(params).to_tokens(&mut named);
        } else if cursor.word(0).is_some_and(|word| word != "mut" && word != "dyn")
            && cursor.at_group(1, Delimiter::Parenthesis)
        {
            // The lifetimes in `Fn(&T) -> &U` belong to that signature.
            named.extend(cursor.until_outside_angles(|cursor| at_end(cursor) || cursor.at("+")));
        } else {
            cursor.skip(1);
            match &token {
                TokenTree::Group(group) => {
                    Group::new(group.delimiter(), name_anonymous_types(group.stream(), params))
                        .to_tokens(&mut named)
                }
                other => other.to_tokens(&mut named),
            }
            if is(&token, '&') && !cursor.at("'") {
                lifetime(params).to_tokens(&mut named);
            }
        }
    }
    named
}

/// Whether a type is `&mut T`.
pub fn is_mutable_reference(ty: &Type) -> bool {
    match ty {
        Type::Group(group) => is_mutable_reference(&group.elem),
        Type::Reference(reference) => reference.mutability.is_some(),
        _ => false,
    }
}

/// Whether a type can be passed on again and again, as a reference or a primitive can.
pub fn is_certainly_lent(ty: &Type) -> bool {
    match ty {
        Type::Group(group) => is_certainly_lent(&group.elem),
        Type::Reference(_) => true,
        _ => type_name(ty).is_some_and(|name| PRIMITIVES.iter().any(|primitive| name == primitive)),
    }
}

/// The path that a type is, behind any references, without its generic arguments.
pub fn type_path(ty: &Type) -> Option<syn::Path> {
    match ty {
        Type::Group(group) => type_path(&group.elem),
        Type::Paren(paren) => type_path(&paren.elem),
        Type::Reference(reference) => type_path(&reference.elem),
        Type::Path(named) if named.qself.is_none() => {
            let mut path = named.path.clone();
            path.segments.last_mut()?.arguments = syn::PathArguments::None;
            Some(path)
        }
        _ => None,
    }
}

/// The last name of [`type_path`].
pub fn type_name(ty: &Type) -> Option<Ident> {
    Some(type_path(ty)?.segments.last()?.ident.clone())
}
