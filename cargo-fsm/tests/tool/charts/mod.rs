//! Charts to draw.

pub const DOOR: &str = include_str!("door.txt");
pub const AWKWARD: &str = include_str!("awkward.txt");

/// The conditions of [`AWKWARD`], as a reader must see them.
pub const CONDITIONS: [&str; 7] = [
    r#"a == "<b>&amp;</b>" || b"#,
    r#"a == "[Vec] `x` ```""#,
    r#"a == r"\N \\| #35; $$x$$""#,
    r#"a == "*x* _y_ %%{init}%%""#,
    r#"a == "direction LR -->""#,
    r#"a == "<<fork>> fa:fa-car""#,
    r#"a == "x\ny""#,
];
