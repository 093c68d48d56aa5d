// A host uses its child in many places, and a wrong child still gets one error.

#[derive(Clone)]
struct Tick;

struct Sword;

mod children {
    fsm::fsm! {
        pub(crate) machine Quick {
            context count: &mut u8;
            clock dt: f32;
            events: super::Tick;
            state Waiting { after 1s => Over(*count); }
            final Over(total: u8);
        }
        pub(crate) async machine Slow { final Over; }
    }
}

fsm::fsm! {
    async machine Marked {
        context count: &mut u8;
        clock dt: f32;
        events: Tick;
        state A = async children::Quick with (count) { done Over(n) => A do { *count = *n } }
    }
    async machine Unmarked {
        clock dt: f32;
        events: Tick;
        state A = children::Slow { done Over => A; }
    }
    machine Armed {
        context count: &mut u8;
        clock dt: f32;
        error: String;
        events: Tick;
        region Left = Sword(1) with (count) { done Over(n) do { *count = *n } }
        region Right { on _; }
    }
}

fn main() {
    Armed::new(&mut 0).unwrap().handle(Tick, &mut 0).unwrap();
}
