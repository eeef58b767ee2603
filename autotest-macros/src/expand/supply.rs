//! The code that draws a value of a type for which the user named no generator.

use super::{closure, support};
use crate::parse::closure::Closure;
use crate::parse::types::{bare, inside, is_named, is_one_of, is_standard, last_segment, type_arguments};
use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;

/// The item of a container that is taken apart where it has no `Generate` as a whole.
fn item(ty: &Type) -> Option<Type> {
    if let Type::Array(array) = bare(ty) {
        return Some((*array.elem).clone());
    }
    let (segment, lists) = (last_segment(ty)?, ["Option", "Vec", "VecDeque", "BTreeSet", "HashSet"]);
    match type_arguments(segment)[..] {
        [item] if is_one_of(segment, &lists) => Some(item.clone()),
        [key, value] if is_one_of(segment, &["BTreeMap", "HashMap"]) => Some(syn::parse_quote!((#key, #value))),
        _ => None,
    }
}

/// What a pointer points at, which may be unsized.
fn pointee(ty: &Type) -> Option<&Type> {
    if let Type::Reference(reference) = bare(ty) { Some(&reference.elem) } else { inside(ty, &["Box", "Rc", "Arc"]) }
}

/// A closure that tries to draw a `ty` that has no `Generate`.
///
/// A name such as `Vec` may be the user's own, so the compiler has the last word on what is a container.
pub(super) fn without_generate(ty: &Type) -> TokenStream {
    let support = support();
    if let Type::Tuple(tuple) = bare(ty) {
        let fields = tuple.elems.iter().map(supply);
        return quote!(|__source| #support::group(__source, |__source| ::core::option::Option::Some((#(#fields?,)*))));
    }
    if let Some(supply) = pointee(ty).and_then(|object| closure::behind(ty, object)) {
        return supply;
    }
    // A reference to a box of a closure is drawn in a second box.
    let holds_a_closure = |inner: &Type| is_named(ty, &["Box"]) && pointee(inner).and_then(Closure::of).is_some();
    let is_sized =
        |inner: &&Type| matches!(bare(inner), Type::Tuple(_)) || item(inner).is_some() || holds_a_closure(inner);
    match (item(ty).or_else(|| pointee(ty).filter(is_sized).cloned()), pointee(ty)) {
        (Some(item), _) => {
            let supply = supply(&item);
            quote!(|__source| #support::Tag::<(#ty, #item)>::new().supply_around(__source, |__source| #supply))
        }
        (None, Some(_)) => quote!(|__source| #support::Tag::<#ty>::new().supply_pointer(__source)),
        (None, None) => quote!(#support::supplied::<#ty>),
    }
}

pub(super) fn supply(ty: &Type) -> TokenStream {
    let (support, otherwise) = (support(), without_generate(ty));
    quote!(#support::Tag::<#ty>::new().supply(__source, #otherwise))
}

/// The types that an earlier result could have, to serve as a `ty` or a part of one.
pub(super) fn wanted(ty: &Type) -> Vec<Type> {
    let parts = match bare(ty) {
        Type::Tuple(tuple) => tuple.elems.iter().cloned().collect(),
        _ => Vec::from_iter(item(ty).or_else(|| pointee(ty).cloned())),
    };
    let mut types = vec![ty.clone()];
    for part in &parts {
        types.append(&mut wanted(part));
    }
    types
}

/// Statements that look for exported blocks of the types that a `ty` is made of.
pub(super) fn imports(ty: &Type) -> TokenStream {
    let is_leaf = |part: &Type| matches!(bare(part), Type::Path(_) | Type::Macro(_)) && wanted(part).len() == 1;
    let (support, leaves) = (support(), wanted(ty).into_iter().filter(|part| is_leaf(part) && !is_standard(part)));
    quote!(#(#support::exports!(#leaves).import();)*)
}
