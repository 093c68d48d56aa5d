//! The files that a file brings in with `mod` and `include!`, whatever their `#[cfg]`.

use std::path::{Path, PathBuf};

use fsm_compiler::syntax::unraw;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::calls::is;

/// A file of a crate.
pub struct Module {
    pub path: PathBuf,
    /// Where its own `mod name;` looks.
    folder: PathBuf,
}

impl Module {
    /// A file whose submodules lie beside it, as those of `lib.rs` and `mod.rs` do.
    pub fn root(path: PathBuf) -> Self {
        Self { folder: path.parent().unwrap_or(&path).to_owned(), path }
    }

    /// A file that is missing is generated, or is for the compiler to complain of.
    pub fn children(&self, tokens: TokenStream) -> Vec<Self> {
        let mut children = Vec::new();
        let beside = self.path.parent().unwrap_or(&self.path);
        self.search(tokens, &self.folder, beside, &mut children);
        children.retain(|child| child.path.is_file());
        children
    }

    /// `#[path]` is relative to `base`.
    fn search(&self, stream: TokenStream, folder: &Path, base: &Path, found: &mut Vec<Self>) {
        let tokens: Vec<_> = stream.into_iter().collect();
        let mut paths = Vec::new();
        for end in 1..=tokens.len() {
            match &tokens[..end] {
                [.., hash, TokenTree::Group(attribute)] if is(hash, '#') => {
                    paths.extend(paths_in(attribute.stream()).iter().map(|path| base.join(path)));
                }
                [.., TokenTree::Ident(word), TokenTree::Ident(name), rest] if word == "mod" => {
                    let own = folder.join(unraw(name));
                    if let TokenTree::Group(body) = rest {
                        let inner = paths.pop().unwrap_or(own);
                        self.search(body.stream(), &inner, &inner, found);
                    } else if paths.is_empty() {
                        found.push(Self::root(own.join("mod.rs")));
                        found.push(Self { path: own.with_extension("rs"), folder: own });
                    }
                    found.extend(paths.drain(..).map(Self::root));
                }
                [.., TokenTree::Ident(word), bang, TokenTree::Group(argument)]
                    if word == "include" && is(bang, '!') =>
                {
                    let name = argument.stream().into_iter().next().as_ref().and_then(string);
                    found.extend(
                        name.map(|name| Self::root(self.path.with_file_name("").join(name))),
                    );
                }
                [.., TokenTree::Group(group)] if group.delimiter() == Delimiter::Brace => {
                    self.search(group.stream(), folder, base, found);
                }
                _ => {}
            }
        }
    }
}

/// The values of `path = "…"` in an attribute, and in any `cfg_attr` that it is.
fn paths_in(attribute: TokenStream) -> Vec<String> {
    let tokens: Vec<_> = attribute.into_iter().collect();
    let paths = tokens.split(|token| is(token, ',')).flat_map(|part| match part {
        [TokenTree::Ident(word), _, value] if word == "path" => Vec::from_iter(string(value)),
        [TokenTree::Ident(word), TokenTree::Group(list)] if word == "cfg_attr" => {
            paths_in(list.stream())
        }
        _ => Vec::new(),
    });
    paths.collect()
}

fn string(token: &TokenTree) -> Option<String> {
    syn::parse2::<syn::LitStr>(token.clone().into()).ok().map(|literal| literal.value())
}
