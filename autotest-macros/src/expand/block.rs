//! An `#[autotest]` block: its registration, and a test for each of its laws.

use super::call::Arguments;
use super::constants::Harvest;
use super::method::{Method, Owner, performing};
use super::test::{self, Names};
use super::{function, keep_alive, law, support, unlinted};
use crate::parse::attributes::{self, Laws};
use crate::parse::generics::{Surroundings, last_segment, with_static_lifetimes};
use crate::parse::item::Block;
use crate::parse::law::{Kind, Law, is_function};
use crate::parse::settings::Settings;
use crate::parse::signature::Receiver;
use crate::parse::tokens;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{Error, GenericArgument, GenericParam, Generics, ImplItem, Result, Type, Visibility};

/// A place where `Self` and the block's generics mean what they do in the block.
pub(super) struct Scope {
    aliases: TokenStream,
    pub ty: Type,
}

impl Scope {
    /// Statements that run `body` there.
    fn running(&self, body: &TokenStream) -> TokenStream {
        let Self { aliases, ty } = self;
        quote! {
            #aliases
            trait __Scope { fn __run(); }
            impl __Scope for #ty { fn __run() { #body } }
            <#ty as __Scope>::__run();
        }
    }

    pub(super) fn aliases(&self) -> &TokenStream {
        &self.aliases
    }
}

