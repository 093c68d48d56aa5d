//! Writes a state's rules.

use super::code::Place;
use super::targets::bare;
use super::{Features, Generator};
use crate::model::{
    Caught, Delay, Goal, Kind, Name, Path, Pattern, Payload, ROOT, Rule, Spelling, Statement, Test,
    Trigger, Value, Variable,
};

impl Generator {
    pub(super) fn add_rules(&mut self, state: usize) {
        let is_leaf = self.chart.states[state].children.is_empty();
        // A busy rule near the top would hide what happens below it.
        let weight = if is_leaf { 3 } else { 2 - u32::from(state == ROOT) };
        let mut rules = Vec::new();
        let mut add = |this: &mut Self, features, odds, trigger: fn(&mut Self, &mut Place) -> _| {
            let mut odds = odds * weight / 3;
            while this.sometimes(features, odds) {
                let mut place = this.place(state);
                rules.extend(Option::and_then(trigger(this, &mut place), |t| this.rule(t, place)));
                odds = odds * 3 / 5;
            }
        };
        add(self, Features::empty(), 100, |this, at| this.pattern(at, true).map(Trigger::On));
        add(self, Features::FIRST, 20, |this, at| this.pattern(at, false).map(Trigger::FirstOn));
        add(self, Features::DEFER, 35, |this, _| this.deferred().map(Trigger::Defer));
        add(self, Features::ALWAYS, 20, |_, _| Some(Trigger::Always));
        add(self, Features::FRAMES, 40, |_, _| Some(Trigger::When));
        add(self, Features::FRAMES, 20, |_, _| Some(Trigger::Then));
        add(self, Features::TIME, 35, |this, at| Some(Trigger::After(this.delay(at, 0))));
        add(self, Features::TIME, 20, |this, at| Some(Trigger::Every(this.delay(at, 1))));
        add(self, Features::ERRORS, 25, |this, at| Some(Trigger::Catch(this.caught(at))));
        let initials = self.initial_rules(state);
        rules.extend(self.while_rules(state, &initials));
        self.rng.shuffle(&mut rules);
        rules.extend(self.done_rules(state));
        let position = self.rng.usize(..=rules.len());
        rules.splice(position..position, initials);
        self.chart.states[state].rules = rules;
    }

    /// `None` for an `always` rule that could not be made to end.
    fn rule(&mut self, trigger: Trigger, mut place: Place) -> Option<Rule> {
        let mut rule = plain(self.vary_trigger(trigger), Goal::Stay);
        let is_polled = matches!(rule.trigger, Trigger::When);
        place.sees_step = is_polled || matches!(rule.trigger, Trigger::Then);
        place.sees_states = true;
        match rule.trigger {
            Trigger::Defer(_) => return Some(rule),
            Trigger::When => rule.condition = self.condition(&mut place),
            _ => rule.condition = self.optional_condition(&mut place),
        }
        if is_polled && rule.condition.is_empty() {
            rule.condition.push(Test::True);
        }
        place.sees_states = false;
        if !self.could_recur(&rule.trigger) {
            rule.goal = self.goal(&place);
        } else if self.sometimes(Features::CONDITIONS | Features::CODE, 65) {
            rule.condition.insert(0, Test::Fuel);
            rule.block.push(Statement::Burn);
            if matches!(rule.trigger, Trigger::Always) {
                rule.condition.push(Test::Chance(self.site()));
            }
            rule.goal = self.goal(&place);
        } else {
            self.move_on(&mut rule, &mut place);
            if matches!((&rule.trigger, &rule.goal), (Trigger::Always, Goal::Stay)) {
                return None;
            }
        }
        if is_polled
            && let Some(Some(goal)) =
                self.vary(Features::HISTORY, 25, |this| this.own_history(&place))
        {
            rule.goal = goal;
        }
        self.allow_period_of_zero(&mut rule);
        let odds = if matches!(rule.goal, Goal::Stay) { 50 } else { 0 };
        rule.block.extend(self.block(&place, self.style.blocks + odds));
        self.keep_payload_for_goto(&rule.goal, &place);
        self.add_moves(&mut rule, &place);
        Some(rule)
    }

