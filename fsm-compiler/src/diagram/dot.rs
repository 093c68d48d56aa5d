//! Graphviz DOT.
//!
//! Graphviz ranks nodes and knows little of clusters, so left alone it sets them side by side and
//! puts the label of an edge between two inside one of them. Here each cluster has its dot or an unseen
//! node at its top and another at its bottom, and unseen edges stack whatever an arrow joins.

use std::collections::{BTreeMap, HashSet};

use super::picture::{Arrow, Form, Picture, Shape, ShapeId};
use crate::model::Chart;

const DEFAULTS: &str = r##"    compound=true; newrank=true; nodesep=0.35; ranksep=0.42; pad=0.15;
    fontname="Arial"; fontsize=14; labelloc=t; bgcolor="white";
    node [fontname="Arial", fontsize=12, shape=box, style="rounded,filled"];
    node [color="#3b5b85", fillcolor="#e3edfa", margin="0.16,0.08", height=0.4];
    edge [fontname="Arial", fontsize=11, color="#555555", arrowsize=0.8];
"##;

/// A `digraph` in which each state with children is a cluster.
pub fn dot(chart: &Chart) -> String {
    let picture = Picture::of(chart);
    let machine = &picture.shapes[0];
    let name = escape(&machine.title);
    let text = format!("digraph \"{name}\" {{\n{DEFAULTS}    label=<<b>{name}</b>>;\n");
    let mut printer = Printer { shapes: &picture.shapes, text, stacked: BTreeMap::new() };
    machine.children.iter().for_each(|child| printer.shape(*child, 1));
    picture.arrows.iter().for_each(|arrow| printer.arrow(arrow));
    printer.scaffold();
    printer.text + "}\n"
}

