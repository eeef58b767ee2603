//! An `#[autotest]` block: its registration, and a test for each of its laws.

use super::hazards::Hazards;
use super::method::Method;
use super::owner::Owner;
use super::scope::{self, Scope};
use super::test::{self, Names};
use super::{function, keep_alive, law, mirror, sketch};
use crate::parse::attributes::{self, Laws};
use crate::parse::item::Block;
use crate::parse::law::{Kind, Law};
use crate::parse::settings::Settings;
use crate::parse::signature::Receiver;
use crate::parse::{lifetimes, tokens};
use proc_macro2::TokenStream;
use quote::quote;
use syn::Result;

/// What is added beside the block, and what its bodies must be ready for.
pub(super) fn expand(block: &Block) -> Result<(TokenStream, Hazards)> {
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
    let owner = Owner::of(
        block,
        &scope.ty,
        type_parameters.clone(),
        &settings.common.generics,
        Hazards::of(block, &settings, &laws)?,
    );
    let methods = block.functions().map(|function| Method::new(function, &owner)).collect::<Result<Vec<_>>>()?;
    owner.hazards.check(&methods)?;
    let expansion =
        Expansion { block, settings: &settings, laws: &laws, methods: &methods, scope: &scope, owner: &owner };
    let (registration, export, tests) = (expansion.registration(), expansion.export(), expansion.tests()?);
    let mirrored = mirror::registrations(&expansion, type_parameters)?;
    let helpers = keep_alive::methods(block, expansion.functions_of_state());
    Ok((quote!(#registration #mirrored #export #tests #helpers), owner.hazards))
}

pub(super) struct Expansion<'a> {
    pub block: &'a Block,
    pub settings: &'a Settings,
    pub laws: &'a Laws,
    pub methods: &'a [Method<'a>],
    pub scope: &'a Scope,
    pub owner: &'a Owner,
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
                    Some(_) if law.kind == Kind::Linearizable => {
                        return Err(
                            law.error("`#[linearizable]` is about all the calls of a block: move it onto the block")
                        );
                    }
                    Some(method) if method.is_judged_as_a_function(law) => {
                        let (shared, constants) = (test::settings(&self.settings.common), self.constants());
                        function::run(
                            law,
                            &method.name,
                            (&method.callee, &sketch::of_method(method), &self.owner.context),
                            &method.signature,
                            &about,
                            &quote!(#shared let __constants = __plan.constants(); #constants),
                        )?
                    }
                    _ => {
                        let declaration = law::declare(law, method, self.settings, self.owner)?;
                        quote!(#declaration #about.test(::core::any::TypeId::of::<Self>()))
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
