use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use fsm::fsm;
use fsm_bevy::{Fsm, MachinePlugin, SendEvent};

use crate::house::*;

#[derive(Component, Clone)]
struct Lit;

#[derive(Component, Clone)]
struct Dark;

#[derive(Component, Clone)]
struct Watts(u32);

fn marked_house() -> App {
    app_with(
        LampPlugin::new(Update)
            .marker(LampStateId::Off, Dark)
            .marker(LampStateId::On, Lit)
            .marker(LampStateId::On, Watts(60))
            .marker(LampStateId::Low, Watts(15)),
    )
}

fn markers(app: &mut App, lamp: Entity) -> (bool, bool, Option<u32>) {
    let lamp = app.entity(lamp);
    (lamp.contains::<Dark>(), lamp.contains::<Lit>(), lamp.get::<Watts>().map(|watts| watts.0))
}

#[test]
fn markers_follow_the_start_events_frames_and_removal() {
    let mut app = marked_house();
    let lamp = app.spawn((Fsm::<Lamp>::new(), Bulb::default()));
    assert_eq!(markers(&mut app, lamp), (true, false, None));
    app.entity(lamp).send::<Lamp>(LampEvent::Toggle);
    assert_eq!(markers(&mut app, lamp), (false, true, Some(60)));
    app.entity(lamp).send::<Lamp>(LampEvent::Dim);
    assert_eq!(markers(&mut app, lamp), (false, true, Some(15)));
    app.entity(lamp).get_mut::<Bulb>().unwrap().is_broken = true;
    app.update();
    assert_eq!(markers(&mut app, lamp), (true, false, None));
    app.entity(lamp).remove::<Fsm<Lamp>>();
    assert_eq!(markers(&mut app, lamp), (false, false, None));
    assert!(reported().is_empty());
}

#[test]
fn markers_follow_a_late_start_a_restart_and_a_call_by_hand() {
    let mut app = marked_house();
    let lamp = app.spawn(Fsm::<Lamp>::new());
    app.update();
    app.entity(lamp).insert(Bulb::default());
    app.update();
    assert_eq!(markers(&mut app, lamp), (true, false, None));

    let (mut bulb, mut log) = (Bulb::default(), Log::default());
    let mut fsm = app.world_mut().get_mut::<Fsm<Lamp>>(lamp).unwrap();
    fsm.get_mut().unwrap().handle(LampEvent::Toggle, &mut bulb, &mut log);
    app.update();
    assert_eq!(markers(&mut app, lamp), (false, true, Some(60)));

    app.entity(lamp).insert(Fsm::<Lamp>::new());
    assert_eq!(markers(&mut app, lamp), (true, false, None));
}

#[test]
fn observers_see_old_markers_go_before_new_ones_come_and_parents_stay() {
    let mut app = marked_house();
    app.add_observer(|_: On<Remove<Dark>>, mut log: ResMut<Log>| log.0.push("not dark"))
        .add_observer(|_: On<Insert<Lit>>, mut log: ResMut<Log>| log.0.push("lit"))
        .add_observer(|_: On<Remove<Watts>>, mut log: ResMut<Log>| log.0.push("no watts"));
    let lamp = app.spawn((Fsm::<Lamp>::new(), Bulb::default()));
    app.entity(lamp).send::<Lamp>(LampEvent::Toggle).send::<Lamp>(LampEvent::Dim);
    app.update();
    assert_eq!(app.take_log(), ["enter off", "not dark", "lit", "exit bright"]);
}

#[test]
fn an_observer_of_a_marker_may_send_an_event() {
    let mut app = marked_house();
    app.add_observer(|lit: On<Add<Lit>>, mut commands: Commands| {
        commands.entity(lit.entity).send::<Lamp>(LampEvent::Toggle);
    });
    let lamp = app.spawn_lit_lamp();
    assert_eq!(app.state::<Lamp>(lamp), Some(LampState::Off));
    assert_eq!(markers(&mut app, lamp), (true, false, None));
}

#[test]
fn an_observer_of_a_marker_may_despawn_the_entity() {
    let mut app = marked_house();
    app.add_observer(|lit: On<Add<Lit>>, mut commands: Commands| {
        commands.entity(lit.entity).despawn();
    });
    let lamp = app.spawn_lit_lamp();
    assert!(app.world().get_entity(lamp).is_err());
    assert!(reported().is_empty());
}

#[test]
fn each_region_has_its_markers() {
    fsm! {
        machine Room {
            events { Dusk }
            #[allow(fsm::dead_end)]
            region Ceiling { state Shining; }
            region Window {
                state Day { on Dusk => Night; }
                final Night;
            }
        }
    }
    let plugin = MachinePlugin::<Room>::new(Update)
        .marker(RoomStateId::Shining, Lit)
        .marker(RoomStateId::Night, Dark);
    let mut app = app_with(plugin);
    let room = app.spawn(Fsm::<Room>::new());
    assert_eq!(markers(&mut app, room), (false, true, None));
    app.entity(room).send::<Room>(RoomEvent::Dusk);
    assert_eq!(markers(&mut app, room), (true, true, None));
}
