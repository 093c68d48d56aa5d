use bevy_app::Update;
use bevy_ecs::prelude::*;
use fsm::fsm;
use fsm_bevy::{Fsm, MachinePlugin, SendEvent, Warning};

use crate::house::*;

const MISSING: &str = "because part of its context `(&mut Bulb, ResMut<Log>)` is missing";

fn warnings() -> Vec<String> {
    let text = |error: BevyError| {
        assert_eq!(error.severity(), Severity::Warning);
        error.downcast_ref::<Warning>().unwrap().to_string()
    };
    reported().into_iter().map(text).collect()
}

#[test]
fn a_forgotten_plugin_is_named() {
    let mut app = app_with(());
    app.spawn_lit_lamp();
    assert_eq!(warnings(), ["nothing runs `Lamp`: add a `MachinePlugin` for it first"; 2]);
}

#[test]
#[should_panic(expected = "plugin was already added")]
fn a_second_plugin_for_a_machine_is_refused_whatever_its_context() {
    fsm! {
        machine Reader {
            context log: &Log;
            state Reading;
        }
    }
    let _ = app_with((
        MachinePlugin::<Reader, Res<Log>>::new(Update),
        MachinePlugin::<Reader, &Log>::new(Update),
    ));
}

#[test]
fn a_missing_component_is_reported_once_and_the_others_run() {
    let mut app = house();
    let (whole, bare) = (app.spawn_lit_lamp(), app.spawn(Fsm::<Lamp>::new()));
    app.update();
    app.update();
    assert_eq!(warnings(), [format!("`Lamp` on {bare} cannot be updated, {MISSING}")]);
    assert_eq!(app.get::<Bulb>(whole).frames_lit, 2);
}

#[test]
fn a_missing_resource_pauses_the_machine_and_what_is_lost_is_reported() {
    let mut app = house();
    let lamp = app.spawn_lit_lamp();
    app.world_mut().remove_resource::<Log>();
    app.update();
    app.entity(lamp).send::<Lamp>(LampEvent::Toggle);
    assert_eq!(app.get::<Bulb>(lamp).frames_lit, 0);
    app.entity(lamp).despawn();
    assert_eq!(
        warnings(),
        ["be updated", "take an event", "run its `exit` bodies"]
            .map(|action| format!("`Lamp` on {lamp} cannot {action}, {MISSING}"))
    );
}

#[test]
fn an_event_for_no_machine_is_reported() {
    let mut app = house();
    let (bare, gone) = (app.spawn(Bulb::default()), app.spawn_lit_lamp());
    let mut commands = app.world_mut().commands();
    commands.entity(gone).despawn();
    commands.entity(bare).send::<Lamp>(LampEvent::Toggle);
    commands.entity(gone).send::<Lamp>(LampEvent::Toggle);
    app.world_mut().flush();
    assert_eq!(
        warnings(),
        [bare, gone].map(|entity| format!(
            "an event is dropped, because there is no running `Lamp` on {entity}"
        ))
    );
}

#[test]
fn a_clock_without_time_names_the_plugin() {
    fsm! {
        machine Timed {
            clock dt: f32;
            state Waiting;
        }
    }
    app_with(MachinePlugin::<Timed>::new(Update)).update();
    assert_eq!(first_lines(), ["the clock of `Timed` needs Bevy's `TimePlugin`"]);
}

#[derive(Debug, thiserror::Error)]
#[error("blown in {0}")]
struct Blown(&'static str);

fsm! {
    #[derive(Clone)]
    machine Fuse(weak: &'static str) {
        error: Blown;
        events { Surge }
        state Whole {
            enter { strain(weak, "enter")? }
            update { strain(weak, "update")? }
            exit { strain(weak, "exit")? }
            on Surge do { strain(weak, "do")? }
        }
    }
}

fn strain(weak: &str, place: &'static str) -> Result<(), Blown> {
    if weak == place { Err(Blown(place)) } else { Ok(()) }
}

fn first_lines() -> Vec<String> {
    let text = |error: BevyError| error.to_string().lines().next().unwrap().to_owned();
    reported().into_iter().map(text).collect()
}

#[test]
fn every_uncaught_error_reaches_the_handler_with_its_entity() {
    for place in ["enter", "update", "do", "exit"] {
        let mut app = app_with(MachinePlugin::<Fuse>::new(Update));
        let fuses = [(); 2].map(|()| app.spawn(Fsm::<Fuse>::with((place,))));
        app.update();
        for fuse in fuses {
            assert_eq!(app.state::<Fuse>(fuse).is_some(), place != "enter");
            if place != "enter" {
                app.entity(fuse).send::<Fuse>(FuseEvent::Surge);
            }
            app.entity(fuse).despawn();
        }
        assert_eq!(
            first_lines(),
            fuses.map(|fuse| format!("`Fuse` on {fuse} failed: blown in {place}"))
        );
    }
}

#[test]
fn an_error_keeps_its_type() {
    let mut app = app_with(MachinePlugin::<Fuse>::new(Update));
    app.spawn(Fsm::<Fuse>::with(("enter",)));
    assert!(reported()[0].is::<Blown>());
}

#[test]
fn a_waiting_machine_copied_without_its_arguments_says_so() {
    let mut elsewhere = app_with(());
    let original = elsewhere.spawn(Fsm::<Fuse>::with(("",)));
    reported();

    let mut app = app_with(MachinePlugin::<Fuse>::new(Update));
    let copy = app.spawn(elsewhere.get::<Fsm<Fuse>>(original).clone());
    let cause = "its arguments are not on this entity: insert what `Fsm::with` returns";
    assert_eq!(first_lines(), [format!("`Fuse` on {copy} failed: {cause}")]);
}

#[test]
fn exits_skipped_on_an_entity_that_queries_cannot_see_are_reported() {
    #[derive(Component)]
    struct Prefab;

    let mut app = app_with(());
    app.world_mut().register_disabling_component::<Prefab>();
    let lamp = app.add_plugins(LampPlugin::new(Update)).spawn_lit_lamp();
    app.entity(lamp).insert(Prefab);
    app.entity(lamp).despawn();
    assert_eq!(warnings(), [format!("`Lamp` on {lamp} cannot run its `exit` bodies, {MISSING}")]);
}