    fn own_history(&mut self, place: &Place) -> Option<Goal> {
        let history = self.rng.choice(0..self.chart.states[place.state].histories.len())?;
        self.aim(place, vec![Path { history: Some(history), ..bare(place.state) }], false)
    }

    /// Only an `every` that can be disabled may have such a period. Fuel keeps it from spinning.
    fn allow_period_of_zero(&mut self, rule: &mut Rule) {
        let can_be_disabled = !rule.condition.is_empty() || matches!(rule.goal, Goal::Goto(..));
        if let Trigger::Every(period) = &mut rule.trigger
            && can_be_disabled
            && self.varies(Features::CONDITIONS, 50)
        {
            *period = Delay::MaybeZero(self.site());
            rule.block.push(Statement::Burn);
        }
    }

    /// A `goto` in an arm can disable its rule after the pattern has bound the payload.
    fn keep_payload_for_goto(&mut self, goal: &Goal, place: &Place) {
        let Goal::Match(.., arms) = goal else { return };
        let has_goto = arms.iter().any(|arm| matches!(arm.goal, Goal::Goto(..)));
        for &bound in &place.bound {
            if has_goto && self.chart.variables[bound] == Variable::BoundToken {
                self.chart.variables[bound] = Variable::BorrowedToken;
            }
        }
    }

    /// Whether what a rule does could set it off again within the same call, at no cost in fuel.
    fn could_recur(&self, trigger: &Trigger) -> bool {
        match trigger {
            Trigger::On(pattern) | Trigger::FirstOn(pattern) => {
                self.free_names().into_iter().any(|name| pattern.hears(name))
            }
            Trigger::Always | Trigger::Done(_) | Trigger::After(Delay::Literal(0)) => true,
            _ => false,
        }
    }

    /// Makes a rule end without fuel.
    fn move_on(&mut self, rule: &mut Rule, place: &mut Place) {
        match self.later_sibling(place) {
            Some(goal) => rule.goal = goal,
            None => place.raises_freely = false,
        }
    }

    /// Moves a token out of a state that the rule leaves, or out of its event, into the target.
    fn add_moves(&mut self, rule: &mut Rule, place: &Place) {
        let chart = &self.chart;
        let leaves = |state| self.ways_of_leaving(place.state, &rule.goal, state);
        // A rule that runs beside this one must not need a state that this one takes apart.
        let region = chart.lineage(place.state).find(|&s| chart.states[s].kind == Kind::Region);
        let shares_its_step = matches!(
            rule.trigger,
            Trigger::On(_) | Trigger::Always | Trigger::Then | Trigger::Catch(_)
        );
        if shares_its_step && region.is_some_and(|r| leaves(chart.parent(r)).contains(&true)) {
            return;
        }
        let owners = chart.lineage(place.state).filter(|&owner| !leaves(owner).contains(&false));
        let tokens: Vec<_> =
            owners.flat_map(|owner| self.data_of(owner, Variable::Token)).collect();
        rule.moves = self.rng.choice(tokens).filter(|_| self.chance(70));
        if let Some(token) = rule.moves {
            rule.block.push(Statement::Log(self.site(), vec![Value::Read(token)]));
        }
        let Goal::Target(paths, _) = &mut rule.goal else { return };
        let is = |kind, variable: usize| self.chart.variables[variable] == kind;
        let payload = place.bound.iter().copied().filter(|&bound| is(Variable::BoundToken, bound));
        let mut tokens = rule.moves.into_iter().chain(payload);
        let mut taken = Vec::new();
        for (state, values) in paths.iter_mut().flat_map(|path| &mut path.arguments) {
            for (&parameter, value) in self.chart.states[*state].arguments.iter().zip(values) {
                if is(Variable::Token, parameter)
                    && let Some(token) = tokens.next()
                {
                    *value = Value::Take(token);
                    taken.push(token);
                } else if value.reads().is_some_and(|read| taken.contains(&read)) {
                    *value = Value::Constant(0);
                }
            }
        }
    }

