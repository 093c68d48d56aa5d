//! Copies the examples so that the suite of sizes can include them, private machines and all.

use std::path::Path;
use std::{fs, io};

/// Inner docs cannot be included, and an example's root is no longer the crate's.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={}", from.display());
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to)?;
        } else {
            fs::write(
                to,
                fs::read_to_string(from)?.replace("//!", "//").replace("crate::", "super::"),
            )?;
        }
    }
    Ok(())
}
