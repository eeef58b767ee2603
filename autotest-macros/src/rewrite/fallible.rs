//! Which methods the `#[may_fail]` of a block may apply to. For an alias, the compiler has the last word.

use super::options::Failure;
use super::outcome::{Delivery, Naming, Outcome};
use super::shapes::sole_async_block;
use super::tokens::{mentions, uses_variable};
use quote::ToTokens;
use syn::{FnArg, ImplItemFn, Pat, Type, parse_quote};

/// How a block's failure reaches one of its methods.
pub(super) enum Reach {
    /// The method must return a `Result` that can hold the error.
    Always,
    /// Only if it returns a `Result` with this type of error, which is `_` for any.
    IfErrorIs(Box<Type>),
}

/// For each of the methods, how the failure reaches it.
pub(super) fn reaches(methods: &[&ImplItemFn], failure: &Failure) -> Vec<Option<Reach>> {
    let outcomes = Vec::from_iter(methods.iter().map(|method| Outcome::of(&method.sig)));
    let with_naming = |naming| {
        let all = methods.iter().zip(&outcomes).filter_map(|(method, outcome)| Some((*method, outcome.as_ref()?)));
        all.filter(move |(_, outcome)| outcome.naming() == naming)
    };
    let named = Vec::from_iter(with_naming(Naming::Result).chain(with_naming(Naming::EndsInResult)));
    // An error such as `"down".into()` has no type of its own, so it takes that of a method which is sure to have it.
    let error_type = if named.is_empty() {
        Some(parse_quote!(_))
    } else {
        named.iter().find_map(|(method, outcome)| outcome.error_type(method))
    };
    let mut variables = Vec::from_iter(methods.iter().flat_map(|method| parameters(method)).map(|(name, _)| name));
    variables.retain(|name| uses_variable(&failure.error, name));
    let can_make_error = |method: &ImplItemFn, outcome: &Outcome| {
        let is_usual = |parameter| named.is_empty() || named.iter().any(|it| parameters(it.0).contains(parameter));
        let own = parameters(method);
        variables.iter().all(|name| own.iter().any(|parameter| parameter.0 == *name && is_usual(parameter)))
            && keeps_its_future(method, outcome, &variables)
    };
    let reach = |(method, outcome): (&&ImplItemFn, &Option<Outcome>)| match outcome.as_ref()?.naming() {
        Naming::Result => Some(Reach::Always),
        Naming::EndsInResult => Some(Reach::IfErrorIs(parse_quote!(_))),
        Naming::Unknown if can_make_error(method, outcome.as_ref()?) => error_type.clone().map(Reach::IfErrorIs),
        Naming::Unknown | Naming::OtherType => None,
    };
    methods.iter().zip(&outcomes).map(reach).collect()
}

/// The name and the type of each parameter. Any receiver will do for another, so `self` has no type.
fn parameters(method: &ImplItemFn) -> Vec<(String, String)> {
    let parameter = |input: &FnArg| match input {
        FnArg::Receiver(_) => Some(("self".to_owned(), String::new())),
        FnArg::Typed(typed) => match &*typed.pat {
            Pat::Ident(name) => Some((name.ident.to_string(), typed.ty.to_token_stream().to_string())),
            _ => None,
        },
    };
    method.sig.inputs.iter().filter_map(parameter).collect()
}

/// Whether a future that the method returns keeps its lifetime and its traits once it holds the error's `variables`.
fn keeps_its_future(method: &ImplItemFn, outcome: &Outcome, variables: &[String]) -> bool {
    if matches!(outcome.delivery, Delivery::Direct | Delivery::Async) {
        return true;
    }
    if let Some(future) = sole_async_block(&mut method.block.clone()) {
        return variables.iter().all(|name| mentions(future, name));
    }
    variables.is_empty() && !["Unpin", "Clone", "FusedFuture"].iter().any(|bound| mentions(&method.sig.output, bound))
}
