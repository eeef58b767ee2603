//! `#[interruptible]`: where it may stand.

use super::{Restart, interruptible, options};
use crate::parse::tokens::compile_error;
use proc_macro2::{Span, TokenStream};
use syn::{Error, Item};

/// Expands `#[interruptible(arguments)] item`.
pub(crate) fn interruptible_attribute(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let error = match options::only_crate_path(arguments) {
        Ok(crate_path) if !is_misplaced(&item) => return interruptible(item, &Restart::default(), crate_path.as_ref()),
        Ok(_) => Error::new(
            Span::call_site(),
            "`#[interruptible]` goes on code: a function, an `impl` block, a trait or an inline module",
        ),
        Err(error) => error,
    };
    [item, compile_error(error)].into_iter().collect()
}

fn is_misplaced(item: &TokenStream) -> bool {
    let takes_attribute = |item: &Item| matches!(item, Item::Impl(_) | Item::Trait(_) | Item::Mod(_) | Item::Fn(_));
    syn::parse2(item.clone()).is_ok_and(|item| !takes_attribute(&item) && !matches!(item, Item::Verbatim(_)))
}
