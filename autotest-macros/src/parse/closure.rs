//! The type of a closure that is an argument, and the closure that is passed for it.

use super::concrete::Obstacle;
use super::types::{bare, inside, is_named, is_one_of, support_type, traits};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::visit::{self, Visit};
use syn::visit_mut::VisitMut;
use syn::{Lifetime, PathArguments, PathSegment, ReturnType, Type, TypeParamBound, parse_quote};

const CALLS: [&str; 6] = ["Fn", "FnMut", "FnOnce", "AsyncFn", "AsyncFnMut", "AsyncFnOnce"];
/// The other bounds that a made-up closure meets. A box of one meets only the first four.
const MARKERS: [&str; 8] = ["Send", "Sync", "Unpin", "Sized", "Clone", "Copy", "UnwindSafe", "RefUnwindSafe"];
const MARKERS_OF_A_BOX: usize = 4;

/// How a closure hands its answer over.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Delivery {
    Plain,
    Future,
    BoxedFuture,
}

#[derive(Clone)]
pub(crate) struct Closure {
    pub span: Span,
    /// Whether it is an `FnMut`.
    pub may_vary: bool,
    pub inputs: Vec<Type>,
    /// What it gives, once awaited.
    pub answer: Type,
    pub delivery: Delivery,
    is_copy: bool,
}

fn is_call(bound: &PathSegment) -> bool {
    is_one_of(bound, &CALLS) && matches!(bound.arguments, PathArguments::Parenthesized(_))
}

/// The one bound among them that makes the type a closure.
pub(super) fn call_bound<'a>(bounds: impl IntoIterator<Item = &'a TypeParamBound>) -> Option<&'a PathSegment> {
    let mut calls = traits(bounds).filter(|bound| is_call(bound));
    calls.next().filter(|_| calls.next().is_none())
}

pub(super) fn output_of(call: &PathSegment) -> Option<&Type> {
    let PathArguments::Parenthesized(function) = &call.arguments else { return None };
    if let ReturnType::Type(_, output) = &function.output { Some(output) } else { None }
}

/// A type that only marks the place of a closure with these bounds, until it is passed directly or [`boxed`].
pub(super) fn marker(bounds: &[TypeParamBound]) -> Option<Type> {
    call_bound(bounds)?;
    let bounds =
        Vec::from_iter(bounds.iter().filter(|bound| matches!(bound, TypeParamBound::Trait(it) if it.maybe.is_none())));
    let are_known = traits(bounds.iter().copied()).all(|bound| is_call(bound) || is_one_of(bound, &MARKERS));
    are_known.then(|| parse_quote!(::autotest::__support::closures::Marked<dyn #(#bounds)+*>))
}

/// The bounds of a `dyn` type, or of a marker.
fn bounds_in(ty: &Type) -> Option<Vec<TypeParamBound>> {
    let Type::TraitObject(object) = bare(support_type(ty, "Marked").unwrap_or(ty)) else { return None };
    call_bound(&object.bounds).map(|_| Vec::from_iter(object.bounds.clone()))
}

pub(super) fn is_marker(ty: &Type) -> bool {
    support_type(ty, "Marked").is_some()
}

/// Whether it is a marker, or the box of one.
pub(super) fn is_stand_in(ty: &Type) -> bool {
    support_type(ty, "Marked").or(support_type(ty, "Box")).and_then(bounds_in).is_some()
}

/// The type with a box for each marker in it. Unlike a closure, that has a name. `None` if no box meets the bounds.
pub(super) fn boxed(ty: &Type) -> Option<Type> {
    struct Boxer(bool);
    impl VisitMut for Boxer {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            syn::visit_mut::visit_type_mut(self, ty);
            let Some(bounds) = bounds_in(ty).filter(|_| is_marker(ty)) else { return };
            let is_met = |it: &PathSegment| is_one_of(it, &CALLS[..3]) || is_one_of(it, &MARKERS[..MARKERS_OF_A_BOX]);
            self.0 &= traits(&bounds).all(is_met);
            let call = bounds.iter().find(|bound| traits([*bound]).any(is_call));
            let std = quote!(::autotest::__support::std);
            *ty = parse_quote!(#std::boxed::Box<dyn #std::marker::Send + #std::marker::Sync + #call>);
        }
    }
    let (mut ty, mut boxer) = (ty.clone(), Boxer(true));
    boxer.visit_type_mut(&mut ty);
    boxer.0.then_some(ty)
}

/// Whether a type shows a lifetime other than `'static`, or with `at_all` any.
fn borrows(ty: &Type, at_all: bool) -> bool {
    struct Finder(bool, bool);
    impl Visit<'_> for Finder {
        fn visit_type_reference(&mut self, reference: &syn::TypeReference) {
            self.0 |= reference.lifetime.is_none();
            visit::visit_type_reference(self, reference);
        }

        fn visit_lifetime(&mut self, lifetime: &Lifetime) {
            self.0 |= self.1 || lifetime.ident != "static";
        }
    }
    let mut finder = Finder(false, at_all);
    finder.visit_type(ty);
    finder.0
}

/// The type with `to` for each lifetime but `'static`.
fn with_lifetimes(ty: &Type, to: &str) -> Type {
    struct Renamer<'a>(&'a str);
    impl VisitMut for Renamer<'_> {
        // These have lifetimes of their own.
        fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}

        fn visit_trait_bound_mut(&mut self, bound: &mut syn::TraitBound) {
            if bound.lifetimes.is_none() && !bound.path.segments.iter().any(is_call) {
                syn::visit_mut::visit_trait_bound_mut(self, bound);
            }
        }

        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            if lifetime.ident != "static" {
                *lifetime = Lifetime::new(self.0, Span::call_site());
            }
        }
    }
    let mut ty = ty.clone();
    Renamer(to).visit_type_mut(&mut ty);
    ty
}

