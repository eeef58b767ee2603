//! `#[may_fail]`: which functions it applies to, and when.

use super::attempt::add_faults;
use super::fallible::{Reach, reaches};
use super::fragments::Target;
use super::options::Failure;
use super::outcome::Outcome;
use super::tokens::{ends_with, is_punct, mentions};
use super::with_crate_path;
use crate::parse::tokens::compile_error;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, Error, ImplItem, ImplItemFn, Item, ItemImpl, Result, ReturnType, Signature, parse_quote};

/// Expands `#[may_fail(arguments)] item`.
pub(crate) fn may_fail_attribute(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand(&arguments, &item).unwrap_or_else(|error| refused(item, error))
}

/// Checks `#[may_fail(arguments)] item`, and leaves the item as it is.
pub(crate) fn may_fail_attribute_without_engine(arguments: TokenStream, item: TokenStream) -> TokenStream {
    match expand(&arguments, &item) {
        Ok(_) => item,
        Err(error) => refused(item, error),
    }
}

fn refused(item: TokenStream, error: Error) -> TokenStream {
    [item, compile_error(error)].into_iter().collect()
}

fn expand(arguments: &TokenStream, item: &TokenStream) -> Result<TokenStream> {
    let failure = Failure::parse(arguments.clone())?;
    let expansion = match Target::parse(item) {
        None => return Ok(item.clone()),
        Some(Target::Function(function)) => on_function(*function, &failure, attribute(arguments))?,
        Some(Target::Other(other)) => match *other {
            Item::Impl(block) => on_block(block, arguments, &failure)?,
            _ => {
                let message = "`#[may_fail]` goes on a function that has a body, or on an `impl` block";
                return Err(Error::new(Span::call_site(), message));
            }
        },
    };
    Ok(with_crate_path(expansion, failure.crate_path.as_ref()))
}

fn on_function(mut function: ImplItemFn, failure: &Failure, again: Attribute) -> Result<TokenStream> {
    if let Some(keyword) = &function.sig.constness {
        return Err(Error::new_spanned(keyword, "a `const fn` cannot meet a fault: remove `const` or `#[may_fail]`"));
    }
    let outcome = Outcome::of(&function.sig).ok_or_else(|| no_result(&function.sig))?;
    // Points come first, so that there are none in the code that is added here.
    if function.attrs.iter().any(|attribute| ends_with(attribute.path(), &["interruptible"])) {
        function.attrs.push(again);
    } else {
        add_faults(&mut function, &outcome, failure);
    }
    Ok(function.into_token_stream())
}

/// Hands the attribute down to the methods, where it is expanded after every other attribute of the block.
fn on_block(mut block: ItemImpl, arguments: &TokenStream, failure: &Failure) -> Result<TokenStream> {
    let methods =
        block.items.iter_mut().filter_map(|it| if let ImplItem::Fn(method) = it { Some(method) } else { None });
    let (with_their_own, mut methods): (Vec<_>, Vec<_>) =
        methods.partition(|method| method.attrs.iter().any(|attribute| mentions(attribute, "may_fail")));
    methods.retain(|method| method.sig.constness.is_none());
    let reaches = reaches(&Vec::from_iter(methods.iter().map(|method| &**method)), failure);
    if with_their_own.is_empty() && reaches.iter().all(Option::is_none) {
        let message = "no method of this block returns a `Result`, so none can fail: remove `#[may_fail]`";
        return Err(Error::new(Span::call_site(), message));
    }
    // The only method that could fail has to, and the compiler says so if it cannot.
    let is_alone = with_their_own.is_empty() && reaches.iter().flatten().count() == 1;
    let has_comma = arguments.clone().into_iter().last().is_some_and(|last| is_punct(&last, ','));
    let comma = (!has_comma).then(|| quote!(,));
    for (method, reach) in methods.into_iter().zip(reaches) {
        method.attrs.extend(reach.map(|reach| match reach {
            Reach::IfErrorIs(error_type) if !is_alone => attribute(&quote!(#arguments #comma __error_type #error_type)),
            _ => attribute(arguments),
        }));
    }
    Ok(block.into_token_stream())
}

fn attribute(arguments: &TokenStream) -> Attribute {
    parse_quote!(#[::autotest::may_fail(#arguments)])
}

fn no_result(signature: &Signature) -> Error {
    let place = match &signature.output {
        ReturnType::Type(_, returned) => quote!(#returned),
        ReturnType::Default => signature.ident.to_token_stream(),
    };
    let message = format!(
        "`#[may_fail]` needs a `Result` to put its error in: make `{}` return one, or remove the attribute",
        signature.ident
    );
    Error::new_spanned(place, message)
}
