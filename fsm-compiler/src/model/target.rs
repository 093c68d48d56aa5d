//! Finds the states that paths name, and what a rule must leave to get there.

use proc_macro2::Ident;

use super::build::Builder;
use super::code::Scope;
use super::{Chart, Code, HistoryId, ROOT, StateId};
use crate::diagnostic::{ARGUMENTS, Checked, Reported, Site, one_of, suggest};
use crate::syntax::{Path, Segment, unraw};

/// What a path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// A state.
    State(StateId),
    /// A history.
    History(HistoryId),
}

/// Where a rule goes.
pub struct Target {
    /// More than one for a fork.
    pub ends: Vec<End>,
    /// The states that are given arguments, in written order.
    pub arguments: Vec<(StateId, Vec<Code>)>,
    /// Whether it is written with `reenter`.
    pub reenter: bool,
}

/// A part of the chart that a rule leaves and enters anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// The active child of this state, which itself stays.
    Inside(StateId),
    /// This region, whole.
    Region(StateId),
}

impl End {
    /// The state, unless it is a history.
    pub fn state(self) -> Option<StateId> {
        match self {
            Self::State(state) => Some(state),
            Self::History(_) => None,
        }
    }
}

impl Unit {
    /// The state that it is named by.
    pub fn state(self) -> StateId {
        match self {
            Self::Inside(state) | Self::Region(state) => state,
        }
    }
}

impl Chart {
    /// The state that holds a state or a history.
    pub fn parent_of(&self, end: End) -> StateId {
        match end {
            End::State(state) => self[state].parent.unwrap_or(ROOT),
            End::History(history) => self[history].parent,
        }
    }

    /// The innermost state that going to `end` is certain to reach.
    pub fn anchor(&self, end: End) -> StateId {
        end.state().unwrap_or_else(|| self.parent_of(end))
    }

    /// Whether `state`, if active, is left with one of these units.
    pub fn leaves(&self, units: &[Unit], state: StateId) -> bool {
        units.iter().any(|unit| match *unit {
            Unit::Inside(parent) => self.encloses(parent, state),
            Unit::Region(region) => self.contains(region, state),
        })
    }

    /// `Chase(target)`
    pub fn signature(&self, state: StateId) -> String {
        let names: Vec<_> =
            self.arguments(state).iter().map(|data| self[*data].field.name.to_string()).collect();
        let name = &self[state].name;
        if names.is_empty() { name.to_string() } else { format!("{name}({})", names.join(", ")) }
    }

    /// The name of a state or a history.
    pub fn end_name(&self, end: End) -> &Ident {
        match end {
            End::State(state) => &self[state].name,
            End::History(history) => &self[history].name,
        }
    }
}

pub(super) fn count_arguments(count: usize) -> String {
    match count {
        0 => "no arguments".to_owned(),
        1 => "1 argument".to_owned(),
        _ => format!("{count} arguments"),
    }
}

