//! Machines inside machines
//!
//! `Idle` is a machine that takes nothing and never finishes. The other children are shown.
//! Where a mismatch shows a tuple, that is the child's arguments or its `with` context.

fsm::fsm! {
    machine Idle { state Resting; }

    machine Unnamed { state A = ; }
    // fix: `= ;` -> `= Idle;`

    machine Noisy { state A = Sound; }
    // fix: `Sound` -> `Idle`

    machine Mirror { state A = Mirror { done => A; } }
    // fix: `= Mirror` -> `= Race`

    machine Crowded { state A = Idle { state B; } }
    // fix: `state A = Idle { state B; }` -> `region A = Idle; region B;`

    machine Prying { when go() => A::Resting; state A = Idle; }
    // fix: `A::Resting` -> `A`

    machine Temper { state Calm { when go() => Fleeing; } }
    machine Sheep { state Grazing = Temper { done => Fleeing; } final Fleeing; }
    // fix: `go() => Fleeing; }` -> `go() => Spooked; } final Spooked;`

    machine Game { state On { when go() => Won; when go() => Lost; } final Won; final Lost; }
    machine Arcade { state A = Game { done Won => A; } }
    // fix: `done Won` -> `done Won | Lost`

    machine Race { final Won; }
    machine Track { state A = Race { done Wan => A; } }
    // fix: `Wan` -> `Won`

    machine Score { initial => Won(1); final Won(points: u8); }
    machine Board { state A = Score { done Won(a, b) do { *a += 1 } } }
    // fix: `a, b` -> `a`

    machine Quiz { initial => Won(1); final Won(points: u8); }
    machine Prize { state A = Quiz { done Won(points) move points => A; } }
    // fix: `move points ` -> ``

    machine Keys { events: char; on _; }
    machine Bytes { events: u8; state A = Keys; }
    // fix: `u8` -> `char`

    machine Ear { events: Sound; on _; }
    machine Head { events: Sound; region L = Ear; region R { on _; } }
    // fix: `Ear { events: Sound` -> `Ear { events: &'static Sound`
    // fix: `Head { events: Sound` -> `Head { events: &'static Sound`

    machine Timed { clock dt: f32; state A { after 1s => A; } }
    machine Ticked { clock dt: u32; state A = Timed; }
    // fix: `u32` -> `f32`

    machine Blink { clock dt: f32; state A { after 1s => A; } }
    machine Clockless { state A = Blink; }
    // fix: `Clockless {` -> `Clockless { clock dt: f32;`

    machine Risky { error: String; }
    machine Careless { state A = Risky; }
    // fix: `Careless {` -> `Careless { error: String;`

    machine Wordy { error: String; }
    machine Coded { error: u8; state A = Wordy; }
    // fix: `u8` -> `String`

    async machine Slow {}
    machine Blocking { state A = async Slow; }
    // fix: `machine Blocking` -> `async machine Blocking`

    async machine Remote {}
    async machine Unmarked { state A = Remote; }
    // fix: `= Remote` -> `= async Remote`

    async machine Marked { state A = async Idle; }
    // fix: `= async` -> `=`

    machine Legs { context speed: &f32; }
    machine Walker { context speed: &f32; state A = Legs; }
    // fix: `Legs;` -> `Legs with (speed);`

    machine Arms { context reach: &f32; }
    machine Waver { context reach: &f32; state A = Arms with reach; }
    // fix: `with reach` -> `with (reach)`

    machine Gun(rounds: u8) {}
    machine Soldier { state A = Gun; }
    // fix: `Gun;` -> `Gun(6);`

}

struct Sound;

fn go() -> bool { true }
fn main() {}
