// Each missing `;` is one error, and the item after it is still read.

fsm::fsm! {
    machine Oven {
        context log: &mut Vec<u8>
        events { Start }
        let heat: u8 = 0
        let limit: u8 = *heat + 9
        enter { log.push(*limit) }

        state Cold {
            on Start => Hot
            update { *heat = 0 }
        }
        state Hot {
            when *heat > *limit => Cold
            exit { log.push(*heat) }
        }
    }
}

fn main() {
    let mut log = Vec::new();
    Oven::new(&mut log).handle(OvenEvent::Start, &mut log);
}
