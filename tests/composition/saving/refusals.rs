//! A bad save is an error that says why, and never a later panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm::fsm;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Guard, GuardEvent, busy_guard};

/// Sets the value at a path of keys, or removes it if given null.
fn edited(path: &str, value: Value) -> Value {
    let mut save = json!(busy_guard());
    let (parent, key) = path.rsplit_once('/').unwrap();
    let map = save.pointer_mut(parent).unwrap().as_object_mut().unwrap();
    match value {
        Value::Null => drop(map.remove(key).unwrap()),
        value => drop(map.insert(key.to_owned(), value)),
    }
    save
}

#[test]
fn each_fault_is_named() {
    let order = json!({ "Order": { "text": "" } });
    #[rustfmt::skip]
    let faults = [
        ("/version", json!(3), "the save has format version 3"),
        ("/version", json!(0), "the save has format version 0"),
        ("/version", json!(2), "a binary save must begin with its `version`"),
        ("/ver2", Value::Null, "the save is cut short"),
        ("/ver2", json!({ "colour": 2 }), "unknown key `colour`"),
        ("/ver3", json!({}), "unknown key `ver3`"),
        ("/colour", json!(2), "unknown key `colour`"),
        ("/clock", json!("ticks"), "its clock does not count `ticks`"),
        ("/machine", Value::Null, "the timer `every 1s` of `Guard` is missing"),
        ("/machine/data", Value::Null, "`Guard` has no data: missing field `name`"),
        ("/machine/timers/every 1s", json!(-1), "the timer `every 1s` of `Guard` is negative"),
        ("/machine/timers/after 1s", json!(1), "`Guard` has no timer `after 1s`"),
        ("/machine/timers/every 2s", json!(1), "two saved timers fit `every 1s`"),
        ("/machine/elapsed", json!(-1), "the time elapsed in `Guard` is negative"),
        ("/machine/embedded", json!({}), "`Guard` embeds no machine"),
        ("/active", json!({}), "no state in `Guard` is active"),
        ("/active/Dancing", json!({}), "cannot load `Guard`: it has no state `Dancing`"),
        ("/active/Asleep", json!({}), "`Awake` and `Asleep` cannot both be active"),
        ("/active/Awake::Legs::Stunned", Value::Null, "the region `Awake::Legs` is missing"),
        ("/active/Awake::Hands", Value::Null, "missing field `matches`"),
        ("/active/Awake::Hands::Bomb/embedded", Value::Null, "embedded in `Awake::Hands::Bomb` is missing"),
        ("/active/Awake::Hands::Bomb/embedded/active/Wet", json!({}), "`Fuse`: it has no state `Wet`"),
        ("/memory/Awake::Legs/last", json!("Asleep"), "`Awake::Legs` has no child state `Asleep`"),
        ("/memory/Awake::Legs::Moving", Value::Null, "without the child that it was last in"),
        ("/memory/Awake::Legs::Moving::Chase", Value::Null, "Chase` is remembered without its arguments"),
        ("/memory/Awake::Legs::Stunned/previous", json!("Chase"), "has no child state `Chase`"),
        ("/memory/Awake::Legs::Stunned/previous", json!("Stunned"), "cannot lead to `Awake::Legs::Stunned`"),
        ("/deferred", json!([order, order, order]), "more deferred events than the 2 it can keep"),
    ];
    for (path, value, why) in faults {
        let error = Guard::deserialize(edited(path, value)).unwrap_err().to_string();
        assert!(error.contains(why), "{path}: {error}");
    }
}

#[test]
fn a_damaged_save_that_loads_also_runs() {
    let (bytes, log) = (postcard::to_allocvec(&busy_guard()).unwrap(), &mut Vec::new());
    let mut loaded = 0;
    for (at, bit) in (0..bytes.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << bit;
        let Ok(mut guard) = postcard::from_bytes::<Guard>(&damaged) else { continue };
        loaded += 1;
        for event in [GuardEvent::Sleep, GuardEvent::Wake, GuardEvent::Stun] {
            guard.handle(event, log);
            guard.update(5.0, log);
        }
    }
    assert!(loaded > 0);
}

#[test]
fn an_interrupted_machine_refuses_to_be_saved() {
    fsm! {
        #[derive(Serialize)]
        machine Lamp {
            events { Flip }
            state Off { on Flip => On(0); }
            state On(watts: u32) {
                enter { assert!(*watts > 0) }
                on Flip => Off;
            }
        }
    }
    let mut lamp = Lamp::new();
    assert!(catch_unwind(AssertUnwindSafe(|| lamp.handle(LampEvent::Flip))).is_err());
    assert_eq!(
        serde_json::to_string(&lamp).unwrap_err().to_string(),
        "cannot save `Lamp`: a panic or a dropped future interrupted it"
    );
}
