//! Nothing is dropped silently, and no call runs for ever.

use fsm::fsm;

use crate::panic_message;

fsm! {
    #[fsm(queue = 2, deferred = 1, steps = 5)]
    #[allow(fsm::all)]
    machine Tight {
        context count: &mut u32;
        clock ticks: u32;
        events { Raise, Nothing, Later, Spin, Race, Repeat }

        state Idle {
            on Raise do { (0..*count).for_each(|_| raise!(Nothing)) }
            defer Later;
            on Spin => Spinning;
            on Race => Racing;
            on Repeat => Repeating;
        }
        state Spinning { always if *count > 0 do { *count -= 1 } }
        state Racing { after 0 => Racing; }
        state Repeating { every 1 do { *count += 1 } }
    }
}

fn after(event: TightEvent, mut count: u32) -> Tight {
    let mut machine = Tight::INITIAL;
    machine.handle(event, &mut count);
    machine
}

#[track_caller]
fn assert_exceeds(setting: &str, action: impl FnOnce()) {
    let message = panic_message(action);
    assert!(
        message.starts_with("`Tight` ") && message.contains(&format!("#[fsm({setting} = ")),
        "{message}"
    );
}

#[test]
fn the_queue_holds_exactly_its_setting() {
    assert_eq!(after(TightEvent::Raise, 2).state(), TightState::Idle);
    assert_exceeds("queue", || _ = after(TightEvent::Raise, 3));
}

#[test]
fn the_store_holds_exactly_its_setting() {
    let mut machine = after(TightEvent::Later, 0);
    assert_exceeds("deferred", || _ = machine.handle(TightEvent::Later, &mut 0));
}

#[test]
fn settling_takes_exactly_its_steps() {
    assert_eq!(after(TightEvent::Spin, 5).state(), TightState::Spinning);
    assert_exceeds("steps", || _ = after(TightEvent::Spin, 6));
}

#[test]
fn only_timers_that_take_no_time_count_as_steps() {
    let mut count = 0;
    after(TightEvent::Repeat, 0).advance(1000, &mut count);
    assert_eq!(count, 1000);
    assert_exceeds("steps", || after(TightEvent::Race, 0).advance(1, &mut count));
}
