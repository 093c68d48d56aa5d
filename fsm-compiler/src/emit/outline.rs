//! All of a chart's code in one function that is checked and never run.
//!
//! With errors in the chart, it lets rustc report the mistakes in the code in the same build. For
//! an editor, it defines each name once, in scopes that nest as the states do.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use super::Emitter;
use super::names::{Names, ident};
use crate::compile::Reader;
use crate::model::Subject;
use crate::model::{
    Choice, Code, Ending, Field, Goal, HistoryId, Name, Observer, ROOT, Rule, StateId, TargetNode,
    Trigger,
};

use crate::syntax::unraw;

struct Outline<'a> {
    emitter: &'a Emitter<'a>,
    any: TokenStream,
}

impl Emitter<'_> {
    pub(super) fn outline(&self) -> TokenStream {
        let chart = self.chart;
        let rt = &self.rt;
        let outline = Outline { emitter: self, any: quote!(#rt::any()) };
        let name = self.names.about("outline", ROOT);
        let asyncness = chart.is_async.then(|| quote!(async));
        let lent = chart
            .context
            .iter()
            .chain(&chart.clock)
            .map(|Field { name, ty, .. }| quote!(#name: #ty));
        let references = (self.reader == Reader::Editor).then(|| outline.references());
        let states = outline.state(ROOT);
        quote!(#[allow(unused, irrefutable_let_patterns, clippy::all)] #asyncness fn #name(#(#lent),*) { #states #references })
    }
}

impl Outline<'_> {
    /// Lets an editor go from a target to its state, and complete a name that is not known yet.
    fn references(&self) -> TokenStream {
        let Emitter { chart, names, .. } = self.emitter;
        let respanned = |name: &Ident, token: &Ident| {
            let mut name = name.clone();
            name.set_span(token.span());
            name
        };
        // A state whose id has a prefix needs a definition under its own name, as a history does.
        let own_module = |end: TargetNode| match end {
            TargetNode::State(state) if names.states[state.0].id == chart[state].name => None,
            TargetNode::State(state) => {
                Some((format_ident!("state_{}", state.0), &chart[state].name))
            }
            TargetNode::History(id) => Some((format_ident!("history_{}", id.0), &chart[id].name)),
        };
        let histories = (0..chart.histories.len()).map(|id| TargetNode::History(HistoryId(id)));
        let ends = chart.state_ids().skip(1).map(TargetNode::State).chain(histories);
        let (modules, defined): (Vec<_>, Vec<_>) = ends.clone().filter_map(own_module).unzip();
        let references = chart.references.iter().map(|(end, token)| {
            let owner = own_module(*end).map_or_else(|| names.id.clone(), |(module, _)| module);
            let name = respanned(chart.node_name(*end), token);
            quote!(#owner::#name;)
        });
        let signals = chart.signals.iter().map(|signal| &signal.ident);
        let states = candidates(&chart.unknown_states, ends.map(|end| chart.node_name(end)));
        let messages =
            candidates(&chart.unknown_messages, chart.event_names().into_iter().chain(signals));
        quote!({ #(mod #modules { pub struct #defined; })* #(#references)* #states #messages })
    }

    /// Apart from all else, so that what it moves is missed nowhere.
    fn apart(&self, statements: TokenStream) -> TokenStream {
        let any = &self.any;
        quote!(if #any { { #statements } return; })
    }

    fn is_shown(&self, code: &Code) -> bool {
        self.emitter.reader == Reader::Editor || !(code.damaged || code.source.tokens.is_empty())
    }

    fn block(&self, code: &Code) -> Option<TokenStream> {
        let statements = self.is_shown(code).then(|| self.emitter.statements(code))?;
        Some(quote!({ #statements }))
    }

    /// Gives a half-typed operator its operand, or the generated code after it would be misread.
    fn expression(&self, code: &Code) -> TokenStream {
        let last = code.source.tokens.clone().into_iter().last();
        let wants_name =
            matches!(last, Some(TokenTree::Punct(punct)) if ".:".contains(punct.as_char()));
        let operand = (code.source.is_unfinished && !wants_name).then_some(&self.any);
        let written = self.emitter.spliced(code);
        quote!(#written #operand)
    }

    fn value(&self, code: &Code, ty: impl ToTokens) -> Option<TokenStream> {
        let value = self.is_shown(code).then(|| self.expression(code))?;
        Some(quote!(let _: #ty = #value;))
    }

    fn state(&self, state: StateId) -> TokenStream {
        let chart = self.emitter.chart;
        let any = &self.any;
        let own = &chart[state];
        let data = own.data.iter().map(|data| {
            let Field { name, ty, .. } = &chart[*data].field;
            let value = chart[*data]
                .value
                .as_ref()
                .and_then(|value| self.value(value, ty))
                .map(|value| self.apart(value));
            quote!(#value let #name: &mut #ty = #any;)
        });
        let bodies = [&own.enter, &own.exit, &own.update]
            .into_iter()
            .flatten()
            .filter_map(|code| self.block(code));
        let observer = chart.observer.iter().filter_map(|observer| match observer {
            Observer::Given(code) if state == ROOT => Some(&**code),
            _ => None,
        });
        let values = own
            .embed
            .iter()
            .flat_map(|embed| embed.args.iter().chain(&embed.context))
            .chain(observer);
        let defaults = own.histories.iter().filter_map(|history| chart[*history].default);
        let rules =
            own.rules.iter().copied().chain(defaults).filter_map(|rule| self.rule(&chart[rule]));
        let code = bodies
            .chain(values.filter_map(|code| self.value(code, quote!(_))))
            .chain(rules)
            .map(|code| self.apart(code));
        let children = own.children.iter().map(|child| self.state(*child));
        quote!({ #(#data)* #(#code)* #(#children)* })
    }

    fn rule(&self, rule: &Rule) -> Option<TokenStream> {
        let emitter = self.emitter;
        let any = &self.any;
        let chart = emitter.chart;
        let rt = &emitter.rt;
        let subject = match &rule.trigger {
            _ if self.emitter.reader == Reader::Rustc
                && (!rule.has_sound_scope || rule.tests().any(|code| code.damaged)) =>
            {
                return None;
            }
            Trigger::On { matchers, .. } if matchers.first()?.message.is_signal() => {
                Some(Subject::Signal)
            }
            Trigger::On { .. } => Some(Subject::Event),
            Trigger::Catch(_) => Some(chart.error.as_ref().map(|_| Subject::Error)?),
            _ => None,
        };
        let (ty, pattern) = subject.map_or((quote!(()), quote!(_)), |subject| {
            (emitter.subject_type(subject), emitter.pattern(rule, subject))
        });
        let aliases: TokenStream = rule
            .aliases
            .iter()
            .filter_map(|(alias, name)| self.alias(rule, alias, *name))
            .collect();
        let delay = rule
            .delay()
            .zip(chart.clock.as_ref())
            .and_then(|(delay, clock)| self.value(delay, &clock.ty));
        let moves = rule.moves.iter().map(|(data, name)| {
            let ty = &chart[*data].field.ty;
            quote!(let _ = #name; let mut #name: #ty = #any;)
        });
        let moves: TokenStream = moves.collect();
        let code = rule.code.as_ref().and_then(|code| self.block(code));
        let choices = match &rule.subject {
            None => self.choice(&rule.choices[0], &moves),
            Some(subject) => {
                let arms = rule.choices.iter().filter_map(|choice| {
                    let arm = choice.arm.as_ref()?;
                    let pattern = &arm.pattern.tokens;
                    let guard = self.guard(arm.condition.as_ref());
                    let body = self.choice(choice, &moves);
                    Some(quote!(#pattern #guard => { #body }))
                });
                let subject = self.expression(subject);
                quote!(match #subject { #(#arms)* })
            }
        };
        let guard = self.guard(rule.condition.as_ref());
        let code = self.apart(quote!(#moves #code));
        Some(
            quote!(#aliases #delay match #rt::any::<#ty>() { #pattern #guard => { #code #choices } _ => {} }),
        )
    }

    /// A name from a `done` pattern.
    fn alias(&self, rule: &Rule, alias: &Ident, name: Name) -> Option<TokenStream> {
        let Emitter { chart, rt, .. } = self.emitter;
        let any = &self.any;
        match (name, &rule.trigger) {
            (Name::Data(data), _) => {
                let ty = &chart[data].field.ty;
                Some(quote!(let #alias: &mut #ty = #any;))
            }
            (Name::Ending(index), Trigger::Done(endings)) => {
                let Ending::Embedded { name, .. } = endings.first()? else { return None };
                let child = &chart[rule.state].embed.as_ref()?.machine;
                let index = syn::Index::from(index);
                let method = Names::final_accessor(name);
                Some(quote!(let #alias = #rt::any::<&mut #child>().#method().#index;))
            }
            _ => None,
        }
    }

    fn guard(&self, condition: Option<&Code>) -> Option<TokenStream> {
        let condition = self.expression(condition?);
        Some(quote!(if #condition))
    }

    fn choice(&self, choice: &Choice, moves: &TokenStream) -> TokenStream {
        let chart = self.emitter.chart;
        let goto = if let Goal::Goto(id) = &choice.goal { self.value(id, quote!(_)) } else { None };
        let code = choice.arm.iter().flat_map(|arm| &arm.code).filter_map(|code| self.block(code));
        let arguments = choice.arguments().iter().flat_map(|(state, values)| {
            values
                .iter()
                .zip(chart.arguments(*state))
                .filter_map(|(value, data)| self.value(value, &chart[*data].field.ty))
        });
        let unplaced = choice.unplaced.iter().filter(|_| self.emitter.reader == Reader::Editor);
        let unplaced = unplaced.map(|value| quote!(let _: _ = #value;));
        goto.into_iter()
            .chain([moves.clone()])
            .chain(code)
            .chain(arguments)
            .chain(unplaced)
            .collect()
    }
}

/// Puts each unknown name where an editor offers the `known` ones, and nothing else.
fn candidates<'a>(
    unknown: &[Ident],
    known: impl Iterator<Item = &'a Ident>,
) -> Option<TokenStream> {
    unknown.first()?;
    let known: BTreeSet<_> = known.map(|name| ident(&unraw(name))).collect();
    Some(quote!({ mod chart { #(pub struct #known;)* } #(chart::#unknown;)* }))
}
