//! Saves from before a chart, or a type that it stores, was changed.

use fsm::fsm;
use serde::{Deserialize, Serialize};

use super::{from_json, from_message_pack, from_postcard};

fsm! {
    #[derive(Serialize)]
    machine Before {
        clock dt: u32;
        events { Stun }
        state Work {
            on Stun => Stunned;
            state Idle;
        }
        state Stunned {
            after 10 => previous;
            after 50 => Idle;
            every 3;
        }
    }

    #[derive(Serialize, Deserialize)]
    machine After {
        clock dt: u32;
        events { Rest }
        on Rest => Again;
        state Home {
            history Again;
            state Idle { after 1 => Busy; }
        }
        state Stunned {
            #[serde(default)]
            let stars: u8 = 5;
            every 4;
            after 50 => Work::Idle;
            after 10 => previous;
        }
        state Work {
            state Busy { after 1 => Idle; }
            state Idle { after 1 => Stunned; }
        }
    }
}

#[test]
fn states_cousins_histories_and_timers_can_be_added_and_reordered() {
    let mut before = Before::new();
    before.handle(BeforeEvent::Stun);
    before.update(2);
    for mut after in [from_json::<After>(&before).unwrap(), from_postcard(&before).unwrap()] {
        assert_eq!(after.as_stunned().unwrap().stars, 0);
        assert_eq!(after.next_deadline(), Some(1));
        after.update(7);
        assert!(after.is_in(AfterStateId::Stunned));
        after.update(1);
        assert!(after.is_in(AfterStateId::WorkIdle));
    }
}

fsm! {
    #[derive(Debug, Serialize, Deserialize)]
    machine Holder<T>(value: T) {}

    #[derive(Debug, Deserialize)]
    machine Reader(value: u8) {}
}

#[test]
fn postcard_refuses_data_whose_type_has_changed() {
    #[derive(Serialize, Deserialize)]
    struct Xy {
        x: u8,
        y: u8,
    }
    #[derive(Serialize, Deserialize)]
    struct Yx {
        y: u8,
        x: u8,
    }
    #[derive(Serialize, Deserialize)]
    enum Ab {
        A,
        B,
    }
    #[derive(Serialize, Deserialize)]
    enum Ba {
        B,
        A,
    }
    let point = Holder::new(vec![Xy { x: 1, y: 2 }]);
    assert!(from_postcard::<Holder<Vec<Xy>>>(&point).is_some());
    assert!(from_postcard::<Holder<Vec<Yx>>>(&point).is_none());
    assert_eq!(from_message_pack::<Holder<Vec<Yx>>>(&point).value[0].x, 1);
    assert!(from_postcard::<Holder<Ba>>(&Holder::new(Ab::A)).is_none());
    assert!(from_postcard::<Holder<i32>>(&Holder::new(2_u32)).is_none());
}

#[test]
fn the_order_of_a_hash_map_is_no_change() {
    type Mixed = std::collections::HashMap<u8, Option<u8>>;
    let map: Mixed = (0..40).map(|key| (key, (key % 3 == 0).then_some(key))).collect();
    assert_eq!(from_postcard::<Holder<Mixed>>(&Holder::new(map.clone())).unwrap().value, map);
}

#[test]
fn a_machine_that_cannot_check_shapes_loads_only_by_name() {
    assert_eq!(from_json::<Reader>(&Holder::new(3_u8)).unwrap().value, 3);
    assert!(from_postcard::<Reader>(&Holder::new(3_u8)).is_none());
}

#[test]
fn postcard_refuses_a_deferred_event_that_has_moved() {
    fsm! {
        #[derive(Serialize)]
        #[allow(fsm::unused_event)]
        #[fsm(deferred = 8)]
        machine Old {
            events { Open, Shut }
            state Busy { defer Open | Shut; }
        }
        #[derive(Serialize, Deserialize)]
        #[allow(fsm::unused_event)]
        #[fsm(deferred = 8)]
        machine Newer {
            events { Shut, Open }
            state Busy { defer Open | Shut; }
        }
    }
    let mut old = Old::new();
    old.handle(OldEvent::Open);
    assert_eq!(serde_json::json!(from_json::<Newer>(&old).unwrap())["deferred"][0], "Open");
    assert!(from_postcard::<Newer>(&old).is_none());
}
