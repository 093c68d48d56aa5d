// Users' code gets rustc's own warnings, and generated code gets none.
#![deny(warnings)]

fn reboot() -> ! {
    panic!()
}

fsm::fsm! {
    pub machine Warned {
        context level: &mut u8;
        events { Go }

        state A {
            enter { return; *level = 1; }
            exit { reboot(); raise!(Go); }
            update { match *level { _ => {} 1 => {} } }
            on Go => match *level { _ => B, 1 => A }
        }
        state B { on Go => A do { todo!(); *level = 2; } }
    }

    #[allow(unreachable_code)]
    pub machine Allowed {
        context level: &mut u8;
        enter { *level = 0; return; *level = 1; }
    }
}

fn main() {}
