//! Saving and loading machines, in the format that the manual describes.
//!
//! The format is permanent. Generated code only says what a chart looks like and moves values in
//! and out of its storage; every key and every check is here.

mod load;
mod memory;
mod names;
mod plan;
mod record;
mod save;
mod shape;
mod time;
mod value;

pub use load::{Load, Notes, load, load_deferred};
pub use memory::Memory;
pub use names::{load_id, load_named};
pub use plan::{Place, Plan, Planned};
pub use record::{NoData, NoMachine, Reader, Record};
pub use save::{Save, Writer, save};
pub use serde_core::ser::SerializeMap;
pub use serde_core::{Deserialize, Deserializer, Serialize, Serializer};
pub use value::{ByName, Checked};

const VERSION: u32 = 1;
