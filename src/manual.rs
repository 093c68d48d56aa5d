//! The manual. Start with the [`tutorial`]; [`language`] is the reference.
//!
//! These modules hold only text, and cannot be imported.

macro_rules! pages {
    ($($(#[$attribute:meta])* $module:ident: $file:literal,)*) => {$(
        $(#[$attribute])*
        #[cfg_attr(not(doctest), doc = include_str!("links.md"))]
        #[doc = include_str!(concat!("../docs/", $file))]
        pub mod $module {}
    )*};
}

pages! {
    architecture: "architecture.md",
    async_and_errors: "async-and-errors.md",
    // Its examples need Bevy, so `fsm-bevy` tests them.
    #[cfg(not(doctest))]
    bevy: "bevy.md",
    cargo_fsm: "cargo-fsm.md",
    crowds: "crowds.md",
    designer_rules: "designer-rules.md",
    diagrams: "diagrams.md",
    editor: "editor.md",
    embedding: "embedding.md",
    errors: "errors.md",
    // Its code blocks are excerpts, which need not parse.
    #[allow(rustdoc::invalid_rust_codeblocks)]
    generated_code: "generated-code.md",
    // The documentation of `fsm!` is this page too, and its examples are tested there.
    #[cfg(not(doctest))]
    language: "language.md",
    messages: "messages.md",
    performance: "performance.md",
    proofs: "proofs.md",
    saving: "saving.md",
    tracing: "tracing.md",
    tutorial: "tutorial.md",
    typestate: "typestate.md",
}
