//! Grows the tree of states, and gives them data and bodies.

use super::code::Place;
use super::{Features, Generator};
use crate::model::{History, Kind, ROOT, State, Trigger, Value, Variable};

/// Regions multiply states, and the comparison has to compile them all.
const LAST_TO_FORK: usize = 20;

impl Generator {
    pub(super) fn add_state(&mut self, parent: Option<usize>, kind: Kind) -> usize {
        let state = self.chart.states.len();
        self.chart.states.push(State { kind, parent, ..State::default() });
        if let Some(parent) = parent {
            self.chart.states[parent].children.push(state);
        }
        state
    }

    /// Adds a state with about `size` descendants.
    pub(super) fn grow(&mut self, parent: Option<usize>, kind: Kind, size: usize) {
        let state = self.add_state(parent, kind);
        if size == 0 {
            if kind == Kind::State && self.sometimes(Features::EMBEDDING, 25) {
                self.chart.states[state].embedded = Some((self.child(state), Vec::new()));
            }
            return;
        }
        let odds = if state == ROOT || kind == Kind::Region { 25 } else { 60 };
        if size >= 2 && state < LAST_TO_FORK && self.sometimes(Features::REGIONS, odds) {
            let count = self.rng.usize(2..=3);
            for _ in 0..count {
                let size = if self.chance(10) { 0 } else { (size / count).max(2) };
                self.grow(Some(state), Kind::Region, size);
            }
            return;
        }
        let nests = self.style.features.intersects(Features::NESTING | Features::REGIONS);
        let count = if nests { self.rng.usize(2..=4).min(size) } else { size };
        let mut shares = vec![0; count];
        let favourite = self.rng.usize(..count);
        for _ in count..size {
            shares[if self.chance(50) { favourite } else { self.rng.usize(..count) }] += 1;
        }
        for (position, share) in shares.into_iter().enumerate() {
            // A state with regions is done only if every one of them has a final.
            let odds = match position {
                0 => 3,
                1 if kind == Kind::Region => 85,
                _ => 35,
            };
            let ends = share == 0 && self.sometimes(Features::FINALS, odds);
            self.grow(Some(state), if ends { Kind::Final } else { Kind::State }, share);
        }
    }

    /// Comes before data, because what is remembered must be `Clone`.
    pub(super) fn add_memory(&mut self, state: usize) {
        let has_children = !self.chart.states[state].children.is_empty();
        for odds in [60, 15] {
            if state != ROOT && has_children && self.sometimes(Features::HISTORY, odds) {
                let history = History { is_deep: self.rng.bool(), default: None };
                self.chart.states[state].histories.push(history);
            }
        }
        let goes_back = self.style.features.intersects(Features::PREVIOUS | Features::WHILE);
        if goes_back && self.chart.has_substates(state) && self.chance(65) {
            self.interruptible.push(state);
        }
    }

    pub(super) fn add_data(&mut self, state: usize) {
        let State { kind, parent, .. } = self.chart.states[state];
        let is_first = parent.is_some_and(|parent| parent + 1 == state);
        let is_remembered = self.chart.lineage(state).skip(1).any(|ancestor| {
            self.interruptible.contains(&ancestor)
                || !self.chart.states[ancestor].histories.is_empty()
        });
        let mut odds = if is_first { 15 } else { 45 };
        while kind != Kind::Region && self.sometimes(Features::DATA, odds) {
            let variable = self.datum(kind == Kind::State && state != ROOT && !is_remembered);
            self.chart.states[state].arguments.push(variable);
            odds /= 2;
        }
        while kind != Kind::Final && self.sometimes(Features::DATA, 25) {
            let value = self.argument(&self.place(state));
            let variable = self.datum(state != ROOT);
            self.chart.states[state].locals.push((variable, value));
        }
    }

    fn datum(&mut self, may_move: bool) -> usize {
        let is_token = may_move && self.sometimes(Features::MOVES, 55);
        self.variable(if is_token { Variable::Token } else { Variable::Number })
    }

    pub(super) fn add_behaviour(&mut self, state: usize) {
        let place = self.place(state);
        let body = Place { sees_tokens: true, may_be_guarded: false, ..place.clone() };
        self.chart.states[state].enter = self.block(&body, self.style.bodies);
        // The reference does not say exactly when the clocks of a finished machine stop.
        let is_final = self.chart.states[state].kind == Kind::Final;
        let outlives = self.chart.can_finish(ROOT) && (is_final || self.chart.can_finish(state));
        let exit = Place { sees_elapsed: !outlives, may_be_guarded: true, ..body.clone() };
        self.chart.states[state].exit = self.block(&exit, self.style.bodies);
        if is_final {
            return;
        }
        if self.uses(Features::FRAMES) {
            let update = Place { sees_step: true, sees_states: true, ..body };
            self.chart.states[state].update = self.block(&update, self.style.bodies / 2);
        }
        if let Some((child, _)) = self.chart.states[state].embedded.take() {
            let arguments =
                child.states[ROOT].arguments.iter().map(|_| self.child_argument(&place));
            let arguments = arguments.collect();
            self.chart.states[state].embedded = Some((child, arguments));
        }
        for history in 0..self.chart.states[state].histories.len() {
            if self.chance(50) {
                let default = (self.inner_paths(&place), self.block(&place, self.style.blocks));
                self.chart.states[state].histories[history].default = Some(default);
            }
        }
        self.add_rules(state);
        // The order of tied timers is then the same by rule as by state.
        let mut rules = self.chart.states[state].rules.iter();
        let is_timed = rules.any(|r| matches!(r.trigger, Trigger::After(_) | Trigger::Every(_)));
        self.chart.states[state].children_first = !is_timed && self.chance(20);
    }

    /// Few children take arguments, so most of those must take a lock for that to be tested.
    fn child_argument(&mut self, place: &Place) -> Value {
        let usual = self.argument(place);
        self.vary(Features::LOCKS, 80, |this| Value::Roll(this.reading_site())).unwrap_or(usual)
    }
}
