//! Finds the states that paths name, and what a rule must leave to get there.

use proc_macro2::Ident;

use super::build::Builder;
use super::code::Scope;
use super::{Chart, Code, HistoryId, ROOT, StateId};
use crate::diagnostic::{ARGUMENTS, Checked, Reported, Site, one_of, suggest};
use crate::syntax::{Path, Segment, unraw};

/// What a path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetNode {
    /// A state.
    State(StateId),
    /// A history.
    History(HistoryId),
}

/// Where a rule goes.
pub struct Target {
    /// More than one for a fork.
    pub nodes: Vec<TargetNode>,
    /// The states that are given arguments, in written order.
    pub arguments: Vec<(StateId, Vec<Code>)>,
    /// Whether it is written with `reenter`.
    pub reenter: bool,
}

/// A part of the chart that a rule leaves and enters anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransitionScope {
    /// The active child of this state, which itself stays.
    Inside(StateId),
    /// This region, whole.
    Region(StateId),
}

impl TargetNode {
    /// The state, unless it is a history.
    pub fn state(self) -> Option<StateId> {
        match self {
            Self::State(state) => Some(state),
            Self::History(_) => None,
        }
    }
}

impl TransitionScope {
    /// The state that it is named by.
    pub fn state(self) -> StateId {
        match self {
            Self::Inside(state) | Self::Region(state) => state,
        }
    }
}

impl Chart {
    /// The state that holds a state or a history.
    pub fn parent_of(&self, node: TargetNode) -> StateId {
        match node {
            TargetNode::State(state) => self[state].parent.unwrap_or(ROOT),
            TargetNode::History(history) => self[history].parent,
        }
    }

    /// The innermost state that going to `node` is certain to reach.
    pub fn anchor(&self, node: TargetNode) -> StateId {
        node.state().unwrap_or_else(|| self.parent_of(node))
    }

