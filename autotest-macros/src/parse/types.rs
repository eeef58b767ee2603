//! Questions about how a type is written.

use syn::{GenericArgument, PathArguments, PathSegment, Type, TypeParamBound};

/// The type without parentheses or the invisible groups of `macro_rules`.
pub(crate) fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(syn::TypeGroup { elem, .. }) | Type::Paren(syn::TypeParen { elem, .. }) => bare(elem),
        _ => ty,
    }
}

pub(crate) fn last_segment(ty: &Type) -> Option<&PathSegment> {
    if let Type::Path(path) = bare(ty) { path.path.segments.last() } else { None }
}

pub(crate) fn is_named(ty: &Type, names: &[&str]) -> bool {
    last_segment(ty).is_some_and(|segment| is_one_of(segment, names))
}

/// Whether it is one of the commonest types of the standard library, which is not worth a probe.
pub(crate) fn is_standard(ty: &Type) -> bool {
    const NAMES: [&str; 20] = [
        "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128",
        "usize", "str", "String", "Vec", "Duration",
    ];
    is_named(ty, &NAMES)
}

pub(crate) fn is_one_of(segment: &PathSegment, names: &[&str]) -> bool {
    names.iter().any(|name| segment.ident == name)
}

pub(crate) fn type_arguments(segment: &PathSegment) -> Vec<&Type> {
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return Vec::new() };
    let types = arguments.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) | GenericArgument::AssocType(syn::AssocType { ty, .. }) => Some(ty),
        _ => None,
    });
    types.collect()
}

/// The first type argument of a type that has one of these names.
pub(crate) fn inside<'a>(ty: &'a Type, names: &[&str]) -> Option<&'a Type> {
    type_arguments(last_segment(ty).filter(|segment| is_one_of(segment, names))?).first().copied()
}

/// The type argument of one of our own stand-ins. A type of the user's may have the same name.
pub(crate) fn support_type<'a>(ty: &'a Type, name: &str) -> Option<&'a Type> {
    let Type::Path(path) = bare(ty) else { return None };
    inside(ty, &[name]).filter(|_| path.path.segments.iter().any(|segment| segment.ident == "__support"))
}

pub(crate) fn traits<'a>(
    bounds: impl IntoIterator<Item = &'a TypeParamBound>,
) -> impl Iterator<Item = &'a PathSegment> {
    bounds
        .into_iter()
        .filter_map(|bound| if let TypeParamBound::Trait(bound) = bound { bound.path.segments.last() } else { None })
}

/// Each type that the generics put bounds on, inline or in the `where` clause, with those bounds.
pub(crate) fn predicates(generics: &syn::Generics) -> Vec<syn::PredicateType> {
    let mut all: Vec<syn::WherePredicate> = Vec::new();
    for syn::TypeParam { ident, bounds, .. } in generics.type_params() {
        all.push(syn::parse_quote!(#ident: #bounds));
    }
    for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
        all.push(predicate.clone());
    }
    all.into_iter()
        .filter_map(|predicate| if let syn::WherePredicate::Type(it) = predicate { Some(it) } else { None })
        .collect()
}

/// All the bounds of one type parameter.
pub(crate) fn bounds_of(name: &syn::Ident, generics: &syn::Generics) -> Vec<TypeParamBound> {
    let mut bounds = Vec::new();
    for predicate in predicates(generics) {
        if is_parameter(&predicate.bounded_ty, name) {
            bounds.extend(predicate.bounds);
        }
    }
    bounds
}

pub(crate) fn is_parameter(ty: &Type, name: &syn::Ident) -> bool {
    matches!(bare(ty), Type::Path(path) if path.path.is_ident(name))
}
