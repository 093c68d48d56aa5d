//! `cargo fsm check`

use crate::Folder;

#[test]
fn errors_come_with_their_source() {
    let chart = "// é\nfsm! {\n    machine Tür {\n        state Öffen { always => Zuu; }\n        state Zu;\n    }\n}\n";
    let run = Folder::with(&[("door.rs", chart)]).run("check door.rs");
    let snippet = "\
 --> door.rs:4:33
  |
4 |         state Öffen { always => Zuu; }
  |                                 ^^^
  |
  = help: did you mean `Zu`?
";
    assert!(run.err.contains(snippet), "{}", run.err);
    run.expect(101, "1 error and 0 warnings");
}

#[test]
fn lints_fail_only_when_denied() {
    let chart = "fsm! { machine M { events { Go, Idle } state A { on Go => A; } } }";
    let folder = Folder::with(&[("m.rs", chart)]);
    folder.run("check m.rs").expect(0, "`Idle`");
    folder.run("check m.rs --deny-warnings").expect(101, "0 errors and 1 warning");
}

#[test]
fn a_failed_claim_is_an_error() {
    let chart =
        "fsm! { machine M { events { Go } assert never B; state A { on Go => B; } final B; } }";
    Folder::with(&[("m.rs", chart)]).run("check m.rs").expect(101, "Go");
}

#[test]
fn an_error_without_tokens_points_at_the_call() {
    Folder::with(&[("m.rs", "\n\nfsm! {}")]).run("check m.rs").expect(101, "m.rs:3:1");
}

#[test]
fn files_that_cannot_be_read_are_named_and_the_rest_are_checked() {
    let deep = format!("fsm! {}{}", "{".repeat(100_000), "}".repeat(100_000));
    let folder = Folder::with(&[
        ("open.rs", "fn f() { \"}"),
        ("deep.rs", &deep),
        ("z.rs", "fsm! { machine }"),
    ]);
    folder.write("latin.rs", b"// \xe9");
    let run = folder.run("check .");
    for message in [
        "open.rs:1:10",
        "more than 256 deep",
        "latin.rs`: stream did not contain valid UTF-8",
        "z.rs:1",
    ] {
        assert!(run.err.contains(message), "{message}: {}", run.err);
    }
    run.expect(101, "4 errors");
    folder.run("check gone.rs").expect(101, "could not read `gone.rs`");
}
