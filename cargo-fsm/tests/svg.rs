//! SVG, drawn by the real Graphviz: `cargo test -p cargo-fsm --test svg`.

#[path = "tool/charts/mod.rs"]
mod charts;
#[path = "tool/folder.rs"]
mod folder;

use charts::{AWKWARD, CONDITIONS, DOOR};
use folder::Folder;

#[test]
fn code_stays_text_in_svg() {
    let svg = Folder::with(&[("m.rs", AWKWARD)]).run("diagram m.rs --format svg").expect(0, "");
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&svg, options).unwrap();
    let lines = document.descendants().filter(|node| node.has_tag_name("text"));
    let words: Vec<_> =
        lines.filter_map(|node| node.text()).flat_map(str::split_whitespace).collect();
    let shown = words.join(" ");
    for text in CONDITIONS.into_iter().chain(["Größe", "状態"]) {
        assert!(shown.contains(text), "{text} is not in {shown}");
    }
}

#[test]
fn a_stale_picture_is_found_without_graphviz() {
    let folder = Folder::with(&[("m.rs", DOOR)]);
    let without_graphviz =
        |arguments| folder.run_with(arguments, &[("GRAPHVIZ_DOT", "no-such-dot")]);
    without_graphviz("diagram m.rs -o d/door.svg").expect(101, "SVG needs Graphviz");
    without_graphviz("diagram m.rs -o d/door.svg --check").expect(1, "could not read");
    folder.run("diagram m.rs -o d/door.svg").expect(0, "Wrote d/door.svg");
    folder.write("d/door.svg", folder.read("d/door.svg").replace('\n', "\r\n"));
    without_graphviz("diagram m.rs -o d/door.svg --check").expect(0, "");
    folder.write("m.rs", DOOR.replace("key()", "card()"));
    without_graphviz("diagram m.rs -o d/door.svg --check").expect(1, "out of date");
}
