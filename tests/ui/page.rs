//! Writes `docs/errors.md`.

use std::collections::{BTreeSet, HashSet};

use crate::topic::{Message, Paragraph, Topic};

const OPENING: &str = "\
# Errors and lints

<!-- Written from tests/ui/errors by `TRYBUILD=overwrite cargo test --test ui`. -->

Search this page for the words of your message. Each entry is a message, a chart that gets it
(`-`) and the fix (`+`). The charts stand inside `fsm! { … }`, and `go()` is any condition.

";

pub fn write(topics: &[Topic]) -> String {
    let links = topics.iter().map(|Topic { title, .. }| {
        let anchor = title.to_lowercase().replace(' ', "-").replace([',', '`', '!'], "");
        format!("- [{title}](#{anchor})\n")
    });
    let parts = [OPENING.to_owned()].into_iter().chain(links).chain(topics.iter().map(section));
    link_by_label(&parts.collect::<String>())
}

/// Turns `[text](proofs.md)` into `[text][proofs.md]`, so that rustdoc can give it another target.
fn link_by_label(page: &str) -> String {
    let targets: BTreeSet<_> = page
        .split("](")
        .skip(1)
        .filter_map(|rest| Some(rest.split_once(')')?.0))
        .filter(|target| target.contains(".md") && !target.contains("://"))
        .collect();
    let mut page = format!("{page}\n");
    for target in targets {
        page = page.replace(&format!("]({target})"), &format!("][{target}]"));
        page += &format!("[{target}]: {target}\n");
    }
    page
}

fn section(topic: &Topic) -> String {
    let (path, mut messages) = (topic.path.display(), topic.messages());
    let cases = topic.paragraphs.iter().filter(|paragraph| paragraph.is_case()).map(|case| {
        let own: Vec<_> =
            messages.extract_if(.., |found| case.lines.contains(&found.line)).collect();
        assert!(!own.is_empty(), "{path}:{} gets no message", case.lines.start);
        entry(case, &own)
    });
    let entries = cases.collect::<Vec<_>>().join("\n");
    if let Some(stray) = messages.first() {
        panic!("{path}:{} gets a message, but is not a case with a fix", stray.line);
    }
    let heading = format!("## {}\n\n{}", topic.title, topic.introduction);
    format!("\n{}\n\n```diff\n{entries}```\n", heading.trim_end())
}

fn entry(case: &Paragraph, messages: &[Message]) -> String {
    let margin = case.written.len() - case.written.trim_start().len();
    let mut headings = HashSet::new();
    let distinct = messages.iter().filter(|message| headings.insert(&message.text[0]));
    let mut lines: Vec<_> = distinct.flat_map(|message| &message.text).cloned().collect();
    for (written, mended) in case.written.lines().zip(case.mended.lines()) {
        let same = written.chars().zip(mended.chars()).take_while(|(a, b)| a == b).count();
        let shown = |sign, line: &str| {
            format!("{sign}   {}", &shortened(line, same)[margin..]).trim_end().to_owned()
        };
        if written == mended {
            lines.push(shown(' ', written));
        } else {
            lines.push(shown('-', written));
            lines.extend((!mended.trim().is_empty()).then(|| shown('+', mended)));
        }
    }
    lines.join("\n") + "\n"
}

/// A chart that passes a limit is too long to show whole, so this keeps its start and its fix.
fn shortened(line: &str, fix: usize) -> String {
    if line.len() <= 120 {
        return line.to_owned();
    }
    let part = |start, length| line.chars().skip(start).take(length).collect::<String>();
    format!("{} … {} …", part(0, 40), part(fix.saturating_sub(10), 30))
}
