//! The structure of an expression: its `let`s, its temporaries and its `&&`, `||` and `!`.

use std::cmp::Ordering;

use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{BinOp, Expr, Lit, Pat, Token, UnOp};

use super::pieces::marked_helper;
use super::{Code, Values, macros, pattern};
use crate::syntax::{Formula, spell};

/// A part of a condition that has no `&&`, `||` or `!` at its top.
pub enum Operand<'a> {
    /// An index into [`Code::helpers`].
    Helper(usize),
    /// Any other Rust.
    Rust(Question<'a>),
    /// A whole condition that does not parse.
    Unknown,
}

/// Some Rust that gives a `bool`.
#[derive(Clone, Copy)]
pub struct Question<'a>(&'a Expr);

/// What a [`Question`] seems to ask of some value. Only lints use this, to keep quiet.
pub enum Comparison {
    /// Whether it stands in one of these ways to a bound, as in `hp < 30`.
    Orders(&'static [Ordering], String),
    /// Whether it matches a pattern. A plain `bool` is asked whether it matches `true`.
    Matches(Values),
}

pub(super) fn summarise(code: &mut Code, expression: &Expr) {
    code.may_leave_temporaries = !is_inert(expression);
    let mut rest = vec![expression];
    while let Some(link) = rest.pop() {
        match link {
            Expr::Group(group) => rest.push(&group.expr),
            Expr::Binary(chain) if matches!(chain.op, BinOp::And(_)) => {
                rest.extend([&*chain.right, &*chain.left]);
            }
            Expr::Let(binding) => {
                code.has_let = true;
                pattern::find_bindings(&binding.pat, &mut code.bindings);
            }
            _ => {}
        }
    }
}

/// Whether an expression only names, borrows or writes out a value, and so calls nothing that
/// could return a guard.
fn is_inert(expression: &Expr) -> bool {
    match expression {
        Expr::Path(_) | Expr::Lit(_) | Expr::Closure(_) => true,
        Expr::Field(field) => is_inert(&field.base),
        Expr::Group(group) => is_inert(&group.expr),
        Expr::Paren(paren) => is_inert(&paren.expr),
        Expr::Let(binding) => is_inert(&binding.expr),
        Expr::Reference(reference) => is_inert(&reference.expr),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)) && is_inert(&unary.expr),
        _ => false,
    }
}

impl Code {
    /// A condition in terms of its operands. `true` is an empty `All`, and `false` an empty `Any`.
    pub fn logic(&self) -> Formula<Operand<'_>> {
        self.parsed.as_deref().map_or(Formula::In(Operand::Unknown), logic_of)
    }
}

fn logic_of(expression: &Expr) -> Formula<Operand<'_>> {
    match expression {
        Expr::Group(group) => logic_of(&group.expr),
        Expr::Paren(paren) => logic_of(&paren.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
            Formula::Not(Box::new(logic_of(&unary.expr)))
        }
        Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
            Formula::All(vec![logic_of(&both.left), logic_of(&both.right)])
        }
        Expr::Binary(either) if matches!(either.op, BinOp::Or(_)) => {
            Formula::Any(vec![logic_of(&either.left), logic_of(&either.right)])
        }
        Expr::Lit(literal) if let Lit::Bool(truth) = &literal.lit => {
            if truth.value {
                Formula::All(Vec::new())
            } else {
                Formula::Any(Vec::new())
            }
        }
        Expr::Call(call) if let Some(helper) = marked_helper(call) => {
            Formula::In(Operand::Helper(helper))
        }
        _ => Formula::In(Operand::Rust(Question(expression))),
    }
}

impl Question<'_> {
    /// The text of the value that it is about, and what it asks of that.
    pub fn comparison(self) -> (String, Comparison) {
        let text = |expression: &Expr| spell(expression.to_token_stream());
        let matching = |value: &Expr, pattern: &Pat| {
            let values = Values::of(pattern).with_bindings(&pattern::is_snake_case);
            (text(value), Comparison::Matches(values))
        };
        match self.0 {
            Expr::Binary(binary) if let Some(orders) = orders(binary.op) => {
                if matches!(*binary.left, Expr::Lit(_)) {
                    (text(&binary.right), Comparison::Orders(orders[1], text(&binary.left)))
                } else {
                    (text(&binary.left), Comparison::Orders(orders[0], text(&binary.right)))
                }
            }
            Expr::Let(binding) => matching(&binding.expr, &binding.pat),
            Expr::Macro(call)
                if macros::standard_name(&call.mac) == Some("matches")
                    && let Ok((value, pattern)) = call.mac.parse_body_with(value_and_pattern) =>
            {
                matching(&value, &pattern)
            }
            other => (text(other), Comparison::Matches(Values::Bool(true))),
        }
    }
}

/// The orders that an operator accepts, and those that it accepts with its sides swapped.
fn orders(operator: BinOp) -> Option<[&'static [Ordering]; 2]> {
    use Ordering::{Equal, Greater, Less};
    Some(match operator {
        BinOp::Lt(_) => [&[Less], &[Greater]],
        BinOp::Le(_) => [&[Less, Equal], &[Equal, Greater]],
        BinOp::Gt(_) => [&[Greater], &[Less]],
        BinOp::Ge(_) => [&[Equal, Greater], &[Less, Equal]],
        BinOp::Eq(_) => [&[Equal], &[Equal]],
        BinOp::Ne(_) => [&[Less, Greater], &[Less, Greater]],
        _ => return None,
    })
}

fn value_and_pattern(input: ParseStream<'_>) -> syn::Result<(Expr, Pat)> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    Ok((value, Pat::parse_multi_with_leading_vert(input)?))
}
