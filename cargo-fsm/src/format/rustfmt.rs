//! Has rustfmt lay out all the fragments of a file, in one run.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use unicode_width::UnicodeWidthStr;

use super::align::{COPIED, Gap, align, as_written, disguise};
use super::fragments::Sort;
use super::outline::Fragment;
use crate::program::RUSTFMT;
use crate::report::Problem;
use crate::source::{Skips, SourceFile, Tokens};

/// However deep a fragment lies, rustfmt gets this many columns, because it gives up on too few.
const LEAST_ROOM: usize = 50;

/// The settings of `rustfmt.toml` that charts follow too.
pub struct Style {
    pub max_width: usize,
    pub tab_spaces: usize,
    pub hard_tabs: bool,
}

impl Style {
    pub fn width(&self, text: &str) -> usize {
        text.split('\t').map(str::width).sum::<usize>()
            + text.matches('\t').count() * self.tab_spaces
    }
}

pub struct Rustfmt<'a> {
    /// Where it runs, and so finds its settings.
    folder: &'a Path,
    /// The `rustfmt::skip::…` attributes that cover the file's charts.
    header: String,
    pub style: Style,
}

impl<'a> Rustfmt<'a> {
    pub fn configured_for(file: &'a SourceFile) -> Result<Self> {
        let folder = file.folder();
        let settings = RUSTFMT
            .run(folder, &["--print-config", "current", "chart.rs"], "")?
            .map_err(|complaint| anyhow!("rustfmt failed: {complaint}"))?;
        let setting = |name: &str| {
            let value =
                settings.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(" = "));
            value.with_context(|| format!("rustfmt has no setting `{name}`"))
        };
        let style = Style {
            max_width: setting("max_width")?.parse()?,
            tab_spaces: setting("tab_spaces")?.parse::<usize>()?.max(1),
            hard_tabs: setting("hard_tabs")?.parse()?,
        };
        let mut skips = Skips::default();
        file.calls.iter().for_each(|call| skips.extend(&call.skips));
        Ok(Self { folder, header: skips.header(), style })
    }

    /// For each fragment, the gap before each of its tokens.
    pub fn lay_out(
        &self,
        tokens: &Tokens<'_>,
        fragments: &[Fragment],
    ) -> Result<Result<Vec<Vec<Gap>>, Problem>> {
        let items: Vec<_> = fragments.iter().map(|fragment| self.item(tokens, fragment)).collect();
        let text = match self.run(&items)? {
            Ok(text) => text,
            Err(complaint) => return self.blame(tokens, fragments, &items, complaint).map(Err),
        };
        let formatted = Tokens::parse(&text).context("rustfmt wrote something that is not Rust")?;
        let mut layouts = Vec::new();
        let mut module = (0..formatted.len()).find(|&at| formatted.text(at) == "mod").unwrap_or(0);
        for (fragment, item) in fragments.iter().zip(&items) {
            anyhow::ensure!(module + item.lead < formatted.len(), "rustfmt left out some code");
            let end = formatted.after(module + 2);
            let theirs = module + item.lead..end;
            layouts.push(align(tokens, fragment.tokens.clone(), &formatted, theirs, &self.style));
            module = end;
        }
        Ok(Ok(layouts))
    }

    fn run(&self, items: &[Item]) -> Result<Result<String, String>> {
        // Charts have `let` chains in every edition.
        let arguments = ["--edition=2024", "--color=never", "--config=hard_tabs=false"];
        let mut input = self.header.clone();
        input.extend(items.iter().map(|item| item.text.as_str()));
        RUSTFMT.run(self.folder, &arguments, &input)
    }

    /// Finds the first fragment that rustfmt refuses, by halving.
    fn blame(
        &self,
        tokens: &Tokens<'_>,
        fragments: &[Fragment],
        items: &[Item],
        mut complaint: String,
    ) -> Result<Problem> {
        self.run(&[])?.map_err(|complaint| anyhow!("rustfmt failed: {complaint}"))?;
        let mut suspects = 0..items.len();
        while suspects.len() > 1 {
            let middle = suspects.start.midpoint(suspects.end);
            match self.run(&items[suspects.start..middle])? {
                Ok(_) => suspects.start = middle,
                Err(text) => (suspects.end, complaint) = (middle, text),
            }
        }
        let culprit = &fragments.get(suspects.start).context("rustfmt failed")?.tokens;
        let bytes = tokens.bytes(culprit.start).start..tokens.bytes(culprit.end - 1).end;
        let reason = complaint.lines().find_map(|line| line.strip_prefix("error: "));
        let message = format!("rustfmt cannot read this\n{}", reason.unwrap_or(&complaint));
        Ok(Problem::error(bytes, message, "`cargo check` says more"))
    }

    /// A module in which the fragment stands as deep as it will in the chart.
    fn item(&self, tokens: &Tokens<'_>, fragment: &Fragment) -> Item {
        // The tokens of `before` stand apart, to be counted.
        let (before, after, own_depth) = match fragment.sort {
            Sort::Attribute => ("", "fn f() {}", 0),
            Sort::Block => ("fn f ( )", "", 0),
            Sort::Condition => ("fn f ( ) { match x { _ if", "=> {} } }", 2),
            Sort::Expression => ("fn f ( ) { x =", "; }", 1),
            Sort::Generics => ("fn f", "() {}", 0),
            Sort::Local => ("fn f ( ) {", "; }", 1),
            Sort::Pattern => ("fn f ( ) { match x {", "=> {} } }", 2),
            Sort::Type => ("type T =", ";", 0),
            Sort::Variant => ("enum E {", "}", 1),
            Sort::Where => ("fn f ( )", "{}", 0),
        };
        let Style { max_width, tab_spaces, .. } = self.style;
        let depth = fragment.depth.min(max_width.saturating_sub(LEAST_ROOM) / tab_spaces);
        let modules = depth.saturating_sub(own_depth).max(1);
        let mut text = format!("{}{before} ", "mod m {".repeat(modules));
        let gaps = as_written(tokens, fragment.tokens.clone(), &self.style);
        for (index, gap) in fragment.tokens.clone().zip(gaps) {
            match gap {
                Gap::None => {}
                Gap::Spaces(count) => text += &" ".repeat(count),
                Gap::Line { is_blank, indent } => {
                    text.extend([
                        if is_blank { "\n\n" } else { "\n" },
                        COPIED,
                        &" ".repeat(indent),
                    ]);
                }
            }
            text += disguise(tokens.text(index));
        }
        text += &format!(" {after}{}\n", "}".repeat(modules));
        Item { text, lead: 3 * modules + before.split_whitespace().count() }
    }
}

struct Item {
    text: String,
    /// How many tokens come before the fragment.
    lead: usize,
}
