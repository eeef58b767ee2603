//! An `#[autotest]` block: its registration, and a test for each of its laws.

use super::call::Arguments;
use super::constants::Harvest;
use super::method::Method;
use super::owner::Owner;
use super::scope::{self, Scope};
use super::test::{self, Names};
use super::{function, keep_alive, law, perform, support, unlinted};
use crate::parse::attributes::{self, Laws};
use crate::parse::item::Block;
use crate::parse::law::{Kind, Law, is_function};
use crate::parse::settings::Settings;
use crate::parse::signature::Receiver;
use crate::parse::types::{bare, is_parameter, last_segment, type_arguments};
use crate::parse::{lifetimes, tokens};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Result;
use syn::spanned::Spanned;

pub(super) fn expand(block: &Block) -> Result<TokenStream> {
    if block.helpers.iter().all(|helper| helper.name != "autotest") {
        return Err(block.helpers[0].error("this needs `#[autotest]` on the same `impl` block: add it above"));
    }
    if let Some(stray) = block
        .helpers
        .iter()
        .find(|helper| ["requires", "property"].contains(&helper.name.as_str()))
        .or(block.strays.first())
    {
        return Err(stray.error(format!("`#[{}]` belongs on a function", stray.name)));
    }
    let (header, settings, laws) = (&block.header, Settings::of(&block.helpers)?, Laws::of(&block.helpers)?);
    let (aliases, type_parameters) = scope::aliases(&header.generics, &settings.common.generics, Some("autotest"))?;
    let scope = Scope { aliases, ty: lifetimes::static_type(&header.self_ty) };
    let owner = Owner::of(block, &scope.ty, type_parameters);
    let methods = block.functions().map(|function| Method::new(function, &owner)).collect::<Result<Vec<_>>>()?;
    let expansion =
        Expansion { block, settings: &settings, laws: &laws, methods: &methods, scope: &scope, owner: &owner };
    let (registration, tests) = (expansion.registration(), expansion.tests()?);
    let helpers = keep_alive::methods(block, expansion.functions_of_state());
    Ok(quote!(#registration #tests #helpers))
}

struct Expansion<'a> {
    block: &'a Block,
    settings: &'a Settings,
    laws: &'a Laws,
    methods: &'a [Method<'a>],
    scope: &'a Scope,
    owner: &'a Owner,
}

