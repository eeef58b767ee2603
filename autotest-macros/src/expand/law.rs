//! The declaration of one law on a block or a method.

use super::call::{Arguments, applied, condition, reads, synchronous, typed_state};
use super::method::Method;
use super::owner::Owner;
use super::sketch::{self, Context};
use super::{events, mirror, support};
use crate::parse::attributes;
use crate::parse::law::{Kind, Law, as_closure};
use crate::parse::settings::Settings;
use crate::parse::signature::Receiver;
use crate::parse::tokens;
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Expr, Result, Type};

/// An expression as a report quotes it: the body of a closure, or a path.
pub(super) fn quoted(expression: &Expr) -> String {
    format!(
        "`{}`",
        as_closure(expression).map_or_else(|| tokens::text(expression), |closure| tokens::text(&closure.body))
    )
}

/// The same of a promise, with which value of each `&mut` argument is meant.
pub(super) fn quoted_promise(promise: &Expr, arguments: Arguments<'_>) -> String {
    let when = if arguments.are_meant_as_left(promise) { "the call left it" } else { "it was passed" };
    let lent = arguments.0.iter().filter(|it| it.is_lent_mutably() && it.is_mentioned_in(promise));
    lent.fold(quoted(promise), |text, parameter| format!("{text} (of `{}` as {when})", parameter.name))
}

