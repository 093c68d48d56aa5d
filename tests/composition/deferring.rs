//! `defer`

use fsm::{Outcome, Refusal, fsm};

fsm! {
    #[fsm(deferred = 2)]
    machine Printer {
        #[derive(Debug, PartialEq)]
        events { Job(String), Done }
        pub let printed: Vec<String> = Vec::new();

        state Idle { on Job(text) => Busy do { printed.push(text) } }
        state Busy {
            defer Job;
            on Done => Idle;
        }
    }
}

fn job(text: &str) -> PrinterEvent {
    PrinterEvent::Job(text.to_owned())
}

fn full_printer() -> Printer {
    let mut printer = Printer::new();
    let outcomes = ["a", "b", "c"].map(|text| printer.handle(job(text)));
    assert_eq!(outcomes, [Outcome::Transitioned, Outcome::Deferred, Outcome::Deferred]);
    printer
}

#[test]
fn a_full_store_gives_the_event_back_and_keeps_the_rest_in_order() {
    let mut printer = full_printer();
    let refused = printer.try_handle(job("d")).unwrap_err();
    assert_eq!(refused.to_string(), "`Printer` in state Busy has no room to defer the event");
    assert_eq!((&refused.event, refused.reason), (&job("d"), Refusal::DeferredFull));

    printer.handle(PrinterEvent::Done);
    assert_eq!(printer.try_handle(refused.event), Ok(Outcome::Deferred));
    printer.handle(PrinterEvent::Done);
    printer.handle(PrinterEvent::Done);
    assert_eq!(printer.printed, ["a", "b", "c", "d"]);
}

#[test]
#[should_panic = "`Printer` deferred too many events; if that is intended, raise `#[fsm(deferred = …)]`"]
fn handle_panics_rather_than_lose_an_event() {
    full_printer().handle(job("d"));
}

fsm! {
    #[fsm(deferred = 2)]
    #[derive(Clone, Debug, PartialEq)]
    machine Sensor {
        events { Sample(u8), Link }
        pub let sent: Vec<u8> = Vec::new();
        pub let lost: Vec<u8> = Vec::new();

        #[allow(fsm::shadowed_rule)]
        on Sample(_) do { unreachable!("a substate hides this rule, with room or without") }
        state Offline {
            defer Sample;
            on Sample(value) if value < 100 do { lost.push(value) }
            on Link => Connecting;
        }
        state Connecting { defer Sample; on Sample; on Link => Online; }
        state Online { on Sample(value) do { sent.push(value) } on Link => Offline; }
    }
}

#[test]
fn without_room_a_later_rule_of_the_same_state_gets_the_event() {
    let mut sensor = Sensor::new();
    let outcomes = [1, 2, 3].map(|value| sensor.handle(SensorEvent::Sample(value)));
    assert_eq!(outcomes, [Outcome::Deferred, Outcome::Deferred, Outcome::Handled]);

    let before = sensor.clone();
    let refused = sensor.try_handle(SensorEvent::Sample(200)).unwrap_err();
    assert_eq!((refused.reason, &sensor), (Refusal::DeferredFull, &before));

    // Events that are offered again to a full store keep their places.
    sensor.handle(SensorEvent::Link);
    sensor.handle(SensorEvent::Link);
    assert_eq!((sensor.sent, sensor.lost), (vec![1, 2], vec![3]));
}
