//! Machines inside machines.

use fsm::{Outcome, Refusal, fsm};
use parts::Countdown;

fsm! {
    machine Round<T: Clone>(prize: T) {
        context log: &mut Vec<String>;
        clock dt: u32;
        events: char;

        state Playing = Countdown<T>(prize.clone(), 5) with (log) {
            enter { log.push("enter Playing".into()) }
            exit { log.push("exit Playing".into()) }
            done Won(won) => Over(won.clone());
            done Lost => Playing;
        }
        final Over(won: T);
    }

    machine Game {
        context log: &mut Vec<String>;
        clock dt: u32;
        events: char;

        on 'x' | 'q' do { log.push("the host hears it".into()) }

        region Play {
            state First = Round<&'static str>("cup") with (log) {
                done Over(won) => Second do { log.push(format!("won a {won}")) }
            }
            state Second = Round<u8>(9) with (log) { done => Rest; }
            final Rest;
        }
        region Crowd {
            every 4 do { log.push("cheer".into()) }
        }
    }
}

fn game() -> (Game, Vec<String>) {
    (Game::new(&mut Vec::new()), Vec::new())
}

#[test]
fn a_child_starts_after_enter_and_stops_before_exit() {
    let mut log = Vec::new();
    Game::new(&mut log).stop(&mut log);
    assert_eq!(log, ["enter Playing", "enter Counting", "exit Counting", "exit Playing"]);
}

#[test]
fn timers_three_deep_fire_in_turn_with_the_hosts_and_pass_on_what_is_left() {
    let (mut game, mut log) = game();
    game.update(9, &mut log);
    log.retain(|line| !line.starts_with('e'));
    assert_eq!(log, ["cheer", "won a cup", "cheer"]);
    assert_eq!(game.next_deadline(), Some(1));
    assert_eq!(game.as_second().unwrap().as_playing().unwrap().next_deadline(), Some(1));
    game.advance(1, &mut log);
    assert!(game.is_in(GameStateId::Rest));
}

#[test]
fn the_innermost_machine_gets_an_event_first() {
    let (mut game, mut log) = game();
    game.update(3, &mut log);
    assert_eq!(game.handle('x', &mut log), Outcome::Transitioned);
    // The other region's leaf still finds the machine's rule.
    let restart = ["exit Counting", "exit Playing", "enter Playing", "enter Counting"];
    assert_eq!(log, [&restart[..], &["the host hears it"]].concat());
    assert_eq!(game.as_first().unwrap().next_deadline(), Some(5));
    assert_eq!(game.handle('q', &mut log), Outcome::Handled);
    assert_eq!(game.try_handle('z', &mut log).unwrap_err().event, 'z');
}

fsm! {
    #[fsm(deferred = 1)]
    machine Dial {
        events { Turn(u8), Hold }
        error: std::num::TryFromIntError;
        pub let position: i8 = 0;

        state Free {
            on Turn(by) if by > 0 do { *position = i8::try_from(by)? }
            on Hold => Held;
        }
        state Held {
            defer Turn;
            on Hold => Free;
        }
    }

    machine Radio {
        events { Knob(u8), Press, Label(String) }
        error: Box<dyn std::error::Error>;
        pub let heard: Vec<String> = Vec::new();

        state On = Dial {
            on Knob(by) do { heard.push(by.to_string()) }
            on Label(text) do { heard.push(text) }
        }
    }
}

impl TryFrom<&RadioEvent> for DialEvent {
    type Error = ();

    fn try_from(event: &RadioEvent) -> Result<Self, ()> {
        match event {
            RadioEvent::Knob(by) => Ok(Self::Turn(*by)),
            RadioEvent::Press => Ok(Self::Hold),
            RadioEvent::Label(_) => Err(()),
        }
    }
}

#[test]
fn events_are_converted_and_the_host_gets_the_rest() {
    let mut radio = Radio::new().unwrap();
    for event in [RadioEvent::Knob(3), RadioEvent::Knob(0), RadioEvent::Label("jazz".into())] {
        assert_eq!(radio.handle(event).unwrap(), Outcome::Handled);
    }
    assert_eq!(radio.as_on().unwrap().position, 3);
    assert_eq!(radio.heard, ["0", "jazz"]);
}

#[test]
fn a_childs_error_becomes_the_hosts() {
    let error = Radio::new().unwrap().handle(RadioEvent::Knob(200)).unwrap_err();
    assert!(error.is::<std::num::TryFromIntError>());
}

#[test]
fn a_childs_full_store_gives_the_hosts_event_back() {
    let mut radio = Radio::new().unwrap();
    radio.handle(RadioEvent::Press).unwrap();
    assert_eq!(radio.handle(RadioEvent::Knob(1)).unwrap(), Outcome::Deferred);
    let refused = radio.try_handle(RadioEvent::Knob(2)).unwrap().unwrap_err();
    assert!(matches!(refused.event, RadioEvent::Knob(2)));
    assert_eq!(refused.reason, Refusal::DeferredFull);
    radio.handle(RadioEvent::Press).unwrap();
    assert_eq!(radio.as_on().unwrap().position, 1);
}
