//! The body of a function that may fail.

use super::exits::as_expression;
use super::options::Failure;
use super::outcome::{Delivery, Outcome, nameable};
use super::shapes::sole_async_block;
use super::sites::Sites;
use super::tokens::{ends, is_punct, is_word, mentions, regrouped};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Block, Expr, ImplItemFn, ReturnType, Stmt, Type};

/// Like `quote!`, but the user's code cannot name these variables, and lints know that a macro wrote them.
macro_rules! hygienic {
    ($($tokens:tt)*) => { quote_spanned!(Span::mixed_site()=> $($tokens)*) };
}

/// Lets the function fail before its body, and lose its reply after it.
pub(super) fn add_faults(function: &mut ImplItemFn, outcome: &Outcome, failure: &Failure) {
    let name = &function.sig.ident;
    let mut attempt = Attempt {
        site: Sites::of(name).site(name.span()),
        result: &outcome.result,
        error: failure.error.to_token_stream(),
        error_type: failure.error_type.as_ref(),
        is_clean: failure.is_clean,
        is_async: outcome.delivery != Delivery::Direct,
    };
    let body = &mut function.block;
    if matches!(outcome.delivery, Delivery::Direct | Delivery::Async) {
        attempt.around(body);
    } else if let Some(future) = sole_async_block(body) {
        if mentions(&future.block, "__self") {
            attempt.error = with_renamed_self(attempt.error);
        }
        match body_under_async_trait(&mut future.block) {
            Some(written) => attempt.around(written),
            None => attempt.around(&mut future.block),
        }
    } else if let ReturnType::Type(_, future) = &function.sig.output {
        attempt.around_making_of_future(body, &nameable(future), outcome.delivery);
    }
}

struct Attempt<'a> {
    site: TokenStream,
    result: &'a Type,
    error: TokenStream,
    /// Present where the result may be of another type. The added code is then out of reach, even for the borrow checker.
    error_type: Option<&'a Type>,
    is_clean: bool,
    is_async: bool,
}

