//! An argument for both sides: which type the model takes for it, and how the pair is drawn.

use super::model::located;
use super::results::{Part, same};
use super::{Sides, mirror};
use crate::expand::call::Arguments;
use crate::expand::supply::supply;
use crate::expand::support;
use crate::parse::parameter::{Parameter, Passing};
use crate::parse::tokens;
use crate::parse::types::{bare, is_named, is_parameter, is_standard, last_segment, support_type, type_arguments};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Type;
use syn::spanned::Spanned;

const UNSIZED: [&str; 4] = ["str", "Path", "OsStr", "CStr"];

#[derive(Clone, Copy, PartialEq)]
enum Wrapper {
    Box,
    Option,
    Vec,
}

pub(super) struct Argument<'a> {
    pub parameter: &'a Parameter,
    sides: &'a Sides<'a>,
    /// The part of it that may differ between the sides, inside its `wrappers`, outermost first.
    pub core: &'a Type,
    wrappers: Vec<Wrapper>,
    /// It may be an id, or a value of the type itself.
    pub may_differ: bool,
    /// A tag for what the model takes in place of the core.
    tag: Ident,
}

/// The type without the wrappers that an id may stand in.
fn unwrapped<'a>(ty: &'a Type, own: &str) -> (&'a Type, Vec<Wrapper>) {
    let (mut core, mut wrappers) = (bare(ty), Vec::new());
    while let Some(segment) = last_segment(core).filter(|segment| segment.ident != own) {
        let known = [("Box", Wrapper::Box), ("Option", Wrapper::Option), ("Vec", Wrapper::Vec)];
        let (Some((_, wrapper)), &[inner]) = (known.iter().find(|it| segment.ident == it.0), &*type_arguments(segment))
        else {
            break;
        };
        core = bare(inner);
        wrappers.push(*wrapper);
    }
    (core, wrappers)
}

impl<'a> Argument<'a> {
    pub(super) fn new(parameter: &'a Parameter, position: usize, is_of_method: bool, sides: &'a Sides<'a>) -> Self {
        let (core, wrappers) = unwrapped(&parameter.owned, &sides.owner.name);
        let is_own = is_named(core, &["Self", &sides.owner.name]);
        let is_plain = !matches!(core, Type::Path(_))
            || is_named(core, &UNSIZED)
            || parameter.closure().is_some()
            || ["AnyRange", "Sieve"].iter().any(|name| support_type(core, name).is_some());
        let may_differ = parameter.with.is_none() && !is_plain && (is_of_method || is_own);
        let (core, wrappers) = if may_differ { (core, wrappers) } else { (&parameter.owned, Vec::new()) };
        Self { parameter, sides, core, wrappers, may_differ, tag: format_ident!("__taken{position}") }
    }

    /// A list of numbers is drawn as a whole, unless such numbers are ids.
    pub(super) fn settled(self, parts: &[(&Part, TokenStream)]) -> Self {
        let is_list = self.wrappers.iter().any(|wrapper| *wrapper != Wrapper::Box);
        if is_list && (self.is_generic() || is_standard(self.core)) && !self.is_declared(parts) {
            return Self { core: &self.parameter.owned, wrappers: Vec::new(), may_differ: false, ..self };
        }
        self
    }

    fn is_declared(&self, parts: &[(&Part, TokenStream)]) -> bool {
        parts.iter().any(|(part, _)| part.is_declared && same(&part.ty, self.core))
    }

    fn is_generic(&self) -> bool {
        self.sides.generics.iter().any(|given| is_parameter(self.core, &given.0))
    }

    /// Whether the model's signature has a say in its type. Behind a reference it may coerce, as `&String` does to `&str`.
    fn is_open(&self) -> bool {
        let concrete =
            syn::parse2(tokens::substituted(quote::ToTokens::to_token_stream(self.core), self.sides.generics));
        let may_coerce = concrete.map_or(true, |ty: Type| {
            !matches!(ty, Type::Path(_)) || is_named(&ty, &["String", "Vec", "Box", "Rc", "Arc", "Cow", "PathBuf"])
        });
        matches!(self.parameter.passing, Passing::Move) || (self.may_differ && !may_coerce)
    }

