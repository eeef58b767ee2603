//! Rewrites lifetimes, so that a type can be written outside the item that declares them.

use super::types::is_one_of;
use proc_macro2::{Ident, Span};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Generics, Lifetime, Type, WherePredicate};

/// Makes each lifetime `'static`, or else `'_`.
#[derive(Default)]
pub(crate) struct Rewriter<'a> {
    /// The lifetimes that become `'static`. Without a list, all do.
    lasting: Option<&'a [Ident]>,
    /// Those that a `for<'a>` declares, which stay.
    bound: Vec<Ident>,
    /// Inside `fn(…)` and `Fn(…)`, an elided lifetime belongs to the function.
    is_in_function: bool,
    /// A short lifetime stood where `'_` means something else.
    is_lost: bool,
}

/// A copy with every lifetime `'static`.
pub(crate) fn all_static<T: Clone>(value: &T, visit: fn(&mut Rewriter<'static>, &mut T)) -> T {
    let mut value = value.clone();
    visit(&mut Rewriter::default(), &mut value);
    value
}

pub(crate) fn static_type(ty: &Type) -> Type {
    all_static(ty, Rewriter::visit_type_mut)
}

/// A copy in which all but the `lasting` lifetimes are `'_`, and whether it still means the same.
pub(crate) fn elided<'a, T: Clone>(value: &T, lasting: &'a [Ident], visit: fn(&mut Rewriter<'a>, &mut T)) -> (T, bool) {
    let (mut value, mut rewriter) = (value.clone(), Rewriter { lasting: Some(lasting), ..Rewriter::default() });
    visit(&mut rewriter, &mut value);
    (value, !rewriter.is_lost)
}

impl Rewriter<'_> {
    fn in_function(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_in_function, true);
        visit(self);
        self.is_in_function = outer;
    }
}

impl VisitMut for Rewriter<'_> {
    // A constant expression, such as an array's length, has types and lifetimes of its own.
    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}

    fn visit_type_fn_ptr_mut(&mut self, function: &mut syn::TypeFnPtr) {
        self.in_function(|this| visit_mut::visit_type_fn_ptr_mut(this, function));
    }

    fn visit_parenthesized_generic_arguments_mut(&mut self, function: &mut syn::ParenthesizedGenericArguments) {
        self.in_function(|this| visit_mut::visit_parenthesized_generic_arguments_mut(this, function));
    }

    fn visit_lifetime_param_mut(&mut self, parameter: &mut syn::LifetimeParam) {
        self.bound.push(parameter.lifetime.ident.clone());
    }

    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        reference.lifetime.get_or_insert_with(|| Lifetime::new("'_", Span::call_site()));
        visit_mut::visit_type_reference_mut(self, reference);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if self.bound.contains(&lifetime.ident) || (self.is_in_function && lifetime.ident == "_") {
            return;
        }
        let is_lasting = lifetime.ident == "static" || self.lasting.is_none_or(|all| all.contains(&lifetime.ident));
        self.is_lost |= self.is_in_function && !is_lasting;
        *lifetime = Lifetime::new(if is_lasting { "'static" } else { "'_" }, Span::call_site());
    }
}

/// The `known` lifetimes, `'static`, and those that the generics say outlive one of them.
pub(crate) fn outliving(mut known: Vec<Ident>, generics: &Generics) -> Vec<Ident> {
    known.push(Ident::new("static", Span::call_site()));
    let mut all: Vec<_> = generics.lifetimes().map(|it| (&it.lifetime.ident, &it.bounds)).collect();
    for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
        if let WherePredicate::Lifetime(it) = predicate {
            all.push((&it.lifetime.ident, &it.bounds));
        }
    }
    while let Some((longer, _)) =
        all.iter().find(|(longer, bounds)| !known.contains(longer) && bounds.iter().any(|it| known.contains(&it.ident)))
    {
        known.push((*longer).clone());
    }
    known
}

/// The lifetimes in a signature's arguments that the compiler may be unable to shorten.
///
/// A drawn value borrows nothing, so there they are `'static`, and then they are so wherever else they stand.
pub(super) fn invariant(signature: &syn::Signature) -> Vec<Ident> {
    const COVARIANT: [&str; 7] = ["Option", "Vec", "Box", "Cow", "Into", "IntoIterator", "Iterator"];
    #[derive(Default)]
    struct Finder {
        depth: usize,
        found: Vec<Ident>,
    }
    impl Finder {
        fn nested(&mut self, is_invariant: bool, visit: impl FnOnce(&mut Self)) {
            self.depth += usize::from(is_invariant);
            visit(self);
            self.depth -= usize::from(is_invariant);
        }
    }
    impl Visit<'_> for Finder {
        fn visit_path_segment(&mut self, segment: &syn::PathSegment) {
            self.nested(!is_one_of(segment, &COVARIANT), |this| visit::visit_path_segment(this, segment));
        }

        fn visit_type_fn_ptr(&mut self, function: &syn::TypeFnPtr) {
            self.nested(true, |this| visit::visit_type_fn_ptr(this, function));
        }

        fn visit_type_reference(&mut self, reference: &syn::TypeReference) {
            reference.lifetime.iter().for_each(|lifetime| self.visit_lifetime(lifetime));
            self.nested(reference.mutability.is_some(), |this| this.visit_type(&reference.elem));
        }

        fn visit_lifetime(&mut self, lifetime: &Lifetime) {
            self.found.extend((self.depth > 0 && lifetime.ident != "_").then(|| lifetime.ident.clone()));
        }
    }
    let mut finder = Finder::default();
    signature.inputs.iter().for_each(|input| finder.visit_fn_arg(input));
    finder.visit_generics(&signature.generics);
    finder.found
}
