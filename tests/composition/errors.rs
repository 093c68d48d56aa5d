//! `error` and `catch`.

use fsm::{Outcome, fsm};

#[derive(Debug, PartialEq)]
enum Fault {
    Jam,
    Fire(u8),
    Flood,
}

fn fail(fault: Fault) -> Result<(), Fault> {
    Err(fault)
}

fsm! {
    machine Press {
        events { Break(Fault), Move }
        error: Fault;
        pub let log: Vec<String> = Vec::new();

        on Break(fault) do { fail(fault)?; log.push("not reached".into()) }
        catch Fire(heat) if heat > 5 => Burnt;

        state Running {
            catch Jam => Jammed;
        }
        state Jammed {
            exit { fail(Fault::Flood)? }
            on Move => Moved do { fail(Fault::Fire(1))? }
        }
        state Moved {
            enter { log.push("entered".into()) }
        }
        state Burnt {
            catch fault do { log.push(format!("{fault:?}")) }
        }
    }
}

#[test]
fn an_error_ends_its_block_and_goes_to_the_nearest_catch() {
    let mut press = Press::new().unwrap();
    assert_eq!(press.handle(PressEvent::Break(Fault::Jam)), Ok(Outcome::Handled));
    assert_eq!(press.state(), PressState::Jammed);

    let mut press = Press::new().unwrap();
    assert_eq!(press.handle(PressEvent::Break(Fault::Fire(2))), Err(Fault::Fire(2)));
    for _ in 0..2 {
        press.handle(PressEvent::Break(Fault::Fire(9))).unwrap();
    }
    assert_eq!(press.log, ["Fire(9)"]);
}

#[test]
fn the_transition_completes_and_the_first_uncaught_error_is_returned() {
    let mut press = Press::new().unwrap();
    press.handle(PressEvent::Break(Fault::Jam)).unwrap();
    assert_eq!(press.handle(PressEvent::Move), Err(Fault::Flood));
    assert_eq!((press.state(), &press.log[..]), (PressState::Moved, &["entered".to_owned()][..]));
    assert_eq!(press.update(), Ok(()));
}

#[test]
fn stop_returns_the_error_of_an_exit_body() {
    let mut press = Press::new().unwrap();
    press.handle(PressEvent::Break(Fault::Jam)).unwrap();
    assert_eq!(press.stop(), Err(Fault::Flood));
}
