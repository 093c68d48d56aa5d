//! Context, data, payloads and bindings.

use std::cell::RefCell;
use std::fmt::Write;

use fsm::{Outcome, fsm};

#[test]
fn a_binding_borrows_from_data_that_the_exit_bodies_leave_alone() {
    fsm! {
        #[allow(fsm::all)]
        machine Reader {
            context out: &mut String, spare: &mut Vec<String>;

            state Outer {
                let words: Vec<String> = vec!["outer".to_owned()];
                let exits: u8 = 0;
                exit { *exits += 1 }
                when let Some(word) = words.first() && active!(Second) => Spare do {
                    write!(out, "{word}{exits} ").unwrap()
                }

                state First {
                    let own: Vec<String> = vec!["own".to_owned()];
                    let count: u8 = 5;
                    exit { *count += 1; *exits += 1 }
                    when let Some(word) = own.last_mut() => Second do {
                        word.push('!');
                        write!(out, "{word}{count} ").unwrap()
                    }
                }
                state Second { exit { *exits += 1 } }
            }
            state Spare {
                exit { out.push('>') }
                when let Some(word) = spare.first_mut() => Kept(std::mem::take(word));
            }
            state Kept(word: String) { enter { out.push_str(word) } }
        }
    }
    let (mut out, mut spare) = (String::new(), vec!["spare".to_owned()]);
    let mut reader = Reader::new(&mut out, &mut spare);
    reader.update(&mut out, &mut spare);
    reader.update(&mut out, &mut spare);
    assert_eq!(out, "own!6 outer3 >spare");
}

#[test]
fn bindings_and_inner_data_hide_outer_names() {
    fsm! {
        #[allow(fsm::all)]
        machine Shadows(value: u8) {
            context log: &mut Vec<u8>, event: u8, work: u8;
            events { Set { event: u8 }, Log(u8) }

            exit { log.push(*value) }
            state Outer(value: u8) {
                exit { log.extend([*value, event, work]) }
                on Set { event } => Outer(event) do { log.push(event) }
                on Log(value) do { log.push(value) }
            }
            initial => Outer(*value + 1);
        }
    }
    let mut log = Vec::new();
    let mut machine = Shadows::new(1, &mut log, 0, 0);
    machine.handle(ShadowsEvent::Set { event: 9 }, &mut log, 50, 60);
    machine.handle(ShadowsEvent::Log(7), &mut log, 0, 0);
    machine.stop(&mut log, 51, 61);
    assert_eq!(log, [2, 50, 60, 9, 7, 9, 51, 61, 1]);
}

#[test]
fn keywords_of_the_chart_are_ordinary_variables() {
    fsm! {
        machine Größe {
            context state: &mut u8, update: bool, r#loop: u8;
            events { r#Final, Öffnen, }

            region Move {
                state Self_ {
                    on r#Final if update => Übrig do { let on = *state; *state = on + r#loop };
                }
                state Übrig { on Öffnen if *state as u32 > 0 => Self_; };
            }
            region Type;
        }
    }
    let (mut machine, mut state) = (Größe::INITIAL, 1);
    machine.handle(GrößeEvent::Final, &mut state, true, 2);
    assert_eq!((machine.state().r#move, state), (GrößeMove::Übrig, 3));
    assert_eq!(machine.handle(GrößeEvent::Öffnen, &mut state, true, 2), Outcome::Transitioned);
}

#[test]
fn the_last_rule_that_can_match_moves_the_payload() {
    fsm! {
        #[allow(fsm::all)]
        machine Post {
            context seen: &mut Vec<usize>;
            events { Letter(String), Card(String) }

            first on Letter(ref text) do { seen.push(text.len()) }
            region Counter {
                state Open {
                    exit { seen.push(0) }
                    on Letter(ref text) if !text.is_empty() => Open;
                }
            }
            region Shelf {
                state Empty {
                    exit { seen.push(1) }
                    on Letter(text) | Card(text) if text.len() > 1 => Full(text);
                }
                state Full(text: String);
            }
        }
    }
    let (mut post, mut seen) = (Post::INITIAL, Vec::new());
    let refused = post.try_handle(PostEvent::Card("x".to_owned()), &mut seen).unwrap_err();
    assert!(matches!(refused.event, PostEvent::Card(text) if text == "x"));
    post.handle(PostEvent::Letter("hello".to_owned()), &mut seen);
    assert_eq!((post.as_full().unwrap().text.as_str(), seen), ("hello", vec![5, 1, 0]));
}

#[test]
fn data_is_dropped_after_the_do_block_and_before_the_next_state_is_built() {
    struct Noisy<'a>(&'a RefCell<String>, char);
    impl Drop for Noisy<'_> {
        fn drop(&mut self) {
            self.0.borrow_mut().push(self.1);
        }
    }
    fsm! {
        #[allow(fsm::all)]
        machine Scopes<'a>(log: &'a RefCell<String>) {
            events { Go }

            state Outer {
                let outer: Noisy<'a> = Noisy(log, 'o');
                let kept: Noisy<'a> = Noisy(log, 'k');
                state Inner {
                    let inner: Noisy<'a> = Noisy(log, 'i');
                    on Go move kept => Next(kept) do { log.borrow_mut().push('d') }
                }
            }
            state Next(kept: Noisy<'a>) {
                let next: Noisy<'a> = { log.borrow_mut().push('+'); Noisy(log, 'n') };
            }
        }
    }
    let log = RefCell::default();
    let mut scopes = Scopes::new(&log);
    scopes.handle(ScopesEvent::Go);
    let mut dropped: Vec<_> = log.take().chars().collect();
    dropped[1..3].sort_unstable();
    assert_eq!(String::from_iter(dropped), "dio+");
    drop(scopes);
    assert_eq!(log.take(), "kn");
}

