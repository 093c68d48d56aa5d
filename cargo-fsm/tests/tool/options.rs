//! The options and settings that the tool shares with cargo.

use crate::Folder;
use crate::finding::{chart, machines, manifest};

fn workspace() -> Folder {
    let folder = Folder::with(&[("Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]\n")]);
    for (name, machine) in [("barn", "A"), ("byre", "B"), ("silo", "C")] {
        let manifest = manifest(name) + "version = \"1.2.3\"\n";
        folder.write(&format!("crates/{name}/Cargo.toml"), manifest);
        folder.write(&format!("crates/{name}/src/lib.rs"), chart(machine));
    }
    folder
}

#[test]
fn packages_are_named_as_in_cargo() {
    let folder = workspace();
    for (options, expected) in [
        ("-p barn@1.2.3", "A"),
        ("-p barn@1 -p silo:1.2", "AC"),
        ("-p b*", "AB"),
        ("--workspace --exclude barn@1.2", "BC"),
        ("--workspace --exclude b??? --exclude gone", "C"),
    ] {
        assert_eq!(machines(folder.run(&format!("diagram {options}"))).concat(), expected);
    }
    folder.run("check -p barn@2").expect(101, "`barn@2` is not in the workspace");
    folder.run("check -p z*").expect(101, "`z*` is not in the workspace");
    folder.run("check -p barn@x").expect(101, "`barn@x` does not name packages");
    folder.run("check --workspace --exclude gone").expect(0, "excluded package `gone`");
    folder.run("check --exclude barn").expect(1, "--workspace");
}

#[test]
#[cfg(unix)]
fn a_package_id_names_a_package() {
    let folder = workspace();
    let crates = folder.path("crates").canonicalize().unwrap();
    let id = format!("path+file://{}/byre#1.2.3", crates.display());
    assert_eq!(machines(folder.run(&format!("diagram -p {id}"))), ["B"]);
    folder.run("check -p file:///elsewhere/byre").expect(101, "is not in the workspace");
}

#[test]
fn options_for_builds_are_accepted_and_no_lock_file_is_made() {
    let folder = workspace();
    for options in ["", "--locked --offline", "--frozen", "--all-targets --all-features", "-F a"] {
        folder.run(&format!("check {options}")).expect(0, "3 machines");
    }
    folder.run("fmt crates --check --locked").expect(0, "");
    assert!(!folder.path("Cargo.lock").exists());
}

#[test]
fn quiet_hides_progress_and_not_problems() {
    let folder = workspace();
    assert_eq!(folder.run("check -q").err, "");
    assert_eq!(folder.run("--quiet diagram --out-dir pictures").err, "");
    let configured = [("CARGO_TERM_QUIET", "true")];
    assert_eq!(folder.run_with("check", &configured).err, "");
    folder.run_with("check -v", &configured).expect(0, "Reading");
    folder.write("m.rs", "fsm! { machine M { events { Idle } state A; } }");
    folder.run("check -q m.rs").expect(0, "`Idle`");
}

#[test]
fn the_option_for_colour_wins_over_the_variable() {
    let folder = Folder::with(&[("m.rs", &chart("A"))]);
    let is_coloured = |option: &str, variable| {
        let run =
            folder.run_with(&format!("check m.rs {option}"), &[("CARGO_TERM_COLOR", variable)]);
        run.err.contains('\u{1b}')
    };
    assert!(is_coloured("", "always"));
    assert!(is_coloured("--color always", "never"));
    assert!(!is_coloured("", "never"));
    assert!(!is_coloured("--color never", "always"));
}

#[test]
fn a_setting_for_builds_does_not_stop_the_tool() {
    let folder = workspace();
    folder.write(".cargo/config.toml", "build.jobs = 'default'");
    folder.run_with("check", &[("CARGO_TERM_COLOR", "always")]).expect(0, "\u{1b}");
}
