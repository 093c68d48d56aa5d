//! What each lint finds, and what it leaves alone.

use fsm_compiler::diagnostic::{Diagnostic, Severity};

fn diagnostics(chart: &str) -> Vec<Diagnostic> {
    let compiled = fsm_compiler::compile(chart.parse().unwrap()).remove(0);
    assert!(compiled.program.is_some(), "{:#?}", compiled.diagnostics);
    compiled.diagnostics
}

/// Checks a machine's inside with one lint on. What it must find is marked with a `^` before it.
#[track_caller]
fn check(lint: &str, inside: &str) {
    let head = "machine M { clock dt: f32; error: E;";
    let marked =
        format!("#[allow(fsm::all)] #[warn(fsm::{lint})] {head} {inside} }}").replace('\n', " ");
    let marks = marked.match_indices('^').map(|(column, _)| column + 1);
    let found = diagnostics(&marked.replace('^', " "));
    let columns: Vec<_> = found.iter().map(|found| found.site.start.start().column).collect();
    assert_eq!(columns, marks.collect::<Vec<_>>(), "{inside}\n{found:#?}");
}

#[test]
fn unreachable_state() {
    [
        "state A; state ^B { when c() => C; } state ^C { when c() => B; state D; }",
        "state ^A; state B; initial => B;",
        "state A; state B; initial if c() => B;",
        "state A { when c() => Y; } state B { state ^X; state Y; }",
        "state A { when c() => H; } state B { history H => Y; state ^X; state Y; }",
        "state A { when c() => H; } state B { history H; state X; state ^Y; }",
        "state A { when c() => Q; when d() => H; } state B { history H => Q; state Y { state P; state Q; } }",
        "state A { when c() => Y; } state B { state X; state Y { then => previous; } }",
        "state A { when c() => Z; } state B { while c() => Y; state X; state Y; state Z; }",
        "when c() => goto(id()); state A; state B; state ^C(x: u8);",
        "state A { when c() => match x() { 0 => B, _ => C }; } state B; state C;",
        "signals { S } state A { on S => B; catch _ => C; after 1s => D; } state B; state C; state D;",
        "state A { done => B; state X { then => F; } final F; } state B;",
        "state A { when c() => Y; } state B { region L { state ^X; state Y; } region R { state Z; } region E; }",
        "state A; state ^B { region L { state X { when c() => C; } } region R; } state ^C;",
    ]
    .into_iter()
    .for_each(|inside| check("unreachable_state", inside));
}

#[test]
fn shadowed_rule() {
    [
        "state A { on P => B; ^on P => A; ^on P(1); ^defer P; on P | Q; ^on Q | P; }",
        "state A { on P if c() => B; on P(1); on P(2); ^on P(1); on P(x); ^on P(_); }",
        "state A { on _; ^on P; on S; }",
        "state A { on P => goto(id()); on P; state X; }",
        "first on P; first on Q => B; state A { on P; ^on Q; ^first on Q; }",
        "state A { ^on P; first on P => B; }",
        "first on P => match x() { 0 => B, _ => stay }; state A { on P; }",
        "state A { ^on P; on Q; state X { on P; on Q; } state Y { on _ if c(); on P; } }",
        "state A { ^on P; on _; region L { on _; } region R { on P; } }",
        "state A { on P; region L { on P; } region R; }",
        "state A { when true do {} when c() => B; when true => B; ^when d() => B; }",
        "when true => B; state A { when c() => B; }",
        "state A { then do {} ^then => B; catch Minor => B; catch e => B; ^catch Major => B; }",
        "state A { initial if c() => Y; initial => X; ^initial => Y; state X; state Y; }",
        "state A { initial => H; initial => Y; history H; state X; state Y; }",
        "state A { done X => B; done => B; ^done Y => B; final X; final Y; }",
        "state A { after 1s if c() => B; after 2s; after 3s => B; }",
        "state A { always if c() => B; always => B; ^always => B; ^on P; state X { ^when c() => B; } }",
    ]
    .into_iter()
    .for_each(|inside| check("shadowed_rule", &format!("events {{ P(u8), Q }} signals {{ S }} {inside} state B;")));
}

#[test]
fn dead_end() {
    [
        "state A { when c() do {} } state B;",
        "state A { when c() => B; } state ^B { when c() do {} } final C; state ^D; when false do {} initial if c() => D; initial if c() => C;",
        "when c() => B; state A; state B;",
        "state A { when c() => B; } state B { when c() => X; state X; }",
        "state A { when c() => B; } state B = Inner;",
        "region L { state A { when c() => B; } state ^B; } region R { state ^C; } region E;",
        "state P { region L { state A { when c() => F; when d() => B; } state ^B; } region R { state C; } } final F;",
    ]
    .into_iter()
    .for_each(|inside| check("dead_end", inside));
}

#[test]
fn unused_event() {
    [
        "events { P(u8), ^Q, ^R } state A { on P(1) if c(); defer R; }",
        "events { P, Q } state A { on _; }",
        "events { P } state A = Inner;",
        "signals { S, ^T } state A { exit { if c() { raise!(S) } } on S | T; }",
    ]
    .into_iter()
    .for_each(|inside| check("unused_event", inside));
}

#[test]
fn skipped_update() {
    [
        "state A { when c() => B; } state B { update ^{} when true => previous; }",
        "state A { always => B; state X { update ^{} } } state B { update {} }",
        "state A { update {} when c() do {} then => B; } state B;",
        "state A { update {} when true => X; state X; }",
        // Entered for the second time in a frame, `A` is not polled.
        "state A { update {} when true => B; } state B { when c() => A; }",
    ]
    .into_iter()
    .for_each(|inside| check("skipped_update", inside));
}

#[test]
fn unhandled_event() {
    [
        "on P; state A { on Q if c() => B; } state ^B { when c() => F; } final F;",
        "state A { on _ => B; } state B { defer P; on Q => C; } state C = Inner;",
        "region L { state A { on P => B; } state ^B; } region R { state C { on Q; } }",
    ]
    .into_iter()
    .for_each(|inside| check("unhandled_event", &format!("events {{ P, Q }} {inside}")));
}

#[test]
fn the_nearest_level_wins() {
    let severities = |machine: &str, state: &str, rule: &str| {
        let chart = format!(
            "{machine} machine M {{ {state} state A {{ state B {{ then; {rule} then; }} }} }}"
        );
        diagnostics(&chart).iter().map(|found| found.severity).collect::<Vec<_>>()
    };
    let (allow, warn, deny) =
        ("#[allow(fsm::all)]", "#[warn(fsm::shadowed_rule)]", "#[deny(fsm::all)]");
    assert_eq!(severities("", "", ""), [Severity::Error]);
    assert_eq!(severities(allow, "", ""), []);
    assert_eq!(severities(allow, warn, ""), [Severity::Warning]);
    assert_eq!(severities(allow, warn, deny), [Severity::Error]);
    assert_eq!(severities(deny, "", allow), []);
}
