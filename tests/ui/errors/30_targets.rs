//! Targets

fsm::fsm! {

    machine Typo { state Idle { when go() => Runing; } state Running; }
    // fix: `Runing` -> `Running`

    machine Missing { state Idle { when go() => Dead; } }
    // fix: `Dead; }` -> `Dead; } final Dead;`

    machine Cousin { when go() => Legs::Idle; region Legs; region Gun { state Idle; } }
    // fix: `Legs::` -> `Gun::`

    machine Vague { when go() => Idle; region Legs { state Idle; } region Gun { state Idle; } }
    // fix: `=> Idle` -> `=> Gun::Idle`

    machine Count { state A { when go() => B(1, 2); } state B(n: u8); }
    // fix: `1, 2` -> `1`

    machine Comma { state A { when go() => B(1,,); } state B(n: u8); }
    // fix: `,,` -> ``

    machine Without { state A { when go() => B; } state B(n: u8); }
    // fix: `=> B` -> `=> B(1)`

    machine Start { state A(n: u8); }
    // fix: `state` -> `initial => A(0); state`

    machine Stays { initial => A(0); state A(n: u8) { state B { then => A(1)::B; } } }
    // fix: `A(1)::B` -> `A(1)`

    machine Given { initial => (A(0)::L, A(0)::R); state A(n: u8) { region L; region R; } }
    // fix: `A(0)::R` -> `R`

    machine Fork { when go() => (A, B); state A; state B; }
    // fix: `state A; state B;` -> `region A; region B;`

    machine Across { region L { state A { then => B; } } region R { state B; } }
    // fix: `=> B` -> `=> reenter B`

    machine Outside { state A { initial => B; } state B; }
    // fix: `initial` -> `always`

    machine Jump { state A; then => goto(); }
    // fix: `goto()` -> `goto(JumpStateId::A)`

    machine Leaf { state A { then => goto(LeafStateId::A); } }
    // fix: `state A { then => goto(LeafStateId::A); }` -> `state A; then => goto(LeafStateId::A);`

}

fn go() -> bool { true }
fn main() {}
