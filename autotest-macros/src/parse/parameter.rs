//! One parameter: the value that is drawn for it, and how that is handed over.

use super::closure::{self, Closure};
use super::concrete::Obstacle;
use super::types::{bare, inside, is_named, support_type};
use super::{pattern, tokens};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, Pat, Type, parse_quote};

/// How the drawn value becomes the argument.
#[derive(Clone)]
pub(crate) enum Passing {
    Move,
    /// A closure with these parameters, which asks it of the last.
    Ask(Vec<Type>),
    /// A closure that asks it for its answers, or with `is_mut` a reference to one.
    Call {
        closure: Box<Closure>,
        is_mut: Option<bool>,
    },
    /// A reference to it, or to what it points at.
    Lend {
        is_mut: bool,
        through_pointer: bool,
    },
    /// The same inside an `Option`.
    LendOptional {
        is_mut: bool,
        through_pointer: bool,
    },
}

pub(crate) struct Parameter {
    pub name: String,
    pub pat: Pat,
    pub with: Option<Expr>,
    /// The type of the drawn value, which borrows nothing.
    pub owned: Type,
    /// What the value is a box of, where the signature has a reference to a type that may be unsized.
    pub boxed: Option<Type>,
    pub passing: Passing,
}

/// What to draw for a reference to `referent`, and whether that points at it.
fn lender(referent: &Type, has_generator: bool) -> Result<(Type, bool), Obstacle> {
    let std = quote!(::autotest::__support::std);
    Ok(match bare(referent) {
        Type::TraitObject(_) if !has_generator => {
            return Err(Obstacle::new(referent, "nothing makes a `dyn` argument"));
        }
        Type::Slice(syn::TypeSlice { elem, .. }) => (parse_quote!(#std::vec::Vec<#elem>), true),
        text if is_named(text, &["str"]) => (parse_quote!(#std::string::String), true),
        // The owned form coerces to it.
        path if has_generator && is_named(path, &["Path", "OsStr", "CStr"]) => {
            (parse_quote!(<#path as #std::borrow::ToOwned>::Owned), false)
        }
        other if has_generator && !matches!(other, Type::TraitObject(_)) => (other.clone(), false),
        other => (parse_quote!(#std::boxed::Box<#other>), true),
    })
}

/// The parameters of the predicate that this type stands in for, if it does.
fn sieve_inputs(ty: &Type) -> Option<Vec<Type>> {
    let Type::FnPtr(function) = support_type(ty, "Sieve")? else { return None };
    Some(function.inputs.iter().map(|input| input.ty.clone()).collect())
}

impl Parameter {
    /// `ty` is concrete, and has a reference without a lifetime only where it can be lent.
    pub(crate) fn new(pat: &Pat, ty: Type, with: Option<Expr>) -> Result<Self, Obstacle> {
        let name = if let Pat::Ident(pat) = pat {
            syn::ext::IdentExt::unraw(&pat.ident).to_string()
        } else {
            tokens::text(pat)
        };
        let (callee, is_mut) = match &ty {
            Type::Reference(it) if it.lifetime.is_none() => (&*it.elem, Some(it.mutability.is_some())),
            _ => (&ty, None),
        };
        // The generator of a `dyn Fn` gives whole closures, and that of any other its answers.
        if let Some(closure) = Closure::of(callee).filter(|_| with.is_none() || closure::is_marker(callee)) {
            let owned = parse_quote!(::autotest::__support::closures::DrawnClosure);
            let passing = Passing::Call { closure: Box::new(closure?), is_mut };
            return Ok(Self { name, pat: pat.clone(), with, owned, boxed: None, passing });
        }
        let optional = inside(&ty, &["Option"]);
        let (owned, passing, boxed) = match optional.unwrap_or(&ty) {
            Type::Ptr(_) if with.is_none() => return Err(Obstacle::new(&ty, "nothing makes a raw pointer")),
            Type::Reference(reference) if reference.lifetime.is_none() => {
                let ((owned, through_pointer), is_mut) =
                    (lender(&reference.elem, with.is_some())?, reference.mutability.is_some());
                match optional {
                    Some(_) => (
                        parse_quote!(::core::option::Option<#owned>),
                        Passing::LendOptional { is_mut, through_pointer },
                        None,
                    ),
                    None => {
                        let boxed = (through_pointer && is_named(&owned, &["Box"])).then(|| (*reference.elem).clone());
                        (owned, Passing::Lend { is_mut, through_pointer }, boxed)
                    }
                }
            }
            _ => (ty.clone(), sieve_inputs(&ty).map_or(Passing::Move, Passing::Ask), None),
        };
        Ok(Self { name, pat: pat.clone(), with, owned, boxed, passing })
    }

    /// The closure that is made up for it, if it is passed one directly.
    pub(crate) fn closure(&self) -> Option<&Closure> {
        if let Passing::Call { closure, .. } = &self.passing { Some(closure) } else { None }
    }

    pub(crate) fn is_lent_mutably(&self) -> bool {
        matches!(self.passing, Passing::Lend { is_mut: true, .. })
    }

    /// Whether it is a `&mut` to a value of the type called `own`, made by that type's own code.
    pub(crate) fn changes_another(&self, own: &str) -> bool {
        self.is_lent_mutably() && self.boxed.as_ref().is_some_and(|ty| is_named(ty, &["Self", own]))
    }

    /// The argument, given the place that holds the drawn value. With `shared`, it is for a law to read.
    pub(crate) fn passed(&self, place: &TokenStream, shared: bool) -> TokenStream {
        let borrow = |is_mut: bool, through_pointer: bool, place: &TokenStream| {
            let (mutability, star) = ((is_mut && !shared).then(|| quote!(mut)), through_pointer.then(|| quote!(*)));
            quote!(& #mutability #star #place)
        };
        match self.passing {
            Passing::Ask(ref inputs) => {
                let (last, others) = (inputs.last(), inputs.iter().take(inputs.len() - 1));
                quote!({
                    let __sieve = #place;
                    move |#(_: #others,)* __item: #last| __sieve.accepts(::autotest::__support::Tag::of(&__item).shown(&__item))
                })
            }
            Passing::Call { ref closure, is_mut } => match (closure.expression(place, shared), is_mut) {
                (closure, None) => closure,
                (closure, Some(_)) if shared => quote!(&#closure),
                (closure, Some(false)) => quote!(#place.lend(#closure)),
                (closure, Some(true)) => quote!(#place.lend_mut(#closure)),
            },
            Passing::Move if shared => quote!(::autotest::__support::Tag::of(&#place).bound(&#place)),
            Passing::Move => place.clone(),
            Passing::Lend { is_mut, through_pointer } => borrow(is_mut, through_pointer, place),
            Passing::LendOptional { is_mut, through_pointer } => {
                let (outer, inner) = (borrow(is_mut, false, place), borrow(is_mut, through_pointer, &quote!(*__value)));
                quote!(match #outer {
                    ::core::option::Option::Some(__value) => ::core::option::Option::Some(#inner),
                    ::core::option::Option::None => ::core::option::Option::None,
                })
            }
        }
    }

    pub(crate) fn bindings(&self) -> Vec<Ident> {
        pattern::bindings(&self.pat)
    }

    pub(crate) fn is_mentioned_in(&self, code: &dyn ToTokens) -> bool {
        self.bindings().iter().any(|name| tokens::mentions(code, name))
    }
}
