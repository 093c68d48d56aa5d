//! Targets

fsm::fsm! {

    machine Typo { state Idle { when go() => Runing; } state Running; }
    // fix: `Runing` -> `Running`

}

fn go() -> bool { true }
fn main() {}
