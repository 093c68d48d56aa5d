//! Rules with their triggers and goals resolved.

use std::ops::Index;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};

use super::{
    Chart, Code, DataId, ErrorMatcher, Lints, Matcher, Message, Name, RuleId, StateId, Target,
    TransitionScope,
};
use crate::diagnostic::Site;
use crate::syntax::{Binding, Pattern, spell, unraw};

/// A rule, an `initial`, a history's default, or one half of a `while`.
pub struct Rule {
    /// The state that holds it.
    pub state: StateId,
    /// When it is tried.
    pub trigger: Trigger,
    /// Its `if`, or the condition of a `when`.
    pub condition: Option<Code>,
    /// What it takes by value, with the token after `move`.
    pub moves: Vec<(DataId, Ident)>,
    /// The expression after `=> match`.
    pub subject: Option<Code>,
    /// One for each arm of a `match`, or else just one.
    pub choices: Vec<Choice>,
    /// Its `do` block.
    pub code: Option<Code>,
    /// The names that its trigger's pattern and its condition bind.
    pub bindings: Vec<Binding>,
    /// The names that a `done` pattern gives to a final's arguments.
    pub aliases: Vec<(Ident, Name)>,
    /// Its own lint levels.
    pub lints: Lints,
    /// As written, from the keyword to the end of the condition.
    pub head: Vec<TokenTree>,
    /// As written, from there to the `do` or `;`.
    pub tail: Vec<TokenTree>,
    /// Whether part of it had an error and has been left out.
    pub damaged: bool,
    /// Whether the names that its code sees are known, whatever is wrong with its goal.
    pub has_sound_scope: bool,
}

/// When a rule is tried.
pub enum Trigger {
    /// `on` or `first on`
    On {
        /// The alternatives of its pattern.
        matchers: Vec<Matcher>,
        /// `first on`
        first: bool,
    },
    /// `catch`
    Catch(Vec<ErrorMatcher>),
    /// `done`, with the finals that it names; none means any.
    Done(Vec<Ending>),
    /// `when`
    When,
    /// The half of a `while` that enters this child.
    While(StateId),
    /// The half of a `while` that leaves this child.
    LetGo(StateId),
    /// `always`
    Always,
    /// `then`
    Then,
    /// `after`
    After(Code),
    /// `every`
    Every(Code),
    /// `initial`
    Initial,
    /// `history H => …`
    HistoryDefault,
}

/// A final that a `done` rule names.
#[derive(Clone)]
pub enum Ending {
    /// A child of the rule's state.
    Own(StateId),
    /// A final of the embedded machine.
    Embedded {
        /// Its name.
        name: Ident,
        /// How many arguments the pattern lists, and whether `..` follows them.
        fields: Option<(usize, bool)>,
    },
}

/// One thing that a rule can do.
pub struct Choice {
    /// Its arm, in a `match`.
    pub arm: Option<Arm>,
    /// Where it goes.
    pub goal: Goal,
    /// What it leaves, in written order.
    pub scopes: Vec<TransitionScope>,
    /// Where the goal is written.
    pub site: Site,
    /// The arguments of a target that has an error, for an editor.
    pub unplaced: Vec<TokenStream>,
}

/// An arm of `=> match`.
pub struct Arm {
    /// Its pattern.
    pub pattern: Pattern,
    /// Whether that matches every value, given the chart's assumptions.
    pub is_total: bool,
    /// Its `if`.
    pub condition: Option<Code>,
    /// Its `do` block.
    pub code: Option<Code>,
    /// The names that the pattern and the condition bind.
    pub bindings: Vec<Binding>,
}

/// Where a [`Choice`] goes.
pub enum Goal {
    /// Nowhere.
    Stay,
    /// Nowhere, and the event is kept: the rule is a `defer`.
    Defer,
    /// To named states.
    Target(Target),
    /// Along this state's way back.
    Previous(StateId),
    /// To the child that an id names.
    Goto(Box<Code>),
    /// To the initial child of the rule's state.
    Start,
}

/// A rule and an index into its choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChoiceId(pub RuleId, pub usize);

impl Index<ChoiceId> for Chart {
    type Output = Choice;

    fn index(&self, ChoiceId(rule, index): ChoiceId) -> &Choice {
        &self[rule].choices[index]
    }
}

impl Chart {
    /// The choices of a rule.
    pub fn choices(&self, rule: RuleId) -> impl Iterator<Item = ChoiceId> + use<> {
        (0..self[rule].choices.len()).map(move |index| ChoiceId(rule, index))
    }

    /// The `do` blocks of a choice, in the order that they run.
    pub fn blocks(&self, choice: ChoiceId) -> impl Iterator<Item = &Code> {
        self[choice.0].code.iter().chain(self[choice].arm.iter().flat_map(|arm| &arm.code))
    }

    /// Whether its `do` blocks or its target's arguments mention a name.
    pub fn actions_mention(&self, choice: ChoiceId, name: &Ident) -> bool {
        let word = unraw(name);
        self.actions(choice).any(|code| code.source.words.contains_key(&word))
    }

