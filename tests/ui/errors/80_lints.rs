//! Lints
//!
//! [Proofs and lints](proofs.md) tells what each finds, and how to set its level.
//! A lint that only warns is shown by rustc as a deprecation; here those are made errors.
#![deny(deprecated)]

fsm::fsm! {

    machine UnreachableState {
        state Walk { when go() => Run; }
        state Run { when go() => Walk; }
        state Swim { when go() => Walk; }
    }
    // fix: `Run { when go() => Walk` -> `Run { when go() => Swim`

    machine ShadowedRule {
        events { Hit(u32) }
        state Alive {
            on Hit(_) => Dead;
            on Hit(0);
        }
        final Dead;
    }
    // fix: `Hit(_)` -> `Hit(1..)`

    machine HiddenBySubstates {
        events { Hit }
        state Alive {
            on Hit do { println!("ouch") }
            state Standing { on Hit => Down; }
            state Down { on Hit => Standing; }
        }
    }
    // fix: `on Hit do` -> `first on Hit do`

    machine AlwaysLeft {
        state Choosing {
            always => Done;
            when go() => Done;
        }
        final Done;
    }
    // fix: `always` -> `always if go()`

    machine DeadEnd {
        state Alive { when go() => Dead; }
        state Dead;
    }
    // fix: `state Dead` -> `final Dead`

    machine EndedByItsHost {
        state Wary { when go() => Tame; }
        state Tame { update { println!("follows") } }
    }
    // fix: `state Tame` -> `#[allow(fsm::dead_end)] state Tame`

    machine UnusedEvent {
        events { Hit, Heal }
        state Alive { on Hit; }
    }
    // fix: `on Hit` -> `on Hit | Heal`

    machine UnusedSignal {
        signals { Halt }
        state Alive { enter { println!("up") } on Halt; }
    }
    // fix: `println!("up")` -> `raise!(Halt)`

    machine SkippedUpdate {
        state Work { when go() => Eat; }
        state Eat {
            update { println!("munch") }
            when true => previous;
        }
    }
    // fix: `when true` -> `then`

    machine NeverSettledIn {
        state Work { when go() => Eat; }
        state Eat {
            update { println!("munch") }
            always => Work;
        }
    }
    // fix: `update` -> `enter`

    #[deny(fsm::unhandled_event)]
    machine UnhandledEvent {
        events { Open, Close }
        state Shut { on Open => Ajar; }
        state Ajar { on Close => Shut; on Open; }
    }
    // fix: `on Open => Ajar;` -> `on Open => Ajar; on Close;`

}

fn go() -> bool { true }
fn main() {}
