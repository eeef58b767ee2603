//! Turns the types of a signature into concrete ones that can be written outside it.

use super::tokens;
use proc_macro2::{Ident, Span};
use syn::visit_mut::{self, VisitMut};
use syn::{
    GenericArgument, GenericParam, Lifetime, PathArguments, PathSegment, Signature, Type, TypeParamBound,
    WherePredicate, parse_quote,
};

/// Why a method cannot be called, and the tokens at fault.
pub(crate) struct Obstacle {
    pub span: Span,
    pub why: &'static str,
}

impl Obstacle {
    pub(crate) fn at<T>(tokens: &impl syn::spanned::Spanned, why: &'static str) -> Result<T, Self> {
        Err(Self { span: tokens.span(), why })
    }
}

const GENERIC: &str = "it is generic, and nothing says which type to call it with";
/// Bounds that the stand-ins for `impl Into<_>` and the like, and the usual type arguments, all meet.
const HARMLESS: [&str; 7] = ["Send", "Sync", "Sized", "Unpin", "Clone", "Debug", "PartialEq"];

/// What the names of an impl block stand for.
#[derive(Default, Clone)]
pub(crate) struct Surroundings {
    pub lifetimes: Vec<Ident>,
    /// They are in scope as aliases.
    pub type_parameters: Vec<Ident>,
    pub associated_types: Vec<(Ident, Type)>,
}

/// Replaces a signature's generics and lifetimes.
pub(crate) struct Concrete<'a> {
    surroundings: &'a Surroundings,
    /// The function's own type parameters, with their bounds.
    parameters: Vec<(Ident, Vec<TypeParamBound>)>,
    /// In a return type, `impl Trait` is the function's choice, and a short lifetime stays short.
    is_output: bool,
    depth: usize,
    obstacle: Option<Obstacle>,
}

/// The type arguments of the last segment of a path.
pub(crate) fn type_arguments(segment: &PathSegment) -> Vec<&Type> {
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return Vec::new() };
    let types = arguments.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) | GenericArgument::AssocType(syn::AssocType { ty, .. }) => Some(ty),
        _ => None,
    });
    types.collect()
}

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
    last_segment(ty).is_some_and(|segment| names.iter().any(|name| segment.ident == name))
}

pub(crate) fn traits<'a>(
    bounds: impl IntoIterator<Item = &'a TypeParamBound>,
) -> impl Iterator<Item = &'a PathSegment> {
    bounds
        .into_iter()
        .filter_map(|bound| if let TypeParamBound::Trait(bound) = bound { bound.path.segments.last() } else { None })
}

fn is_harmless(bound: &PathSegment) -> bool {
    HARMLESS.iter().any(|name| bound.ident == name)
}

