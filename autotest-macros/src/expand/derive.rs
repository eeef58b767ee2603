//! `#[derive(Generate)]`.

use super::supply::{imports, without_generate};
use super::{keep_alive, sketch, support, unlinted};
use crate::parse::law::as_closure;
use crate::parse::lifetimes::{Rewriter, all_static, static_type};
use crate::parse::types::{is_named, is_one_of, type_arguments};
use crate::parse::{attributes, crate_path, tokens};
use crate::rewrite::with_crate_path;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::visit_mut::VisitMut;
use syn::{Data, DeriveInput, Error, Fields, GenericParam, Result, Type, WherePredicate, parse_quote};

/// How to make one struct or variant.
struct Shape {
    /// An expression that draws it from `__source`.
    value: TokenStream,
    /// An expression that says whether all its fields end within `__depth`.
    ends: TokenStream,
    /// What its drawn fields need of the type parameters.
    bounds: Vec<WherePredicate>,
    /// Its `#[with(…)]` expressions.
    generators: TokenStream,
}

pub(crate) fn derive(item: &DeriveInput) -> Result<TokenStream> {
    let root = crate_path::of_derive(&item.attrs)?;
    Ok(with_crate_path(implementation(item)?, root.as_ref()))
}

fn implementation(item: &DeriveInput) -> Result<TokenStream> {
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
    generics.type_params_mut().for_each(|parameter| parameter.bounds.push(parse_quote!('static)));
    generics.make_where_clause().predicates.extend(shapes.iter().flat_map(|shape| shape.bounds.clone()));
    let generics = all_static(&generics, Rewriter::visit_generics_mut);
    let ((parameters, _, bounds), arguments, unlinted) =
        (generics.split_for_impl(), item.generics.split_for_impl().1, unlinted());
    let ty = static_type(&parse_quote!(#name #arguments));
    let generators: TokenStream = shapes.into_iter().map(|shape| shape.generators).collect();
    let mentions = (!generators.is_empty()).then(|| keep_alive::names(generators));
    let spell = sketch::spell(item, &ty, &generics);
    Ok(quote! {
        #mentions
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
                #spell
            };
        }
    })
}

fn shape(item: &DeriveInput, path: &TokenStream, fields: &Fields) -> Result<Shape> {
    let (support, mut draws, mut ends, mut generators) = (support(), Vec::new(), Vec::new(), TokenStream::new());
    let mut bounds = Bounds { generics: &item.generics, found: Vec::new() };
    let places: Vec<Ident> = (0..fields.len()).map(|position| format_ident!("__field{position}")).collect();
    for (position, field) in fields.iter().enumerate() {
        let ty = static_type(&field.ty);
        let helpers = attributes::take(&mut field.attrs.clone(), None);
        if let Some(second) = helpers.get(1) {
            return Err(second.error("a field takes one `#[with(…)]`"));
        }
        let Some(with) = helpers.first().map(|helper| helper.expression("1..=12")).transpose()? else {
            let otherwise = without_generate(&ty);
            draws.push(quote!(#support::Tag::<#ty>::new().supply_field(__source, #otherwise)));
            ends.push(quote!(#support::Tag::<#ty>::new().probe_ends_within().is_none_or(|__ends| __ends(__depth))));
            bounds.visit_type(&ty);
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
        generators.extend(quote!(#with,));
        let source = quote!(__source);
        draws.push(
            quote_spanned!(with.span()=> { #(#earlier)* ::autotest::__support::field::<#ty, _>(#source, &(#with)) }),
        );
    }
    let (members, names) =
        (fields.members(), fields.iter().filter_map(|field| Some(field.ident.as_ref()?.unraw().to_string())));
    let name = |field: &syn::Field| field.ident.as_ref().map(|name| name.unraw().to_string()).unwrap_or_default();
    let draws = fields.iter().zip(draws).map(|(field, draw)| (name(field), static_type(&field.ty), draw));
    let (begin, draws) = super::call::siblings(draws.collect());
    let imports = fields.iter().map(|field| imports(&static_type(&field.ty)));
    let value = quote!({
        #(#imports)*
        __source.fields(const { &[#(#support::name(#names)),*] });
        #begin
        #(let #places = #draws;)*
        #path { #(#members: #places),* }
    });
    Ok(Shape { value, ends: quote!((true #(&& #ends)*)), bounds: bounds.found, generators })
}

/// Finds what a field's type needs to be generated. A bound on the whole type would never end on a recursive one.
struct Bounds<'a> {
    generics: &'a syn::Generics,
    found: Vec<WherePredicate>,
}

impl Visit<'_> for Bounds<'_> {
    // An array's length is not generated, whatever types it names.
    fn visit_expr(&mut self, _: &syn::Expr) {}

    fn visit_type(&mut self, ty: &Type) {
        let is_parameter = |name: &Ident| self.generics.type_params().any(|parameter| parameter.ident == *name);
        match ty {
            Type::FnPtr(_) | Type::TraitObject(_) => {}
            _ if is_named(ty, &["PhantomData"]) => {}
            _ if self.generics.type_params().all(|parameter| !tokens::mentions(ty, &parameter.ident)) => {}
            Type::Path(path) if path.qself.is_some() || is_parameter(&path.path.segments[0].ident) => {
                self.found.push(parse_quote!(#ty: ::autotest::Generate));
            }
            _ => visit::visit_type(self, ty),
        }
    }

    fn visit_path_segment(&mut self, segment: &syn::PathSegment) {
        match type_arguments(segment).first() {
            Some(key) if is_one_of(segment, &["BTreeMap", "BTreeSet", "BinaryHeap"]) => {
                self.found.push(parse_quote!(#key: ::core::cmp::Ord));
            }
            Some(key) if is_one_of(segment, &["HashMap", "HashSet", "IndexMap", "IndexSet"]) => {
                self.found.push(parse_quote!(#key: ::core::hash::Hash + ::core::cmp::Eq));
            }
            _ => {}
        }
        visit::visit_path_segment(self, segment);
    }
}