    /// Whether `state`, if active, is left with one of these scopes.
    pub fn leaves(&self, scopes: &[TransitionScope], state: StateId) -> bool {
        scopes.iter().any(|scope| match *scope {
            TransitionScope::Inside(parent) => self.encloses(parent, state),
            TransitionScope::Region(region) => self.contains(region, state),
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
    pub fn node_name(&self, node: TargetNode) -> &Ident {
        match node {
            TargetNode::State(state) => &self[state].name,
            TargetNode::History(history) => &self[history].name,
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
        let nodes = self.follow(from, path)?;
        nodes[nodes.len() - 1].state().ok_or_else(|| {
            let name = &path.0[path.0.len() - 1].name;
            self.errors.error(
                name,
                format!("`{name}` is a history, which is never active"),
                "name a state",
            )
        })
    }

    /// What each segment names.
    fn follow(&mut self, from: StateId, path: &Path) -> Checked<Vec<TargetNode>> {
        let mut nodes: Vec<TargetNode> = Vec::new();
        for Segment { name, .. } in &path.0 {
            let node = match nodes.last() {
                None => self.find(name, self.chart.lineage(from).collect(), ROOT)?,
                Some(TargetNode::State(outer)) => self.find(name, vec![*outer], *outer)?,
                Some(TargetNode::History(_)) => {
                    return Err(self.errors.error(
                        name,
                        "a history has no substates",
                        "end the path at the history",
                    ));
                }
            };
            self.chart.references.push((node, name.clone()));
            nodes.push(node);
        }
        Ok(nodes)
    }

    /// Looks among the children of each of `parents`, and last anywhere in `outer`.
    fn find(&mut self, name: &Ident, parents: Vec<StateId>, outer: StateId) -> Checked<TargetNode> {
        let chart = &self.chart;
        let word = unraw(name);
        let namesakes = self.by_name.get(&word).map_or(&[][..], Vec::as_slice);
        let child_of = |parent| namesakes.iter().find(|node| chart.parent_of(**node) == parent);
        if let Some(node) = parents.into_iter().find_map(child_of) {
            return Ok(*node);
        }
        let within: Vec<_> = namesakes
            .iter()
            .filter(|node| chart.contains(outer, chart.parent_of(**node)))
            .collect();
        match within.as_slice() {
            [node] => Ok(**node),
            [] => self
                .errors
                .unless_left_out(&word)
                .and_then(|()| Err(self.unknown_state(name, outer))),
            several => {
                let paths = several
                    .iter()
                    .map(|node| format!("{}::{word}", chart.path(chart.parent_of(**node))));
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
        let chart = &self.chart;
        let word = unraw(name);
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
            Some(node) => format!("`{word}` is in `{}`", chart.path(chart.parent_of(*node))),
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
    ) -> Checked<(Target, Vec<TransitionScope>)> {
        let mut target = Target { nodes: Vec::new(), arguments: Vec::new(), reenter };
        let mut named = Vec::new();
        let followed: Vec<_> = paths.iter().map(|path| self.follow(scope.state, path)).collect();
        for (path, nodes) in paths.into_iter().zip(followed) {
            let nodes = nodes?;
            target.nodes.extend(nodes.last());
            for (segment, node) in path.0.into_iter().zip(nodes) {
                self.pass_arguments(&mut target, node, &segment.name, segment.args, scope)?;
                named.push((node, segment.name));
            }
        }
        self.check_fork(&target.nodes, site)?;
        let scopes = if is_entry {
            self.check_inside(scope.state, &target.nodes, site)?;
            vec![TransitionScope::Inside(scope.state)]
        } else {
            self.scopes(scope.state, &target.nodes, reenter, site)?
        };
        self.check_arguments(&target, &scopes, &named, site)?;
        Ok((target, if is_entry { Vec::new() } else { scopes }))
    }

    fn pass_arguments(
        &mut self,
        target: &mut Target,
        node: TargetNode,
        name: &Ident,
        args: Option<Vec<crate::syntax::Code>>,
        scope: &Scope,
    ) -> Checked<()> {
        let Some(args) = args else { return Ok(()) };
        let arity = node.state().map_or(0, |state| self.chart[state].arity);
        if args.len() != arity {
            self.errors.unless_left_out(ARGUMENTS)?;
            let signature =
                node.state().map_or_else(|| name.to_string(), |state| self.chart.signature(state));
            let message =
                format!("`{name}` takes {}, but is given {}", count_arguments(arity), args.len());
            return Err(self.errors.error(name, message, format!("write `{signature}`")));
        }
        if let Some(state) = node.state().filter(|_| arity > 0) {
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

    fn check_fork(&mut self, nodes: &[TargetNode], site: Site) -> Checked<()> {
        let chart = &self.chart;
        // A history decides everything inside its parent.
        let overrides = |history: TargetNode, other: TargetNode| {
            history.state().is_none()
                && chart.contains(chart.anchor(history), chart.parent_of(other))
        };
        for (index, &a) in nodes.iter().enumerate() {
            for &b in &nodes[..index] {
                if !chart.can_coexist(chart.anchor(a), chart.anchor(b))
                    || overrides(a, b)
                    || overrides(b, a)
                {
                    let message = format!(
                        "`{}` and `{}` cannot be entered together",
                        chart.node_name(b),
                        chart.node_name(a)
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

    fn check_inside(&mut self, state: StateId, nodes: &[TargetNode], site: Site) -> Checked<()> {
        let chart = &self.chart;
        let Some(outside) =
            nodes.iter().find(|node| !chart.contains(state, chart.parent_of(**node)))
        else {
            return Ok(());
        };
        let name = chart.node_name(*outside);
        let state = &chart[state].name;
        let help = format!(
            "a state starts in one of its own substates; to go elsewhere, write `always => {name};`"
        );
        Err(self.errors.error(site, format!("`{name}` is not inside `{state}`"), help))
    }

    fn scopes(
        &mut self,
        source: StateId,
        nodes: &[TargetNode],
        reenter: bool,
        site: Site,
    ) -> Checked<Vec<TransitionScope>> {
        let chart = &self.chart;
        if let Some(history) = nodes
            .iter()
            .find(|node| node.state().is_none() && chart.encloses(chart.anchor(**node), source))
        {
            let name = chart.node_name(*history);
            let parent = &chart[chart.anchor(*history)].name;
            let message = format!(
                "`{name}` remembers where `{parent}` was when last left, but this rule is inside `{parent}`"
            );
            return Err(self.errors.error(
                site,
                message,
                "to return to the state that came before, write `=> previous`",
            ));
        }
        let anchors: Vec<_> = nodes.iter().map(|node| chart.anchor(*node)).collect();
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
            return Ok(vec![TransitionScope::Inside(domain)]);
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
        Ok(restarted.into_iter().map(TransitionScope::Region).collect())
    }

    /// Exactly the states that are entered on the way get arguments.
    fn check_arguments(
        &mut self,
        target: &Target,
        scopes: &[TransitionScope],
        named: &[(TargetNode, Ident)],
        site: Site,
    ) -> Checked<()> {
        let chart = &self.chart;
        let site_of = |state| {
            named
                .iter()
                .find(|(node, _)| *node == TargetNode::State(state))
                .map_or(site, |(_, name)| name.into())
        };
        if let Some((state, _)) =
            target.arguments.iter().find(|(state, _)| !chart.leaves(scopes, *state))
        {
            let name = &chart[*state].name;
            let help = format!("remove them, or target `{name}` itself to enter it again");
            return Err(self.errors.error(
                site_of(*state),
                format!("`{name}` stays active here, so it cannot take new arguments"),
                help,
            ));
        }
        for node in &target.nodes {
            let mut entered =
                chart.lineage(chart.anchor(*node)).take_while(|state| chart.leaves(scopes, *state));
            let is_given = |state| target.arguments.iter().any(|(given, _)| *given == state);
            if let Some(state) = entered.find(|state| chart[*state].arity > 0 && !is_given(*state))
            {
                let rest = if node.state() == Some(state) {
                    String::new()
                } else {
                    format!("::{}", chart.node_name(*node))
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
