//! Runs the built tool as cargo does, on files in a scratch folder.

mod charts;
mod checking;
mod diagrams;
mod finding;
mod folder;
mod formatting;
mod modules;
mod options;
mod random_charts;
mod skipping;

use folder::{Folder, Run};

#[test]
fn help_and_usage_errors_follow_cargo() {
    let folder = Folder::with(&[]);
    assert!(folder.run("--help").expect(0, "").contains("Usage: cargo fsm [OPTIONS] <COMMAND>"));
    assert!(folder.run("fmt -h").expect(0, "").contains("--manifest-path"));
    assert!(folder.run("--version").expect(0, "").starts_with("cargo-fsm 0."));
    folder.run("chek").expect(1, "'check'");
    folder.run("diagram --check").expect(1, "--output");
}
