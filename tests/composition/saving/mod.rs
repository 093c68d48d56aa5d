//! `#[derive(Serialize, Deserialize)]` on a machine.

mod attributes;
mod changed_charts;
mod every_format;
mod formats;
mod refusals;

use std::fmt::Debug;

use fsm::fsm;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

// The fixtures hold this chart's names, so it may only grow.
fsm! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    machine Fuse(length: u32) {
        clock dt: f32;
        state Lit { after 4s => Out; }
        final Out;
    }

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(deferred = 2)]
    machine Guard(name: String) {
        context log: &mut Vec<String>;
        clock dt: f32;
        #[derive(Clone, Debug, PartialEq)]
        events { See(u32), Stun, Sleep, Wake, Order { text: String }, Light }

        let beats: u32 = 0;
        every 1s do { *beats += 1 }

        state Awake {
            deep history Resume;
            on Sleep => Asleep;

            region Legs {
                state Moving {
                    on Stun => Stunned;
                    on Order { text } do { log.push(text) }
                    state Patrol { on See(id) => Chase(id); }
                    state Chase(target: u32) {
                        enter { log.push(format!("{name} chases {target}")) }
                        when elapsed!() > 30s => Patrol;
                    }
                }
                state Stunned {
                    defer Order;
                    after 250ms if false;
                    after 2s => previous;
                }
            }
            region Hands {
                let matches: u8 = 3;
                state Empty { on Light if *matches > 0 => Bomb do { *matches -= 1 } }
                state Bomb = Fuse(7) { done => Empty; }
            }
        }
        state Asleep { on Wake => Resume; }
    }
}

/// A guard that has one of everything to save.
fn busy_guard() -> Guard {
    let log = &mut Vec::new();
    let mut guard = Guard::new("Sentry".to_owned(), log);
    let order = GuardEvent::Order { text: "halt".to_owned() };
    use GuardEvent::{Light, See, Sleep, Stun, Wake};
    for event in [See(4), Sleep, Wake, Light, Stun, order] {
        guard.handle(event, log);
    }
    guard.update(1.25, log);
    guard
}

fn from_json<M: DeserializeOwned>(saved: &impl Serialize) -> Result<M, String> {
    serde_json::from_str(&serde_json::to_string(saved).unwrap()).map_err(|error| error.to_string())
}

fn from_postcard<M: DeserializeOwned>(saved: &impl Serialize) -> Option<M> {
    postcard::from_bytes(&postcard::to_allocvec(saved).unwrap()).ok()
}

fn from_message_pack<M: DeserializeOwned>(saved: &impl Serialize) -> M {
    rmp_serde::from_slice(&rmp_serde::to_vec_named(saved).unwrap()).unwrap()
}

#[track_caller]
fn assert_round_trips<M: Serialize + DeserializeOwned + Debug + PartialEq>(machine: &M) {
    assert_eq!(from_json::<M>(machine).as_ref(), Ok(machine));
    assert_eq!(from_postcard::<M>(machine).as_ref(), Some(machine));
    assert_eq!(&from_message_pack::<M>(machine), machine);
    // A `Value` sorts its keys.
    assert_eq!(&M::deserialize(serde_json::to_value(machine).unwrap()).unwrap(), machine);
}

#[test]
fn a_machine_comes_back_the_same_after_every_step() {
    let (mut random, log) = (fastrand::Rng::with_seed(4), &mut Vec::new());
    let mut guard = busy_guard();
    for _ in 0..300 {
        use GuardEvent::{Light, Order, See, Sleep, Stun, Wake};
        let events = [See(random.u32(..)), Stun, Sleep, Wake, Light, Order { text: "go".into() }];
        let _ = guard.try_handle(random.choice(events).unwrap(), log);
        assert_round_trips(&guard);
        guard.update(random.f32(), log);
        assert_round_trips(&guard);
    }
}

#[test]
fn saves_of_the_first_format_open_and_go_on() {
    let json = include_str!("../../fixtures/guard-v1.json");
    let bytes = include_bytes!("../../fixtures/guard-v1.postcard");
    for mut guard in
        [serde_json::from_str::<Guard>(json).unwrap(), postcard::from_bytes(bytes).unwrap()]
    {
        assert_eq!(guard, busy_guard());
        let mut log = Vec::new();
        guard.update(0.75, &mut log);
        assert_eq!(log, ["Sentry chases 4", "halt"]);
    }
}

#[test]
fn toml_holds_a_machine_too() {
    let text = toml::to_string(&busy_guard()).unwrap();
    assert_eq!(toml::from_str::<Guard>(&text).unwrap(), busy_guard());
}

#[test]
fn saving_and_loading_allocate_nothing() {
    let (fuse, mut buffer) = (Fuse::new(9), [0; 128]);
    let counted = allocation_counter::measure(|| {
        let bytes = postcard::to_slice(&fuse, &mut buffer).unwrap();
        assert_eq!(postcard::from_bytes::<Fuse>(bytes).unwrap(), fuse);
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn ids_and_views_go_by_name() {
    let view = busy_guard().state();
    assert_eq!(json!(view), json!({ "Awake": { "legs": "Stunned", "hands": "Bomb" } }));
    assert_eq!(json!(GuardStateId::Chase), json!("Chase"));
    assert_eq!(postcard::to_allocvec(&FuseState::Out).unwrap(), b"\x03Out");
    assert_round_trips(&(view, GuardState::Asleep, GuardStateId::Chase, FuseState::Out));
    assert!(
        from_json::<GuardStateId>(&"Dance")
            .unwrap_err()
            .starts_with("`Guard` has no state `Dance`")
    );
}

#[test]
fn a_shallow_history_inside_a_deep_one_leaves_memory_that_can_be_saved() {
    fsm! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        machine Player {
            events: char;
            state On {
                deep history Resume;
                on 'o' => Off;
                state Music {
                    history Back;
                    on 'm' => Menu;
                    state Quiet { on 'p' => Playing; }
                    state Playing {
                        state Verse { on 'n' => Chorus; }
                        state Chorus;
                    }
                }
                state Menu { on 'm' => Back; }
            }
            state Off { on 'o' => Resume; }
        }
    }
    let mut player = Player::new();
    for event in "oopnmm".chars() {
        player.handle(event);
        assert_round_trips(&player);
    }
    assert_eq!(player.state(), PlayerState::Verse);
}
