//! The attributes that mean something to a chart: `#[fsm(…)]`, lint levels and derives.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, LitInt, LitStr, Meta, Path, Token};

use crate::diagnostic::{Diagnostics, Site, one_of, suggest};

/// `#[fsm(…)]`
pub struct Options {
    /// How many raised events can wait.
    pub queue: usize,
    /// How many deferred events can wait.
    pub deferred: usize,
    /// Whether the chart says so itself.
    pub sets_deferred: bool,
    /// How many steps can pass without settling.
    pub steps: u32,
    /// Where `typestate` is asked for.
    pub typestate: Option<Span>,
    /// Whether `MERMAID` and `DOT` are asked for.
    pub diagram: bool,
    pub(super) observer: Option<Vec<TokenTree>>,
    pub(super) trace: Option<Span>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            queue: 16,
            deferred: 8,
            sets_deferred: false,
            steps: 10_000,
            typestate: None,
            diagram: false,
            observer: None,
            trace: None,
        }
    }
}

/// The machine's `#[derive(…)]`, sorted by what must be done about each.
#[derive(Default)]
pub struct Derives {
    /// The standard ones, which the storage needs too.
    pub standard: Vec<Path>,
    /// `Default`
    pub default: Option<Path>,
    /// serde's `Serialize`.
    pub serialize: Option<Path>,
    /// serde's `Deserialize`.
    pub deserialize: Option<Path>,
    /// The settings of its `#[serde(…)]`, which apply to all its data.
    pub serde: Vec<Meta>,
    /// The rest, which only the machine's struct gets.
    pub other: Vec<Path>,
}

/// A lint of the `fsm::` group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Lint {
    UnreachableState,
    ShadowedRule,
    DeadEnd,
    UnusedEvent,
    SkippedUpdate,
    UnhandledEvent,
    HiddenExit,
    RegionConflict,
    DeferOverflow,
}

/// What a lint does when it finds something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Level {
    Allow,
    Warn,
    Deny,
}

