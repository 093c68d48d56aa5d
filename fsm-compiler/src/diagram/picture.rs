//! The shapes and arrows of a diagram, whatever its format.
//!
//! No layout engine draws an arrow between a box and its own inside well. Such an arrow starts at an
//! "any state" shape in the box, or ends at a "restart" shape there.

use std::collections::HashMap;

use super::step::{Step, code, embedded, raised, steps};
use crate::model::{Chart, Goal, Kind, ROOT, StateId, TargetNode, Trigger};
use crate::syntax::{BodyKind, unraw};

/// Labels are wrapped at spaces to about this many characters.
const LABEL_WIDTH: usize = 33;

/// An index into [`Picture::shapes`].
pub type ShapeId = usize;

pub struct Picture {
    /// The machine, its states in written order, and then the rest.
    pub shapes: Vec<Shape>,
    pub arrows: Vec<Arrow>,
}

pub struct Shape {
    pub form: Form,
    pub title: String,
    /// What happens here without going anywhere.
    pub notes: Vec<String>,
    pub parent: Option<ShapeId>,
    pub children: Vec<ShapeId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    State,
    Region,
    Final,
    Start,
    History,
    Fork,
    /// Stands for the state around it, where arrows start.
    Anywhere,
    /// Stands for a state that is known only at run time, or that cannot be pointed at.
    StandIn,
}

pub struct Arrow {
    pub from: ShapeId,
    pub to: ShapeId,
    pub label: Vec<String>,
}

impl Picture {
    pub fn of(chart: &Chart) -> Self {
        let shapes = chart.state_ids().map(|state| Shape {
            form: match chart[state].kind {
                Kind::Machine | Kind::State => Form::State,
                Kind::Region => Form::Region,
                Kind::Final => Form::Final,
            },
            title: if state == ROOT { unraw(chart.name()) } else { chart.signature(state) },
            notes: Vec::new(),
            parent: chart[state].parent.map(|parent| parent.0),
            children: chart[state].children.iter().map(|child| child.0).collect(),
        });
        let picture = Self { shapes: shapes.collect(), arrows: Vec::new() };
        let mut painter = Painter { chart, picture, added: HashMap::new(), joined: HashMap::new() };
        chart.state_ids().for_each(|state| painter.state(state));
        painter.picture
    }
}

struct Painter<'a> {
    chart: &'a Chart,
    picture: Picture,
    /// The shapes that are not states, which several arrows can share.
    added: HashMap<(StateId, Form, String), ShapeId>,
    /// The arrow between two shapes. One with a longer label reads better than several.
    joined: HashMap<(ShapeId, ShapeId), usize>,
}

