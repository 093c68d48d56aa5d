// Each machine has one slip that loses a declaration. Nothing that needs it gets an error of its
// own, here or in `main`, and a mistake in other code still shows.

fsm::fsm! {
    machine Counter<T: Clone>(seed: T) {
        context log: &mut Vec<u8>, scale;
        events { Add(u8) }
        state Counting {
            enter { let _: u8 = "one"; }
            on Add(n) do { log.push(n * scale) }
        }
    }
    machine Door {
        events { Open, Knock { times u8 } }
        state Closed {
            on Open => Opened;
            on Knock { times } if times > 2 => Opened;
        }
        state Opened;
    }
    machine Lamp {
        initial => On(3);
        state Off(reason: u8);
        On(level: u8) { state Dim; }
        when active!(Dim) => Off(1);
    }
    machine Gun {
        state Ready { when true => Firing(6, 0.1); }
        state Firing(rounds u8, period: f32) { update { *rounds -= 1 } }
    }
    machine Twins {
        state A { when true => Inner; }
        state A { state Inner; }
    }
    #[fsm(typestate)]
    machine Gate {
        events { Push(u8) }
        state Shut { on Push(force) if force > 1 => Ajr; }
        state Ajar;
    }
    machine Host { state A = Lamp { done => A; } }
    machine Open<T { state A(item: T); }
}

fn main() {
    use CounterEvent::Add;

    let mut log = Vec::new();
    Counter::<u8>::new(1, &mut log, 2).handle(Add(1), &mut log, 2);
    Door::new().handle(DoorEvent::Knock { times: 3 });
    assert!(Lamp::new().state() == LampState::Dim && Lamp::new().as_on().unwrap().level == 3);
    assert!(Gun::new().as_firing().is_some_and(|firing| firing.rounds == 6));
    assert!(Twins::INITIAL.is_in(TwinsStateId::Inner));
    Open::new().update();
    assert!(matches!(GateShut::new().push(2), GateShutOnPush::Ajar(_)));
}
