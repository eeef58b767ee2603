//! The event log of a type, and the laws about it.

use super::call::{applied, synchronous, typed_state};
use super::support;
use crate::parse::law::{Kind, Law};
use crate::parse::pattern::Pattern;
use crate::parse::settings::Settings;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

fn iterator(log: &Expr) -> TokenStream {
    let value = applied(log);
    quote_spanned!(log.span()=> ::autotest::__support::std::iter::IntoIterator::into_iter(#value))
}

/// The plan's way to visit the events of `log`.
pub(super) fn visitor(log: &Expr) -> TokenStream {
    let (support, events, state) = (support(), iterator(log), typed_state());
    quote!(|__state, __from, __visit| {
        #state
        for __event in ::core::iter::Iterator::skip(#events, __from) {
            __visit(#support::Tag::of(&__event).peeled(&__event));
        }
    })
}

/// Two patterns, tied by the names that both bind.
fn link(first: &Pattern, second: &Pattern, settings: &Settings) -> TokenStream {
    let support = support();
    // Where the log is on another block, the patterns alone must tell the type of the events.
    let event_type = settings.events.as_ref().map(iterator).map_or(quote!(#support::Tag::new()), |events| {
        let state = typed_state();
        quote!(#support::event_type(|__state| {
            #state
            ::core::iter::Iterator::next(&mut #events).map(|__event| #support::Tag::of(#support::Tag::of(&__event).peeled(&__event)))
        }))
    });
    let shared: Vec<_> = first.bindings().into_iter().filter(|name| second.bindings().contains(name)).collect();
    let key = quote!(::core::option::Option::Some((#(::core::clone::Clone::clone(#shared),)*)));
    let [first_key, second_key] =
        [first, second].map(|pattern| pattern.matching(&quote!(__event), &key, &quote!(::core::option::Option::None)));
    let texts = [&first.text, &second.text];
    quote!({
        let (__first, __second, __key) = #support::patterns(#event_type, |__event| #first_key, |__event| #second_key);
        #support::Link::new([#(#texts),*], __first, __second, __key.probe_hash())
    })
}

/// The call of `Declaration` that makes an event law.
pub(super) fn constructor(law: &Law, settings: &Settings) -> TokenStream {
    let (support, terms, nothing) = (support(), &law.terms, Pattern::nothing());
    let (written, follower) = &terms.arrows[0];
    let (rule, trigger, answer) = match (law.kind, follower, &terms.before) {
        (Kind::Never, None, None) => (quote!(Never), written, &nothing),
        (Kind::Never, None, Some(before)) => (quote!(NeverBefore), before, written),
        (_, follower, _) => {
            let rule = match terms.limit {
                Some(millis) => quote!(Within(::core::time::Duration::from_millis(#millis))),
                None if law.kind == Kind::Never => quote!(NeverAfter),
                None => quote!(Eventually),
            };
            (rule, written, follower.as_ref().unwrap_or(&nothing))
        }
    };
    let (main, unless, horizon) = (
        link(trigger, answer, settings),
        terms.unless.iter().map(|unless| link(trigger, unless, settings)),
        terms.horizon.iter(),
    );
    let state = quote!(__state);
    let settle = terms.settle.iter().map(|settle| {
        let function = synchronous(settle);
        quote_spanned!(settle.span()=> ::autotest::__support::apply_mut(#state, #function))
    });
    let one_each = law.given("one_each").map(|_| quote!(__terms.one_each();));
    quote!(about_events({
        let mut __terms = #support::EventTerms::new(#support::EventRule::#rule, #main);
        #one_each
        #(__terms.unless(#unless);)*
        #(__terms.horizon(::core::time::Duration::from_millis(#horizon));)*
        #(__terms.settle(|__slot| {
            let __state = __slot.get_mut::<Self>();
            let __result = #settle;
            #support::Tag::of(&__result).awaited(__result);
        });)*
        __terms
    }))
}