/// An alias for each type and const parameter, and their names. `attribute` is where the user must give them.
pub(super) fn aliases(
    generics: &Generics,
    given: &[(Ident, GenericArgument)],
    attribute: Option<&str>,
) -> Result<(TokenStream, Vec<Ident>)> {
    let (mut aliases, mut names) = (TokenStream::new(), Vec::new());
    for parameter in &generics.params {
        let (name, example) = match parameter {
            GenericParam::Type(parameter) => (&parameter.ident, "i32"),
            GenericParam::Const(parameter) => (&parameter.ident, "4"),
            GenericParam::Lifetime(_) => continue,
        };
        match (given.iter().find(|given| given.0 == *name), parameter, attribute) {
            (Some((_, value)), GenericParam::Const(syn::ConstParam { ty, .. }), _) => {
                aliases.extend(quote!(const #name: #ty = #value;))
            }
            (Some((_, value)), ..) => aliases.extend(quote!(type #name = #value;)),
            (None, _, Some(attribute)) => {
                return Err(Error::new(
                    name.span(),
                    format!("say what `{name}` is in the tests, as in `#[{attribute}({name} = {example})]`"),
                ));
            }
            (None, ..) => continue,
        }
        names.push(name.clone());
    }
    match given.iter().find(|given| !names.contains(&given.0)) {
        Some((name, _)) => Err(Error::new(name.span(), format!("there is no generic parameter `{name}` here"))),
        None => Ok((aliases, names)),
    }
}

pub(super) fn expand(block: &mut Block) -> Result<TokenStream> {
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
    let (aliases, type_parameters) = aliases(&header.generics, &settings.common.generics, Some("autotest"))?;
    let scope =
        Scope { aliases, ty: with_static_lifetimes(&*header.self_ty, |concrete, ty| concrete.visit_type_mut(ty)) };
    let trait_path = header
        .trait_
        .as_ref()
        .map(|(path, _)| with_static_lifetimes(path, |concrete, path| concrete.visit_path_mut(path)));
    let associated_types = block
        .others()
        .filter_map(|item| if let ImplItem::Type(item) = item { Some((item.ident, item.ty)) } else { None });
    let lifetimes = header.generics.lifetimes().map(|parameter| parameter.lifetime.ident.clone()).collect();
    let owner = Owner {
        name: last_segment(&scope.ty).map(|segment| segment.ident.to_string()).unwrap_or_default(),
        trait_text: trait_path
            .as_ref()
            .and_then(|path| path.segments.last())
            .map(|last| last.to_token_stream().to_string().replace(' ', ""))
            .unwrap_or_default(),
        trait_path,
        has_public_methods: block.functions().any(|function| !matches!(function.visibility, Visibility::Inherited)),
        surroundings: Surroundings { lifetimes, type_parameters, associated_types: associated_types.collect() },
    };
    let methods = block.functions().map(|function| Method::new(function, &owner)).collect::<Result<Vec<_>>>()?;
    let expansion =
        Expansion { block, settings: &settings, laws: &laws, methods: &methods, scope: &scope, owner: &owner };
    let (registration, tests) = (expansion.registration(), expansion.tests()?);
    let users = keep_alive::Users::of(&settings, &laws, &methods);
    let mentions = users.mentions(&scope);
    users.spare_methods(block);
    Ok(quote!(#registration #tests #mentions))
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
        let (cases, steps, common) =
            (settings.cases.iter(), settings.steps.iter(), test::settings(&settings.common, &quote!(__plan.settings)));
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
        quote! {
            #[cfg(test)]
            #unlinted
            const _: () = {
                extern crate std;
                use #support::probing::*;
                #aliases
                #has_view
                trait __Describe { fn __describe(__plan: &mut dyn ::core::any::Any); }
                impl __Describe for #ty {
                    fn __describe(__plan: &mut dyn ::core::any::Any) {
                        let __plan = #support::Plan::<Self>::of(__plan);
                        let __tag = #support::Tag::<Self>::new();
                        (__plan.traits, __plan.default, __plan.generate) = (#support::traits!(__tag), __tag.probe_default(), __tag.probe_generate());
                        #(__plan.spells(#names, #values);)*
                        #(__plan.settings.cases = ::core::option::Option::Some(#cases);)*
                        #(__plan.settings.steps = ::core::option::Option::Some(#steps as usize);)*
                        #common
                        #(#start)*
                        #(__plan.view = ::core::option::Option::Some(#view.lens());)*
                        #(__plan.events = #events;)*
                        #(#filters)*
                        #(#methods)*
                        let __constants = __plan.constants();
                        #constants
                    }
                }
                #support::before_main!(#support::register::<#ty>(::core::file!(), ::core::line!(), <#ty as __Describe>::__describe));
            };
        }
    }

    /// What the names of this block's tests begin with: its type and its trait, with their arguments.
    fn prefix(&self) -> String {
        let given = &self.settings.common.generics;
        let words = tokens::snake_case(&self.scope.ty) + "_" + &tokens::snake_case(&self.owner.trait_path);
        let words = words.split('_').filter(|word| !word.is_empty()).map(|word| {
            given
                .iter()
                .find(|given| tokens::snake_case(&given.0) == word)
                .map_or_else(|| word.to_owned(), |given| tokens::snake_case(&given.1))
        });
        let unplaced = given
            .iter()
            .filter(|given| tokens::snake_case(&given.0).contains('_'))
            .map(|given| tokens::snake_case(&given.1));
        words.chain(unplaced).collect::<Vec<_>>().join("_")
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
                        let (shared, constants) =
                            (test::settings(&self.settings.common, &quote!(__law.settings)), self.constants());
                        function::run(
                            law,
                            &method.name,
                            &method.callee,
                            &method.signature,
                            &quote!(#shared #about),
                            &constants,
                        )?
                    }
                    _ => {
                        let declaration = law::declare(law, method, self.settings, self.owner)?;
                        quote!(#declaration #about ::autotest::AutoTest::annotated(__law).run();)
                    }
                };
                tests.extend(test::test(&test::ident(&names[position]), law, &cfgs, &self.scope.running(&body)));
            }
        }
        Ok(tests)
    }
}

fn start(start: &syn::Expr) -> TokenStream {
    let support = support();
    if !is_function(start) {
        let plan = quote!(__plan);
        return quote_spanned!(start.span()=> #plan.start_from(|| #start););
    }
    let call = Arguments(&[]).call(&quote!((#start)), None, &[], &quote!(__result));
    let perform = performing(&[], &call, &quote!(#support::Next), &quote!());
    quote!(__plan.start_as(#support::Operation::<Self>::new("start", #support::Role::Constructor, |_, _| ::core::option::Option::Some(()), |_, _| true, #perform));)
}
