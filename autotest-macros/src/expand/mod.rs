//! From checked declarations to calls of the engine.

mod block;
mod call;
mod closure;
mod constants;
mod delegation;
mod derive;
mod events;
mod found;
mod function;
mod hazards;
mod helpers;
mod interior;
mod keep_alive;
mod law;
mod method;
mod mirror;
mod owner;
mod parts;
mod perform;
mod registration;
mod scope;
mod sketch;
mod sources;
mod supply;
mod test;
mod units;

pub(crate) use derive::derive;
pub(crate) use helpers::helper_constants;

use crate::parse::attributes::Helper;
use crate::parse::crate_path;
use crate::parse::item::{Block, Function, Member};
use crate::parse::tokens::compile_error;
use crate::rewrite::{interruptible, with_crate_path};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Error;
use syn::parse::{ParseStream, Parser};

/// Expands an item for all of our attributes at once, whichever of them the compiler met first.
pub(crate) fn attribute(name: &str, arguments: TokenStream, item: TokenStream) -> TokenStream {
    let name = Ident::new(name, Span::call_site());
    let whole = if arguments.is_empty() { quote!(#[#name] #item) } else { quote!(#[#name(#arguments)] #item) };
    let root = crate_path::of_item(whole.clone());
    let root = root.as_ref();
    if let Some(mut block) = Block::parse(whole.clone(), root) {
        let (added, hazards) = block::expand(&block).unwrap_or_else(|error| (compile_error(error), Default::default()));
        let (added, mentions) = (with_crate_path(added, root), keep_alive::block(&mut block));
        let restart = hazards::restart_of(&block);
        for member in &mut block.members {
            if let Member::Function(function) = member
                && hazards.interrupt()
            {
                *member = Member::Other(interruptible(function.to_token_stream(), &restart, root));
            }
        }
        return quote!(#block #added #mentions);
    }
    if let Ok(function) = (|input: ParseStream<'_>| Function::parse(input, root)).parse2(whole) {
        let stray = function.helpers.iter().find(|helper| ["mirrors", "lawful"].contains(&helper.name.as_str()));
        let place =
            |stray: &Helper| stray.error(format!("`#[{}]` needs an `impl` block with `#[autotest]` on it", stray.name));
        return match stray.map_or_else(|| function::expand_free(&function), |stray| Err(place(stray))) {
            Ok(expansion) => with_crate_path(expansion, root),
            Err(error) => [function.to_token_stream(), compile_error(error)].into_iter().collect(),
        };
    }
    let place = if name == "autotest" {
        "an `impl` block"
    } else {
        "a function, or on an `#[autotest]` impl block or one of its methods"
    };
    let error = compile_error(Error::new(name.span(), format!("`#[{name}]` goes on {place}")));
    quote!(#item #error)
}

/// Where expansions find their support.
fn support() -> TokenStream {
    quote!(::autotest::__support)
}

/// Generated code answers to no lint that could fire on it. The list is short, as the user may forbid any other.
fn unlinted() -> TokenStream {
    quote! {
        #[allow(warnings, unused, deprecated, nonstandard_style, type_alias_bounds,
            elided_lifetimes_in_paths, unused_qualifications, trivial_casts, clippy::all, clippy::pedantic, clippy::nursery)]
    }
}
