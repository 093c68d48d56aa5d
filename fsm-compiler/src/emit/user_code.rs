//! Users' own tokens: helpers replaced, patterns qualified, and blocks made safe to `return` from.

use proc_macro2::{Group, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::Fields;

use super::Emitter;
use super::diagnostics::span_at;
use crate::compile::Reader;
use crate::model::Subject;
use crate::model::{Code, ErrorMatcher, Helper, Matcher, Message, Rule, Trigger};
use crate::syntax::{self, Alternative, Piece, Shape, type_path};

impl Emitter<'_> {
    /// The tokens of an expression, or of the statements of a block.
    pub(super) fn spliced(&self, code: &Code) -> TokenStream {
        if code.source.pieces.iter().all(|piece| matches!(piece, Piece::Plain(_))) {
            code.source.tokens.clone()
        } else {
            self.pieces(code, &code.source.pieces)
        }
    }

    /// An expression that follows `prelude` in a block of their own.
    pub(super) fn value_after(&self, prelude: &TokenStream, code: &Code) -> TokenStream {
        let value = self.spliced(code);
        let ends_statement_early = match code.source.pieces.first() {
            Some(Piece::Plain(TokenTree::Ident(word))) => {
                ["if", "match", "unsafe", "loop", "const"].iter().any(|keyword| word == keyword)
            }
            Some(Piece::Plain(TokenTree::Group(_)) | Piece::Group(..)) => {
                code.source.pieces.len() > 1
            }
            _ => false,
        };
        match (prelude.is_empty(), ends_statement_early) {
            (true, _) => value,
            (false, false) => quote!({ #prelude #value }),
            (false, true) => quote!({ #prelude (#value) }),
        }
    }

    fn pieces(&self, code: &Code, pieces: &[Piece]) -> TokenStream {
        let mut tokens = TokenStream::new();
        for piece in pieces {
            match piece {
                Piece::Plain(token) => token.to_tokens(&mut tokens),
                Piece::Group(delimiter, span, inner) => {
                    let mut group = Group::new(*delimiter, self.pieces(code, inner));
                    group.set_span(*span);
                    group.to_tokens(&mut tokens);
                }
                Piece::Helper(index) => tokens.extend(self.helper(code, *index)),
            }
        }
        tokens
    }

    fn helper(&self, code: &Code, index: usize) -> TokenStream {
        let Self { fsm, rt, .. } = self;
        let (source, span) = &code.source.helpers[index];
        let here = span_at(*span);
        let clock = self.chart.clock.as_ref().map(|clock| &clock.ty);
        match (code.helpers[index], source) {
            (Helper::Raise { message, needs_path, .. }, syntax::Helper::Raise(raise)) => {
                let mut value = self.pieces(code, &raise.pieces);
                if needs_path {
                    value = self.qualified(self.enum_of(message), *span, value);
                }
                let subject = if message.is_signal() { Subject::Signal } else { Subject::Event };
                if self.program.is_some() {
                    return self.enqueue(subject, &value, here);
                }
                let ty = self.subject_type(subject);
                quote!(::core::mem::drop::<#ty>(#value))
            }
            (Helper::Active(state), _) if self.program.is_some() => {
                let mut local = self.names.about("in", state);
                local.set_span(here);
                local.into_token_stream()
            }
            (Helper::Active(_), _) => quote!(#rt::any::<bool>()),
            (Helper::Elapsed, _) if self.program.is_some() => quote_spanned!(here=> elapsed),
            (Helper::ChildElapsed, _) if self.program.is_some() => {
                quote_spanned!(here=> child_elapsed)
            }
            (Helper::Elapsed | Helper::ChildElapsed, _) => quote!(#rt::any::<#clock>()),
            (Helper::Child, _) if self.program.is_some() => quote_spanned!(here=> active_child),
            (Helper::Child, _) => {
                let id = &self.names.id;
                quote!(#rt::any::<#id>())
            }
            (Helper::Time(nanos), _) => {
                let nanos = Literal::i64_unsuffixed(nanos);
                quote_spanned!(here=> <#clock as #fsm::Seconds>::literal(#nanos))
            }
            (Helper::Return { gives_ok }, _) => {
                let ok = gives_ok.then(|| quote_spanned!(here=> ::core::result::Result::Ok(())));
                quote_spanned!(*span=> return #ok)
            }
            _ => quote!(#rt::any()),
        }
    }

    fn enqueue(&self, subject: Subject, value: &TokenStream, at: Span) -> TokenStream {
        let variant = self.raised_variant(subject);
        let label = &self.label;
        quote_spanned!(at=> work.raised.push(#variant(#value), #label))
    }

    pub(super) fn raised_variant(&self, subject: Subject) -> TokenStream {
        let raised = &self.names.raised;
        match subject {
            Subject::Event => quote!(#raised::Event),
            Subject::Signal => quote!(#raised::Signal),
            Subject::Error => quote!(#raised::Error),
        }
    }

    /// Passes `error` on, to the `catch` rules or to the caller.
    pub(super) fn fail(&self) -> TokenStream {
        match (self.program, self.layout.has_catch) {
            (None, _) => TokenStream::new(),
            (_, true) => self.enqueue(Subject::Error, &quote!(error), Span::call_site()),
            (_, false) => quote!(work.error.get_or_insert(error);),
        }
    }

    /// Statements that run a body or a `do` block, so that `return` and `?` end it and nothing more.
    pub(super) fn statements(&self, code: &Code) -> TokenStream {
        if !code.source.may_exit {
            return self.linted(code, self.spliced(code));
        }
        let (before, rest) = code.source.pieces.split_at(code.source.pieces_before_exits);
        let before = self.pieces(code, before);
        let statements = self.linted(code, self.pieces(code, rest));
        let waits = self.chart.is_async && code.source.may_wait;
        let apart = |body: TokenStream| {
            if waits { quote!(async { #body }.await) } else { quote!((|| { #body })()) }
        };
        let Some(error) = &self.chart.error else {
            let call = apart(quote!(let () = { #statements };));
            return quote!(#before let () = #call;);
        };
        let call = apart(quote!({ #statements } ::core::result::Result::<(), #error>::Ok(())));
        let fail = self.fail();
        quote! {
            #before
            let result: ::core::result::Result<(), #error> = #call;
            if let ::core::result::Result::Err(error) = result { #fail }
        }
    }

    /// The pattern of an `on`, `defer` or `catch` rule, for one kind of subject.
    pub(super) fn pattern(&self, rule: &Rule, subject: Subject) -> TokenStream {
        let alternatives: Vec<_> = match &rule.trigger {
            Trigger::Catch(errors) => errors.iter().map(|it| self.error_pattern(it)).collect(),
            _ => {
                let matchers = rule
                    .matchers()
                    .iter()
                    .filter(|matcher| matcher.message.is_signal() == (subject == Subject::Signal));
                matchers.map(|matcher| self.matcher_pattern(matcher)).collect()
            }
        };
        quote!(#(#alternatives)|*)
    }

    pub(super) fn matcher_pattern(&self, Matcher { source, message, .. }: &Matcher) -> TokenStream {
        let path = (*message != Message::AnyEvent).then(|| self.enum_of(*message));
        self.alternative(source, path, Some(*message))
    }

    fn error_pattern(&self, ErrorMatcher { source, needs_path, .. }: &ErrorMatcher) -> TokenStream {
        let path = self.chart.error.as_ref().and_then(type_path).filter(|_| *needs_path);
        self.alternative(source, path.map(ToTokens::into_token_stream), None)
    }

    fn alternative(
        &self,
        source: &Alternative,
        path: Option<TokenStream>,
        message: Option<Message>,
    ) -> TokenStream {
        let Alternative { binder, tokens, shape, .. } = source;
        let (Some(path), Shape::Named { qualifier, name, fields }) = (path, shape) else {
            return quote!(#(#binder)* #(#tokens)*);
        };
        let is_unit = message
            .and_then(|message| self.chart.variant(message))
            .is_some_and(|variant| matches!(variant.fields, Fields::Unit));
        let any_fields = (fields.is_none() && !is_unit).then(|| quote!({ .. }));
        let written = quote!(#(#tokens)* #any_fields);
        let pattern =
            if qualifier.is_some() { written } else { self.qualified(path, name.span(), written) };
        quote!(#(#binder)* #pattern)
    }

    /// `path::rest`, with the path placed at the user's token so that errors point there. An editor
    /// would take that token for a mention of the path.
    fn qualified(&self, path: TokenStream, at: Span, rest: TokenStream) -> TokenStream {
        let path = path.into_iter().map(|mut token| {
            if self.reader == Reader::Rustc {
                token.set_span(token.span().located_at(at));
            }
            token
        });
        quote!(#(#path)*::#rest)
    }
}
