//! Formatting seeded random charts, with random white space and comments between their tokens.

use fastrand::Rng;
use fsm_oracle::{Features, generate};
use proc_macro2::{Spacing, TokenStream, TokenTree};

use crate::Folder;

/// Writes tokens back with noise, and numbers each comment.
struct Scrambler {
    rng: Rng,
    text: String,
    comments: usize,
    /// One gap in this many has a line break, and one in this many a comment.
    rarity: (u32, u32),
}

impl Scrambler {
    fn tokens(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => {
                    let brackets = group.to_string();
                    self.text += &brackets[..1];
                    self.gap();
                    self.tokens(group.stream());
                    self.text += &brackets[brackets.len() - 1..];
                }
                TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint => {
                    self.text.push(punct.as_char());
                    continue;
                }
                other => self.text += &other.to_string(),
            }
            self.gap();
        }
    }

    fn gap(&mut self) {
        self.space();
        if self.rng.u32(..self.rarity.1) == 0 {
            let forms = ["// note#.\n", "/* note#. */", "/* /* } */ note#.\n   \" */"];
            self.text += &self.rng.choice(forms).unwrap().replace('#', &self.comments.to_string());
            self.comments += 1;
            self.space();
        }
    }

    fn space(&mut self) {
        let breaks = self.rng.u32(..self.rarity.0) == 0;
        let choices = if breaks { ["\n", "\n\n\n  ", "\n\t     "] } else { [" ", " ", "  "] };
        self.text += self.rng.choice(choices).unwrap();
    }
}

fn tokens(source: &str) -> String {
    source.parse::<TokenStream>().unwrap().to_string().replace(' ', "")
}

#[test]
fn formatting_is_idempotent_and_keeps_tokens_and_comments() {
    let rarities = [(u32::MAX, u32::MAX), (60, u32::MAX), (6, u32::MAX), (40, 40), (10, 8)];
    for seed in 0..20 {
        let source = generate(seed, Features::all()).source();
        let rarity = rarities[seed as usize % rarities.len()];
        let mut scrambler =
            Scrambler { rng: Rng::with_seed(seed), text: String::new(), comments: 0, rarity };
        scrambler.tokens(source.parse().unwrap());
        let settings = format!("max_width = {}", [100, 60, 80][seed as usize % 3]);
        let folder = Folder::with(&[("m.rs", &scrambler.text), ("rustfmt.toml", &settings)]);
        folder.run("fmt m.rs").expect(0, "Formatted m.rs");
        let formatted = folder.read("m.rs");
        assert_eq!(tokens(&formatted), tokens(&source), "seed {seed}");
        let comments = formatted.split("note").skip(1).map(|rest| rest.split('.').next().unwrap());
        assert!(
            comments.map(|n| n.parse::<usize>().unwrap()).eq(0..scrambler.comments),
            "seed {seed}"
        );
        let again = folder.run("fmt --check m.rs");
        assert_eq!(again.code, 0, "seed {seed}:\n{}{}", again.err, again.out);
    }
}
