//! Where a machine keeps its control state and its data.
//!
//! The machine and each region own a *zone*. A zone is at one *position*: a leaf or a state with
//! regions. It is one flat enum however deep its states nest, and a position's data lives in its
//! variant. The states in between keep their data in further enums, one for each depth.

use std::collections::HashSet;
use std::ops::{Index, Range};

use super::{Timer, TimerId, TimerKind};
use crate::model::{Chart, Goal, Helper, Kind, Memory, ROOT, StateId, Trigger};

/// Zones are numbered in written order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ZoneId(pub usize);

/// The machine or a region, down to the next regions.
pub struct Zone {
    /// The machine or the region.
    pub owner: StateId,
    /// In written order.
    pub positions: Vec<StateId>,
    /// For each depth, the states above the positions that store something.
    pub inner: Vec<Vec<StateId>>,
    /// Whether it has a variant for "no position": while it is inactive, and half-way through a
    /// transition. Without one, every value is legal, and an inactive zone rests at its first.
    pub can_be_inactive: bool,
    /// Whether it is wrapped so as to mark an interrupted machine, for want of such a variant.
    pub is_wrapped: bool,
    /// Whether generated code matches its positions by number instead of by name.
    pub is_numbered: bool,
}

/// One enum that the machine holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    /// A zone's position.
    Position(ZoneId),
    /// An index into a zone's [`inner`](Zone::inner).
    Inner(ZoneId, usize),
}

/// The storage of a chart.
pub struct Layout {
    /// Indexed by [`ZoneId`].
    pub zones: Vec<Zone>,
    /// Indexed by [`TimerId`].
    pub timers: Vec<Timer>,
    /// What is kept for histories and `previous`.
    pub memory: Memory,
    /// Whether anything waits in a queue during a call.
    pub has_queue: bool,
    /// Whether errors are queued, because there are rules to catch them.
    pub has_catch: bool,
    /// Whether the machine keeps deferred events.
    pub has_defer: bool,
    /// Whether it embeds a machine.
    pub has_child: bool,
    /// Whether it has timers or stopwatches, or embeds a machine that may.
    pub keeps_time: bool,
    /// The zone that is emptied when a call is interrupted. `None` if no call can be.
    pub poisoned_zone: Option<ZoneId>,
    /// These three are indexed by state.
    zone_of: Vec<ZoneId>,
    timers_in: Vec<Vec<TimerId>>,
    cell_of: Vec<Option<Cell>>,
    with_data: HashSet<Cell>,
}

impl Index<ZoneId> for Layout {
    type Output = Zone;

    fn index(&self, zone: ZoneId) -> &Zone {
        &self.zones[zone.0]
    }
}

impl Index<TimerId> for Layout {
    type Output = Timer;

    fn index(&self, timer: TimerId) -> &Timer {
        &self.timers[timer.0]
    }
}

impl Zone {
    /// Whether it needs any space.
    pub fn is_stored(&self) -> bool {
        self.can_be_inactive || self.is_wrapped || self.positions.len() > 1
    }
}

impl Layout {
    /// Lays out any chart, even one with errors.
    pub fn of(chart: &Chart) -> Self {
        let mut zones = Vec::<Zone>::new();
        let mut zone_of = Vec::<ZoneId>::new();
        let mut cell_of = Vec::new();
        for state in chart.state_ids() {
            let id = match chart[state].parent {
                Some(parent) if chart[state].kind != Kind::Region => zone_of[parent.0],
                _ => {
                    zones.push(Zone {
                        owner: state,
                        positions: Vec::new(),
                        inner: Vec::new(),
                        can_be_inactive: false,
                        is_wrapped: false,
                        is_numbered: false,
                    });
                    ZoneId(zones.len() - 1)
                }
            };
            let zone = &mut zones[id.0];
            let is_position = chart.is_position(state);
            let stores = state != ROOT && Self::stores(chart, state);
            zone.positions.extend(is_position.then_some(state));
            cell_of.push(stores.then(|| {
                if is_position {
                    return Cell::Position(id);
                }
                let above = chart.lineage(state).skip(1).take_while(|outer| *outer >= zone.owner);
                let depth =
                    above.filter(|outer| *outer != ROOT && Self::stores(chart, *outer)).count();
                zone.inner.resize(zone.inner.len().max(depth + 1), Vec::new());
                zone.inner[depth].push(state);
                Cell::Inner(id, depth)
            }));
            // A region that is about to restart must not count as done for its parent.
            let is_awaited = chart[state].kind == Kind::Final
                && chart
                    .completed_by(chart[state].parent.unwrap_or(ROOT))
                    .skip(1)
                    .any(|outer| chart.awaits_done(outer));
            zone.can_be_inactive |= stores || is_awaited;
            zone_of.push(id);
        }
        let has_catch = chart.rules.iter().any(|rule| matches!(rule.trigger, Trigger::Catch(_)));
        let raises = chart
            .all_code()
            .flat_map(|code| &code.helpers)
            .any(|helper| matches!(helper, Helper::Raise { .. }));
        let timers = Timer::all_of(chart);
        let mut timers_in = vec![Vec::new(); chart.states.len()];
        for (index, timer) in timers.iter().enumerate() {
            timers_in[timer.state.0].push(TimerId(index));
        }
        let has_stopwatch = chart.states.iter().any(|state| state.has_stopwatch);
        let mut layout = Self {
            zones,
            poisoned_zone: None,
            memory: Memory::of(chart),
            has_queue: raises
                || !chart.signals.is_empty()
                || has_catch
                || chart.state_ids().any(|state| chart.awaits_done(state)),
            has_catch,
            has_defer: chart.rules.iter().any(|rule| matches!(rule.choices[0].goal, Goal::Defer)),
            has_child: chart.states.iter().any(|state| state.embed.is_some()),
            keeps_time: chart.clock.is_some() && (has_stopwatch || !timers.is_empty()),
            timers,
            timers_in,
            with_data: chart.data.iter().filter_map(|data| cell_of[data.owner.0]).collect(),
            zone_of,
            cell_of,
        };
        if layout.can_be_interrupted(chart) {
            let zone = layout.zone_to_poison(chart);
            layout.zones[zone.0].is_wrapped = !layout[zone].can_be_inactive;
            layout.poisoned_zone = Some(zone);
        }
        layout
    }

