// Mistakes in the chart and in its code show in one build, and `main` gets none.

fsm::fsm! {
    machine Door {
        context log: &mut Vec<u8>;
        events { Open, Close }

        state Closed {
            enter { let _: u8 = "closed"; }
            exit { unknown_function() }
            on Opn => Opened(1);
        }
        state Opened(width: u8) {
            on Close => Closd do { log[0] = width }
            when *width > 9 -> Closed;
        }
    }
}

fn main() {
    use DoorState::*;

    let mut log = Vec::new();
    let mut door = Door::new(&mut log);
    door.handle(DoorEvent::Open, &mut log);
    assert_eq!(door.state(), Opened);
    assert_eq!(door.as_opened().map(|opened| opened.width), Some(1));
}
