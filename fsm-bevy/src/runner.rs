//! Runs one machine, and tells the world what came of it.

use alloc::boxed::Box;
use alloc::format;
use core::mem;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_core::Machine;

use crate::StateChanged;
use crate::component::{Arguments, Stage};
use crate::wiring::{Failure, Fetched, FsmOf, Wiring};

/// Disabling an entity only pauses its frames.
pub(crate) type EvenDisabled = Allow<Disabled>;

type ArgumentsOf<W> = Arguments<<W as Wiring>::Machine>;

#[derive(SystemParam)]
pub(crate) struct Runner<'w, 's, W: Wiring> {
    arguments: Query<'w, 's, &'static mut ArgumentsOf<W>, (With<FsmOf<W>>, EvenDisabled)>,
    changes: MessageWriter<'w, StateChanged<<W as Wiring>::Machine>>,
    commands: Commands<'w, 's>,
}

impl<W: Wiring> Runner<'_, '_, W> {
    /// Starts the machine if it is waiting.
    pub fn start(&mut self, entity: Entity, fsm: &mut Mut<FsmOf<W>>, context: Fetched<W::Context>) {
        if !fsm.is_waiting() {
            return;
        }
        fsm.0 = Stage::Stopped;
        let given = self.arguments.get_mut(entity).ok().and_then(|mut given| given.0.take());
        match W::create(given.unwrap_or_else(|| Box::new(())), context) {
            Some(Ok(machine)) => fsm.0 = Stage::Running(machine),
            Some(Err(error)) => self.fail(entity, error),
            None => self.fail(
                entity,
                "its arguments are not on this entity: insert what `Fsm::with` returns",
            ),
        }
    }

    /// Has the machine do something if it is running. `entity` is read only if there is news.
    #[inline(always)]
    pub fn run(
        &mut self,
        entity: &Entity,
        fsm: &mut Mut<FsmOf<W>>,
        act: impl FnOnce(&mut W::Machine) -> Result<(), Failure<W>>,
    ) {
        let Some(machine) = fsm.bypass_change_detection().get_mut() else { return };
        let from = machine.state();
        let result = act(machine);
        let to = machine.state();
        // In this order the optimiser drops the test from the paths that set no state.
        if from != to {
            fsm.set_changed();
            self.announce(StateChanged { entity: *entity, from, to });
        }
        if let Err(error) = result {
            self.fail(*entity, error);
        }
    }

    pub fn stop(&mut self, entity: Entity, fsm: &mut FsmOf<W>, context: Fetched<W::Context>) {
        if let Stage::Running(machine) = mem::replace(&mut fsm.0, Stage::Stopped)
            && let Err(error) = W::stop(machine, context)
        {
            self.fail(entity, error);
        }
    }

    #[cold]
    fn announce(&mut self, change: StateChanged<W::Machine>) {
        self.changes.write(change);
    }

    /// Through a command, so that every error is reported and the other machines still run.
    #[cold]
    fn fail(&mut self, entity: Entity, error: impl Into<BevyError>) {
        let (name, error) = (W::Machine::CHART.name, error.into());
        self.commands.queue(move |_: &mut World| -> Result {
            Err(error).context(format!("`{name}` on {entity} failed"))
        });
    }
}
