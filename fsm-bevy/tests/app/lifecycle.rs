use bevy_app::Update;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use fsm::fsm;
use fsm_bevy::{Fsm, MachinePlugin, SendEvent};

use crate::house::*;

const EXITS: [&str; 3] = ["exit bright", "exit on", "exit lamp"];

#[test]
fn the_component_is_no_larger_than_a_small_machine() {
    assert_eq!(size_of::<Fsm<Lamp>>(), 1);
}

#[test]
fn a_machine_starts_once_as_it_is_spawned() {
    let mut app = house();
    let lamp = app.spawn((Fsm::<Lamp>::new(), Bulb::default()));
    assert_eq!(app.state::<Lamp>(lamp), Some(LampState::Off));
    app.update();
    assert_eq!(app.take_log(), ["enter off"]);
    assert!(reported().is_empty());
}

#[test]
fn a_machine_waits_for_its_components() {
    let mut app = house();
    let lamp = app.spawn(Fsm::<Lamp>::new());
    assert_eq!(app.state::<Lamp>(lamp), None);
    assert!(!app.get::<Fsm<Lamp>>(lamp).is_in(LampStateId::Off));

    app.entity(lamp).insert(Bulb::default());
    app.update();
    assert_eq!(app.state::<Lamp>(lamp), Some(LampState::Off));
    assert!(reported().is_empty());
}

#[test]
fn a_machine_waits_for_its_resources_and_an_event_can_start_it() {
    let mut app = house();
    app.world_mut().remove_resource::<Log>();
    app.update();
    let lamp = app.spawn((Fsm::<Lamp>::new(), Bulb::default()));
    assert_eq!(app.state::<Lamp>(lamp), None);

    app.init_resource::<Log>().entity(lamp).send::<Lamp>(LampEvent::Toggle);
    assert_eq!(app.state::<Lamp>(lamp), Some(LampState::Bright));
    assert_eq!(app.take_log(), ["enter off"]);
    assert!(reported().is_empty());
}

#[test]
fn a_machine_can_be_a_required_component() {
    #[derive(Component)]
    #[require(Fsm<Lamp>, Bulb)]
    struct Desk;

    let mut app = house();
    let desk = app.spawn(Desk);
    assert_eq!(app.state::<Lamp>(desk), Some(LampState::Off));
}

#[test]
fn arguments_wait_with_their_machine() {
    struct Route(Vec<u8>);
    fsm! {
        machine Guard(route: Route, pace: u8) {
            context bulb: &Bulb;
            pub let length: u8 = route.0.len() as u8 * *pace;
            state Walking;
        }
    }

    let mut app = app_with(MachinePlugin::<Guard, &Bulb>::new(Update));
    let late = app.spawn(Fsm::<Guard>::with((Route(vec![1, 2, 3]), 2)));
    let early = app.spawn((Fsm::<Guard>::with((Route(vec![1]), 5)), Bulb::default()));
    app.entity(late).insert(Bulb::default());
    app.update();
    let length = |guard| app.get::<Fsm<Guard>>(guard).get().unwrap().length;
    assert_eq!([length(late), length(early)], [6, 5]);
}

#[test]
fn a_resumed_machine_runs_no_enter_body() {
    let mut app = house();
    let saved = Lamp::new(&mut Bulb::default(), &mut Log::default());
    let lamp = app.spawn((Fsm::resume(saved), Bulb::default()));
    app.update();
    assert_eq!(app.state::<Lamp>(lamp), Some(LampState::Off));
    assert_eq!(app.take_log(), [""; 0]);
}

#[test]
fn despawning_runs_the_exits_innermost_first() {
    let mut app = house();
    let lamp = app.spawn_lit_lamp();
    app.entity(lamp).despawn();
    assert_eq!(app.take_log(), EXITS);
    assert!(reported().is_empty());
}

#[test]
fn despawning_a_parent_runs_the_exits_of_its_children() {
    let mut app = house();
    let (room, lamp) = (app.spawn(()), app.spawn_lit_lamp());
    app.entity(room).add_child(lamp);
    app.entity(room).despawn();
    assert_eq!(app.take_log(), EXITS);
}

#[test]
fn removing_the_machine_runs_its_exits_on_the_entity() {
    let mut app = house();
    let lamp = app.spawn_lit_lamp();
    app.entity(lamp).remove::<Fsm<Lamp>>();
    assert_eq!(app.get::<Bulb>(lamp).switch_offs, 1);
    app.entity(lamp).despawn();
    assert_eq!(app.take_log(), EXITS);
}

#[test]
fn removing_a_machine_with_what_it_requires_leaves_the_others_running() {
    fsm! { machine Fan { state Spinning; } }

    let mut app = app_with((LampPlugin::new(Update), MachinePlugin::<Fan>::new(Update)));
    let lamp = app.spawn_lit_lamp();
    app.entity(lamp).insert(Fsm::<Fan>::new()).remove_with_requires::<Fsm<Fan>>();
    app.update();
    assert_eq!(app.get::<Bulb>(lamp).frames_lit, 1);
}

#[test]
fn inserting_another_stops_the_old_machine_and_starts_the_new() {
    let mut app = house();
    let lamp = app.spawn_lit_lamp();
    app.entity(lamp).insert(Fsm::<Lamp>::new());
    assert_eq!(app.take_log(), ["exit bright", "exit on", "exit lamp", "enter off"]);
}

#[test]
fn a_machine_that_never_started_runs_no_exit() {
    let mut app = house();
    let lamp = app.spawn(Fsm::<Lamp>::new());
    app.entity(lamp).insert(Bulb::default());
    app.entity(lamp).despawn();
    assert_eq!(app.take_log(), [""; 0]);
    assert!(reported().is_empty());
}

#[test]
fn a_disabled_entity_gets_events_and_exits_but_no_frames() {
    let mut app = house();
    let lamp = app.spawn((Fsm::<Lamp>::new(), Bulb::default(), Disabled));
    app.entity(lamp).send::<Lamp>(LampEvent::Toggle);
    app.update();
    assert_eq!(app.get::<Bulb>(lamp).frames_lit, 0);
    app.entity(lamp).despawn();
    assert_eq!(app.take_log(), ["enter off", "exit bright", "exit on", "exit lamp"]);
    assert!(reported().is_empty());
}