impl Attempt<'_> {
    fn around(&self, body: &mut Block) {
        let (probe, pause, begin, fails, fail) = (self.probe(), self.pause(), self.begin(), self.fails(), self.fail());
        let finish = self.finish(&as_expression(body.clone()));
        replace(body, hygienic!(#probe #pause #begin if #fails { #fail } #finish));
    }

    /// Such a body may do its work before it is awaited, so the attempt begins with the call.
    fn around_making_of_future(&self, body: &mut Block, future: &Type, delivery: Delivery) {
        let (pause, begin, fail, made) = (self.pause(), self.begin(), self.fail(), as_expression(body.clone()));
        let (probe, fails) = (self.probe(), self.fails());
        let finish = self.finish(&hygienic!(__future.await));
        let mut whole = hygienic!(async move {
            #pause
            let ::core::option::Option::Some(__future) = __future else { #fail };
            #finish
        });
        if delivery == Delivery::BoxedFuture {
            whole = hygienic!(::autotest::__support::std::boxed::Box::pin(#whole));
        }
        let start = hygienic! {
            let __future: ::core::option::Option<#future> = if #fails {
                ::core::option::Option::None
            } else {
                let __future: #future = #made;
                #[allow(unreachable_code)]
                ::core::option::Option::Some(__future)
            };
        };
        replace(body, quote!(#probe #begin #start #whole));
    }

    fn probe(&self) -> Option<TokenStream> {
        let (result, error_type) = (self.result, self.error_type?);
        Some(hygienic!(let __returned = ::autotest::__support::MaybeResult::<#result, #error_type>::new();))
    }

    fn begin(&self) -> TokenStream {
        let Self { site, is_clean, .. } = self;
        let begin = hygienic!(::autotest::__support::Attempt::begin(#site, #is_clean));
        match self.error_type {
            Some(_) => hygienic!(let __attempt = __returned.can_fail().then(|| #begin);),
            None => hygienic!(let __attempt = #begin;),
        }
    }

    fn fails(&self) -> TokenStream {
        match self.error_type {
            Some(_) => hygienic!(__attempt.is_some_and(::autotest::__support::Attempt::fails)),
            None => hygienic!(__attempt.fails()),
        }
    }

    /// Statements that are only reached, and only checked for borrows, where the result can hold the error.
    fn confirmed(&self, statements: TokenStream) -> TokenStream {
        match self.error_type {
            Some(_) => hygienic!(#[allow(unreachable_code)] { __returned.confirm(); #statements }),
            None => statements,
        }
    }

    fn pause(&self) -> Option<TokenStream> {
        let site = &self.site;
        let pause = self.confirmed(self.is_async.then(|| hygienic!(::autotest::__support::pause(#site).await;))?);
        Some(if self.error_type.is_some() { hygienic!(if __returned.can_fail() { #pause }) } else { pause })
    }

    fn fail(&self) -> TokenStream {
        let error = &self.error;
        if let Some(error_type) = self.error_type {
            // Where the result turns out to be no `Result`, nothing would say what to convert into.
            let failure = match (error_type, syn::parse2(error.clone())) {
                (Type::Infer(_), Ok(Expr::MethodCall(call))) if call.method == "into" => {
                    self.call("failure_from", &call.receiver.to_token_stream())
                }
                _ => self.call("failure", error),
            };
            return self.confirmed(hygienic!(return #failure;));
        }
        // The annotation puts a mismatch in plain words, but nothing would infer a `_` in it.
        if mentions(self.result, "_") {
            let failure = self.call("failure", error);
            return hygienic!(return #failure;);
        }
        let (expected, failure) = (self.member("Error"), self.call("failure", &hygienic!(__error)));
        hygienic!(let __error: #expected = #error; return #failure;)
    }

    /// Runs the body, and gives the reply. Only its value is held across the pause, as an error need not be `Send`.
    fn finish(&self, body: &TokenStream) -> TokenStream {
        let (result, pause, fail) = (self.result, self.pause(), self.fail());
        let opened = self.call("open", &hygienic!(__result));
        let (success, failure) = (self.call("success", &hygienic!(__value)), self.call("failure", &hygienic!(__error)));
        // A clean failure is still asked, as a crash may come here. Its error may use what the body has moved.
        let lose = if self.is_clean {
            hygienic!(let _ = __attempt.loses_reply();)
        } else {
            hygienic!(if __attempt.loses_reply() { { let __lost = __value; } #fail })
        };
        let open = hygienic!(match #opened {
            ::core::result::Result::Ok(__value) => __value,
            ::core::result::Result::Err(__error) => return #failure,
        });
        if self.error_type.is_some() {
            let rest = self.confirmed(hygienic!(let __value = #open; #pause #lose #success));
            return hygienic! {
                let __result: #result = #body;
                #[allow(unreachable_code)]
                let ::core::option::Option::Some(__attempt) = __attempt else { return __result };
                #rest
            };
        }
        hygienic! {
            let __value = {
                let __result: #result = #body;
                #[allow(unreachable_code)]
                #open
            };
            #pause
            #lose
            #success
        }
    }

    /// An item of `Fallible`. Every use has the span of the result's type, so one that is no `Result` is reported once.
    fn member(&self, name: &str) -> TokenStream {
        let (result, (first, last)) = (self.result, ends(&self.result.to_token_stream()));
        let name = Ident::new(name, last);
        quote_spanned!(first=> <#result as ::autotest::__support::Fallible>::#name)
    }

    /// The compiler may blame the argument in place of the call, so `identity` lends it the same span.
    fn call(&self, function: &str, argument: &TokenStream) -> TokenStream {
        if self.error_type.is_some() {
            let function = Ident::new(function, Span::call_site());
            return hygienic!(__returned.#function(#argument));
        }
        let (function, (first, last)) = (self.member(function), ends(&self.result.to_token_stream()));
        let identity = quote_spanned!(first=> ::autotest::__support::unchanged);
        quote_spanned!(last=> #function(#identity(#argument)))
    }
}

fn replace(body: &mut Block, statements: TokenStream) {
    body.stmts = vec![Stmt::Expr(Expr::Verbatim(statements), None)];
}

/// `async_trait` moves the arguments into variables first, and the error needs to see those.
fn body_under_async_trait(future: &mut Block) -> Option<&mut Block> {
    future.stmts.iter_mut().find_map(|statement| match statement {
        Stmt::Local(local) if mentions(&local.pat, "__ret") => match &mut *local.init.as_mut()?.expr {
            Expr::Block(written) => Some(&mut written.block),
            _ => None,
        },
        _ => None,
    })
}

/// The tokens with the name that `async_trait` gives to `self`.
fn with_renamed_self(tokens: TokenStream) -> TokenStream {
    let tokens = Vec::from_iter(tokens);
    let renamed = |(at, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) if mentions(group, "self") => regrouped(group, with_renamed_self(group.stream())),
        _ if is_word(token, "self") && !tokens.get(at + 1).is_some_and(|next| is_punct(next, ':')) => {
            Ident::new("__self", token.span()).into()
        }
        _ => token.clone(),
    };
    tokens.iter().enumerate().map(renamed).collect()
}