    /// For each way that a goal can go, whether it leaves `state`.
    fn ways_of_leaving(&self, source: usize, goal: &Goal, state: usize) -> Vec<bool> {
        match goal {
            Goal::Stay | Goal::Goto(..) => vec![false],
            Goal::Previous => vec![state == source],
            Goal::Match(.., arms) => {
                arms.iter().flat_map(|arm| self.ways_of_leaving(source, &arm.goal, state)).collect()
            }
            Goal::Target(paths, reenter) => {
                let targets: Vec<_> = paths.iter().map(|path| path.state).collect();
                let scope = self.chart.scope(source, &targets, *reenter);
                vec![scope.is_some_and(|scope| self.chart.disturbs(&scope, state))]
            }
        }
    }

    fn bind(&mut self, place: &mut Place, kind: Variable) -> usize {
        let variable = self.variable(kind);
        place.bound.push(variable);
        variable
    }

    pub(super) fn pattern(&mut self, place: &mut Place, ends_the_step: bool) -> Option<Pattern> {
        let name = self.any_name()?;
        let is_alone = ends_the_step && self.chart.states.iter().all(|s| s.kind != Kind::Region);
        Some(match self.chart.payload(name) {
            _ if !self.chart.events.is_empty() && self.chance(4) => Pattern::Any,
            _ if self.chance(12) => {
                let other = self.any_name().filter(|&other| other != name);
                Pattern::Among([name].into_iter().chain(other).collect())
            }
            Payload::Token if self.chance(70) => {
                let kind = if is_alone { Variable::BoundToken } else { Variable::BorrowedToken };
                Pattern::Bind(name, self.bind(place, kind))
            }
            Payload::Tuple | Payload::Named if self.chance(60) => {
                Pattern::Bind(name, self.bind(place, Variable::Bound))
            }
            Payload::Tuple | Payload::Named if self.sometimes(Features::CONDITIONS, 50) => {
                Pattern::Equal(name, self.rng.u32(..3), Spelling::Literal)
            }
            _ => Pattern::Among(vec![name]),
        })
    }

    fn deferred(&mut self) -> Option<Pattern> {
        let name = Name::Event(self.rng.choice(0..self.chart.events.len())?);
        Some(match self.chart.payload(name) {
            _ if self.chance(10) => Pattern::Any,
            Payload::Tuple if self.sometimes(Features::CONDITIONS, 30) => {
                Pattern::Equal(name, 1, Spelling::Literal)
            }
            _ => Pattern::Among(vec![name]),
        })
    }

    fn caught(&mut self, place: &mut Place) -> Caught {
        match self.rng.u32(..3) {
            0 => Caught::Minor,
            1 => Caught::Major(self.bind(place, Variable::Bound)),
            _ => Caught::Any(self.bind(place, Variable::Fault)),
        }
    }

    fn delay(&mut self, place: &Place, least: u32) -> Delay {
        let delay = match self.value(place) {
            Value::Constant(_) => Delay::Literal(self.rng.u32(least..6)),
            _ if self.chance(40) => Delay::Literal(self.rng.u32(least..6)),
            value => Delay::Computed(self.vary_value(value)),
        };
        match delay {
            Delay::Literal(ticks @ 1..) if self.varies(Features::FRAGMENTS, 40) => {
                Delay::Doubled(ticks / 2)
            }
            delay => delay,
        }
    }

