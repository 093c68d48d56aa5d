//! Saves in each format, on their own and under `tag`, `untagged` and `flatten`.

use std::fmt::Debug;
use std::fs;

use fsm::fsm;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::formats::{self, Format, Nested};
use super::{Fuse, Guard, GuardEvent, GuardState, busy_guard};

// The fixtures hold these charts' names, so they may only grow.
fsm! {
    /// Its data and events look like the `shape` and `value` that a binary format adds.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(deferred = 8)]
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
    #[fsm(deferred = 8)]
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

#[track_caller]
fn assert_fixtures_hold<T>(name: &str, value: &T, nesting: &[Format])
where
    T: DeserializeOwned + Debug + PartialEq,
{
    for (path, loaded) in formats::load_fixtures::<T>(name, nesting) {
        assert_eq!(&loaded, value, "{}", path.display());
    }
}

#[test]
fn the_fixtures_of_every_version_load_whole() {
    assert_fixtures_hold("guard", &busy_guard(), NESTING_ENUMS);
    assert_fixtures_hold("easel", &easel(), Format::NESTING);
    assert_fixtures_hold("link", &link(), Format::NESTING);
    assert_fixtures_hold("sighting", &sighting(), NESTING_ENUMS);
}

#[test]
fn a_nested_machine_comes_back_the_same_after_every_step() {
    use GuardEvent::{Light, Order, See, Sleep, Stun, Wake};
    let mut random = fastrand::Rng::with_seed(9);
    let mut guard = busy_guard();
    let log = &mut Vec::new();
    for _ in 0..40 {
        let events = [See(random.u32(..)), Stun, Sleep, Wake, Light, Order { text: "go".into() }];
        let _ = guard.try_handle(random.choice(events).unwrap(), log);
        guard.update(random.f32(), log);
        for format in NESTING_ENUMS {
            let loaded: Nested<Guard> = format.load(&format.save(&Nested::new(&guard))).unwrap();
            assert_eq!(loaded.into_copies(), vec![guard.clone(); 7], "{format:?}");
        }
    }
}

#[test]
fn a_save_that_is_cut_short_is_refused() {
    formats::assert_cuts_are_refused(&busy_guard());
    formats::assert_cuts_are_refused(&easel());
    formats::assert_cuts_are_refused(&link());
}

#[test]
fn line_endings_and_the_order_of_keys_make_no_difference() {
    let sorted = serde_json::to_value(easel()).unwrap();
    for format in [Format::Json, Format::Yaml, Format::Toml] {
        let text = String::from_utf8(format.save(&sorted)).unwrap().replace('\n', "\r\n");
        assert_eq!(format.load::<Easel>(text.as_bytes()).unwrap(), easel(), "{format:?}");
    }
    for format in [Format::Json, Format::Cbor, Format::NamedMessagePack] {
        let sorted: serde_json::Value = format.load(&format.save(&Nested::new(&easel()))).unwrap();
        let resaved: Nested<Easel> = format.load(&format.save(&sorted)).unwrap();
        assert_eq!(resaved.into_copies(), vec![easel(); 7], "{format:?}");
    }
}

#[test]
fn a_post_office_among_the_data_keeps_its_shape() {
    fsm! {
        #[derive(Serialize, Deserialize)]
        machine Depot(post: fsm::PostOffice<u8, u8, u64>) {}
    }
    let save = fs::read(Format::Postcard.fixture("depot", 1)).unwrap();
    let mut depot: Depot = Format::Postcard.load(&save).unwrap();
    assert_eq!(depot.post.receive().unwrap().unwrap().message, 3);
}

fsm! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    machine Pair<A, B>(shape: A, value: B) {}
}

const BINARY_NESTING: [Format; 3] =
    [Format::Cbor, Format::NamedMessagePack, Format::CompactMessagePack];

/// Binary saves of both versions have one layout, but the first gives no hint of being binary.
fn as_version_1(mut save: Vec<u8>) -> Vec<u8> {
    for at in 0..save.len() {
        if save[..=at].ends_with(b"version\x02") {
            save[at] = 1;
        }
    }
    save
}

#[track_caller]
fn assert_pair_loads<A, B>(shape: A, value: B)
where
    Pair<A, B>: Serialize + DeserializeOwned + Clone + Debug + PartialEq,
{
    let pair = Pair::new(shape, value);
    for format in BINARY_NESTING {
        let save = format.save(&Nested::new(&pair));
        for save in [as_version_1(save.clone()), save] {
            let loaded: Nested<Pair<A, B>> = format.load(&save).unwrap();
            assert_eq!(loaded.into_copies(), vec![pair.clone(); 7], "{format:?}");
        }
    }
}

#[test]
fn data_with_two_fields_are_not_taken_for_a_shape_and_a_value() {
    assert_pair_loads(GuardEvent::Order { text: "go".into() }, -1.5);
    assert_pair_loads(GuardEvent::Stun, vec![1, 2]);
    assert_pair_loads(Some(3_u8), None::<String>);
    assert_pair_loads(None::<bool>, (1, 'x'));
    assert_pair_loads((1, 2), true);
    assert_pair_loads(-7, Fuse::new(1));
}

#[test]
fn a_changed_type_is_still_noticed_in_serdes_buffer() {
    #[derive(Debug, Deserialize)]
    struct Changed {
        #[serde(flatten)]
        _machine: Pair<i32, u8>,
    }
    let save = Format::CompactMessagePack.save(&Pair::new(1_u8, 2_u8));
    for save in [as_version_1(save.clone()), save] {
        let error = rmp_serde::from_slice::<Changed>(&save).unwrap_err().to_string();
        assert!(error.contains("types of saved data have changed"), "{error}");
    }
}

#[test]
fn nested_options_load_as_their_format_keeps_them() {
    let compact = Format::CompactMessagePack;
    let collapsed: Cache = Format::Json.load(&Format::Json.save(&cache())).unwrap();
    assert_eq!(collapsed.rows, [None, None, Some(Some(1)), None]);
    for (format, expected) in [(compact, collapsed), (Format::Postcard, cache())] {
        let first_version = fs::read(format.fixture("cache", 1)).unwrap();
        for save in [first_version, format.save(&cache())] {
            assert_eq!(format.load::<Cache>(&save).unwrap(), expected, "{format:?}");
        }
    }

    let mut random = fastrand::Rng::with_seed(2);
    let rows: Vec<_> = (0..500).map(|_| random.bool().then_some(None)).collect();
    let loaded: Cache =
        compact.load(&compact.save(&Cache::new(Some(1), Some(None), rows))).unwrap();
    assert_eq!((loaded.miss, loaded.hit, loaded.rows), (Some(1), None, vec![None; 500]));
}

#[test]
fn a_machine_can_hold_machines_of_its_own_type() {
    fsm! {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        machine Tree(age: u32, branches: Vec<Tree>) {}
    }
    let tree = Tree::new(2, vec![Tree::new(1, vec![Tree::new(0, Vec::new())])]);
    let format = Format::CompactMessagePack;
    let loaded: Nested<Tree> = format.load(&format.save(&Nested::new(&tree))).unwrap();
    assert_eq!(loaded.into_copies(), vec![tree; 7]);
}
