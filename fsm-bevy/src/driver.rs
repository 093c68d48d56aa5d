//! The systems and observers that start, update, inform and stop machines.

use alloc::format;
use alloc::vec::Vec;
use core::any::type_name;
use core::hint::cold_path;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;
use bevy_ecs::system::{StaticSystemParam, SystemParam};
use bevy_time::Time;
use fsm_core::{Clock, Machine};

use crate::component::Owner;
use crate::events::Delivery;
use crate::runner::{EvenDisabled, Runner};
use crate::time::FrameClock;
use crate::wiring::{Fetched, FsmOf, Wiring};
use crate::{Context, Fsm, Warning};

type Own<W> = <<W as Wiring>::Context as Context>::Own;
type Shared<W> = <<W as Wiring>::Context as Context>::Shared;
type Held<'h, 'w, 's, W> = <<W as Wiring>::Context as Context>::Held<'h, 'w, 's>;
type Row<W> = (&'static Owner<<W as Wiring>::Machine>, &'static mut FsmOf<W>, Own<W>);

#[derive(SystemParam)]
pub(crate) struct Driver<'w, 's, W: Wiring, F: QueryFilter + 'static> {
    /// Those whose entity has the components of the context.
    ready: Query<'w, 's, Row<W>, F>,
    shared: Option<StaticSystemParam<'w, 's, Shared<W>>>,
    runner: Runner<'w, 's, W>,
}

pub(crate) fn update<W: Wiring>(
    mut driver: Driver<W, ()>,
    all: Query<Entity, With<FsmOf<W>>>,
    time: Option<Res<Time>>,
    mut has_warned: Local<bool>,
) -> Result {
    let Some(step) = FrameClock::frame(time.as_deref()) else {
        let name = W::Machine::CHART.name;
        return Err(format!("the clock of `{name}` needs Bevy's `TimePlugin`").into());
    };
    // Holding a `ResMut` marks it as changed.
    let shared = driver.shared.as_deref_mut().filter(|_| !driver.ready.is_empty());
    let waiting = shared.map(|shared| {
        update_running(driver.ready.reborrow(), W::Context::hold(shared), &mut driver.runner, step)
    });
    for entity in waiting.into_iter().flatten() {
        driver.visit(entity, |runner, fsm, context| runner.start(entity, fsm, context));
    }
    if !*has_warned && let Some(entity) = driver.find_idle(&all) {
        *has_warned = true;
        return no_context::<W>(entity, "be updated");
    }
    Ok(())
}

/// Returns those that have yet to start, which would slow this loop for all the others.
///
/// As a function of its own it tells the optimiser that its parameters do not overlap, so a
/// resource that the chart reads can stay in registers from one entity to the next.
#[inline(never)]
fn update_running<'h, 'w: 'h, 's: 'h, W: Wiring>(
    ready: Query<'_, 's, Row<W>>,
    mut held: Held<'h, 'w, 's, W>,
    runner: &mut Runner<W>,
    step: <W::Machine as Machine>::Clock,
) -> Vec<Entity> {
    // After this the optimiser drops each machine's own check.
    let step = step.checked();
    let mut waiting = Vec::new();
    // `fold` walks each table in a plain loop. `for_each` would too, but hides this closure in
    // another that is not inlined.
    ready.into_iter().fold(
        (),
        #[inline(always)]
        |(), (owner, mut fsm, mut own)| {
            // First, because a change tick written later would have the machine's state read twice.
            let update = W::updater(step, Fetched { own: &mut own, held: &mut held });
            if fsm.get().is_some() {
                runner.run(&owner.0, &mut fsm, update);
            } else if fsm.is_waiting() {
                cold_path();
                waiting.push(owner.0);
            }
        },
    );
    waiting
}

pub(crate) fn start<W: Wiring>(
    inserted: On<Insert<FsmOf<W>>>,
    mut driver: Driver<W, EvenDisabled>,
) {
    driver
        .visit(inserted.entity, |runner, fsm, context| runner.start(inserted.entity, fsm, context));
}

pub(crate) fn handle<W: Wiring>(
    mut delivery: On<Delivery<W::Machine>>,
    mut driver: Driver<W, EvenDisabled>,
    all: Query<(), (With<FsmOf<W>>, EvenDisabled)>,
) -> Result {
    let (entity, mut event) = (delivery.entity, delivery.event.take());
    let has_context = driver.visit(entity, |runner, fsm, mut context| {
        runner.start(entity, fsm, context.reborrow());
        runner.run(&entity, fsm, |machine| {
            event.take().map_or(Ok(()), |event| W::handle(machine, event, context))
        });
    });
    match event {
        None => Ok(()),
        Some(_) if !has_context && all.contains(entity) => no_context::<W>(entity, "take an event"),
        Some(_) => Warning::NoMachine { machine: W::Machine::CHART.name, entity }.raise(),
    }
}

pub(crate) fn stop<W: Wiring>(
    discarded: On<Discard<FsmOf<W>>>,
    mut params: ParamSet<(Driver<W, EvenDisabled>, &World)>,
) -> Result {
    let entity = discarded.entity;
    params.p0().visit(entity, |runner, fsm, context| runner.stop(entity, fsm, context));
    match params.p1().get::<FsmOf<W>>(entity).and_then(Fsm::get) {
        Some(_) => no_context::<W>(entity, "run its `exit` bodies"),
        None => Ok(()),
    }
}

fn no_context<W: Wiring>(entity: Entity, action: &'static str) -> Result {
    let (machine, context) = (W::Machine::CHART.name, type_name::<W::Context>());
    Warning::NoContext { machine, entity, action, context }.raise()
}

impl<W: Wiring, F: QueryFilter> Driver<'_, '_, W, F> {
    /// Whether the entity had a machine with its whole context to act on.
    fn visit(
        &mut self,
        entity: Entity,
        act: impl FnOnce(&mut Runner<W>, &mut Mut<FsmOf<W>>, Fetched<W::Context>),
    ) -> bool {
        let Some(shared) = self.shared.as_deref_mut() else { return false };
        let Ok((_, mut fsm, mut own)) = self.ready.get_mut(entity) else { return false };
        act(
            &mut self.runner,
            &mut fsm,
            Fetched { own: &mut own, held: &mut W::Context::hold(shared) },
        );
        true
    }

    /// A machine that lacks part of its context. Counting takes a step for each table, not entity.
    fn find_idle(&self, all: &Query<Entity, With<FsmOf<W>>>) -> Option<Entity> {
        match self.shared {
            None => all.iter().next(),
            Some(_) if self.ready.count() == all.count() => None,
            Some(_) => all.iter().find(|entity| !self.ready.contains(*entity)),
        }
    }
}
