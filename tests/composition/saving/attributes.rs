//! `#[serde(…)]` and generics.

use std::fmt::Debug;

use fsm::fsm;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{assert_round_trips, from_postcard};

#[derive(Clone, Debug, Default, PartialEq)]
struct Handle(u8);

mod as_number {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(handle: &super::Handle, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u8(handle.0)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<super::Handle, D::Error> {
        u8::deserialize(from).map(super::Handle)
    }
}

#[test]
fn attributes_apply_to_arguments_locals_and_what_is_remembered() {
    fsm! {
        #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        machine Shop(#[serde(with = "as_number")] front_door: Handle) {
            events { Pause }
            #[serde(skip)]
            let cache: Handle = Handle(0);
            initial => Open(Handle(2));
            state Open(#[serde(with = "as_number", rename = "till")] drawer: Handle) {
                on Pause => Paused;
            }
            state Paused {
                #[serde(skip)]
                let sign: Handle = Handle(0);
                on Pause => previous;
            }
        }
    }
    let mut shop = Shop::new(Handle(1));
    assert_eq!(json!(shop)["machine"]["data"], json!({ "frontDoor": 1 }));
    assert_eq!(json!(shop)["active"]["Open"]["data"], json!({ "till": 2 }));
    shop.handle(ShopEvent::Pause);
    assert_eq!(json!(shop)["memory"]["Open"]["arguments"], json!({ "till": 2 }));
    assert_round_trips(&shop);
    shop.cache = Handle(9);
    assert_eq!(from_postcard::<Shop>(&shop).unwrap().cache, Handle(0));
}

fsm! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    machine Slot<T>(item: T) {}

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(deferred = 8)]
    machine Belt<T: Clone, Cache>(spare: Vec<T>) where Cache: Default {
        #[derive(Debug, PartialEq, Serialize)]
        events { Put(T), Jam }
        #[serde(skip)]
        let cache: Cache = Cache::default();

        state Empty { on Put(item) => Full(item); }
        state Full(item: T) = Slot<T>(item.clone()) { on Jam => Jammed; }
        state Jammed {
            defer Put;
            on Jam => previous;
        }
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    machine Label<'a>(text: &'a str) {}
}

#[test]
fn only_the_parameters_that_are_saved_need_serde() {
    let mut belt = Belt::<char, Handle>::new(vec!['s']);
    for event in [BeltEvent::Put('a'), BeltEvent::Jam, BeltEvent::Put('b'), BeltEvent::Jam] {
        belt.handle(event);
        assert_round_trips(&belt);
    }
}

#[test]
fn data_can_borrow_from_the_save() {
    let text = serde_json::to_string(&Label::new("fragile")).unwrap();
    assert_eq!(serde_json::from_str::<Label<'_>>(&text).unwrap().text, "fragile");
}

#[test]
fn the_derives_can_be_conditional() {
    fsm! {
        #[derive(Debug)]
        #[cfg_attr(
            test,
            derive(PartialEq, Serialize, Deserialize),
            serde(rename_all = "UPPERCASE")
        )]
        #[cfg_attr(not(test), derive(NoSuchTrait))]
        machine Kiln(heat: u8) {
            context boost: u8;
            #[cfg_attr(test, serde(skip))]
            let probe: Handle = Handle(0);
            state Firing { let peak: u8 = *heat + boost; }
        }
    }
    let kiln = Kiln::new(3, 1);
    assert_eq!(json!(kiln)["active"]["Firing"]["data"], json!({ "PEAK": 4 }));
    assert_round_trips(&kiln);
}
