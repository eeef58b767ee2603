//! What a result holds: values for later arguments, and other values of the type under test.

use super::support;
use crate::parse::types::{bare, inside, is_named, last_segment};
use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;

/// Statements that offer what a returned tuple or `Vec` holds to later arguments.
pub(super) fn offered(payload: &Type) -> Option<TokenStream> {
    let (support, item) = (support(), inside(payload, &["Vec"]));
    let parts: Vec<TokenStream> = match bare(item.unwrap_or(payload)) {
        Type::Tuple(tuple) => (0..tuple.elems.len()).map(syn::Index::from).map(|at| quote!(&__whole.#at)).collect(),
        _ => vec![item.map(|_| quote!(__whole))?],
    };
    let offers = quote!(#(__route.offer(&mut __offered, __context, #parts, #support::Tag::of(#parts).cloning());)*);
    let (whole, offers) = match item {
        Some(item) => (
            quote!(#support::std::vec::Vec<#item>),
            quote!(for __whole in ::core::iter::Iterator::take(__whole.iter(), #support::OFFERED_ITEMS) { #offers }),
        ),
        None => (quote!(#payload), offers),
    };
    (!parts.is_empty()).then(|| {
        quote! {
            if let ::core::option::Option::Some(__whole) = __route.whole::<#whole, _, _>(__context, __shape, &__result) {
                #offers
            }
        }
    })
}

/// Statements that show the law each value of the type called `own` in a result.
pub(super) fn inspected(payload: &Type, own: &str) -> Option<TokenStream> {
    let inspection = inspection(payload, own)?;
    Some(quote! {
        if let ::core::option::Option::Some(__part) = __route.whole::<#payload, _, _>(__context, __shape, &__result) {
            #inspection
        }
    })
}

/// The same for `__part`, a reference to a `ty`.
fn inspection(ty: &Type, own: &str) -> Option<TokenStream> {
    let (item, is_pointer) = match bare(ty) {
        _ if is_named(ty, &["Self", own]) => return Some(quote!(__context.inspect(__part);)),
        Type::Tuple(tuple) => {
            let fields = tuple.elems.iter().enumerate().filter_map(|(at, field)| {
                let (at, inner) = (syn::Index::from(at), inspection(field, own)?);
                Some(quote!({ let __part = &__part.#at; #inner }))
            });
            return Some(fields.collect()).filter(|fields: &TokenStream| !fields.is_empty());
        }
        Type::Array(syn::TypeArray { elem, .. }) | Type::Slice(syn::TypeSlice { elem, .. }) => {
            return inspection(elem, own).map(|inner| quote!(for __part in __part { #inner }));
        }
        _ => (inside(ty, &["Option", "Vec", "VecDeque", "Box", "Rc", "Arc"])?, is_named(ty, &["Box", "Rc", "Arc"])),
    };
    let (support, inner, name) = (support(), inspection(item, own)?, &last_segment(ty)?.ident);
    let module = match name.to_string().as_str() {
        "Option" => quote!(option),
        "Vec" => quote!(vec),
        "VecDeque" => quote!(collections),
        "Box" => quote!(boxed),
        "Rc" => quote!(rc),
        _ => quote!(sync),
    };
    let parts = if is_pointer { quote!([&**__part]) } else { quote!(__part.iter()) };
    // The user may have another type of that name.
    Some(quote! {
        if let ::core::option::Option::Some(__part) = <dyn ::core::any::Any>::downcast_ref::<#support::std::#module::#name<#item>>(__part) {
            ::core::iter::Iterator::for_each(::core::iter::IntoIterator::into_iter(#parts), |__part| { #inner });
        }
    })
}
