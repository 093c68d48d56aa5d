//! Has large zones matched by number. Each `match` on an enum costs rustc time for all of the
//! enum's variants, however few arms it has.

use crate::program::Layout;

pub fn run(layout: &mut Layout, most_positions: usize) {
    for zone in &mut layout.zones {
        // Only an enum without data can be cast to a number.
        zone.is_numbered = zone.positions.len() > most_positions && !zone.can_be_inactive;
    }
}
