//! The types that a generic function is called with, where its bounds suggest one.

use super::types::{bare, bounds_of, is_named, is_one_of, is_parameter, predicates, traits, type_arguments};
use super::{closure, tokens};
use proc_macro2::Ident;
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::{Signature, Type, TypeParamBound, parse_quote};

/// Bounds that many types meet, so that they suggest none.
const COMMON: [&str; 13] = [
    "Send",
    "Sync",
    "Sized",
    "Unpin",
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "PartialEq",
    "Eq",
    "PartialOrd",
    "Ord",
    "Hash",
];
const ITERATORS: [&str; 4] = ["IntoIterator", "Iterator", "ExactSizeIterator", "DoubleEndedIterator"];

pub(super) fn for_bounds(bounds: &[TypeParamBound], is_mirrored: bool) -> Option<Type> {
    let mut telling = traits(bounds).filter(|bound| !is_one_of(bound, &COMMON));
    let (bound, std) = (telling.next().filter(|_| telling.next().is_none()), quote!(::autotest::__support::std));
    if is_mirrored && let Some(inputs) = bound.and_then(inputs_of_predicate) {
        return Some(parse_quote!(::autotest::__support::mirror::Sieve<fn(#inputs)>));
    }
    if closure::call_bound(bounds).is_some() {
        return closure::marker(bounds);
    }
    let bound = bound?;
    Some(match (bound.ident.to_string().as_str(), type_arguments(bound).first().copied().map(bare)) {
        ("ToString" | "Display", _) => parse_quote!(#std::string::String),
        ("AsRef" | "Borrow", Some(text)) if is_named(text, &["str"]) => parse_quote!(#std::string::String),
        ("AsRef" | "Borrow", Some(Type::Slice(syn::TypeSlice { elem, .. }))) => parse_quote!(#std::vec::Vec<#elem>),
        ("AsRef", Some(path)) if is_named(path, &["Path"]) => parse_quote!(#std::path::PathBuf),
        ("AsRef", Some(text)) if is_named(text, &["OsStr"]) => parse_quote!(#std::ffi::OsString),
        // The target may be unsized.
        ("AsRef" | "Borrow", Some(target)) => parse_quote!(#std::boxed::Box<#target>),
        ("Into", Some(target)) => target.clone(),
        ("IntoIterator", Some(item)) => parse_quote!(#std::vec::Vec<#item>),
        (_, Some(item)) if is_one_of(bound, &ITERATORS) => parse_quote!(#std::vec::IntoIter<#item>),
        ("RangeBounds", Some(index)) if is_mirrored => parse_quote!(::autotest::__support::mirror::AnyRange<#index>),
        ("RangeBounds", Some(index)) => parse_quote!(::core::ops::Range<#index>),
        _ => return None,
    })
}

/// The parameters of a bound such as `FnMut(&T) -> bool`.
fn inputs_of_predicate(bound: &syn::PathSegment) -> Option<proc_macro2::TokenStream> {
    let syn::PathArguments::Parenthesized(function) = &bound.arguments else { return None };
    let syn::ReturnType::Type(_, output) = &function.output else { return None };
    let inputs = &function.inputs;
    (is_named(output, &["bool"]) && !inputs.is_empty()).then(|| quote!(#inputs))
}

/// `None` also where the compiler could not infer the parameter from the arguments.
pub(super) fn for_parameter(name: &Ident, signature: &Signature, is_mirrored: bool) -> Option<Type> {
    let predicates = predicates(&signature.generics);
    let is_argument_of = |predicate: &&syn::PredicateType, names: &[&str]| {
        let mut arguments = traits(&predicate.bounds).filter(|bound| is_one_of(bound, names)).flat_map(type_arguments);
        arguments.any(
            |argument| if names == ITERATORS { tokens::mentions(argument, name) } else { is_parameter(argument, name) },
        )
    };
    let bounds = bounds_of(name, &signature.generics);
    let is_inferred = |it| is_argument_of(&it, &ITERATORS) || (is_mirrored && is_argument_of(&it, &["RangeBounds"]));
    let is_answered = is_answered(name, signature);
    if !is_answered && !tokens::mentions(&signature.inputs, name) && !predicates.iter().any(is_inferred) {
        return None;
    }
    // The `Q` of a map's `K: Borrow<Q>` can be `K`.
    let key = predicates.iter().find(|it| is_argument_of(it, &["Borrow"])).map(|it| it.bounded_ty.clone());
    match for_bounds(&bounds, is_mirrored) {
        Some(marker) if closure::is_marker(&marker) => for_closure(name, signature).filter(|_| !is_answered),
        stand_in => stand_in.or(key).or_else(|| is_answered.then(|| for_answer(&bounds))),
    }
}

/// A marker if the signature names the closure once, and otherwise a box, as two closures never have one type.
fn for_closure(name: &Ident, signature: &Signature) -> Option<Type> {
    let (mut bounds, predicates) = (Vec::new(), predicates(&signature.generics));
    for predicate in &predicates {
        if !is_parameter(&predicate.bounded_ty, name) {
            if tokens::mentions(predicate, name) {
                return None;
            }
            continue;
        }
        for mut bound in predicate.bounds.clone() {
            if closure::call_bound([&bound]).is_some()
                && let TypeParamBound::Trait(bound) = &mut bound
            {
                bound.lifetimes = bound.lifetimes.take().or(predicate.lifetimes.clone());
            }
            bounds.push(bound);
        }
    }
    let (marker, Signature { inputs, output, .. }) = (closure::marker(&bounds)?, signature);
    let types = inputs.iter().filter_map(|input| if let syn::FnArg::Typed(it) = input { Some(&it.ty) } else { None });
    let mentions = tokens::identifiers(&quote!(#(#types)* #output)).into_iter().filter(|found| found.0 == *name);
    if mentions.count() == 1 { Some(marker) } else { closure::boxed(&marker) }
}

/// Whether the type parameter stands in what a closure among the arguments returns, or in what that gives when awaited.
fn is_answered(name: &Ident, signature: &Signature) -> bool {
    #[derive(Default)]
    struct Outputs(Vec<Type>);
    impl Visit<'_> for Outputs {
        fn visit_type_param_bound(&mut self, bound: &TypeParamBound) {
            self.0.extend(closure::call_bound([bound]).and_then(closure::output_of).cloned());
            visit::visit_type_param_bound(self, bound);
        }
    }
    let mut outputs = Outputs::default();
    signature.inputs.iter().for_each(|input| outputs.visit_fn_arg(input));
    outputs.visit_generics(&signature.generics);
    let is_awaited = |it: &syn::PredicateType| {
        let gives_it = awaited(&it.bounds).is_some_and(|output| tokens::mentions(output, name));
        gives_it
            && outputs.0.iter().any(|output| quote!(#output).to_string() == it.bounded_ty.to_token_stream().to_string())
    };
    outputs.0.iter().any(|output| tokens::mentions(output, name))
        || predicates(&signature.generics).iter().any(is_awaited)
}

/// What a type with these bounds gives, if they make it a future.
fn awaited<'a>(bounds: impl IntoIterator<Item = &'a TypeParamBound>) -> Option<&'a Type> {
    type_arguments(traits(bounds).find(|bound| is_one_of(bound, &["Future", "IntoFuture"]))?).pop()
}

/// The caller of a function chooses what its closure returns, so any type will do that meets the bounds.
fn for_answer(bounds: &[TypeParamBound]) -> Type {
    let closures = quote!(::autotest::__support::closures);
    match awaited(bounds) {
        Some(output) => parse_quote!(#closures::Eventual<#output>),
        _ if traits(bounds).any(|bound| bound.ident.to_string().ends_with("Error")) => {
            parse_quote!(#closures::SomeError)
        }
        _ => parse_quote!(::core::primitive::i32),
    }
}
