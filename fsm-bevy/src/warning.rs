//! What could not be done, for Bevy's error handler.

use bevy_ecs::prelude::*;
use disqualified::ShortName;

/// Something that a machine could not do. It goes to Bevy's error handler with
/// [`Severity::Warning`], which by default logs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum Warning {
    /// An [`Fsm`](crate::Fsm) was added, or an event sent, in an app without its plugin.
    #[error("nothing runs `{machine}`: add a `MachinePlugin` for it first")]
    NoPlugin { machine: &'static str },
    /// An event was sent to an entity that is gone or has no such machine running.
    #[error("an event is dropped, because there is no running `{machine}` on {entity}")]
    NoMachine { machine: &'static str, entity: Entity },
    /// A component, resource or single entity that the context names is not there.
    #[error(
        "`{machine}` on {entity} cannot {action}, because part of its context `{}` is missing",
        ShortName(context)
    )]
    NoContext { machine: &'static str, entity: Entity, action: &'static str, context: &'static str },
}

impl Warning {
    pub(crate) fn raise(self) -> Result {
        Err(BevyError::warning(self))
    }
}
