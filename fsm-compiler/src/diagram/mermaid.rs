//! A Mermaid state diagram.

use super::picture::{Arrow, Form, Picture, ShapeId};
use crate::model::Chart;

/// A `stateDiagram-v2`. States get ids of their own, so no name can be taken for a keyword.
pub fn mermaid(chart: &Chart) -> String {
    let picture = Picture::of(chart);
    let title = &picture.shapes[0].title;
    let mut printer = Printer {
        picture: &picture,
        text: format!("---\ntitle: \"{title}\"\n---\nstateDiagram-v2\n"),
        depth: 1,
    };
    printer.contents(0);
    // Naming a state inside another would move it there, so arrows stay at the top level.
    for arrow in &picture.arrows {
        if picture.shapes[arrow.from].form != Form::Start {
            printer.arrow(&format!("s{}", arrow.from), arrow);
        }
    }
    printer.class(
        &[Form::Anywhere, Form::StandIn],
        "standIn",
        "fill:#f4f4f4,stroke:#999,color:#333,font-style:italic",
    );
    printer.class(&[Form::History], "history", "fill:#fdf3d5,stroke:#9a7415,color:#333");
    // Mermaid's own `--` has no names, and version 11 fails to lay out some charts that use it.
    printer.class(&[Form::Region], "region", "stroke-dasharray:6 4");
    printer.text
}

struct Printer<'a> {
    picture: &'a Picture,
    text: String,
    depth: usize,
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        self.text.extend([&"    ".repeat(self.depth), line, "\n"]);
    }

    fn shape(&mut self, id: ShapeId) {
        let shape = &self.picture.shapes[id];
        let declaration = format!("state \"{}\" as s{id}", escape(&shape.title));
        match shape.form {
            Form::Start => {}
            Form::Fork => self.line(&format!("state s{id} <<fork>>")),
            _ if shape.children.is_empty() => self.line(&declaration),
            _ => {
                self.line(&format!("{declaration} {{"));
                self.depth += 1;
                self.contents(id);
                self.depth -= 1;
                self.line("}");
            }
        }
        if !shape.notes.is_empty() {
            self.line(&format!("s{id} : {}", lines(&shape.notes)));
        }
        if shape.form == Form::Final {
            self.line(&format!("s{id} --> [*]"));
        }
    }

    fn contents(&mut self, id: ShapeId) {
        let picture = self.picture;
        let children = &picture.shapes[id].children;
        // These come first, because the last mention of a state decides where it is drawn.
        for start in children.iter().filter(|child| picture.shapes[**child].form == Form::Start) {
            let arrows = picture.arrows.iter().filter(|arrow| arrow.from == *start);
            arrows.for_each(|arrow| self.arrow("[*]", arrow));
        }
        children.iter().for_each(|child| self.shape(*child));
    }

    fn arrow(&mut self, from: &str, Arrow { to, label, .. }: &Arrow) {
        let label = if label.is_empty() { String::new() } else { format!(" : {}", lines(label)) };
        self.line(&format!("{from} --> s{to}{label}"));
    }

    fn class(&mut self, forms: &[Form], name: &str, style: &str) {
        let shapes =
            self.picture.shapes.iter().enumerate().filter(|(_, shape)| forms.contains(&shape.form));
        let ids: Vec<_> = shapes.map(|(id, _)| format!("s{id}")).collect();
        if !ids.is_empty() {
            self.line(&format!("classDef {name} {style}"));
            self.line(&format!("class {} {name}", ids.join(",")));
        }
    }
}

fn lines(lines: &[String]) -> String {
    lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join("<br>")
}

/// Text is read as Mermaid, as Markdown and as HTML, so all but what is plain to each is a code.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (index, c) in text.char_indices() {
        let before = &text[..index];
        let after = &text[index + c.len_utf8()..];
        let is_plain = match c {
            '_' => {
                before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
            }
            // Mermaid finds `direction LR` anywhere in a line.
            ' ' => !before.to_lowercase().ends_with("direction"),
            _ => c.is_alphanumeric() || ".,()=!?+-/'".contains(c),
        };
        if is_plain { escaped.push(c) } else { escaped += &format!("#{};", u32::from(c)) }
    }
    escaped
}
