//! Saves in each format, on their own and under `tag`, `untagged` and `flatten`.

use fsm::fsm;
use serde::{Deserialize, Serialize};

use super::formats::{self, Format};
use super::{Fuse, GuardState, busy_guard};

// The fixtures hold these charts' names, so they may only grow.
fsm! {
    /// Its data and events look like the `shape` and `value` that a binary format adds.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    machine Easel(shape: u32, value: u32) {
        clock dt: u32;
        events: (u32, u32);
        state Sketching(x: u32, y: u32) { on (0, _) => Drying; }
        state Drying {
            let label: Option<String> = Some("wet".to_owned());
            #[serde(default)]
            let coats: u32 = 500;
            let since: u32 = 0;
            defer (_, _);
            after 1 if false;
            after 900 => previous do { *since = elapsed!() }
        }
        initial => Sketching(3, 4);
    }

    /// Has a machine among its data, and events that are neither structs nor enums.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    machine Link(peer: String, fuse: Fuse) {
        events: char;
        state Busy { defer 'a'..='z'; }
    }

    /// Most formats write `Some(None)` and `Some(())` as they write `None`.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    machine Cache(miss: Option<u8>, hit: Option<Option<u8>>, rows: Vec<Option<Option<u8>>>) {
        state Warm { let seen: Option<()> = Some(()); }
    }
}

fn easel() -> Easel {
    let mut easel = Easel::new(4_000_000_000, 7);
    for event in [(0, 0), (5, 6)] {
        easel.handle(event);
    }
    easel.update(25);
    easel
}

fn link() -> Link {
    let mut link = Link::new("scout".to_owned(), Fuse::new(3));
    link.handle('q');
    link
}

fn cache() -> Cache {
    Cache::new(None, Some(None), vec![Some(None), None, Some(Some(1)), Some(None)])
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Sighting {
    busy: GuardState,
    resting: GuardState,
}

fn sighting() -> Sighting {
    Sighting { busy: busy_guard().state(), resting: GuardState::Asleep }
}

/// Serde cannot buffer the tags that YAML writes for variants with data.
const NESTING_ENUMS: &[Format] = Format::NESTING.split_last().unwrap().1;

#[test]
fn the_fixtures_are_what_is_saved_today() {
    formats::assert_saved_as_in_fixtures("guard", &busy_guard(), NESTING_ENUMS);
    formats::assert_saved_as_in_fixtures("easel", &easel(), Format::NESTING);
    formats::assert_saved_as_in_fixtures("link", &link(), Format::NESTING);
    formats::assert_saved_as_in_fixtures("sighting", &sighting(), NESTING_ENUMS);
}
