//! Events and finals

fsm::fsm! {

    machine Typo { events { Open } on Opn; }
    // fix: `Opn` -> `Open`

    machine Raised { signals { Halt } enter { raise!(Hlt) } on Halt; }
    // fix: `Hlt` -> `Halt`

    machine Eventless { on _; }
    // fix: `on _` -> `events: u8; on _`

    machine Bare { events: u8; on byte do { println!("{byte}") } }
    // fix: `on byte` -> `on byte @ _`

    machine Kept { events { Data(u8) } defer Data(byte); on Data; }
    // fix: `byte` -> `_`

    machine Signal { signals { Halt } enter { raise!(Halt) } defer Halt; on Halt; }
    // fix: `signals` -> `events`

    machine Uncaught { catch _ do {} }
    // fix: `catch` -> `error: String; catch`

    machine Whole { events: u8; on ref mut byte @ _ do { byte.clone_from(&0); } }
    // fix: `ref mut` -> `mut`

    machine Top { done do { go(); } final End; }
    // fix: `done do { go(); } final End;` -> `final End { enter { go(); } }`

    machine Never { state A { done do {} state B; } }
    // fix: `state B` -> `final B`

    machine Unknown { state A { done Wan do {} final Won; } }
    // fix: `Wan` -> `Won`

    machine Shape { state A { done end @ Won do {} final Won; } }
    // fix: `end @ ` -> ``

    machine Value { state A { initial => Won(3); done Won(3) do {} final Won(n: u8); } }
    // fix: `done Won(3)` -> `done Won(n) if *n == 3`

    machine Count { state A { initial => Won(3); done Won(a, b) do {} final Won(n: u8); } }
    // fix: `a, b` -> `a`

    machine Either { state A { initial => Won(3); done Won(n) | Won(n) do {} final Won(n: u8); } }
    // fix: ` | Won(n)` -> ``

}

fn go() -> bool { true }
fn main() {}
