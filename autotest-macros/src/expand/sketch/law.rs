//! The sketch of a law, and of what it measures.

use super::snippet::{Snippet, lent};
use super::text::with_turbofish;
use super::{Context, constant, optional};
use crate::expand::call::Arguments;
use crate::expand::support;
use crate::parse::law::{Kind, Law};
use crate::parse::parameter::Parameter;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::path::Path;
use std::{env, fs};
use syn::Expr;

/// An optional reference to the snippet.
pub(in crate::expand) fn of_measure(expression: &Expr, parameters: &[Parameter], context: &Context) -> TokenStream {
    constant(Snippet::of(expression, &lent(1), parameters, context).map(Snippet::into_token_stream))
}

/// The call that gives a `Declaration` its sketch. A law of a function has no state.
pub(in crate::expand) fn of_law(
    law: &Law,
    has_state: bool,
    parameters: &[Parameter],
    context: &Context,
) -> Option<TokenStream> {
    let (support, terms) = (support(), &law.terms);
    let snippet = |expression: &Expr, inputs| Snippet::of(expression, &lent(inputs), parameters, context);
    let subject = |inputs| snippet(terms.subject.as_ref()?, inputs);
    let assertion = match law.kind {
        Kind::Invariant => subject(1).map(|condition| quote!(Invariant(#condition)))?,
        Kind::Ensures if Arguments(parameters).are_meant_as_left(terms.subject.as_ref()?) => return None,
        Kind::Ensures => subject(if has_state { 2 } else { 1 }).map(|promise| quote!(Ensures(#promise)))?,
        Kind::Conserves => {
            let tolerance = if let Some(it) = &terms.tolerance { Some(Snippet::of_value(it, context)?) } else { None };
            let tolerance = optional(tolerance.map(Snippet::into_token_stream));
            quote!(Conserves { tolerance: #tolerance })
        }
        Kind::Monotonic => {
            let [decreasing, strict, per_key] =
                ["decreasing", "strict", "per_key"].map(|flag| law.given(flag).is_some());
            quote!(Monotonic { decreasing: #decreasing, strict: #strict, per_key: #per_key })
        }
        Kind::Idempotent => quote!(Idempotent),
        Kind::Atomic => quote!(Atomic),
        Kind::NeverPanics => quote!(NeverPanics),
        Kind::Property => quote!(Property),
        Kind::Mirrors => {
            context.path(&with_turbofish(terms.model.as_ref()?)).map(|model| quote!(Mirrors { model: #model }))?
        }
        _ => return None,
    };
    let when = if let Some(when) = &terms.when { Some(snippet(when, usize::from(has_state))?) } else { None };
    let (when, owner, names_tokio) = (optional(when.map(Snippet::into_token_stream)), context.owner()?, names_tokio());
    let ty = if has_state { quote!(Self) } else { quote!(()) };
    Some(quote!(.sketched(const { &#support::LawSketch {
        assertion: #support::Assertion::#assertion, when: #when, owner: #owner,
        type_name: ::core::any::type_name::<#ty>, names_tokio: #names_tokio,
    } })))
}

/// Whether the package depends on tokio itself, and not only through autotest.
fn names_tokio() -> bool {
    let manifest =
        env::var_os("CARGO_MANIFEST_DIR").map(|package| fs::read_to_string(Path::new(&package).join("Cargo.toml")));
    let is_entry =
        |line: &str| line.split([' ', '=', '.']).next() == Some("tokio") || line.ends_with("dependencies.tokio]");
    manifest.and_then(Result::ok).is_some_and(|manifest| manifest.lines().map(str::trim).any(is_entry))
}
