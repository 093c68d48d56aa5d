//! Gives each helper type just those of the machine's generic parameters that it uses.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{GenericParam, Generics, WherePredicate};

use super::Emitter;
use crate::syntax::words_in;

fn name(param: &GenericParam) -> String {
    match param {
        GenericParam::Lifetime(param) => param.lifetime.to_string(),
        GenericParam::Type(param) => param.ident.to_string(),
        GenericParam::Const(param) => param.ident.to_string(),
    }
}

fn words(rust: &impl ToTokens) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    words_in(rust, &mut words);
    words
}

impl Emitter<'_> {
    /// The parameters that `contents` mentions, with the bounds that need no others.
    pub(super) fn generics_for<T: ToTokens>(&self, contents: impl FnOnce() -> T) -> Generics {
        let all = &self.chart.generics;
        if all.params.is_empty() {
            return Generics::default();
        }
        let used = words(&contents());
        let dropped: BTreeSet<_> =
            all.params.iter().map(name).filter(|name| !used.contains(name)).collect();
        let fits = |rust: &dyn ToTokens| words(&rust).is_disjoint(&dropped);
        let mut generics = all.clone();
        generics.params =
            generics.params.into_iter().filter(|param| used.contains(&name(param))).collect();
        for param in &mut generics.params {
            match param {
                GenericParam::Lifetime(param) => {
                    param.bounds =
                        param.bounds.iter().filter(|bound| fits(bound)).cloned().collect()
                }
                GenericParam::Type(param) => {
                    param.bounds =
                        param.bounds.iter().filter(|bound| fits(bound)).cloned().collect();
                    param.default = None;
                }
                GenericParam::Const(param) => param.default = None,
            }
        }
        if let Some(clause) = &mut generics.where_clause {
            for predicate in &mut clause.predicates {
                if let WherePredicate::Type(predicate) = predicate {
                    predicate.bounds =
                        predicate.bounds.iter().filter(|bound| fits(bound)).cloned().collect();
                }
            }
            clause.predicates =
                clause.predicates.iter().filter(|predicate| fits(predicate)).cloned().collect();
        }
        generics
    }

    /// Whether a type means something only inside the machine's own items.
    pub(super) fn depends_on_machine(&self, ty: &impl ToTokens) -> bool {
        words(ty).contains("Self") || !self.generics_for(|| ty).params.is_empty()
    }

    /// A helper type as it is named in other types: `SoldierChaseData<T>`.
    pub(super) fn applied<T: ToTokens>(
        &self,
        name: &Ident,
        contents: impl FnOnce() -> T,
    ) -> TokenStream {
        let generics = self.generics_for(contents);
        let (_, arguments, _) = generics.split_for_impl();
        quote!(#name #arguments)
    }

    /// A `PhantomData` for the parameters that `fields` does not mention, if there are any.
    pub(super) fn marker_type(&self, fields: &TokenStream) -> Option<TokenStream> {
        let params = &self.chart.generics.params;
        let used = if params.is_empty() { BTreeSet::new() } else { words(fields) };
        let unused =
            params.iter().filter(|param| !used.contains(&name(param))).filter_map(|param| {
                match param {
                    GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => {
                        Some(quote!(&#lifetime ()))
                    }
                    GenericParam::Type(syn::TypeParam { ident, .. }) => Some(quote!(*const #ident)),
                    GenericParam::Const(_) => None,
                }
            });
        let unused: Vec<_> = unused.collect();
        (!unused.is_empty()).then(|| quote!(::core::marker::PhantomData<fn() -> (#(#unused,)*)>))
    }
}
