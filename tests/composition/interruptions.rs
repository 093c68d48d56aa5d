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

/// Either it says that it was interrupted, or it is legal: it saves, loads and goes on. Tells which.
fn is_legal<M: Machine + Serialize + for<'de> Deserialize<'de>>(
    machine: &mut M,
    go_on: impl Fn(&mut M),
) -> bool {
    let saved = serde_json::to_string(machine);
    if let Ok(saved) = &saved {
        let loaded: M = serde_json::from_str(saved).unwrap();
        assert!(loaded.leaves().eq(machine.leaves()));
        assert!(machine.leaves().all(|leaf| leaf.parent().is_none_or(|up| machine.is_in(up))));
    }
    match (saved, catch_unwind(AssertUnwindSafe(|| go_on(machine)))) {
        (Ok(_), went_on) => went_on.map(|()| true).unwrap(),
        (Err(_), went_on) => {
            let message = went_on.err().and_then(|panic| panic.downcast::<String>().ok()).unwrap();
            assert!(message.contains("cannot be used again: a panic or a dropped future"));
            false
        }
    }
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
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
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
