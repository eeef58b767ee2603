//! Finds the `Result` in what a function returns.

use super::tokens::mentions;
use syn::visit_mut::{self, VisitMut};
use syn::{
    GenericArgument, Generics, ImplItemFn, Lifetime, PathArguments, PathSegment, ReturnType, Signature, Type,
    TypeParamBound, parse_quote,
};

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

/// What the name of a type says about its being a `Result`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Naming {
    Result,
    /// As `StoreResult<T>` does.
    EndsInResult,
    Unknown,
    /// It is one of the standard types.
    OtherType,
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

    pub(super) fn naming(&self) -> Naming {
        let Some(last) = last_segment(&self.result) else { return Naming::Unknown };
        match last.ident.to_string().as_str() {
            "Result" => Naming::Result,
            name if name.ends_with("Result") && last_type(last).is_some() => Naming::EndsInResult,
            "Self" | "Option" | "Vec" | "String" | "Box" | "Rc" | "Arc" | "bool" | "char" | "f32" | "f64" => {
                Naming::OtherType
            }
            "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => Naming::OtherType,
            "i8" | "i16" | "i32" | "i64" | "i128" | "isize" => Naming::OtherType,
            _ => Naming::Unknown,
        }
    }

    /// The type of the `method`'s error, if the other methods of its block can name it.
    pub(super) fn error_type(&self, method: &ImplItemFn) -> Option<Box<Type>> {
        let generics = &method.sig.generics;
        let is_its_own = |ty: &Type| {
            mentions(ty, "_")
                || generics.type_params().any(|it| mentions(ty, &it.ident.to_string()))
                || generics.const_params().any(|it| mentions(ty, &it.ident.to_string()))
        };
        let mut result = bare(&self.result).clone();
        if is_its_own(&result) {
            *value_type(&mut result)? = parse_quote!(());
        }
        if is_its_own(&result) || method.attrs.iter().any(|attribute| attribute.path().is_ident("cfg")) {
            return None;
        }
        Elide(generics).visit_type_mut(&mut result);
        Some(parse_quote!(<#result as ::autotest::__support::Fallible>::Error))
    }
}

/// Leaves these lifetimes to be inferred.
struct Elide<'a>(&'a Generics);

impl VisitMut for Elide<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if self.0.lifetimes().any(|declared| declared.lifetime.ident == lifetime.ident) {
            *lifetime = parse_quote!('_);
        }
    }
}

/// The first type among the arguments of a `Result`.
fn value_type(result: &mut Type) -> Option<&mut Type> {
    let Type::Path(named) = result else { return None };
    let PathArguments::AngleBracketed(list) = &mut named.path.segments.last_mut()?.arguments else { return None };
    list.args.iter_mut().find_map(|it| if let GenericArgument::Type(ty) = it { Some(ty) } else { None })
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
