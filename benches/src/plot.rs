//! Draws comparisons as dots on a logarithmic scale, one line for each.

use std::error::Error;
use std::path::Path;

use plotters::prelude::*;

use crate::harness::Comparison;

/// Told apart with any common kind of colour blindness.
const COLOURS: [RGBColor; 6] = [
    RGBColor(213, 94, 0),
    RGBColor(0, 0, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
];

pub fn draw(file: &Path, comparisons: &[Comparison]) -> Result<(), Box<dyn Error>> {
    let costs = || comparisons.iter().flat_map(|comparison| &comparison.costs);
    // The scale runs on past the slowest, to leave room for the legend.
    let least = costs().map(|(_, cost)| *cost).fold(f64::INFINITY, f64::min);
    let most = costs().map(|(_, cost)| *cost).fold(0.0, f64::max);
    let mut contenders = Vec::new();
    for (name, _) in costs() {
        if !contenders.contains(&name) {
            contenders.push(name);
        }
    }

    let (lines, font) = (comparisons.len(), ("sans-serif", 16));
    let page = SVGBackend::new(file, (900, 70 + 34 * lines as u32)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .margin(10)
        .x_label_area_size(50)
        .y_label_area_size(300)
        .build_cartesian_2d((least / 1.3..most * 10.0).log_scale(), lines as f64 - 0.5..-0.5)?;
    let name = |line: &f64| {
        let name = &comparisons[*line as usize].name;
        name.split_once(": ").map_or(name.as_str(), |(_, name)| name).to_owned()
    };
    chart
        .configure_mesh()
        .y_max_light_lines(0)
        .label_style(font)
        .y_labels(lines)
        .y_label_formatter(&name)
        .x_label_formatter(&|cost| format!("{cost}"))
        .x_desc("Nanoseconds for each event or frame (less is better)")
        .draw()?;
    for (index, (contender, colour)) in contenders.iter().zip(COLOURS.iter().cycle()).enumerate() {
        // Ties are common, so each contender is a little lower than the last.
        let offset = 0.6 * ((index as f64 + 0.5) / contenders.len() as f64 - 0.5);
        let dot = move |at| Circle::new(at, if index == 0 { 5 } else { 3 }, colour.filled());
        let dots = comparisons.iter().enumerate().filter_map(|(line, comparison)| {
            let (_, cost) = comparison.costs.iter().find(|(name, _)| name == *contender)?;
            Some(EmptyElement::at((*cost, line as f64 + offset)) + dot((0, 0)))
        });
        chart
            .draw_series(dots)?
            .label(contender.replace('`', ""))
            .legend(move |(x, y)| dot((x + 10, y)));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .label_font(font)
        .background_style(WHITE)
        .border_style(BLACK.mix(0.3))
        .draw()?;
    Ok(page.present()?)
}
