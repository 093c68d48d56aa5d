//! Holds the expansions of the examples, so that each change to generated code gets read.
//!
//! To accept a change: `INSTA_UPDATE=always cargo test -p fsm-compiler --test expansions`.

use fsm_compiler::lower::lower;
use fsm_compiler::{Reader, Tuning, passes};
use proc_macro2::TokenStream;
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

/// The chart that `docs/architecture.md` follows through the stages.
const LAMP: &str = "fsm! {
    machine Lamp {
        context log: &mut Log;
        events { Flip }

        region Light {
            state Off { on Flip => On; }
            state On { exit { log.dark() } on Flip => Off; }
        }
        region Meter { on Flip do { log.count() } }
    }
}";

/// One small chart for each feature that the examples lack.
const FEATURES: [(&str, &str); 6] = [
    (
        "async",
        "async machine Link {
            events { Dial }
            state Down { on Dial => Up do { connect().await } }
            final Up;
        }",
    ),
    (
        "embedding",
        "machine Vault {
            events: u8;
            state Locked = Keypad(1234) { done Accepted => Open; }
            final Open;
        }",
    ),
    (
        "saving",
        "#[derive(serde::Serialize, serde::Deserialize)]
        machine Oven {
            clock dt: u32;
            state Cold { when is_lit() => Hot(200); }
            state Hot(degrees: u16) { after 60 => Cold; }
        }",
    ),
    (
        "typestate",
        "#[fsm(typestate)]
        machine Door {
            events { Open, Close }
            state Shut { on Open => Ajar; }
            state Ajar { on Close => Shut; }
        }",
    ),
    (
        "defer",
        "machine Printer {
            events { Print, Warm }
            state Cold { defer Print; on Print; on Warm => Ready; }
            state Ready { on Print => Cold; }
        }",
    ),
    (
        "interleaved_regions",
        "machine Pair {
            events { Go }
            region Left { state A { exit { leave() } enter { arrive() } on Go => A; } }
            region Right { state B { exit { leave() } on Go if ready() => B; } }
        }",
    ),
];

fn charts(source: &str) -> TokenStream {
    let mut items = syn::parse_file(source).unwrap().items.into_iter();
    let call =
        items.find_map(|item| if let syn::Item::Macro(call) = item { Some(call) } else { None });
    call.unwrap().mac.tokens
}

/// The program as it is lowered, and as it is emitted.
fn programs(source: &str) -> [String; 2] {
    let compiled = fsm_compiler::compile(charts(source)).remove(0);
    let chart = compiled.chart.unwrap();
    let mut emitted = compiled.program.unwrap();
    passes::prepare_for_emitting(&chart, &mut emitted, &Tuning::DEFAULT);
    [lower(&chart).to_text(&chart), emitted.to_text(&chart)]
}

fn expansion(source: &str) -> String {
    let charts = charts(source);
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
fn each_feature_expands_as_before() {
    for (name, chart) in FEATURES {
        let expansion = expansion(&format!("fsm! {{ {chart} }}"));
        assert!(!expansion.contains("compile_error"), "{expansion}");
        insta::assert_snapshot!(name, expansion);
    }
}

#[test]
fn the_programs_are_as_before() {
    for (name, source) in [("lamp", LAMP), ("soldier", SOLDIER), ("turnstile", TURNSTILE)] {
        let [lowered, emitted] = programs(source);
        insta::assert_snapshot!(format!("{name}_lowered"), lowered);
        insta::assert_snapshot!(format!("{name}_after_passes"), emitted);
    }
}

#[test]
fn states_that_go_back_share_the_code_for_it() {
    let size = |count: usize| {
        let rules = (0..count).map(|index| format!("when is({index}) => S{index};"));
        let states = (0..count).map(|index| format!("state S{index} {{ then => previous; }}"));
        let items: String = rules.chain(states).collect();
        programs(&format!("fsm! {{ machine M {{ {items} }} }}"))[1].lines().count()
    };
    assert!(size(80) <= 5 * size(20));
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
    let sources = [SHEEP, SOLDIER, TURNSTILE, LAMP]
        .map(|source| squeezed(&[source, &expansion(source), &programs(source).concat()].concat()));
    let pages = [
        include_str!("../../README.md"),
        include_str!("../../docs/generated-code.md"),
        include_str!("../../docs/architecture.md"),
    ];
    for page in pages {
        let page = page.replace("```text,program", "```rust,ignore");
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
