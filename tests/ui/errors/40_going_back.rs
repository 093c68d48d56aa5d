//! History and `previous`

fsm::fsm! {

    machine Deep { state A { deep H; state B; } }
    // fix: `deep` -> `deep history`

    machine Top { history H; state A; }
    // fix: `history H; state A;` -> `state On { history H; state A; }`

    machine Flat { state A { history H; } }
    // fix: `H;` -> `H; state B;`

    machine Circle { state A { history H => H; state B; } }
    // fix: `=> H` -> `=> B`

    machine Through { when go() => H::B; state A { history H; state B; } }
    // fix: `H::B` -> `H`

    machine Within { state A { history H; state B { then => H; } } }
    // fix: `=> H` -> `=> previous`

    machine Stuck { state A { history H => C; initial => H; while go() => C; state B; state C; } }
    // fix: `while go() => C` -> `while go() => C else B`

    machine Asked { when active!(H) do {} state A { history H; state B; } }
    // fix: `(H)` -> `(A)`

    machine Back { region L { then => previous; state A; } region R; }
    // fix: `then => previous; state A;` -> `state A { then => previous; }`

}

fn go() -> bool { true }
fn main() {}
