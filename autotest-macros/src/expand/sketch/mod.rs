//! Constants that keep the user's code as text, from which the engine writes a failure as a plain test.
//!
//! What would not mean the same in such a test gets no sketch.

mod derive;
mod function;
mod labels;
mod law;
mod property;
mod snippet;
mod text;

pub(super) use derive::spell;
pub(super) use function::{of_free_function, of_method, of_mirrored, of_start};
pub(super) use law::{of_law, of_measure};
pub(super) use text::Context;

use super::support;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Visibility;

/// From the narrowest to the widest.
const REACHES: [&str; 4] = ["Module", "Parent", "Crate", "Everywhere"];

/// A position among those.
fn width(visibility: &Visibility) -> usize {
    match visibility {
        Visibility::Public(_) => 3,
        Visibility::Restricted(it) if it.path.is_ident("crate") => 2,
        Visibility::Restricted(it) if it.path.is_ident("super") => 1,
        _ => 0,
    }
}

fn reach(width: usize) -> TokenStream {
    let (support, reach) = (support(), quote::format_ident!("{}", REACHES[width]));
    quote!(#support::Reach::#reach)
}

fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or(quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
}

/// An optional reference to a constant.
fn constant(value: Option<TokenStream>) -> TokenStream {
    optional(value.map(|value| quote!(const { &#value })))
}
