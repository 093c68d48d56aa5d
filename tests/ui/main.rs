//! Charts that must not compile, each file beside the exact output that it gets.
//!
//! - `errors/` has one file for each section of `docs/errors.md`, which is written from them.
//!   A file starts with `//! Title` and any further `//!` lines of introduction. Each case is a
//!   paragraph (no blank line inside) that ends with one or more ``// fix: `old` -> `new` ``
//!   lines. With the fixes made, the file must compile. A file that shows warnings needs
//!   `#![deny(deprecated)]`.
//! - `recovery/` holds plain trybuild cases, mostly about what is *not* reported.
//!
//! `TRYBUILD=overwrite cargo test --test ui` rewrites the expected output and the page.

mod page;
mod topic;

use std::path::{Path, PathBuf};
use std::{env, fs};

use topic::Topic;

#[test]
fn wrong_charts_get_the_documented_messages_and_their_fixes_compile() {
    let topics: Vec<_> = files("errors", "rs").into_iter().map(Topic::read).collect();
    let modules: String = topics.iter().enumerate().map(mended_module).collect();
    let mended = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mended.rs");
    fs::write(&mended, format!("#![allow(warnings)]\n{modules}fn main() {{}}\n")).unwrap();

    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*/*.rs");
    cases.pass(mended);
    // Dropping runs them, and the page needs their output.
    drop(cases);
    no_expected_output_quotes_the_standard_library();

    let (path, page) = ("docs/errors.md", page::write(&topics));
    if env::var_os("TRYBUILD").is_some_and(|mode| mode == "overwrite") {
        fs::write(path, &page).unwrap();
    }
    assert!(read(path) == page, "{path} is stale: run `TRYBUILD=overwrite cargo test --test ui`");
}

/// rustc quotes the standard library only where `rust-src` is installed.
fn no_expected_output_quotes_the_standard_library() {
    for path in ["errors", "recovery"].into_iter().flat_map(|folder| files(folder, "stderr")) {
        assert!(!read(&path).contains("$RUST"), "{} depends on rust-src", path.display());
    }
}

fn mended_module((index, topic): (usize, &Topic)) -> String {
    format!("mod topic_{index} {{\n{}}}\n", topic.mended())
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new("tests/ui").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    paths
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}
