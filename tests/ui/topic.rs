//! One file of `errors/`: its cases, their fixes and the messages that they get.

use std::ops::Range;
use std::path::PathBuf;

pub struct Topic {
    pub path: PathBuf,
    pub title: String,
    pub introduction: String,
    pub paragraphs: Vec<Paragraph>,
}

pub struct Paragraph {
    /// Counted from 1, as rustc does.
    pub lines: Range<usize>,
    pub written: String,
    /// The same as `written`, unless this is a case.
    pub mended: String,
}

pub struct Message {
    pub line: usize,
    /// Its heading, its help and the label under the user's token.
    pub text: Vec<String>,
}

impl Topic {
    pub fn read(path: PathBuf) -> Self {
        let source = crate::read(&path);
        let mut docs = source.lines().map_while(|line| line.strip_prefix("//!")).map(str::trim);
        let title = docs.next().expect("a topic starts with `//! Title`").to_owned();
        let introduction = docs.collect::<Vec<_>>().join("\n").trim().to_owned();
        let mut next_line = 1;
        let paragraphs = source.split("\n\n").map(|text| {
            let paragraph = Paragraph::new(text, next_line);
            next_line = paragraph.lines.end + 1;
            paragraph
        });
        Self { path, title, introduction, paragraphs: paragraphs.collect() }
    }

    pub fn mended(&self) -> String {
        self.paragraphs.iter().map(|paragraph| paragraph.mended.as_str()).collect()
    }

    pub fn messages(&self) -> Vec<Message> {
        let output = format!("\n{}", crate::read(self.path.with_extension("stderr")));
        let output = output.replace("\nerror", "\0error").replace("\nwarning", "\0warning");
        output.split('\0').skip(1).map(Message::new).collect()
    }
}

impl Paragraph {
    fn new(text: &str, first_line: usize) -> Self {
        let (mut written, mut fixes) = (String::new(), Vec::new());
        for line in text.lines() {
            match line.trim().strip_prefix("// fix: `").and_then(|fix| fix.strip_suffix('`')) {
                Some(fix) => fixes.push(fix.split_once("` -> `").expect("a fix has an arrow")),
                None if fixes.is_empty() => written.extend([line, "\n"]),
                None => panic!("a blank line must follow the fixes of\n{written}"),
            }
        }
        let mended = fixes.into_iter().fold(written.clone(), |text, (old, new)| {
            assert_eq!(text.matches(old).count(), 1, "`{old}` must occur once in\n{text}");
            text.replace(old, new)
        });
        Self { lines: first_line..first_line + text.lines().count(), written, mended }
    }

    pub fn is_case(&self) -> bool {
        self.written != self.mended
    }
}

impl Message {
    fn new(output: &str) -> Self {
        let (heading, rest) = output.split_once("--> ").expect("a message has a place");
        let line = rest.split(':').nth(1).and_then(|line| line.parse().ok());
        let mut marks = rest.lines().filter_map(|line| line.trim().strip_prefix('|'));
        let mismatch =
            marks.clone().find(|mark| mark.contains("expected") && mark.contains("found"));
        let label = mismatch.or_else(|| marks.find(|mark| mark.contains('^')));
        let label = label.map(|mark| mark.trim_start_matches([' ', '^', '-', '|', '_']));
        // rustc indents the later lines of a heading to stand under its first word.
        let margin = heading.find(": ").map_or(0, |colon| colon + 2);
        let mut lines = heading.trim_end().lines();
        let first = lines.next().map(str::to_owned);
        let later = lines.map(|line| line.get(margin..).unwrap_or_default());
        let later = later.chain(label).filter(|line| !line.is_empty());
        Self {
            line: line.unwrap_or_else(|| panic!("this points outside its file:\n{output}")),
            text: first.into_iter().chain(later.map(|line| format!("  {line}"))).collect(),
        }
    }
}