impl Builder<'_> {
    /// For `active!` and `assert`.
    pub fn state_named(&mut self, from: StateId, path: &Path) -> Checked<StateId> {
        let ends = self.follow(from, path)?;
        ends[ends.len() - 1].state().ok_or_else(|| {
            let name = &path.0[path.0.len() - 1].name;
            self.errors.error(
                name,
                format!("`{name}` is a history, which is never active"),
                "name a state",
            )
        })
    }

    /// What each segment names.
    fn follow(&mut self, from: StateId, path: &Path) -> Checked<Vec<End>> {
        let mut ends: Vec<End> = Vec::new();
        for Segment { name, .. } in &path.0 {
            let end = match ends.last() {
                None => self.find(name, self.chart.lineage(from).collect(), ROOT)?,
                Some(End::State(outer)) => self.find(name, vec![*outer], *outer)?,
                Some(End::History(_)) => {
                    return Err(self.errors.error(
                        name,
                        "a history has no substates",
                        "end the path at the history",
                    ));
                }
            };
            self.chart.references.push((end, name.clone()));
            ends.push(end);
        }
        Ok(ends)
    }

    /// Looks among the children of each of `parents`, and last anywhere in `outer`.
    fn find(&mut self, name: &Ident, parents: Vec<StateId>, outer: StateId) -> Checked<End> {
        let (chart, word) = (&self.chart, unraw(name));
        let namesakes = self.by_name.get(&word).map_or(&[][..], Vec::as_slice);
        let child_of = |parent| namesakes.iter().find(|end| chart.parent_of(**end) == parent);
        if let Some(end) = parents.into_iter().find_map(child_of) {
            return Ok(*end);
        }
        let within: Vec<_> =
            namesakes.iter().filter(|end| chart.contains(outer, chart.parent_of(**end))).collect();
        match within.as_slice() {
            [end] => Ok(**end),
            [] => self
                .errors
                .unless_left_out(&word)
                .and_then(|()| Err(self.unknown_state(name, outer))),
            several => {
                let paths = several
                    .iter()
                    .map(|end| format!("{}::{word}", chart.path(chart.parent_of(**end))));
                Err(self.errors.error(
                    name,
                    format!("several states are named `{word}`"),
                    format!("write {}", one_of(paths)),
                ))
            }
        }
    }

    fn unknown_state(&mut self, name: &Ident, outer: StateId) -> Reported {
        self.chart.unknown_states.push(name.clone());
        let (chart, word) = (&self.chart, unraw(name));
        if chart[outer].embed.is_some() {
            let message = format!(
                "`{}` embeds a machine, whose states its host cannot name",
                chart[outer].name
            );
            return self.errors.error(
                name,
                message,
                "target the state itself; the embedded machine starts in its own initial state",
            );
        }
        let histories = chart
            .subtree(outer)
            .flat_map(|state| &chart[state].histories)
            .map(|history| &chart[*history].name);
        let known = chart
            .subtree(outer)
            .skip(1)
            .map(|state| &chart[state].name)
            .chain(histories)
            .map(unraw);
        let suffix = word.strip_prefix(&unraw(chart.name()));
        let names_type = matches!(suffix, Some("State" | "StateId"));
        let keywords = ["previous", "stay"].map(str::to_owned);
        let help = match self.by_name.get(&word).and_then(|elsewhere| elsewhere.first()) {
            Some(end) => format!("`{word}` is in `{}`", chart.path(chart.parent_of(*end))),
            None if names_type => format!("name the state without `{word}::`"),
            None => suggest(
                &word,
                known.chain(keywords),
                format!(
                    "declare `state {word};`, or, if it is a host's, go to a `final` and let the host's `done` rule go there"
                ),
            ),
        };
        let place =
            if outer == ROOT { String::new() } else { format!(" in `{}`", chart[outer].name) };
        self.errors.error(name, format!("unknown state `{word}`{place}"), help)
    }

    /// `is_entry` is for `initial` and a history's default, which leave nothing.
    pub fn target(
        &mut self,
        paths: Vec<Path>,
        reenter: bool,
        is_entry: bool,
        site: Site,
        scope: &Scope,
    ) -> Checked<(Target, Vec<Unit>)> {
        let mut target = Target { ends: Vec::new(), arguments: Vec::new(), reenter };
        let mut named = Vec::new();
        let followed: Vec<_> = paths.iter().map(|path| self.follow(scope.state, path)).collect();
        for (path, ends) in paths.into_iter().zip(followed) {
            let ends = ends?;
            target.ends.extend(ends.last());
            for (segment, end) in path.0.into_iter().zip(ends) {
                self.pass_arguments(&mut target, end, &segment.name, segment.args, scope)?;
                named.push((end, segment.name));
            }
        }
        self.check_fork(&target.ends, site)?;
        let units = if is_entry {
            self.check_inside(scope.state, &target.ends, site)?;
            vec![Unit::Inside(scope.state)]
        } else {
            self.units(scope.state, &target.ends, reenter, site)?
        };
        self.check_arguments(&target, &units, &named, site)?;
        Ok((target, if is_entry { Vec::new() } else { units }))
    }

    fn pass_arguments(
        &mut self,
        target: &mut Target,
        end: End,
        name: &Ident,
        args: Option<Vec<crate::syntax::Code>>,
        scope: &Scope,
    ) -> Checked<()> {
        let Some(args) = args else { return Ok(()) };
        let arity = end.state().map_or(0, |state| self.chart[state].arity);
        if args.len() != arity {
            self.errors.unless_left_out(ARGUMENTS)?;
            let signature =
                end.state().map_or_else(|| name.to_string(), |state| self.chart.signature(state));
            let message =
                format!("`{name}` takes {}, but is given {}", count_arguments(arity), args.len());
            return Err(self.errors.error(name, message, format!("write `{signature}`")));
        }
        if let Some(state) = end.state().filter(|_| arity > 0) {
            if target.arguments.iter().any(|(given, _)| *given == state) {
                return Err(self.errors.error(
                    name,
                    format!("`{name}` is given its arguments twice"),
                    "give them in one path of the fork only",
                ));
            }
            target.arguments.push((state, self.values(args, scope)));
        }
        Ok(())
    }

    fn check_fork(&mut self, ends: &[End], site: Site) -> Checked<()> {
        let chart = &self.chart;
        // A history decides everything inside its parent.
        let overrides = |history: End, other: End| {
            history.state().is_none()
                && chart.contains(chart.anchor(history), chart.parent_of(other))
        };
        for (index, &a) in ends.iter().enumerate() {
            for &b in &ends[..index] {
                if !chart.can_coexist(chart.anchor(a), chart.anchor(b))
                    || overrides(a, b)
                    || overrides(b, a)
                {
                    let message = format!(
                        "`{}` and `{}` cannot be entered together",
                        chart.end_name(b),
                        chart.end_name(a)
                    );
                    return Err(self.errors.error(
                        site,
                        message,
                        "a fork names states in different regions of one state",
                    ));
                }
            }
        }
        Ok(())
    }

    fn check_inside(&mut self, state: StateId, ends: &[End], site: Site) -> Checked<()> {
        let chart = &self.chart;
        let Some(outside) = ends.iter().find(|end| !chart.contains(state, chart.parent_of(**end)))
        else {
            return Ok(());
        };
        let (name, state) = (chart.end_name(*outside), &chart[state].name);
        let help = format!(
            "a state starts in one of its own substates; to go elsewhere, write `always => {name};`"
        );
        Err(self.errors.error(site, format!("`{name}` is not inside `{state}`"), help))
    }

    fn units(
        &mut self,
        source: StateId,
        ends: &[End],
        reenter: bool,
        site: Site,
    ) -> Checked<Vec<Unit>> {
        let chart = &self.chart;
        if let Some(history) = ends
            .iter()
            .find(|end| end.state().is_none() && chart.encloses(chart.anchor(**end), source))
        {
            let (name, parent) = (chart.end_name(*history), &chart[chart.anchor(*history)].name);
            let message = format!(
                "`{name}` remembers where `{parent}` was when last left, but this rule is inside `{parent}`"
            );
            return Err(self.errors.error(
                site,
                message,
                "to return to the state that came before, write `=> previous`",
            ));
        }
        let anchors: Vec<_> = ends.iter().map(|end| chart.anchor(*end)).collect();
        let encloses_all = |outer: StateId| {
            outer == ROOT || anchors.iter().all(|anchor| chart.encloses(outer, *anchor))
        };
        let regions = |parent: StateId| chart[parent].children.iter().copied();
        let holds_target =
            |region: &StateId| anchors.iter().any(|anchor| chart.contains(*region, *anchor));
        let mut outer =
            chart.lineage(source).skip(reenter.into()).filter(|state| encloses_all(*state));
        let domain = outer.find(|state| !reenter || !chart.is_parallel(*state)).unwrap_or(ROOT);
        if !chart.is_parallel(domain) {
            return Ok(vec![Unit::Inside(domain)]);
        }
        let restarted: Vec<_> =
            regions(domain).filter(|region| reenter || holds_target(region)).collect();
        if let Some(other) = restarted
            .iter()
            .find(|region| !reenter && domain != source && !chart.contains(**region, source))
        {
            let message = format!(
                "this target is in the sibling region `{}`, so going there restarts every region",
                chart[*other].name
            );
            return Err(self.errors.error(site, message, "raise a signal for that region to act on, or write `=> reenter …` to restart them all"));
        }
        Ok(restarted.into_iter().map(Unit::Region).collect())
    }

    /// Exactly the states that are entered on the way get arguments.
    fn check_arguments(
        &mut self,
        target: &Target,
        units: &[Unit],
        named: &[(End, Ident)],
        site: Site,
    ) -> Checked<()> {
        let chart = &self.chart;
        let site_of = |state| {
            named
                .iter()
                .find(|(end, _)| *end == End::State(state))
                .map_or(site, |(_, name)| name.into())
        };
        if let Some((state, _)) =
            target.arguments.iter().find(|(state, _)| !chart.leaves(units, *state))
        {
            let name = &chart[*state].name;
            let help = format!("remove them, or target `{name}` itself to enter it again");
            return Err(self.errors.error(
                site_of(*state),
                format!("`{name}` stays active here, so it cannot take new arguments"),
                help,
            ));
        }
        for end in &target.ends {
            let mut entered =
                chart.lineage(chart.anchor(*end)).take_while(|state| chart.leaves(units, *state));
            let is_given = |state| target.arguments.iter().any(|(given, _)| *given == state);
            if let Some(state) = entered.find(|state| chart[*state].arity > 0 && !is_given(*state))
            {
                let rest = if end.state() == Some(state) {
                    String::new()
                } else {
                    format!("::{}", chart.end_name(*end))
                };
                let message = format!(
                    "`{}` takes {}, but is entered without",
                    chart[state].name,
                    count_arguments(chart[state].arity)
                );
                return Err(self.errors.error(
                    site_of(state),
                    message,
                    format!("write `{}{rest}`", chart.signature(state)),
                ));
            }
        }
        Ok(())
    }
}
