//! Keeps the grouping of fragments such as `$x:expr`, for charts that a `macro_rules!` writes.
//!
//! A fragment arrives in invisible brackets, which rustc ignores in what a procedural macro gives
//! back. `$n * 2` would then mean `1 + 2 * 2`, so real parentheses take their place.

use proc_macro2::{Delimiter, Group, TokenTree};
use syn::{Expr, Lit};

use crate::syntax::cursor::{as_group, is, starts_with};

/// The tokens of a fragment that stands alone, or else the same tokens.
pub fn opened(tokens: &[TokenTree]) -> Vec<TokenTree> {
    match tokens {
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
            opened(&group.stream().into_iter().collect::<Vec<_>>())
        }
        _ => tokens.to_vec(),
    }
}

/// Whether a fragment could come apart between these neighbours.
///
/// Types and patterns that also read as expressions mean the same in parentheses.
pub fn needs_parentheses(fragment: &Group, before: &[TokenTree], after: &[TokenTree]) -> bool {
    let separates = |token: &TokenTree| is(token, ',') || is(token, ';');
    if before.last().is_none_or(separates) && after.first().is_none_or(separates) {
        return false;
    }
    let inside = opened(&[fragment.clone().into()]);
    let Ok(expression) = syn::parse2::<Expr>(inside.into_iter().collect()) else { return false };
    let is_followed_by =
        |delimiter| after.first().is_some_and(|next| as_group(next, delimiter).is_some());
    let is_called = is_followed_by(Delimiter::Parenthesis);
    let has_postfix = is_called
        || is_followed_by(Delimiter::Bracket)
        || starts_with(after, "?")
        || (starts_with(after, ".") && !starts_with(after, ".."));
    match expression {
        Expr::Assign(_)
        | Expr::Binary(_)
        | Expr::Break(_)
        | Expr::Cast(_)
        | Expr::Closure(_)
        | Expr::Range(_)
        | Expr::Return(_)
        | Expr::Struct(_) => true,
        // These bind more tightly than any infix operator, and `-1..=1` must stay a pattern.
        Expr::Unary(_) | Expr::Reference(_) | Expr::RawAddr(_) => has_postfix,
        Expr::Lit(literal) => has_postfix && matches!(literal.lit, Lit::Int(_) | Lit::Float(_)),
        // `(a.b)()` calls a field, and `a.b()` a method.
        Expr::Field(_) => is_called,
        _ => false,
    }
}
