//! The files that a file brings in with `mod` and `include!`, whatever their `#[cfg]`.

use std::io;
use std::path::{Path, PathBuf};

use fsm_compiler::syntax::unraw;
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};

use super::attributes::{self, Paths, Skips};
use super::macros::Macros;
use super::pieces::{Owner, is, is_word, leaves, owner, string};

/// A file of a crate.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Module {
    pub path: PathBuf,
    /// For `name.rs` that was found by its name, the folder `name` in which its submodules lie.
    subfolder: Option<String>,
    /// The value of `CARGO_MANIFEST_DIR`.
    package_folder: Option<String>,
    /// Those of the modules around it.
    pub skips: Skips,
}

impl Module {
    /// A file whose submodules lie beside it, as those of `lib.rs` and `mod.rs` do.
    pub fn root(path: PathBuf, package_folder: Option<String>) -> Self {
        Self { path, subfolder: None, package_folder, skips: Skips::default() }
    }

    /// A file whose place in its crate is not known, so its name must tell.
    pub fn listed(path: PathBuf) -> Self {
        let stem = path.file_stem().and_then(|stem| stem.to_str());
        let subfolder = stem.filter(|stem| !["lib", "main", "mod"].contains(stem));
        Self { subfolder: subfolder.map(str::to_owned), ..Self::root(path, None) }
    }

    /// The same for all paths to one module. A link to a file keeps its own folder, as in rustc.
    pub fn canonical(&self) -> io::Result<Self> {
        let folder = Path::new(".").join(self.folder()).canonicalize()?;
        Ok(Self { path: folder.join(self.path.file_name().unwrap_or_default()), ..self.clone() })
    }

    /// A file that is missing is generated, or is for the compiler to complain of.
    pub fn children(&self, tokens: TokenStream, macros: &Macros) -> Vec<Self> {
        let scope = Scope {
            base: self.folder().to_owned(),
            subfolder: self.subfolder.clone(),
            skips: self.skips.clone(),
            is_in_macro: false,
            arguments: None,
        };
        let mut search = Search { parent: self, macros, found: Vec::new() };
        search.within(tokens, scope);
        search.found
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// What holds at one place in a file.
#[derive(Clone)]
struct Scope {
    /// Where `#[path]` starts from.
    base: PathBuf,
    /// The folder in `base` where `mod name;` looks, if that is not `base` itself.
    subfolder: Option<String>,
    skips: Skips,
    /// In a macro's input or rules, braces such as those of `cfg_if!` need not be a block.
    is_in_macro: bool,
    /// In the rules of a macro that is being called, the tokens of the call. Rules are not matched,
    /// so a `$variable` may stand for any of them.
    arguments: Option<Vec<TokenTree>>,
}

impl Scope {
    fn folder(&self) -> PathBuf {
        self.subfolder.as_ref().map_or_else(|| self.base.clone(), |name| self.base.join(name))
    }

    /// What `name` or `$name` can stand for.
    fn candidates<'a>(&'a self, tokens: &'a [TokenTree]) -> &'a [TokenTree] {
        match tokens {
            [dollar, _] if is(dollar, '$') => self.arguments.as_deref().unwrap_or_default(),
            [_] => tokens,
            _ => &[],
        }
    }
}

struct Search<'a> {
    parent: &'a Module,
    macros: &'a Macros,
    found: Vec<Module>,
}

impl Search<'_> {
    fn within(&mut self, stream: TokenStream, mut scope: Scope) {
        let tokens: Vec<_> = stream.into_iter().collect();
        attributes::inner(&tokens).for_each(|attribute| scope.skips.add(attribute));
        for (index, token) in tokens.iter().enumerate() {
            let before = &tokens[..index];
            let group = match token {
                TokenTree::Group(group) => Some(group),
                _ if is(token, ';') => None,
                _ => continue,
            };
            match (module_head(before), group) {
                (Some((before, name)), body) => self.module(before, name, body, &scope),
                (None, Some(group)) => self.group(before, group, scope.clone()),
                (None, None) => {}
            }
        }
    }

