//! Habits from elsewhere
//!
//! What Rust, or another library, would spell in this way.

fsm::fsm! {

    machine Method { state A { fn update() { go(); } } }
    // fix: `fn update()` -> `update`

    machine Constant { const MOST: u8 = 3; state A; }
    // fix: `const MOST: u8 = 3; ` -> ``

    machine Field { state A { hits: u8 } }
    // fix: `hits: u8` -> `let hits: u8 = 0;`

    machine Listed { state A { when go() => B; }, final B; }
    // fix: `},` -> `}`

    machine Holding(hits: &mut u8) { update { *hits += 1 } }
    // fix: `(hits: &mut u8) {` -> ` { context hits: &mut u8;`

    machine Receiver { let hits: u8 = 0; update { self.hits += 1 } }
    // fix: `self.` -> `*`

    machine Parameter { clock dt: f32; update(dt) { go(); } }
    // fix: `(dt)` -> ``

    machine Braced { context { hits: &u8 } }
    // fix: `{ hits: &u8 }` -> `hits: &u8;`

    machine Nameless { clock: f32; }
    // fix: `clock` -> `clock dt`

    machine Entering { state A { on enter { go(); } } }
    // fix: `on enter` -> `enter`

    machine Leaving { events { Go } state A { on exit do { go(); } on Go; } }
    // fix: `on exit do` -> `exit`

    machine Starting { initial A; state A; }
    // fix: `initial` -> `initial =>`

    machine Guarded { events { Go } state A { on Go when go() => A; } }
    // fix: `when` -> `if`

    machine Forked { state A { then => if go() { A } else { B }; } final B; }
    // fix: `if go() { A } else { B };` -> `match go() { true => A, false => B }`

    machine Again { state A { when go() => self; } }
    // fix: `self` -> `A`

    machine Door { state A { when go() => DoorState::A; } }
    // fix: `DoorState::` -> ``

    machine Named { state A { when go() => B { hits: 1 }; } final B(hits: u8); }
    // fix: ` { hits: 1 }` -> `(1)`

    machine Jumping { events { Go } state A { on Go do { raise!(Over) } } final Over; }
    // fix: `do { raise!(Over) }` -> `=> Over;`

    machine Wordy { clock dt: f32; state A { after 2 seconds => A; } }
    // fix: `2 seconds` -> `2s`

    machine Terse { clock dt: f32; state A { after 5m => A; } }
    // fix: `5m` -> `5min`

}

fn go() -> bool { true }
fn main() {}
