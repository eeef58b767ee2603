//! How a block comes to be known to tests: those of its own crate, and with `export` those of others.

use super::block::Expansion;
use super::call::Arguments;
use super::constants::Harvest;
use super::method::Method;
use super::scope::Scope;
use super::sketch::{self, Context};
use super::{law, perform, support, test, unlinted};
use crate::parse::attributes::Laws;
use crate::parse::law::{Law, is_function};
use crate::parse::types::{bare, is_parameter, last_segment, type_arguments};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use syn::spanned::Spanned;

impl Expansion<'_> {
    /// Whether the block is for every instance of a generic type, so that its type arguments are a setting.
    fn is_fully_generic(&self) -> bool {
        let arguments = last_segment(&self.scope.ty).map(type_arguments).unwrap_or_default();
        let is_given =
            |ty: &&syn::Type| self.owner.surroundings.type_parameters.iter().any(|name| is_parameter(ty, name));
        !arguments.is_empty() && arguments.iter().all(is_given)
    }

    pub(super) fn constants(&self) -> TokenStream {
        let mut harvest = Harvest::in_block(self.block, self.owner);
        self.settings
            .expressions()
            .chain(self.laws.laws.iter().flat_map(Law::expressions))
            .for_each(|expression| harvest.expression(expression));
        self.laws.laws.iter().for_each(|law| harvest.law(law));
        self.methods.iter().for_each(|method| harvest.function(method.function, &method.signature, &method.laws));
        harvest.offers()
    }

    /// Statements that tell `__plan` how values of the type are made and changed.
    fn description(&self) -> TokenStream {
        let (support, settings) = (support(), self.settings);
        let (common, start) =
            (test::settings(&settings.common), settings.start.iter().map(|it| start(it, &self.owner.context)));
        let on_methods =
            self.methods.iter().flat_map(|method| method.laws.laws.iter().map(move |law| (law, Some(method))));
        let on_block = self.laws.laws.iter().map(|law| (law, None));
        let filters = on_block.chain(on_methods).map(|(law, method)| law::start_filter(law, method));
        let methods = self.methods.iter().map(Method::registration);
        let reference =
            matches!(bare(&self.scope.ty), syn::Type::Reference(_)).then(|| quote!(__plan.is_for_reference();));
        quote! {
            let __tag = #support::Tag::<Self>::new();
            __plan.traits = #support::traits!(__tag);
            __plan.starts_by_itself(__tag.probe_default(), __tag.probe_generate(), __tag.probe_debug(), #support::Tag::<Self>::new().speller());
            #common
            #reference
            #(#start)*
            #(#filters)*
            #(#methods)*
            let __constants = __plan.constants();
        }
    }

    pub(super) fn registration(&self) -> TokenStream {
        let (support, unlinted, Scope { aliases, ty }, settings) = (support(), unlinted(), self.scope, self.settings);
        let (names, values): (Vec<_>, Vec<_>) = settings.spellings().into_iter().unzip();
        let (cases, steps) = (settings.cases.iter(), settings.steps.iter());
        let disk_mib = settings.disk_mib.iter();
        let events = settings.events.iter().map(super::events::visitor);
        let view = settings.view.iter().map(|view| law::measure(view, Arguments(&[]), &self.owner.context));
        let has_view =
            settings.view.as_ref().map(|_| quote!(pub struct __Block; impl #support::HasView<__Block> for #ty {}));
        let overlap = self.owner.hazards.overlap(self.methods);
        let cancel = self.owner.hazards.cancel(self.methods);
        let (description, constants, name) = (self.description(), self.constants(), &self.owner.name);
        let generic =
            if self.is_fully_generic() { quote!(Some((::core::module_path!(), #name))) } else { quote!(None) };
        // Only a trait's block can be for a type of another crate.
        let upstream = self.owner.trait_path.as_ref().map(|_| quote!(.beside(#support::exports!(#ty))));
        quote! {
            #[cfg(test)]
            #unlinted
            const _: () = {
                use #support::probing::*;
                #aliases
                #has_view
                trait __Describe { fn __describe(__plan: &mut #support::Plan); }
                impl __Describe for #ty {
                    fn __describe(__plan: &mut #support::Plan) {
                        #(__plan.spells(#names, #values);)*
                        #(__plan.settings.cases = ::core::option::Option::Some(#cases);)*
                        #(__plan.settings.steps = ::core::option::Option::Some(#steps as usize);)*
                        #(__plan.settings.disk_mib = ::core::option::Option::Some(#disk_mib);)*
                        #(__plan.view = ::core::option::Option::Some(#view.lens());)*
                        #(__plan.events(#events);)*
                        #overlap
                        #cancel
                        #description
                        #constants
                    }
                }
                #support::submit! {
                    #support::Block::new::<#ty>(
                        (::core::file!(), ::core::line!()),
                        <#ty as __Describe>::__describe,
                        ::core::option::Option::#generic,
                    ) #upstream
                }
            };
        }
    }

    /// The block as other crates see it. It leaves out what only laws need, as that may exist only in tests. Being
    /// `#[inline]`, it becomes machine code only in a crate that uses it.
    pub(super) fn export(&self) -> Option<TokenStream> {
        self.settings.export?;
        let (support, unlinted, Scope { aliases, ty }) = (support(), unlinted(), self.scope);
        let mut harvest = Harvest::in_block(self.block, self.owner);
        self.methods.iter().for_each(|method| harvest.function(method.function, &method.signature, &Laws::default()));
        let (description, constants) = (self.description(), harvest.offers());
        let number = export_number(&self.owner.name);
        let earlier = 0..number;
        Some(quote! {
            #[cfg(not(test))]
            ::autotest::__with_engine! {
                #unlinted
                const _: () = {
                    use #support::probing::*;
                    #aliases
                    const __SLOT: ::core::primitive::usize = 0 #(+ #support::Export::<#ty, #earlier>::COUNT)*;
                    #[doc(hidden)]
                    impl #support::Numbered<#number> for #ty {}
                    #[doc(hidden)]
                    impl #support::Exported<__SLOT> for #ty {
                        #[inline]
                        fn block() -> #support::Block {
                            #support::Block::new::<Self>(
                                (::core::file!(), ::core::line!()),
                                |__plan| { #description #constants },
                                ::core::option::Option::None,
                            ).beside(#support::exports!(#ty; __SLOT + 1))
                        }
                    }
                };
            }
        })
    }
}

fn start(start: &syn::Expr, context: &Context) -> TokenStream {
    let support = support();
    if !is_function(start) {
        let (plan, debug) = (quote!(__plan), quote!(__tag.probe_debug(), #support::Tag::<Self>::new().speller()));
        return quote_spanned!(start.span()=> #plan.start_from::<Self, _>(#debug, || #start););
    }
    let call = Arguments(&[]).call(&quote!((#start)), None, &[], &quote!(__result));
    let perform = perform::starting(&call);
    let (draw, requires) = (quote!(|_, _| ::core::option::Option::Some(())), quote!(::core::option::Option::None));
    let sketch = sketch::of_start(start, context);
    quote!(__plan.start_as(#support::Operation::new("start", #support::Role::Constructor, #draw, #requires, #perform).sketched(#sketch));)
}

/// A number that no other exported block of a type of this name has.
///
/// Blocks cannot see each other, so they are counted as the compiler expands them. Nothing depends on which gets which.
fn export_number(type_name: &str) -> usize {
    static COUNTS: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());
    let mut counts = COUNTS.lock().unwrap_or_else(PoisonError::into_inner);
    *counts.entry(type_name.to_owned()).and_modify(|count| *count += 1).or_default()
}