/// What a future in a pinned box is written to give.
fn in_boxed_future(ty: &Type) -> Option<&Type> {
    let is_pinned = inside(ty, &["Pin"]).and_then(|it| inside(it, &["Box"])).is_some();
    super::signature::future_output(ty).filter(|_| is_pinned || is_named(ty, &["BoxFuture", "LocalBoxFuture"]))
}

impl Closure {
    /// `None` unless the concrete type is a marker, or a `dyn Fn` of any kind.
    pub(crate) fn of(ty: &Type) -> Option<Result<Self, Obstacle>> {
        let bounds = bounds_in(ty)?;
        let call = call_bound(&bounds)?;
        let PathArguments::Parenthesized(function) = &call.arguments else { return None };
        let (name, unit) = (call.ident.to_string(), parse_quote!(()));
        let output = output_of(call).unwrap_or(&unit);
        let (delivery, written) = match (support_type(output, "Eventual"), in_boxed_future(output)) {
            _ if name.starts_with("Async") => (Delivery::Future, output),
            (Some(answer), _) => (Delivery::Future, answer),
            (_, Some(answer)) => (Delivery::BoxedFuture, answer),
            _ => (Delivery::Plain, output),
        };
        if borrows(written, false) {
            return Some(Err(Obstacle::new(written, "its closure returns a borrow, which cannot be made up")));
        }
        // An alias may give something else than its last argument.
        let future = with_lifetimes(output, "'static");
        let answer = match delivery {
            Delivery::BoxedFuture if !is_named(output, &["Pin"]) => {
                parse_quote!(<#future as ::core::future::Future>::Output)
            }
            _ => written.clone(),
        };
        Some(Ok(Self {
            span: call.ident.span(),
            may_vary: name.ends_with("Mut"),
            inputs: function.inputs.iter().map(|input| with_lifetimes(&input.ty, "'_")).collect(),
            answer,
            delivery,
            is_copy: traits(&bounds).any(|bound| bound.ident == "Copy"),
        }))
    }

    /// Whether it is called for what it is given, and not for an answer.
    pub(crate) fn is_visitor(&self) -> bool {
        matches!(bare(&self.answer), Type::Tuple(tuple) if tuple.elems.is_empty())
    }

    /// The `&mut` inputs that a drawn value could be left in, each with its position and what it refers to.
    pub(crate) fn writable(&self) -> impl Iterator<Item = (usize, &Type)> {
        self.inputs.iter().enumerate().filter_map(|(position, input)| match bare(input) {
            Type::Reference(it)
                if it.mutability.is_some() && !borrows(&it.elem, true) && !is_named(&it.elem, &["Cow"]) =>
            {
                Some((position, &*it.elem)).filter(|_| !matches!(bare(&it.elem), Type::TraitObject(_)))
            }
            _ => None,
        })
    }

    /// The closure, given the place of its `DrawnClosure`. With `is_for_a_law`, its calls leave no trace there.
    pub(crate) fn expression(&self, place: &dyn ToTokens, is_for_a_law: bool) -> TokenStream {
        let (support, Self { inputs: types, answer, .. }) = (quote!(::autotest::__support), self);
        let inputs = Vec::from_iter((0..types.len()).map(|position| format_ident!("__input{position}")));
        let responder = match (is_for_a_law, self.is_copy) {
            (true, _) => quote!(afresh),
            (_, true) => quote!(leaked),
            _ => quote!(responder),
        };
        let writes = self.writable().map(|(position, ty)| {
            let (input, overwrite) =
                (&inputs[position], if is_named(ty, &["Self"]) { quote!(overwrite_own) } else { quote!(overwrite) });
            quote!(#support::Tag::of(&*#input).#overwrite(#input, &__response, #position);)
        });
        let eventual = quote!(#support::closures::Eventual::<#answer>::new(__response));
        let output = match self.delivery {
            Delivery::Plain => quote!(__response.answer::<#answer>()),
            Delivery::Future => eventual,
            Delivery::BoxedFuture => quote!(#support::std::boxed::Box::pin(#eventual)),
        };
        quote!({
            let __responder = #support::closures::DrawnClosure::#responder(&#place);
            move |#(#inputs: #types),*| {
                let __response = __responder.ask(&[#(#support::Tag::of(&#inputs).shown(&#inputs)),*]);
                #(#writes)*
                #output
            }
        })
    }
}
