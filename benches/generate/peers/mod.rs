//! Charts written for other libraries.

mod rust_fsm;
pub mod statig;
pub mod tables;

use crate::chart::Chart;
use crate::subject::Contender;

/// The peers that can express a chart.
pub fn all(chart: &Chart) -> impl Iterator<Item = Contender> {
    [statig::plain(chart), tables::smlang(chart), tables::sml(&[chart])]
        .into_iter()
        .chain(rust_fsm::plain(chart))
}
