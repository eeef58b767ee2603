//! The code that draws a function's arguments, checks its preconditions and calls it.

use super::closure::{self, Chosen};
use super::supply::{imports, supply, wanted};
use super::support;
use crate::parse::law::{as_closure, is_function};
use crate::parse::parameter::Parameter;
use crate::parse::{pattern, tokens};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::slice;
use syn::spanned::Spanned;
use syn::{Expr, ExprClosure, Index, Pat};

/// Lets the search choose values together, given the name, the type and the drawing of each. The statement comes first.
pub(super) fn siblings(values: Vec<(String, syn::Type, TokenStream)>) -> (TokenStream, Vec<TokenStream>) {
    let (mut draws, are_several) = (Vec::new(), values.len() > 1);
    for (name, ty, draw) in values {
        draws.push(if are_several {
            quote!(({
                __source.begin_sibling::<#ty>(&mut __siblings, #name);
                let __sibling = #draw;
                __source.end_sibling(&mut __siblings);
                __sibling
            }))
        } else {
            draw
        });
    }
    (if are_several { quote!(let mut __siblings = __source.siblings();) } else { quote!() }, draws)
}

/// A statement that gives the erased `__state` its type.
pub(super) fn typed_state() -> TokenStream {
    quote!(let __state = ::autotest::__support::cast::<Self>(__state);)
}

