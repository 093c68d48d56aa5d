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

    machine CoveredRange {
        events { Hit(u32) }
        state Alive {
            on Hit(0..50);
            on Hit(10..=20) => Dead;
        }
        final Dead;
    }
    // fix: `10..=20` -> `50..=255`

    machine HiddenExit {
        context hp: i32;
        state Alive {
            when hp < 30 => Fleeing; when hp <= 0 => Dead;
            state Fighting;
            state Fleeing;
        }
        final Dead;
    }
    // fix: `when hp < 30 => Fleeing; when hp <= 0 => Dead;` -> `when hp <= 0 => Dead; when hp < 30 => Fleeing;`

    machine RegionConflict {
        events { Hit }
        state Alive {
            region Pose { state Upright { on Hit => Reeling; } state Reeling { on Hit => Upright; } }
            region Health { on Hit if go() => Dead; }
        }
        final Dead;
    }
    // fix: `on Hit if` -> `first on Hit if`

    machine DeferOverflow {
        events { Print, Ready }
        state Busy { defer Print; on Ready => Idle; }
        state Idle { on Print => Busy; }
    }
    // fix: `defer Print;` -> `defer Print; on Print;`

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

    #[deny(fsm::unhandled_event)]
    machine UnhandledValue {
        events: u8;
        state Reading { on 0..=0x7f; }
    }
    // fix: `on 0..=0x7f;` -> `on 0..=0x7f; on 0x80..;`

    #[deny(fsm::unhandled_event)]
    machine UnhandledPayload {
        events { Switch(bool) }
        state Lit { on Switch(true); }
    }
    // fix: `on Switch(true);` -> `on Switch(true); on Switch(false);`

}

fn go() -> bool { true }
fn main() {}
