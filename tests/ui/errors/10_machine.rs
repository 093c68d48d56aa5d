//! The machine and its settings

fsm::fsm! {

    mashine Door { state A; }
    // fix: `mashine` -> `machine`

    machine { state A; }
    // fix: `machine` -> `machine Lamp`

    machine Bell: { state A; }
    // fix: `Bell:` -> `Bell`

    machine Holder<T: 3> { let item: Option<T> = None; }
    // fix: `3` -> `Clone`

    machine Bounded<T> where T = Clone {}
    // fix: `T =` -> `T:`

    pub(everyone) machine Shown {}
    // fix: `(everyone)` -> ``

    machine Twice { events { Go } events { Stop } on _; }
    // fix: `Go } events {` -> `Go,`

    machine Inner { state A { clock dt: f32; } }
    // fix: `state A { clock dt: f32; }` -> `clock dt: f32; state A;`

    machine Named { events u8; on _; }
    // fix: `events` -> `events:`

    machine Listed { signals Halt; on Halt; }
    // fix: `signals Halt;` -> `signals { Halt }`

    machine Commas { events { Go; Stop } on Go | Stop; }
    // fix: `Go;` -> `Go,`

    machine Failing { error String; catch _; }
    // fix: `error` -> `error:`

    machine Untyped { context world; update { world.clear() } }
    // fix: `world;` -> `world: &mut String;`

    machine Empty { context world: ; }
    // fix: `: ;` -> `: &str;`

    machine Unread { context world: &mut; }
    // fix: `&mut` -> `&mut String`

    machine Taken { context dt: u8; clock dt: f32; }
    // fix: `context dt` -> `context depth`

    machine Repeat { events { Go, Go } on Go; }
    // fix: `Go, Go` -> `Go`

    machine Claim { assert nevr A && B; state A { when go() => B; } final B; }
    // fix: `nevr` -> `never`

    machine Joined { assert never (A, B); state A { when go() => B; } final B; }
    // fix: `A, B` -> `A && B`

}

fn go() -> bool { true }
fn main() {}
