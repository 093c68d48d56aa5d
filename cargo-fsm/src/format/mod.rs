//! Lays out charts. It chooses the white space between a file's own tokens, and nothing else.
//!
//! The compiler's parser says which tokens are plain Rust (`fragments`). `outline` groups the rest
//! into items, `rustfmt` and `align` find each fragment's white space, and `printer` breaks lines.

mod align;
mod exempt;
mod fragments;
mod outline;
mod printer;
mod rustfmt;

use anyhow::{Context, Result, ensure};

use crate::report::Problem;
use crate::source::{SourceFile, Tokens};
use outline::Outliner;
use printer::Printer;
use rustfmt::Rustfmt;

/// rustfmt can need a second look at an oddly placed comment.
const MOST_PASSES: usize = 5;

/// The new text of a file, or what keeps its charts from being read.
pub fn format(file: &SourceFile) -> Result<Result<String, Vec<Problem>>> {
    if file.calls.iter().all(|call| call.keeps_layout) || exempt::is_exempt(file)? {
        return Ok(Ok(file.text.clone()));
    }
    let rustfmt = Rustfmt::configured_for(file)?;
    let mut text = match pass(file, &rustfmt)? {
        Ok(text) if text != file.text => text,
        other => return Ok(other),
    };
    let bug = || {
        format!(
            "could not format `{}` without changing its meaning; this is a bug in cargo-fsm",
            file.name()
        )
    };
    for _ in 1..MOST_PASSES {
        let changed = file.with_text(text.clone()).with_context(bug)?;
        text = pass(&changed, &rustfmt)?.ok().with_context(bug)?;
        if text == changed.text {
            break;
        }
    }
    let [old, new] = [&file.text, &text].map(|text| Tokens::parse(text).as_ref().map(texts));
    ensure!(old == new, bug());
    Ok(Ok(text))
}

fn pass(file: &SourceFile, rustfmt: &Rustfmt<'_>) -> Result<Result<String, Vec<Problem>>> {
    let tokens = Tokens::parse(&file.text).context("the file is not Rust")?;
    let (mut outliner, mut charts, mut problems) = (Outliner::new(&tokens), Vec::new(), Vec::new());
    for call in file.calls.iter().filter(|call| !call.keeps_layout) {
        match fsm_compiler::syntax::read(call.body.stream()) {
            Ok(machines) => {
                let open = tokens.at(call.body.span().byte_range().start);
                let depth =
                    rustfmt.style.width(tokens.indentation(open)) / rustfmt.style.tab_spaces;
                charts.push(outliner.call(open, &fragments::of(&machines), depth));
            }
            Err(errors) => problems.extend(errors.iter().map(|error| Problem::of(error, call))),
        }
    }
    if !problems.is_empty() {
        return Ok(Err(problems));
    }
    let layouts = match rustfmt.lay_out(&tokens, &outliner.fragments)? {
        Ok(layouts) => layouts,
        Err(problem) => return Ok(Err(vec![problem])),
    };
    let mut printer = Printer::new(&tokens, &layouts, &rustfmt.style);
    charts.iter().for_each(|chart| printer.call(chart));
    Ok(Ok(printer.finish()))
}

fn texts<'a>(tokens: &Tokens<'a>) -> Vec<&'a str> {
    (0..tokens.len()).map(|index| tokens.text(index)).collect()
}
