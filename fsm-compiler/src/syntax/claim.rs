//! `assert` and its formulas.

use proc_macro2::Delimiter;

use super::cursor::Cursor;
use super::{Assert, ClaimKind, Formula, MAX_DEPTH, Path};
use crate::diagnostic::{Checked, suggest};

const SHAPE: &str = "a claim joins states with `&&`, `||`, `!` and parentheses";

impl Cursor<'_> {
    /// What follows the `assert` at `start`.
    pub fn assert(&mut self, start: usize) -> Checked<Assert> {
        let kind = if self.eat_word("never") {
            ClaimKind::Never
        } else if self.eat_word("reachable") {
            ClaimKind::Reachable
        } else if self.at_word("always") && self.word(1) == Some("reachable") {
            self.skip(2);
            ClaimKind::AlwaysReachable
        } else {
            let example = "write something like `assert never Firing && Moving;`";
            let help = suggest(self.word(0).unwrap_or_default(), ["never", "reachable"], example);
            return Err(self.expected("`never`, `reachable` or `always reachable`", &help));
        };
        let formula = self.any(0)?;
        Ok(Assert { kind, formula, tokens: self.since(start).to_vec() })
    }

    fn any(&mut self, depth: usize) -> Checked<Formula<Path>> {
        self.joined("||", Formula::Any, |cursor| {
            cursor.joined("&&", Formula::All, |cursor| cursor.operand(depth))
        })
    }

    fn joined(
        &mut self,
        operator: &str,
        join: fn(Vec<Formula<Path>>) -> Formula<Path>,
        operand: impl Fn(&mut Self) -> Checked<Formula<Path>>,
    ) -> Checked<Formula<Path>> {
        let mut operands = vec![operand(self)?];
        while self.eat(operator) {
            operands.push(operand(self)?);
        }
        Ok(if operands.len() == 1 { operands.remove(0) } else { join(operands) })
    }

    fn operand(&mut self, depth: usize) -> Checked<Formula<Path>> {
        if depth > MAX_DEPTH {
            let message = format!("this claim nests more than {MAX_DEPTH} deep");
            return Err(self.errors.error(self.span(), message, "split it into several"));
        }
        if self.eat("!") {
            return Ok(Formula::Not(Box::new(self.operand(depth + 1)?)));
        }
        let Some(group) = self.group(Delimiter::Parenthesis) else {
            return self.bare_path(SHAPE).map(Formula::In);
        };
        let mut inner = self.inside(&group);
        let formula = inner.any(depth + 1)?;
        if inner.is_empty() { Ok(formula) } else { Err(inner.expected("`&&` or `||`", SHAPE)) }
    }
}
