//! Checking a shape from format version 1, which told `Some(None)` from `None`.
//!
//! MessagePack writes both as nil, so a value can load with `None` where its shape says otherwise.
//! Nothing says which `None` that was, so the likely choices are tried in turn.

use core::cell::Cell;

use serde_core::Serialize;

use super::shape;

/// What a `None` may have been, in a shape's words: `Some(None)`, `Some(())` and one level more.
const NULLS: [&[&str]; 3] = [&["some", "none"], &["some", "unit"], &["some", "some", "none"]];

/// Every choice is tried among this many `None`s.
const FEW: usize = 10;

/// Bounds the time that it takes to refuse a value whose type did change.
const MOST_RUNS: usize = 4096;

/// Says what each `None` of a value was when it was saved.
pub(super) struct Guess<'a> {
    nones: Cell<usize>,
    is_chosen: &'a dyn Fn(usize) -> bool,
    null: &'static [&'static str],
}

impl Guess<'_> {
    fn unchanged() -> Self {
        Self { nones: Cell::new(0), is_chosen: &|_| false, null: &[] }
    }

    /// The words for the next `None`.
    pub fn next_none(&self) -> &'static [&'static str] {
        let index = self.nones.replace(self.nones.get() + 1);
        if (self.is_chosen)(index) { self.null } else { &["none"] }
    }
}

#[cold]
pub(super) fn fits<T: Serialize + ?Sized>(value: &T, saved: u32) -> bool {
    search(&|guess| shape::in_version_1(value, guess) == saved)
}

fn search(fits: &dyn Fn(&Guess<'_>) -> bool) -> bool {
    let unchanged = Guess::unchanged();
    if fits(&unchanged) {
        return true;
    }
    let nones = unchanged.nones.get();
    let fits_with = |is_chosen: &dyn Fn(usize) -> bool| {
        NULLS.iter().any(|null| fits(&Guess { nones: Cell::new(0), is_chosen, null }))
    };
    if nones <= FEW {
        return (1..1_u32 << nones).any(|set| fits_with(&|index| set >> index & 1 != 0));
    }
    // The order in a list does not count towards its shape, so a run stands for any choice in one.
    let lengths = core::iter::once(nones).chain(1..nones);
    let runs = lengths.flat_map(|len| (0..=nones - len).map(move |start| start..start + len));
    runs.take(MOST_RUNS).any(|run| fits_with(&|index| run.contains(&index)))
}

#[cfg(test)]
mod tests {
    use super::{Guess, fits, shape};

    #[test]
    fn a_long_list_fits_however_many_of_its_nones_were_nested() {
        let loaded = [None::<Option<u8>>; 40];
        for nested in 0..=loaded.len() {
            let mut saved = loaded;
            saved.iter_mut().rev().take(nested).for_each(|row| *row = Some(None));
            let shape = shape::in_version_1(saved.as_slice(), &Guess::unchanged());
            assert!(fits(loaded.as_slice(), shape), "{nested}");
            assert!(!fits(&loaded[1..], shape), "{nested}");
        }
    }
}
