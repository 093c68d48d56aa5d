//! Writes each random chart into a module, with the glue that makes it a `Subject`.
//!
//! `FSM_SEEDS=7,1000..1400 cargo test -p fsm-comparison` tries other charts. `FSM_PASSES=off` or
//! `forced` compiles them with the compiler's passes set so.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use fsm_oracle::model::{Machine, Name, ROOT, Variable};
use fsm_oracle::{Features, generate};

/// The later ones have what is too rare to come by chance: saved charts with a `done` on regions,
/// charts with fragments and raises but no conditions, and, in the last, a borrowed payload in a
/// step that is long enough to be split.
const USUAL_SEEDS: &str = "0..200,263,590,1259,1340,432,770,10714,1000000..1000003";

/// Charts for other settings of the passes. 5018 splits a switch around a region that embeds a
/// machine, and 5176 leaves regions by a rule whose `match` has borrowed its state.
const RETUNED_SEEDS: [(&str, &str); 2] = [("off", "0..40"), ("forced", "30..80,5018,5176,10714")];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=FSM_SEEDS");
    println!("cargo::rerun-if-env-changed=FSM_PASSES");
    let passes = env::var("FSM_PASSES").unwrap_or_else(|_| "usual".to_owned());
    let mut modules = String::new();
    let (charts, retuned) = match env::var("FSM_SEEDS") {
        Ok(seeds) => (write_charts(&seeds, &passes, &mut modules)?, String::new()),
        Err(_) => {
            let mut retuned = String::new();
            for (passes, seeds) in RETUNED_SEEDS {
                retuned += &write_charts(seeds, passes, &mut modules)?;
            }
            (write_charts(USUAL_SEEDS, "usual", &mut modules)?, retuned)
        }
    };
    let index = format!(
        "{modules}
pub const CHARTS: &[(u64, Start)] = &[\n{charts}];
pub const RETUNED: &[(u64, Start)] = &[\n{retuned}];
"
    );
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("charts.rs"), index)?)
}

/// Adds a module for each seed, and returns the entries of a list of them.
fn write_charts(seeds: &str, passes: &str, modules: &mut String) -> Result<String, Box<dyn Error>> {
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let mut entries = String::new();
    for seed in parse_seeds(seeds).ok_or("FSM_SEEDS must look like 5,100..200")? {
        let chart = generate(seed, Features::all());
        let name = format!("{passes}_{seed}");
        let file = folder.join(format!("{name}.rs"));
        let source = chart.source_with_macros();
        fs::write(&file, format!("use super::{{*, {passes} as fsm}};\n{source}{}", glue(&chart)))?;
        *modules += &format!("#[path = {file:?}]\npub mod {name};\n");
        entries += &format!("({seed}, {name}::start),\n");
    }
    Ok(entries)
}

fn parse_seeds(list: &str) -> Option<BTreeSet<u64>> {
    let mut seeds = BTreeSet::new();
    for part in list.split(',') {
        match part.split_once("..") {
            Some((first, end)) => seeds.extend(first.parse::<u64>().ok()?..end.parse().ok()?),
            None => seeds.extend([part.parse::<u64>().ok()?]),
        }
    }
    Some(seeds)
}

/// Calls the machine's own methods, as users do, and not those of its traits.
fn glue(chart: &Machine) -> String {
    let w = if chart.has_context { "w" } else { "_w" };
    let call = |function: &str, mut arguments: Vec<String>| {
        arguments.extend(chart.has_context.then(|| "w".to_owned()));
        let call = format!("{function}({})", arguments.join(", "));
        let call =
            if chart.is_async { format!("{w}.fuse.clone().drive(sendable({call}))") } else { call };
        if chart.is_fallible { call + "?" } else { call }
    };
    let arguments = (0..chart.states[ROOT].arguments.len()).map(|index| format!("_given[{index}]"));
    let new = call("Chart::new", arguments.collect());
    let events = (0..chart.events.len()).map(|index| {
        format!("{index} => ChartEvent::{},", chart.construct(Name::Event(index), "_payload"))
    });
    let events: String = events.collect();
    let event = || vec!["event(index, payload)".to_owned()];
    let (handle, try_handle) = (call("self.handle", event()), call("self.try_handle", event()));
    let step = || Vec::from_iter(chart.clock.map(|_| "Ticks::from_ticks(_ticks)".to_owned()));
    let (update, stop) = (call("self.update", step()), call("Chart::stop", vec!["*self".into()]));
    let (advance, deadline) = match chart.clock {
        Some(_) => (call("self.advance", step()), "self.next_deadline().map(Ticks::ticks)"),
        None => ("()".to_owned(), "None"),
    };
    let reload = if chart.is_saved { "*self = _format.round_trip(self);" } else { "" };
    let save = if chart.is_saved { "Some(serde_json::to_string(self))" } else { "None" };
    let data = data(chart);
    format!(
        "
pub fn start(_given: &[u32], {w}: &mut World) -> Result<Box<dyn Subject>, Fault> {{
    Ok(Box::new({new}))
}}
fn event(index: usize, _payload: u32) -> ChartEvent {{
    match index {{ {events} _ => unreachable!() }}
}}
impl Subject for Chart {{
    fn call(&mut self, call: Call, {w}: &mut World) -> Result<Option<Outcome>, Fault> {{
        match call {{
            Call::Handle(index, payload) => return Ok(Some(outcome(Ok({handle})))),
            Call::TryHandle(index, payload) => {{
                return Ok(Some(outcome({try_handle}.map_err(|refused| refused.reason))));
            }}
            Call::Update(_ticks) => {update},
            Call::Advance(_ticks) => {advance},
        }}
        Ok(None)
    }}
    fn stop(self: Box<Self>, {w}: &mut World) -> Result<(), Fault> {{
        {stop};
        Ok(())
    }}
    fn reload(&mut self, _format: Format) {{ {reload} }}
    fn save(&self) -> Option<serde_json::Result<String>> {{ {save} }}
    fn active(&self) -> Vec<usize> {{
        numbers(&mut ChartStateId::ALL.iter().filter(|&&id| self.is_in(id)).map(|id| id.name()))
    }}
    fn leaves(&self) -> Vec<usize> {{ numbers(&mut self.leaves().map(|id| id.name())) }}
    fn view(&self) -> Vec<usize> {{ numbers_in_view(&self.state()) }}
    fn read(&self, variable: usize) -> Option<u32> {{ match variable {{ {data} _ => None }} }}
    fn next_deadline(&self) -> Option<u32> {{ {deadline} }}
    fn is_finished(&self) -> bool {{ self.is_finished() }}
    fn is_interrupted(&self) -> bool {{ fsm::Machine::is_interrupted(self) }}
}}
"
    )
}

/// A `match` arm for each argument and local that `as_…()` shows.
fn data(chart: &Machine) -> String {
    let mut arms = String::new();
    for (index, state) in chart.states.iter().enumerate().skip(1) {
        for variable in state.shown_data() {
            let inner = if chart.variables[variable] == Variable::Token { ".0" } else { "" };
            let field = chart.variable(variable);
            arms += &format!("{variable} => self.as_s{index}().map(|data| data.{field}{inner}), ");
        }
    }
    arms
}
