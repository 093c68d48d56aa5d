//! All of a chart's code in one function that is checked and never run.
//!
//! With errors in the chart, it lets rustc report the mistakes in the code in the same build. For
//! an editor, it defines each name once, in scopes that nest as the states do.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Emitter;
use crate::Reader;
use crate::lower::Subject;
use crate::model::{Choice, Code, End, Field, Goal, Name, Observer, ROOT, Rule, StateId, Trigger};

struct Outline<'a> {
    emitter: &'a Emitter<'a>,
    reader: Reader,
    any: TokenStream,
}

impl Emitter<'_> {
    pub(super) fn outline(&self, reader: Reader) -> TokenStream {
        let (chart, rt) = (self.chart, &self.rt);
        let outline = Outline { emitter: self, reader, any: quote!(#rt::any()) };
        let (name, asyncness) =
            (self.names.about("outline", ROOT), chart.is_async.then(|| quote!(async)));
        let lent = chart
            .context
            .iter()
            .chain(&chart.clock)
            .map(|Field { name, ty, .. }| quote!(#name: #ty));
        let references = (reader == Reader::Editor).then(|| outline.references());
        let states = outline.state(ROOT);
        quote!(#[allow(unused, irrefutable_let_patterns, clippy::all)] #asyncness fn #name(#(#lent),*) { #references #states })
    }
}

impl Outline<'_> {
    /// Lets an editor go from a target to its state.
    fn references(&self) -> TokenStream {
        let Emitter { chart, names, .. } = self.emitter;
        let history = |id: usize, span| proc_macro2::Ident::new(&format!("History{id}"), span);
        let histories = chart
            .histories
            .iter()
            .enumerate()
            .map(|(id, declared)| history(id, declared.name.span()));
        let references = chart.references.iter().map(|(end, token)| match end {
            End::State(state) => {
                let (ty, mut variant) = (&names.id, names.states[state.0].id.clone());
                variant.set_span(token.span());
                quote!(#ty::#variant)
            }
            End::History(id) => history(id.0, token.span()).into_token_stream(),
        });
        quote!({ #(struct #histories;)* #(#references;)* })
    }

    /// Apart from all else, so that what it moves is missed nowhere.
    fn apart(&self, statements: TokenStream) -> TokenStream {
        let any = &self.any;
        quote!(if #any { { #statements } return; })
    }

    fn is_shown(&self, code: &Code) -> bool {
        !code.source.tokens.is_empty() && (self.reader == Reader::Editor || !code.damaged)
    }

    fn block(&self, code: &Code) -> Option<TokenStream> {
        let statements = self.is_shown(code).then(|| self.emitter.statements(code))?;
        Some(quote!({ #statements }))
    }

    fn value(&self, code: &Code, ty: impl ToTokens) -> Option<TokenStream> {
        let value = self.is_shown(code).then(|| self.emitter.spliced(code))?;
        Some(quote!(let _: #ty = #value;))
    }

    fn state(&self, state: StateId) -> TokenStream {
        let (chart, any) = (self.emitter.chart, &self.any);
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
        let (emitter, any) = (self.emitter, &self.any);
        let (chart, rt) = (emitter.chart, &emitter.rt);
        let subject = match &rule.trigger {
            _ if self.reader == Reader::Rustc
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
        let aliases = rule.aliases.iter().map(|(alias, name)| match name {
            Name::Data(data) => {
                let ty = &chart[*data].field.ty;
                Some(quote!(let #alias: &mut #ty = #any;))
            }
            // Only the embedded machine knows the type.
            _ => (self.reader == Reader::Editor).then(|| quote!(let #alias = #any;)),
        });
        let aliases = aliases.collect::<Option<TokenStream>>()?;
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
                    let (pattern, guard, body) = (
                        &arm.pattern.tokens,
                        self.guard(arm.condition.as_ref()),
                        self.choice(choice, &moves),
                    );
                    Some(quote!(#pattern #guard => { #body }))
                });
                let subject = emitter.spliced(subject);
                quote!(match #subject { #(#arms)* })
            }
        };
        let guard = self.guard(rule.condition.as_ref());
        let code = self.apart(quote!(#moves #code));
        Some(
            quote!(#aliases #delay match #rt::any::<#ty>() { #pattern #guard => { #code #choices } _ => {} }),
        )
    }

    fn guard(&self, condition: Option<&Code>) -> Option<TokenStream> {
        let condition = self.emitter.spliced(condition?);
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
        goto.into_iter().chain([moves.clone()]).chain(code).chain(arguments).collect()
    }
}
