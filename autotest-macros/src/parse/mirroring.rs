//! The terms of `mirrors` and `lawful`, and what `#[mirrors(…)]` says of one function.

use super::item::Function;
use super::law::{as_closure, is_function};
use super::lifetimes;
use proc_macro2::Ident;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Result, Token, Type};

const TRAITS: [&str; 6] = ["PartialEq", "Eq", "PartialOrd", "Ord", "Hash", "Clone"];

pub(super) fn model(input: ParseStream<'_>) -> Result<Type> {
    let message = "on a block, `#[mirrors]` begins with the model's type, as in `#[mirrors(Vec<u8>)]`. A closure goes on a method";
    let span = input.span();
    input.parse().map(|model| lifetimes::static_type(&model)).map_err(|_| Error::new(span, message))
}

pub(super) fn lawful_trait(input: ParseStream<'_>) -> Result<Ident> {
    let (span, path) = (input.span(), input.parse::<syn::Path>().ok());
    let name = path.and_then(|path| Some(path.segments.last()?.ident.clone()));
    name.filter(|name| TRAITS.iter().any(|known| name == known))
        .ok_or_else(|| Error::new(span, format!("`lawful` knows the laws of these traits: {}", TRAITS.join(", "))))
}

/// How a function's result is judged.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Manner {
    #[default]
    Equal,
    Unordered,
    Id,
}

#[derive(Default)]
pub(crate) struct Form {
    /// What the model does in the function's place: a closure, or a function that takes the model and the arguments.
    pub instead: Option<Expr>,
    pub manner: Manner,
}

impl Form {
    pub(crate) fn of(function: &Function) -> Result<Option<Self>> {
        let (mut found, is_method) = (None::<Self>, function.signature.receiver().is_some());
        for helper in function.helpers.iter().filter(|helper| helper.name == "mirrors") {
            let message = "on a method, `#[mirrors(…)]` takes a closure such as `|model| model.len()`, `unordered` or `id`. \
                           The model's type and the law's options go on the block";
            let unknown = || Error::new_spanned(&helper.meta, message);
            let terms = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(helper.arguments()?);
            for term in terms.ok().filter(|terms| !terms.is_empty()).ok_or_else(unknown)? {
                let form = found.get_or_insert_default();
                let word = if let Expr::Path(path) = &term { path.path.get_ident() } else { None };
                let manner = match word.map(ToString::to_string).as_deref() {
                    Some("unordered") => Manner::Unordered,
                    Some("id") => Manner::Id,
                    None if is_function(&term) => {
                        check_inputs(&term, is_method)?;
                        if form.instead.replace(term).is_some() {
                            return Err(
                                helper.error("the model does one thing in a function's place: keep one closure")
                            );
                        }
                        continue;
                    }
                    _ => return Err(unknown()),
                };
                if std::mem::replace(&mut form.manner, manner) != Manner::Equal || !is_method {
                    return Err(Error::new_spanned(
                        term,
                        "a method takes one of `unordered` and `id`, and a constructor neither",
                    ));
                }
            }
        }
        Ok(found)
    }
}

fn check_inputs(instead: &Expr, is_method: bool) -> Result<()> {
    let allowed = if is_method { 1..=2 } else { 0..=0 };
    match as_closure(instead).filter(|closure| !allowed.contains(&closure.inputs.len())) {
        None => Ok(()),
        Some(closure) if is_method => Err(Error::new_spanned(
            closure,
            "on a method, write `|model| …`, or `|model, result| …` to see what the method gave. The arguments are in scope",
        )),
        Some(closure) => Err(Error::new_spanned(
            closure,
            "on a constructor, the closure takes nothing and makes the model, as in `|| vec![first]`. The arguments are in scope",
        )),
    }
}