impl Expansion<'_> {
    /// The closures and paths in the attributes that are given a `&Self` in every build of the tests.
    fn functions_of_state(&self) -> impl Iterator<Item = &syn::Expr> {
        let methods = self.methods.iter().filter(|method| {
            method.signature.receiver != Receiver::None && attributes::cfgs(&method.function.attributes).is_empty()
        });
        let laws = self.laws.laws.iter().chain(methods.clone().flat_map(|method| &method.laws.laws));
        let in_laws = laws.flat_map(|law| law.terms.subject.iter().chain(&law.terms.when));
        let in_signatures = methods.flat_map(|method| {
            method
                .arguments()
                .0
                .iter()
                .filter_map(|parameter| parameter.with.as_ref())
                .chain(&method.signature.requires)
        });
        self.settings.view.iter().chain(&self.settings.events).chain(in_laws).chain(in_signatures)
    }

    /// Whether the block is for every instance of a generic type, so that its type arguments are a setting.
    fn is_fully_generic(&self) -> bool {
        let arguments = last_segment(&self.scope.ty).map(type_arguments).unwrap_or_default();
        let is_given =
            |ty: &&syn::Type| self.owner.surroundings.type_parameters.iter().any(|name| is_parameter(ty, name));
        !arguments.is_empty() && arguments.iter().all(is_given)
    }

    fn constants(&self) -> TokenStream {
        let mut harvest = Harvest::in_block(self.block, self.owner);
        self.settings
            .expressions()
            .chain(self.laws.laws.iter().flat_map(Law::expressions))
            .for_each(|expression| harvest.expression(expression));
        self.laws.laws.iter().for_each(|law| harvest.law(law));
        self.methods.iter().for_each(|method| harvest.function(method.function, &method.signature, &method.laws));
        harvest.offers()
    }

    fn registration(&self) -> TokenStream {
        let (support, unlinted, Scope { aliases, ty }, settings) = (support(), unlinted(), self.scope, self.settings);
        let (names, values): (Vec<_>, Vec<_>) = settings.spellings().into_iter().unzip();
        let (cases, steps, common) = (settings.cases.iter(), settings.steps.iter(), test::settings(&settings.common));
        let (start, events) = (settings.start.iter().map(start), settings.events.iter().map(super::events::visitor));
        let view = settings.view.iter().map(|view| law::measure(view, Arguments(&[])));
        let has_view =
            settings.view.as_ref().map(|_| quote!(pub struct __Block; impl #support::HasView<__Block> for #ty {}));
        let on_methods =
            self.methods.iter().flat_map(|method| method.laws.laws.iter().map(move |law| (law, Some(method))));
        let filters = self
            .laws
            .laws
            .iter()
            .map(|law| (law, None))
            .chain(on_methods)
            .map(|(law, method)| law::start_filter(law, method));
        let (methods, constants) = (self.methods.iter().map(Method::registration), self.constants());
        let name = &self.owner.name;
        let generic =
            if self.is_fully_generic() { quote!(Some((::core::module_path!(), #name))) } else { quote!(None) };
        let reference = matches!(bare(ty), syn::Type::Reference(_)).then(|| quote!(__plan.is_for_reference();));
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
                        let __tag = #support::Tag::<Self>::new();
                        __plan.traits = #support::traits!(__tag);
                        __plan.starts_by_itself(__tag.probe_default(), __tag.probe_generate(), __tag.probe_debug());
                        #(__plan.spells(#names, #values);)*
                        #(__plan.settings.cases = ::core::option::Option::Some(#cases);)*
                        #(__plan.settings.steps = ::core::option::Option::Some(#steps as usize);)*
                        #common
                        #reference
                        #(#start)*
                        #(__plan.view = ::core::option::Option::Some(#view.lens());)*
                        #(__plan.events(#events);)*
                        #(#filters)*
                        #(#methods)*
                        let __constants = __plan.constants();
                        #constants
                    }
                }
                #support::submit! {
                    #support::Block::new::<#ty>(
                        (::core::file!(), ::core::line!()),
                        <#ty as __Describe>::__describe,
                        ::core::option::Option::#generic,
                    )
                }
            };
        }
    }

    /// What the names of this block's tests begin with: its type and its trait, with their arguments.
    fn prefix(&self) -> String {
        let given = &self.settings.common.generics;
        let (ty, path) = (&self.scope.ty, &self.owner.trait_path);
        tokens::snake_case(&tokens::substituted(quote!(#ty #path), given))
    }

    /// Tells an unnamed law on an inherent block from one on another block of the type, which cannot be seen from here.
    fn mark(&self, law: &Law) -> String {
        if self.owner.trait_path.is_some() {
            return law.kind.name().to_owned();
        }
        let text = law.tokens.to_string() + self.methods.first().map_or("", |method| &method.name);
        let hash = text
            .bytes()
            .filter(|byte| !byte.is_ascii_whitespace())
            .fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        format!("{}_{:04x}", law.kind.name(), (hash ^ hash >> 16) & 0xffff)
    }

    fn tests(&self) -> Result<TokenStream> {
        let (mut names, mut tests) = (Names::new(self.prefix()), TokenStream::new());
        for method in [None].into_iter().chain(self.methods.iter().map(Some)) {
            let (laws, cfgs) = method
                .map_or((self.laws, quote!()), |method| (&method.laws, attributes::cfgs(&method.function.attributes)));
            let names = names.of(laws, &cfgs, |law| {
                method.map_or_else(|| self.mark(law), |method| format!("{}_{}", method.name, law.kind.name()))
            })?;
            for (position, law) in laws.laws.iter().enumerate() {
                let about = test::about(laws, &names, position);
                let body = match method {
                    Some(method) if law.kind == Kind::Property => {
                        return Err(law.error(format!(
                            "a `#[property]` is a test of its own: move `{}` out of the block",
                            method.name
                        )));
                    }
                    Some(method) if method.signature.receiver == Receiver::None && law.kind != Kind::Invariant => {
                        let (shared, constants) = (test::settings(&self.settings.common), self.constants());
                        function::run(
                            law,
                            &method.name,
                            &method.callee,
                            &method.signature,
                            &about,
                            &quote!(#shared let __constants = __plan.constants(); #constants),
                        )?
                    }
                    _ => {
                        let declaration = law::declare(law, method, self.settings, self.owner)?;
                        quote!(#declaration #about.test(::core::any::TypeId::of::<Self>());)
                    }
                };
                let aliases = method.map(|method| &method.signature.aliases);
                let body = self.scope.running(&quote!(#aliases #body));
                tests.extend(test::test(&test::ident(&names[position]), law, &cfgs, &body));
            }
        }
        Ok(tests)
    }
}

fn start(start: &syn::Expr) -> TokenStream {
    let support = support();
    if !is_function(start) {
        let (plan, debug) = (quote!(__plan), quote!(__tag.probe_debug()));
        return quote_spanned!(start.span()=> #plan.start_from::<Self, _>(#debug, || #start););
    }
    let call = Arguments(&[]).call(&quote!((#start)), None, &[], &quote!(__result));
    let perform = perform::starting(&call);
    let (draw, requires) = (quote!(|_, _| ::core::option::Option::Some(())), quote!(::core::option::Option::None));
    quote!(__plan.start_as(#support::Operation::new("start", #support::Role::Constructor, #draw, #requires, #perform));)
}
