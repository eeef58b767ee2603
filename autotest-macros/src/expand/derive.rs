//! `#[derive(Generate)]`.

use super::call::without_generate;
use super::{support, unlinted};
use crate::parse::attributes;
use crate::parse::generics::with_static_lifetimes;
use crate::parse::law::as_closure;
use crate::parse::tokens;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{Data, DeriveInput, Error, Fields, GenericParam, Result, parse_quote};

/// How to make one struct or variant.
struct Shape {
    /// An expression that draws it from `__source`.
    value: TokenStream,
    /// An expression that says whether all its fields end within `__depth`.
    ends: TokenStream,
    /// The type parameters that its drawn fields mention.
    generic: Vec<Ident>,
}

pub(crate) fn derive(item: &DeriveInput) -> Result<TokenStream> {
    let (support, name) = (support(), &item.ident);
    let (form, shapes, generate, ends) = match &item.data {
        Data::Struct(data) => {
            let shape = shape(item, &quote!(Self), &data.fields)?;
            let (value, ends) = (shape.value.clone(), shape.ends.clone());
            (quote!(Fields), vec![shape], value, ends)
        }
        Data::Enum(data) if !data.variants.is_empty() => {
            let variants = data
                .variants
                .iter()
                .map(|syn::Variant { ident, fields, .. }| shape(item, &quote!(Self::#ident), fields));
            let shapes = variants.collect::<Result<Vec<_>>>()?;
            let (values, ends): (Vec<_>, Vec<_>) = shapes.iter().map(|shape| (&shape.value, &shape.ends)).unzip();
            let (names, positions) = (
                data.variants.iter().map(|variant| variant.ident.unraw().to_string()),
                (0..shapes.len()).collect::<Vec<_>>(),
            );
            let generate = quote!(#support::variant(
                __source,
                const { &[#(#support::name(#names)),*] },
                |__position, __depth| match __position { #(#positions => #ends,)* _ => true },
                |__source, __position| match __position { #(#positions => #values,)* _ => ::core::unreachable!() },
            ));
            let ends = quote!(false #(|| #ends)*);
            (quote!(Tree), shapes, generate, ends)
        }
        Data::Enum(_) => return Err(Error::new(name.span(), "an enum without variants has no value to generate")),
        Data::Union(_) => {
            return Err(Error::new(name.span(), "`Generate` cannot be derived for a union: implement it by hand"));
        }
    };
    let mut generics = item.generics.clone();
    generics.params =
        generics.params.into_iter().filter(|parameter| !matches!(parameter, GenericParam::Lifetime(_))).collect();
    for parameter in generics.type_params_mut() {
        let is_drawn = shapes.iter().any(|shape| shape.generic.contains(&parameter.ident));
        parameter.bounds.push(if is_drawn { parse_quote!(::autotest::Generate) } else { parse_quote!('static) });
    }
    let generics = with_static_lifetimes(&generics, |concrete, generics| concrete.visit_generics_mut(generics));
    let ((parameters, _, bounds), arguments, unlinted) =
        (generics.split_for_impl(), item.generics.split_for_impl().1, unlinted());
    let ty = with_static_lifetimes(&parse_quote!(#name #arguments), |concrete, ty| concrete.visit_type_mut(ty));
    Ok(quote! {
        ::autotest::__with_engine! {
            #unlinted
            const _: () = {
                use #support::probing::*;
                #[automatically_derived]
                impl #parameters ::autotest::Generate for #ty #bounds {
                    const FORM: #support::Form = #support::Form::#form;

                    fn generate(__source: &mut ::autotest::Source) -> Self {
                        #generate
                    }

                    fn ends_within(__depth: u8) -> bool {
                        __depth > 0 && { let __depth = __depth - 1; #ends }
                    }
                }
            };
        }
    })
}

fn shape(item: &DeriveInput, path: &TokenStream, fields: &Fields) -> Result<Shape> {
    let (support, mut draws, mut ends, mut generic) = (support(), Vec::new(), Vec::new(), Vec::new());
    let places: Vec<Ident> = (0..fields.len()).map(|position| format_ident!("__field{position}")).collect();
    for (position, field) in fields.iter().enumerate() {
        let ty = with_static_lifetimes(&field.ty, |concrete, ty| concrete.visit_type_mut(ty));
        let helpers = attributes::take(&mut field.attrs.clone());
        if let Some(second) = helpers.get(1) {
            return Err(second.error("a field takes one `#[with(…)]`"));
        }
        let Some(with) = helpers.first().map(|helper| helper.expression("1..=12")).transpose()? else {
            let (otherwise, is_phantom) =
                (without_generate(&ty), crate::parse::generics::is_named(&ty, &["PhantomData"]));
            draws.push(quote!(#support::Tag::<#ty>::new().supply_field(__source, #otherwise)));
            ends.push(quote!(#support::Tag::<#ty>::new().probe_ends_within().is_none_or(|__ends| __ends(__depth))));
            generic.extend(
                item.generics
                    .type_params()
                    .map(|parameter| parameter.ident.clone())
                    .filter(|name| !is_phantom && tokens::mentions(&ty, name)),
            );
            continue;
        };
        if as_closure(&with).is_some() {
            return Err(Error::new_spanned(
                with,
                "a field has no state to draw from: give a generator, which may name the fields before it",
            ));
        }
        let earlier = fields.iter().zip(&places).take(position).filter_map(|(field, place)| {
            let name = field.ident.as_ref().filter(|name| tokens::mentions(&with, name))?;
            Some(quote!(let #name = #support::Tag::of(&#place).bound(&#place);))
        });
        let source = quote!(__source);
        draws.push(
            quote_spanned!(with.span()=> { #(#earlier)* ::autotest::__support::field::<#ty, _>(#source, &(#with)) }),
        );
    }
    let (members, names) =
        (fields.members(), fields.iter().filter_map(|field| Some(field.ident.as_ref()?.unraw().to_string())));
    let value = quote!({
        __source.fields(const { &[#(#support::name(#names)),*] });
        #(let #places = #draws;)*
        #path { #(#members: #places),* }
    });
    Ok(Shape { value, ends: quote!((true #(&& #ends)*)), generic })
}
