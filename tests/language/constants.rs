//! A name in a pattern may be a constant, however it is written.
#![deny(warnings)]
#![allow(non_upper_case_globals, non_camel_case_types)]

use fsm::{Outcome, fsm};

const kVK_Return: u32 = 36;
const space: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
enum 方向 {
    左,
    右,
}
use 方向::{右, 左};

#[test]
fn a_table_does_not_take_a_constant_for_a_binding() {
    fsm! {
        machine Menu {
            events { Key(u32), Next, Back }
            state A { on Key(kVK_Return) => D; on Key(space) => C; on Next => B; on Back => D; }
            state B { on Next => C; on Back => A; }
            state C { on Next => D; on Back => B; }
            state D { on Next => A; on Back => C; }
        }
    }
    let after = |key| {
        let mut menu = Menu::INITIAL;
        menu.handle(MenuEvent::Key(key));
        menu.state()
    };
    assert_eq!([1, 36, 32].map(after), [MenuState::A, MenuState::D, MenuState::C]);
}

#[test]
fn constants_and_caseless_bindings_pass_through_a_shared_step() {
    fsm! {
        #[allow(fsm::dead_end)]
        machine Pad {
            context log: &mut Vec<方向>, held: Option<(方向, 方向)>;
            events { Key(方向) }
            region Near {
                state A {
                    on Key(左) do { log.push(左) }
                    on Key(右) if let Some((右, 次)) = held.or(None) do { log.extend([右, 次]) }
                }
            }
            region Far {
                state B { on Key(向) if log.is_empty() => C do { log.push(向) } }
                state C;
            }
        }
    }
    let log_of = |key| {
        let mut log = Vec::new();
        Pad::default().handle(PadEvent::Key(key), &mut log, Some((右, 左)));
        log
    };
    assert_eq!(log_of(左), [左, 左]);
    assert_eq!(log_of(右), [右, 左, 右]);
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Status(u16);

impl Status {
    const OK: Self = Self(200);
    const GONE: Self = Self(410);
}

#[test]
fn associated_constants_are_events_and_errors() {
    fsm! {
        machine Client {
            events: Status;
            error: Status;
            state Waiting {
                on Status::OK => Ready;
                on Status(500..) do { raise!(Status::OK) }
                on Status(400..) do { Err(Status::GONE)? }
                catch Status::GONE => Failed;
            }
            final Ready;
            final Failed;
        }
    }
    let after = |code| {
        let mut client = Client::INITIAL;
        (client.handle(Status(code)).ok(), client.state())
    };
    assert_eq!(after(301), (Some(Outcome::Unhandled), ClientState::Waiting));
    assert_eq!(after(200), (Some(Outcome::Transitioned), ClientState::Ready));
    assert_eq!(after(503), (Some(Outcome::Handled), ClientState::Ready));
    assert_eq!(after(404), (Some(Outcome::Handled), ClientState::Failed));
}

#[test]
fn a_caseless_name_in_catch_is_a_variant_unless_the_rule_uses_it() {
    #[derive(Debug, PartialEq)]
    enum 故障 {
        卡纸,
        起火,
    }
    fsm! {
        machine Printer {
            context fault: fn() -> Result<(), 故障>, log: &mut Vec<故障>;
            error: 故障;
            state Ready { update { fault()? } catch 卡纸 => Jammed; catch 错 do { log.push(错) } }
            final Jammed;
        }
    }
    let mut log = Vec::new();
    let mut printer = Printer::INITIAL;
    printer.update(|| Err(故障::起火), &mut log).unwrap();
    assert_eq!((printer.state(), &log[..]), (PrinterState::Ready, &[故障::起火][..]));
    printer.update(|| Err(故障::卡纸), &mut log).unwrap();
    assert_eq!(printer.state(), PrinterState::Jammed);
}

#[test]
fn a_range_without_an_end_may_end_a_rule() {
    fsm! { machine Reader { events: u8; state Ascii { on 128..; on ..32 => Done; } final Done; } }
    let mut reader = Reader::INITIAL;
    let outcomes = [200, 65, 9].map(|byte| reader.handle(byte));
    assert_eq!(outcomes, [Outcome::Handled, Outcome::Unhandled, Outcome::Transitioned]);
}
