//! Rules

fsm::fsm! {

    machine Arrow { state A { when go() -> A; } }
    // fix: `->` -> `=>`

    machine Block { events { Go } on Go { go(); } }
    // fix: `on Go` -> `on Go do`

    machine Braces { when go() do go(); }
    // fix: `go();` -> `{ go(); }`

    machine Late { events { Go } state A { on Go => A if go(); } }
    // fix: `=> A if go()` -> `if go() => A`

    machine Early { state A { when go() do { go(); } => A; } }
    // fix: `do { go(); } => A;` -> `=> A do { go(); }`

    machine Aimless { state A { then A; } }
    // fix: `then` -> `then =>`

    machine Nowhere { state A { when go() => ; } }
    // fix: `=> ;` -> `=> A;`

    machine Blank { state A { when => A; } }
    // fix: `when` -> `when go()`

    machine Unfinished { state A { when go() && => A; } }
    // fix: ` &&` -> ``

    machine Deaf { events { Go } state A { on => A; } }
    // fix: `on` -> `on Go`

    machine First { first when go() do {} }
    // fix: `first ` -> ``

    machine Form { initial => previous; state A; }
    // fix: `previous` -> `A`

    machine Armless { state A { then => match go() {} } }
    // fix: `{}` -> `{ true => A, false => stay }`

    machine Arms { state A { then => match go() { true => A; false => stay } } }
    // fix: `A;` -> `A,`

    machine Endless { state A { always => B; } state B { always => A; } }
    // fix: `always => A` -> `always if go() => A`

    machine Echo { events { Ping } on Ping do { raise!(Ping) } }
    // fix: `Ping do` -> `Ping if go() do`

    machine Busy { while go() => B do { go(); } state A; state B; }
    // fix: ` do { go(); } state A; state B;` -> `; state A; state B { enter { go(); } }`

    machine Far { state A { while go() => B; } state B; }
    // fix: `while` -> `when`

    machine Stuck { while go() => B; state B; state A; }
    // fix: `state B; state A;` -> `state A; state B;`

    machine Held { while go() => B; state A; state B { when go() => A; } }
    // fix: `B { when go() => A; }` -> `B;`

}

fn go() -> bool { true }
fn main() {}
