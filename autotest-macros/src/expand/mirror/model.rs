//! The model's side of a call.

use super::function::Mirrored;
use super::mirror;
use crate::expand::call::synchronous;
use crate::expand::law::quoted;
use crate::expand::support;
use crate::parse::law::as_closure;
use crate::parse::signature::Receiver;
use crate::parse::tokens;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Pat};

fn sees_result(instead: &Expr) -> bool {
    as_closure(instead).is_some_and(|closure| closure.inputs.len() == 2)
}

pub(super) fn located(tokens: TokenStream, at: Span) -> TokenStream {
    let moved = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), located(group.stream(), at)).into();
        }
        token.set_span(token.span().located_at(at));
        token
    };
    tokens.into_iter().map(moved).collect()
}

impl Mirrored<'_> {
    fn is_constructor(&self) -> bool {
        self.method.signature.receiver == Receiver::None
    }

    /// What the model does, as a report says it.
    pub(super) fn words(&self) -> String {
        let by_name = || format!("`{}` of `{}`", self.method.name, tokens::text(self.sides.model));
        self.form.instead.as_ref().map_or_else(by_name, quoted)
    }

    /// Items by which the compiler explains a function that the model lacks.
    ///
    /// A trait offers the name under a bound that nothing meets. Lookup passes over it, and quotes the bound's message if
    /// it finds nothing else. For a constructor without arguments, `Default` meets the bound.
    pub(super) fn fallback(&self) -> Option<TokenStream> {
        let (name, ident, owner) = (&self.method.name, &self.method.function.signature.ident, self.sides.owner);
        if self.form.instead.is_some() {
            return None;
        }
        let closure = if self.is_constructor() { "||" } else { "|model|" };
        let message = format!(
            "the model has no `{name}`: say what it does with `#[mirrors({closure} …)]` here, or leave this out with `except({name})` on the block"
        );
        let label =
            format!("`{}` has no function of this name", tokens::text(self.sides.model).replace(['{', '}'], ""));
        let takes_nothing = self.method.function.signature.inputs.is_empty();
        let offer = if takes_nothing && owner.trait_path.is_none() && name != "default" {
            quote! {
                impl<T: ::core::default::Default> __Mirrored for T { fn __make() -> Self { ::core::default::Default::default() } }
                trait __Lacking: __Mirrored { fn #ident() -> Self where Self: ::core::marker::Sized { Self::__make() } }
            }
        } else {
            let receiver = (!self.is_constructor()).then(|| quote!(&self));
            quote!(trait __Lacking { fn #ident(#receiver) {} })
        };
        let import = owner.trait_path.clone().map(|mut path| {
            path.segments.iter_mut().for_each(|segment| segment.arguments = syn::PathArguments::None);
            quote!(use #path as _;)
        });
        Some(quote! {
            #[diagnostic::on_unimplemented(message = #message, label = #label)]
            trait __Mirrored { fn __make() -> Self where Self: ::core::marker::Sized { ::core::unreachable!() } }
            #offer
            impl<T: __Mirrored + ?::core::marker::Sized> __Lacking for T {}
            #import
        })
    }

    /// Nothing can reword the compiler's error about other arguments, but it names the macro that the call comes from.
    pub(super) fn with_ways_out(&self, statements: TokenStream) -> TokenStream {
        let span = Span::call_site().located_at(self.method.function.signature.ident.span());
        if self.form.instead.is_some() || self.method.function.signature.inputs.is_empty() {
            return statements;
        }
        let name = Ident::new("write_a_mirrors_closure_here_or_except_on_the_block", span);
        quote_spanned!(span=> macro_rules! #name { () => {{ #statements }} } #name!();)
    }

    /// The call of the model's function of the same name, with the arguments in these `places`.
    pub(super) fn by_name(&self, places: &[TokenStream]) -> TokenStream {
        let (ident, model, state) = (&self.method.function.signature.ident, self.sides.model, quote!(__model));
        let passed = self.passed(places);
        match self.method.signature.receiver {
            Receiver::None => quote_spanned!(ident.span()=> <#model>::#ident(#(#passed),*)),
            Receiver::Value => quote_spanned!(ident.span()=> #state.#ident(#(#passed),*)),
            Receiver::Shared | Receiver::Mutable => quote_spanned!(ident.span()=> (*#state).#ident(#(#passed),*)),
        }
    }

    /// An error about an argument then lies on its parameter.
    fn passed(&self, places: &[TokenStream]) -> Vec<TokenStream> {
        let parameters = self.method.arguments().0.iter().zip(places);
        parameters.map(|(parameter, place)| located(parameter.passed(place, false), parameter.pat.span())).collect()
    }

    /// Whether the model's function may return the next model, or else change it in place.
    pub(super) fn may_go_either_way(&self) -> bool {
        let signature = &self.method.signature;
        signature.receiver == Receiver::Value && signature.surely_returns(&self.sides.owner.name)
    }

    /// Statements that take `__own` and `__model` from `__slot`.
    pub(super) fn receivers(&self) -> TokenStream {
        let (support, model) = (support(), self.sides.model);
        let is_lent = self.form.instead.is_some() && self.results.own_values > 0;
        let taken = match self.method.signature.receiver {
            Receiver::None => return quote!(),
            Receiver::Shared | Receiver::Mutable => {
                return quote!(let (__own, __model) = __slot.sides::<Self, #model>(););
            }
            Receiver::Value if is_lent => quote!(__slot.model::<#model>()),
            Receiver::Value if self.may_go_either_way() => {
                quote!(#support::Tag::<#model>::new().beside(__gives).model_in(__slot))
            }
            Receiver::Value => quote!(__slot.take_model::<#model>()),
        };
        quote!(let __own = __slot.take::<Self>(); let mut __model = #taken;)
    }

    /// Statements that leave the model's outcome in `__twin`, once the type's is in `__result`.
    pub(super) fn model_call(&self, places: &[TokenStream]) -> TokenStream {
        let (support, mirror, model) = (support(), mirror(), self.sides.model);
        let (mut bindings, mut inference) = (quote!(), quote!());
        let call = match &self.form.instead {
            None => self.by_name(places),
            Some(instead) if as_closure(instead).is_none() => {
                let passed = (!self.is_constructor()).then(|| quote!(__model)).into_iter().chain(self.passed(places));
                quote_spanned!(instead.span()=> #instead(#(#passed),*))
            }
            Some(closure) => {
                let parameters = self.method.arguments().0.iter().zip(places);
                for (parameter, place) in parameters.filter(|(parameter, _)| parameter.is_mentioned_in(closure)) {
                    let (pat, value) = (&parameter.pat, parameter.passed(place, false));
                    bindings.extend(quote!(let #pat = #value;));
                }
                if sees_result(closure) {
                    bindings.extend(quote! {
                        if __result.is_err() {
                            return __comparison.panicked_first(__result.err());
                        }
                    });
                }
                self.applied(closure)
            }
        };
        // What is left open, as by `collect()` or `Ok(…)`, is as in the type's own result.
        if self.form.instead.is_some() {
            let as_model = (self.results.own_values > 0).then(|| quote!(#support::Tag::<#model>::new()));
            let tags = as_model.into_iter().chain([quote!(__like)]);
            inference = quote!(#(let _ = #tags.as_id().beside(#support::Tag::of(&__twin)).link();)*);
            bindings.extend(quote!(let __like = #support::Tag::of_outcome(&__result);));
        }
        quote! {
            #bindings
            let __twin = #mirror::attempt(|| {
                let __twin = #call;
                #inference
                #support::Tag::of(&__twin).awaited(__twin)
            });
        }
    }

    fn applied(&self, closure: &Expr) -> TokenStream {
        let seen = sees_result(closure).then(|| quote!(&__result));
        let (mut closure, state) = (as_closure(closure).cloned(), quote!(__model));
        if let Some(Pat::Ident(model)) = closure.as_mut().and_then(|closure| closure.inputs.first_mut()) {
            model.mutability.get_or_insert_default();
        }
        let closure = closure.map(|closure| synchronous(&Expr::Closure(closure)));
        if self.is_constructor() {
            return quote!((#closure)());
        }
        match seen {
            Some(seen) => {
                quote_spanned!(closure.span()=> ::autotest::__support::mirror::apply_to_result(#state, #seen, #closure))
            }
            None => quote_spanned!(closure.span()=> ::autotest::__support::mirror::apply(#state, #closure)),
        }
    }
}
