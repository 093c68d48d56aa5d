//! What rustc checks for the chart
//!
//! A macro cannot see what names mean. Where a chart relies on a meaning, its expansion has rustc
//! check it. [The language](language.md#names-in-code) tells which those are.

macro_rules! leave { () => { return } }
fsm::fsm! {

    machine Borrowing {
        context names: &std::cell::RefCell<Vec<String>>;
        state A {
            when let Some(name) = names.borrow().first() => A do { name.len(); }
            exit { names.borrow_mut().clear() }
        }
    }
    // fix: `first()` -> `first().cloned()`

    machine Constant {
        events { Key(u8) }
        assert reachable Done;
        state Typing { on Key(escape) do { println!("{escape}") } when go() => Done; }
        final Done;
    }
    // fix: `Key(escape)` -> `Key(self::escape)`

    machine Impostor {
        state A { then => B do { unimplemented!(); } }
        final B;
    }
    // fix: `unimplemented!` -> `leave!`

}

#[allow(non_upper_case_globals)]
const escape: u8 = 27;
use leave as unimplemented;

fn go() -> bool { true }
fn main() {}
