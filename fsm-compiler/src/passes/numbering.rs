//! Makes the emitter match large zones by number. Each `match` on an enum costs rustc time for
//! all of the enum's variants, however few arms it has.

use crate::program::Layout;

pub fn run(layout: &mut Layout, most_by_name: usize) {
    for zone in &mut layout.zones {
        // Only an enum without data can be cast to a number.
        zone.is_numbered = zone.positions.len() > most_by_name && !zone.can_be_inactive;
    }
}
