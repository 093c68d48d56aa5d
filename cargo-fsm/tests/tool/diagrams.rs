//! `cargo fsm diagram`, in the formats that need no other program.

use pulldown_cmark::{Event, Options, Parser};

use crate::Folder;
use crate::charts::{AWKWARD, CONDITIONS, DOOR};

fn draw(chart: &str, format: &str) -> String {
    Folder::with(&[("m.rs", chart)]).run(&format!("diagram m.rs --format {format}")).expect(0, "")
}

#[test]
fn each_kind_of_rule_is_drawn() {
    assert_eq!(draw(DOOR, "table"), include_str!("charts/door.md"));
    assert_eq!(draw(DOOR, "mermaid"), include_str!("charts/door.mmd"));
    assert_eq!(draw(DOOR, "dot"), include_str!("charts/door.dot"));
}

#[test]
fn code_stays_text_in_a_table() {
    let table = draw(AWKWARD, "table");
    let mut spans = Vec::new();
    for event in Parser::new_ext(&table, Options::ENABLE_TABLES) {
        match event {
            Event::Code(code) => spans.push(code.to_string()),
            Event::Html(_) | Event::InlineHtml(_) => panic!("{event:?} in {table}"),
            _ => {}
        }
    }
    for text in CONDITIONS.into_iter().chain(["状態", r#"on '"' | '<' | ';' | '|' | '{' | '`'"#])
    {
        assert!(spans.iter().any(|span| span == text), "{text} is not in {spans:#?}");
    }
}

#[test]
fn code_stays_text_in_mermaid() {
    let mermaid = draw(AWKWARD, "mermaid").replace("<br>", " ");
    let mut shown = String::new();
    for (_, label) in mermaid.lines().filter_map(|line| line.split_once(" : ")) {
        assert!(
            !label.contains("direction ") && !label.contains(|c| "\"<>&:*`[{%$\\".contains(c)),
            "{label}"
        );
        let mut parts = label.split('#');
        shown += parts.next().unwrap();
        for (code, rest) in parts.map(|part| part.split_once(';').unwrap()) {
            shown.push(char::from_u32(code.parse().unwrap()).unwrap());
            shown += rest;
        }
    }
    CONDITIONS.iter().for_each(|text| assert!(shown.contains(text), "{text} is not in {shown}"));
}

#[test]
fn machines_are_chosen_by_name_or_written_apart() {
    let folder = Folder::with(&[
        ("a.rs", DOOR),
        ("b.rs", AWKWARD),
        ("c.rs", &DOOR.replace("Stuck", "Wedged")),
    ]);
    folder.run("diagram . -o one.dot").expect(101, "Größe (./b.rs:3)");
    folder.run("diagram . -m Gate").expect(101, "no machine is named `Gate`");
    folder.run("diagram . -m Größe -o one.png").expect(101, "--format");
    folder.run("diagram . -m Größe -o one.dot").expect(0, "");
    assert!(folder.read("one.dot").starts_with("digraph \"Größe\""));
    folder.run("diagram . --out-dir all").expect(0, "");
    assert!(
        folder.read("all/Door.mmd").contains("Stuck")
            && folder.read("all/Door-2.mmd").contains("Wedged")
    );
    folder.run("diagram . --out-dir all --check").expect(0, "");
}

#[test]
fn a_chart_with_errors_is_not_drawn() {
    let folder =
        Folder::with(&[("m.rs", &DOOR.replace("=> Wide", "=> Wid")), ("n.rs", "fn main() {}")]);
    assert_eq!(folder.run("diagram m.rs").expect(101, "did you mean `Wide`?"), "");
    folder.run("diagram n.rs").expect(101, "found no `fsm!` chart");
}
