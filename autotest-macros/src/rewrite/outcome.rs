//! Finds the `Result` in what a function returns.

use syn::visit_mut::{self, VisitMut};
use syn::{GenericArgument, PathArguments, PathSegment, ReturnType, Signature, Type, TypeParamBound, parse_quote};

/// How a function hands over its result.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Delivery {
    Direct,
    Async,
    /// `-> impl Future<Output = …>`
    Future,
    /// `-> Pin<Box<dyn Future<Output = …>>>`, or an alias such as `BoxFuture<'a, …>`.
    BoxedFuture,
}

/// What a call gives in the end.
pub(super) struct Outcome {
    pub delivery: Delivery,
    /// Its type, as a `let` can name it.
    pub result: Type,
}

impl Outcome {
    /// `None` where the syntax shows that it is no `Result`. Any name may be an alias of one.
    pub(super) fn of(signature: &Signature) -> Option<Self> {
        let ReturnType::Type(_, returned) = &signature.output else { return None };
        let (delivery, result) = match (bare(returned), future_output(returned)) {
            _ if signature.asyncness.is_some() => (Delivery::Async, &**returned),
            (Type::ImplTrait(_), Some(output)) => (Delivery::Future, output),
            (_, Some(output)) => (Delivery::BoxedFuture, output),
            (_, None) => (Delivery::Direct, &**returned),
        };
        matches!(bare(result), Type::Path(_) | Type::Macro(_)).then(|| Self { delivery, result: nameable(result) })
    }

    /// Whether its name says that it is a `Result`. A `StoreResult<T>` is one, but a `SearchResult` may be a struct.
    pub(super) fn is_named_result(&self) -> bool {
        last_segment(&self.result).is_some_and(|last| {
            last.ident == "Result" || (last.ident.to_string().ends_with("Result") && last_type(last).is_some())
        })
    }
}

/// The type with `_` for each `impl Trait`.
pub(super) fn nameable(ty: &Type) -> Type {
    struct Infer;
    impl VisitMut for Infer {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            match ty {
                Type::ImplTrait(_) => *ty = parse_quote!(_),
                _ => visit_mut::visit_type_mut(self, ty),
            }
        }
    }
    let mut ty = ty.clone();
    Infer.visit_type_mut(&mut ty);
    ty
}

fn future_output(ty: &Type) -> Option<&Type> {
    match bare(ty) {
        Type::ImplTrait(opaque) => opaque.bounds.iter().find_map(bound_output),
        Type::TraitObject(object) => object.bounds.iter().find_map(bound_output),
        named => {
            let last = last_segment(named)?;
            match last.ident.to_string().as_str() {
                "Pin" | "Box" => future_output(last_type(last)?),
                "BoxFuture" | "LocalBoxFuture" | "BoxedFuture" => last_type(last),
                _ => None,
            }
        }
    }
}

fn bound_output(bound: &TypeParamBound) -> Option<&Type> {
    let TypeParamBound::Trait(bound) = bound else { return None };
    arguments(bound.path.segments.last().filter(|last| last.ident == "Future")?).find_map(|argument| match argument {
        GenericArgument::AssocType(output) => Some(&output.ty),
        _ => None,
    })
}

fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(inner) => bare(&inner.elem),
        Type::Paren(inner) => bare(&inner.elem),
        _ => ty,
    }
}

fn last_segment(ty: &Type) -> Option<&PathSegment> {
    if let Type::Path(named) = bare(ty) { named.path.segments.last() } else { None }
}

fn last_type(segment: &PathSegment) -> Option<&Type> {
    arguments(segment).filter_map(|it| if let GenericArgument::Type(ty) = it { Some(ty) } else { None }).last()
}

fn arguments(segment: &PathSegment) -> impl Iterator<Item = &GenericArgument> {
    let list = if let PathArguments::AngleBracketed(list) = &segment.arguments { Some(&list.args) } else { None };
    list.into_iter().flatten()
}
