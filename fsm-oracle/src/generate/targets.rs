//! Chooses where rules go.

use super::code::Place;
use super::{Features, Generator};
use crate::model::{Arm, Goal, Kind, Path, ROOT, Scope};

impl Generator {
    /// Any goal that a rule may have.
    pub(super) fn goal(&mut self, place: &Place) -> Goal {
        if !self.sometimes(Features::CHOICES, 15) {
            return self.plain_goal(place);
        }
        let count = self.rng.usize(2..=3);
        let arms = (1..=count).map(|position| {
            let mut guarded = Place { sees_states: true, ..place.clone() };
            let guard =
                if position < count { self.optional_condition(&mut guarded) } else { vec![] };
            let place = Place { sees_states: false, ..guarded };
            let goal = self.plain_goal(&place);
            Arm { guard, goal, block: self.block(&place, self.style.blocks) }
        });
        let arms = arms.collect();
        Goal::Match(self.reading_site(), self.spelling_for_choice(), arms)
    }

    fn plain_goal(&mut self, place: &Place) -> Goal {
        let state = place.state;
        let own = &self.chart.states[state];
        let may_go_back = own.kind == Kind::State
            && own.parent.is_some_and(|parent| self.interruptible.contains(&parent))
            && !self.chart.is_blocking(state);
        if may_go_back && self.sometimes(Features::PREVIOUS, 25) {
            Goal::Previous
        } else if self.may_goto(state) && self.sometimes(Features::CHOICES, 20) {
            self.goto(state)
        } else if self.chance(15) {
            Goal::Stay
        } else {
            let mut attempts = (0..10).filter_map(|_| self.target(place, true));
            attempts.next().unwrap_or(Goal::Stay)
        }
    }

    pub(super) fn may_goto(&self, state: usize) -> bool {
        let mut children = self.chart.states[state].children.iter();
        self.chart.has_substates(state)
            && children.any(|&child| self.chart.states[child].arguments.is_empty())
    }

    pub(super) fn goto(&mut self, state: usize) -> Goal {
        let children = self.chart.states[state].children.clone();
        let ids = vec![self.one_of(&children), self.one_of(&children), self.any_state()];
        Goal::Goto(self.reading_site(), ids)
    }

    /// A later sibling, which a rule can go to only so many times in a row.
    pub(super) fn later_sibling(&mut self, place: &Place) -> Option<Goal> {
        let parent = self.chart.states[place.state].parent?;
        let mut siblings = self.chart.states[parent].children.clone();
        siblings.retain(|&sibling| sibling > place.state);
        let sibling = self.rng.choice(siblings)?;
        self.aim(place, vec![bare(sibling)], false)
    }

    /// One try at a state, history or fork.
    pub(super) fn target(&mut self, place: &Place, may_reenter: bool) -> Option<Goal> {
        let source = place.state;
        let near = self.chart.lineage(source).take(2).last().filter(|_| self.chance(65));
        let paths = self.paths_in(near.unwrap_or(ROOT));
        let nests = self.style.features.intersects(Features::NESTING | Features::REGIONS);
        let reenter = may_reenter && nests && self.chance(15);
        self.aim(place, paths, reenter)
    }

    /// Completes a target with its arguments, unless the language forbids it.
    pub(super) fn aim(&mut self, place: &Place, paths: Vec<Path>, reenter: bool) -> Option<Goal> {
        let (chart, source) = (&self.chart, place.state);
        let is_forbidden = |path: &Path| {
            let escapes = |blocking| {
                chart.encloses(chart.parent(blocking), path.state)
                    && !chart.contains(blocking, path.state)
            };
            path.history.is_some() && chart.encloses(path.state, source)
                || chart.lineage(source).any(|s| s != ROOT && chart.is_blocking(s) && escapes(s))
        };
        if paths.iter().any(is_forbidden) {
            return None;
        }
        let targets: Vec<_> = paths.iter().map(|path| path.state).collect();
        let scope = chart.scope(source, &targets, reenter)?;
        Some(Goal::Target(self.with_arguments(place, paths, &scope)?, reenter))
    }

    /// Targets inside the place's state, for `initial` or a history's default.
    pub(super) fn inner_paths(&mut self, place: &Place) -> Vec<Path> {
        loop {
            let paths = self.paths_in(place.state);
            if let Some(paths) = self.with_arguments(place, paths, &self.chart.inside(place.state))
            {
                return paths;
            }
        }
    }

    /// States nested in `outer` that can be active together.
    fn paths_in(&mut self, outer: usize) -> Vec<Path> {
        let mut inner: Vec<_> = (ROOT..self.chart.states.len()).collect();
        inner.retain(|&state| self.chart.encloses(outer, state));
        let children = self.chart.states[outer].children.clone();
        let mut states =
            vec![if self.chance(45) { self.one_of(&children) } else { self.one_of(&inner) }];
        let tries = if self.chance(40) { 4 } else { 0 };
        for _ in 0..tries {
            let other = self.one_of(&inner);
            if states.iter().all(|&state| self.are_orthogonal(state, other)) {
                states.push(other);
            }
        }
        let path = |state: usize| {
            let histories = 0..self.chart.states[state].histories.len();
            Path { history: self.rng.choice(histories).filter(|_| self.chance(70)), ..bare(state) }
        };
        states.into_iter().map(path).collect()
    }

    fn are_orthogonal(&self, one: usize, other: usize) -> bool {
        let common = self.chart.lineage(one).find(|&state| self.chart.contains(state, other));
        common.is_some_and(|state| state != one && state != other && self.chart.has_regions(state))
    }

    /// `None` if two branches of a fork would both have to give one state its arguments.
    fn with_arguments(
        &mut self,
        place: &Place,
        mut paths: Vec<Path>,
        scope: &Scope,
    ) -> Option<Vec<Path>> {
        let mut given = Vec::new();
        for path in &mut paths {
            let entered = self.chart.lineage(path.state).take_while(|&state| state != scope.holder);
            for state in entered.collect::<Vec<_>>().into_iter().rev() {
                let count = self.chart.states[state].arguments.len();
                if count > 0 {
                    if given.contains(&state) {
                        return None;
                    }
                    given.push(state);
                    path.arguments
                        .push((state, (0..count).map(|_| self.argument(place)).collect()));
                }
            }
        }
        Some(paths)
    }
}

pub(super) fn bare(state: usize) -> Path {
    Path { state, history: None, arguments: Vec::new() }
}
