//! What rustfmt is told to leave alone, `cargo fsm fmt` leaves alone.

use crate::Folder;
use crate::finding::manifest;

const UNTIDY: &str = "fsm! { machine  M { state A; } }\n";

/// Which of `a`, `a::b` and `c` the command changes, given the crate's root and the start of `a`.
fn changed(command: &str, lib: &str, a: &str) -> String {
    let folder = Folder::with(&[
        ("Cargo.toml", &manifest("farm")),
        ("src/lib.rs", lib),
        ("src/a.rs", &format!("{a} mod b; {UNTIDY}")),
        ("src/a/b.rs", UNTIDY),
        ("src/c.rs", UNTIDY),
    ]);
    folder.run("check").expect(0, "3 machines");
    folder.run(command).expect(0, "");
    let files = [("a", "src/a.rs"), ("b", "src/a/b.rs"), ("c", "src/c.rs")];
    let changed = files.into_iter().filter(|(_, path)| !folder.read(path).contains(UNTIDY));
    changed.map(|(name, _)| name).collect()
}

#[test]
fn a_skipped_module_is_left_alone_with_its_children() {
    for skip in [
        "rustfmt::skip",
        "cfg_attr(rustfmt, rustfmt_skip)",
        "cfg_attr(any(), rustfmt::skip)",
        "rustfmt::skip::macros(html, fsm)",
    ] {
        assert_eq!(changed("fmt", &format!("#[{skip}] pub mod a; mod c;"), ""), "c", "{skip}");
        assert_eq!(changed("fmt", "mod a; mod c;", &format!("#![{skip}]")), "c", "{skip}");
    }
    assert_eq!(changed("fmt", "#![rustfmt::skip::macros(fsm)] mod a; mod c;", ""), "");
    assert_eq!(changed("fmt", "#[rustfmt::skip::macros(html)] mod a; mod c;", ""), "abc");
}

#[test]
fn a_folder_keeps_its_skips_and_a_file_named_alone_is_formatted() {
    let lib = "#[rustfmt::skip] mod a; mod c;";
    assert_eq!(changed("fmt src", lib, ""), "c");
    assert_eq!(changed("fmt src/a.rs", lib, ""), "a");
}

#[track_caller]
fn is_left_alone(settings: &str, source: &str) -> bool {
    let folder = Folder::with(&[("src/m.rs", source), ("rustfmt.toml", settings)]);
    folder.run("fmt src/m.rs").expect(0, "");
    folder.read("src/m.rs") == source
}

#[test]
fn formatting_can_be_switched_off() {
    assert!(is_left_alone("disable_all_formatting = true", UNTIDY));
    assert!(!is_left_alone("disable_all_formatting = false", UNTIDY));
}

#[test]
fn a_file_that_rustfmt_cannot_parse_is_not_taken_for_an_ignored_one() {
    assert!(!is_left_alone("", &format!("let let; {UNTIDY}")));
}

#[test]
fn a_skip_covers_a_whole_statement_and_a_machine() {
    let branches = format!("fn f() {{ #[rustfmt::skip] let a = if b {{}} else {{ {UNTIDY} }}; }}");
    assert!(is_left_alone("", &branches));
    assert!(is_left_alone("", "fsm! { #[rustfmt::skip] machine  M { state A; } }"));
}

#[test]
fn a_skipped_macro_keeps_its_layout_inside_a_chart() {
    let chart = "fsm! { machine M { state A { enter { grid!(1,0,  0,1) } } } }";
    assert!(is_left_alone("", &format!("#![rustfmt::skip::macros(grid)] {chart}")));
    assert!(!is_left_alone("", chart));
}

/// Only a nightly rustfmt takes `ignore`, so a script stands in for one that ignores `m.rs`.
#[test]
#[cfg(unix)]
fn a_file_that_rustfmt_ignores_is_left_alone() {
    use std::os::unix::fs::PermissionsExt;

    let script = "#!/bin/sh\ncase \"$*\" in *m.rs) ;; *) exec rustfmt \"$@\" ;; esac\n";
    let folder = Folder::with(&[("nightly", script), ("m.rs", UNTIDY), ("n.rs", UNTIDY)]);
    let nightly = folder.path("nightly");
    std::fs::set_permissions(&nightly, PermissionsExt::from_mode(0o755)).unwrap();
    folder.run_with("fmt .", &[("RUSTFMT", nightly.to_str().unwrap())]).expect(0, "");
    assert_eq!(folder.read("m.rs"), UNTIDY);
    assert_ne!(folder.read("n.rs"), UNTIDY);
}

#[test]
fn a_skipped_statement_in_a_chart_keeps_its_columns() {
    let chart = "fsm! {
    machine M {
        enter {
            #[rustfmt::skip]
            let turn = [
                 0,  1,
                -1,  0,
            ];
        }
    }
}";
    assert!(is_left_alone("", chart));
}