    /// Whether a call runs users' code, `Drop` included, or can pass a limit half-way.
    fn can_be_interrupted(&self, chart: &Chart) -> bool {
        chart.all_code().next().is_some()
            || !chart.data.is_empty()
            || chart.observer.is_some()
            || self.has_child
            || self.has_queue
            || self.has_defer
            || chart.rules.iter().any(|rule| matches!(rule.trigger, Trigger::Always))
    }

    /// Of the zones that are always active, one with a value to spare, so that no space is added.
    fn zone_to_poison(&self, chart: &Chart) -> ZoneId {
        let is_always_active = |zone: &ZoneId| {
            let mut ancestors = chart.lineage(self[*zone].owner).skip(1);
            ancestors.all(|outer| chart.is_parallel(outer) || chart[outer].children.len() == 1)
        };
        let candidates = || self.zone_ids().filter(is_always_active);
        candidates()
            .find(|zone| self[*zone].can_be_inactive)
            .or_else(|| candidates().find(|zone| self[*zone].is_stored()))
            .unwrap_or(ZoneId(0))
    }

    /// Whether a state has data, timers, a stopwatch or an embedded machine.
    pub fn stores(chart: &Chart, state: StateId) -> bool {
        let own = &chart[state];
        !own.data.is_empty()
            || own.has_stopwatch
            || own.embed.is_some()
            || chart.timers(state).next().is_some()
    }

    /// Whether a zone is a plain enum of leaves, the same as its public view.
    pub fn is_plain(&self, chart: &Chart, zone: ZoneId) -> bool {
        let zone = &self[zone];
        !zone.can_be_inactive
            && zone
                .positions
                .iter()
                .all(|position| chart.is_leaf(*position) && *position != zone.owner)
    }

    /// All timers.
    pub fn timer_ids(&self) -> impl Iterator<Item = TimerId> + use<> {
        (0..self.timers.len()).map(TimerId)
    }

    /// The timers that run while a state is active, its embedded machine's included.
    pub fn timers_in(&self, state: StateId) -> &[TimerId] {
        &self.timers_in[state.0]
    }

    /// Those of them that the state stores.
    pub fn own_timers(&self, state: StateId) -> impl Iterator<Item = TimerId> {
        self.timers_in(state).iter().copied().filter(|timer| self[*timer].kind != TimerKind::Child)
    }

    /// All zones.
    pub fn zone_ids(&self) -> impl Iterator<Item = ZoneId> + Clone + use<> {
        (0..self.zones.len()).map(ZoneId)
    }

    /// The innermost zone that a state is in; for a region, its own.
    pub fn zone_of(&self, state: StateId) -> ZoneId {
        self.zone_of[state.0]
    }

    /// The zones of some states, each once and in order.
    pub fn zones_of(&self, states: impl Iterator<Item = StateId>) -> Vec<ZoneId> {
        let mut zones: Vec<_> = states.map(|state| self.zone_of(state)).collect();
        zones.sort();
        zones.dedup();
        zones
    }

    /// Where a state stores what it has. `None` if that is nothing, and for the machine, which has fields.
    pub fn cell_of(&self, state: StateId) -> Option<Cell> {
        self.cell_of[state.0]
    }

    /// The states that have a variant in a cell.
    pub fn occupants(&self, cell: Cell) -> &[StateId] {
        match cell {
            Cell::Position(zone) => &self[zone].positions,
            Cell::Inner(zone, depth) => &self[zone].inner[depth],
        }
    }

    /// Whether any of them has data, which may have a `Drop`.
    pub fn has_data(&self, cell: Cell) -> bool {
        self.with_data.contains(&cell)
    }

    /// The cells that take space.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.zone_ids().filter(|zone| self[*zone].is_stored()).flat_map(|zone| {
            let inner = (0..self[zone].inner.len()).map(move |depth| Cell::Inner(zone, depth));
            std::iter::once(Cell::Position(zone)).chain(inner)
        })
    }

    /// The indices of the positions of a state's zone at which that state is active.
    pub fn span_of(&self, chart: &Chart, state: StateId) -> Range<usize> {
        let positions = &self[self.zone_of(state)].positions;
        positions.partition_point(|position| *position < state)
            ..positions.partition_point(|position| *position < chart[state].end)
    }

    /// The zones of the regions nested in a state.
    pub fn zones_within(
        &self,
        chart: &Chart,
        state: StateId,
    ) -> impl DoubleEndedIterator<Item = ZoneId> + use<> {
        let before = |limit: StateId| self.zones.partition_point(|zone| zone.owner < limit);
        (before(StateId(state.0 + 1))..before(chart[state].end)).map(ZoneId)
    }
}
