//! Changes to a chart at one token, counted in written order through all brackets.

use proc_macro2::{Group, TokenStream, TokenTree};

pub enum Edit {
    /// Ends the chart before the token, closing the open brackets.
    Cut,
    Remove,
    /// Drops the brackets of a group and keeps what is in them.
    Unwrap,
    SwapWithNext,
    Insert(TokenTree),
    Replace(TokenTree),
}

/// Every token, groups and their contents alike.
pub fn tokens(chart: TokenStream) -> Vec<TokenTree> {
    let with_contents = |token: TokenTree| {
        let inside =
            if let TokenTree::Group(group) = &token { tokens(group.stream()) } else { Vec::new() };
        [token].into_iter().chain(inside)
    };
    chart.into_iter().flat_map(with_contents).collect()
}

impl Edit {
    pub fn apply(&self, chart: TokenStream, place: usize) -> TokenStream {
        self.walk(chart, place, &mut 0)
    }

    fn walk(&self, stream: TokenStream, place: usize, passed: &mut usize) -> TokenStream {
        let (mut edited, mut rest) = (TokenStream::new(), stream.into_iter());
        while *passed <= place
            && let Some(token) = rest.next()
        {
            *passed += 1;
            match (token, self) {
                (TokenTree::Group(group), _) if *passed <= place => {
                    let inside = self.walk(group.stream(), place, passed);
                    edited.extend([TokenTree::from(Group::new(group.delimiter(), inside))]);
                }
                (token, _) if *passed <= place => edited.extend([token]),
                (TokenTree::Group(group), Self::Unwrap) => edited.extend(group.stream()),
                (_, Self::Cut | Self::Remove | Self::Unwrap) => {}
                (token, Self::SwapWithNext) => {
                    edited.extend(rest.next().into_iter().chain([token]))
                }
                (token, Self::Insert(new)) => edited.extend([new.clone(), token]),
                (_, Self::Replace(new)) => edited.extend([new.clone()]),
            }
        }
        if !matches!(self, Self::Cut) {
            edited.extend(rest);
        }
        edited
    }
}
