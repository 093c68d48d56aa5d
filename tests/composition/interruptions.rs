//! A panic, or a dropped future, at each point of a run in turn.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::pin;
use std::task::{Context, Waker};

use fsm::{Machine, StateId, fsm};
use futures_lite::future::{block_on, yield_now};
use serde::{Deserialize, Serialize};

thread_local! {
    /// How many more points may be passed.
    static FUSE: Cell<Option<usize>> = const { Cell::new(None) };
    static ALIVE: Cell<i32> = const { Cell::new(0) };
}

fn is_blown() -> bool {
    FUSE.replace(FUSE.get().and_then(|left| left.checked_sub(1))) == Some(0)
}

fn point() -> bool {
    if is_blown() {
        resume_unwind(Box::new(()));
    }
    true
}

async fn pause() -> bool {
    if is_blown() {
        yield_now().await;
    }
    true
}

/// Counts itself, and can panic as it is made, cloned or dropped.
#[derive(Serialize, Deserialize)]
#[serde(from = "()")]
struct Token;

impl From<()> for Token {
    fn from((): ()) -> Self {
        token()
    }
}

fn token() -> Token {
    point();
    ALIVE.set(ALIVE.get() + 1);
    Token
}

impl Clone for Token {
    fn clone(&self) -> Self {
        token()
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        ALIVE.set(ALIVE.get() - 1);
        point();
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum Cue {
    Next(Token),
    Later(Token),
}

macro_rules! charts {
    ($child:ident, $host:ident, [$($async:tt)?], $($point:tt)*) => {
        fsm! {
            #[derive(Serialize, Deserialize)]
            $($async)? machine $child(held: Token) {
                events: Cue;
                state Inside {
                    let local: Token = token();
                    enter { $($point)*; }
                    exit { $($point)*; }
                    on Next(gift) => Out(gift);
                }
                final Out(gift: Token);
            }

            #[derive(Serialize, Deserialize)]
            #[fsm(deferred = 8)]
            $($async)? machine $host {
                clock dt: u32;
                events: Cue;
                let own: Token = token();

                state Start { on Next(gift) if $($point)* => Holding(gift) do { $($point)*; } }
                state Holding(gift: Token) {
                    enter { $($point)*; raise!(Later(token())) }
                    exit { $($point)*; }
                    defer Later;
                    on Next move gift => Both::Left::One(gift) do { $($point)*; }
                }
                state Both {
                    let shared: Token = token();
                    exit { $($point)*; }
                    on Later do { $($point)*; }
                    after 3 => Away do { $($point)*; }

                    region Left {
                        initial => One(token());
                        state One(first: Token) {
                            exit { $($point)*; }
                            on Next => Two(token()) do { $($point)*; }
                        }
                        state Two(second: Token) { enter { $($point)*; } }
                    }
                    region Right {
                        state Hosting = $($async)? $child(token()) { done => Plain; }
                        state Plain { enter { $($point)*; } }
                    }
                }
                state Away {
                    enter { $($point)*; }
                    on Next => previous;
                }
            }
        }
    };
}
charts!(Child, Host, [], point());
charts!(AsyncChild, AsyncHost, [async], pause().await);

#[track_caller]
fn assert_refused<T>(action: impl FnOnce() -> T) {
    let panic = catch_unwind(AssertUnwindSafe(action)).err().expect("the machine was used again");
    let message = panic.downcast::<String>().unwrap();
    assert!(message.contains("cannot be used again: a panic or a dropped future"), "{message}");
}

fn assert_refuses_questions<M: Machine>(machine: &M) {
    assert!(machine.is_interrupted());
    assert_refused(|| machine.state());
    assert_refused(|| machine.leaves().count());
    assert_refused(|| machine.is_finished());
    assert_refused(|| machine.next_deadline());
    M::StateId::ALL.iter().for_each(|id| assert_refused(|| machine.is_in(*id)));
}

/// Either it refuses all use, or the interruption came between calls and it goes on. Tells which.
fn is_legal<M: Machine + Serialize + for<'de> Deserialize<'de>>(
    machine: &mut M,
    go_on: impl Fn(&mut M),
) -> bool {
    let Ok(saved) = serde_json::to_string(machine) else {
        assert_refuses_questions(machine);
        assert_refused(|| go_on(machine));
        return false;
    };
    let loaded: M = serde_json::from_str(&saved).unwrap();
    assert!(loaded.leaves().eq(machine.leaves()));
    go_on(machine);
    true
}

/// `attempt` gives `None` once the fuse outlasts the whole run.
fn at_every_point(least: usize, attempt: impl Fn(usize) -> Option<bool>) {
    let checked = |points| {
        let verdict = attempt(points);
        assert_eq!(ALIVE.get(), 0, "after an interruption at point {points}");
        verdict
    };
    let verdicts: Vec<_> = (0..).map_while(checked).collect();
    assert!(verdicts.len() >= least, "{}", verdicts.len());
    // Each of the five events is made, and may be dropped, outside the machine's own work.
    let legal = verdicts.iter().filter(|is_legal| **is_legal).count();
    assert!((5..=10).contains(&legal), "{legal}");
}

#[test]
fn a_panic_anywhere_drops_each_value_once_and_leaves_no_half_state() {
    let run = |host: &mut Host| {
        for _ in 0..5 {
            host.handle(Cue::Next(token()));
            host.update(2);
        }
    };
    at_every_point(50, |points| {
        let mut host = Host::new();
        FUSE.set(Some(points));
        let panicked = catch_unwind(AssertUnwindSafe(|| run(&mut host))).is_err();
        FUSE.set(None);
        panicked.then(|| is_legal(&mut host, run))
    });
}

#[test]
fn so_does_a_dropped_future() {
    async fn run(host: &mut AsyncHost) {
        for _ in 0..5 {
            host.handle(Cue::Next(token())).await;
            host.update(2).await;
        }
    }
    let dropped = Cell::new(0);
    at_every_point(50, |points| {
        let mut host = block_on(AsyncHost::new());
        FUSE.set(Some(points));
        let poll = || pin!(run(&mut host)).poll(&mut Context::from_waker(Waker::noop()));
        let polled = catch_unwind(AssertUnwindSafe(poll)).map(|poll| poll.is_pending());
        FUSE.set(None);
        dropped.set(dropped.get() + usize::from(matches!(polled, Ok(true))));
        polled.unwrap_or(true).then(|| is_legal(&mut host, |host| block_on(run(host))))
    });
    assert!(dropped.get() >= 15, "{}", dropped.get());
}

#[test]
fn machines_without_data_are_poisoned_too_and_are_no_larger_for_it() {
    fsm! {
        machine Flat {
            events { Go }
            state A { on Go => B; }
            state B { enter { point(); } always => A; }
        }
        machine Regions {
            events { Go }
            region Left { state A { on Go => B do { point(); } } state B { on Go => A; } }
            region Right { state C { on Go => D; } state D { on Go => C; } }
        }
        machine Stateless {
            events { Go }
            on Go do { point(); }
        }
    }
    fn interrupt<M: fsm::Run<(), Clock = ()>>(mut machine: M, go: fn() -> M::Event) {
        FUSE.set(Some(0));
        assert!(catch_unwind(AssertUnwindSafe(|| machine.handle(go(), ()).is_ok())).is_err());
        assert_refuses_questions(&machine);
        assert_refused(|| machine.handle(go(), ()).is_ok());
        assert_refused(|| machine.update((), ()).is_ok());
        assert_refused(|| machine.stop(()).is_ok());
    }
    interrupt(Flat::new(), || FlatEvent::Go);
    interrupt(Regions::new(), || RegionsEvent::Go);
    interrupt(Stateless::new(), || StatelessEvent::Go);
    assert_eq!([size_of::<Flat>(), size_of::<Regions>()], [1, 2]);
}