    /// Statements for before and after the call of the model that is only type checked.
    pub(super) fn typing(&self, parts: &[(&Part, TokenStream)], is_by_name: bool) -> [TokenStream; 2] {
        let (support, mirror, Self { tag, core, sides, .. }) = (support(), mirror(), self);
        let own = quote!(#support::Tag::<#core>::new());
        let parts = parts.iter().filter(|(part, _)| self.may_differ && same(&part.ty, core));
        let through = |link: TokenStream| -> TokenStream {
            let each = parts.clone().map(
                |(Part { tag: part, .. }, cfgs)| quote!(#cfgs let __fits = __fits.or(#part.beside(#tag).#link());),
            );
            each.collect()
        };
        let (ids, numbers, model) = (through(quote!(link)), through(quote!(link_number)), sides.model);
        let is_own = self.may_differ && is_named(core, &["Self", &sides.owner.name]);
        let as_model =
            is_own.then(|| quote!(let __fits = __fits.or(#support::Tag::<#model>::new().as_id().beside(#tag).link());));
        let may_be_foreign =
            self.may_differ && !is_own && !is_standard(core) && !self.is_generic() && parts.clone().next().is_none();
        let foreign = may_be_foreign.then(|| quote!(.or(#own.may_be_foreign())));
        let both = quote!(#own.beside(#tag));
        let check = located(quote!(#mirror::must_fit(#both, __fits);), self.parameter.pat.span());
        let taken = self.may_differ.then(|| quote!(#both.is_taken(__mirror);));
        let links = quote!({
            let __fits = #mirror::No;
            #as_model
            #ids
            let __fits = __fits.or(#own.as_id().beside(#tag).link()) #foreign;
            #numbers
            let __fits = __fits.or(#both.link_float());
            #check
            #taken
        });
        let declaration = quote!(let #tag = #support::Tag::new(););
        if is_by_name && self.is_open() { [declaration, links] } else { [quote!(#declaration #links), quote!()] }
    }

    /// What the model is given, for code that never runs.
    pub(super) fn absent(&self) -> TokenStream {
        let (tag, std) = (&self.tag, quote!(::autotest::__support::std));
        self.wrappers.iter().rev().fold(quote!(#tag.absent()), |inner, wrapper| match wrapper {
            Wrapper::Box => quote!(#std::boxed::Box::new(#inner)),
            Wrapper::Option => quote!(::core::option::Option::Some(#inner)),
            Wrapper::Vec => quote!(#std::vec![#inner]),
        })
    }

    /// An expression that tries to draw the pair. `position` is its place among `all`.
    pub(super) fn draw(&self, all: Arguments<'_>, position: usize, parts: &[(&Part, TokenStream)]) -> TokenStream {
        let (support, mirror, Self { tag, core, .. }) = (support(), mirror(), self);
        let draw = match support_type(core, "AnyRange") {
            Some(index) if self.parameter.with.is_none() => quote!(#mirror::bounds::<#index>(__source)),
            _ if self.may_differ => supply(core),
            _ => all.draw_one(position),
        };
        // An item is no id merely because the tests give it the type that ids have.
        let may_be_id = self.may_differ && (!self.is_generic() || !is_standard_value(self) || self.is_declared(parts));
        let own = quote!(#support::Tag::<#core>::new());
        let pair = quote!(#own.beside(#tag).paired::<Self>(__source, #may_be_id, #own.copier(), |__source| #draw));
        self.wrappers.iter().rev().fold(pair, |inner, wrapper| match wrapper {
            Wrapper::Box => quote!(#mirror::boxes(__source, |__source| #inner)),
            Wrapper::Option => quote!(#mirror::options(__source, |__source| #inner)),
            Wrapper::Vec => quote!(#mirror::lists(__source, |__source| #inner)),
        })
    }

    /// Whether it is a reference to what may be an id without `Clone`.
    pub(super) fn may_be_lent_id(&self) -> bool {
        self.wrappers == [Wrapper::Box] && self.parameter.boxed.is_some() && !is_standard(self.core)
    }
}

/// Whether a generic parameter stands for a type of the standard library.
fn is_standard_value(argument: &Argument<'_>) -> bool {
    let given = argument.sides.generics.iter().find(|given| is_parameter(argument.core, &given.0));
    matches!(given, Some((_, syn::GenericArgument::Type(ty))) if is_standard(ty))
}
