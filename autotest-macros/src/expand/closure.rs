//! The code that draws the answers of a closure.

use super::supply::imports;
use super::support;
use crate::parse::closure::{Closure, Delivery};
use crate::parse::types::{bare, inside, is_named, last_segment, type_arguments};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Type;

/// The answers that a `#[with(…)]` names.
pub(super) struct Chosen {
    /// An expression that tries to draw one.
    pub draw: TokenStream,
    /// Whether that reads the state or an earlier argument.
    pub is_tied: bool,
}

fn traits_of(ty: &Type) -> TokenStream {
    let support = support();
    quote!({
        let __tag = #support::Tag::<#ty>::new();
        __tag.answer_traits(__tag.answer_shower(), __tag.answer_moulder(), __tag.answer_is_result())
    })
}

/// An expression that tries to draw an answer for which the user named no generator.
fn any_answer(answer: &Type) -> TokenStream {
    let support = support();
    quote!({
        let __tag = #support::Tag::<#answer>::new();
        let (__value, __error) = __tag.answer_parts();
        let __errors = __error.answer_generated().or(__error.answer_io_error()).or(__error.answer_any_error());
        __tag.draw_answer(__source, __value.answer_generated(), __errors)
    })
}

/// An expression for the values that a closure may leave in a `&mut` to this type.
fn replacements(ty: &Type) -> TokenStream {
    let support = support();
    let traits = match bare(ty) {
        Type::Slice(syn::TypeSlice { elem, .. }) => traits_of(&syn::parse_quote!(#support::std::vec::Vec<#elem>)),
        _ => traits_of(ty),
    };
    let method = if is_named(ty, &["Self"]) { quote!(own_replacements) } else { quote!(replacements) };
    quote!(#support::Tag::<#ty>::new().#method(#traits))
}

/// An expression that tries to draw the `DrawnClosure`.
pub(super) fn draw(closure: &Closure, chosen: Option<Chosen>) -> TokenStream {
    let (support, Closure { answer, inputs, may_vary, .. }) = (support(), closure);
    let (closures, traits) = (quote!(#support::closures), traits_of(answer));
    let answers = match chosen {
        Some(Chosen { draw, is_tied }) => {
            let constructor = if is_tied { quote!(tied) } else { quote!(new) };
            quote!(#closures::Supplier::#constructor::<#answer>(#traits, |__source| #draw).chosen())
        }
        None => {
            let draw = any_answer(answer);
            quote!(#closures::Supplier::new::<#answer>(#traits, |__source| #draw))
        }
    };
    let writes = closure.writable().map(|(position, ty)| {
        let replacements = replacements(ty);
        quote!((#position, #replacements))
    });
    let are_mut = inputs.iter().map(|input| matches!(bare(input), Type::Reference(it) if it.mutability.is_some()));
    let takes_a_pair = matches!(&inputs[..], [a, b] if quote!(#a).to_string() == quote!(#b).to_string());
    let gives_a_future = closure.delivery != Delivery::Plain;
    let (file, line) = (quote_spanned!(closure.span=> ::core::file!()), quote_spanned!(closure.span=> ::core::line!()));
    let parts = last_segment(answer).filter(|_| inside(answer, &["Result"]).is_some()).map(type_arguments);
    let imports = parts.unwrap_or(vec![answer]).into_iter().map(imports);
    quote!({
        #(#imports)*
        let __closure = &#closures::ClosureType {
            site: #support::Site { function: "closure", file: #file, line: #line, is_in_macro: false },
            may_vary: #may_vary,
            inputs: &[#(#are_mut),*],
            takes_a_pair: #takes_a_pair,
            gives_a_future: #gives_a_future,
        };
        #closures::DrawnClosure::draw(__source, __closure, #answers, #support::std::vec![#(#writes),*])
    })
}

/// A closure that tries to draw a `pointer` to this `object`, if that is a `dyn Fn` whose answers could be made up.
pub(super) fn behind(pointer: &Type, object: &Type) -> Option<TokenStream> {
    let (support, closure) = (support(), Closure::of(object)?.ok()?);
    let (drawn, expression) = (draw(&closure, None), closure.expression(&quote!(__drawn), false));
    let boxed = quote!(#support::std::boxed::Box);
    Some(quote!(|__source| #support::Tag::<(#pointer, #boxed<#object>)>::new().supply_closure(__source, |__source| {
        let __drawn = #drawn?;
        let __boxed: #boxed<#object> = #boxed::new(#expression);
        ::core::option::Option::Some(__boxed)
    })))
}
