//! What can be said of a macro call without expanding it.

use syn::punctuated::Punctuated;
use syn::{Expr, Macro, Token};

/// The standard macros that evaluate their arguments and hide no `return`, `?` or `.await`.
const STANDARD: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "cfg",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "format_args",
    "matches",
    "panic",
    "print",
    "println",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

/// The name of a macro that looks like a standard one.
///
/// A `use` can give any macro such a name, so code that relies on this is checked by rustc.
pub fn standard_name(call: &Macro) -> Option<&'static str> {
    let segments: Vec<_> = call.path.segments.iter().map(|segment| &segment.ident).collect();
    let name = match segments[..] {
        [name] => name,
        [library, name] if ["std", "core", "alloc"].iter().any(|known| library == known) => name,
        _ => return None,
    };
    let name = name.to_string();
    STANDARD.iter().copied().find(|standard| *standard == name)
}

pub fn always_panics(standard_name: &str) -> bool {
    ["panic", "todo", "unimplemented", "unreachable"].contains(&standard_name)
}

/// The input of a standard macro, if it is a list of expressions.
pub fn arguments(call: &Macro, standard_name: &str) -> Option<Punctuated<Expr, Token![,]>> {
    // A pattern or a configuration can look like an expression that reads a variable.
    if ["matches", "cfg"].contains(&standard_name) {
        return None;
    }
    call.parse_body_with(Punctuated::parse_terminated).ok()
}

/// The variables that a format string could capture, as in `{name}` and `{:name$}`.
pub fn captured_names(literal: &str) -> impl Iterator<Item = &str> {
    let placeholders = literal.split('{').skip(1).filter_map(|rest| rest.split('}').next());
    placeholders.flat_map(|inside| inside.split(|c: char| !c.is_alphanumeric() && c != '_'))
}