/// A type that meets the bounds.
fn stand_in(bounds: &[TypeParamBound]) -> Option<Type> {
    let mut telling = traits(bounds).filter(|bound| !is_harmless(bound));
    let bound = telling.next().filter(|_| telling.next().is_none())?;
    Some(match (bound.ident.to_string().as_str(), type_arguments(bound).first().copied().map(bare)) {
        ("ToString" | "Display", _) => parse_quote!(::std::string::String),
        ("AsRef" | "Borrow", Some(text)) if is_named(text, &["str"]) => parse_quote!(::std::string::String),
        ("AsRef" | "Borrow", Some(Type::Slice(syn::TypeSlice { elem, .. }))) => parse_quote!(::std::vec::Vec<#elem>),
        ("AsRef" | "Borrow", Some(path)) if is_named(path, &["Path", "OsStr"]) => {
            parse_quote!(<#path as ::std::borrow::ToOwned>::Owned)
        }
        ("Into" | "Borrow", Some(target)) => target.clone(),
        ("IntoIterator", Some(item)) => parse_quote!(::std::vec::Vec<#item>),
        ("Iterator" | "ExactSizeIterator" | "DoubleEndedIterator", Some(item)) => {
            parse_quote!(::std::vec::IntoIter<#item>)
        }
        ("RangeBounds", Some(index)) => parse_quote!(::core::ops::Range<#index>),
        _ => return None,
    })
}

impl<'a> Concrete<'a> {
    /// The parameters in `given` have been named by the user. With `trusted`, so has the method, and its bounds are their affair.
    pub(crate) fn new(
        signature: &Signature,
        surroundings: &'a Surroundings,
        trusted: bool,
    ) -> (Self, Option<Obstacle>) {
        let (mut parameters, mut obstacle) = (Vec::<(Ident, Vec<TypeParamBound>)>::new(), None);
        for parameter in &signature.generics.params {
            match parameter {
                GenericParam::Type(syn::TypeParam { ident, .. })
                | GenericParam::Const(syn::ConstParam { ident, .. })
                    if surroundings.type_parameters.contains(ident) => {}
                GenericParam::Type(parameter) => {
                    parameters.push((parameter.ident.clone(), parameter.bounds.iter().cloned().collect()))
                }
                GenericParam::Const(parameter) => obstacle = Obstacle::at::<()>(parameter, GENERIC).err(),
                GenericParam::Lifetime(_) => {}
            }
        }
        for predicate in signature.generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            let WherePredicate::Type(predicate) = predicate else { continue };
            let bounded = &predicate.bounded_ty;
            if let Some(own) =
                parameters.iter_mut().find(|own| matches!(bounded, Type::Path(path) if path.path.is_ident(&own.0)))
            {
                own.1.extend(predicate.bounds.iter().cloned());
            } else if parameters.iter().any(|own| tokens::mentions(predicate, &own.0)) {
                obstacle = Obstacle::at::<()>(predicate, GENERIC).err();
            } else if !trusted && !traits(&predicate.bounds).all(is_harmless) {
                obstacle = Obstacle::at::<()>(
                    predicate,
                    "its `where` clause may not hold. If it does, mark it `#[autotest(operation)]`",
                )
                .err();
            }
        }
        let is_inferred = |name: &Ident| {
            tokens::mentions(&signature.inputs, name)
                || parameters.iter().any(|other| other.1.iter().any(|bound| tokens::mentions(bound, name)))
        };
        let unused = parameters
            .iter()
            .find(|own| !is_inferred(&own.0))
            .and_then(|own| Obstacle::at::<()>(&own.0, GENERIC).err());
        (Self { surroundings, parameters, is_output: false, depth: 0, obstacle: None }, obstacle.or(unused))
    }

    /// An argument's type. Only its outermost reference, or one directly in an `Option`, stays short-lived.
    pub(crate) fn input(&mut self, ty: &Type) -> Result<Type, Obstacle> {
        let mut ty = bare(ty).clone();
        self.is_output = false;
        let is_optional = is_named(&ty, &["Option"]);
        let outermost = match &mut ty {
            Type::Path(path) if is_optional => {
                match path.path.segments.last_mut().map(|segment| &mut segment.arguments) {
                    Some(PathArguments::AngleBracketed(arguments)) => match arguments.args.first_mut() {
                        Some(GenericArgument::Type(inner)) => Some(inner),
                        _ => None,
                    },
                    _ => None,
                }
            }
            other => Some(other),
        };
        match outermost {
            Some(Type::Reference(reference))
                if !reference.lifetime.as_ref().is_some_and(|lifetime| self.is_static(lifetime)) =>
            {
                reference.lifetime = None;
                self.visit_type_mut(&mut reference.elem);
            }
            _ => self.visit_type_mut(&mut ty),
        }
        self.obstacle.take().map_or(Ok(ty), Err)
    }

    /// The return type, if it can be written down.
    pub(crate) fn output(&mut self, ty: &Type) -> Option<Type> {
        let mut ty = ty.clone();
        self.is_output = true;
        self.visit_type_mut(&mut ty);
        self.obstacle.take().is_none().then_some(ty)
    }

    pub(crate) fn is_static(&self, lifetime: &Lifetime) -> bool {
        lifetime.ident == "static" || self.surroundings.lifetimes.contains(&lifetime.ident)
    }

    /// What to put in place of `ty`, if anything.
    fn replacement(&self, ty: &Type) -> Result<Option<Type>, Obstacle> {
        let standing_in =
            |bounds: &[TypeParamBound]| stand_in(bounds).map_or_else(|| Obstacle::at(ty, GENERIC), |ty| Ok(Some(ty)));
        let path = match ty {
            Type::ImplTrait(_) if self.is_output => return Obstacle::at(ty, GENERIC),
            Type::ImplTrait(bounds) => return standing_in(&bounds.bounds.iter().cloned().collect::<Vec<_>>()),
            Type::Path(syn::TypePath { qself: None, path, .. }) => path,
            _ => return Ok(None),
        };
        let (first, second) = (&path.segments[0].ident, path.segments.get(1).map(|segment| &segment.ident));
        match (self.parameters.iter().find(|own| own.0 == *first), second) {
            (Some(own), None) => standing_in(&own.1),
            (own, Some(second))
                if own.is_some() || first == "Self" || self.surroundings.type_parameters.contains(first) =>
            {
                let defined =
                    self.surroundings.associated_types.iter().find(|defined| first == "Self" && defined.0 == *second);
                let why =
                    "one of its types is an associated type, which cannot be named from outside. Write the type itself";
                defined
                    .filter(|_| path.segments.len() == 2)
                    .map_or_else(|| Obstacle::at(ty, why), |defined| Ok(Some(defined.1.clone())))
            }
            _ => Ok(None),
        }
    }
}

impl VisitMut for Concrete<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        self.depth += 1;
        match if self.depth > 32 { Obstacle::at(ty, GENERIC) } else { self.replacement(ty) } {
            Err(obstacle) => self.obstacle = Some(obstacle),
            Ok(Some(replacement)) => {
                *ty = replacement;
                self.visit_type_mut(ty);
            }
            // The lifetimes of a function pointer are its own.
            Ok(None) if matches!(ty, Type::FnPtr(_)) => {}
            Ok(None) => visit_mut::visit_type_mut(self, ty),
        }
        self.depth -= 1;
    }

    fn visit_parenthesized_generic_arguments_mut(&mut self, _: &mut syn::ParenthesizedGenericArguments) {}

    fn visit_bound_lifetimes_mut(&mut self, _: &mut syn::BoundLifetimes) {}

    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        reference.lifetime.get_or_insert_with(|| Lifetime::new("'_", Span::call_site()));
        visit_mut::visit_type_reference_mut(self, reference);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        *lifetime = Lifetime::new(
            if self.is_output && !self.is_static(lifetime) { "'_" } else { "'static" },
            Span::call_site(),
        );
    }
}

/// The type of an impl block, with every lifetime `'static`.
pub(crate) fn with_static_lifetimes<T: Clone>(value: &T, visit: impl FnOnce(&mut Concrete<'_>, &mut T)) -> T {
    let (surroundings, mut value) = (Surroundings::default(), value.clone());
    visit(
        &mut Concrete {
            surroundings: &surroundings,
            parameters: Vec::new(),
            is_output: false,
            depth: 0,
            obstacle: None,
        },
        &mut value,
    );
    value
}
