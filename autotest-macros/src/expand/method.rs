//! What part a function of a block plays, and the code that adds it to the type's plan.

use super::call::{Arguments, typed_state};
use super::owner::Owner;
use super::{sketch, support};
use crate::parse::attributes::{self, Laws};
use crate::parse::concrete::Obstacle;
use crate::parse::item::Function;
use crate::parse::law::{Kind, Law, as_closure};
use crate::parse::marks::{Marker, Marks};
use crate::parse::signature::{Receiver, Signature};
use crate::parse::tokens;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Error, Result, Safety, Type, Visibility};

const UNMET: &str = "its bounds do not hold for the types under test";
const UNMARKED: &str = "it takes `&self`, so it needs `#[autotest(operation)]` if it changes the state";
const WRAPPED: &str = "it returns the value behind a pointer, or beside a borrow";
pub(super) const NOT_RETURNED: &str = "it does not return the value itself, or in an `Option` or a `Result`";

pub(super) struct Method<'a> {
    pub function: &'a Function,
    pub name: String,
    pub laws: Laws,
    pub signature: Signature,
    pub marker: Option<Marker>,
    pub cancel: Option<Span>,
    pub power_loss: bool,
    pub callee: TokenStream,
    pub owner: &'a Owner,
}

impl<'a> Method<'a> {
    pub(super) fn new(function: &'a Function, owner: &'a Owner) -> Result<Self> {
        let (laws, Marks { marker, cancel, power_loss }, ident) =
            (Laws::of_method(&function.helpers)?, Marks::of(&function.helpers)?, &function.signature.ident);
        if let (Some(Marker::Skip), Some(law)) = (marker, laws.laws.first()) {
            return Err(
                law.error("a method that is skipped is never called, so it cannot carry a law: remove one of the two")
            );
        }
        let is_asked_for = !laws.laws.is_empty() || cancel.is_some() || marker.is_some_and(|it| it != Marker::Skip);
        let signature = Signature::of(function, &owner.surroundings)?;
        if let (true, Err(obstacle)) = (is_asked_for, &signature.parameters) {
            return Err(uncallable(ident, obstacle));
        }
        let takes_duration = signature.parameters.as_ref().is_ok_and(|parameters| parameters.len() == 1);
        if marker == Some(Marker::Clock) && (signature.receiver == Receiver::None || !takes_duration) {
            return Err(Error::new(
                ident.span(),
                "a clock is a method that takes one `Duration`, such as `fn advance(&mut self, by: Duration)`",
            ));
        }
        if marker == Some(Marker::Operation) && signature.receiver == Receiver::None {
            return Err(Error::new(ident.span(), "an operation takes `self`, `&self` or `&mut self`"));
        }
        // Such a method's panics are placed where its call begins, which would otherwise be the block's attribute.
        let tracks_caller = function.attributes.iter().any(|attribute| attribute.path().is_ident("track_caller"));
        let span = if tracks_caller { ident.span() } else { Span::call_site() };
        let callee = match &owner.trait_path {
            Some(path) => quote_spanned!(span=> <Self as #path>::#ident),
            None => quote_spanned!(span=> Self::#ident),
        };
        Ok(Self {
            function,
            name: ident.unraw().to_string(),
            laws,
            signature,
            marker,
            cancel,
            power_loss,
            callee,
            owner,
        })
    }

    pub(super) fn arguments(&self) -> Arguments<'_> {
        Arguments(self.signature.parameters.as_deref().unwrap_or_default())
    }

    /// Whether a law on it is about one call, with no state before that.
    pub(super) fn is_judged_as_a_function(&self, law: &Law) -> bool {
        let has_two_states = law.terms.subject.as_ref().and_then(as_closure).is_some_and(|it| it.inputs.len() == 2);
        let is_about_restarts = self.reopens() && (law.kind != Kind::Ensures || has_two_states);
        self.signature.receiver == Receiver::None && law.kind != Kind::Invariant && !is_about_restarts
    }

    fn is_asked_for(&self) -> bool {
        !self.laws.laws.is_empty() || self.marker.is_some() || self.cancel.is_some()
    }

    pub(super) fn seems_to_write(&self) -> bool {
        self.signature.receiver == Receiver::Shared && self.owner.writers.contains(&self.function.signature.ident)
    }

    /// The call that marks its operation as a query, if it is one only for the sake of its answer.
    fn query_mark(&self) -> Option<TokenStream> {
        let Self { signature, laws, .. } = self;
        let is_about_answer = |kind| matches!(kind, Kind::Ensures | Kind::NeverPanics | Kind::Confluent);
        let is_query = signature.receiver == Receiver::Shared
            && !(signature.is_async || self.marker.is_some() || self.seems_to_write() || self.is_shared())
            && !matches!(signature.payload(), Some(Type::Tuple(tuple)) if tuple.elems.is_empty())
            && laws.laws.iter().all(|law| is_about_answer(law.kind));
        is_query.then(|| {
            let (is_next, is_cancelled) = (self.returns_next().into_iter(), self.is_cancelled().into_iter());
            quote!(.query(true #(&& !#is_next)* #(&& !#is_cancelled)*))
        })
    }

    /// Whether it is never called.
    pub(super) fn is_out(&self) -> bool {
        self.why_it_is_out().is_some()
    }

    fn why_it_is_out(&self) -> Option<&'static str> {
        let Self { signature, owner, .. } = self;
        let is_helper = owner.has_public_methods
            && matches!(self.function.visibility, Visibility::Inherited)
            && !self.is_asked_for();
        let is_drop = owner
            .trait_path
            .as_ref()
            .and_then(|path| path.segments.last())
            .is_some_and(|segment| segment.ident == "Drop");
        // An unchecked constructor is meant to get round the laws.
        let is_unchecked =
            signature.receiver == Receiver::None && matches!(self.function.signature.safety, Safety::Unsafe(_));
        let reasons = [
            (self.marker == Some(Marker::Skip), "it has `#[autotest(skip)]`"),
            (is_unchecked, "it is `unsafe`"),
            (is_helper, "it is private, in a block with public functions"),
            (is_drop, "it is a destructor"),
        ];
        reasons.into_iter().find_map(|(applies, why)| applies.then_some(why))
    }

    /// If it could be taken for a constructor, a statement that says why it is none: for being out, or `otherwise`.
    pub(super) fn as_unused_start(&self, plan: &TokenStream, otherwise: &str) -> Option<TokenStream> {
        let (name, why) = (&self.name, self.why_it_is_out().unwrap_or(otherwise));
        let is_own = |found: &(proc_macro2::Ident, _)| found.0 == "Self" || found.0 == self.owner.name;
        let names_the_type = tokens::identifiers(&self.function.signature.output).iter().any(is_own);
        (self.signature.receiver == Receiver::None && names_the_type)
            .then(|| quote!(#plan.omissions.does_not_start(#name, #why);))
    }

    /// Whether it is an operation whatever it returns.
    pub(super) fn is_operation(&self) -> bool {
        match self.signature.receiver {
            Receiver::None => false,
            Receiver::Mutable => true,
            Receiver::Shared => self.signature.is_async || self.is_asked_for() || self.is_shared(),
            Receiver::Value => self.is_asked_for(),
        }
    }

    /// A statement that tells the plan of this function.
    pub(super) fn registration(&self) -> TokenStream {
        let Self { name, signature, owner, .. } = self;
        let is_operation = self.is_operation();
        let is_out = self.is_out();
        let unused = self.as_unused_start(&quote!(__plan), NOT_RETURNED);
        let leave = match signature.receiver {
            _ if is_out => quote!(__plan.omissions.leaves_alone(#name); #unused),
            Receiver::None if signature.wraps(&owner.name) => quote!(__plan.omissions.cannot_start(#name, #WRAPPED);),
            Receiver::Value if signature.wraps(&owner.name) => quote!(__plan.omissions.passes_over(#name, #WRAPPED);),
            _ if self.seems_to_write() => quote!(__plan.omissions.passes_over_writer(#name, #UNMARKED);),
            _ => quote!(__plan.omissions.leaves_alone(#name); #unused),
        };
        let cannot_call = |why: &str| match (is_operation || signature.surely_returns(&owner.name), signature.receiver)
        {
            (true, Receiver::None) => quote!(__plan.omissions.cannot_start(#name, #why);),
            (true, _) => quote!(__plan.omissions.cannot_call(#name, #why);),
            (false, Receiver::None) if signature.wraps(&owner.name) => {
                quote!(__plan.omissions.cannot_start(#name, #why);)
            }
            (false, Receiver::None) => leave.clone(),
            (false, _) => {
                let leave = if signature.receiver == Receiver::Value && signature.wraps(&owner.name) {
                    &quote!(__plan.omissions.passes_over(#name, #why);)
                } else {
                    &leave
                };
                quote!(#leave __plan.omissions.incidental(#name, ::core::result::Result::Err(#why));)
            }
        };
        let statement = match &signature.parameters {
            _ if is_out => leave.clone(),
            Err(obstacle) => cannot_call(obstacle.why),
            Ok(_) if is_operation => self.if_bounds_hold(self.addition(self.query_mark(), None), &cannot_call(UNMET)),
            Ok(_) if signature.receiver == Receiver::None => self.returns_next().map_or(leave.clone(), |is_next| {
                let addition = self.addition(None, None);
                self.if_bounds_hold(quote!(if #is_next { #addition } else { #leave }), &cannot_call(UNMET))
            }),
            Ok(_) => self.if_bounds_hold(self.offer(&leave), &cannot_call(UNMET)),
        };
        let (cfgs, aliases) = (attributes::cfgs(&self.function.attributes), &signature.aliases);
        quote!(#cfgs { #aliases #statement })
    }

    /// Adds a method on `self` or `&self` if it returns the next value, or a future to cancel. Any other is incidental, and is left.
    fn offer(&self, leave: &TokenStream) -> TokenStream {
        let (name, moves_on) = (&self.name, self.moves_on().unwrap_or(quote!(false)));
        let is_cancelled = self.is_cancelled().map(|is_cancelled| quote!(|| #is_cancelled));
        let is_operation = quote!(#moves_on #is_cancelled);
        // One that only hands the value back cannot be relied on to change it.
        let is_next = self.returns_next().unwrap_or(quote!(false));
        let addition = self.addition(Some(quote!(.query(!(#is_next #is_cancelled)))), Some(&is_operation));
        quote!(if !__plan.offer(#name, #is_operation, |__plan| { #addition }) { #leave })
    }

    /// Only the compiler knows whether the function's bounds hold for the types under test.
    fn if_bounds_hold(&self, then: TokenStream, otherwise: &TokenStream) -> TokenStream {
        let (support, bounds, ty) = (support(), &self.signature.bounds, &self.owner.ty);
        if bounds.is_empty() || self.is_asked_for() {
            return then;
        }
        quote! {
            struct __Key;
            impl #support::Bounded<__Key> for #ty where #(#bounds),* {
                #[inline]
                fn describe(__plan: &mut #support::Plan) { #then }
            }
            if !#support::Tag::<(Self, __Key)>::new().describe_bounded(__plan) { #otherwise }
        }
    }

    fn addition(&self, query_mark: Option<TokenStream>, must_end: Option<&TokenStream>) -> TokenStream {
        let (support, arguments, Self { name, signature, owner, .. }) = (support(), self.arguments(), self);
        let (role, state) = match signature.receiver {
            Receiver::None => (quote!(Constructor), quote!(let __state = &();)),
            _ if self.marker == Some(Marker::Restart) => (quote!(Restart), typed_state()),
            _ => (quote!(Method), typed_state()),
        };
        let (tuple, draw, perform) = (arguments.tuple_type(), arguments.draw(), self.perform(must_end));
        let operation = if self.marker == Some(Marker::Clock) {
            quote_spanned!(self.function.signature.ident.span()=> ::autotest::__support::Operation::clock(#name, #perform))
        } else {
            let (role, requires) = (quote!(#support::Role::#role), arguments.precondition(&state, &signature.requires));
            quote!(#support::Operation::new::<#tuple>(#name, #role, |__state, __source| #draw, #requires, #perform))
        };
        let of_trait = owner.trait_path.as_ref().map(|_| &owner.trait_text).into_iter();
        let consuming = (signature.receiver == Receiver::Value).then(|| quote!(.consuming()));
        let (reading, wants) = (arguments.reads_state().then(|| quote!(.reading_state())), arguments.wants());
        let restarting = self.restarting();
        let (demands, hazards) = (self.demands(), self.hazards());
        let sketch = sketch::of_method(self);
        quote!(#demands __plan.add(#operation.sketched(#sketch) #(.of_trait(#of_trait))* #consuming #reading #hazards #query_mark); #restarting #wants)
    }
}

pub(super) fn uncallable(name: &proc_macro2::Ident, obstacle: &Obstacle) -> Error {
    let message = format!(
        "autotest cannot call `{name}`: {}. Put the law on a wrapper that calls it with what it needs",
        obstacle.why
    );
    Error::new(obstacle.span, message)
}
