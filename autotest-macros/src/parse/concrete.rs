//! Turns the types of a signature into concrete ones that can be written outside it.

use super::lifetimes::{self, Rewriter, all_static, static_type};
use super::types::{bare, bounds_of, inside, is_parameter, predicates};
use super::{closure, stand_in, tokens};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{GenericParam, Generics, Lifetime, Signature, Type, TypeParamBound, parse_quote};

/// Why a method cannot be called, and the tokens at fault.
pub(crate) struct Obstacle {
    pub span: Span,
    pub why: &'static str,
}

impl Obstacle {
    pub(crate) fn new(tokens: &impl syn::spanned::Spanned, why: &'static str) -> Self {
        Self { span: tokens.span(), why }
    }
}

const GENERIC: &str = "it is generic, and nothing says which type to call it with";
const ASSOCIATED: &str = "one of its types is an associated type that cannot be named from outside";
/// A bound such as `T: Into<Vec<T>>` has no end.
const DEEPEST: usize = 32;

/// What the names of an impl block stand for.
#[derive(Default)]
pub(crate) struct Surroundings {
    pub generics: Generics,
    /// The lifetimes that the type holds on to, which are `'static` in tests.
    pub lifetimes: Vec<Ident>,
    /// They are in scope as aliases.
    pub type_parameters: Vec<Ident>,
    pub associated_types: Vec<(Ident, Type)>,
    /// Under a model, a range has any bounds and a predicate is made up. Other laws keep to what their tokens mean.
    pub is_mirrored: bool,
}

/// Replaces a signature's generics and lifetimes.
pub(crate) struct Concrete<'a> {
    signature: &'a Signature,
    surroundings: &'a Surroundings,
    lasting: Vec<Ident>,
    /// The function's own type parameters, with what stands in for them.
    parameters: Vec<(Ident, Option<Type>)>,
    /// What a call needs to hold, as predicates that compile even where they are false.
    pub bounds: Vec<TokenStream>,
    /// Items that the replaced types refer to.
    pub aliases: Vec<(Ident, TokenStream)>,
    /// Whether anything stands in for a generic closure.
    pub has_closures: bool,
    /// In a return type, `impl Trait` is the function's choice.
    is_output: bool,
    depth: usize,
    obstacle: Option<Obstacle>,
}

impl<'a> Concrete<'a> {
    pub(crate) fn new(signature: &'a Signature, surroundings: &'a Surroundings) -> Self {
        let lasting = [surroundings.lifetimes.clone(), lifetimes::invariant(signature)].concat();
        let own = signature.generics.type_params().filter(|own| !surroundings.type_parameters.contains(&own.ident));
        Self {
            signature,
            surroundings,
            lasting: lifetimes::outliving(lasting, &signature.generics),
            parameters: own
                .map(|own| {
                    (own.ident.clone(), stand_in::for_parameter(&own.ident, signature, surroundings.is_mirrored))
                })
                .collect(),
            bounds: Vec::new(),
            aliases: Vec::new(),
            has_closures: false,
            is_output: false,
            depth: 0,
            obstacle: None,
        }
    }

    /// Settles the function's generic parameters, and gathers their bounds.
    pub(crate) fn generics(&mut self) -> Result<(), Obstacle> {
        for parameter in &self.signature.generics.params {
            let is_open = match parameter {
                GenericParam::Const(own) => !self.surroundings.type_parameters.contains(&own.ident),
                GenericParam::Type(own) => own.attrs.iter().any(|attribute| attribute.path().is_ident("cfg")),
                GenericParam::Lifetime(_) => false,
            };
            if is_open {
                return Err(Obstacle::new(parameter, GENERIC));
            }
        }
        if let Some((name, _)) = self.parameters.iter().find(|own| own.1.is_none()) {
            return Err(Obstacle::new(name, GENERIC));
        }
        for predicate in predicates(&self.signature.generics) {
            // A closure is made to meet its bounds.
            if !self.is_closure(&predicate.bounded_ty) {
                self.require(&predicate.bounded_ty, &predicate.bounds, predicate.lifetimes.as_ref());
            }
        }
        self.obstacle.take().map_or(Ok(()), Err)
    }

    fn is_closure(&self, ty: &Type) -> bool {
        let own = self.parameters.iter().find(|own| is_parameter(ty, &own.0));
        own.is_some_and(|own| closure::call_bound(&bounds_of(&own.0, &self.signature.generics)).is_some())
    }

