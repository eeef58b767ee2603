//! Makes one copy of an item with points for tests, and keeps one as written for every other build.

use super::expressions::Position;
use super::fragments::Target;
use super::sites::{Sites, has_points};
use super::{Restart, shapes, tokens, with_crate_path};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Block, ImplItem, Item, Path, Signature, TraitItem};

/// Both copies of a function, or of an item that holds functions, each with all of its attributes.
///
/// An item that does not parse, or in which no body takes points, comes back as it is.
pub(crate) fn interruptible(item: TokenStream, restart: &Restart, crate_path: Option<&Path>) -> TokenStream {
    let rewritten = Target::parse(&item).and_then(|target| match target {
        Target::Function(mut it) => {
            let is_pointed = add_to_function(&it.attrs, &it.sig, &mut it.block);
            let is_marked = it.sig.constness.is_none() && restart.mark(&it.sig, &mut it.block);
            (is_pointed || is_marked).then(|| it.to_token_stream())
        }
        Target::Other(mut it) => add_to_item(&mut it).then(|| it.to_token_stream()),
    });
    let Some(rewritten) = rewritten.map(|tokens| with_crate_path(tokens, crate_path)) else { return item };
    // Clippy runs nothing, and its advice is about the code as written.
    quote! {
        #[cfg(all(test, not(clippy)))]
        #rewritten
        #[cfg(not(all(test, not(clippy))))]
        #item
    }
}

/// Tells whether anything changed.
fn add_to_item(item: &mut Item) -> bool {
    let mut is_changed = false;
    match item {
        Item::Fn(function) => is_changed = add_to_function(&function.attrs, &function.sig, &mut function.block),
        Item::Impl(block) => {
            for member in &mut block.items {
                if let ImplItem::Fn(method) = member {
                    is_changed |= add_to_function(&method.attrs, &method.sig, &mut method.block);
                }
            }
        }
        Item::Trait(definition) => {
            for member in &mut definition.items {
                if let TraitItem::Fn(syn::TraitItemFn { attrs, sig, default: Some(body), .. }) = member {
                    is_changed |= add_to_function(attrs, sig, body);
                }
            }
        }
        Item::Mod(module) => {
            for item in module.content.iter_mut().flat_map(|content| &mut content.1) {
                is_changed |= add_to_item(item);
            }
        }
        _ => {}
    }
    is_changed
}

/// Tells whether anything changed.
fn add_to_function(attributes: &[Attribute], signature: &Signature, body: &mut Block) -> bool {
    let is_naked = attributes.iter().any(|attribute| tokens::mentions(attribute, "naked"));
    if signature.constness.is_some() || is_naked || !can_unwind(signature) || has_points(body) {
        return false;
    }
    let body = match shapes::sole_async_block(body) {
        Some(future) => &mut future.block,
        None => body,
    };
    Sites::of(&signature.ident).statements(body, Position::OPERAND);
    true
}

/// A crash unwinds from a point, which in an `extern "C"` function would abort the process.
fn can_unwind(signature: &Signature) -> bool {
    let unwinds = |name: String| name == "Rust" || name.ends_with("-unwind");
    signature.abi.as_ref().is_none_or(|abi| abi.name.as_ref().is_some_and(|name| unwinds(name.value())))
}
