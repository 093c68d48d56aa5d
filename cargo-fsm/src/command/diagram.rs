//! `cargo fsm diagram`

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{ArgGroup, Args, ValueEnum};
use fsm_compiler::diagnostic::Severity;
use fsm_compiler::diagram;
use fsm_compiler::model::Chart;
use fsm_compiler::syntax::unraw;

use crate::program::GRAPHVIZ;
use crate::report::{Problem, Report, warn};
use crate::source::Selection;

#[derive(Args)]
#[command(group(ArgGroup::new("destination").args(["output", "out_dir"])))]
pub struct Diagram {
    /// Draw only the machine with this name
    #[arg(short, long, value_name = "NAME")]
    machine: Option<String>,
    /// What to write [default: what the extension of --output says, or mermaid]
    #[arg(short, long)]
    format: Option<Format>,
    /// Write the diagram of one machine to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a file for each machine into this folder
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Write nothing, and exit with 1 if a file is missing or shows another chart
    #[arg(long, requires = "destination")]
    check: bool,
    #[command(flatten)]
    selection: Selection,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// A Mermaid state diagram (.mmd)
    Mermaid,
    /// Input for Graphviz (.dot, .gv)
    Dot,
    /// A picture, which Graphviz draws (.svg)
    Svg,
    /// The transition table, in Markdown (.md)
    Table,
}

impl Diagram {
    pub fn run(self, report: &mut Report) -> Result<()> {
        let format = self.format()?;
        let charts = self.charts(report)?;
        if report.errors > 0 {
            bail!("nothing was drawn, because of the errors above");
        }
        let is_for_one = self.output.is_some() || (format == Format::Svg && self.out_dir.is_none());
        if is_for_one && charts.len() > 1 {
            let found = list(charts.iter().map(|(place, _)| place));
            bail!(
                "there are several machines; choose one by path or with `--machine`, or use `--out-dir`:{found}"
            );
        }
        let mut namesakes = HashMap::new();
        for (index, (_, chart)) in charts.iter().enumerate() {
            let in_folder = self.out_dir.as_ref().map(|folder| {
                let name = unraw(chart.name());
                // Some file systems ignore case.
                let number =
                    namesakes.entry(name.to_lowercase()).and_modify(|n| *n += 1).or_insert(1);
                let suffix = if *number == 1 { String::new() } else { format!("-{number}") };
                folder.join(format!("{name}{suffix}.{}", format.extensions()[0]))
            });
            match self.output.clone().or(in_folder) {
                Some(path) if self.check => report.is_stale |= !format.is_current(chart, &path),
                Some(path) => {
                    write(&path, &format.draw(chart)?)?;
                    report.progress("Wrote", path.display());
                }
                None => {
                    let separator = if index == 0 { "" } else { "\n" };
                    write!(io::stdout(), "{separator}{}", format.draw(chart)?)?;
                }
            }
        }
        Ok(())
    }

    fn format(&self) -> Result<Format> {
        let (None, Some(output)) = (self.format, &self.output) else {
            return Ok(self.format.unwrap_or(Format::Mermaid));
        };
        let extension = output.extension().unwrap_or_default();
        let fits = |format: &Format| {
            format.extensions().iter().any(|known| extension.eq_ignore_ascii_case(known))
        };
        Format::value_variants().iter().copied().find(fits).with_context(|| {
            format!(
                "`{}` does not end in .mmd, .dot, .svg or .md; rename it, or add `--format`",
                output.display()
            )
        })
    }

    /// The chosen charts, each with its name and place. Their errors are reported.
    fn charts(&self, report: &mut Report) -> Result<Vec<(String, Chart)>> {
        let (mut charts, mut others) = (Vec::new(), Vec::new());
        for file in self.selection.files(report)? {
            for call in &file.calls {
                for compiled in fsm_compiler::compile(call.body.stream()) {
                    if let Some(chart) = compiled.chart {
                        let (name, line) = (unraw(chart.name()), chart.name().span().start().line);
                        let place = format!("{name} ({}:{line})", file.name());
                        if self.machine.as_ref().is_some_and(|wanted| *wanted != name) {
                            others.push(place);
                            continue;
                        }
                        charts.push((place, chart));
                    }
                    let errors = compiled.diagnostics.iter();
                    for error in errors.filter(|error| error.severity == Severity::Error) {
                        report.problem(&file, &Problem::of(error, call));
                    }
                }
            }
        }
        if charts.is_empty() && report.errors == 0 {
            ensure!(!others.is_empty(), "found no `fsm!` chart");
            let wanted = self.machine.as_deref().unwrap_or_default();
            bail!("no machine is named `{wanted}`; there are:{}", list(&others));
        }
        Ok(charts)
    }
}

impl Format {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Mermaid => &["mmd", "mermaid"],
            Self::Dot => &["dot", "gv"],
            Self::Svg => &["svg"],
            Self::Table => &["md"],
        }
    }

    /// The part of a file that depends on the chart alone. An SVG carries the DOT it was drawn from.
    fn essence(self, chart: &Chart) -> String {
        match self {
            Self::Mermaid => diagram::mermaid(chart),
            Self::Dot => diagram::dot(chart),
            Self::Table => diagram::table(chart),
            Self::Svg => {
                format!("<metadata>{}</metadata>\n", html_escape::encode_text(&diagram::dot(chart)))
            }
        }
    }

    fn draw(self, chart: &Chart) -> Result<String> {
        if self != Self::Svg {
            return Ok(self.essence(chart));
        }
        let mut svg = GRAPHVIZ.run(Path::new("."), &["-Tsvg"], &diagram::dot(chart))?.map_err(
            |complaint| anyhow!("Graphviz could not draw `{}`: {complaint}", chart.name()),
        )?;
        let end = svg.rfind("</svg>").context("Graphviz wrote no SVG")?;
        svg.insert_str(end, &self.essence(chart));
        Ok(svg)
    }

    /// Warns if it is not.
    fn is_current(self, chart: &Chart, path: &Path) -> bool {
        let (essence, name) = (self.essence(chart), path.display());
        // Git may have changed the line endings.
        match fs::read_to_string(path).map(|text| text.replace("\r\n", "\n")) {
            Ok(text) if text == essence || (self == Self::Svg && text.contains(&essence)) => {
                return true;
            }
            Ok(_) => warn(format!("`{name}` is out of date; run this again without `--check`")),
            Err(error) => warn(format!("could not read `{name}`: {error}")),
        }
        false
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::write(path, text))
        .with_context(|| format!("could not write `{}`", path.display()))
}

fn list<'a>(lines: impl IntoIterator<Item = &'a String>) -> String {
    lines.into_iter().flat_map(|line| ["\n    ", line]).collect()
}
