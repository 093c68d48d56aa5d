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
        "state A { on P if c() => B; on P(1); on P(2); ^on P(1); on P(_x); ^on P(_); }",
        "state A { on P(x) do { f(x) } ^on P(_); }",
        "state A { on P(space); on P(kEnter); on P(左); on P(_); }",
        "state A { on P(0..10); ^on P(9); on P(10..=20); ^on P(5..=15 | 20); on P(20..=21); }",
        "state A { on P(..10); on P(10..); ^on P; }",
        "state A { on P((true, _)); on P((false, 'a'..='z')); ^on P((_, 'm')); on P((_, 'M')); }",
        "state A { on P(Some(1..=3)); ^on P(Some(2)); on P(Other(2)); on P(None); ^on P(None); }",
        "state A { ^on P(3); on P(5); state X { on P(0..=5); } state Y { on P(3..5); } }",
        "state A { ^defer P; state X { defer P; on P; ^defer P(1); ^on P; } }",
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
        "region L { state A { on P => B; } state ^B; } region R { state ^C { on Q; } }",
        "region L { state ^A { on P; } } region R { state C { on Q => D; } state ^D; }",
        "state A { state X { on _ => F; } final ^F; }",
    ]
    .into_iter()
    .for_each(|inside| check("unhandled_event", &format!("events {{ P, Q }} {inside}")));
}

#[test]
fn hidden_exit() {
    [
        "when hp < 30 => Y; ^when hp <= 0 => Out;",
        "while c() => Y; ^when d() => Out; ^when e() => F;",
        "when c() => goto(id()); ^when d() => A;",
        "when c() => match x() { 0 => Y, _ => stay }; ^when d() => Out;",
        "when hp < LOW => Y; ^when hp <= 0 => Out;",
        "when a() || hp > 50 => Y; ^when hp <= 0 => Out;",
        "when hp <= 0 => Out; when hp < 30 => Y; when c() => X;",
        "when c() do {} when c() => Out; when d() => Y; then if e() => Out;",
        "when hp < 30 && active!(X) => Y; when hp <= 0 => Out;",
        "when hp < 30 && !active!(Y) => Y; when hp <= 0 => Out;",
        // These conditions cannot hold together.
        "when hp > 0 && c() => Y; when hp <= 0 => Out;",
        "when 50.5 < hp => Y; when hp == 0.0 => Out;",
        "when far < NEAR => Y; when far > FAR => Out;",
        "when a.sees(b) => Y; when !a.sees(b) => Out;",
        "when mode == Mode::Hunt => Y; when mode == Mode::Flee => Out;",
        "when let Some(x) = f() => Y; when matches!(f(), None) => Out;",
        "when elapsed!() < 1s => Y; when elapsed!() >= 1000ms => Out;",
    ]
    .into_iter()
    .for_each(|rules| {
        check(
            "hidden_exit",
            &format!("state A {{ {rules} state X; state Y; final F; }} state Out;"),
        );
    });
    check("hidden_exit", "when c() => Won; when d() => Lost; state A; final Won; final Lost;");
}

#[test]
fn region_conflict() {
    [
        ("on P => A;", "^on P => Out;"),
        ("on _ if c() => B;", "^on Q | P(1) => Out;"),
        ("then => B;", "^then if c() => reenter R;"),
        ("on P(0..5) => B;", "^on P(4) => Out; on P(5) => Out;"),
        ("on P;", "on P => Out;"),
        ("on P => Out;", "on P => D; on Q => Out;"),
        ("on P => B;", "first on P => Out; on Q => Out;"),
        ("on P if c() => B;", "on P if !c() => Out;"),
        ("on P => B;", "on P if active!(B) => Out;"),
        ("when c() => B;", "when c() => Out;"),
    ]
    .into_iter()
    .for_each(|(first, second)| {
        let regions =
            format!("region L {{ state A {{ {first} }} state B; }} region R {{ state C {{ {second} }} state D; }}");
        check("region_conflict", &format!("events {{ P(u8), Q }} state In {{ {regions} }} state Out;"));
    });
    // The regions move together, so `A` and `D` are never both active.
    check(
        "region_conflict",
        "events { P } state Out; initial => In; state In {
             region L { state A { on P => B; } state B; }
             region R { state C { on P => D; } state D { on P => Out; } }
         }",
    );
}

#[test]
fn defer_overflow() {
    [
        "^defer P;",
        "^defer P | Q; on P;",
        "^defer P; on P if c(); on P(1);",
        "on P(1); ^defer P; state X { on P if c(); }",
        "defer P; on P do { lost() }",
        "defer P(1..=3); on P(..3); on P(3);",
        "defer _; on P; on Q => A;",
        "defer P | Q; on _;",
    ]
    .into_iter()
    .for_each(|rules| {
        check("defer_overflow", &format!("events {{ P(u8), Q }} state A {{ {rules} }}"))
    });
    assert!(
        diagnostics("#[fsm(deferred = 8)] machine M { events { P } defer P; state A { on P; } }")
            .iter()
            .all(|found| !found.help.contains("defer_overflow"))
    );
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
