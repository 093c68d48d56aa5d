//! Which files and calls are read.

use crate::{Folder, Run};

pub fn chart(name: &str) -> String {
    format!("fsm! {{ machine {name} {{ state A; }} }}\n")
}

pub fn machines(run: Run) -> Vec<String> {
    let out = run.expect(0, "");
    let titles = out.lines().filter_map(|line| line.strip_prefix("title: "));
    let mut names: Vec<_> = titles.map(|title| title.replace('"', "")).collect();
    names.sort();
    names
}

pub fn manifest(name: &str) -> String {
    format!("[package]\nname = \"{name}\"\nedition = \"2021\"\n")
}

#[test]
fn a_package_is_its_targets_and_their_modules() {
    let root = r#"
        mod flat; pub(crate) mod r#loop; mod generated;
        mod inline { mod inner; #[path = "other.rs"] mod renamed; }
        #[cfg_attr(unix, path = "sys/unix.rs")] mod sys;
        #[path = "lib.rs"] mod again;
        fn f() { include!("../shared/part.in"); }
    "#;
    let folder = Folder::with(&[
        ("Cargo.toml", &(manifest("farm") + "[workspace]\nmembers = [\"barn\"]\n")),
        ("src/lib.rs", root),
        ("src/flat.rs", "mod below;"),
        ("src/flat/below.rs", &chart("A")),
        ("src/loop/mod.rs", &chart("B")),
        ("src/inline/inner.rs", &chart("C")),
        ("src/inline/other.rs", &chart("D")),
        ("src/sys/unix.rs", &chart("E")),
        ("shared/part.in", &chart("F")),
        ("examples/demo.rs", &chart("G")),
        ("tests/ui/broken.rs", "fsm! { machine"),
        ("barn/Cargo.toml", &manifest("barn")),
        ("barn/src/main.rs", &chart("H")),
    ]);
    assert_eq!(machines(folder.run("diagram")).concat(), "ABCDEFG");
    assert_eq!(machines(folder.run("diagram --workspace")).concat(), "ABCDEFGH");
    assert_eq!(machines(folder.run("diagram -p barn")), ["H"]);
    assert_eq!(machines(folder.run("diagram --manifest-path barn/Cargo.toml")), ["H"]);
    folder.run("check -p silo").expect(101, "package `silo` is not in the workspace");
    folder.run("check --manifest-path no/Cargo.toml").expect(101, "does not exist");
}

#[test]
fn a_folder_is_its_rust_files_without_build_output() {
    let folder = Folder::with(&[
        ("a/b c/one.rs", &chart("A")),
        ("notes.txt", &chart("B")),
        (".git/x.rs", &chart("C")),
        ("target/CACHEDIR.TAG", ""),
        ("target/x.rs", &chart("D")),
    ]);
    assert_eq!(machines(folder.run("diagram . a")), ["A"]);
    assert_eq!(machines(folder.run("diagram notes.txt")), ["B"]);
}

#[test]
fn only_real_calls_are_charts() {
    let source = r#"
        ::fsm::fsm!(machine A { state S; });
        fn f() { fsm![machine B { state S; } machine C { state S; }]; }
        macro_rules! fixed { () => { fsm! { machine D { state S; } } } }
        macro_rules! template { ($name:ident) => { fsm! { machine $name { state S; } } } }
        fn g() { quote! { fsm! { machine #name {} } }; "fsm! { machine E {} }"; }
        // fsm! { machine F {} }
        /// fsm! { machine G {} }
        not_fsm! { machine H {} }
    "#;
    assert_eq!(machines(Folder::with(&[("m.rs", source)]).run("diagram m.rs")).concat(), "ABCD");
}

#[test]
fn a_renamed_macro_is_followed_from_file_to_file() {
    let folder = Folder::with(&[
        ("a.rs", "chart! { machine A { state S; } } fn f() { chart!(bars, 3); }"),
        ("prelude.rs", "pub use fsm::{Machine, fsm as chart};"),
    ]);
    assert_eq!(machines(folder.run("diagram .")), ["A"]);
    folder.write("a.rs", "chart! { machine  A { state S; } }");
    folder.run("fmt .").expect(0, "");
    assert_eq!(folder.read("a.rs"), "chart! { machine A { state S; } }");
}
