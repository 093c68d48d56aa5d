//! One seeded chart, written for each library as a program that prints a checksum.

use std::fmt::Write;

const EVENTS: usize = 8;
const FAN_OUT: usize = 5;

/// A complete tree. Each state has rules with code, and every other one entry and exit code.
pub struct Chart {
    /// The first is the machine itself.
    states: Vec<State>,
}

#[derive(Default)]
struct State {
    parent: usize,
    children: Vec<usize>,
    /// An event and a target leaf outside the state.
    rules: Vec<(usize, usize)>,
    has_bodies: bool,
}

impl Chart {
    pub fn new(size: usize, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut chart = Self { states: vec![State::default()] };
        for id in 1..=size {
            let parent = (id - 1) / FAN_OUT;
            chart.states[parent].children.push(id);
            chart.states.push(State { parent, has_bodies: random.bool(), ..State::default() });
        }
        let leaves: Vec<_> =
            (1..=size).filter(|id| chart.states[*id].children.is_empty()).collect();
        for id in 1..=size {
            let (first, count) =
                (random.usize(..EVENTS), if chart.states[id].children.is_empty() { 2 } else { 1 });
            for event in (first..first + count).map(|event| event % EVENTS) {
                let mut drawn = std::iter::repeat_with(|| leaves[random.usize(..leaves.len())]);
                let target = drawn.find(|leaf| !chart.contains(id, *leaf));
                chart.states[id].rules.extend(target.map(|target| (event, target)));
            }
        }
        chart
    }

    fn contains(&self, outer: usize, inner: usize) -> bool {
        inner == outer || (inner > outer && self.contains(outer, self.states[inner].parent))
    }

    pub fn for_fsm(&self) -> String {
        let mut states = String::new();
        self.write_children(0, &mut states);
        let machine = format!(
            "fsm::fsm! {{ #[allow(fsm::dead_end, fsm::unreachable_state, fsm::shadowed_rule)] machine Chart {{ context log: &mut Log; events: Event;\n{states}}} }}"
        );
        program(&machine, "Chart::new(&mut log)", "machine.handle(event, &mut log)")
    }

    fn write_children(&self, parent: usize, text: &mut String) {
        for &id in &self.states[parent].children {
            _ = writeln!(text, "state S{id} {{");
            if self.states[id].has_bodies {
                _ = writeln!(text, "enter {{ log.cross({id}) }} exit {{ log.cross(!{id}) }}");
            }
            for (event, target) in &self.states[id].rules {
                _ = writeln!(
                    text,
                    "on E{event} => S{target} do {{ log.act({}) }}",
                    id * EVENTS + event
                );
            }
            self.write_children(id, text);
            text.push_str("}\n");
        }
    }

    pub fn for_statig(&self) -> String {
        let first = std::iter::successors(Some(0), |id| self.states[*id].children.first().copied())
            .last()
            .unwrap_or(0);
        let mut text = format!(
            "use statig::prelude::*;\nstruct Chart;\n#[state_machine(initial = \"State::s{first}()\")]\nimpl Chart {{\n"
        );
        for (id, state) in self.states.iter().enumerate().skip(1) {
            let mut settings = Vec::new();
            settings
                .extend((state.parent > 0).then(|| format!("superstate = \"s{}\"", state.parent)));
            if state.has_bodies {
                settings.push(format!("entry_action = \"enter{id}\", exit_action = \"exit{id}\""));
                _ = writeln!(
                    text,
                    "#[action] fn enter{id}(context: &mut Log) {{ context.cross({id}) }}"
                );
                _ = writeln!(
                    text,
                    "#[action] fn exit{id}(context: &mut Log) {{ context.cross(!{id}) }}"
                );
            }
            let kind = if state.children.is_empty() { "state" } else { "superstate" };
            _ = writeln!(text, "#[{kind}({})]", settings.join(", "));
            _ = writeln!(
                text,
                "fn s{id}(context: &mut Log, event: &Event) -> Outcome<State> {{ match event {{"
            );
            for (event, target) in &state.rules {
                _ = writeln!(
                    text,
                    "Event::E{event} => {{ context.act({}); Transition(State::s{target}()) }}",
                    id * EVENTS + event
                );
            }
            text.push_str("_ => Super } }\n");
        }
        text.push('}');
        program(
            &text,
            "Chart.uninitialized_state_machine().init_with_context(&mut log)",
            "machine.handle_with_context(&event, &mut log)",
        )
    }
}

/// The same program with no machine, whose code is subtracted from the others'.
pub fn without_machine() -> String {
    program("", "0", "{ machine += 1; log.act(machine + event as u64); log.cross(machine) }")
}

/// statig runs a rule's code before the exits and `fsm!` after, so the two kinds are summed apart.
fn program(machine: &str, start: &str, step: &str) -> String {
    let events: Vec<_> = (0..EVENTS).map(|event| format!("E{event}")).collect();
    let events = events.join(", ");
    format!(
        "#[derive(Clone, Copy)]
pub enum Event {{ {events} }}
#[derive(Debug, Default)]
pub struct Log {{ acts: u64, crossings: u64 }}
impl Log {{
    fn act(&mut self, id: u64) {{ self.acts = self.acts.wrapping_mul(31).wrapping_add(id) }}
    fn cross(&mut self, id: u64) {{ self.crossings = self.crossings.wrapping_mul(31).wrapping_add(id) }}
}}
{machine}
fn main() {{
    let (mut log, mut random) = (Log::default(), std::hint::black_box(1_u64));
    let mut machine = {start};
    for _ in 0..100_000 {{
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let event = {{ use Event::*; [{events}] }}[(random >> 33) as usize % {EVENTS}];
        {step};
    }}
    println!(\"{{log:?}}\");
}}
"
    )
}
