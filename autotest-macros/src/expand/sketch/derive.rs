//! How the values of a type that derives `Generate` are written.

use super::{reach, width};
use crate::expand::support;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Fields, Generics, Type, parse_quote};

fn has(attributes: &[Attribute], name: &str, word: &str) -> bool {
    attributes.iter().any(|it| it.path().is_ident(name) && it.meta.to_token_stream().to_string().contains(word))
}

/// The `Spell` of the type `ty`, which has these `generics`.
pub(in crate::expand) fn spell(item: &DeriveInput, ty: &Type, generics: &Generics) -> Option<TokenStream> {
    let (support, name) = (support(), item.ident.to_string());
    let is_open = |attributes: &[Attribute]| has(attributes, "non_exhaustive", "");
    let (arms, narrowest, is_open): (Vec<_>, _, _) = match &item.data {
        // Its fields cannot be borrowed.
        Data::Struct(_) if has(&item.attrs, "repr", "packed") => return None,
        Data::Struct(data) => {
            let narrowest = data.fields.iter().map(|field| width(&field.vis)).min();
            (vec![arm(&quote!(Self), "", &data.fields)], narrowest, is_open(&item.attrs))
        }
        Data::Enum(data) => {
            let arms = data.variants.iter().map(|it| (&it.ident, &it.fields));
            let arms = arms.map(|(name, fields)| arm(&quote!(Self::#name), &format!("::{name}"), fields));
            (arms.collect(), None, data.variants.iter().any(|variant| is_open(&variant.attrs)))
        }
        Data::Union(_) => return None,
    };
    let (own, fields) = (reach(width(&item.vis)), reach(narrowest.unwrap_or(3).min(if is_open { 2 } else { 3 })));
    let mut generics = generics.clone();
    generics.type_params_mut().for_each(|parameter| parameter.bounds.push(parse_quote!(#support::Spell)));
    let (parameters, _, bounds) = generics.split_for_impl();
    Some(quote! {
        #[automatically_derived]
        impl #parameters #support::Spell for #ty #bounds {
            #[inline]
            fn spell(&self, __pen: &mut #support::Pen) -> #support::Term {
                let __definition =
                    &#support::Definition { module: ::core::module_path!(), name: #name, reach: #own, fields: #fields };
                let __name = ::core::any::type_name::<Self>();
                match self { #(#arms)* }
            }
        }
    })
}

fn arm(path: &TokenStream, variant: &str, fields: &Fields) -> TokenStream {
    let (support, members) = (support(), fields.members());
    let places = Vec::from_iter((0..fields.len()).map(|position| format_ident!("__field{position}")));
    let names = fields.iter().map(|field| field.ident.as_ref().map(ToString::to_string).unwrap_or_default());
    let braces = if fields.is_empty() && !matches!(fields, Fields::Unit) { " {}" } else { "" };
    let variant = format!("{variant}{braces}");
    quote! {
        #path { #(#members: #places),* } => #support::derived(__definition, __name, #variant, &[
            #((#names, #support::Tag::of(#places).speller()(#places, __pen))),*
        ]),
    }
}