    fn require<'b>(
        &mut self,
        ty: &Type,
        bounds: impl IntoIterator<Item = &'b TypeParamBound>,
        binder: Option<&syn::BoundLifetimes>,
    ) {
        for bound in bounds {
            let TypeParamBound::Trait(syn::TraitBound { lifetimes, maybe: None, path, .. }) = bound else { continue };
            // The compiler rejects a false bound on a concrete type, unless it is higher-ranked.
            let bound_lifetimes = binder.or(lifetimes.as_ref()).into_iter().flat_map(|binder| &binder.lifetimes);
            let mut predicate = parse_quote!(for<'__any #(, #bound_lifetimes)*> #ty: #path);
            self.visit_where_predicate_mut(&mut predicate);
            let predicate = all_static(&predicate, Rewriter::visit_where_predicate_mut);
            self.bounds.push(quote!(#predicate));
        }
    }

    /// An argument's type. Only its outermost reference, or one directly in an `Option`, stays short-lived.
    pub(crate) fn input(&mut self, ty: &Type) -> Result<Type, Obstacle> {
        let mut ty = self.replaced(ty, false)?;
        let referent = match bare(&ty) {
            Type::Reference(it) if !it.lifetime.as_ref().is_some_and(|lifetime| self.is_lasting(lifetime)) => &it.elem,
            other => other,
        };
        if !closure::is_marker(referent) {
            ty = closure::boxed(&ty).ok_or_else(|| Obstacle::new(&ty, GENERIC))?;
        }
        let lent = |ty: &Type| match bare(ty) {
            Type::Reference(it) if !it.lifetime.as_ref().is_some_and(|lifetime| self.is_lasting(lifetime)) => {
                Some(Type::Reference(syn::TypeReference {
                    lifetime: None,
                    elem: static_type(&it.elem).into(),
                    ..it.clone()
                }))
            }
            _ => None,
        };
        let optional =
            || inside(&ty, &["Option"]).and_then(lent).map(|lent| parse_quote!(::core::option::Option<#lent>));
        Ok(lent(&ty).or_else(optional).unwrap_or_else(|| static_type(bare(&ty))))
    }

    /// The return type, if it can be written down.
    pub(crate) fn output(&mut self, ty: &Type) -> Option<Type> {
        let ty = self.replaced(ty, true).ok()?;
        let (ty, is_faithful) = lifetimes::elided(&ty, &self.lasting, Rewriter::visit_type_mut);
        is_faithful.then_some(ty)
    }

    pub(crate) fn is_lasting(&self, lifetime: &Lifetime) -> bool {
        self.lasting.contains(&lifetime.ident)
    }

    fn replaced(&mut self, ty: &Type, is_output: bool) -> Result<Type, Obstacle> {
        let mut ty = ty.clone();
        self.is_output = is_output;
        self.visit_type_mut(&mut ty);
        self.obstacle.take().map_or(Ok(ty), Err)
    }

    /// What to put in place of `ty`, if anything.
    fn replacement(&mut self, ty: &Type) -> Result<Option<Type>, Obstacle> {
        let generic = || Obstacle::new(ty, GENERIC);
        let path = match ty {
            _ if self.depth > DEEPEST => return Err(generic()),
            Type::ImplTrait(_) if self.is_output => return Err(generic()),
            Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) => {
                let stand_in = stand_in::for_bounds(&Vec::from_iter(bounds.clone()), self.surroundings.is_mirrored)
                    .ok_or_else(generic)?;
                if !closure::is_marker(&stand_in) {
                    self.require(&stand_in, bounds, None);
                }
                return Ok(Some(stand_in));
            }
            Type::Macro(call) => {
                let is_opaque = call.mac.tokens.to_string().contains(['\'', '&'])
                    || self.parameters.iter().any(|own| tokens::mentions(call, &own.0));
                return if is_opaque { Err(Obstacle::new(ty, "a macro hides one of its types")) } else { Ok(None) };
            }
            Type::Path(syn::TypePath { qself: None, path, .. }) => path,
            _ => return Ok(None),
        };
        let (first, rest) = (&path.segments[0].ident, Vec::from_iter(path.segments.iter().skip(1)));
        let found = match (self.parameters.iter().find(|own| own.0 == *first), rest.as_slice()) {
            (Some(own), []) => return own.1.clone().map(Some).ok_or_else(generic),
            (None, [name]) if first == "Self" => {
                self.surroundings.associated_types.iter().find(|it| it.0 == name.ident).map(|it| it.1.clone())
            }
            (None, [name]) if self.surroundings.type_parameters.contains(first) => self.projection(first, name),
            (Some(_), _) => None,
            (None, _) => return Ok(None),
        };
        found.map(Some).ok_or_else(|| Obstacle::new(ty, ASSOCIATED))
    }

    /// `T::Name` resolves only where `T` is a parameter with its bounds, so it gets a generic alias.
    fn projection(&mut self, parameter: &Ident, name: &syn::PathSegment) -> Option<Type> {
        let [outer, own] = [&self.surroundings.generics, &self.signature.generics].map(|it| bounds_of(parameter, it));
        let bounds = [outer, own].concat().into_iter().map(|it| all_static(&it, Rewriter::visit_type_param_bound_mut));
        let (bounds, alias) = (quote!(#(#bounds)+*), format_ident!("__{parameter}{}", name.ident));
        let mut unnameable = self.parameters.iter().map(|own| own.0.clone()).chain([format_ident!("Self")]);
        if !name.arguments.is_none() || unnameable.any(|other| tokens::mentions(&bounds, &other)) {
            return None;
        }
        if self.aliases.iter().all(|known| known.0 != alias) {
            self.aliases.push((alias.clone(), quote!(type #alias<#parameter: #bounds> = #parameter::#name;)));
        }
        Some(parse_quote!(#alias<#parameter>))
    }
}

impl VisitMut for Concrete<'_> {
    // A constant expression, such as an array's length, has types and lifetimes of its own.
    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}

    fn visit_type_mut(&mut self, ty: &mut Type) {
        self.depth += 1;
        match self.replacement(ty) {
            _ if self.obstacle.is_some() => {}
            Err(obstacle) => self.obstacle = Some(obstacle),
            Ok(Some(replacement)) => {
                self.has_closures |= closure::is_stand_in(&replacement);
                *ty = replacement;
                self.visit_type_mut(ty);
            }
            Ok(None) => visit_mut::visit_type_mut(self, ty),
        }
        self.depth -= 1;
    }
}
