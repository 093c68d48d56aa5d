//! The errors that need the whole chart in view. A chart that passes them can be lowered.

mod entries;
mod moves;
mod names;
mod structure;
pub(crate) mod typestate;

pub(crate) use structure::check_default;

use crate::diagnostic::{ARGUMENTS, Diagnostics};
use crate::model::{Chart, Memory};

pub(crate) fn check(chart: &Chart, errors: &mut Diagnostics) {
    structure::check(chart, errors);
    names::check(chart, errors);
    moves::check(chart, &Memory::of(chart), errors);
    // What has been left out could be the very thing that these would ask for.
    let decides_entry = |word: &String| {
        word.starts_with(char::is_uppercase) || [ARGUMENTS, "initial"].contains(&word.as_str())
    };
    if !errors.left_out.iter().any(decides_entry) {
        entries::check(chart, errors);
    }
}
