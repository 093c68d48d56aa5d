// Mistakes in the chart and in its code show in one build, and `main` gets none.

fsm::fsm! {
    machine Door {
        context log: &mut Vec<u8>;
        events { Open, Close }

        state Closed {
            enter { let _: u8 = "closed"; }
            on Opn => Opened(1);
        }
        state Opened(width: u8) {
            on Close => Closd;
            after 3 => Closed;
        }
    }
}

fn main() {
    let mut log = Vec::new();
    let mut door = Door::new(&mut log);
    door.handle(DoorEvent::Open, &mut log);
    assert_eq!(door.state(), DoorState::Opened);
    assert_eq!(door.as_opened().map(|opened| opened.width), Some(1));
}
