//! Asks the compiler, as a library, what a chart can do.

use fsm_compiler::Compiled;
use fsm_compiler::model::StateId;
use fsm_compiler::verify::configurations;
use fsm_oracle::model::Machine;
use fsm_oracle::{Fragment, Template};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::Configurations;

/// Runs the compiler on the tokens that `fsm!` gets when a `macro_rules!` has written the chart.
pub fn compile(chart: &Machine) -> Compiled {
    let Template { text, fragments } = chart.template();
    let compiled = fsm_compiler::compile(substitute(text.parse().unwrap(), &fragments)).remove(0);
    assert!(
        compiled.program.is_some(),
        "{}{:#?}",
        chart.source_with_macros(),
        compiled.diagnostics
    );
    compiled
}

/// Replaces each `$f0` with its fragment in an invisible group, as rustc does.
fn substitute(template: TokenStream, fragments: &[Fragment]) -> TokenStream {
    let mut tokens = template.into_iter();
    let mut output = TokenStream::new();
    while let Some(token) = tokens.next() {
        output.extend([match token {
            TokenTree::Punct(sigil) if sigil.as_char() == '$' => {
                let index: usize = tokens.next().unwrap().to_string()[1..].parse().unwrap();
                Group::new(Delimiter::None, fragments[index].text.parse().unwrap()).into()
            }
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), substitute(group.stream(), fragments)).into()
            }
            other => other,
        }]);
    }
    output
}

/// What the verifier allows of some states, having sliced away all that it can. `None` if that takes long.
pub fn allowed(
    compiled: &Compiled,
    watched: impl Iterator<Item = usize>,
) -> Option<Configurations> {
    const MOST_STEPS: usize = 300_000;
    let (chart, program) = (compiled.chart.as_ref()?, compiled.program.as_ref()?);
    let found =
        configurations(chart, program, &watched.map(StateId).collect::<Vec<_>>(), MOST_STEPS)
            .ok()?;
    Some(
        found.into_iter().map(|active| active.into_iter().map(|state| state.0).collect()).collect(),
    )
}
