// Code that runs on several paths gets each of its errors once.

fsm::fsm! {
    machine Often {
        context level: u8;
        clock dt: u32;
        events { Go, Stop }
        signals { Halt }

        state Outer {
            exit { let _: u8 = "an exit body with many callers"; }
            every { let _: u8 = "a period"; 1 } do {}
            on Go => match level { 0 => A, 1 => B, _ => Away } do { let _: u8 = "before each arm"; }
            on Stop | Halt => Away do { let _: u8 = "an event or a signal"; }
            while { let _: u8 = "held and let go"; true } => B;
            history Resume;
            initial if { let _: u8 = "a start, also for the history"; true } => A;

            state A { update { let _: u8 = "a frame"; raise!(Halt) } }
            state B { enter { unknown_name(); } }
        }
        state Away {
            on Go => Resume;
            on Stop => match level { 0 => Outer, _ => stay } do { unknown_function(); level.unknown_method(); }
            after unknown_delay => Outer;
            every level.unknown_period() do {}
        }
    }
}

fn main() {}
