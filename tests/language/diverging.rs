//! Code that never comes to its end causes no warning in the generated code after it.
#![deny(warnings)]
#![allow(clippy::diverging_sub_expression, reason = "that is what is tested")]

use fsm::fsm;

use crate::panic_message;

fn reboot() -> ! {
    panic!("reboot")
}

fsm! {
    machine Sketch {
        context count: &mut u8, delay: f32;
        clock dt: f32;
        error: u8;
        events { Panic, Todo, Reboot, Argument }

        state Idle {
            on Panic => Counting(0) do { panic!("panic") }
            on Todo => Counting(0) do { *count = 0; todo!() }
            on Reboot => Rebooting;
            on Argument => Counting(unimplemented!());
        }
        state Counting(step: u8) {
            enter { *count += *step }
            exit { unreachable!() }
            then => Idle;
        }
        state Rebooting {
            enter { reboot() }
            after delay => Idle;
            update { unreachable!() }

            state Inner { update { *count += dt as u8 } }
        }
    }
}

#[test]
fn a_sketch_compiles_without_warnings_and_stops_where_it_says() {
    for (event, message) in [
        (SketchEvent::Panic, "panic"),
        (SketchEvent::Todo, "not yet implemented"),
        (SketchEvent::Reboot, "reboot"),
        (SketchEvent::Argument, "not implemented"),
    ] {
        let mut sketch = Sketch::new(&mut 0, 1.0).unwrap();
        assert_eq!(panic_message(|| _ = sketch.handle(event, &mut 0, 1.0)), message);
    }
}