    fn initial_rules(&mut self, state: usize) -> Vec<Rule> {
        let Some(&first) = self.chart.states[state].children.first() else { return Vec::new() };
        let mut rules = Vec::new();
        while self.sometimes(Features::NESTING | Features::CONDITIONS, 20) {
            let mut place = self.place(state);
            let condition = self.condition(&mut place);
            let goal = if self.may_goto(state) && self.sometimes(Features::CHOICES, 30) {
                self.goto(state)
            } else {
                self.initial_target(&place, 40)
            };
            let block = self.block(&place, self.style.blocks);
            rules.push(Rule { condition, block, ..plain(Trigger::Initial, goal) });
        }
        let needs_arguments = !self.chart.states[first].arguments.is_empty();
        if needs_arguments || self.sometimes(Features::NESTING, 25) {
            let place = self.place(state);
            let goal = self.initial_target(&place, if needs_arguments { 0 } else { 50 });
            let block = self.block(&place, self.style.blocks);
            rules.push(Rule { block, ..plain(Trigger::Initial, goal) });
        }
        rules
    }

    fn initial_target(&mut self, place: &Place, history_odds: u32) -> Goal {
        let history = self.rng.choice(0..self.chart.states[place.state].histories.len());
        let paths = if history.is_some() && self.chance(history_odds) {
            vec![Path { history, ..bare(place.state) }]
        } else {
            self.inner_paths(place)
        };
        Goal::Target(paths, false)
    }

    fn while_rules(&mut self, state: usize, initials: &[Rule]) -> Vec<Rule> {
        let mut children = self.chart.states[state].children.clone();
        children.retain(|&child| self.interruptible.contains(&state) && child != state + 1);
        children.retain(|&child| self.chart.states[child].kind == Kind::State);
        children.retain(|_| self.sometimes(Features::WHILE, 50));
        children.into_iter().filter_map(|child| self.while_rule(child, initials)).collect()
    }

    fn while_rule(&mut self, child: usize, initials: &[Rule]) -> Option<Rule> {
        let overlaps = |path: &Path| {
            self.chart.contains(child, path.state) || self.chart.contains(path.state, child)
        };
        let needs_else = initials.iter().any(|rule| {
            rule.condition.is_empty() && matches!(&rule.goal, Goal::Target(p, _) if overlaps(&p[0]))
        });
        let outside = Place { sees_step: true, ..self.place(self.chart.parent(child)) };
        let mut place = Place { sees_states: true, ..outside.clone() };
        let condition = self.condition(&mut place);
        let goal = self.aim(&place, vec![bare(child)], false)?;
        let otherwise = match self.target(&outside, false) {
            _ if !needs_else && self.chance(35) => None,
            Some(Goal::Target(paths, _))
                if paths.iter().all(|path| !self.chart.contains(child, path.state))
                    && self.chance(50) =>
            {
                Some(Goal::Target(paths, false))
            }
            _ => Some(Goal::Previous),
        };
        Some(Rule { condition, ..plain(Trigger::While(child, otherwise), goal) })
    }

    fn done_rules(&mut self, state: usize) -> Vec<Rule> {
        if state == ROOT || !self.chart.can_finish(state) {
            return Vec::new();
        }
        let embedded = self.chart.states[state].embedded.as_ref().map(|(child, _)| child);
        let must_cover = embedded.is_some();
        let (owner, parent) = embedded.map_or((&self.chart, state), |child| (child, ROOT));
        let arity = |last: usize| (last, owner.states[last].arguments.len());
        let mut endings: Vec<_> = owner.finals(parent).into_iter().map(arity).map(Some).collect();
        endings.push(None);
        endings.retain(|_| self.chance(65));
        let mut rules = Vec::new();
        for ending in endings {
            let mut place = self.place(state);
            let pattern = ending.map(|(last, arity)| {
                (last, (0..arity).map(|_| self.bind(&mut place, Variable::FinalArgument)).collect())
            });
            rules.extend(self.rule(Trigger::Done(pattern), place));
        }
        if must_cover {
            let (mut rule, mut place) = (plain(Trigger::Done(None), Goal::Stay), self.place(state));
            self.move_on(&mut rule, &mut place);
            rule.block = self.block(&place, self.style.blocks);
            rules.push(rule);
        }
        rules
    }
}

pub(super) fn plain(trigger: Trigger, goal: Goal) -> Rule {
    Rule { trigger, condition: Vec::new(), moves: None, goal, block: Vec::new() }
}