impl Lint {
    /// Each lint with its name and default level.
    pub const ALL: [(Self, &'static str, Level); 9] = [
        (Self::UnreachableState, "unreachable_state", Level::Deny),
        (Self::ShadowedRule, "shadowed_rule", Level::Deny),
        (Self::DeadEnd, "dead_end", Level::Warn),
        (Self::UnusedEvent, "unused_event", Level::Warn),
        (Self::SkippedUpdate, "skipped_update", Level::Warn),
        (Self::UnhandledEvent, "unhandled_event", Level::Allow),
        (Self::HiddenExit, "hidden_exit", Level::Deny),
        (Self::RegionConflict, "region_conflict", Level::Deny),
        (Self::DeferOverflow, "defer_overflow", Level::Deny),
    ];
}

/// The levels that one item sets.
#[derive(Clone, Default)]
pub struct Lints(Vec<(Lint, Level)>);

impl Lints {
    /// The level that this item sets last, if any.
    pub fn level(&self, lint: Lint) -> Option<Level> {
        self.0.iter().rev().find(|(set, _)| *set == lint).map(|(_, level)| *level)
    }
}

/// The attributes of one item.
#[derive(Default)]
pub(super) struct Sorted {
    pub docs: Vec<Attribute>,
    pub lints: Lints,
    pub rest: Vec<Attribute>,
}

pub(super) fn sort(attrs: Vec<Attribute>, errors: &mut Diagnostics) -> Sorted {
    let mut sorted = Sorted::default();
    for attr in attrs {
        let level = match attr.path().get_ident().map(ToString::to_string).as_deref() {
            Some("doc") => {
                sorted.docs.push(attr);
                continue;
            }
            Some("allow" | "expect") => Some(Level::Allow),
            Some("warn") => Some(Level::Warn),
            Some("deny" | "forbid") => Some(Level::Deny),
            _ => None,
        };
        match level {
            Some(level) => sorted.rest.extend(take_lints(attr, level, &mut sorted.lints, errors)),
            None => sorted.rest.push(attr),
        }
    }
    sorted
}

/// Takes our lints out of `#[allow(…)]`, and returns what is left for rustc.
fn take_lints(
    mut attr: Attribute,
    level: Level,
    lints: &mut Lints,
    errors: &mut Diagnostics,
) -> Option<Attribute> {
    let Ok(listed) = attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated) else {
        return Some(attr);
    };
    let (ours, theirs): (Vec<_>, Vec<_>) = listed.into_iter().partition(|meta| {
        meta.path().segments.len() == 2 && meta.path().segments[0].ident == "fsm"
    });
    for name in ours.iter().map(|meta| &meta.path().segments[1].ident) {
        let before = lints.0.len();
        let named = Lint::ALL.iter().filter(|(_, known, _)| name == known || name == "all");
        lints.0.extend(named.map(|(lint, ..)| (*lint, level)));
        if lints.0.len() == before {
            let known = Lint::ALL.map(|(_, name, _)| name);
            let help = suggest(
                &name.to_string(),
                known,
                format!("use `all`, or one of {}", known.map(|it| format!("`{it}`")).join(", ")),
            );
            errors.error(name, format!("unknown lint `fsm::{name}`"), help);
        }
    }
    if let Meta::List(list) = &mut attr.meta {
        list.tokens = quote::quote!(#(#theirs),*);
    }
    theirs.iter().any(|meta| !meta.path().is_ident("reason")).then_some(attr)
}

pub(super) fn refuse(attrs: &[Attribute], place: &str, errors: &mut Diagnostics) {
    for attr in attrs {
        let name = crate::syntax::spell(attr.path().to_token_stream());
        let help = match name.as_str() {
            "cfg" | "cfg_attr" => {
                "put `#[cfg]` on the whole `fsm!` call, or test `cfg!(…)` in a condition"
            }
            "allow" | "expect" | "warn" | "deny" | "forbid" => {
                "only `fsm::` lints are set on states and rules; set Rust's on the machine"
            }
            _ => "remove it, or move it to the machine",
        };
        errors.error(
            attr.bracket_token.span.join(),
            format!("`#[{name}]` has no effect on {place}"),
            help,
        );
    }
}

/// Takes `#[fsm]` and `#[derive]` out of the machine's attributes.
pub(super) fn take_settings(
    attrs: &mut Vec<Attribute>,
    errors: &mut Diagnostics,
) -> (Options, Derives) {
    let mut options = Options::default();
    let mut derives = Derives::default();
    attrs.retain(|attr| {
        if attr.path().is_ident("fsm") {
            let tokens: Vec<_> = attr.meta.require_list().map_or_else(|_| TokenStream::new(), |list| list.tokens.clone()).into_iter().collect();
            if tokens.is_empty() {
                errors.error(attr.bracket_token.span.join(), "`#[fsm]` needs a setting", "write something like `#[fsm(queue = 32)]`");
            }
            let is_comma = |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',');
            tokens.split(is_comma).filter(|setting| !setting.is_empty()).for_each(|setting| options.set(setting, errors));
            return false;
        }
        let paths = attr.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated);
        let (true, Ok(paths)) = (attr.path().is_ident("derive"), paths) else { return true };
        for path in paths {
            match path.segments.last().map(|last| last.ident.to_string()).as_deref() {
                Some("Clone" | "Copy" | "Debug" | "PartialEq" | "Eq" | "PartialOrd" | "Ord" | "Hash") => derives.standard.push(path),
                Some("Default") => derives.default = Some(path),
                Some("Serialize") => derives.serialize = Some(path),
                Some("Deserialize") => derives.deserialize = Some(path),
                _ => derives.other.push(path),
            }
        }
        false
    });
    if derives.serialize.is_some() || derives.deserialize.is_some() {
        for attr in attrs.extract_if(.., |attr| attr.path().is_ident("serde")) {
            derives.serde.extend(serde_settings(&attr, errors));
        }
    }
    (options, derives)
}