struct Printer<'a> {
    shapes: &'a [Shape],
    text: String,
    /// Pairs of siblings, of which the first lies wholly above the second, and whether an edge sees to that.
    stacked: BTreeMap<[ShapeId; 2], bool>,
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        self.text.extend([&"    ".repeat(depth), line, "\n"]);
    }

    fn shape(&mut self, id: ShapeId, depth: usize) {
        let shape = &self.shapes[id];
        if !self.is_cluster(id) {
            return self.line(depth, &format!("s{id} [{}];", node(shape)));
        }
        let style = match shape.form {
            Form::Region => r#"style="rounded,dashed,filled"; fillcolor="white""#,
            _ => r##"style="rounded,filled"; fillcolor="#3b5b850f""##,
        };
        self.line(depth, &format!("subgraph cluster_s{id} {{"));
        self.line(depth + 1, &format!("label=<<b>{}</b>>; {style};", escape(&shape.title)));
        self.line(depth + 1, r##"color="#3b5b85"; fontsize=12; labeljust=l; margin=12;"##);
        let top = self.start(id).is_none().then(|| self.top(id));
        for unseen in top.into_iter().chain([self.bottom(id)]) {
            self.line(depth + 1, &format!("{unseen} [shape=point, style=invis, width=0.01];"));
        }
        shape.children.iter().for_each(|child| self.shape(*child, depth + 1));
        self.line(depth, "}");
    }

    fn arrow(&mut self, Arrow { from, to, label }: &Arrow) {
        let mut attributes = Vec::new();
        let mut ends = [*from, *to];
        let mut siblings = self.siblings_around(ends);
        // Every edge is written downwards, so that Graphviz meets no cycle.
        if self.order(siblings[0]) > self.order(siblings[1]) {
            ends.reverse();
            siblings.reverse();
            attributes.push("dir=back".to_owned());
        }
        if from != to {
            *self.stacked.entry(siblings).or_default() |= siblings == ends;
        }
        // An edge that means a cluster aims inside it, and is cut at the border.
        for (end, attribute) in ends.into_iter().zip(["ltail", "lhead"]) {
            attributes.extend(self.is_cluster(end).then(|| format!("{attribute}=cluster_s{end}")));
        }
        if self.shapes[*from].form == Form::Start {
            attributes.push("weight=4".to_owned());
        }
        if !label.is_empty() {
            // The spaces keep the text off the line.
            let lines =
                label.iter().map(|line| format!("&#160;{} <br align=\"left\"/>", escape(line)));
            attributes.push(format!("label=<{}>", lines.collect::<String>()));
        }
        let tail = self.bottom(ends[0]);
        let head = self.top(ends[1]);
        let list = (!attributes.is_empty()).then(|| format!(" [{}]", attributes.join(", ")));
        self.line(1, &format!("{tail} -> {head}{};", list.unwrap_or_default()));
    }

    fn scaffold(&mut self) {
        let stacked = std::mem::take(&mut self.stacked);
        self.line(1, "edge [style=invis];");
        for ([upper, lower], _) in stacked.iter().filter(|(_, has_edge)| !**has_edge) {
            self.line(1, &format!("{} -> {};", self.bottom(*upper), self.top(*lower)));
        }
        let (uppers, lowers): (HashSet<_>, HashSet<_>) =
            stacked.into_keys().map(<(_, _)>::from).unzip();
        for (id, shape) in self.shapes.iter().enumerate().skip(1) {
            let start = self.start(id);
            let is_loose = |child: &&ShapeId| !lowers.contains(child) && start != Some(**child);
            for child in shape.children.iter().filter(is_loose) {
                self.line(1, &format!("{} -> {};", self.top(id), self.top(*child)));
            }
            for child in shape.children.iter().filter(|child| !uppers.contains(child)) {
                self.line(1, &format!("{} -> {};", self.bottom(*child), self.bottom(id)));
            }
        }
    }

    /// The two children of one shape that hold two shapes, or are them.
    fn siblings_around(&self, ends: [ShapeId; 2]) -> [ShapeId; 2] {
        let [first, second] = ends.map(|end| {
            std::iter::successors(Some(end), |id| self.shapes[*id].parent).collect::<Vec<_>>()
        });
        let pairs = first.into_iter().rev().zip(second.into_iter().rev());
        pairs.map(<[_; 2]>::from).find(|[a, b]| a != b).unwrap_or(ends)
    }

    fn order(&self, id: ShapeId) -> (bool, ShapeId) {
        (!matches!(self.shapes[id].form, Form::Start | Form::Anywhere), id)
    }

    fn is_cluster(&self, id: ShapeId) -> bool {
        !self.shapes[id].children.is_empty()
    }

    fn start(&self, id: ShapeId) -> Option<ShapeId> {
        self.shapes[id].children.iter().copied().find(|id| self.shapes[*id].form == Form::Start)
    }

    fn top(&self, id: ShapeId) -> String {
        match self.start(id) {
            Some(start) => format!("s{start}"),
            None => format!("s{id}{}", if self.is_cluster(id) { "_top" } else { "" }),
        }
    }

    fn bottom(&self, id: ShapeId) -> String {
        format!("s{id}{}", if self.is_cluster(id) { "_bottom" } else { "" })
    }
}

fn node(shape: &Shape) -> String {
    let style = match shape.form {
        Form::Start => return r##"shape=point, width=0.14, height=0.14, color="#222222", fillcolor="#222222""##.to_owned(),
        Form::Fork => return r##"label="", style=filled, width=0.7, height=0.06, fillcolor="#222222""##.to_owned(),
        Form::State => "",
        Form::Region => r#", style="rounded,dashed""#,
        Form::Final => ", peripheries=2",
        Form::History => r##", shape=ellipse, margin=0.03, color="#9a7415", fillcolor="#fdf3d5""##,
        Form::Anywhere | Form::StandIn => r##", fontsize=10, height=0.3, color="#999999", fillcolor="#f4f4f4""##,
    };
    let tag = if matches!(shape.form, Form::Anywhere | Form::StandIn) { "i" } else { "b" };
    let notes = shape
        .notes
        .iter()
        .map(|note| format!("<br/><font point-size=\"10\">{}</font>", escape(note)));
    format!("label=<<{tag}>{}</{tag}>{}>{style}", escape(&shape.title), notes.collect::<String>())
}

/// For an HTML-like label. Graphviz also expands `\N` and the like there, after the entities.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\\' => escaped += "\\\\",
            _ => escaped.push(c),
        }
    }
    escaped
}
