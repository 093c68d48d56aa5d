//! Saving and loading machines, in the format that the manual describes.
//!
//! The format is permanent. Generated code only says what a chart looks like and moves values in
//! and out of its storage; every key and every check is here.
//!
//! Nothing here is generic over the data of one state, which a large chart would compile hundreds of
//! times over, and nothing visits a state that is neither active nor remembered.

mod configuration;
mod load;
mod memory;
mod names;
mod plan;
mod record;
mod save;
mod set;
mod shape;
mod time;
mod value;

pub use load::{Load, Part, load, load_deferred, load_value};
pub use memory::Memory;
pub use names::{load_id, load_named};
pub use plan::{Place, Plan, Planned};
pub use record::Record;
pub use save::{Save, Writer, interrupted, save};
pub use serde_core::de::IgnoredAny;
pub use serde_core::ser::SerializeMap;
pub use serde_core::{Deserialize, Deserializer, Serialize, Serializer};
pub use set::words_for;
pub use shape::of as shape_of;
pub use value::{ByName, Checked};

const VERSION: u32 = 1;
