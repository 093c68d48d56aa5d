//! Typestate
//!
//! See [Typestate](typestate.md).

fsm::fsm! {
    #[fsm(typestate)]
    machine Door {
        events { Open, Lock, Unlock }
        state Closed { on Open => Ajar; on Lock => Locked; }
        state Locked { on Unlock => Closed; }
        final Ajar;
    }
    machine Lamp { state Lit; }
}

fn enter(door: DoorLocked) -> DoorAjar { door.open() }
// fix: `door.open()` -> `door.unlock().open()`

fsm::fsm! {

    #[fsm(typestate)]
    machine Polled { events { Go } state Idle { on Go; when go() => Idle; } }
    // fix: `on Go; when` -> `on Go if`

    #[fsm(typestate)]
    machine Raising { events { Go } state Idle { on Go; update { raise!(Go) } } }
    // fix: `update` -> `enter`

    #[fsm(typestate)]
    machine Parallel { events { Go } region Legs { on Go; } }
    // fix: `region` -> `state`

    #[fsm(typestate)]
    machine Host { events { Go } state Idle = Lamp { on Go; } }
    // fix: ` = Lamp` -> ``

    #[fsm(typestate)]
    machine Foreign { events: u8; state Idle { on _; } }
    // fix: `events: u8;` -> `events { Byte(u8) }`

    #[fsm(typestate)]
    machine Stateless { events { Go } on Go; }
    // fix: `on Go;` -> `state Idle { on Go; }`

    #[fsm(typestate)]
    machine Clash { events { Go } state Event { on Go; } }
    // fix: `state Event` -> `state Show`

    #[fsm(typestate)]
    machine Twins { events { GoUp, GOUp } state Idle { on _; } }
    // fix: `GOUp` -> `Climb`

    #[fsm(typestate, deferred = 16)]
    machine Hoarder { events { A, B, C, D } state Idle { defer A | B | C; on D => Busy; } state Busy { on _ => Idle; } }
    // fix: `16` -> `2`

}

fn go() -> bool { true }
fn main() {}