#[test]
fn plain_values_are_events() {
    const ESCAPE: u8 = 0x1b;
    fsm! {
        machine Lexer {
            context out: &mut Vec<u8>;
            events: u8;

            state Text {
                on ESCAPE => Escaped;
                on digit @ b'0'..=b'9' do { out.push(digit - b'0') }
                on b'\t' do { raise!(b'8') }
            }
            state Escaped { on any @ _ => Text do { out.push(any) } }
        }
    }
    let (mut lexer, mut out) = (Lexer::INITIAL, Vec::new());
    let outcomes = [b'4', b'x', ESCAPE, b'x', b'\t'].map(|byte| lexer.handle(byte, &mut out));
    assert_eq!(out, [4, b'x', 8]);
    assert_eq!(outcomes[..3], [Outcome::Handled, Outcome::Unhandled, Outcome::Transitioned]);
}

#[test]
fn return_ends_a_block_and_nothing_more() {
    macro_rules! leave_if {
        ($condition:expr) => {
            if $condition {
                return;
            }
        };
    }
    fsm! {
        #[allow(fsm::all)]
        machine Early {
            context log: &mut String, skip: bool;
            events { Go }

            update { leave_if!(skip); log.push('r') }
            state A {
                exit { if skip { return } log.push('x') }
                on Go => B do { leave_if!(skip); log.push('d') }
            }
            state B {
                enter { log.push('e'); if skip { return } log.push('!') }
                update { log.push('u') }
            }
        }
    }
    let (mut early, mut log) = (Early::INITIAL, String::new());
    early.handle(EarlyEvent::Go, &mut log, true);
    early.update(&mut log, true);
    assert_eq!(log, "eu");
}

#[test]
fn another_macro_can_supply_any_part_of_a_chart() {
    macro_rules! toggle {
        ($vis:vis $name:ident, $count:ident: $ty:ty, $event:pat, $target:path, $test:expr, $body:block) => {
            fsm! {
                $vis machine $name {
                    context $count: &mut $ty;
                    events: char;

                    state Off { on $event if $test => $target do $body }
                    state On { enter $body on _ => Off; }
                }
            }
        };
    }
    toggle!(pub(crate) Switch, count: u8, 'a' | 'b', On, *count < 1 || *count > 9, { *count += 1 });
    let (mut switch, mut count) = (Switch::INITIAL, 0);
    let states = ['b', 'z', 'a'].map(|key| (switch.handle(key, &mut count), switch.state()).1);
    assert_eq!((states, count), ([SwitchState::On, SwitchState::Off, SwitchState::Off], 2));
}

#[test]
fn generics_reach_events_data_and_context() {
    trait Sink<T> {
        fn put(&mut self, value: T);
    }
    impl<T> Sink<T> for Vec<T> {
        fn put(&mut self, value: T) {
            self.push(value);
        }
    }
    fsm! {
        machine Pairs<I, S: ?Sized>(source: I) where I: Iterator, S: Sink<(I::Item, I::Item)> {
            context sink: &mut S, keep: impl Fn(&I::Item) -> bool + Copy;
            events { Push(I::Item), Pull }

            on Pull do { if let Some(item) = source.next() { raise!(Push(item)) } }
            state Even { on Push(item) if keep(&item) => Odd(item); }
            state Odd(first: I::Item) {
                on Push(item) move first => Even do { sink.put((first, item)) }
            }
        }
    }
    let (mut pairs, keep) = (Vec::new(), |item: &u8| *item > 1);
    let mut machine = Pairs::<_, dyn Sink<_>>::new(1..=3, &mut pairs, keep);
    (0..3).for_each(|_| {
        assert_eq!(machine.handle(PairsEvent::Pull, &mut pairs, keep), Outcome::Handled)
    });
    assert_eq!(pairs, [(2, 3)]);
}

#[test]
fn a_rule_may_borrow_the_machines_data_while_another_region_leaves_its_states() {
    fsm! {
        #[allow(fsm::all)]
        machine Knight {
            context log: &mut Vec<&'static str>;
            events { Hit }
            pub let shields: Vec<u8> = vec![3];

            region Arms {
                on Hit if let Some(shield) = shields.last_mut() do {
                    *shield -= 1;
                    log.push("block")
                }
            }
            region Legs {
                state Moving {
                    on Hit => Standing;
                    state Walk { exit { log.push("stop") } }
                    state Run { exit { log.push("skid") } }
                    state Leap { exit { log.push("land") } }
                }
                state Standing;
            }
        }
    }
    let mut log = Vec::new();
    let mut knight = Knight::new(&mut log);
    knight.handle(KnightEvent::Hit, &mut log);
    assert_eq!((knight.shields, log), (vec![2], vec!["stop", "block"]));
}
