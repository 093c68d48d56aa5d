//! Saving and loading machines, in the format that the manual describes.
//!
//! The format is permanent. Generated code only says what a chart looks like and moves values in
//! and out of its storage; every key and every check is here.
//!
//! Nothing here is generic over the data of one state, which a large chart would compile hundreds of
//! times over, and nothing visits a state that is neither active nor remembered.

mod configuration;
mod form;
mod load;
mod memory;
mod names;
mod old_shape;
mod plan;
mod record;
mod replay;
mod save;
mod set;
mod shape;
mod time;
mod unknown_form;
mod value;

pub use form::Form;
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
pub use shape::fits as has_shape;
pub use value::{ByName, Checked, HasShape};

/// The version that is written. All earlier ones are read too.
const VERSION: u32 = 2;