/// The expression, or for an async closure one that waits for its outcome.
pub(super) fn synchronous(expression: &Expr) -> TokenStream {
    let Some(closure) = as_closure(expression) else { return expression.to_token_stream() };
    let syn::ExprClosure { capture, inputs, output, body, .. } = closure;
    let future = match &**body {
        _ if closure.asyncness.is_some() => quote_spanned!(body.span()=> async { #body }),
        Expr::Async(_) => body.to_token_stream(),
        _ => return expression.to_token_stream(),
    };
    quote_spanned!(expression.span()=> #capture |#inputs| #output { ::autotest::__support::block_on(#future) })
}

/// Calls the user's closure or path on `__state`, with any error on the user's tokens.
pub(super) fn applied(expression: &Expr) -> TokenStream {
    let (state, function, value) = (quote!(__state), synchronous(expression), quote!(__value));
    let call = quote_spanned!(expression.span()=> ::autotest::__support::apply(#state, #function));
    if as_closure(expression).is_some() {
        return call;
    }
    // A path may name an async function.
    quote_spanned!(expression.span()=> { let #value = #call; ::autotest::__support::Tag::of(&#value).awaited(#value) })
}

/// The same for a condition, which may also be written without a closure, or with one that takes nothing.
pub(super) fn condition(expression: &Expr) -> TokenStream {
    let value = match as_closure(expression) {
        Some(closure) if closure.inputs.is_empty() => {
            let closure = synchronous(expression);
            quote!((#closure)())
        }
        _ if is_function(expression) => applied(expression),
        _ => expression.to_token_stream(),
    };
    quote_spanned!(expression.span()=> { let __holds: bool = #value; __holds })
}

/// Whether the closure's body names anything that this input of its binds.
pub(super) fn reads(closure: &ExprClosure, input: &Pat) -> bool {
    pattern::bindings(input).iter().any(|name| tokens::mentions(&closure.body, name))
}

/// The parameters of a function that can be called.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a>(pub &'a [Parameter]);

impl Arguments<'_> {
    pub(super) fn tuple_type(self) -> TokenStream {
        let types = self.0.iter().map(|parameter| &parameter.owned);
        quote!((#(#types,)*))
    }

    /// The variables that the arguments are unpacked into.
    pub(super) fn places(self, prefix: &str) -> Vec<TokenStream> {
        (0..self.0.len()).map(|position| format_ident!("__{prefix}{position}").to_token_stream()).collect()
    }

    pub(super) fn reads_state(self) -> bool {
        self.0.iter().any(|parameter| parameter.with.as_ref().and_then(as_closure).is_some())
    }

    pub(super) fn are_mentioned_in(self, code: &dyn ToTokens) -> bool {
        self.0.iter().any(|parameter| parameter.is_mentioned_in(code))
    }

    fn bind(self, code: &dyn ToTokens, place: impl Fn(usize) -> TokenStream) -> TokenStream {
        let mentioned = self.0.iter().enumerate().filter(|(_, parameter)| parameter.is_mentioned_in(code));
        let bindings = mentioned.map(|(position, parameter)| {
            let (pat, value) = (&parameter.pat, parameter.passed(&place(position), true));
            quote!(let #pat = #value;)
        });
        bindings.collect()
    }

    /// Brings the arguments that `code` names into scope, from the tuple that `__arguments` refers to.
    pub(super) fn in_scope(self, code: &dyn ToTokens) -> TokenStream {
        self.bind(code, |position| {
            let index = Index::from(position);
            quote!(__arguments.#index)
        })
    }

    /// Whether a promise reads no state and no result, and so can only mean what the call leaves in a `&mut` argument.
    pub(super) fn are_meant_as_left(self, promise: &Expr) -> bool {
        let is_unread = |closure, input| matches!(input, &Pat::Wild(_) | &Pat::Ident(_)) && !reads(closure, input);
        as_closure(promise).is_some_and(|closure| closure.inputs.iter().all(|input| is_unread(closure, input)))
            && self.0.iter().any(|parameter| parameter.is_lent_mutably() && parameter.is_mentioned_in(promise))
    }

    /// Brings the `&mut` arguments that `code` names into scope, from the `places` that a call has had.
    pub(super) fn as_left(self, code: &dyn ToTokens, places: &[TokenStream]) -> TokenStream {
        let lent = self.0.iter().zip(places).filter(|(parameter, _)| parameter.is_lent_mutably());
        lent.map(|(parameter, place)| Arguments(slice::from_ref(parameter)).bind(code, |_| place.clone())).collect()
    }

    /// Like [`Self::in_scope`], from the erased tuple that a law is given.
    pub(super) fn in_scope_of_law(self, code: &dyn ToTokens) -> TokenStream {
        let (support, tuple, bindings) = (support(), self.tuple_type(), self.in_scope(code));
        if bindings.is_empty() {
            bindings
        } else {
            quote!(let __arguments = #support::arguments::<#tuple>(__arguments); #bindings)
        }
    }

    /// An expression that tries to draw one argument, once those before it are in their places.
    pub(super) fn draw_one(self, position: usize) -> TokenStream {
        let (Parameter { with, owned, .. }, places) = (&self.0[position], self.places("drawn"));
        let callee = self.0[position].closure();
        let Some(with) = with else { return callee.map_or_else(|| supply(owned), |it| closure::draw(it, None)) };
        let owned = callee.map_or(owned, |callee| &callee.answer);
        let earlier = Arguments(&self.0[..position]).bind(with, |position| places[position].clone());
        let (state, generator) =
            if as_closure(with).is_some() { (typed_state(), applied(with)) } else { (quote!(), quote!(#with)) };
        let source = quote!(__source);
        let draw = quote_spanned!(with.span()=> { #state #earlier ::autotest::__support::with::<#owned, _>(#source, &(#generator)) });
        let is_tied = !state.is_empty() || !earlier.is_empty();
        match callee {
            Some(callee) => closure::draw(callee, Some(Chosen { draw, is_tied })),
            None => draw,
        }
    }

    /// A block that draws the tuple from `__source`, and from the erased `__state`.
    pub(super) fn draw(self) -> TokenStream {
        let (support, places) = (support(), self.places("drawn"));
        let draws = self.0.iter().enumerate().map(|(position, Parameter { name, owned, .. })| {
            let draw = self.draw_one(position);
            quote!(__source.argument::<#owned>(#name, #support::Tag::<#owned>::new().probe_debug(), #support::Tag::<#owned>::new().speller(), |__source| #draw))
        });
        let draws =
            self.0.iter().zip(draws).map(|(parameter, draw)| (parameter.name.clone(), parameter.owned.clone(), draw));
        let (begin, draws) = siblings(draws.collect());
        let imports = self.0.iter().map(|parameter| imports(&parameter.owned));
        quote!({ #(#imports)* #begin #(let #places = #draws?;)* ::core::option::Option::Some((#(#places,)*)) })
    }

    /// An optional closure that says whether the arguments meet the conditions. `state` binds `__state`.
    pub(super) fn precondition<'e>(
        self,
        state: &TokenStream,
        conditions: impl IntoIterator<Item = &'e Expr>,
    ) -> TokenStream {
        let checks = conditions.into_iter().map(|expression| {
            let is_flag = matches!(expression, Expr::Path(_)) && self.are_mentioned_in(expression);
            let condition = if is_flag { expression.to_token_stream() } else { condition(expression) };
            let bindings = self.in_scope(expression);
            quote!({ #bindings #condition })
        });
        match Vec::from_iter(checks).as_slice() {
            [] => quote!(::core::option::Option::None),
            checks => quote!(::core::option::Option::Some(|__state, __arguments| { #state true #(&& #checks)* })),
        }
    }

    /// Statements that call `callee` with the unpacked `places`, and leave the awaited value in `result`.
    pub(super) fn call(
        self,
        callee: &TokenStream,
        receiver: Option<TokenStream>,
        places: &[TokenStream],
        result: &TokenStream,
    ) -> TokenStream {
        let (support, call) = (support(), self.invocation(callee, receiver, places));
        quote! {
            let #result = #call;
            let mut #result = #support::Tag::of(&#result).awaited(#result);
        }
    }

    /// The call alone.
    pub(super) fn invocation(
        self,
        callee: &TokenStream,
        receiver: Option<TokenStream>,
        places: &[TokenStream],
    ) -> TokenStream {
        let passed = self.0.iter().zip(places).map(|(parameter, place)| parameter.passed(place, false));
        let arguments = receiver.into_iter().chain(passed);
        // A `#[track_caller]` function blames the place of the whole call.
        quote_spanned!(callee.span()=> #callee(#(#arguments),*))
    }

    /// Statements that have results of the arguments' types kept.
    pub(super) fn wants(self) -> TokenStream {
        let types =
            self.0.iter().filter(|parameter| parameter.with.is_none()).flat_map(|parameter| wanted(&parameter.owned));
        quote!(#(__plan.wants::<#types>();)*)
    }
}
