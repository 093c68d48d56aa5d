//! The tool reads the files that rustc reads, under any configuration.

use std::collections::BTreeSet;
use std::process::Command;

use crate::Folder;
use crate::finding::manifest;

/// Every place where a module could be looked for holds a file, so a wrong turn shows too.
const FOLDERS: [&str; 10] = ["", "a/", "a/d/", "a/i/", "a/i/d/", "d/", "d/i/", "e/", "i/", "s/"];

/// `a` is the text of `src/a.rs`, and `lib` that of the crate's root.
#[track_caller]
fn agrees_with_rustc(lib: &str, a: &str) {
    let folder = Folder::with(&[
        ("Cargo.toml", &manifest("farm")),
        ("src/lib.rs", lib),
        ("src/a.rs", a),
        ("src/s/part.rs", "mod x;"),
    ]);
    for place in FOLDERS {
        for name in ["x", "y", "z"] {
            folder.write(&format!("src/{place}{name}.rs"), "");
        }
    }
    let real_path = |name: &str| folder.path(name).canonicalize().unwrap();

    let mut expected = BTreeSet::new();
    for configuration in ["none", "one", "two"] {
        let output = Command::new("rustc")
            .args(["src/lib.rs", "--crate-type=lib", "--emit=dep-info=-", "--cfg", configuration])
            .env("CARGO_MANIFEST_DIR", folder.path(""))
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let rules = String::from_utf8(output.stdout).unwrap();
        expected.extend(rules.lines().filter_map(|line| line.strip_suffix(':')).map(real_path));
    }

    let run = folder.run("check --verbose");
    let read = run.err.lines().filter_map(|line| line.trim().strip_prefix("Reading "));
    assert_eq!(read.map(real_path).collect::<BTreeSet<_>>(), expected, "{lib}\n{a}");
    run.expect(0, "");
}

#[test]
fn paths_under_any_configuration() {
    for a in [
        r#"#[cfg_attr(one, path = "y.rs")] mod x;"#,
        r#"#[cfg_attr(one, path = "y.rs")] #[cfg_attr(two, path = "z.rs")] pub(crate) mod x;"#,
        r#"#[cfg_attr(not(two), allow(unused), cfg_attr(one, path = "y.rs"))] mod x;"#,
        r#"#[cfg_attr(one, path = "y.rs")] #[path = "z.rs"] #[path = "x.rs"] mod x;"#,
        r#"#[cfg_attr(one, path = "d")] #[cfg_attr(two, path = "e")] mod i { mod x; }"#,
        r#"#[cfg_attr(path = "y.rs", allow(unused))] mod x;"#,
        r#"#[path = "y.rs"] mod y; mod x;"#,
    ] {
        agrees_with_rustc("mod a;", a);
    }
}

#[test]
fn inline_modules_and_blocks() {
    for a in [
        r#"mod i { #![path = "d"] mod x; }"#,
        r#"mod i { #[path = "d"] mod j { mod x; } #[path = "y.rs"] mod k; }"#,
        r#"fn f() { mod i { #[path = "x.rs"] mod x; } }"#,
        r#"const C: [u8; 1] = [{ #[path = "x.rs"] mod x; 0 }];"#,
        r#"#[path = "s/part.rs"] mod part;"#,
    ] {
        agrees_with_rustc("mod a;", a);
    }
}

#[test]
fn a_file_that_is_two_modules() {
    agrees_with_rustc(r#"mod a; #[path = "a.rs"] mod b;"#, "mod x;");
}

#[test]
fn included_files() {
    agrees_with_rustc("mod a;", r#"mod i { include!("s/part.rs",); }"#);
    let from_package = r#"include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/", "e/x.rs"));"#;
    agrees_with_rustc("mod a;", from_package);
}

#[test]
fn modules_that_macros_declare() {
    let pass = "macro_rules! pass { ($({ $($item:item)* })*) => { $($($item)*)* } } mod a;";
    agrees_with_rustc(pass, "pass!({ mod x; }); pass! { { mod y; } } pass![{ mod z; }];");
    let each = "macro_rules! each { ($($name:ident),*) => { $(pub mod $name;)* } }";
    agrees_with_rustc(&format!("{each} mod a;"), "each!(x, y);");
    agrees_with_rustc("#[macro_use] mod a; each!(z);", each);
    let at = "macro_rules! at { ($path:literal) => { #[path = $path] mod inner; } } mod a;";
    agrees_with_rustc(at, r#"at!("d/x.rs");"#);
    agrees_with_rustc("mod a;", "const C: &str = stringify!(mod x;);");
}

#[test]
fn a_broken_chart_beside_a_conditional_path_fails_the_check() {
    let folder = Folder::with(&[
        ("Cargo.toml", &manifest("farm")),
        ("src/lib.rs", r#"#[cfg_attr(windows, path = "win.rs")] mod sys;"#),
        ("src/win.rs", r#"#[path = "../src/lib.rs"] mod again;"#),
        ("src/sys.rs", "fsm! { machine M { state A { always => Gone; } } }"),
    ]);
    folder.run("check").expect(101, "found 1 error and");
}
