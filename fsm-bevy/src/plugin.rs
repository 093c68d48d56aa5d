//! Adds a machine's systems and observers to an app.

use alloc::vec::Vec;
use core::any::{TypeId, type_name};
use core::marker::PhantomData;

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use fsm_core::TakesArguments;

use crate::component::{Installed, Storable};
use crate::events::Delivery;
use crate::markers::{Marker, Markers, follow_event, follow_frame};
use crate::wiring::Wiring;
use crate::{Context, ContextFor, Fsm, StateChanged, driver};

/// Runs every [`Fsm<M>`], with the [`Context`] `C`.
pub struct MachinePlugin<M: Storable, C = ()> {
    schedule: InternedScheduleLabel,
    markers: Vec<Marker<M>>,
    /// Chosen in `new`, where a context that does not fit gets the clearest error.
    install: fn(&mut App, InternedScheduleLabel, &[Marker<M>]),
    context: PhantomData<fn() -> C>,
}

impl<M: Storable, C> MachinePlugin<M, C> {
    /// Updates the machines each time that `schedule` runs, such as `Update` or `FixedUpdate`.
    #[must_use]
    pub fn new<Arguments>(schedule: impl ScheduleLabel) -> Self
    where
        // `ContextFor` implies `Context`, which is named for the sake of its error message.
        C: Context + ContextFor<M, Arguments>,
        M: TakesArguments<Arguments>,
    {
        Self {
            schedule: schedule.intern(),
            markers: Vec::new(),
            install: install::<C::Wiring>,
            context: PhantomData,
        }
    }

    /// Keeps a clone of `component` on each entity while `state` is active.
    ///
    /// Several states may give values of one type. Of those that are active, the last given wins.
    #[must_use]
    pub fn marker(mut self, state: M::StateId, component: impl Component + Clone) -> Self {
        self.markers.push(Marker::new(state, component));
        self
    }
}

impl<M: Storable, C: Context> Plugin for MachinePlugin<M, C> {
    fn build(&self, app: &mut App) {
        (self.install)(app, self.schedule, &self.markers);
    }

    /// Without the context, so that Bevy refuses a second plugin for the same machine.
    fn name(&self) -> &str {
        type_name::<MachinePlugin<M>>()
    }
}

fn install<W: Wiring>(
    app: &mut App,
    schedule: InternedScheduleLabel,
    markers: &[Marker<W::Machine>],
) {
    let set = MachineSystems::of::<W::Machine>();
    app.insert_resource(Installed::<W::Machine>(PhantomData))
        .add_message::<StateChanged<W::Machine>>()
        .add_systems(schedule, driver::update::<W>.in_set(set))
        .add_observer(driver::start::<W>)
        .add_observer(driver::handle::<W>)
        .add_observer(driver::stop::<W>);
    if !markers.is_empty() {
        let follow = follow_frame::<W::Machine>.after(driver::update::<W>);
        app.insert_resource(Markers(markers.into()))
            .add_systems(schedule, follow.in_set(set))
            .add_observer(follow_event::<W::Machine, Insert<Fsm<W::Machine>>>)
            .add_observer(follow_event::<W::Machine, Delivery<W::Machine>>)
            .add_observer(follow_event::<W::Machine, Remove<Fsm<W::Machine>>>);
    }
}

/// The systems that update one type of machine, for ordering and run conditions.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MachineSystems(&'static str, TypeId);

impl MachineSystems {
    /// The set for `M`.
    #[must_use]
    pub fn of<M: Storable>() -> Self {
        Self(M::CHART.name, TypeId::of::<M>())
    }
}
