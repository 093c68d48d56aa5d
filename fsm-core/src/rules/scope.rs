//! The part of a chart that a file wires.

use std::path::{Path, PathBuf};
use std::prelude::v1::*;

use super::error::Fault;
use super::node::Name;
use super::{Condition, MAX_BYTES, RuleError, RuleFile, Rules, check, names, read};
use crate::{StateId, StateKind};

/// The states that a file of rules wires: the children of the machine, or of one state.
///
/// [`Rules::parse`] and [`RuleFile::open`] use [`RuleScope::machine`].
#[cfg(feature = "rules")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleScope<State> {
    parent: Option<State>,
    pub(super) states: Vec<State>,
    pub(super) entered_by_chart: Vec<State>,
}

impl<State: StateId> RuleScope<State> {
    /// The machine's outermost states.
    ///
    /// # Panics
    /// If it has none, or if they are regions.
    #[must_use]
    #[track_caller]
    pub fn machine() -> Self {
        Self::children_of(None)
    }

    /// The children of a state or region.
    ///
    /// # Panics
    /// If it has none, or if they are regions.
    #[must_use]
    #[track_caller]
    pub fn within(parent: State) -> Self {
        Self::children_of(Some(parent))
    }

    /// Names states that the chart's own rules enter, so that the file need not lead to them.
    #[must_use]
    pub fn entered_by_chart(mut self, states: impl IntoIterator<Item = State>) -> Self {
        self.entered_by_chart.extend(states);
        self
    }

    /// Like [`RuleFile::open`], for these states.
    ///
    /// # Errors
    /// If the file cannot be read, or has problems.
    pub fn open<C: Condition>(
        self,
        path: impl Into<PathBuf>,
    ) -> Result<RuleFile<State, C>, RuleError> {
        RuleFile::open_in(self, path.into())
    }

    /// Like [`Rules::parse`], for these states.
    ///
    /// # Errors
    /// If the contents have problems.
    pub fn parse<C: Condition>(
        &self,
        file: impl AsRef<Path>,
        contents: impl AsRef<[u8]>,
    ) -> Result<Rules<State, C>, RuleError> {
        let (file, contents) = (file.as_ref(), contents.as_ref());
        if contents.len() > MAX_BYTES {
            let message = format!("the file is larger than the limit of {} KiB", MAX_BYTES / 1024);
            return Err(RuleError::whole_file(file, message));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(contents);
        read::lists(&text, self)
            .and_then(|lists| check::table(lists, &text, self))
            .map_err(|faults| RuleError::new(file, &text, faults))
    }

    #[track_caller]
    fn children_of(parent: Option<State>) -> Self {
        let is_choice = |id: &State| id.parent() == parent && id.info().kind != StateKind::Region;
        let states: Vec<_> = State::ALL.iter().copied().filter(is_choice).collect();
        let scope = Self { parent, states, entered_by_chart: Vec::new() };
        assert!(
            !scope.states.is_empty(),
            "`{}` has no child states for rules to choose from; name their parent with \
             `RuleScope::within`",
            scope.name()
        );
        scope
    }

    fn name(&self) -> &'static str {
        self.parent.map_or(State::CHART.name, StateId::name)
    }

    /// The state that a name in the file stands for.
    pub(super) fn resolve(&self, name: Name<'_>) -> Result<State, Fault> {
        let names_of = |states: &[State]| states.iter().map(|id| id.name()).collect::<Vec<_>>();
        let index = name.among("state", &names_of(&self.states)).map_err(|unknown| {
            let Some(index) = names::find(name.text, &names_of(State::ALL)) else { return unknown };
            let (state, scope) = (State::ALL[index], self.name());
            if state.parent() == self.parent {
                return unknown;
            }
            Fault::at(
                name.offset,
                format!(
                    "rules can name only the states directly in `{scope}`, and `{state}` is not one"
                ),
            )
        })?;
        Ok(self.states[index])
    }
}
