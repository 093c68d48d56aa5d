//! Types
//!
//! The code in a chart is plain Rust, so rustc reports these in its own words.

fsm::fsm! {

    machine Argument { state A { when go() => B("one"); } final B(n: u8); }
    // fix: `"one"` -> `1`

    machine Borrowed { let n: u8 = 0; state A { when n > 3 => A; } }
    // fix: `n > 3` -> `*n > 3`

    machine Valued { enter { go() } }
    // fix: `go()` -> `go();`

    machine Payload { events { Hit(u8) } on Hit(a, b) do { go(); } }
    // fix: `a, b` -> `a`

    machine Foreign { events: Key; on Esc do {} }
    // fix: `Esc` -> `Escape`

    machine Delay { clock dt: f32; state A { every 3 do {} } }
    // fix: `every 3` -> `every 3s`

    machine Clock { clock dt: Key; }
    // fix: `Key` -> `u32`

    machine Owned { context name: String; enter { name.len(); } state A { enter { name.len(); } } }
    // fix: `String` -> `&str`

    machine Resumed { when go() => H; state On { history H; initial => A(Sock); state A(sock: Sock); } }
    // fix: `initial => A(Sock); state A(sock: Sock);` -> `state A { let sock: Sock = Sock; }`

    machine Chosen { state A; then => goto("A"); }
    // fix: `"A"` -> `ChosenStateId::A`

    #[fsm(observer = log)] machine Watched { context log: &mut String; state A { then => A; } }
    // fix: `String` -> `impl fsm::Observer<Watched>`

    machine Ticks { clock dt: Frames; state A { after 1s => A; } }
    // fix: `1s` -> `60`

    machine Both {
        events { Got(String) }
        region L { on Got(text) do { drop(text) } }
        region R { on Got(text) do { drop(text) } }
    }
    // fix: `L { on Got(text) do { drop(text) }` -> `L { on Got(ref text) do { go(); }`

    machine Lasting {
        let list: Vec<String> = Vec::new();
        state A {
            when let Some(first) = list.first() => A do { first.len(); }
            exit { list.clear() }
        }
    }
    // fix: `list.first()` -> `list.first().cloned()`

}

struct Sock;
type Frames = u32;
#[derive(Clone, Copy)]
enum Key { Escape }

fn go() -> bool { true }
fn main() {}
