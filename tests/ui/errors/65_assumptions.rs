//! What rustc checks for the chart
//!
//! A macro cannot see what names mean. Where a chart relies on a meaning, its expansion has rustc
//! check it. [The language](language.md#rust-in-a-chart) tells which those are.

fsm::fsm! {
    machine Borrowing {
        context names: &std::cell::RefCell<Vec<String>>;
        state A {
            when let Some(name) = names.borrow().first() => A do { name.len(); }
            exit { names.borrow_mut().clear() }
        }
    }
}
// fix: `first()` -> `first().cloned()`

#[allow(non_upper_case_globals)] const escape: u8 = 27;
fsm::fsm! {
    machine Constant {
        events { Key(u8) }
        assert reachable Done;
        state Typing { on Key(escape) => Done do { println!("{escape}") } }
        final Done;
    }
}
// fix: `Key(escape)` -> `Key(self::escape)`

macro_rules! unimplemented { () => { return } }
fsm::fsm! { machine Impostor { state A { then => B do { unimplemented!(); } } final B; } }
// fix: `rules! unimplemented` -> `rules! leave`
// fix: `unimplemented!()` -> `leave!()`

fn main() {}