    fn group(&mut self, before: &[TokenTree], group: &Group, mut scope: Scope) {
        if group.delimiter() == Delimiter::Brace || matches!(owner(before), Owner::Call(_)) {
            attributes::outer(before).into_iter().for_each(|attribute| scope.skips.add(attribute));
        }
        match owner(before) {
            Owner::OuterAttribute | Owner::InnerAttribute | Owner::Quotation => {}
            Owner::Call(name) if name == "include" => {
                let argument = group.stream().into_iter().take_while(|token| !is(token, ','));
                for text in self.strings(argument.collect(), &scope) {
                    self.add(self.parent.folder().join(text), None, &scope);
                }
            }
            Owner::Call(name) => self.macro_call(name, group, Scope { is_in_macro: true, ..scope }),
            Owner::Definition(_) => {
                self.within(group.stream(), Scope { is_in_macro: true, ..scope })
            }
            Owner::Other => {
                // In a block, rustc forgets the file's subfolder.
                if group.delimiter() == Delimiter::Brace && !scope.is_in_macro {
                    scope.subfolder = None;
                }
                self.within(group.stream(), scope);
            }
        }
    }

    fn macro_call(&mut self, name: &Ident, input: &Group, scope: Scope) {
        // Calls in a macro's rules are not followed, since macros may call each other for ever.
        if scope.arguments.is_none() {
            for rules in self.macros.declaring_modules(name) {
                let arguments = Some(leaves(input.stream()));
                self.within(rules.clone(), Scope { arguments, ..scope.clone() });
            }
        }
        self.within(input.stream(), scope);
    }

    fn module(
        &mut self,
        before: &[TokenTree],
        name: &[TokenTree],
        body: Option<&Group>,
        around: &Scope,
    ) {
        let contents: Vec<_> = body.into_iter().flat_map(Group::stream).collect();
        let mut scope = around.clone();
        let mut paths = Paths::default();
        for attribute in attributes::outer(before).into_iter().chain(attributes::inner(&contents)) {
            scope.skips.add(attribute);
            paths.add(attribute);
        }
        let values = paths.values.into_iter().flat_map(|value| self.strings(value, around));
        let by_path: Vec<_> = values.map(|text| around.base.join(text)).collect();
        let names = if paths.is_certain { &[] } else { around.candidates(name) };
        let names = names.iter().filter_map(|token| match token {
            TokenTree::Ident(name) => Some(unraw(name)),
            _ => None,
        });
        let folder = around.folder();
        if let Some(body) = body {
            let mut bases = by_path;
            bases.extend(names.map(|name| folder.join(name)));
            // Only folders that exist are worth a search each. The last search finds `include!`.
            let last = bases.pop().unwrap_or(folder);
            for base in bases.into_iter().filter(|base| base.is_dir()).chain([last]) {
                self.within(body.stream(), Scope { base, subfolder: None, ..scope.clone() });
            }
        } else {
            by_path.into_iter().for_each(|path| self.add(path, None, &scope));
            for name in names {
                self.add(folder.join(&name).join("mod.rs"), None, &scope);
                self.add(folder.join(format!("{name}.rs")), Some(name), &scope);
            }
        }
    }

    /// The values that an expression for a path can have. One that takes a build to know has none.
    fn strings(&self, expression: TokenStream, scope: &Scope) -> Vec<String> {
        let tokens: Vec<_> = expression.into_iter().collect();
        let [before @ .., TokenTree::Group(input)] = &tokens[..] else {
            return scope.candidates(&tokens).iter().filter_map(string).collect();
        };
        let input: Vec<_> = input.stream().into_iter().collect();
        match owner(before) {
            Owner::Call(name) if name == "concat" => {
                let parts = input.split(|token| is(token, ',')).filter(|part| !part.is_empty());
                parts.fold(vec![String::new()], |starts, part| {
                    let ends = self.strings(part.iter().cloned().collect(), scope);
                    let join = |start| ends.iter().map(move |end| format!("{start}{end}"));
                    starts.iter().flat_map(join).collect()
                })
            }
            Owner::Call(name)
                if name == "env"
                    && input.first().and_then(string).as_deref() == Some("CARGO_MANIFEST_DIR") =>
            {
                Vec::from_iter(self.parent.package_folder.clone())
            }
            _ => Vec::new(),
        }
    }

    fn add(&mut self, path: PathBuf, subfolder: Option<String>, scope: &Scope) {
        if path.is_file() {
            let package_folder = self.parent.package_folder.clone();
            self.found.push(Module { path, subfolder, package_folder, skips: scope.skips.clone() });
        }
    }
}

/// If `tokens` end with `mod name` or `mod $name`, what comes before that, and the name.
fn module_head(tokens: &[TokenTree]) -> Option<(&[TokenTree], &[TokenTree])> {
    let before = match tokens {
        [before @ .., word, TokenTree::Ident(_)] if is_word(word, "mod") => before,
        [before @ .., word, dollar, _] if is_word(word, "mod") && is(dollar, '$') => before,
        _ => return None,
    };
    Some((before, &tokens[before.len() + 1..]))
}
