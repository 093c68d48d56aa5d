//! Claims
//!
//! [Proofs and lints](proofs.md) tells how to read these.

fsm::fsm! {

    machine Soldier {
        signals { Halt, Proceed }
        assert never Firing && Moving;
        region Legs {
            state Moving { on Halt => Standing; }
            state Standing { on Proceed => Moving; }
        }
        region Gun {
            state Ready { when go() => Firing; }
            state Firing {
                enter { if go() { raise!(Halt) } }
                exit { raise!(Proceed) }
                when go() => Ready;
            }
        }
    }
    // fix: `if go() { raise!(Halt) }` -> `raise!(Halt)`

    machine Lockstep {
        events { Step }
        assert reachable Left && Down;
        region X { state Left { on Step => Right; } state Right { on Step => Left; } }
        region Y { state Up { on Step => Down; } state Down { on Step => Up; } }
    }
    // fix: `on Step => Down` -> `on Step if go() => Down`

    machine Printer {
        events { Print, Jam, Shake }
        assert always reachable Idle;
        state Idle { on Print => Busy; }
        state Busy { on Jam => Jammed; when go() => Idle; }
        state Jammed { on Shake => Jammed; }
    }
    // fix: `on Shake => Jammed` -> `on Shake => Idle`

    #[fsm(deferred = 16)]
    machine Hoarder {
        events { A, B, C, D, Wake }
        assert never Asleep && Awake;
        state Asleep { defer A | B | C | D; on Wake => Awake; }
        state Awake { on _ => Asleep; }
    }
    // fix: `16` -> `2`

}

fn go() -> bool { true }
fn main() {}
