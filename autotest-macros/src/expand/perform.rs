//! The closure that calls a function of a block, and sends its result where it belongs.

use super::method::Method;
use super::{parts, support};
use crate::parse::marks::Marker;
use crate::parse::signature::{Receiver, Signature};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::Type;

impl Method<'_> {
    /// An expression that says whether it returns the next value when it is accepted, unless it plainly does not.
    pub(super) fn returns_next(&self) -> Option<TokenStream> {
        let (signature, own) = (&self.signature, &self.owner.name);
        if signature.next_field(&self.owner.ty).is_some() {
            return Some(quote!(true));
        }
        let whole = signature.may_return(own).then(|| quote!(__route.is_next()));
        let carried = self.carrier().map(|carrier| quote!(#carrier.in_value));
        let ways = Vec::from_iter(whole.into_iter().chain(carried));
        self.of_output((!ways.is_empty()).then(|| quote!(#(#ways)||*))?)
    }

    /// The same of a refusal.
    pub(super) fn hands_back(&self) -> Option<TokenStream> {
        let carrier = self.carrier().filter(|_| self.signature.receiver == Receiver::Value)?;
        self.of_output(quote!(#carrier.in_error))
    }

    /// Whether it is an operation, or a start, by what it returns.
    pub(super) fn moves_on(&self) -> Option<TokenStream> {
        let ways = Vec::from_iter(self.returns_next().into_iter().chain(self.hands_back()));
        (!ways.is_empty()).then(|| quote!((#(#ways)||*)))
    }

    /// Asks a `question` of the return type, outside a call.
    fn of_output(&self, question: TokenStream) -> Option<TokenStream> {
        let (support, output) = (support(), self.signature.output.as_ref()?);
        let probes = probes(&quote!(#support::Tag::<#output>::new()), &route(&quote!(Self), output));
        Some(quote!(({ #probes #question })))
    }

    /// What finds the next value in a tuple, or in the error of a method that took the last one.
    fn carrier(&self) -> Option<TokenStream> {
        let support = support();
        let error = match self.signature.receiver {
            Receiver::Value => quote!(__shape.error_tag(__tag).error_layout()),
            _ => quote!(#support::Opaque),
        };
        (self.signature.may_carry(&self.owner.name))
            .then(|| quote!(__route.carrier((#support::Tag::<Self>::new(), __tag, __shape), __inner.layout(), #error)))
    }

    /// The value in `__slot`, as it takes it.
    pub(super) fn receiver(&self) -> Option<TokenStream> {
        match self.signature.receiver {
            Receiver::None => None,
            Receiver::Shared => Some(quote!(__slot.get::<Self>())),
            Receiver::Mutable => Some(quote!(__slot.get_mut::<Self>())),
            Receiver::Value => Some(quote!(__slot.take::<Self>())),
        }
    }

    /// `must_end` says whether a future is awaited to its end, where that is not always so.
    pub(super) fn perform(&self, must_end: Option<&TokenStream>) -> TokenStream {
        let (support, arguments, signature) = (support(), self.arguments(), &self.signature);
        let receiver = self.receiver();
        let state = if signature.receiver == Receiver::Mutable { quote!(#support::NoState) } else { quote!(Self) };
        let places = arguments.places("argument");
        let lent: TokenStream = arguments.0.iter().zip(&places).filter_map(|(parameter, place)| {
            let (referent, boxed) = (parameter.boxed.as_ref()?, &parameter.owned);
            let inspect = parameter.changes_another(&self.owner.name).then(|| quote!(__context.inspect(&*#place);));
            Some(quote!(#inspect #support::Tag::<#referent>::new().take_back(__context, #place, #support::Tag::<#boxed>::new().probe_cloner().is_some());))
        }).collect();
        let invocation = arguments.invocation(&self.callee, receiver.clone(), &places);
        if signature.returns_nothing() && !signature.is_async {
            return quote!(|__slot, (#(mut #places,)*), __context| { #invocation; #lent __context.returned_nothing() });
        }
        let call = match must_end {
            None => arguments.call(&self.callee, receiver, &places, &quote!(__result)),
            Some(must_end) => quote! {
                let __result = #invocation;
                let ::core::option::Option::Some(mut __result) = #support::Tag::of(&__result).awaited_if(__result, #must_end) else {
                    return #support::Answer::Done;
                };
            },
        };
        let hold =
            (signature.receiver == Receiver::Shared).then(|| quote!(__context.hold(__route.may_hold(&__result));));
        // A store seldom has `Debug`, and why it will not open is the heart of the report.
        let refusal = (self.marker == Some(Marker::Restart)).then(|| {
            quote! {
                if let ::core::result::Result::Err(__error) = __shape.peek_either(&__result) {
                    __context.tell(__shape.error_tag(__tag).shown(__error));
                }
            }
        });
        let delivery = self.delivery();
        performing(&places, &call, &self.route(&state), &quote!(#hold), &quote!(#refusal #delivery), &lent)
    }

    /// Where its result goes, if the next value would be a `state`.
    pub(super) fn route(&self, state: &TokenStream) -> TokenStream {
        let support = support();
        self.signature.output.as_ref().map_or(quote!(#support::Dropped), |output| route(state, output))
    }

    /// Statements that use `__result` up, and end in the next value if there is one.
    fn delivery(&self) -> TokenStream {
        let (support, signature, own) = (support(), &self.signature, &self.owner.name);
        if let Some(at) = signature.next_field(&self.owner.ty).map(Literal::usize_unsuffixed) {
            return quote!(#support::Field::<#at, _>(__inner).field_of(__shape.into_inner(__result)));
        }
        let payload = signature.payload().filter(|_| signature.owns_output());
        let offered = payload.and_then(parts::offered);
        let inspected = payload.and_then(|payload| parts::inspected(payload, own));
        let read = read_items(signature, own);
        if signature.returns_opaque() {
            return quote!(#read ::core::option::Option::None);
        }
        let (whole, is_start) = (whole_delivery(), signature.receiver == Receiver::None);
        let delivery = self.carrier().map_or(whole.clone(), |carrier| {
            quote!(match #carrier.deliver(__context, __result, #support::Tag::<Self>::new().probe_cloner(), &__offered, #is_start) {
                ::core::result::Result::Ok(__next) => __next,
                ::core::result::Result::Err(__result) => #whole,
            })
        });
        let read = read.map(|read| quote!(if !__route.is_next() { #read }));
        quote!(let mut __offered = #support::Offered::new(); #offered #inspected #read #delivery)
    }
}

/// A statement that reads the iterator that `__result` may hold. An `impl Trait` is of no other use, and is used up.
pub(super) fn read_items(signature: &Signature, own: &str) -> Option<TokenStream> {
    if signature.returns_opaque() {
        return Some(quote!(__inner.read_into_items(__context, __shape.into_inner(__result));));
    }
    signature.may_return_iterator(own).then(|| quote!(__inner.read_items(__context, __shape.peek_mut(&mut __result));))
}

/// The closure of a `start = || …`, which makes this `call`.
pub(super) fn starting(call: &TokenStream) -> TokenStream {
    let support = support();
    performing(&[], call, &quote!(#support::Next), &quote!(), &whole_delivery(), &quote!())
}

fn whole_delivery() -> TokenStream {
    let probed = probed();
    quote!(__route.deliver(__context, __shape, __result, #probed))
}

/// An expression with the traits that the parts of the result have.
pub(super) fn probed() -> TokenStream {
    let support = support();
    quote!(#support::Probed {
        cloning: __inner.cloning(),
        has_destructor: __inner.has_destructor(),
        value: __inner.equality(),
        error: __shape.error_tag(__tag).equality(),
    })
}

fn performing(
    places: &[TokenStream],
    call: &TokenStream,
    route: &TokenStream,
    hold: &TokenStream,
    delivery: &TokenStream,
    afterwards: &TokenStream,
) -> TokenStream {
    let support = support();
    let probes = probes(&quote!(#support::Tag::of(&__result)), route);
    quote!(|__slot, (#(mut #places,)*), __context| {
        let (__answer, __next): (_, ::core::option::Option<Self>) = {
            #call
            #probes
            #hold
            __context.tell(__tag.shown(&__result));
            (__shape.answer(&__result), { #delivery })
        };
        __slot.settle(__next, __context);
        #afterwards
        __answer
    })
}

/// Statements that find out about the type of result that `tag` stands for.
pub(super) fn probes(tag: &TokenStream, route: &TokenStream) -> TokenStream {
    quote! {
        let __tag = #tag;
        let __shape = __tag.shape();
        let __inner = __shape.inner_tag(__tag);
        let __route = #route;
    }
}

/// Where a result of type `output` goes.
fn route(state: &TokenStream, output: &Type) -> TokenStream {
    let support = support();
    quote!(#support::Route::<#state, _, fn(&()) -> #output>::new(__inner).route())
}
