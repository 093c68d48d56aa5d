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
