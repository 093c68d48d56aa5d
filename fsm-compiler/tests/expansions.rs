//! Holds the expansions of the examples, so that each change to generated code gets read.
//!
//! To accept a change: `INSTA_UPDATE=always cargo test -p fsm-compiler --test expansions`.

use fsm_compiler::Reader;
use quote::quote;

const SHEEP: &str = include_str!("../../examples/sheep/sheep.rs");
const SOLDIER: &str = include_str!("../../examples/soldier/soldier.rs");
const TURNSTILE: &str = "fsm! {
    machine Turnstile {
        events { Coin, Push, Kick }

        state Locked { on Coin => Open; on Kick => Broken; }
        state Open { on Push => Locked; on Coin; on Kick => Broken; }
        final Broken;
    }
}";

fn expansion(source: &str) -> String {
    let charts = syn::parse_file(source).unwrap().items.into_iter().find_map(|item| match item {
        syn::Item::Macro(item) => Some(item.mac.tokens),
        _ => None,
    });
    let tokens = fsm_compiler::expand(quote!(::fsm; #charts), Reader::Rustc);
    prettyplease::unparse(&syn::parse2(tokens).unwrap())
}

#[test]
fn the_examples_expand_as_before() {
    insta::assert_snapshot!("sheep", expansion(SHEEP));
    insta::assert_snapshot!("soldier", expansion(SOLDIER));
    insta::assert_snapshot!("turnstile", expansion(TURNSTILE));
}

#[test]
fn the_rules_that_leave_regions_share_their_exits() {
    let regions = (0..20).map(|index| {
        format!(
            "region R{index} {{ state S{index} {{ exit {{ log() }} on Go if ready() => Out; }} }}"
        )
    });
    let regions: String = regions.collect();
    let chart =
        format!("fsm! {{ machine M {{ events {{ Go }} state In {{ {regions} }} final Out; }} }}");
    assert_eq!(expansion(&chart).matches("Self::exit_s7(").count(), 1);
}

/// Blocks that are fragments cannot be compiled as doc tests, so they are held to their sources.
#[test]
fn the_fragments_in_the_docs_are_quotations() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let sources =
        [SHEEP, SOLDIER, TURNSTILE].map(|source| squeezed(source) + &squeezed(&expansion(source)));
    for page in [include_str!("../../README.md"), include_str!("../../docs/generated-code.md")] {
        let fragments: Vec<_> = page
            .split("```rust,ignore")
            .skip(1)
            .flat_map(|rest| rest.split("```").next())
            .collect();
        assert!(!fragments.is_empty());
        for part in fragments.iter().flat_map(|fragment| fragment.split("// …")) {
            assert!(
                sources.iter().any(|source| source.contains(&squeezed(part))),
                "out of date:\n{part}"
            );
        }
    }
}
