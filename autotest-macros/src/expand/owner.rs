//! What the methods of a block have in common.

use super::hazards::Hazards;
use super::sketch::Context;
use crate::parse::attributes;
use crate::parse::concrete::Surroundings;
use crate::parse::item::Block;
use crate::parse::lifetimes::{self, Rewriter};
use crate::parse::tokens;
use crate::parse::types::last_segment;
use proc_macro2::Ident;
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{GenericArgument, ImplItem, Type, Visibility};

pub(super) struct Owner {
    pub ty: Type,
    /// The last name in the type's path.
    pub name: String,
    /// The trait, as a path and in words.
    pub trait_path: Option<syn::Path>,
    pub trait_text: String,
    pub has_public_methods: bool,
    /// The methods that seem to change the state through `&self`.
    pub writers: Vec<Ident>,
    pub surroundings: Surroundings,
    pub hazards: Hazards,
    pub context: Context,
}

impl Owner {
    pub(super) fn of(
        block: &Block,
        ty: &Type,
        type_parameters: Vec<Ident>,
        given: &[(Ident, GenericArgument)],
        hazards: Hazards,
    ) -> Self {
        let (header, generics) = (&block.header, block.header.generics.clone());
        // A lifetime that only the trait has, as in `From<&'a str>`, may be as short as one call.
        let declared = generics.lifetimes().map(|parameter| parameter.lifetime.ident.clone());
        let held = declared.filter(|lifetime| tokens::mentions(&header.self_ty, lifetime)).collect();
        let lifetimes = lifetimes::outliving(held, &generics);
        let written = header.trait_.as_ref().map(|(path, _)| path);
        let associated_types = block.others().filter_map(|item| match item {
            ImplItem::Type(it) if it.generics.type_params().count() == 0 && attributes::cfgs(&it.attrs).is_empty() => {
                Some((it.ident, it.ty))
            }
            _ => None,
        });
        let mut context = Context::new(Some(ty), given);
        context
            .functions
            .extend(block.functions().map(|it| (it.signature.ident.clone(), it.signature.asyncness.is_some())));
        Self {
            ty: ty.clone(),
            context,
            hazards,
            name: last_segment(ty).map(|segment| segment.ident.to_string()).unwrap_or_default(),
            trait_path: written.map(|path| lifetimes::elided(path, &lifetimes, Rewriter::visit_path_mut).0),
            trait_text: written.and_then(|path| path.segments.last()).to_token_stream().to_string().replace(' ', ""),
            has_public_methods: block.functions().any(|function| !matches!(function.visibility, Visibility::Inherited)),
            writers: super::interior::writers(block),
            surroundings: Surroundings {
                generics,
                lifetimes,
                type_parameters,
                associated_types: associated_types.collect(),
                is_mirrored: false,
            },
        }
    }
}
