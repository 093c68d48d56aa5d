//! The system and observers that start, update, inform and stop machines.

use alloc::boxed::Box;
use alloc::format;
use core::any::type_name;
use core::mem;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;
use bevy_ecs::system::{StaticSystemParam, SystemParam};
use bevy_time::Time;
use fsm_core::Machine;

use crate::component::{Arguments, Stage};
use crate::events::Delivery;
use crate::time::FrameClock;
use crate::wiring::{Fetched, Wiring};
use crate::{Context, Fsm, StateChanged, Warning};

type Own<W> = <<W as Wiring>::Context as Context>::Own;
type Shared<W> = <<W as Wiring>::Context as Context>::Shared;
type FsmOf<W> = Fsm<<W as Wiring>::Machine>;

/// Disabling an entity only pauses its frames.
type EvenDisabled = Allow<Disabled>;

#[derive(SystemParam)]
pub(crate) struct Driver<'w, 's, W: Wiring, F: QueryFilter + 'static> {
    /// Those whose entity has the components of the context.
    ready: Query<'w, 's, (Entity, &'static mut FsmOf<W>, Own<W>), F>,
    shared: Option<StaticSystemParam<'w, 's, Shared<W>>>,
    runner: Runner<'w, 's, W>,
}

/// Runs one machine, and tells the world what came of it.
#[derive(SystemParam)]
struct Runner<'w, 's, W: Wiring> {
    arguments: Query<'w, 's, &'static mut ArgumentsOf<W>, (With<FsmOf<W>>, EvenDisabled)>,
    changes: MessageWriter<'w, StateChanged<<W as Wiring>::Machine>>,
    commands: Commands<'w, 's>,
}

type ArgumentsOf<W> = Arguments<<W as Wiring>::Machine>;

pub(crate) fn update<W: Wiring>(
    Driver { mut ready, shared, mut runner }: Driver<W, ()>,
    all: Query<Entity, With<FsmOf<W>>>,
    time: Option<Res<Time>>,
    mut has_warned: Local<bool>,
) -> Result {
    let Some(step) = FrameClock::frame(time.as_deref()) else {
        let name = W::Machine::CHART.name;
        return Err(format!("the clock of `{name}` needs Bevy's `TimePlugin`").into());
    };
    let has_shared = shared.is_some();
    if let Some(mut shared) = shared.map(StaticSystemParam::into_inner) {
        ready.iter_mut().for_each(|(entity, fsm, mut own)| {
            let context = Fetched { own: &mut own, shared: &mut shared };
            runner.run(entity, fsm, context, |machine, context| W::update(machine, step, context));
        });
    }

    let updated = if has_shared { ready.count() } else { 0 };
    if !*has_warned
        && updated < all.count()
        && let Some(entity) = all.iter().find(|entity| !has_shared || !ready.contains(*entity))
    {
        *has_warned = true;
        return no_context::<W>(entity, "be updated");
    }
    Ok(())
}

pub(crate) fn start<W: Wiring>(inserted: On<Insert<FsmOf<W>>>, driver: Driver<W, EvenDisabled>) {
    let entity = inserted.entity;
    driver.visit(entity, |runner, fsm, context| runner.run(entity, fsm, context, |_, _| Ok(())));
}

pub(crate) fn handle<W: Wiring>(
    mut delivery: On<Delivery<W::Machine>>,
    driver: Driver<W, EvenDisabled>,
    all: Query<(), (With<FsmOf<W>>, EvenDisabled)>,
) -> Result {
    let (entity, mut event) = (delivery.entity, delivery.event.take());
    let has_context = driver.visit(entity, |runner, fsm, context| {
        runner.run(entity, fsm, context, |machine, context| {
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
    params.p0().visit(entity, |runner, mut fsm, context| {
        if let Stage::Running(machine) = mem::replace(&mut fsm.0, Stage::Stopped)
            && let Err(error) = W::stop(machine, context)
        {
            runner.fail(entity, error.into());
        }
    });
    match params.p1().get::<FsmOf<W>>(entity).and_then(Fsm::get) {
        Some(_) => no_context::<W>(entity, "run its `exit` bodies"),
        None => Ok(()),
    }
}

fn no_context<W: Wiring>(entity: Entity, action: &'static str) -> Result {
    let (machine, context) = (W::Machine::CHART.name, type_name::<W::Context>());
    Warning::NoContext { machine, entity, action, context }.raise()
}

impl<W: Wiring> Driver<'_, '_, W, EvenDisabled> {
    /// Whether the entity had a machine with its whole context to act on.
    fn visit(
        mut self,
        entity: Entity,
        act: impl FnOnce(&mut Runner<W>, Mut<FsmOf<W>>, Fetched<W::Context>),
    ) -> bool {
        let (Ok((_, fsm, mut own)), Some(shared)) = (self.ready.get_mut(entity), self.shared)
        else {
            return false;
        };
        act(&mut self.runner, fsm, Fetched { own: &mut own, shared: &mut shared.into_inner() });
        true
    }
}

impl<W: Wiring> Runner<'_, '_, W> {
    /// Starts the machine if it is waiting, and then has it do something.
    #[inline(always)]
    fn run(
        &mut self,
        entity: Entity,
        mut fsm: Mut<FsmOf<W>>,
        Fetched { own, shared }: Fetched<W::Context>,
        act: impl FnOnce(
            &mut W::Machine,
            Fetched<W::Context>,
        ) -> Result<(), <W::Machine as Machine>::Error>,
    ) {
        if matches!(fsm.0, Stage::Waiting) {
            fsm.0 = self.create(entity, Fetched { own, shared });
        }
        let Some(machine) = fsm.bypass_change_detection().get_mut() else { return };
        let from = machine.state();
        let result = act(machine, Fetched { own, shared });
        let to = machine.state();
        if to != from {
            fsm.set_changed();
            self.changes.write(StateChanged { entity, from, to });
        }
        if let Err(error) = result {
            self.fail(entity, error.into());
        }
    }

    #[cold]
    fn create(&mut self, entity: Entity, context: Fetched<W::Context>) -> Stage<W::Machine> {
        let given = self.arguments.get_mut(entity).ok().and_then(|mut given| given.0.take());
        let error = match W::create(given.unwrap_or_else(|| Box::new(())), context) {
            Some(Ok(machine)) => return Stage::Running(machine),
            Some(Err(error)) => error.into(),
            None => "its arguments are not on this entity: insert what `Fsm::with` returns".into(),
        };
        self.fail(entity, error);
        Stage::Stopped
    }

    /// Through a command, so that every error is reported and the other machines still run.
    #[cold]
    fn fail(&mut self, entity: Entity, error: BevyError) {
        let name = W::Machine::CHART.name;
        self.commands.queue(move |_: &mut World| -> Result {
            Err(error).context(format!("`{name}` on {entity} failed"))
        });
    }
}
