//! The code that judges the results `__a` and `__b`. Only a probe can tell a type's traits, and a probe cannot recurse,
//! so the code follows the type as it is written, and goes a little way into one that it cannot see through.

use super::{Sides, mirror};
use crate::parse::mirroring::Manner;
use crate::parse::signature::Receiver;
use crate::parse::tokens;
use crate::parse::types::{bare, inside, is_named, is_parameter, is_standard, traits, type_arguments};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Index, Type, TypeImplTrait, TypeTraitObject};

/// An alias of a `Result` of an iterator of tuples.
const DEEPEST: usize = 2;
const MOST_FIELDS: usize = 6;
const MOST_UNSEEN_FIELDS: usize = 4;

/// A part of a result that may be an id.
pub(super) struct Part {
    pub ty: Type,
    /// A tag whose type says what it turned out to be.
    pub tag: Ident,
    pub is_declared: bool,
}

pub(super) struct Results<'a> {
    sides: &'a Sides<'a>,
    position: usize,
    span: Span,
    pub parts: Vec<Part>,
    /// It may hold an iterator, or a value of the type.
    pub may_be_walked: bool,
    pub own_values: usize,
    /// It may hold a mutable borrow of the state.
    pub may_be_written: bool,
}

pub(super) fn same(a: &Type, b: &Type) -> bool {
    quote!(#a).to_string() == quote!(#b).to_string()
}

/// The type of the items, where the type shows it.
fn item(ty: &Type) -> Option<&Type> {
    match bare(ty) {
        Type::Reference(reference) => item(&reference.elem),
        Type::Slice(syn::TypeSlice { elem, .. }) | Type::Array(syn::TypeArray { elem, .. }) => Some(elem),
        Type::ImplTrait(TypeImplTrait { bounds, .. }) | Type::TraitObject(TypeTraitObject { bounds, .. }) => {
            traits(bounds).filter(|bound| bound.ident.to_string().ends_with("Iterator")).flat_map(type_arguments).next()
        }
        _ => inside(ty, &["Vec", "VecDeque"]).or_else(|| item(inside(ty, &["Box"])?)),
    }
}

fn shows_a_borrow(ty: &Type) -> bool {
    quote!(#ty).to_string().contains(['&', '\''])
}

/// Whether a result may be or hold a `&mut`, or a guard. A borrow of the value itself is only for chaining calls.
pub(super) fn may_lend_mutably(ty: &Type, receiver: Receiver, own: &str) -> bool {
    let payload = bare(inside(ty, &["Option", "Result"]).unwrap_or(ty));
    if matches!(payload, Type::Reference(it) if it.mutability.is_none() || is_named(&it.elem, &["Self", own])) {
        return false;
    }
    let text = quote!(#payload).to_string();
    let is_named_so = text.contains("mut ") || text.contains("Mut") || text.replace("ReadGuard", "").contains("Guard");
    match receiver {
        Receiver::Mutable => is_named_so || text.replace("'static", "").contains('\''),
        Receiver::Shared => is_named_so,
        Receiver::None | Receiver::Value => false,
    }
}

impl<'a> Results<'a> {
    pub(super) fn new(sides: &'a Sides<'a>, position: usize, span: Span, may_be_written: bool) -> Self {
        Self { sides, position, span, parts: Vec::new(), may_be_walked: false, own_values: 0, may_be_written }
    }

    /// With `may_keep`, the values are of this very type, which can be named here.
    pub(super) fn judge(&mut self, ty: &Type, may_keep: bool, manner: Manner) -> TokenStream {
        let (ty, owner) = (bare(ty), self.sides.owner);
        let given = self.sides.generics.iter().find(|given| is_parameter(ty, &given.0));
        let is_owned = may_keep
            && !shows_a_borrow(ty)
            && ["impl ", "mirror :: Sieve"].iter().all(|unnameable| !quote!(#ty).to_string().contains(unnameable))
            && !tokens::identifiers(ty).iter().any(|(name, _)| self.stands_for_a_borrow(name));
        let kept = is_owned.then_some(ty);
        if let Some(inner) = inside(ty, &["Option", "Result"]) {
            let inner = self.judge(inner, may_keep, manner);
            return self.rung(quote!(WHOLE), None, Some(inner));
        }
        if manner == Manner::Unordered {
            return self.unordered(ty);
        }
        match ty {
            _ if is_named(ty, &["Self", &owner.name]) => {
                self.own_values += 1;
                let items = split(quote!(short_tuples), &vec![self.leaf(); MOST_UNSEEN_FIELDS], &self.leaf());
                self.bare_rung(quote!(WHOLE), &quote!(()), Some(items))
            }
            Type::Reference(reference) => {
                let own_values = self.own_values;
                let judged = self.judge(&reference.elem, false, manner);
                self.own_values = own_values;
                judged
            }
            Type::Tuple(tuple) if (2..=MOST_FIELDS).contains(&tuple.elems.len()) => {
                // The id in a tuple is its first field of the kind that ids are.
                let id =
                    tuple.elems.iter().position(|field| !shows_a_borrow(field) && !is_named(field, &["bool", "Self"]));
                let manner = |at| if Some(at) == id { manner } else { Manner::Equal };
                let fields = tuple.elems.iter().enumerate().map(|(at, field)| self.judge(field, may_keep, manner(at)));
                let fields = Vec::from_iter(fields);
                split(quote!(tuples), &fields, &self.leaf())
            }
            Type::Tuple(_) => self.leaf(),
            // The sides lie at different addresses.
            Type::Ptr(_) => quote!(__comparison.unjudged()),
            _ if item(ty).is_some() => {
                self.may_be_walked |=
                    !matches!(ty, Type::Slice(_) | Type::Array(_)) && !is_named(ty, &["Vec", "VecDeque"]);
                // Two lists of `&mut` have `==`, and only a walk writes through their items.
                let lends = self.may_be_written
                    && matches!(item(ty).map(bare), Some(Type::Reference(it)) if it.mutability.is_some())
                    && (matches!(ty, Type::Array(_)) || is_named(ty, &["Vec", "VecDeque"]));
                let items = item(ty).map(|item| self.judge(item, may_keep, manner));
                self.rung(if manner == Manner::Id || lends { quote!(ITEMS) } else { quote!(WHOLE) }, kept, items)
            }
            _ if manner == Manner::Id && is_owned => self.noted(ty, true, self.rung(quote!(ID), kept, None)),
            _ if manner == Manner::Id => quote!(__comparison.unjudged()),
            _ if given.is_some() || is_standard(ty) => {
                let judged = self.rung(quote!(WHOLE), kept, Some(self.leaf()));
                if is_owned { self.noted(ty, false, judged) } else { judged }
            }
            _ => {
                self.may_be_walked = true;
                let whole = self.rung(quote!(WHOLE), kept, Some(self.unseen(DEEPEST - 1, kept)));
                let whole = if is_owned { self.noted(ty, false, whole) } else { whole };
                self.unseen_tuple(kept, &whole)
            }
        }
    }

    fn stands_for_a_borrow(&self, name: &Ident) -> bool {
        self.sides
            .generics
            .iter()
            .any(|(known, value)| known == name && quote!(#value).to_string().contains(['&', '\'']))
    }

    fn noted(&mut self, ty: &Type, is_declared: bool, judged: TokenStream) -> TokenStream {
        let tag = format_ident!("__part{}_{}", self.position, self.parts.len());
        self.parts.push(Part { ty: ty.clone(), tag: tag.clone(), is_declared });
        quote!(#tag.settle(#judged))
    }

    fn unordered(&mut self, ty: &Type) -> TokenStream {
        let judged = match item(ty) {
            Some(item) => self.judge(item, false, Manner::Equal),
            None => self.unseen(1, None),
        };
        let (comparison, a, b) = (quote!(__comparison), quote!(__a), quote!(__b));
        let (closure, debug) =
            (quote!(|__a, __b, __comparison| { let _ = #judged; }), quote!((__x.probe_debug(), __y.probe_debug())));
        let tags = quote!((__x, __y));
        let write = if self.may_be_written { closure.clone() } else { quote!(|_, _, _| ()) };
        quote_spanned!(self.span=> {
            let #tags = ::autotest::__support::mirror::items(&#a, &#b);
            #comparison.unordered(#a, #b, #debug, #closure, #write)
        })
    }

    /// For a part of `whole` whose type is not written.
    fn unseen(&self, depth: usize, whole: Option<&Type>) -> TokenStream {
        let inner = if depth == 0 { self.rung(quote!(LEAF), whole, None) } else { self.unseen(depth - 1, whole) };
        self.unseen_tuple(whole, &self.rung(quote!(WHOLE), whole, Some(inner)))
    }

    fn unseen_tuple(&self, whole: Option<&Type>, otherwise: &TokenStream) -> TokenStream {
        let field = self.rung(quote!(WHOLE), whole, Some(self.rung(quote!(LEAF), whole, None)));
        split(quote!(short_tuples), &vec![field; MOST_UNSEEN_FIELDS], otherwise)
    }

    pub(super) fn leaf(&self) -> TokenStream {
        self.rung(quote!(LEAF), None, None)
    }

    fn rung(&self, start: TokenStream, kept: Option<&Type>, parts: Option<TokenStream>) -> TokenStream {
        let kept = kept.map_or(quote!(()), |ty| quote!(fn(&()) -> #ty));
        let judged = self.bare_rung(start, &kept, parts);
        if !self.may_be_written {
            return judged;
        }
        let mirror = mirror();
        quote!(#mirror::places::<#kept, _, _>(&__a, &__b).lend(__a, __b, __comparison, |__a, __b, __comparison| #judged))
    }

    /// The same for a part that is never written through.
    fn bare_rung(&self, start: TokenStream, kept: &TokenStream, parts: Option<TokenStream>) -> TokenStream {
        let (mirror, model) = (mirror(), self.sides.model);
        let parts = match parts {
            Some(parts) => {
                quote!(|__a, __b, __comparison| { let _ = #parts; }, |__x, __y| (__x.probe_debug(), __y.probe_debug()))
            }
            None => quote!(#mirror::unjudged, #mirror::unshown),
        };
        quote! {
            #mirror::rung::<{ #mirror::#start }, Self, #model, #kept, _, _, _, _>(
                &__a, &__b, #mirror::references(&__a).peeler(), #mirror::references(&__b).peeler(),
            ).judge(__a, __b, __comparison, #parts)
        }
    }
}

/// Judges two tuples field by field, and anything else `otherwise`.
fn split(probe: TokenStream, fields: &[TokenStream], otherwise: &TokenStream) -> TokenStream {
    let (mirror, indices) = (mirror(), (0..fields.len()).map(Index::from));
    quote! {
        match #mirror::#probe(&__a, &__b).split(__a, __b) {
            ::core::result::Result::Ok(__fields) => { #({ let (__a, __b) = __fields.#indices; let _ = #fields; })* }
            ::core::result::Result::Err((__a, __b)) => { let _ = #otherwise; }
        }
    }
}
