//! `cargo fsm fmt`

use crate::Folder;

const MESSY: &str = include_str!("charts/messy.txt");
const TIDY: &str = include_str!("charts/tidy.txt");

/// Also checks that formatting again would change nothing.
#[track_caller]
fn formatted_with(settings: &str, source: &str) -> String {
    let folder = Folder::with(&[("src/m.rs", source), ("rustfmt.toml", settings)]);
    folder.run("fmt src/m.rs").expect(0, "");
    folder.run("fmt --check src/m.rs").expect(0, "");
    folder.read("src/m.rs")
}

#[track_caller]
fn formatted(source: &str) -> String {
    formatted_with("", source)
}

#[test]
fn every_part_of_the_language_is_laid_out() {
    assert_eq!(formatted(MESSY), TIDY);
}

#[test]
fn line_endings_and_a_byte_order_mark_are_kept() {
    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(formatted(&as_on_windows(MESSY)), as_on_windows(TIDY));
    let mixed = TIDY.replace(";\n", ";\r\n");
    assert_eq!(formatted(&mixed), mixed);
}

#[test]
fn nothing_outside_the_macro_is_touched() {
    let file = |chart| format!("use  a ;\t\r\nfn  f( ){{\n  fsm !  {chart} ;let x=1;}}  ");
    assert_eq!(formatted(&file("{machine M{state A;}}")), file("{ machine M { state A; } }"));
}

#[test]
fn the_settings_of_rustfmt_apply() {
    let source =
        "fsm! {\nmachine M { state A { enter { if a { first_call(); second_call(); } } } }\n}";
    let tabs = "fsm! {\n\tmachine M {\n\t\tstate A {\n\t\t\tenter {\n\t\t\t\tif a {\n\t\t\t\t\tfirst_call();\n\t\t\t\t\tsecond_call();\n\t\t\t\t}\n\t\t\t}\n\t\t}\n\t}\n}";
    assert_eq!(formatted_with("max_width = 50\nhard_tabs = true", source), tabs);
    assert_eq!(formatted_with("max_width = 44\ntab_spaces = 2", source), tabs.replace('\t', "  "));
}

#[test]
fn what_rustfmt_gives_up_on_does_not_drift() {
    let long = "x".repeat(120);
    let source = format!(
        "fsm! {{
    machine M {{
        when first()
            && elapsed!( /* a
 b */
            )
                >= 250ms
            => A;
        on B // why
            | C
            => A;
        enter {{
            log(
                a.b(\"{long}\").c(),
                    1,
            );
            table! {{
                a => b;
                    c => d;
            }}
        }}
    }}
}}"
    );
    assert_eq!(formatted(&source), source);
}

#[test]
fn a_skipped_call_is_left_alone() {
    let source = "#[rustfmt::skip]\nfsm::fsm!{machine  A{state}}\n#[rustfmt::skip]\nfn f() { g(); fsm!{ machine  B{} } }\nfsm!{machine C{}}";
    assert_eq!(formatted(source), source.replace("{machine C{}}", "{ machine C {} }"));
}

#[test]
fn check_shows_the_changes_and_writes_nothing() {
    let source = "fsm! { machine  M {} }\n";
    let folder = Folder::with(&[("m.rs", source)]);
    let diff = folder.run("fmt --check m.rs").expect(1, "");
    assert!(diff.ends_with("-fsm! { machine  M {} }\n+fsm! { machine M {} }\n"), "{diff}");
    assert_eq!(folder.read("m.rs"), source);
}

#[test]
fn a_file_that_cannot_be_parsed_is_left_as_it_was() {
    let good = "fsm! {machine  Good{state A{enter{a}}}}\n";
    for (bad, message) in [
        ("fsm! { machine M { state A { on Go -> A; } } }", "expected `=>`"),
        (
            "fsm! { machine M { state A { enter { b } exit { let = ; } update { c } } } }",
            "bad.rs:2:47",
        ),
        ("fn f() {", "cannot be read as Rust"),
    ] {
        let source = format!("{good}{bad}");
        let folder = Folder::with(&[("bad.rs", &source), ("good.rs", good)]);
        folder.run("fmt bad.rs good.rs").expect(101, message);
        assert_eq!(folder.read("bad.rs"), source);
        assert_ne!(folder.read("good.rs"), good);
    }
}

#[test]
fn trouble_with_rustfmt_is_named() {
    let folder = Folder::with(&[("m.rs", "fsm! { machine M {} }")]);
    let missing = folder.run_with("fmt m.rs", &[("RUSTFMT", "no-such-rustfmt")]);
    missing.expect(101, "rustup component add rustfmt");
    folder.write("rustfmt.toml", "max_width = wide");
    folder.run("fmt m.rs").expect(101, "rustfmt failed");
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_loses_nothing() {
    let source = "fsm! { machine  M {} }\n";
    let folder = Folder::with(&[("m.rs", source)]);
    let without_room = r#"trap "" XFSZ; ulimit -f 0; "$0" fsm fmt "$1""#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", without_room, env!("CARGO_BIN_EXE_cargo-fsm")]).arg(folder.path("m.rs"));
    let complaint = String::from_utf8(shell.output().unwrap().stderr).unwrap();
    assert!(complaint.contains("could not write"), "{complaint}");
    assert_eq!(folder.read("m.rs"), source);
}

#[test]
#[cfg(unix)]
fn a_linked_file_is_formatted_where_it_lies() {
    let folder = Folder::with(&[("m.rs", "fsm! { machine  M {} }\n")]);
    std::os::unix::fs::symlink("m.rs", folder.path("link.rs")).unwrap();
    folder.run("fmt link.rs").expect(0, "Formatted");
    assert_eq!(folder.read("m.rs"), "fsm! { machine M {} }\n");
}