    /// Whether a rule's blocks use what its pattern binds, and so might change the payload. Even a
    /// plain binding is `&mut` where the payload holds one.
    pub fn may_change_payload(&self, rule: RuleId) -> bool {
        let mut bindings = self[rule].matchers().iter().flat_map(|it| &it.source.bindings);
        bindings
            .any(|bound| self.choices(rule).any(|choice| self.actions_mention(choice, &bound.name)))
    }

    /// Whether the state that holds the rule is still active after this choice.
    pub fn stays(&self, choice: ChoiceId) -> bool {
        !self.leaves(&self[choice].scopes, self[choice.0].state)
    }

    /// The later rules of a `defer`'s state that get its event when there is no room to keep it.
    pub fn overflow_rules(&self, defer: RuleId) -> impl Iterator<Item = &Rule> {
        let own = &self[defer];
        let siblings = if own.defers() { &self[own.state].rules[..] } else { &[] };
        let later = siblings.iter().filter(move |other| **other > defer).map(|other| &self[*other]);
        later.filter(|other| {
            !other.is_first()
                && !other.defers()
                && own.matchers().iter().any(|matcher| other.can_match(matcher.message))
        })
    }

    /// Its `do` blocks and then its target's arguments.
    pub fn actions(&self, choice: ChoiceId) -> impl Iterator<Item = &Code> {
        self.blocks(choice).chain(self[choice].arguments().iter().flat_map(|(_, values)| values))
    }
}

impl Choice {
    /// The states that it passes arguments to, in written order.
    pub fn arguments(&self) -> &[(StateId, Vec<Code>)] {
        match &self.goal {
            Goal::Target(target) => &target.arguments,
            _ => &[],
        }
    }

    /// Whether it has somewhere to go.
    pub fn has_target(&self) -> bool {
        !matches!(self.goal, Goal::Stay | Goal::Defer)
    }
}

impl Rule {
    /// Its keyword.
    pub fn span(&self) -> Span {
        self.site().start
    }

    /// Its trigger and condition.
    pub fn site(&self) -> Site {
        Site::of(&self.head, Span::call_site())
    }

    /// As written, without its `do` block.
    pub fn text(&self) -> String {
        spell(self.head.iter().chain(&self.tail).cloned())
    }

    /// The same, without the arms of a `match`.
    pub fn brief(&self) -> String {
        let kept = self.tail.len().saturating_sub(self.subject.is_some().into());
        spell(self.head.iter().chain(&self.tail[..kept]).cloned())
    }

    /// The delay of an `after` or `every`.
    pub fn delay(&self) -> Option<&Code> {
        match &self.trigger {
            Trigger::After(delay) | Trigger::Every(delay) => Some(delay),
            _ => None,
        }
    }

    /// The alternatives of an `on` or `defer` pattern.
    pub fn matchers(&self) -> &[Matcher] {
        match &self.trigger {
            Trigger::On { matchers, .. } => matchers,
            _ => &[],
        }
    }

    /// Whether its trigger's pattern has a `ref mut`.
    pub fn borrows_subject_mutably(&self) -> bool {
        let errors = if let Trigger::Catch(errors) = &self.trigger { &errors[..] } else { &[] };
        let patterns = self.matchers().iter().map(|matcher| &matcher.source);
        let patterns = patterns.chain(errors.iter().map(|matcher| &matcher.source));
        patterns.flat_map(|pattern| &pattern.bindings).any(|binding| binding.is_ref_mut)
    }

    /// Whether it is a `first on`.
    pub fn is_first(&self) -> bool {
        matches!(self.trigger, Trigger::On { first: true, .. })
    }

    /// Whether it is a `defer`.
    pub fn defers(&self) -> bool {
        self.choices.iter().any(|choice| matches!(choice.goal, Goal::Defer))
    }

    /// The finals of an embedded machine that a `done` names.
    pub fn embedded_endings(&self) -> impl Iterator<Item = &Ident> {
        let endings = if let Trigger::Done(endings) = &self.trigger { &endings[..] } else { &[] };
        endings.iter().filter_map(|ending| match ending {
            Ending::Embedded { name, .. } => Some(name),
            Ending::Own(_) => None,
        })
    }

    /// Whether it can match an event or signal.
    pub fn can_match(&self, message: Message) -> bool {
        self.matchers().iter().any(|matcher| matcher.message.overlaps(message))
    }

    /// The code that is evaluated to pick it and one of its choices.
    pub fn tests(&self) -> impl Iterator<Item = &Code> {
        let of_choices = self.choices.iter().flat_map(|choice| {
            let goto = if let Goal::Goto(id) = &choice.goal { Some(&**id) } else { None };
            choice.arm.iter().flat_map(|arm| &arm.condition).chain(goto)
        });
        self.condition.iter().chain(&self.subject).chain(of_choices)
    }

    /// Whether its condition or its `match` can bind something that borrows from the chart's names.
    pub fn can_borrow(&self) -> bool {
        self.subject.is_some()
            || self.condition.as_ref().is_some_and(|condition| condition.source.has_let)
    }

    /// Whether it is enabled whenever its trigger matches.
    pub fn is_unconditional(&self) -> bool {
        self.condition.as_ref().is_none_or(|condition| condition.constant() == Some(true))
            && !self.choices.iter().any(|choice| matches!(choice.goal, Goal::Goto(_)))
    }
}
