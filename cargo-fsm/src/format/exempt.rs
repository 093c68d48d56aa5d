//! Whether `rustfmt.toml` exempts a file's charts from formatting.
//!
//! rustfmt itself is asked, since it alone knows which settings its toolchain accepts and where the
//! patterns of `ignore` start from.

use anyhow::Result;

use crate::program::RUSTFMT;
use crate::source::SourceFile;

/// rustfmt puts a space after this comma, unless it leaves the call alone.
const UNTIDY_CALL: &str = "fsm!(a,b)";

pub fn is_exempt(file: &SourceFile) -> Result<bool> {
    Ok(skips_the_macro(file)? || skips_the_file(file)?)
}

/// Finds `disable_all_formatting` and `skip_macro_invocations`.
fn skips_the_macro(file: &SourceFile) -> Result<bool> {
    let answer = RUSTFMT.run(file.folder(), &[], &format!("fn f() {{ {UNTIDY_CALL}; }}"))?;
    Ok(answer.is_ok_and(|text| text.contains(UNTIDY_CALL)))
}

/// Finds `ignore` and `format_generated_files`. rustfmt prints nothing for a file that they cover.
fn skips_the_file(file: &SourceFile) -> Result<bool> {
    let name = file.path.file_name().unwrap_or_default().to_string_lossy();
    let arguments = ["--emit=stdout", "--edition=2024", "--config=skip_children=true", "--", &name];
    Ok(RUSTFMT.run(file.folder(), &arguments, "")?.is_ok_and(|text| text.is_empty()))
}
