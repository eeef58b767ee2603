//! The types that a generic function is called with, where its bounds suggest one.

use super::tokens;
use super::types::{bare, bounds_of, is_named, is_one_of, is_parameter, predicates, traits, type_arguments};
use proc_macro2::Ident;
use quote::quote;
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
    let (bound, std) = (telling.next().filter(|_| telling.next().is_none())?, quote!(::autotest::__support::std));
    if is_mirrored && let Some(inputs) = inputs_of_predicate(bound) {
        return Some(parse_quote!(::autotest::__support::mirror::Sieve<fn(#inputs)>));
    }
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
    let is_inferred = |it| is_argument_of(&it, &ITERATORS) || (is_mirrored && is_argument_of(&it, &["RangeBounds"]));
    if !tokens::mentions(&signature.inputs, name) && !predicates.iter().any(is_inferred) {
        return None;
    }
    // The `Q` of a map's `K: Borrow<Q>` can be `K`.
    let key = predicates.iter().find(|it| is_argument_of(it, &["Borrow"])).map(|it| it.bounded_ty.clone());
    for_bounds(&bounds_of(name, &signature.generics), is_mirrored).or(key)
}
