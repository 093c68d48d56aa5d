//! The formats that saves are tested in, the ways to nest a save, and the fixtures.

use std::path::PathBuf;
use std::{env, fs};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The format version that is written today.
const VERSION: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Json,
    Toml,
    Ron,
    Cbor,
    NamedMessagePack,
    CompactMessagePack,
    Yaml,
    Postcard,
    Bincode,
}

impl Format {
    pub const ALL: [Self; 9] = [
        Self::Json,
        Self::Toml,
        Self::Ron,
        Self::Cbor,
        Self::NamedMessagePack,
        Self::CompactMessagePack,
        Self::Yaml,
        Self::Postcard,
        Self::Bincode,
    ];

    /// Those that serde can read under `tag`, `untagged` and `flatten`.
    pub const NESTING: &[Self] = Self::ALL.split_at(7).0;

    pub fn save(self, value: &impl Serialize) -> Vec<u8> {
        match self {
            Self::Json => serde_json::to_vec_pretty(value).unwrap(),
            Self::Toml => toml::to_string(value).unwrap().into(),
            Self::Ron => ron::to_string(value).unwrap().into(),
            Self::Cbor => {
                let mut bytes = Vec::new();
                ciborium::into_writer(value, &mut bytes).unwrap();
                bytes
            }
            Self::NamedMessagePack => rmp_serde::to_vec_named(value).unwrap(),
            Self::CompactMessagePack => rmp_serde::to_vec(value).unwrap(),
            Self::Yaml => serde_yaml::to_string(value).unwrap().into(),
            Self::Postcard => postcard::to_allocvec(value).unwrap(),
            Self::Bincode => bincode::serialize(value).unwrap(),
        }
    }

    pub fn load<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, Box<dyn std::error::Error>> {
        Ok(match self {
            Self::Json => serde_json::from_slice(bytes)?,
            Self::Toml => toml::from_slice(bytes)?,
            Self::Ron => ron::de::from_bytes(bytes)?,
            Self::Cbor => ciborium::from_reader(bytes)?,
            Self::NamedMessagePack | Self::CompactMessagePack => rmp_serde::from_slice(bytes)?,
            Self::Yaml => serde_yaml::from_slice(bytes)?,
            Self::Postcard => postcard::from_bytes(bytes).map_err(|error| error.to_string())?,
            Self::Bincode => bincode::deserialize(bytes)?,
        })
    }

    pub fn fixture(self, name: &str, version: u32) -> PathBuf {
        let extension = match self {
            Self::NamedMessagePack => "named.msgpack".to_owned(),
            Self::CompactMessagePack => "compact.msgpack".to_owned(),
            _ => format!("{self:?}").to_lowercase(),
        };
        format!("{}/tests/fixtures/v{version}/{name}.{extension}", env!("CARGO_MANIFEST_DIR"))
            .into()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged<T> {
    Field { inner: T },
    Newtype(T),
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", content = "content")]
enum Adjacent<T> {
    Newtype(T),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Newtype(T),
}

#[derive(Serialize, Deserialize)]
struct Flattened<T> {
    id: u8,
    #[serde(flatten)]
    inner: T,
}

/// When this is flattened, serde buffers it for writing too, so a binary format gets the text form.
#[derive(Serialize, Deserialize)]
enum External<T> {
    Field { inner: T },
}

/// A value on its own, and under each attribute that makes serde buffer it.
#[derive(Serialize, Deserialize)]
pub struct Nested<T> {
    plain: T,
    tagged_field: Tagged<T>,
    tagged_newtype: Tagged<T>,
    adjacent: Adjacent<T>,
    untagged: Untagged<T>,
    flattened: Flattened<T>,
    flattened_variant: Flattened<External<T>>,
}

impl<'a, T> Nested<&'a T> {
    pub fn new(inner: &'a T) -> Self {
        Self {
            plain: inner,
            tagged_field: Tagged::Field { inner },
            tagged_newtype: Tagged::Newtype(inner),
            adjacent: Adjacent::Newtype(inner),
            untagged: Untagged::Newtype(inner),
            flattened: Flattened { id: 1, inner },
            flattened_variant: Flattened { id: 2, inner: External::Field { inner } },
        }
    }
}

impl<T> Nested<T> {
    pub fn into_copies(self) -> Vec<T> {
        let untag = |tagged| match tagged {
            Tagged::Field { inner } | Tagged::Newtype(inner) => inner,
        };
        let Adjacent::Newtype(adjacent) = self.adjacent;
        let Untagged::Newtype(untagged) = self.untagged;
        let External::Field { inner: variant } = self.flattened_variant.inner;
        vec![
            self.plain,
            untag(self.tagged_field),
            untag(self.tagged_newtype),
            adjacent,
            untagged,
            self.flattened.inner,
            variant,
        ]
    }
}

/// Saves a value, nested in every way if the format is one of `nesting`.
fn save_nested(format: Format, value: &impl Serialize, nesting: &[Format]) -> Vec<u8> {
    if nesting.contains(&format) { format.save(&Nested::new(value)) } else { format.save(value) }
}

/// Every copy of a value in its fixtures of every version, each with the path of its file.
pub fn load_fixtures<T: DeserializeOwned>(name: &str, nesting: &[Format]) -> Vec<(PathBuf, T)> {
    let mut loaded = Vec::new();
    for version in 1..=VERSION {
        for format in Format::ALL {
            let path = format.fixture(name, version);
            let save = fs::read(&path).unwrap();
            let copies = match nesting.contains(&format) {
                true => format.load(&save).map(Nested::into_copies),
                false => format.load(&save).map(|plain| vec![plain]),
            };
            let copies = copies.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            loaded.extend(copies.into_iter().map(|copy| (path.clone(), copy)));
        }
    }
    loaded
}

/// Cuts a save at every byte, as it is written and with its keys sorted. A cut that loses only
/// the last line break may load, but none may load as something else.
#[track_caller]
pub fn assert_cuts_are_refused<T: Serialize + DeserializeOwned>(value: &T) {
    let whole = serde_json::to_value(value).unwrap();
    let sorted = [
        (Format::Yaml, Format::Yaml.save(&whole)),
        (Format::Toml, Format::Toml.save(&toml::Table::try_from(value).unwrap())),
    ];
    let written = Format::ALL.map(|format| (format, format.save(value)));
    for (format, save) in written.into_iter().chain(sorted) {
        for end in 0..save.len() {
            if let Ok(loaded) = format.load::<T>(&save[..end]) {
                assert_eq!(serde_json::json!(loaded), whole, "{end} bytes of {format:?}");
            }
        }
    }
}

/// Set `FIXTURES=write` to write those of a new format version. No file is ever overwritten.
#[track_caller]
pub fn assert_saved_as_in_fixtures(name: &str, value: &impl Serialize, nesting: &[Format]) {
    for format in Format::ALL {
        let path = format.fixture(name, VERSION);
        let save = save_nested(format, value, nesting);
        if env::var("FIXTURES").is_ok_and(|mode| mode == "write") && !path.exists() {
            fs::write(&path, &save).unwrap();
        }
        assert!(fs::read(&path).unwrap() == save, "{} is not what is saved", path.display());
    }
}
