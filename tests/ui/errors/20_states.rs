//! States

fsm::fsm! {

    machine Keyword { state A { entry { go(); } } }
    // fix: `entry` -> `enter`

    machine Loose { Idle { when go() => Idle; } initial => Idle; }
    // fix: `Idle {` -> `state Idle {`

    machine Nameless { state { } }
    // fix: `state` -> `state A`

    machine Doubled { final state End; }
    // fix: `final state` -> `final`

    machine Unended { state A { when go() => B; } final B }
    // fix: `final B` -> `final B;`

    machine Body { state A { enter go(); } }
    // fix: `go();` -> `{ go(); }`

    machine Bodies { state A { exit { go(); } exit { go(); } } }
    // fix: `} exit { ` -> ``

    machine Twins { state A { when go() => A; } state A; }
    // fix: `A; } state A` -> `B; } final B`

    machine Clash { region Event { state A; } region B; }
    // fix: `region Event` -> `region Input`

    machine Mixed { region Legs; state Gun; }
    // fix: `state` -> `region`

    machine Over { state A { when go() => End; } final End { when go() => A; } }
    // fix: `final` -> `state`

    machine Mutable { let mut n: u8 = 0; }
    // fix: `mut ` -> ``

    machine Untyped { let n = 0; update { *n += 1 } }
    // fix: `n = 0` -> `n: u8 = 0`

    machine Unset { let n: u8; }
    // fix: `u8` -> `u8 = 0`

    machine Spaced(a: u8; b: u8) { update { *a += *b } }
    // fix: `u8;` -> `u8,`

}

fn go() -> bool { true }
fn main() {}