impl Painter<'_> {
    fn state(&mut self, state: StateId) {
        let chart = self.chart;
        if let Some(machine) = embedded(chart, state) {
            self.note(state, wrap(&format!("runs {machine}")));
        }
        let bodies =
            [(BodyKind::Enter, "enter"), (BodyKind::Update, "update"), (BodyKind::Exit, "exit")];
        for (kind, keyword) in bodies {
            if let Some(raises) = raised(chart, chart[state].body(kind)) {
                self.note(state, wrap(&format!("{keyword} / {raises}")));
            }
        }
        for history in &chart[state].histories {
            self.shape_of(TargetNode::History(*history));
        }
        steps(chart, state).for_each(|step| self.step(&step));
        if let Some(child) = chart.default_child(state) {
            let is_last_resort = chart.initial_rules(state).next().is_some();
            let label = is_last_resort.then(|| "otherwise".to_owned()).into_iter().collect();
            let start = self.add(state, Form::Start, String::new());
            self.arrow(start, child.0, label);
        }
    }

    fn step(&mut self, step: &Step<'_>) {
        let chart = self.chart;
        let holder = step.rule.state;
        let label = self.label(step);
        let stand_in =
            |painter: &mut Self, place, title| (painter.add(place, Form::StandIn, title), place);
        let (to, place) = match &step.choice.goal {
            Goal::Stay | Goal::Defer => return self.note(holder, label),
            Goal::Previous(state) => stand_in(
                self,
                chart.parent_of(TargetNode::State(*state)),
                "previous state".to_owned(),
            ),
            Goal::Goto(id) => stand_in(self, holder, format!("goto({})", code(id))),
            Goal::Start if chart.initial_rules(holder).next().is_none() => {
                (chart[holder].children[0].0, holder)
            }
            Goal::Start => stand_in(self, holder, "initial state".to_owned()),
            Goal::Target(target) => match target.nodes.as_slice() {
                [end] => self.destination(chart.anchor(step.from), *end),
                ends => self.fork(step, ends),
            },
        };
        let from = match step.from {
            _ if matches!(step.rule.trigger, Trigger::Initial) => {
                self.add(holder, Form::Start, String::new())
            }
            TargetNode::State(state) if chart.contains(state, place) => self.inside(state),
            end => self.shape_of(end),
        };
        self.arrow(from, to, label);
    }

    fn label(&self, step: &Step<'_>) -> Vec<String> {
        let head = match (&step.rule.trigger, &step.condition) {
            (Trigger::Initial, None) => String::new(),
            (Trigger::Initial, Some(condition)) => format!("if {condition}"),
            (_, None) => step.trigger.clone(),
            (Trigger::When | Trigger::While(_) | Trigger::LetGo(_), Some(condition)) => {
                format!("{} {condition}", step.trigger)
            }
            (_, Some(condition)) => format!("{} if {condition}", step.trigger),
        };
        let parts = [
            Some(head),
            step.arm.as_ref().map(|arm| format!("[{arm}]")),
            step.reenters().then(|| "(reenter)".to_owned()),
            raised(self.chart, self.chart.blocks(step.id)).map(|raises| format!("/ {raises}")),
        ];
        parts.iter().flatten().flat_map(|part| wrap(part)).collect()
    }

    /// The shape that an arrow from `source` to `end` points at, and the state that holds that shape.
    fn destination(&mut self, source: StateId, end: TargetNode) -> (ShapeId, StateId) {
        let chart = self.chart;
        match end {
            TargetNode::State(state) if chart.contains(state, source) && !chart.is_leaf(state) => {
                let title = format!("restart {}", unraw(&chart[state].name));
                (self.add(state, Form::StandIn, title), state)
            }
            _ => (self.shape_of(end), chart.parent_of(end)),
        }
    }

    fn fork(&mut self, step: &Step<'_>, ends: &[TargetNode]) -> (ShapeId, StateId) {
        let chart = self.chart;
        let source = self.chart.anchor(step.from);
        let tines: Vec<_> = ends.iter().map(|end| self.destination(source, *end)).collect();
        let around_tines =
            tines.iter().fold(tines[0].1, |around, tine| chart.common_ancestor(around, tine.1));
        let place = chart.common_ancestor(around_tines, source);
        let fork = self.push(place, Form::Fork, String::new());
        tines.into_iter().for_each(|(to, _)| self.arrow(fork, to, Vec::new()));
        (fork, place)
    }

    fn shape_of(&mut self, end: TargetNode) -> ShapeId {
        match end {
            TargetNode::State(state) => state.0,
            TargetNode::History(history) => {
                let history = &self.chart[history];
                let symbol = if history.deep { "H*" } else { "H" };
                let title = format!("{symbol} {}", unraw(&history.name));
                self.add(history.parent, Form::History, title)
            }
        }
    }

    /// The shape that stands for a state within its own box.
    fn inside(&mut self, state: StateId) -> ShapeId {
        let title = match state {
            ROOT => "any state".to_owned(),
            _ if self.chart.is_leaf(state) => return state.0,
            _ => format!("anywhere in {}", unraw(&self.chart[state].name)),
        };
        self.add(state, Form::Anywhere, title)
    }

    fn note(&mut self, state: StateId, lines: Vec<String>) {
        let shape = self.inside(state);
        self.picture.shapes[shape].notes.extend(lines);
    }

    fn add(&mut self, place: StateId, form: Form, title: String) -> ShapeId {
        let key = (place, form, title.clone());
        let known = self.added.get(&key).copied();
        let shape = known.unwrap_or_else(|| self.push(place, form, title));
        self.added.insert(key, shape);
        shape
    }

    fn push(&mut self, place: StateId, form: Form, title: String) -> ShapeId {
        let shapes = &mut self.picture.shapes;
        let shape = shapes.len();
        shapes.push(Shape {
            form,
            title,
            notes: Vec::new(),
            parent: Some(place.0),
            children: Vec::new(),
        });
        shapes[place.0].children.push(shape);
        shape
    }

    fn arrow(&mut self, from: ShapeId, to: ShapeId, label: Vec<String>) {
        let arrows = &mut self.picture.arrows;
        let index = *self.joined.entry((from, to)).or_insert_with(|| {
            arrows.push(Arrow { from, to, label: Vec::new() });
            arrows.len() - 1
        });
        arrows[index].label.extend(label);
    }
}

/// Breaks before `if`, `&&`, `||` and comparisons rather than in what follows them.
fn wrap(text: &str) -> Vec<String> {
    let words: Vec<_> = text.split(' ').filter(|word| !word.is_empty()).collect();
    let mut lines: Vec<String> = Vec::new();
    for phrase in words.chunk_by(|_, word| !["if", "&&", "||"].contains(word)) {
        for (index, word) in phrase.iter().enumerate() {
            let next = match *word {
                _ if index == 0 => phrase.join(" "),
                "==" | "!=" | "<" | "<=" | ">" | ">=" => phrase[index..].join(" "),
                _ => (*word).to_owned(),
            };
            // A keyword or an operator is never left alone on its line.
            let has_room = |line: &&mut String| {
                line.chars().count() + next.chars().count() < LABEL_WIDTH
                    || line.len() <= "while".len()
            };
            match lines.last_mut().filter(has_room) {
                Some(line) => line.extend([" ", word]),
                None => lines.push((*word).to_owned()),
            }
        }
    }
    lines
}
