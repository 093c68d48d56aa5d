use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use fsm::fsm;
use fsm_bevy::{Data, Fsm, MachinePlugin, Param, SendEvent};

use crate::house::*;

#[derive(Component)]
struct Place(u32);

#[derive(Component)]
struct Leader;

#[derive(Resource)]
struct Wind(u32);

#[derive(Message, Debug, PartialEq)]
struct Sighting(Entity, Option<u32>, bool, Option<u32>, u32);

#[test]
fn optional_parts_and_any_parameter_are_lent() {
    fsm! {
        machine Scout {
            context
                me: Entity,
                place: Option<&Place>,
                leads: bool,
                wind: Option<&Wind>,
                places: &Query<'_, '_, &Place>,
                sightings: &mut MessageWriter<'_, Sighting>;
            state Looking {
                update {
                    let (place, wind) = (place.map(|place| place.0), wind.map(|wind| wind.0));
                    let total = places.iter().map(|place| place.0).sum();
                    sightings.write(Sighting(me, place, leads, wind, total));
                }
            }
        }
    }
    let mut app = app_with(MachinePlugin::<
        Scout,
        (
            Entity,
            Option<&Place>,
            Has<Leader>,
            Option<Res<Wind>>,
            Query<&Place>,
            Param<MessageWriter<Sighting>>,
        ),
    >::new(Update));
    app.add_message::<Sighting>().spawn(Place(10));
    let scout = app.spawn(Fsm::<Scout>::new());
    let sightings = |app: &mut App| {
        app.update();
        app.world_mut().resource_mut::<Messages<Sighting>>().drain().collect::<Vec<_>>()
    };
    assert_eq!(sightings(&mut app), [Sighting(scout, None, false, None, 10)]);
    app.insert_resource(Wind(3)).entity(scout).insert((Place(5), Leader));
    assert_eq!(sightings(&mut app), [Sighting(scout, Some(5), true, Some(3), 15)]);
}

#[test]
fn a_machine_changes_its_own_component_and_reads_another_entitys() {
    fsm! {
        machine Follower {
            context place: &mut Place, leader: &Place, wind: &Wind;
            state Following { update { place.0 = leader.0 + wind.0 } }
        }
    }
    type LeadersPlace =
        Single<'static, 'static, &'static Place, (With<Leader>, Without<Fsm<Follower>>)>;

    let mut app =
        app_with(MachinePlugin::<Follower, (&mut Place, LeadersPlace, Res<Wind>)>::new(Update));
    let follower = app.insert_resource(Wind(1)).spawn((Fsm::<Follower>::new(), Place(0)));
    assert_eq!(app.state::<Follower>(follower), None, "there is no leader yet");
    app.spawn((Leader, Place(7)));
    app.update();
    assert_eq!(app.get::<Place>(follower).0, 0, "this frame only starts it");
    app.update();
    assert_eq!(app.get::<Place>(follower).0, 8);
}

#[test]
fn mut_marks_a_component_as_changed_only_when_the_chart_writes_it() {
    fsm! {
        machine Walker {
            context place: &mut Mut<'_, Place>;
            events { Step }
            on Step do { place.0 += 1 }
            state Waiting { when place.0 > 9 => Arrived; }
            final Arrived;
        }
    }
    let mut app = app_with(MachinePlugin::<Walker, Mut<Place>>::new(Update));
    let walker = app.spawn((Fsm::<Walker>::new(), Place(0)));
    let last_changed =
        |app: &mut App| app.entity(walker).get_ref::<Place>().unwrap().last_changed();
    let spawned = last_changed(&mut app);
    app.update();
    assert_eq!(last_changed(&mut app), spawned);
    app.entity(walker).send::<Walker>(WalkerEvent::Step);
    assert_ne!(last_changed(&mut app), spawned);
}

#[test]
fn a_frame_marks_what_it_lends_to_write_only_while_there_is_a_machine() {
    let mut app = house();
    let log_changed = |app: &App| app.world().resource_ref::<Log>().last_changed();
    let before = log_changed(&app);
    app.update();
    assert_eq!(log_changed(&app), before);

    let lamp = app.spawn((Fsm::<Lamp>::new(), Bulb::default()));
    let bulb_changed = |app: &mut App| app.entity(lamp).get_ref::<Bulb>().unwrap().last_changed();
    app.update();
    let (log, bulb) = (log_changed(&app), bulb_changed(&mut app));
    app.update();
    assert_ne!(log_changed(&app), log);
    assert_ne!(bulb_changed(&mut app), bulb);
}

#[test]
fn any_query_data_is_lent_and_a_chart_may_ask_for_a_trait() {
    trait Gust {
        fn strength(&self) -> u32;
    }
    impl Gust for Wind {
        fn strength(&self) -> u32 {
            self.0
        }
    }
    fsm! {
        machine Leaf {
            context place: &mut Option<Mut<'_, Place>>, gust: &impl Gust;
            state Drifting {
                update { if let Some(place) = place { place.0 += gust.strength() } }
            }
        }
    }
    let mut app =
        app_with(MachinePlugin::<Leaf, (Data<Option<&mut Place>>, Res<Wind>)>::new(Update));
    let leaf = app.insert_resource(Wind(4)).spawn((Fsm::<Leaf>::new(), Place(1)));
    app.update();
    assert_eq!(app.get::<Place>(leaf).0, 5);
}
