use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use fsm::fsm;
use fsm_bevy::{Fsm, MachinePlugin, MachineSystems, SendEvent, StateChanged};

use crate::house::*;

fn changes(app: &mut App) -> Vec<(Entity, LampState, LampState)> {
    let mut messages = app.world_mut().resource_mut::<Messages<StateChanged<Lamp>>>();
    messages.drain().map(|change| (change.entity, change.from, change.to)).collect()
}

#[test]
fn a_machine_that_has_moved_to_another_entity_reports_from_there() {
    let mut app = house();
    let (old, new) = (app.spawn_lit_lamp(), app.spawn(()));
    app.entity(old).clone_with_opt_out(new, |cloner| _ = cloner.move_components(true));
    app.entity(new).insert((Fsm::<Lamp>::new(), Bulb { is_broken: true, ..Bulb::default() }));
    app.entity(new).send::<Lamp>(LampEvent::Toggle);
    changes(&mut app);
    app.update();
    assert_eq!(changes(&mut app), [(new, LampState::Bright, LampState::Off)]);
}

#[test]
fn events_reach_only_their_entity_in_the_order_sent() {
    let mut app = house();
    let other = app.spawn((Fsm::<Lamp>::new(), Bulb::default()));
    let mut commands = app.world_mut().commands();
    let lamp = commands
        .spawn((Fsm::<Lamp>::new(), Bulb::default()))
        .send::<Lamp>(LampEvent::Toggle)
        .send::<Lamp>(LampEvent::Dim)
        .id();
    app.world_mut().flush();
    assert_eq!(app.state::<Lamp>(lamp), Some(LampState::Low));
    assert_eq!(app.state::<Lamp>(other), Some(LampState::Off));
}

#[test]
fn two_machines_on_one_entity_can_share_an_event_type_that_is_not_clone() {
    struct Parcel(Box<str>);
    enum Post {
        Arrived(Parcel),
    }
    fsm! {
        machine Porch {
            events: Post;
            state Empty { on Arrived(parcel) => Full(parcel); }
            final Full(parcel: Parcel);
        }
        machine Dog {
            events: Post;
            state Asleep { on Arrived => Barking; }
            final Barking;
        }
    }

    let mut app =
        app_with((MachinePlugin::<Porch>::new(Update), MachinePlugin::<Dog>::new(Update)));
    let home = app.spawn((Fsm::<Porch>::new(), Fsm::<Dog>::new()));
    app.entity(home).send::<Porch>(Post::Arrived(Parcel("books".into())));
    let porch = app.get::<Fsm<Porch>>(home);
    assert!(porch.is_finished());
    assert_eq!(&*porch.get().unwrap().as_full().unwrap().parcel.0, "books");
    assert_eq!(app.state::<Dog>(home), Some(DogState::Asleep));
}

#[test]
fn machines_send_events_to_each_other_and_despawn_themselves() {
    fsm! {
        machine Domino(next: Option<Entity>) {
            context me: Entity, commands: &mut Commands<'_, '_>, log: &mut Log;
            events { Push }
            exit { log.0.push("gone") }

            on Push do {
                if let Some(next) = *next {
                    commands.entity(next).send::<Domino>(DominoEvent::Push);
                }
                commands.entity(me).despawn();
            }
            state Standing;
        }
    }

    let mut app = app_with(MachinePlugin::<Domino, (Entity, Commands, ResMut<Log>)>::new(Update));
    let first = (0..3).fold(None, |next, _| Some(app.spawn(Fsm::<Domino>::with((next,)))));
    app.entity(first.unwrap()).send::<Domino>(DominoEvent::Push);
    assert_eq!(app.take_log(), ["gone"; 3]);
    assert!(reported().is_empty());
}

#[test]
fn events_and_frames_that_change_the_state_write_a_message() {
    let mut app = house();
    let lamp = app.spawn_lit_lamp();
    app.entity(lamp).send::<Lamp>(LampEvent::Flicker);
    app.entity(lamp).get_mut::<Bulb>().unwrap().is_broken = true;
    app.update();
    app.entity(lamp).send::<Lamp>(LampEvent::Dim);
    assert_eq!(
        changes(&mut app),
        [(lamp, LampState::Off, LampState::Bright), (lamp, LampState::Bright, LampState::Off)]
    );
    assert!(reported().is_empty(), "an unhandled event is no fault");
}

#[test]
fn the_component_counts_as_changed_only_when_its_state_changes() {
    let mut app = house();
    let note = |changed: Query<(), Changed<Fsm<Lamp>>>, mut log: ResMut<Log>| {
        log.0 = vec!["changed"; changed.count()];
    };
    app.add_systems(Update, note.after(MachineSystems::of::<Lamp>()));
    let lamp = app.spawn_lit_lamp();
    let changed_in_frame = |app: &mut App| {
        app.update();
        app.take_log().len()
    };
    assert_eq!(changed_in_frame(&mut app), 1);
    app.entity(lamp).send::<Lamp>(LampEvent::Flicker);
    assert_eq!(changed_in_frame(&mut app), 0);
    app.entity(lamp).send::<Lamp>(LampEvent::Dim);
    assert_eq!(changed_in_frame(&mut app), 1);
    app.entity(lamp).get_mut::<Bulb>().unwrap().is_broken = true;
    assert_eq!(changed_in_frame(&mut app), 1);
    assert_eq!(changed_in_frame(&mut app), 0);
}
