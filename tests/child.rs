//! `child!()` and `elapsed!(child)`.

use fsm::fsm;

type Seen = Vec<(WalkerStateId, u32)>;

fsm! {
    machine Walker {
        context seen: &mut Seen;
        clock dt: u32;
        events { Look, Rest(u32) }

        state Awake {
            let looks: u32 = 0;

            update { seen.push((child!(), elapsed!(child))) }
            on Look if let (id, time) = (child!(), elapsed!(child)) && *looks < 9 do {
                *looks += 1;
                seen.push((id, time));
            }
            on Rest(hours) => Sit(hours);
            after 7 if elapsed!(child) == 2 => Asleep;

            state Walk {
                region Legs {
                    state Left { after 1 => Right; }
                    state Right { after 1 => Left; }
                }
                region Arms {}
            }
            state Sit(hours: u32) { after *hours => Walk; }
        }
        state Asleep {
            update { seen.push((child!(), elapsed!(child))) }
            on Look => Awake;
            state Dream;
        }
    }
}

#[test]
fn they_follow_the_direct_child_whatever_happens_inside_it() {
    use WalkerStateId::{Sit, Walk};
    let mut seen = Seen::new();
    let mut walker = Walker::new(&mut seen);
    walker.update(2, &mut seen);
    walker.handle(WalkerEvent::Look, &mut seen);
    walker.handle(WalkerEvent::Rest(2), &mut seen);
    walker.update(1, &mut seen);
    walker.update(2, &mut seen);
    walker.handle(WalkerEvent::Look, &mut seen);
    assert_eq!(seen, [(Walk, 0), (Walk, 2), (Sit, 0), (Sit, 1), (Walk, 1)]);
}

#[test]
fn a_timer_sees_the_childs_time_at_its_own_deadline() {
    let mut seen = Seen::new();
    let mut walker = Walker::new(&mut seen);
    walker.handle(WalkerEvent::Rest(5), &mut seen);
    walker.advance(10, &mut seen);
    walker.update(1, &mut seen);
    assert_eq!(seen, [(WalkerStateId::Dream, 3)]);
}

fsm! {
    machine Relay {
        context seen: &mut Option<RelayStateId>;
        events { Go }

        on Go if let id = child!() do { *seen = Some(id) }

        state Start {
            region Runner { state Ready { on Go => Finish; } }
            region Judge {}
        }
        final Finish;
    }
}

#[test]
fn a_condition_sees_the_child_from_before_the_step() {
    let mut seen = None;
    let mut relay = Relay::new(&mut seen);
    relay.handle(RelayEvent::Go, &mut seen);
    assert_eq!((seen, relay.is_finished()), (Some(RelayStateId::Start), true));
}
