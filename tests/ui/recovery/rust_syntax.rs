// Malformed Rust is rustc's to report, at the user's token, and the machine is still there.

fsm::fsm! {
    machine Body { state A { enter { let n = ; } } }
}
fsm::fsm! {
    machine Condition { state A { when 1 = = 2 => A; } }
}
fsm::fsm! {
    machine Argument { state A { then => B(1 2); } state B(n: u8) { then => A; } }
}
fsm::fsm! {
    machine Pattern { events { Hit(u8) } on Hit(1 +) do {} }
}

fn main() {
    Body::new().update();
    Condition::new().update();
    Argument::new().update();
    Pattern::new().handle(PatternEvent::Hit(1));
}
