use std::time::Duration;

use bevy_app::{App, FixedUpdate, Plugins, Update};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy, Virtual};
use fsm::{Machine, fsm};
use fsm_bevy::{Fsm, MachinePlugin, MachineSystems};

use crate::house::*;

macro_rules! fuse {
    ($name:ident, $clock:ty, $delay:tt) => {
        fsm! {
            machine $name {
                clock dt: $clock;
                state Burning { after $delay => Out; }
                final Out;
            }
        }
    };
}
fuse!(Exact, Duration, 1s);
fuse!(Single, f32, 1s);
fuse!(Double, f64, 1s);
fuse!(Ticking, u32, 4);
fuse!(TickingLong, u64, 4);

/// An app of ten frames a second, past its first frame, in which no time passes.
fn timed<Marker>(plugins: impl Plugins<Marker>) -> App {
    let mut app = app_with((TimePlugin, plugins));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    app.update();
    app
}

fn frames_to_finish<M>(mut app: App) -> Option<u32>
where
    M: Machine + Send + Sync + 'static,
    Fsm<M>: Default,
{
    let fuse = app.spawn(Fsm::<M>::default());
    (1..100).find(|_| {
        app.update();
        app.get::<Fsm<M>>(fuse).is_finished()
    })
}

#[test]
fn clocks_in_seconds_follow_bevys_time() {
    assert_eq!(frames_to_finish::<Exact>(timed(MachinePlugin::<Exact>::new(Update))), Some(10));
    assert_eq!(frames_to_finish::<Single>(timed(MachinePlugin::<Single>::new(Update))), Some(10));
    assert_eq!(frames_to_finish::<Double>(timed(MachinePlugin::<Double>::new(Update))), Some(10));
}

#[test]
fn tick_clocks_count_runs_of_the_schedule_and_need_no_time() {
    let app = app_with(MachinePlugin::<Ticking>::new(Update));
    assert_eq!(frames_to_finish::<Ticking>(app), Some(4));

    let mut app = timed(MachinePlugin::<TickingLong>::new(FixedUpdate));
    app.insert_resource(Time::<Fixed>::from_hz(20.0));
    assert_eq!(frames_to_finish::<TickingLong>(app), Some(2));
}

#[test]
fn the_fixed_schedule_gives_fixed_steps() {
    let mut app = timed(MachinePlugin::<Exact>::new(FixedUpdate));
    app.insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(400)));
    assert_eq!(frames_to_finish::<Exact>(app), Some(12));
}

#[test]
fn timers_follow_the_speed_of_virtual_time() {
    let mut app = timed(MachinePlugin::<Exact>::new(Update));
    app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.5);
    assert_eq!(frames_to_finish::<Exact>(app), Some(20));

    let mut app = timed(MachinePlugin::<Exact>::new(Update));
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert_eq!(frames_to_finish::<Exact>(app), None);
}

#[test]
fn a_run_condition_pauses_one_type_of_machine() {
    let mut app = app_with((LampPlugin::new(Update), MachinePlugin::<Ticking>::new(Update)));
    app.configure_sets(Update, MachineSystems::of::<Lamp>().run_if(run_once));
    let (lamp, fuse) = (app.spawn_lit_lamp(), app.spawn(Fsm::<Ticking>::new()));
    (0..4).for_each(|_| app.update());
    assert_eq!(app.get::<Bulb>(lamp).frames_lit, 1);
    assert!(app.get::<Fsm<Ticking>>(fuse).is_finished());
}