/// A closure over a state and the erased arguments of the judged call.
fn over_state(expression: &Expr, arguments: Arguments<'_>, body: &TokenStream) -> TokenStream {
    let (state, bindings) = (typed_state(), arguments.in_scope_of_law(expression));
    quote!(|__state, __arguments| { #state #bindings #body })
}

fn detached(value: &TokenStream) -> TokenStream {
    let support = support();
    quote!({ let __value = #value; #support::Tag::of(&__value).detached(__value) })
}

pub(super) fn measure(expression: &Expr, arguments: Arguments<'_>, context: &Context) -> TokenStream {
    let (support, value) = (support(), applied(expression));
    let value = quote!({ let __value = #value; let __tag = #support::Tag::of(&__value); (__tag.detached(__value), __tag.loans()) });
    measure_of(expression, arguments, context, &value)
}

/// `value` gives what is measured, and the outline of what that borrowed.
fn measure_of(expression: &Expr, arguments: Arguments<'_>, context: &Context, value: &TokenStream) -> TokenStream {
    let snippet = sketch::of_measure(expression, arguments.0, context);
    let (support, text, read) = (support(), quoted(expression), over_state(expression, arguments, value));
    quote!(({
        let __measure = #support::Measure::new(#text, #snippet, #read);
        let __traits = #support::traits!(__measure.tag());
        __measure.with(__traits)
    }))
}

/// A statement that has generated starts meet the law, if it is an invariant.
pub(super) fn start_filter(law: &Law, method: Option<&Method<'_>>) -> Option<TokenStream> {
    let is_about_one_call = method.is_some_and(|method| {
        method.signature.receiver == Receiver::None || method.arguments().are_mentioned_in(&law.tokens)
    });
    let holds = condition(law.terms.subject.as_ref().filter(|_| law.kind == Kind::Invariant && !is_about_one_call)?);
    let (when, conditions, cfgs) = (
        law.terms.when.iter().map(condition),
        &law.conditions,
        method.map(|method| attributes::cfgs(&method.function.attributes)),
    );
    let (state, is_valid) = (typed_state(), quote!(false #(|| !#when)* || #holds));
    Some(quote!(#[cfg(all(#(#conditions),*))] #cfgs { __plan.valid_if(|__state| { #state #is_valid }); }))
}

/// An expression that gives the law's `Declaration`.
pub(super) fn declare(
    law: &Law,
    method: Option<&Method<'_>>,
    settings: &Settings,
    owner: &Owner,
) -> Result<TokenStream> {
    law.refuse_settings()?;
    let terms = &law.terms;
    let is_on_constructor = method.is_some_and(|method| method.signature.receiver == Receiver::None);
    // An event law judges the events of every call, and a constructor's arguments are gone once there is a state.
    let arguments =
        method.filter(|_| !law.kind.is_about_events() && !is_on_constructor).map_or(Arguments(&[]), Method::arguments);
    let scope = match method {
        Some(Method { name, .. }) => {
            law.refuse(&["only", "except"], "narrows a law on a block, and this one already judges a single method")?;
            let owner = &owner.trait_text;
            quote!(.on_method(#name, #owner))
        }
        None => {
            let names = |list: &Option<Vec<Ident>>| {
                let names = list.iter().flatten().map(|name| name.unraw().to_string());
                quote!(&[#(#names),*])
            };
            let (only, except) = (names(&terms.only), names(&terms.except));
            quote!(.only(#only).except(#except))
        }
    };
    let declaration =
        Declaration { law, method, arguments, settings, context: &owner.context }.constructor(is_on_constructor)?;
    let when = terms.when.iter().map(|when| over_state(when, arguments, &condition(when)));
    let reads_arguments = law.expressions().any(|expression| arguments.are_mentioned_in(expression));
    let reading = reads_arguments.then(|| quote!(.reading_arguments()));
    let sketched = sketch::of_law(law, true, arguments.0, &owner.context);
    Ok(quote!(#declaration #sketched #scope #reading #(.when(#when))*))
}

struct Declaration<'a> {
    law: &'a Law,
    method: Option<&'a Method<'a>>,
    arguments: Arguments<'a>,
    settings: &'a Settings,
    context: &'a Context,
}

impl Declaration<'_> {
    fn constructor(&self, is_on_constructor: bool) -> Result<TokenStream> {
        let (support, law, arguments) = (support(), self.law, self.arguments);
        let text = law.terms.subject.as_ref().map_or_else(|| "the state".to_owned(), quoted);
        let call = match (law.kind, &law.terms.subject) {
            (Kind::Invariant, Some(subject)) => {
                let holds = over_state(subject, arguments, &condition(subject));
                quote!(invariant(#text, #is_on_constructor, #holds))
            }
            (Kind::Transitions, Some(subject)) => self.transitions(subject),
            (Kind::Ensures, Some(subject)) => self.ensures(subject)?,
            (Kind::Monotonic, Some(subject)) => self.monotonic(subject),
            (Kind::Conserves, Some(subject)) => match (measure(subject, arguments, self.context), &law.terms.tolerance)
            {
                (quantity, Some(tolerance)) => {
                    quote_spanned!(subject.span()=> conserves_within(#quantity, || #tolerance))
                }
                (quantity, None) => quote_spanned!(subject.span()=> conserves(#quantity)),
            },
            (Kind::Idempotent, _) => {
                let (part, redelivered) = (self.part(true), law.given("redelivered").is_some());
                quote!(idempotent(#part, #redelivered))
            }
            (Kind::Atomic, _) => self.atomic()?,
            (Kind::Confluent, _) => match (&law.terms.over, self.part(true)) {
                (Some(over), _) => self.confluent_over(over)?,
                (None, part) => quote!(confluent(#part)),
            },
            (Kind::Never | Kind::Within | Kind::Eventually, _) => events::constructor(law, self.settings),
            (Kind::Mirrors, _) => mirror::law(law),
            (Kind::Lawful, _) => lawful(law),
            (Kind::Linearizable, _) => quote!(linearizable()),
            _ => quote!(never_panics()),
        };
        Ok(quote!(#support::Declaration::#call))
    }

    /// The optional lens of a law that compares states. Without a part, the type itself may have to be comparable.
    fn part(&self, must_compare: bool) -> TokenStream {
        match &self.law.terms.subject {
            Some(part) => {
                let measure = measure(part, self.arguments, self.context);
                quote_spanned!(part.span()=> ::autotest::__support::std::option::Option::Some(#measure.comparing_lens()))
            }
            None if self.settings.view.is_some() || !must_compare => quote!(::core::option::Option::None),
            None => {
                quote_spanned!(self.law.span=> { ::autotest::__support::Tag::<Self>::new().must_compare(); ::autotest::__support::std::option::Option::None })
            }
        }
    }

    fn atomic(&self) -> Result<TokenStream> {
        if let Some(method) = self
            .method
            .filter(|method| matches!(&method.signature.output, Some(Type::Tuple(_))) && !method.may_be_cut_short())
        {
            return Err(self.law.error(format!(
                "`#[atomic]` is about refusals, and `{}` returns no `Result` or `Option` to refuse with",
                method.name
            )));
        }
        let (part, is_on_method) = (self.part(true), self.method.is_some());
        Ok(quote!(atomic(#part, #is_on_method)))
    }

    fn monotonic(&self, subject: &Expr) -> TokenStream {
        let [decreasing, strict, per_key] =
            ["decreasing", "strict", "per_key"].map(|flag| self.law.given(flag).is_some());
        let direction = quote!(#decreasing, #strict);
        if !per_key {
            let value = measure(subject, self.arguments, self.context);
            return quote_spanned!(subject.span()=> monotonic(#value, #direction));
        }
        let (pairs, key, value) = (applied(subject), detached(&quote!(__key)), detached(&quote!(__entry)));
        let collected = quote!(let mut __pairs = ::autotest::__support::std::vec::Vec::new(); for (__key, __entry) in #pairs { __pairs.push((#key, #value)); } (__pairs, ::core::marker::PhantomData::<()>));
        let pairs = measure_of(subject, self.arguments, self.context, &collected);
        quote_spanned!(subject.span()=> monotonic_per_key(#pairs, #direction))
    }

    fn transitions(&self, subject: &Expr) -> TokenStream {
        let (support, mut names, mut ends) = (support(), Vec::new(), Vec::new());
        let matches = |pattern: &crate::parse::pattern::Pattern| {
            pattern.matching(&quote!(__stage), &quote!(true), &quote!(false))
        };
        for (from, to) in &self.law.terms.arrows {
            for (from, to) in from
                .alternatives()
                .iter()
                .flat_map(|from| to.iter().flat_map(|to| to.alternatives()).map(move |to| (from, to)))
            {
                names.push(format!("{} => {}", from.text, to.text));
                let (from, to) = (matches(from), matches(&to));
                ends.push(quote!((#from, #to)));
            }
        }
        let (text, bindings, value) =
            (quoted(subject), self.arguments.in_scope_of_law(&self.law.tokens), applied(subject));
        quote!(transitions(#text, ::autotest::__support::std::vec![#(::autotest::__support::std::borrow::ToOwned::to_owned(#names)),*], |__state, __arguments, __verbose| {
            let __state = #support::cast::<Self>(__state);
            #bindings
            let __value = #value;
            let __stage = #support::Tag::of(&__value).peeled(&__value);
            let __ends = ::autotest::__support::std::vec![#(#ends),*];
            let __value = #support::Tag::of(&__value).detached(__value);
            let __stage = #support::Tag::of(&__value).peeled(&__value);
            #support::Classified::new(__stage, #support::traits!(#support::Tag::of(__stage)), __verbose, __ends)
        }))
    }

    fn ensures(&self, subject: &Expr) -> Result<TokenStream> {
        let (closure, text, bindings_of_arguments) =
            (as_closure(subject), quoted_promise(subject, self.arguments), self.arguments.in_scope_of_law(subject));
        let reads_old = closure.is_none_or(|closure| closure.inputs.first().is_some_and(|old| reads(closure, old)));
        let [old, new] =
            [quote!(__old), quote!(__new)].map(|state| quote!(::autotest::__support::cast::<Self>(#state)));
        let (result, promise) = (quote!(__result), synchronous(subject));
        let (reads_result, holds) = match (closure.map_or(2, |closure| closure.inputs.len()), self.method) {
            (inputs @ (2 | 3), Some(method)) if self.arguments.are_meant_as_left(subject) => {
                return Ok(self.ensures_of_what_is_left(subject, method, inputs == 3));
            }
            (2, _) => (false, quote_spanned!(subject.span()=> ::autotest::__support::apply_2(#old, #new, #promise))),
            (3, Some(method)) => {
                let Some(output) = method.signature.output.as_ref().filter(|_| method.signature.owns_output()) else {
                    return Ok(self.ensures_of_a_borrow(subject, method, reads_old));
                };
                (
                    true,
                    quote_spanned!(subject.span()=> ::autotest::__support::apply_3(#old, #new, #result.downcast_ref::<#output>()?, #promise)),
                )
            }
            (3, None) => {
                return Err(Error::new_spanned(
                    subject,
                    "each method has its own type of result: put this law on a method, or use `|old, new|`",
                ));
            }
            _ => {
                return Err(Error::new_spanned(
                    subject,
                    "on a method, `ensures` takes `|old, new|` or `|old, new, result|`",
                ));
            }
        };
        Ok(quote!(ensures(#text, #reads_old, #reads_result, |__old, __new, __arguments, __result| {
            #bindings_of_arguments
            ::core::option::Option::Some(#holds)
        })))
    }

    /// A result that borrows cannot be held beside the new state, so the call is made again on a copy of the old one.
    fn ensures_of_a_borrow(&self, subject: &Expr, method: &Method<'_>, reads_old: bool) -> TokenStream {
        let (support, text, arguments) = (support(), quoted_promise(subject, self.arguments), self.arguments);
        let (tuple, places, result) = (arguments.tuple_type(), arguments.places("argument"), quote!(__result));
        let call = arguments.call(&method.callee, method.receiver(), &places, &result);
        let [old, new] = [quote!(__old), quote!(__new)].map(|state| quote!(#support::cast::<Self>(#state)));
        let (bindings, promise) = (arguments.in_scope_of_law(subject), synchronous(subject));
        let holds = quote_spanned!(subject.span()=> ::autotest::__support::apply_3(#old, #new, &#result, #promise));
        quote!(ensures_of_a_borrow::<#tuple>(#text, #reads_old, |__old, __new, __arguments, __slot, (#(mut #places,)*)| {
            #call
            #bindings
            let __holds = #holds;
            (__holds, (!__holds).then(|| #support::Tag::of(&__result).shown(&__result).map(#support::text)).flatten())
        }))
    }

    /// The arguments are gone after a call, so here too it is made again.
    fn ensures_of_what_is_left(&self, subject: &Expr, method: &Method<'_>, judges_refusals: bool) -> TokenStream {
        let (support, text, arguments) = (support(), quoted_promise(subject, self.arguments), self.arguments);
        let (tuple, places) = (arguments.tuple_type(), arguments.places("argument"));
        let call = arguments.call(&method.callee, method.receiver(), &places, &quote!(__result));
        let (passed, left) = (arguments.in_scope_of_law(subject), arguments.as_left(subject, &places));
        let promise = synchronous(subject);
        let holds = match judges_refusals {
            true => quote_spanned!(subject.span()=> ::autotest::__support::apply_3(&(), &(), &(), #promise)),
            false => quote_spanned!(subject.span()=> ::autotest::__support::apply_2(&(), &(), #promise)),
        };
        quote!(ensures_of_a_borrow::<#tuple>(#text, false, |_, _, __arguments, __slot, (#(mut #places,)*)| {
            let __answer = { #call #support::Tag::of(&__result).shape().answer(&__result) };
            let __is_judged = #judges_refusals || ::core::matches!(__answer, #support::Answer::Done | #support::Answer::Some);
            #passed #left
            (!__is_judged || #holds, ::core::option::Option::None)
        }))
    }

    fn confluent_over(&self, over: &Ident) -> Result<TokenStream> {
        let Some(method) = self.method else {
            return Err(Error::new(over.span(), "`over` names an argument, so this law belongs on a method"));
        };
        let (support, name, tuple, rearrange) =
            (support(), over.unraw().to_string(), self.arguments.tuple_type(), rearranger(over, self.arguments)?);
        let output = method
            .signature
            .output
            .as_ref()
            .filter(|_| method.signature.owns_output() && method.signature.receiver == Receiver::Shared);
        let (results, part) = match output {
            Some(output) => (
                quote!(::core::option::Option::Some(#support::traits!(#support::Tag::<#output>::new()))),
                self.part(false),
            ),
            None => (quote!(::core::option::Option::None), self.part(true)),
        };
        Ok(quote!(confluent_over::<#tuple>(#name, #part, #results, #rearrange)))
    }
}

/// A type that lacks a trait is told so on that trait's name.
fn lawful(law: &Law) -> TokenStream {
    let claims = law.terms.traits.iter().map(|name| {
        let claim = if name == "Clone" { "clone_of".to_owned() } else { tokens::snake(&name.to_string()) };
        let claim = Ident::new(&claim, name.span());
        quote_spanned!(name.span()=> .#claim::<Self>())
    });
    quote!(lawful_of::<Self>(<::autotest::__support::Claims as ::core::default::Default>::default() #(#claims)*))
}

/// A closure that reorders the argument called `over`.
pub(super) fn rearranger(over: &Ident, arguments: Arguments<'_>) -> Result<TokenStream> {
    let Some(position) = arguments.0.iter().position(|parameter| over.unraw() == parameter.name) else {
        let names: Vec<_> = arguments.0.iter().map(|parameter| parameter.name.as_str()).collect();
        return Err(Error::new(
            over.span(),
            format!("there is no argument `{over}`. The arguments are: {}", names.join(", ")),
        ));
    };
    let index = syn::Index { span: over.span(), ..position.into() };
    Ok(quote_spanned!(over.span()=> |__tuple, __turn| ::autotest::__support::rearrange(&mut __tuple.#index, __turn)))
}
