//! A machine whose call was cut short must refuse every further use.

use std::panic::{self, AssertUnwindSafe, catch_unwind};
use std::sync::Once;

use fsm_oracle::model::Machine;
use fsm_oracle::world::World;

use crate::{Call, Subject};

const REFUSAL: &str = "cannot be used again";

/// Tries every method, and names the first that does not refuse.
pub(crate) fn check_refusals(chart: &Machine, mut subject: Box<dyn Subject>) -> Result<(), String> {
    silence_refusals();
    if !subject.is_interrupted() {
        return Err("`is_interrupted` is false".to_owned());
    }
    refuses("state", || subject.view())?;
    refuses("is_in", || subject.active())?;
    refuses("leaves", || subject.leaves())?;
    refuses("is_finished", || subject.is_finished())?;
    for variable in (1..chart.states.len()).flat_map(|state| chart.states[state].shown_data()) {
        refuses("as_…", || subject.read(variable))?;
    }
    let mut calls = vec![Call::Handle(0, 0), Call::TryHandle(0, 0), Call::Update(1)];
    if chart.clock.is_some() {
        refuses("next_deadline", || subject.next_deadline())?;
        calls.push(Call::Advance(1));
    }
    if let Some(Ok(save)) = subject.save() {
        return Err(format!("it is saved as {save}"));
    }
    let mut world = World::default();
    for call in calls {
        refuses(&format!("{call:?}"), || subject.call(call, &mut world))?;
    }
    refuses("stop", || subject.stop(&mut world))?;
    match world.entries() {
        [] => Ok(()),
        entries => Err(format!("it logs {entries:?} before it refuses")),
    }
}

fn refuses<T>(method: &str, call: impl FnOnce() -> T) -> Result<(), String> {
    let Err(payload) = catch_unwind(AssertUnwindSafe(call)) else {
        return Err(format!("`{method}` carries on"));
    };
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    match formatted.or(payload.downcast_ref::<&str>().copied()) {
        Some(message) if message.contains(REFUSAL) => Ok(()),
        message => Err(format!("`{method}` panics with {message:?}")),
    }
}

/// There are thousands of refusals, and each would print a message and perhaps a backtrace.
fn silence_refusals() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !panic.payload_as_str().is_some_and(|message| message.contains(REFUSAL)) {
                print(panic);
            }
        }));
    });
}
