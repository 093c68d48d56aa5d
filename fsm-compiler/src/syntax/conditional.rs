//! `#[cfg_attr(…, derive(…))]` on a machine. It changes what is generated, and a macro cannot
//! evaluate the condition, so the charts are written out both ways for rustc to choose.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::cursor::{is, is_word};

/// The charts with one condition decided.
pub struct BothWays {
    /// What `cfg` takes.
    pub condition: TokenStream,
    /// With the attributes that depend on it.
    pub holds: TokenStream,
    /// Without them.
    pub fails: TokenStream,
}

/// `None` unless a machine has a conditional attribute that the chart must know of.
pub fn both_ways(charts: &TokenStream) -> Option<BothWays> {
    let matters = |attr: &Vec<TokenTree>| {
        ["derive", "fsm", "serde"]
            .iter()
            .any(|name| attr.first().is_some_and(|first| is_word(first, name)))
    };
    let mut conditionals = charts.clone().into_iter().filter_map(|token| conditional(&token));
    let (condition, _) = conditionals.find(|(_, attrs)| attrs.iter().any(matters))?;
    let text = condition.to_string();
    let holds = decide(charts.clone(), &text, true)?;
    let fails = decide(charts.clone(), &text, false)?;
    Some(BothWays { condition, holds, fails })
}

/// The condition and the attributes in `[cfg_attr(…)]`.
fn conditional(token: &TokenTree) -> Option<(TokenStream, Vec<Vec<TokenTree>>)> {
    let TokenTree::Group(brackets) = token else { return None };
    let inside: Vec<_> = brackets.stream().into_iter().take(3).collect();
    let [name, TokenTree::Group(list)] = &inside[..] else { return None };
    if brackets.delimiter() != Delimiter::Bracket || !is_word(name, "cfg_attr") {
        return None;
    }
    let list: Vec<_> = list.stream().into_iter().collect();
    let mut parts = list.split(|token| is(token, ',')).filter(|part| !part.is_empty());
    Some((parts.next()?.iter().cloned().collect(), parts.map(<[_]>::to_vec).collect()))
}

/// Settles each `cfg_attr` with this condition, at any depth. `None` if there is none.
fn decide(tokens: TokenStream, condition: &str, holds: bool) -> Option<TokenStream> {
    let mut decided = Vec::<TokenTree>::new();
    let mut has_changed = false;
    let regroup = |old: &TokenTree, delimiter, stream| {
        let mut group = Group::new(delimiter, stream);
        group.set_span(old.span());
        TokenTree::Group(group)
    };
    for token in tokens {
        if let Some((own, attrs)) = conditional(&token)
            && own.to_string() == condition
            && let Some(pound) = decided.pop_if(|last| is(last, '#'))
        {
            for attr in attrs.into_iter().filter(|_| holds) {
                decided.extend([
                    pound.clone(),
                    regroup(&token, Delimiter::Bracket, attr.into_iter().collect()),
                ]);
            }
            has_changed = true;
        } else if let TokenTree::Group(group) = &token
            && let Some(inside) = decide(group.stream(), condition, holds)
        {
            decided.push(regroup(&token, group.delimiter(), inside));
            has_changed = true;
        } else {
            decided.push(token);
        }
    }
    has_changed.then(|| decided.into_iter().collect())
}