fn serde_settings(attr: &Attribute, errors: &mut Diagnostics) -> Vec<Meta> {
    const KNOWN: [&str; 3] = ["crate", "deny_unknown_fields", "rename_all"];
    let listed = attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
    let is_known = |meta: &Meta| KNOWN.iter().any(|name| meta.path().is_ident(name));
    if !listed.as_ref().is_ok_and(|listed| listed.iter().all(is_known)) {
        errors.error(
            attr.bracket_token.span.join(),
            format!("on a machine, `#[serde(…)]` takes only {}", one_of(KNOWN)),
            "put other settings on its arguments and locals",
        );
    }
    listed
        .into_iter()
        .flatten()
        .filter(|meta| is_known(meta) && has_known_case(meta, errors))
        .collect()
}

/// serde would refuse an unknown case too, and then leave out impls that generated code needs.
fn has_known_case(setting: &Meta, errors: &mut Diagnostics) -> bool {
    const CASES: [&str; 8] = [
        "lowercase",
        "UPPERCASE",
        "PascalCase",
        "camelCase",
        "snake_case",
        "SCREAMING_SNAKE_CASE",
        "kebab-case",
        "SCREAMING-KEBAB-CASE",
    ];
    if let Meta::NameValue(pair) = setting
        && pair.path.is_ident("rename_all")
        && let Ok(case) = syn::parse2::<LitStr>(pair.value.to_token_stream())
        && !CASES.contains(&case.value().as_str())
    {
        let help = suggest(&case.value(), CASES, format!("use {}", one_of(CASES)));
        errors.error(case.span(), format!("serde knows no case `{}`", case.value()), help);
        return false;
    }
    true
}

impl Options {
    fn set(&mut self, setting: &[TokenTree], errors: &mut Diagnostics) {
        const KNOWN: [&str; 7] =
            ["queue", "deferred", "steps", "typestate", "diagram", "observer", "trace"];
        /// Waiting events live on the stack or inside the machine.
        const MOST_WAITING: u32 = 65_536;
        let name = setting[0].to_string();
        let span = setting[0].span();
        let site = Site::of(setting, span);
        let value = match setting {
            [_, TokenTree::Punct(equals), value @ ..] if equals.as_char() == '=' => value,
            _ => &[],
        };
        let mut number = |most: u32| {
            let literal = syn::parse2::<LitInt>(value.iter().cloned().collect());
            let number = literal.and_then(|literal| literal.base10_parse::<u32>()).ok();
            number.filter(|number| (1..=most).contains(number)).unwrap_or_else(|| {
                errors.error(
                    site,
                    format!("`{name}` takes a whole number from 1 to {most}"),
                    format!("write something like `{name} = 32`"),
                );
                1
            })
        };
        match name.as_str() {
            "queue" => self.queue = number(MOST_WAITING) as usize,
            "deferred" => {
                self.deferred = number(MOST_WAITING) as usize;
                self.sets_deferred = true;
            }
            "steps" => self.steps = number(u32::MAX),
            "typestate" | "diagram" | "trace" if setting.len() > 1 => {
                errors.error(
                    site,
                    format!("`{name}` takes no value"),
                    format!("write `#[fsm({name})]`"),
                );
            }
            "typestate" => self.typestate = Some(span),
            "diagram" => self.diagram = true,
            "trace" => self.trace = Some(span),
            "observer" if value.is_empty() => {
                errors.error(
                    site,
                    "`observer` needs the name of some context or machine data",
                    "write `#[fsm(observer = log)]`",
                );
            }
            "observer" => self.observer = Some(value.to_vec()),
            _ => {
                let help = suggest(&name, KNOWN, format!("use {}", one_of(KNOWN)));
                errors.error(span, format!("unknown setting `{name}`"), help);
            }
        }
    }
}
