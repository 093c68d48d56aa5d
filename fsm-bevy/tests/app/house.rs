//! A lamp that writes down what it does, and an app that keeps what Bevy's error handler gets.

use std::cell::RefCell;

use bevy_app::{App, Plugins, Update};
use bevy_ecs::error::ErrorContext;
use bevy_ecs::prelude::*;
use fsm::{Machine, fsm};
use fsm_bevy::{Fsm, MachinePlugin, SendEvent};

fsm! {
    pub machine Lamp {
        context bulb: &mut Bulb, log: &mut Log;
        events { Toggle, Dim, Flicker }
        exit { log.0.push("exit lamp") }

        state Off {
            enter { log.0.push("enter off") }
            on Toggle => On;
        }
        state On {
            exit { log.0.push("exit on"); bulb.switch_offs += 1 }
            update { bulb.frames_lit += 1 }
            on Toggle => Off;
            on Flicker;
            when bulb.is_broken => Off;

            state Bright {
                exit { log.0.push("exit bright") }
                on Dim => Low;
            }
            state Low;
        }
    }
}

#[derive(Component, Default)]
pub struct Bulb {
    pub is_broken: bool,
    pub frames_lit: u32,
    pub switch_offs: u32,
}

#[derive(Resource, Default)]
pub struct Log(pub Vec<&'static str>);

pub type LampPlugin = MachinePlugin<Lamp, (&'static mut Bulb, ResMut<'static, Log>)>;

thread_local! {
    static REPORTED: RefCell<Vec<BevyError>> = const { RefCell::new(Vec::new()) };
}

fn keep(error: BevyError, _: ErrorContext) {
    REPORTED.with_borrow_mut(|reported| reported.push(error));
}

/// What the error handler has got since the last call.
pub fn reported() -> Vec<BevyError> {
    REPORTED.take()
}

pub fn app_with<Marker>(plugins: impl Plugins<Marker>) -> App {
    let mut app = App::new();
    app.set_error_handler(keep).add_plugins(plugins).init_resource::<Log>();
    app
}

pub fn house() -> App {
    app_with(LampPlugin::new(Update))
}

pub trait House {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity;
    fn spawn_lit_lamp(&mut self) -> Entity;
    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_>;
    fn get<T: Component>(&self, entity: Entity) -> &T;
    fn state<M: Machine + Send + Sync + 'static>(&self, entity: Entity) -> Option<M::State>;
    fn take_log(&mut self) -> Vec<&'static str>;
}

impl House for App {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    fn spawn_lit_lamp(&mut self) -> Entity {
        let lamp = self.spawn((Fsm::<Lamp>::new(), Bulb::default()));
        self.entity(lamp).send::<Lamp>(LampEvent::Toggle);
        self.take_log();
        lamp
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    fn get<T: Component>(&self, entity: Entity) -> &T {
        self.world().get(entity).unwrap()
    }

    fn state<M: Machine + Send + Sync + 'static>(&self, entity: Entity) -> Option<M::State> {
        self.get::<Fsm<M>>(entity).state()
    }

    fn take_log(&mut self) -> Vec<&'static str> {
        std::mem::take(&mut self.world_mut().resource_mut::<Log>().0)
    }
}
