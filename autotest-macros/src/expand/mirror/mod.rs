//! A block with `#[mirrors(Model)]`: for each of its functions, an operation that calls both sides.

mod arguments;
mod function;
mod model;
mod results;

use super::block::Expansion;
use super::method::{Method, NOT_RETURNED, uncallable};
use super::owner::Owner;
use super::{support, unlinted};
use crate::parse::attributes;
use crate::parse::law::{Kind, Law, is_function};
use crate::parse::marks::Marker;
use crate::parse::mirroring::Form;
use crate::parse::signature::Receiver;
use function::Mirrored;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Error, Result, Safety, Type};

const TAKES_A_CLOSURE: &str = "it takes a closure, and has no `#[mirrors(|| …)]` that makes the model";

/// Where expansions find the support for this law.
fn mirror() -> TokenStream {
    quote!(::autotest::__support::mirror)
}

/// The call that makes the law's `Declaration`.
pub(super) fn law(law: &Law) -> TokenStream {
    let (support, model) = (support(), &law.terms.model);
    quote!(mirrors::<Self, #model>(#support::Tag::<#model>::new().probe_shower(), #support::Tag::<#model>::new().probe_default()))
}

/// What the functions of a block have in common under one model.
struct Sides<'a> {
    model: &'a Type,
    /// What the block's generic parameters are in the tests.
    generics: &'a [(Ident, syn::GenericArgument)],
    owner: &'a Owner,
}

/// Items that make the block's functions known to the tests of each of its models.
pub(super) fn registrations(expansion: &Expansion<'_>, type_parameters: Vec<Ident>) -> Result<TokenStream> {
    let (block, laws) = (expansion.block, expansion.laws.laws.iter().filter(|law| law.kind == Kind::Mirrors));
    if laws.clone().next().is_none() {
        let stray = block.functions().flat_map(|function| &function.helpers).find(|helper| helper.name == "mirrors");
        let message = "this says what a model does, and the block has none: add one to it, as in `#[mirrors(Vec<u8>)]`";
        return stray.map_or(Ok(TokenStream::new()), |stray| Err(stray.error(message)));
    }
    let mut owner = Owner::of(
        block,
        &expansion.scope.ty,
        type_parameters,
        &expansion.settings.common.generics,
        expansion.owner.hazards,
    );
    owner.surroundings.is_mirrored = true;
    let methods = block.functions().map(|function| Method::new(function, &owner)).collect::<Result<Vec<_>>>()?;
    let (support, mirror, unlinted, mut items) = (support(), mirror(), unlinted(), TokenStream::new());
    for (law, model) in laws.filter_map(|law| Some((law, law.terms.model.as_ref()?))) {
        let sides = Sides { model, generics: &expansion.settings.common.generics, owner: &owner };
        let description =
            description(law, &methods, &sides, expansion.settings.start.as_ref().is_some_and(is_function))?;
        let (conditions, aliases, ty) = (&law.conditions, &expansion.scope.aliases, &expansion.scope.ty);
        items.extend(quote! {
            #[cfg(all(test #(, #conditions)*))]
            #unlinted
            const _: () = {
                use #support::probing::*;
                #aliases
                struct __Key;
                impl #mirror::Described<__Key> for #ty {
                    type Model = #model;
                    fn describe(__mirror: &mut #mirror::Mirror) { #description }
                }
                #support::submit! { #mirror::MirroredBlock::new::<#ty, __Key>((::core::file!(), ::core::line!())) }
            };
        });
    }
    Ok(items)
}

fn is_listed(list: &Option<Vec<Ident>>, method: &Method<'_>) -> bool {
    list.iter().flatten().any(|name| name.unraw() == method.name)
}

fn description(law: &Law, methods: &[Method<'_>], sides: &Sides<'_>, has_start: bool) -> Result<TokenStream> {
    let (mut waiting, mut statements) = (Vec::new(), TokenStream::new());
    for (position, method) in methods.iter().enumerate() {
        let (form, name, ident) = (Form::of(method.function)?, &method.name, &method.function.signature.ident);
        let is_constructor = method.signature.receiver == Receiver::None;
        if form.is_some() && method.marker == Some(Marker::Skip) {
            return Err(Error::new(
                ident.span(),
                "a method that is skipped is never called, so it has no use for `#[mirrors]`: remove one of the two",
            ));
        }
        let takes_nothing = method.function.signature.inputs.is_empty();
        let is_wanted = law.terms.only.is_none()
            || is_listed(&law.terms.only, method)
            || (is_constructor && (takes_nothing || form.is_some()));
        let makes_one = method.signature.surely_returns(&sides.owner.name) || method.signature.wraps(&sides.owner.name);
        let is_passed_over = method.is_out() || (is_constructor && (has_start || !makes_one));
        let is_left_out = is_listed(&law.terms.except, method) || !is_wanted;
        if is_left_out || (form.is_none() && is_passed_over) {
            let why = match (is_left_out, makes_one) {
                (true, _) => "the law's `only` or `except` leaves it out",
                (false, true) => "the block has a `start`",
                (false, false) => NOT_RETURNED,
            };
            statements.extend(method.as_unused_start(&quote!(__mirror.plan), why));
            continue;
        }
        // A model seldom has such a constructor, and the law can do without it.
        if is_constructor && form.is_none() && method.signature.makes_up_closures {
            let cfgs = attributes::cfgs(&method.function.attributes);
            statements.extend(quote!(#cfgs { __mirror.plan.omissions.cannot_start(#name, #TAKES_A_CLOSURE); }));
            continue;
        }
        let Err(obstacle) = &method.signature.parameters else {
            waiting.push(Mirrored::new(method, position, form.unwrap_or_default(), sides));
            continue;
        };
        if form.is_some() {
            return Err(uncallable(ident, obstacle));
        }
        let omission = match method.function.signature.safety {
            // No law can call it, so it is named in a warning and needs no `except`.
            Safety::Unsafe(_) => quote!(passes_over),
            _ if is_constructor => quote!(cannot_start),
            _ => quote!(cannot_call),
        };
        let (cfgs, why) = (attributes::cfgs(&method.function.attributes), obstacle.why);
        statements.extend(quote!(#cfgs { __mirror.plan.omissions.#omission(#name, #why); }));
    }
    // The compiler learns the model's type for an id from the function that returns it, so that one comes first.
    let mut done = Vec::new();
    while !waiting.is_empty() {
        let is_ready =
            |at: &usize| waiting.iter().enumerate().all(|(other, it)| other == *at || !waiting[*at].needs(it));
        let next = (0..waiting.len()).find(is_ready).or_else(|| waiting.iter().position(Mirrored::is_a_source));
        let function = waiting.remove(next.unwrap_or(0));
        statements.extend(function.addition(&done));
        done.push(function);
    }
    Ok(statements)
}
