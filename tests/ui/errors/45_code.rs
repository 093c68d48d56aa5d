//! Code and time

fsm::fsm! {

    machine Clockless { state A { after 1s => A; every 2s do {} } }
    // fix: `state` -> `clock dt: f32; state`

    machine Signed { clock dt: i32; state A { after 3 => A; } }
    // fix: `i32` -> `u32`

    machine Ticks { clock dt: u32; state A { after 1s => A; } }
    // fix: `1s` -> `60`

    machine Prompt { clock dt: f32; state A { after => A; } }
    // fix: `after` -> `after 1s`

    machine Zero { clock dt: f32; every 0s do { go(); } }
    // fix: `every 0s do` -> `update`

    machine NoTicks { clock dt: u32; every 0 do { go(); } }
    // fix: `every 0 do` -> `every 1 do`

    machine Step { clock dt: f32; enter { dt.sqrt(); } }
    // fix: `enter` -> `update`

    machine Watch { clock dt: f32; state A { when elapsed!(A) > 1s => A; } }
    // fix: `(A)` -> `()`

    machine Nothing { signals { Halt } enter { raise!() } on Halt; }
    // fix: `raise!()` -> `raise!(Halt)`

    machine Hasty { signals { Halt } when { raise!(Halt); go() }; on Halt; }
    // fix: `{ raise!(Halt); go() };` -> `go() do { raise!(Halt) }`

    machine Pair { when active!(L && R) do {} region L; region R; }
    // fix: `L && R` -> `L) && active!(R`

    machine Plain { initial => A(1); when active!(A(1)) do {} state A(n: u8); }
    // fix: `(A(1))` -> `(A)`

    machine Between { state A; then do { if active!(A) { go(); } } }
    // fix: `do { if active!(A) { go(); } }` -> `if active!(A) do { go(); }`

    machine Childless { state A { when child!() == ChildlessStateId::A do {} } }
    // fix: `state A { when` -> `state A; when`
    // fix: `{} }` -> `{}`

    machine Crowd { clock dt: f32; region L { state A; } region R; when elapsed!(child) > 1s do {} }
    // fix: `} region R; when elapsed!(child) > 1s do {}` -> `when elapsed!(child) > 1s do {} } region R;`

    machine Leaving { state A; exit { child!(); } }
    // fix: `exit` -> `update`

    machine Tried { error: Error; when read()? > 0 do {} }
    // fix: `read()? > 0` -> `let Ok(1..) = read()`

    machine Fallible { enter { read()?; } }
    // fix: `enter` -> `error: Error; enter`

    machine Waiting { enter { sleep().await } }
    // fix: `machine` -> `async machine`

}

struct Error;
fn read() -> Result<u8, Error> { Ok(1) }
async fn sleep() {}

fn go() -> bool { true }
fn main() {}
