//! `initial => History` in a state that starts over without having been left.

use fsm::fsm;

#[test]
fn a_while_lets_go_of_a_child_that_the_history_has_restored() {
    fsm! {
        machine Guard {
            context alarm: bool;
            events { Toggle }

            state OnDuty {
                history Resume;
                initial => Resume;
                while alarm => Hiding;
                on Toggle => OffDuty;

                state Walking;
                state Hiding;
            }
            state OffDuty { on Toggle => OnDuty; }
        }
    }
    let mut guard = Guard::new(true);
    guard.update(true);
    guard.handle(GuardEvent::Toggle, true);
    guard.handle(GuardEvent::Toggle, true);
    assert_eq!(guard.state(), GuardState::Hiding);
    guard.update(false);
    assert_eq!(guard.state(), GuardState::Walking);
}

#[test]
fn previous_without_a_way_back_goes_to_the_default_of_the_history() {
    fsm! {
        machine Radio {
            events { Off, On, Alert, Over, Tune }

            state Playing {
                history Resume => Music;
                initial => Resume;
                on Off => Standby;

                state Talk { on Tune => Music; }
                state Music { on Tune => Talk; }
                state Warning { on Over => previous; }
            }
            state Standby { on On => Playing; on Alert => Warning; }
        }
    }
    use RadioEvent::{Alert, Off, On, Over, Tune};
    let mut radio = Radio::new();
    let mut after = |events: Vec<RadioEvent>| {
        for event in events {
            radio.handle(event);
        }
        radio.state()
    };
    assert_eq!(after(vec![Tune, Off, On]), RadioState::Talk);
    assert_eq!(after(vec![Off, Alert, Off, On]), RadioState::Warning);
    assert_eq!(after(vec![Over]), RadioState::Music);
}

#[test]
fn a_when_that_targets_its_own_history_enters_the_state_again() {
    fsm! {
        #[allow(fsm::all)]
        machine Level {
            context restart: bool, entries: &mut u32;
            events { Next }
            state Playing {
                history Checkpoint;
                enter { *entries += 1 }
                when restart => Checkpoint;
                state One { on Next => Two; }
                state Two;
            }
        }
    }
    let mut entries = 0;
    let mut level = Level::new(false, &mut entries);
    level.handle(LevelEvent::Next, false, &mut entries);
    level.update(true, &mut entries);
    assert_eq!((level.state(), entries), (LevelState::Two, 2));
}
